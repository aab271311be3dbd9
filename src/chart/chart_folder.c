#include "chart/chart_folder.h"

#include "chart/chart_file.h"
#include "chart/gnuplot.h"
#include "chart/picture.h"
#include "io/files.h"

enum {
    MAX_NAME_PART = 48,
};

struct ChartFolder {
    char *folder;
    const char *formats[4]; /* Ends in NULL. */
    GPtrArray *names;
    GArray *papers;        /* The PaperSize of each name. */
    GHashTable *svg_paths; /* By name, in lower case. */
    GError *failure;
};

ChartFolder *chart_folder_new(const char *folder, bool png, bool pdf)
{
    ChartFolder *charts = g_new(ChartFolder, 1);
    *charts =
        (ChartFolder){.folder = g_strdup(folder),
                      .formats = {"svg",
                                  png   ? "png"
                                  : pdf ? "pdf"
                                        : NULL,
                                  png && pdf ? "pdf" : NULL},
                      .papers = g_array_new(FALSE, FALSE, sizeof(PaperSize)),
                      .names = g_ptr_array_new_with_free_func(g_free),
                      .svg_paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return charts;
}

void chart_folder_free(ChartFolder *charts)
{
    g_clear_error(&charts->failure);
    g_hash_table_unref(charts->svg_paths);
    g_ptr_array_unref(charts->names);
    g_array_unref(charts->papers);
    g_free(charts->folder);
    g_free(charts);
}

guint chart_folder_size(const ChartFolder *charts)
{
    return charts->names->len;
}

/* Appends the text's letters and digits in lower-case ASCII, with a hyphen between words. */
static void append_name_part(GString *name, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *ascii = g_str_to_ascii(valid, "C");
    size_t limit = name->len + MAX_NAME_PART;
    for (const char *at = ascii; *at && name->len < limit; at++) {
        if (g_ascii_isalnum(*at)) {
            bool starts_word = name->len > 0 && (at == ascii || !g_ascii_isalnum(at[-1]));
            g_string_append_printf(name, "%s%c", starts_word ? "-" : "", g_ascii_tolower(*at));
        }
    }
}

static char *unique_name(const ChartFolder *charts, const char *subject, const char *topic)
{
    GString *name = g_string_new(NULL);
    append_name_part(name, subject);
    append_name_part(name, name->len ? "" : "chart");
    append_name_part(name, topic);
    size_t length = name->len;
    for (int copy = 2; g_hash_table_contains(charts->svg_paths, name->str); copy++) {
        g_string_append_printf(g_string_truncate(name, length), "-%d", copy);
    }
    return g_string_free(name, FALSE);
}

const char *chart_folder_add_as(ChartFolder *charts, const Chart *chart, const char *name)
{
    char *svg_path = g_strdup_printf("%s/%s.svg", charts->folder, name);
    g_ptr_array_add(charts->names, g_strdup(name));
    g_array_append_val(charts->papers, chart->paper);
    g_hash_table_insert(charts->svg_paths, g_ascii_strdown(name, -1), svg_path);
    if (!charts->failure && file_make_folder(charts->folder, &charts->failure)) {
        chart_file_write_sources(chart, charts->folder, name, "svg", &charts->failure);
    }
    return svg_path;
}

const char *chart_folder_add(ChartFolder *charts, const Chart *chart, const char *subject,
                             const char *topic)
{
    g_autofree char *name = unique_name(charts, subject, topic);
    return chart_folder_add_as(charts, chart, name);
}

bool chart_folder_can_draw(void)
{
    return gnuplot_is_installed();
}

static bool set_sizes(const ChartFolder *charts, GError **error)
{
    for (guint i = 0; i < charts->names->len; i++) {
        for (const char *const *format = charts->formats; *format; format++) {
            g_autofree char *path = g_strdup_printf("%s/%s.%s", charts->folder,
                                                    (const char *)charts->names->pdata[i], *format);
            if (!picture_set_size(path, *format, g_array_index(charts->papers, PaperSize, i),
                                  error)) {
                return false;
            }
        }
    }
    return true;
}

bool chart_folder_draw(ChartFolder *charts, GError **error)
{
    if (charts->failure) {
        g_propagate_error(error, g_steal_pointer(&charts->failure));
        return false;
    }
    return !gnuplot_is_installed() ||
           (gnuplot_draw(charts->folder, charts->names, charts->formats, error) &&
            set_sizes(charts, error));
}
