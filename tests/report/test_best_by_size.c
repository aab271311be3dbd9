/* The table of which assignor is best at which group sizes. */
#include "support/report_fixture.h"
#include "support/texts.h"

/* The rows of the table as "name|cell|cell" lines, or "" if the page has no such table. */
static char *table_rows(void)
{
    g_autofree char *page = fixture_report("--no-charts");
    char *start = strstr(page, ">best balance</th>");
    if (!start) {
        return g_strdup("");
    }
    *strstr(start, "</table>") = '\0';
    g_autoptr(GRegex) between = g_regex_new("</td><td[^>]*>", 0, 0, NULL);
    g_autoptr(GRegex) tag = g_regex_new("<[^>]*>", 0, 0, NULL);
    g_autofree char *parted =
        g_regex_replace_literal(between, strchr(start, '\n') + 1, -1, 0, "|", 0, NULL);
    return g_regex_replace_literal(tag, parted, -1, 0, "", 0, NULL);
}

static void add_cell(int consumers, const char *assignor, double imbalance, int moved)
{
    fixture_run("event=join|consumers=%d|assignor=%s|imbalance=%g|moved=%d|assign_ns=%d", consumers,
                assignor, imbalance, moved, 1000 * moved);
}

static void winners_ties_and_failures_are_given_by_range(G_GNUC_UNUSED void **state)
{
    static const struct {
        int consumers;
        double range, sticky, uniform;
    } IMBALANCES[] = {{2, 1.2, 1.21, 1.22}, {4, 2, 1.2, 1.21}, {8, 2, 1.2, 1.2}, {16, 2, 1.2, 1.5}};
    fixture_begin("Sizes");
    for (size_t i = 0; i < G_N_ELEMENTS(IMBALANCES); i++) {
        add_cell(IMBALANCES[i].consumers, "range", IMBALANCES[i].range, 9);
        add_cell(IMBALANCES[i].consumers, "sticky", IMBALANCES[i].sticky, 3);
        add_cell(IMBALANCES[i].consumers, "uniform", IMBALANCES[i].uniform, 5);
        add_cell(IMBALANCES[i].consumers, "optimal", 1, 1);
    }
    /* The one seed that sticky finishes here is the best figure of all. */
    add_cell(32, "range", 2, 9);
    add_cell(32, "sticky", 1, 1);
    fixture_run("event=join|consumers=32|assignor=sticky|seed=2|status=timeout");
    add_cell(32, "uniform", 1.5, 5);
    add_cell(32, "optimal", 1, 1);
    g_autofree char *rows = table_rows();
    assert_string_equal(
        rows, "range|–|–\n"
              "sticky|best at 16; joint best at 4–8; fails at 32|best at 2–16; fails at 32\n"
              "uniform|best at 32; joint best at 4–8|best at 32\n"
              "no clear difference|at 2|–\n");
}

static void an_event_that_one_assignor_skipped_does_not_count(G_GNUC_UNUSED void **state)
{
    fixture_begin("Skipped");
    for (int consumers = 2; consumers <= 3; consumers++) {
        add_cell(consumers, "range", 1, 9);
        add_cell(consumers, "sticky", 1, 3);
        add_cell(consumers, "uniform", 1, 3);
    }
    fixture_run("event=crash|consumers=2|assignor=sticky|imbalance=3|moved=100");
    g_autofree char *rows = table_rows();
    assert_string_equal(
        rows, "range|–|–\nsticky and uniform|–|joint best at 2–3\nno clear difference|at 2–3|–\n");
}

static void runtime_is_judged_only_where_it_was_timed_alone(G_GNUC_UNUSED void **state)
{
    write_text("c.yaml",
               "shapes: {a: 3x5}\nconsumers: 2..3\nassignors: [range, sticky]\nseeds: 1\n");
    for (int timed = 0; timed < 2; timed++) {
        assert_exit(run_tool(NULL, "run c.yaml -o out --no-charts %s", timed ? "--timing" : ""), 0,
                    NULL);
        g_autofree char *page = read_text("out/report.html");
        assert_int_equal(count_matches(">best balance</th>", page), 1);
        assert_int_equal(count_matches(">fastest</th>", page), timed);
    }
}

static void one_deployable_assignor_gets_no_table(G_GNUC_UNUSED void **state)
{
    fixture_begin("Alone");
    for (int consumers = 2; consumers <= 3; consumers++) {
        add_cell(consumers, "range", 2, 9);
        add_cell(consumers, "optimal", 1, 3);
    }
    g_autofree char *rows = table_rows();
    assert_string_equal(rows, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(winners_ties_and_failures_are_given_by_range),
        scratch_test(an_event_that_one_assignor_skipped_does_not_count),
        scratch_test(runtime_is_judged_only_where_it_was_timed_alone),
        scratch_test(one_deployable_assignor_gets_no_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
