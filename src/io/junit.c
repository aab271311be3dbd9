#include "io/junit.h"

#include <string.h>

#include "io/text.h"

struct JUnit {
    char *suite; /* Escaped. */
    GString *cases;
    guint counts[TEST_RESULT_COUNT];
};

/* XML has no way to write most control characters, U+FFFE or U+FFFF, even as references. */
static char *escape(const char *text)
{
    g_autofree char *printable = text_printable(text);
    g_autoptr(GString) legal = g_string_new(printable);
    g_string_replace(legal, "\xEF\xBF\xBE", "?", 0);
    g_string_replace(legal, "\xEF\xBF\xBF", "?", 0);
    return g_markup_escape_text(legal->str, -1);
}

JUnit *junit_new(const char *suite)
{
    JUnit *junit = g_new(JUnit, 1);
    *junit = (JUnit){.suite = escape(suite), .cases = g_string_new(NULL)};
    return junit;
}

void junit_free(JUnit *junit)
{
    g_free(junit->suite);
    g_string_free(junit->cases, TRUE);
    g_free(junit);
}

void junit_add(JUnit *junit, const char *group, const char *name, TestResult result,
               const char *details)
{
    g_autofree char *xml_group = escape(group);
    g_autofree char *xml_name = escape(name);
    g_autofree char *body = escape(details);
    GString *xml = junit->cases;
    junit->counts[result]++;
    g_string_append_printf(xml, "    <testcase classname=\"%s\" name=\"%s\" time=\"0\">", xml_group,
                           xml_name);
    if (result != TEST_PASSED) {
        const char *tag = result == TEST_FAILED ? "failure" : "error";
        g_string_append_printf(xml, "<%s message=\"%.*s\">%s</%s>", tag, (int)strcspn(body, "\n"),
                               body, body, tag);
    } else if (*body) {
        g_string_append_printf(xml, "<system-out>%s</system-out>", body);
    }
    g_string_append(xml, "</testcase>\n");
}

char *junit_to_xml(const JUnit *junit)
{
    const guint *counts = junit->counts;
    g_autofree char *totals =
        g_strdup_printf("name=\"%s\" tests=\"%u\" failures=\"%u\" errors=\"%u\"", junit->suite,
                        counts[TEST_PASSED] + counts[TEST_NOT_JUDGED] + counts[TEST_FAILED],
                        counts[TEST_FAILED], counts[TEST_NOT_JUDGED]);
    return g_strdup_printf("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                           "<testsuites %s>\n  <testsuite %s>\n%s  </testsuite>\n</testsuites>\n",
                           totals, totals, junit->cases->str);
}
