/* One table in each medium, and names that stay text in all of them. */
#include <math.h>

#include "io/table.h"
#include "support/harness.h"

static char *written(const Table *table, TableFormat format)
{
    GString *text = g_string_new(NULL);
    table_append_to(text, table, format);
    return g_string_free(text, FALSE);
}

static void one_table_is_written_in_each_medium(G_GNUC_UNUSED void **state)
{
    static const char *const EXPECTED[] = {
        [TABLE_TEXT] = "assignor   moved\n"
                       "range     -1,235\n"
                       "sticky      none\n",
        [TABLE_MARKDOWN] = "| assignor | moved |\n|---|--:|\n"
                           "| range | **-1,235** |\n"
                           "| `sticky` | none |\n",
        [TABLE_LATEX] = "\\begin{tabular}{lr}\n\\toprule\nassignor & moved \\\\\n\\midrule\n"
                        "range & \\textbf{-1,235} \\\\\n"
                        "sticky & none \\\\\n\\bottomrule\n\\end{tabular}\n",
        [TABLE_CSV] = "assignor,moved\nrange,-1234.75\nsticky,\n",
        [TABLE_HTML] =
            "<div class=\"scroll\"><table>\n"
            "<thead><tr><th class=\"text\">assignor</th><th class=\"number\">moved</th><tbody>\n"
            "<tr><td class=\"label\">range</td><td class=\"best\">-1,235</td>\n"
            "<tr><td class=\"text failed\">sticky</td><td class=\"number\">none</td>\n"
            "</table></div>\n",
    };
    g_autoptr(Table) table = table_new(1);
    table_add_headings(table, (const char *[]){"assignor", "moved", NULL});
    table_start_row(table);
    table_add_styled(table, CELL_LABEL, "range");
    table_add_number(table, CELL_BEST, -1234.75, "-1,235");
    table_start_row(table);
    table_add_styled(table, CELL_CODE | CELL_FAILED, "sticky");
    table_add_number(table, CELL_PLAIN, NAN, "none");
    assert_int_equal(table_row_count(table), 2);
    for (TableFormat format = 0; format < G_N_ELEMENTS(EXPECTED); format++) {
        g_autofree char *text = written(table, format);
        assert_string_equal(text, EXPECTED[format]);
    }
}

static void names_stay_text(G_GNUC_UNUSED void **state)
{
    static const struct {
        TableFormat format;
        CellStyle style;
        const char *name;
        const char *row;
    } CASES[] = {
        {TABLE_MARKDOWN, CELL_PLAIN, "a|b\n`c`\\", "| a\\|b \\`c\\`\\\\ |"},
        {TABLE_MARKDOWN, CELL_PLAIN, "*_[x]<b>&lt;~$", "| \\*\\_\\[x\\]\\<b\\>\\&lt;\\~\\$ |"},
        {TABLE_MARKDOWN, CELL_PLAIN, "assign_ns a__b", "| assign_ns a\\_\\_b |"},
        {TABLE_MARKDOWN, CELL_CODE, "`a|b``", "| ``` `a\\|b`` ``` |"},
        {TABLE_LATEX, CELL_PLAIN, "[1] #$%&_{}", "{[}1] \\#\\$\\%\\&\\_\\{\\} \\\\"},
        {TABLE_LATEX, CELL_PLAIN, "*a--b\n\nc", "{*}a-{}-b  c \\\\"},
        {TABLE_LATEX, CELL_PLAIN, "<>|~^\\",
         "\\textless{}\\textgreater{}\\textbar{}\\textasciitilde{}\\textasciicircum{}"
         "\\textbackslash{} \\\\"},
        {TABLE_LATEX, CELL_PLAIN, "2× 3 µs –", "2$\\times$ 3 $\\mu$s \\textendash{} \\\\"},
        {TABLE_LATEX, CELL_PLAIN, "Zoë e\u0301 注\xff",
         "Zo\\\"{e} \\'{e} {[}U+6CE8]{[}U+FFFD] \\\\"},
        {TABLE_CSV, CELL_PLAIN, "=a,\"b\"\nc", "\"'=a,\"\"b\"\"\nc\""},
        {TABLE_HTML, CELL_PLAIN, "<b>&", "<tr><td class=\"text\">&lt;b&gt;&amp;</td>"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Table) table = table_new(1);
        table_add_headings(table, (const char *[]){"name", NULL});
        table_start_row(table);
        table_add_styled(table, CASES[i].style, CASES[i].name);
        g_autofree char *text = written(table, CASES[i].format);
        g_autofree char *line = g_strconcat("\n", CASES[i].row, "\n", NULL);
        if (!strstr(text, line)) {
            fail_msg("expected%sin\n%s", line, text);
        }
    }
}

static void a_terminal_gets_aligned_text_and_no_controls(G_GNUC_UNUSED void **state)
{
    g_autoptr(Table) table = table_new(1);
    table_add_row(table, (const char *[]){"注文", "1", NULL});
    table_add_row(table, (const char *[]){"e\u0301", "200", NULL});
    table_add_row(table, (const char *[]){"\x1b[m\n", "3", NULL});
    char printed[100] = "";
    FILE *stream = fmemopen(printed, sizeof printed, "w");
    table_print(table, stream);
    fclose(stream);
    assert_string_equal(printed, "注文       1\n"
                                 "e\u0301        200\n"
                                 "\\x1b[m     3\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_table_is_written_in_each_medium),
        cmocka_unit_test(names_stay_text),
        cmocka_unit_test(a_terminal_gets_aligned_text_and_no_controls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
