/* The script ends with a digest of itself and of each file that was saved with it. A file whose
 * digest is not there is the user's own, or has been edited. */
#include "chart/chart_file.h"

#include <glib/gstdio.h>
#include <string.h>

#include "chart/gnuplot.h"
#include "chart/picture.h"
#include "chart/plot.h"
#include "chart/preamble.h"
#include "io/files.h"

#define DIGESTS_HEADING "\n# These tell assignbench which of this chart's files have been edited.\n"

enum {
    MAX_SCRIPT_BYTES = 256 << 20,
};

bool chart_file_write_sources(const Chart *chart, const char *folder, const char *name,
                              const char *format, GError **error)
{
    g_autoptr(GString) commands = g_string_new(NULL);
    g_autoptr(GString) csv = g_string_new(NULL);
    plot_chart(chart, name, format, commands, csv);
    g_autofree char *script_path = g_strdup_printf("%s/%s.gp", folder, name);
    g_autofree char *csv_path = g_strdup_printf("%s/%s.csv", folder, name);
    return file_write(csv_path, csv->str, error) && file_write(script_path, commands->str, error);
}

/* The one of PICTURE_FORMATS in which the path ends, after a name; or NULL. */
static const char *format_of(const char *path)
{
    const char *dot = strrchr(path, '.');
    for (const char *const *format = PICTURE_FORMATS; *format; format++) {
        if (dot && dot > path && dot[-1] != '/' && g_str_equal(dot + 1, *format)) {
            return *format;
        }
    }
    return NULL;
}

static char *with_ending(const char *path, const char *ending)
{
    return g_strdup_printf("%.*s.%s", (int)(strrchr(path, '.') - path), path, ending);
}

char *chart_file_csv_path(const char *path)
{
    return with_ending(path, "csv");
}

/* The text of the script beside the picture; "" if there is none. */
static char *read_script(const char *path)
{
    g_autofree char *script_path = with_ending(path, "gp");
    char *script = g_file_test(script_path, G_FILE_TEST_IS_REGULAR)
                       ? file_read_text(script_path, MAX_SCRIPT_BYTES, NULL)
                       : NULL;
    return script ? script : g_strdup("");
}

/* The script's line about the file with this ending beside the picture. */
static char *digest_line(const char *path, const char *ending)
{
    g_autofree char *file = with_ending(path, ending);
    g_autofree char *digest =
        g_file_test(file, G_FILE_TEST_IS_REGULAR) ? file_digest(file, NULL) : NULL;
    return g_strdup_printf("# %s %s\n", ending, digest ? digest : "unreadable");
}

/* The script's last line, which is about the `length` bytes before it. */
static char *own_digest_line(const char *script, size_t length)
{
    g_autofree char *digest =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)script, length);
    return g_strdup_printf("# gp %s\n", digest);
}

static bool is_unedited(const char *path, const char *ending, const char *script)
{
    if (g_str_equal(ending, "gp")) {
        const char *last = g_strrstr(script, "# gp ");
        g_autofree char *line = last ? own_digest_line(script, last - script) : NULL;
        return line && g_str_equal(last, line);
    }
    g_autofree char *line = digest_line(path, ending);
    return strstr(script, line) != NULL;
}

static bool starts_with(const char *file, const char *start)
{
    char head[64] = {0};
    FILE *stream = fopen(file, "rbe");
    bool read = stream && fread(head, 1, sizeof head - 1, stream) > 0;
    g_clear_pointer(&stream, fclose);
    return read && g_str_has_prefix(head, start);
}

/* `start` is how every such file of a chart begins, or NULL for a picture. */
static bool check_one(const char *path, const char *ending, const char *start, const char *script,
                      bool force, GError **error)
{
    g_autofree char *file = with_ending(path, ending);
    GStatBuf status;
    if (g_lstat(file, &status) != 0) {
        return true;
    }
    if (!S_ISREG(status.st_mode) || (start && !starts_with(file, start))) {
        return fail_input(
            error, "%s would be overwritten, and it is not a chart's; give -o another name", file);
    }
    return force || is_unedited(path, ending, script) ||
           fail_input(error,
                      "%s would be overwritten, and it is not as plot left it; give -o another "
                      "name, or add --force to replace it",
                      file);
}

bool chart_file_check(const char *path, bool force, GError **error)
{
    const char *format = format_of(path);
    if (!format) {
        return fail_input(error, "-o: expected a name that ends in .svg, .png or .pdf, not \"%s\"",
                          path);
    }
    g_autofree char *script = read_script(path);
    return check_one(path, "csv", CHART_CSV_HEADER, script, force, error) &&
           check_one(path, "gp", CHART_SCRIPT_START, script, force, error) &&
           check_one(path, format, NULL, script, force, error);
}

/* The pictures in other formats share the script, so it goes on vouching for them. */
static bool add_digests(const char *staged, const char *path, GError **error)
{
    g_autofree char *earlier = read_script(path);
    g_autofree char *script_path = with_ending(staged, "gp");
    g_autofree char *commands = file_read_text(script_path, MAX_SCRIPT_BYTES, error);
    if (!commands) {
        return false;
    }
    g_autofree char *csv_line = digest_line(staged, "csv");
    g_autoptr(GString) script = g_string_new(NULL);
    g_string_printf(script, "%s" DIGESTS_HEADING "%s", commands, csv_line);
    for (const char *const *format = PICTURE_FORMATS; *format; format++) {
        bool is_new = *format == format_of(path);
        g_autofree char *line = digest_line(is_new ? staged : path, *format);
        g_string_append(script, is_new || strstr(earlier, line) ? line : "");
    }
    g_autofree char *last = own_digest_line(script->str, script->len);
    return file_write(script_path, g_string_append(script, last)->str, error);
}

static bool move_into_place(const char *staged, const char *path, const char *ending,
                            GError **error)
{
    g_autofree char *from = with_ending(staged, ending);
    g_autofree char *to = with_ending(path, ending);
    return file_move(from, to, error);
}

static bool draw_in(const char *stage, const Chart *chart, const char *path, bool force,
                    GError **error)
{
    const char *format = format_of(path);
    g_autofree char *file = g_path_get_basename(path);
    g_autofree char *name = g_strndup(file, strrchr(file, '.') - file);
    g_autofree char *staged = g_build_filename(stage, file, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_add(names, name);
    return chart_file_write_sources(chart, stage, name, format, error) &&
           gnuplot_draw(stage, names, (const char *[]){format, NULL}, error) &&
           picture_set_size(staged, format, chart->paper, error) &&
           add_digests(staged, path, error) && chart_file_check(path, force, error) &&
           move_into_place(staged, path, "csv", error) &&
           move_into_place(staged, path, "gp", error) &&
           move_into_place(staged, path, format, error);
}

bool chart_file_save(const Chart *chart, const char *path, bool force, GError **error)
{
    if (!gnuplot_is_installed()) {
        return fail_unfinished(error, "gnuplot is not installed, and it draws the charts");
    }
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *stage = g_build_filename(folder, ".assignbench-plot-XXXXXX", NULL);
    if (!chart_file_check(path, force, error) || !file_make_folder(folder, error)) {
        return false;
    }
    if (!g_mkdtemp(stage)) {
        return file_fail_to_write(path, error);
    }
    bool saved = draw_in(stage, chart, path, force, error);
    file_remove_tree(stage, NULL);
    return saved;
}
