#include "report/page/page.h"

#include <glib/gstdio.h>

#include "io/files.h"

enum {
    MAX_PAGE_BYTES = 4500000, /* Small enough to mail. Charts that would pass it become links. */
};

static const unsigned char STYLESHEET[] = {
#include "page.css.inc"
    0};

typedef struct {
    size_t offset; /* Its place in the markup. */
    char *svg_path;
    char *description;
    char *caption;
    char *command; /* NULL if it has none. */
    bool is_key;
    bool embedded;
} PageFigure;

struct Page {
    GString *markup;
    GArray *figures;
    bool in_section;
};

static void figure_clear(void *data)
{
    PageFigure *figure = data;
    g_free(figure->svg_path);
    g_free(figure->description);
    g_free(figure->caption);
    g_free(figure->command);
}

Page *page_new(const char *title, const char *subtitle)
{
    Page *page = g_new(Page, 1);
    *page = (Page){g_string_new(NULL), g_array_new(FALSE, FALSE, sizeof(PageFigure)), false};
    g_array_set_clear_func(page->figures, figure_clear);
    g_string_printf(page->markup,
                    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
                    "<link rel=\"icon\" href=\"data:,\">\n<style>\n%s</style>\n",
                    (const char *)STYLESHEET);
    page_markup(page, "<title>%s</title>\n<header><h1>%s</h1>\n<p class=\"note\">%s</p></header>\n",
                title, title, subtitle);
    return page;
}

void page_free(Page *page)
{
    g_string_free(page->markup, TRUE);
    g_array_unref(page->figures);
    g_free(page);
}

void page_markup(Page *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(page->markup, markup);
}

void page_note(Page *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    page_markup(page, "<p class=\"note\">%s</p>\n", text);
}

void page_paragraphs(Page *page, const char *text)
{
    g_auto(GStrv) paragraphs = g_strsplit(text, "\n", -1);
    for (char **paragraph = paragraphs; *paragraph; paragraph++) {
        if (g_str_has_prefix(*paragraph, "  ")) {
            page_code(page, *paragraph + 2);
        } else {
            page_markup(page, "<p>%s</p>\n", *paragraph);
        }
    }
}

void page_code(Page *page, const char *text)
{
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    g_autoptr(GRegex) flag = g_regex_new("--[a-z-]+", 0, 0, NULL);
    g_autofree char *unbroken = g_regex_replace(flag, escaped, -1, 0, "<span>\\0</span>", 0, NULL);
    g_autoptr(GString) code = g_string_new(unbroken);
    /* A long setting wraps at these, and not inside a name or a flag. Copying leaves the marks out.
     */
    g_string_replace(code, "=", "=<wbr>", 0);
    g_string_replace(code, ",", ",<wbr>", 0);
    g_string_append_printf(page->markup, "<pre>%s</pre>\n", code->str);
}

void page_section(Page *page, const char *heading)
{
    if (page->in_section) {
        page_fold_end(page);
    }
    page->in_section = true;
    page_markup(page, "<details class=\"section\"><summary>%s</summary>\n", heading);
}

void page_fold_begin(Page *page, const char *heading, const char *note, bool open)
{
    page_markup(page, "<details %s><summary>%s <span class=\"note\">%s</span></summary>\n",
                open ? "open" : "", heading, note);
}

void page_fold_end(Page *page)
{
    page_markup(page, "</details>\n");
}

void page_table(Page *page, const Table *table)
{
    table_append_to(page->markup, table, TABLE_HTML);
}

void page_plot_figure(Page *page, const char *svg_path, const char *description,
                      const char *caption, const char *command, bool is_key)
{
    PageFigure figure = {page->markup->len, g_strdup(svg_path), g_strdup(description),
                         g_strdup(caption), g_strdup(command),  .is_key = is_key};
    g_array_append_val(page->figures, figure);
}

void page_figure(Page *page, const char *svg_path, const char *description, const char *caption)
{
    page_plot_figure(page, svg_path, description, caption, NULL, false);
}

void page_key_figure(Page *page, const char *svg_path, const char *description, const char *caption)
{
    page_plot_figure(page, svg_path, description, caption, NULL, true);
}

/* Embeds the key figures, or the others, in order until one does not fit in `room` bytes. */
static void choose_embedded(Page *page, bool key, double *room)
{
    const double base64_growth = 4.0 / 3;
    for (guint i = 0; i < page->figures->len; i++) {
        PageFigure *figure = &g_array_index(page->figures, PageFigure, i);
        GStatBuf file;
        if (figure->is_key == key && g_stat(figure->svg_path, &file) == 0) {
            *room -= base64_growth * (double)file.st_size;
            figure->embedded = *room >= 0;
        }
    }
}

/* As an image, each SVG keeps its element ids to itself; gnuplot gives them all the same ones. */
static void append_figure(GString *text, const PageFigure *figure)
{
    g_autofree char *file = g_path_get_basename(figure->svg_path);
    g_autofree char *svg = NULL;
    g_autofree char *end = NULL;
    gsize size = 0;
    if (figure->embedded && g_file_get_contents(figure->svg_path, &svg, &size, NULL)) {
        g_autofree char *encoded = g_base64_encode((const guchar *)svg, size);
        g_string_append(text,
                        "<figure><div class=\"scroll\"><img src=\"data:image/svg+xml;base64,");
        g_string_append(text, encoded);
        end = g_markup_printf_escaped(
            figure->command
                ? "\" alt=\"%s\"></div><figcaption>%s<pre "
                  "class=\"redraw\">%s</pre></figcaption></figure>\n"
                : "\" alt=\"%s\"></div><figcaption>%s <i>%s</i></figcaption></figure>\n",
            figure->description, figure->caption, figure->command ? figure->command : file);
    } else if (g_file_test(figure->svg_path, G_FILE_TEST_EXISTS)) {
        end = g_markup_printf_escaped("<p class=\"linked\"><a href=\"charts/%s\">%s</a></p>\n",
                                      file, figure->description);
    }
    g_string_append(text, end ? end : "");
}

bool page_write(Page *page, const char *path, GError **error)
{
    double room = MAX_PAGE_BYTES - (double)page->markup->len;
    choose_embedded(page, true, &room);
    choose_embedded(page, false, &room);
    g_autoptr(GString) text = g_string_new(NULL);
    size_t copied = 0;
    for (guint i = 0; i < page->figures->len; i++) {
        const PageFigure *figure = &g_array_index(page->figures, PageFigure, i);
        g_string_append_len(text, page->markup->str + copied, (gssize)(figure->offset - copied));
        append_figure(text, figure);
        copied = figure->offset;
    }
    g_string_append(text, page->markup->str + copied);
    g_string_append(text, page->in_section ? "</details>\n</html>\n" : "</html>\n");
    return file_write(path, text->str, error);
}
