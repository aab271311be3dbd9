/* Prints a page of the manual with its tables filled from the tables in the source. A table takes
 * the place of whatever stands between `<!-- NAME -->` and `<!-- end of NAME -->`. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "answer/finding.h"
#include "io/table.h"
#include "results/columns.h"
#include "sim/events/event.h"
#include "sim/workload/settings.h"

static const char *const ARGUMENT_FORMS[] = {
    [TAKES_NOTHING] = "",
    [TAKES_WORKERS] = "[:N]",
    [TAKES_PARTITIONS] = ":PARTITIONS",
    [TAKES_SECONDS] = ":SECONDS",
    [TAKES_STEPS] = ":N",
    [TAKES_STRATEGIES] = ":TARGET",
    [TAKES_SURGE_AND_UNAVAILABLE] = "[:SURGE/UNAVAILABLE]",
};

static const struct {
    const char *region;
    FindingSource source;
} FINDING_TABLES[] = {
    {"causes", GIVEN_AS_CAUSE},
    {"findings of run", GIVEN_BY_RUN},
    {"findings of inspect", GIVEN_BY_INSPECT},
    {"findings of trend", GIVEN_BY_TREND},
    {"findings of hunt", GIVEN_BY_HUNT},
};

static void start_row(Table *table, const char *name)
{
    table_start_row(table);
    table_add_styled(table, CELL_CODE, name);
}

/* Adds a row's meaning, and a further sentence unless that is NULL. */
static void add_meaning(Table *table, const char *name, const char *meaning, const char *more)
{
    if (!meaning) {
        g_printerr("%s has no meaning in its row of the source.\n", name);
        exit(EXIT_FAILURE);
    }
    const char *stop = g_str_has_suffix(meaning, ".") ? "" : ".";
    g_autofree char *text = g_strconcat(meaning, stop, " ", more, NULL);
    table_add_styled(table, CELL_MARKDOWN, text);
}

static Table *events_table(void)
{
    Table *table = table_new(2);
    table_add_headings(table, (const char *const[]){"Event", "What happens", NULL});
    for (EventKind kind = 0; kind < EVENT_KIND_COUNT; kind++) {
        const EventType *type = &EVENT_TYPES[kind];
        g_assert(type->argument < G_N_ELEMENTS(ARGUMENT_FORMS));
        g_autofree char *form = g_strconcat(type->name, ARGUMENT_FORMS[type->argument], NULL);
        start_row(table, form);
        add_meaning(table, form, type->meaning,
                    event_needs_clock(kind) ? "It needs the clock." : NULL);
    }
    return table;
}

static Table *metrics_table(void)
{
    Table *table = table_new(2);
    table_add_headings(table, (const char *const[]){"Metric", "Meaning", NULL});
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        const MetricColumn *column = &METRIC_COLUMNS[metric];
        const char *direction = column->better == BETTER_HIGHER ? "Higher is better." : NULL;
        start_row(table, column->name);
        add_meaning(table, column->name, column->meaning,
                    column->gated ? direction : "`gate` does not judge it.");
    }
    return table;
}

static Table *settings_table(void)
{
    Table *table = table_new(3);
    table_add_headings(table, (const char *const[]){"Setting", "Default", "Meaning", NULL});
    Settings defaults = settings_default("default");
    for (const SettingType *type = SETTING_TYPES; type->key; type++) {
        g_autofree char *value = settings_text(&defaults, type);
        g_autofree char *words = type->words ? g_strjoinv("`, `", (char **)type->words) : NULL;
        g_autofree char *choices = words ? g_strdup_printf("One of `%s`.", words) : NULL;
        start_row(table, type->key);
        table_add_styled(table, CELL_PLAIN, value);
        add_meaning(table, type->key, type->meaning, choices);
    }
    return table;
}

/* A kind that several commands give stands once, in the first of their tables. */
static Table *findings_table(FindingSource source, unsigned printed_sources)
{
    Table *table = table_new(2);
    table_add_headings(table, (const char *const[]){"Id", "Meaning", NULL});
    for (FindingId id = KIND_NONE + 1; id < KIND_COUNT; id++) {
        const FindingKind *kind = &FINDING_KINDS[id];
        if ((kind->sources & source) && !(kind->sources & printed_sources)) {
            bool is_shared = (kind->sources & GIVEN_BY_RUN) && kind->sources != GIVEN_BY_RUN;
            const char *also = source == GIVEN_BY_RUN ? "Also in `inspect`." : "Also in `run`.";
            start_row(table, kind->id);
            add_meaning(table, kind->id, kind->meaning, is_shared ? also : NULL);
        }
    }
    return table;
}

static void fill_region(GString *page, const char *name, Table *owned_table)
{
    g_autoptr(Table) table = owned_table;
    g_autofree char *opening = g_strdup_printf("<!-- %s -->\n", name);
    g_autofree char *closing = g_strdup_printf("<!-- end of %s -->", name);
    const char *start = strstr(page->str, opening);
    const char *end = start ? strstr(start, closing) : NULL;
    if (!end) {
        g_printerr("The page has no region for %s.\n", name);
        exit(EXIT_FAILURE);
    }
    start += strlen(opening);
    gssize position = start - page->str;
    g_autoptr(GString) rows = g_string_new(NULL);
    table_append_to(rows, table, TABLE_MARKDOWN);
    g_string_erase(page, position, end - start);
    g_string_insert(page, position, rows->str);
}

int main(int argc, char **argv)
{
    g_autofree char *text = NULL;
    g_autoptr(GError) error = NULL;
    if (argc != 2 || !g_file_get_contents(argv[1], &text, NULL, &error)) {
        g_printerr("%s\n", error ? error->message : "usage: print-reference docs/reference.md");
        return EXIT_FAILURE;
    }
    g_autoptr(GString) page = g_string_new(text);
    fill_region(page, "events", events_table());
    fill_region(page, "metrics", metrics_table());
    fill_region(page, "settings", settings_table());
    unsigned printed_sources = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(FINDING_TABLES); i++) {
        FindingSource source = FINDING_TABLES[i].source;
        fill_region(page, FINDING_TABLES[i].region, findings_table(source, printed_sources));
        printed_sources |= source;
    }
    return fputs(page->str, stdout) < 0 || fflush(stdout) != 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
