/* The table of runs that did not finish. */
#include "review/rows/failures.h"

#include "report/sweep/sections.h"

static void write_reasons(Page *page, const GPtrArray *notes)
{
    if (notes->len == 0) {
        return;
    }
    g_autoptr(Table) table = table_new(2);
    table_add_headings(table, (const char *[]){"the first failures of each kind", "request", NULL});
    for (guint i = 0; i < notes->len; i++) {
        const Note *note = notes->pdata[i];
        table_add_row(table, (const char *[]){note->text, note->name, NULL});
    }
    page_table(page, table);
}

void failures_write(const Report *report)
{
    Page *page = report->page;
    g_autoptr(GArray) found = failures_count(report->table);
    if (found->len == 0) {
        return;
    }
    page_section(page, "Failed runs");
    g_autoptr(Table) table = table_new(3);
    table_add_headings(table,
                       (const char *[]){"assignor", "status", "first", "cells", "runs", NULL});
    for (guint i = 0; i < found->len; i++) {
        const Failures *kind = &g_array_index(found, Failures, i);
        g_autofree char *place = cell_place(report->table, kind->smallest);
        table_start_row(table);
        table_add(table, "%s", cell_key(report->table, kind->smallest, KEY_ASSIGNOR));
        table_add(table, "%s", STATUS_NAMES[kind->status]);
        table_add(table, "%s", place);
        table_add(table, "%s", amount(kind->cells, UNIT_COUNT).text);
        table_add_styled(table, CELL_FAILED, amount(kind->runs, UNIT_COUNT).text);
    }
    page_table(page, table);
    page_note(page, "The charts mark these cells in red, and plot only the seeds that finished.");
    write_reasons(page, report->manifest->failures);
}
