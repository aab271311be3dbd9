/* junit.xml, as an XML parser other than GLib's reads it. */
#include <glib/gstdio.h>

#include "io/junit.h"
#include "support/harness.h"
#include "support/report_fixture.h"

/* The tests that have a failure, then those that have an error. The totals must agree. */
static void assert_tests(const char *path, const char *expected)
{
    write_text("read.py", "import sys, xml.etree.ElementTree as tree\n"
                          "suite = tree.parse(sys.argv[1]).getroot()[0]\n"
                          "assert int(suite.get('tests')) == len(suite) > 0\n"
                          "for tag in 'failure', 'error':\n"
                          "    names = [t.get('name') for t in suite if t.find(tag) is not None]\n"
                          "    assert int(suite.get(tag + 's')) == len(names)\n"
                          "    print(ascii(names), end='')\n");
    g_autoptr(Finished) read = run_shell("python3 read.py %s", path);
    assert_string_equal(read->err, "");
    assert_string_equal(read->out, expected);
}

static void any_bytes_give_well_formed_xml(G_GNUC_UNUSED void **state)
{
    const char *hostile = "<a b=\"&\">]]>\x01\xFF\xEF\xBF\xBE\xEF\xBF\xBF";
    g_autoptr(JUnit) junit = junit_new(hostile);
    for (TestResult result = 0; result < TEST_RESULT_COUNT; result++) {
        junit_add(junit, hostile, result == TEST_FAILED ? hostile : "plain", result, hostile);
    }
    g_autofree char *xml = junit_to_xml(junit);
    write_text(JUNIT_NAME, xml);
    assert_tests(JUNIT_NAME, "['<a b=\"&\">]]>\\\\x01\\ufffd?\?']['plain']");
}

static void store(const char *folder, int cells, int moved)
{
    fixture_begin("Stored");
    for (int consumers = 3; consumers < 3 + cells; consumers++) {
        for (int seed = 1; seed <= 20; seed++) {
            fixture_run("shape=<&>|assignor=range|event=join|consumers=%d|seed=%d|moved=%d",
                        consumers, seed, consumers == 3 ? moved : 2);
        }
    }
    assert_int_equal(g_rename("results", folder), 0);
}

static void a_comparison_agrees_with_its_exit_status(G_GNUC_UNUSED void **state)
{
    store("old", 1, 2);
    store("worse", 1, 9);
    store("wider", 2, 2);
    assert_exit(run_tool(NULL, "compare worse old --no-charts -o c"), 0, NULL);
    assert_tests("c/junit.xml", "[][]");
    assert_exit(run_tool(NULL, "compare old worse --no-charts -o c"), 1, NULL);
    assert_tests("c/junit.xml", "['verdict', '<&>, 3 consumers, range, join'][]");
    assert_exit(run_tool(NULL, "compare wider old --no-charts -o c"), 3, NULL);
    assert_tests("c/junit.xml", "[]['verdict', '<&>, 4 consumers, range, join']");
    assert_exit(run_tool(NULL, "compare old worse --no-charts -o c --metrics peak_lag"), 3, NULL);
    assert_tests("c/junit.xml", "[]['verdict']");
    assert_exit(run_tool(NULL, "compare old gone -o c"), 2, NULL);
    assert_false(file_exists("c/junit.xml"));
}

static void a_hunt_agrees_with_its_exit_status(G_GNUC_UNUSED void **state)
{
    assert_exit(run_tool(NULL, "hunt range --groups 20 -o h"), 0, NULL);
    assert_tests("h/junit.xml", "[][]");
    assert_exit(run_tool(NULL, "hunt range --groups 20 -o h --require stable --require balanced"),
                1, NULL);
    assert_tests("h/junit.xml", "['unbalanced'][]");
    assert_exit(run_tool(NULL, "hunt gone/range --external gone=false -o h"), 3, NULL);
    assert_false(file_exists("h/junit.xml"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(any_bytes_give_well_formed_xml),
        scratch_test(a_comparison_agrees_with_its_exit_status),
        scratch_test(a_hunt_agrees_with_its_exit_status),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
