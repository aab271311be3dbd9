/* Any bytes as one line of text in Markdown or LaTeX, where none of them acts as markup. */
#ifndef IO_MARKUP_H
#define IO_MARKUP_H

#include <glib.h>
#include <stdbool.h>

void markdown_append_text(GString *markdown, const char *text);

/* A code span, in which an address or an @name does not become a link or a mention either. */
void markdown_append_code(GString *markdown, const char *text, bool in_table);

/* The result is ASCII and needs no package. A character that LaTeX's standard fonts lack is written
 * as its code point, such as [U+6CE8]. */
void latex_append_text(GString *latex, const char *text);

#endif
