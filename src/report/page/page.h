/* One self-contained HTML file. Every text that goes in stays text. */
#ifndef REPORT_PAGE_PAGE_H
#define REPORT_PAGE_PAGE_H

#include "io/fault.h"
#include "io/table.h"

typedef struct Page Page;

Page *page_new(const char *title, const char *subtitle);
void page_free(Page *page);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Page, page_free)

/* Starts a section of detail, which is folded away and lasts until the next. What comes before the
 * first section is the answer; see answer.h. */
void page_section(Page *page, const char *heading);

/* A part of a section that folds by itself. The note is small print beside the heading. */
void page_fold_begin(Page *page, const char *heading, const char *note, bool open);
void page_fold_end(Page *page);

/* A paragraph for each line of the text. A line indented by two spaces is one to paste. */
void page_paragraphs(Page *page, const char *text);

/* Lines to paste. */
void page_code(Page *page, const char *text);

/* Appends the format as markup, and its arguments as text. */
void page_markup(Page *page, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A paragraph of small print. */
void page_note(Page *page, const char *format, ...) G_GNUC_PRINTF(2, 3);

void page_table(Page *page, const Table *table);

/* The SVG, which belongs in charts/ beside the page, is read when the page is written; if it is
 * absent then, so is the figure. Figures that would make the page too large to mail become links,
 * and key figures are the last to do so. */
void page_figure(Page *page, const char *svg_path, const char *description, const char *caption);
void page_key_figure(Page *page, const char *svg_path, const char *description,
                     const char *caption);

/* A figure with the command that redraws it. */
void page_plot_figure(Page *page, const char *svg_path, const char *description,
                      const char *caption, const char *command, bool is_key);

bool page_write(Page *page, const char *path, GError **error);

#endif
