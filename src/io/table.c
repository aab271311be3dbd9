#include "io/table.h"

#include <stdbool.h>
#include <string.h>

#include "io/csv_file.h"
#include "io/markup.h"
#include "io/text.h"

enum {
    HAS_VALUE = 1 << 7, /* Stored beside a cell's style. */
};

struct Table {
    int text_columns;
    bool has_headings;
    /* Cell after cell: a byte of style, a double if it has a value, and the text with its NUL. A
     * table may have millions of short cells, and an allocation for each would cost many times
     * their size. */
    GString *cells;
    GArray *row_sizes; /* A guint for each row. */
    GArray *widths;    /* An int for each column: its width in a terminal. */
};

Table *table_new(int text_columns)
{
    Table *table = g_new0(Table, 1);
    table->text_columns = text_columns;
    table->cells = g_string_new(NULL);
    table->row_sizes = g_array_new(FALSE, TRUE, sizeof(guint));
    table->widths = g_array_new(FALSE, TRUE, sizeof(int));
    return table;
}

void table_free(Table *table)
{
    g_string_free(table->cells, TRUE);
    g_array_unref(table->row_sizes);
    g_array_unref(table->widths);
    g_free(table);
}

void table_start_row(Table *table)
{
    g_array_set_size(table->row_sizes, table->row_sizes->len + 1);
}

static void add_cell(Table *table, CellStyle style, const double *value, const char *text)
{
    g_string_append_c(table->cells, (char)(style | (value ? HAS_VALUE : 0)));
    if (value) {
        g_string_append_len(table->cells, (const char *)value, sizeof *value);
    }
    g_string_append_len(table->cells, text, (gssize)strlen(text) + 1);

    guint column = g_array_index(table->row_sizes, guint, table->row_sizes->len - 1)++;
    g_array_set_size(table->widths, MAX(table->widths->len, column + 1));
    int *width = &g_array_index(table->widths, int, column);
    g_autofree char *line = text_on_one_line(text);
    *width = MAX(*width, text_width(line));
}

void table_add_styled(Table *table, CellStyle style, const char *text)
{
    add_cell(table, style, NULL, text);
}

void table_add_number(Table *table, CellStyle style, double value, const char *text)
{
    add_cell(table, style, &value, text);
}

void table_add(Table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    table_add_styled(table, CELL_PLAIN, text);
}

void table_add_row(Table *table, const char *const *texts)
{
    table_start_row(table);
    for (; *texts; texts++) {
        table_add_styled(table, CELL_PLAIN, *texts);
    }
}

void table_add_headings(Table *table, const char *const *headings)
{
    g_assert(table->row_sizes->len == 0);
    table->has_headings = true;
    table_add_row(table, headings);
}

guint table_row_count(const Table *table)
{
    return table->row_sizes->len - table->has_headings;
}

/* A cell as the writers see it. */
typedef struct {
    const char *text;
    CellStyle style;
    bool has_value;
    double value;
    guint column;
    int column_width;
    bool is_left;
    bool is_heading;
} TableCell;

/* Fills in what is stored of the cell at `*at`, and moves that on to the next. */
static void read_cell(const char **at, TableCell *cell)
{
    unsigned style = (unsigned char)*(*at)++;
    cell->style = style & ~HAS_VALUE;
    cell->has_value = style & HAS_VALUE;
    if (cell->has_value) {
        memcpy(&cell->value, *at, sizeof cell->value);
        *at += sizeof cell->value;
    }
    cell->text = *at;
    *at += strlen(*at) + 1;
}

/* Appends a letter or word for each column, by its alignment. */
static void append_alignments(GString *text, const Table *table, const char *left,
                              const char *right)
{
    for (int c = 0; c < (int)table->widths->len; c++) {
        g_string_append(text, c < table->text_columns ? left : right);
    }
}

static void text_cell(GString *row, const TableCell *cell)
{
    g_autofree char *line = text_on_one_line(cell->text);
    int padding = cell->column_width - text_width(line);
    int before = cell->is_left ? 0 : padding;
    g_string_append_printf(row, "%*s%s%*s  ", before, "", line, padding - before, "");
}

static void text_end_row(GString *row, G_GNUC_UNUSED const Table *table,
                         G_GNUC_UNUSED bool is_heading)
{
    g_string_truncate(row, strlen(g_strchomp(row->str)));
    g_string_append_c(row, '\n');
}

static void markdown_cell(GString *row, const TableCell *cell)
{
    g_autofree char *text = g_strstrip(g_strdup(cell->text));
    const char *bold = (cell->style & CELL_BEST) && *text ? "**" : "";
    g_string_append_printf(row, "| %s", bold);
    if (cell->style & CELL_CODE) {
        markdown_append_code(row, cell->text, true);
    } else if (cell->style & CELL_MARKDOWN) {
        g_string_append(row, text);
    } else {
        markdown_append_text(row, text);
    }
    g_string_append_printf(row, "%s ", bold);
}

static void markdown_end_row(GString *row, const Table *table, bool is_heading)
{
    g_string_append(row, "|\n");
    if (is_heading) {
        append_alignments(row, table, "|---", "|--:");
        g_string_append(row, "|\n");
    }
}

static void latex_begin(GString *text, const Table *table)
{
    g_string_append(text, "\\begin{tabular}{");
    append_alignments(text, table, "l", "r");
    g_string_append(text, "}\n\\toprule\n");
}

static void latex_cell(GString *row, const TableCell *cell)
{
    bool bold = cell->style & CELL_BEST;
    g_string_append_printf(row, "%s%s", cell->column > 0 ? " & " : "", bold ? "\\textbf{" : "");
    latex_append_text(row, cell->text);
    g_string_append(row, bold ? "}" : "");
}

static void latex_end_row(GString *row, G_GNUC_UNUSED const Table *table, bool is_heading)
{
    g_string_append(row, is_heading ? " \\\\\n\\midrule\n" : " \\\\\n");
}

static void csv_cell(GString *row, const TableCell *cell)
{
    if (cell->has_value) {
        csv_add_number(row, cell->value);
    } else {
        csv_add_text(row, cell->text);
    }
}

static void csv_end_table_row(GString *row, G_GNUC_UNUSED const Table *table,
                              G_GNUC_UNUSED bool is_heading)
{
    if (row->len > 0) {
        csv_end_row(row);
    }
}

static void html_begin(GString *text, G_GNUC_UNUSED const Table *table)
{
    g_string_append(text, "<div class=\"scroll\"><table>\n");
}

/* The classes are those of report/page/page.css. */
static void html_cell(GString *row, const TableCell *cell)
{
    const char *mark = cell->style & CELL_BEST ? "best" : cell->style & CELL_FAILED ? "failed" : "";
    const char *layout = cell->style & CELL_LABEL  ? "label"
                         : cell->style & CELL_LIST ? "list"
                         : cell->is_left           ? "text"
                         : *mark                   ? ""
                                                   : "number";
    const char *tag = cell->is_heading ? "th" : "td";
    g_autofree char *valid = g_utf8_make_valid(cell->text, -1);
    g_autofree char *escaped = g_markup_escape_text(valid, -1);
    g_string_append_printf(row, "<%s class=\"%s%s%s\">%s</%s>", tag, layout,
                           *layout && *mark ? " " : "", mark, escaped, tag);
}

static void html_end_row(GString *row, G_GNUC_UNUSED const Table *table, bool is_heading)
{
    g_string_prepend(row, is_heading ? "<thead><tr>" : "<tr>");
    g_string_append(row, is_heading ? "<tbody>\n" : "\n");
}

typedef struct {
    void (*begin)(GString *text, const Table *table); /* May be NULL. */
    void (*add_cell)(GString *row, const TableCell *cell);
    void (*end_row)(GString *row, const Table *table, bool is_heading);
    const char *end;
} TableWriter;

static const TableWriter WRITERS[] = {
    [TABLE_TEXT] = {NULL, text_cell, text_end_row, ""},
    [TABLE_MARKDOWN] = {NULL, markdown_cell, markdown_end_row, ""},
    [TABLE_LATEX] = {latex_begin, latex_cell, latex_end_row, "\\bottomrule\n\\end{tabular}\n"},
    [TABLE_CSV] = {NULL, csv_cell, csv_end_table_row, ""},
    [TABLE_HTML] = {html_begin, html_cell, html_end_row, "</table></div>\n"},
};

/* Replaces `row` with row number `index`, whose cells start at `*at`. */
static void write_row(GString *row, const Table *table, const TableWriter *writer, guint index,
                      const char **at)
{
    TableCell cell = {.is_heading = table->has_headings && index == 0};
    g_string_truncate(row, 0);
    for (; cell.column < g_array_index(table->row_sizes, guint, index); cell.column++) {
        read_cell(at, &cell);
        cell.column_width = g_array_index(table->widths, int, cell.column);
        cell.is_left = (int)cell.column < table->text_columns;
        writer->add_cell(row, &cell);
    }
    writer->end_row(row, table, cell.is_heading);
}

void table_append_to(GString *text, const Table *table, TableFormat format)
{
    const TableWriter *writer = &WRITERS[format];
    if (writer->begin) {
        writer->begin(text, table);
    }
    g_autoptr(GString) row = g_string_new(NULL);
    const char *at = table->cells->str;
    for (guint r = 0; r < table->row_sizes->len; r++) {
        write_row(row, table, writer, r, &at);
        g_string_append(text, row->str);
    }
    g_string_append(text, writer->end);
}

void table_print(const Table *table, FILE *out)
{
    g_autoptr(GString) row = g_string_new(NULL);
    const char *at = table->cells->str;
    for (guint r = 0; r < table->row_sizes->len; r++) {
        write_row(row, table, &WRITERS[TABLE_TEXT], r, &at);
        fputs(row->str, out);
    }
}
