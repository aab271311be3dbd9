/* Headings and styled cells, with a writer for each medium. Whatever a cell holds stays text. */
#ifndef IO_TABLE_H
#define IO_TABLE_H

#include <glib.h>
#include <stdio.h>

typedef struct Table Table;

/* Styles can be combined with `|`. A medium ignores those that it cannot show. */
typedef enum {
    CELL_PLAIN = 0,
    CELL_LABEL = 1 << 0,    /* Text that a page keeps on one line. */
    CELL_LIST = 1 << 1,     /* Numbers that a page may wrap. */
    CELL_CODE = 1 << 2,     /* A user's own text, which Markdown must not link. */
    CELL_BEST = 1 << 3,     /* Green on a page, and bold in Markdown and LaTeX. */
    CELL_FAILED = 1 << 4,   /* Red on a page. */
    CELL_MARKDOWN = 1 << 5, /* The tool's own Markdown, which that writer leaves as it is. */
} CellStyle;

typedef enum {
    TABLE_TEXT,
    TABLE_MARKDOWN,
    TABLE_LATEX, /* A tabular that needs the package booktabs. */
    TABLE_CSV,
    TABLE_HTML,
} TableFormat;

/* The first `text_columns` columns are aligned left, and the rest right. */
Table *table_new(int text_columns);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

/* Starts the row of headings, before any other row. `headings` ends in NULL, and table_add() can
 * append more. Only a table for a terminal or for CSV may go without headings. */
void table_add_headings(Table *table, const char *const *headings);

void table_start_row(Table *table);

/* Each appends a cell to the last row. */
void table_add(Table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);
void table_add_styled(Table *table, CellStyle style, const char *text);

/* CSV gets the value, and the other media get the text that rounds it. */
void table_add_number(Table *table, CellStyle style, double value, const char *text);

/* A whole row of plain cells. `texts` ends in NULL. */
void table_add_row(Table *table, const char *const *texts);

/* Not counting the headings. */
guint table_row_count(const Table *table);

void table_append_to(GString *text, const Table *table, TableFormat format);

/* As TABLE_TEXT, a line at a time. */
void table_print(const Table *table, FILE *out);

#endif
