/* The table of runs that did not finish. */
#include "review/failures.h"

#include "report/sweep/sections.h"

static void write_reasons(Page *page, const GPtrArray *notes)
{
    if (notes->len == 0) {
        return;
    }
    page_table_begin(page, (const char *[]){"the first failures of each kind", "request", NULL}, 2);
    for (guint i = 0; i < notes->len; i++) {
        const Note *note = notes->pdata[i];
        page_table_add_row(page, (const char *[]){note->text, note->name, NULL}, 2);
    }
    page_table_end(page);
}

void failures_write(const Report *report)
{
    Page *page = report->page;
    g_autoptr(GArray) found = failures_count(report->table);
    if (found->len == 0) {
        return;
    }
    page_section(page, "Failed runs");
    page_table_begin(page, (const char *[]){"assignor", "status", "first", "cells", "runs", NULL},
                     3);
    for (guint i = 0; i < found->len; i++) {
        const Failures *kind = &g_array_index(found, Failures, i);
        g_autofree char *place = cell_place(report->table, kind->smallest);
        page_table_row(page);
        page_table_cell(page, "text", cell_key(report->table, kind->smallest, KEY_ASSIGNOR));
        page_table_cell(page, "text", STATUS_NAMES[kind->status]);
        page_table_cell(page, "text", place);
        page_table_cell(page, "number", amount(kind->cells, UNIT_COUNT).text);
        page_table_cell(page, "failed", amount(kind->runs, UNIT_COUNT).text);
    }
    page_table_end(page);
    page_note(page, "The charts mark these cells in red, and plot only the seeds that finished.");
    write_reasons(page, report->manifest->failures);
}
