#include "report/sweep/best_by_size_table.h"

/* How each measure is headed. */
static const char *const HEADINGS[METRIC_COUNT] = {
    [METRIC_IMBALANCE] = "best balance",
    [METRIC_LOAD_IMBALANCE] = "best balance of traffic",
    [METRIC_MOVED] = "fewest moves",
    [METRIC_ASSIGN_NS] = "fastest",
};

/* Appends `label` and the sizes that are marked, as "2–7, 9, 12". Returns false if none is. */
static bool append_ranges(GString *text, const char *label, const GArray *sizes, const bool *marked)
{
    bool any = false;
    for (guint s = 0; s < sizes->len; s++) {
        bool starts = marked[s] && (s == 0 || !marked[s - 1]);
        bool ends = marked[s] && (s + 1 == sizes->len || !marked[s + 1]);
        if (starts) {
            say(text, "%s%s", any ? ", " : text->len > 0 ? "; " : "", any ? "" : label);
        }
        if (starts || ends) {
            say(text, "%s%u", starts ? "" : "–", g_array_index(sizes, guint, s));
        }
        any |= starts;
    }
    return any;
}

static bool append_placing(GString *text, const char *label, const BestBySize *best,
                           const SizeMeasure *measure, guint assignor, Placing placing)
{
    g_autofree bool *marked = g_new(bool, best->sizes->len);
    for (guint s = 0; s < best->sizes->len; s++) {
        marked[s] = best_by_size_placing(best, measure, assignor, s) == placing;
    }
    return append_ranges(text, label, best->sizes, marked);
}

static void add_assignor_cell(Table *table, const BestBySize *best, const SizeMeasure *measure,
                              guint assignor)
{
    g_autoptr(GString) text = g_string_new(NULL);
    bool wins = append_placing(text, "best at ", best, measure, assignor, PLACING_BEST);
    wins |= append_placing(text, "joint best at ", best, measure, assignor, PLACING_JOINT_BEST);
    bool fails = append_placing(text, "fails at ", best, measure, assignor, PLACING_FAILED);
    table_add_styled(table,
                     fails  ? CELL_FAILED
                     : wins ? CELL_BEST
                            : CELL_PLAIN,
                     text->len > 0 ? text->str : "–");
}

/* The last row gives the sizes at which all assignors tie, if there are any. */
static void add_ties(Table *table, const BestBySize *best)
{
    g_autoptr(GPtrArray) row = words_new();
    words_add(row, "no clear difference");
    bool any = false;
    for (guint m = 0; m < best->measures->len; m++) {
        const SizeMeasure *measure = &g_array_index(best->measures, SizeMeasure, m);
        g_autofree bool *tie = g_new0(bool, best->sizes->len);
        for (guint s = 0; s < best->sizes->len; s++) {
            for (guint a = 0; a < best->assignors->len; a++) {
                tie[s] |= best_by_size_placing(best, measure, a, s) == PLACING_ALL_TIE;
            }
        }
        g_autoptr(GString) text = g_string_new(NULL);
        any |= append_ranges(text, "at ", best->sizes, tie);
        words_add(row, "%s", text->len > 0 ? text->str : "–");
    }
    g_ptr_array_add(row, NULL);
    if (any) {
        table_add_row(table, (const char *const *)row->pdata);
    }
}

/* The names of the assignor and of those that are placed as it is everywhere. NULL if it is not the
 * first of them. */
static char *names_placed_alike(const Report *report, const BestBySize *best, guint assignor)
{
    g_autoptr(GPtrArray) names = words_new();
    for (guint other = 0; other < best->assignors->len; other++) {
        if (best_by_size_alike(best, assignor, other)) {
            if (other < assignor) {
                return NULL;
            }
            g_ptr_array_add(names, report_assignor_name(report, best->assignors->pdata[other]));
        }
    }
    return words_list(names, names->len);
}

Table *best_by_size_table(const Report *report, const BestBySize *best)
{
    Table *table = table_new(G_MAXINT);
    table_add_headings(table, (const char *[]){"assignor", NULL});
    for (guint m = 0; m < best->measures->len; m++) {
        table_add(table, "%s", HEADINGS[g_array_index(best->measures, SizeMeasure, m).metric]);
    }
    for (guint a = 0; a < best->assignors->len; a++) {
        g_autofree char *names = names_placed_alike(report, best, a);
        if (!names) {
            continue;
        }
        table_add_row(table, (const char *[]){names, NULL});
        for (guint m = 0; m < best->measures->len; m++) {
            add_assignor_cell(table, best, &g_array_index(best->measures, SizeMeasure, m), a);
        }
    }
    add_ties(table, best);
    return table;
}

char *best_by_size_note(const BestBySize *best)
{
    g_autoptr(GPtrArray) margins = words_new();
    bool is_timed = false;
    for (guint m = 0; m < best->measures->len; m++) {
        const SizeMeasure *measure = &g_array_index(best->measures, SizeMeasure, m);
        g_autoptr(GString) margin = g_string_new(amount_percent(measure->margin.share).text);
        if (measure->margin.least > 0) {
            say(margin, " or %g partitions", measure->margin.least);
        }
        words_add(margins, "%s for “%s”", margin->str, HEADINGS[measure->metric]);
        is_timed |= measure->metric == METRIC_ASSIGN_NS;
    }
    g_autofree char *list = words_list(margins, margins->len);
    return g_strdup_printf(
        "A range covers the sizes that were tried, each averaged over the events. Figures tie "
        "within %s.%s",
        list,
        is_timed ? " A name without a slash is timed in this tool's C, not in a client." : "");
}
