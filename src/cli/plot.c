/* `assignbench plot` and `assignbench table`: any metric of stored results. */
#include "chart/chart_file.h"
#include "cli/commands.h"
#include "config/yaml/values.h"
#include "io/markup.h"
#include "io/text.h"
#include "plot/plot_chart.h"
#include "plot/plot_table.h"
#include "results/folder.h"

enum {
    MAX_OPTIONS = 32,
};

/* What the command line gave for one of PLOT_KEYS. */
typedef struct {
    GStrv texts;
    gboolean is_on;
} GivenKey;

static bool set_keys(PlotSpec *spec, const GivenKey *given, GError **error)
{
    for (const PlotKey *key = PLOT_KEYS; key->name; key++, given++) {
        if (given->is_on && !plot_spec_set(spec, key->name, NULL, NULL, error)) {
            return false;
        }
        for (char **text = given->texts; text && *text; text++) {
            if (!plot_spec_set(spec, key->name, *text, NULL, error)) {
                return false;
            }
        }
    }
    return plot_spec_check(spec, &(Node){.text = ""}, error);
}

/* Parses the spec's keys beside the usage's own options. Returns the results' folders. */
static GStrv parse_spec(char **arguments, Usage usage, PlotSpec *spec, GError **error)
{
    GivenKey given[MAX_OPTIONS] = {0};
    g_autoptr(GArray) options = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    for (const PlotKey *key = PLOT_KEYS; key->name; key++) {
        GivenKey *slot = &given[key - PLOT_KEYS];
        GOptionEntry option = {key->name,
                               0,
                               0,
                               key->argument ? G_OPTION_ARG_STRING_ARRAY : G_OPTION_ARG_NONE,
                               key->argument ? (void *)&slot->texts : (void *)&slot->is_on,
                               key->help,
                               key->argument};
        g_array_append_vals(options, &option, key->uses & spec->use ? 1 : 0);
    }
    for (const GOptionEntry *own = usage.options; own->long_name; own++) {
        g_array_append_vals(options, own, 1);
    }
    usage.options = (const GOptionEntry *)(void *)options->data;
    g_auto(GStrv) folders = parse_command_line(arguments, &usage, error);
    bool parsed = folders && set_keys(spec, given, error);
    for (int i = 0; i < MAX_OPTIONS; i++) {
        g_strfreev(given[i].texts);
    }
    return parsed ? g_steal_pointer(&folders) : NULL;
}

static StoredRows *read_rows(GStrv folders, PlotSpec *spec, GError **error)
{
    g_autoptr(GPtrArray) specs = g_ptr_array_new();
    g_ptr_array_add(specs, spec);
    return stored_rows_read((const char *const *)folders, (const char *const *)folders, specs,
                            error);
}

/* Even where a result has no such file yet, it would later take the chart's CSV for its own. */
static bool check_output(const char *path, bool force, GError **error)
{
    if (!path) {
        return fail_input(error, "plot needs -o FILE, such as -o chart.svg");
    }
    if (!chart_file_check(path, force, error)) {
        return false;
    }
    g_autofree char *csv = chart_file_csv_path(path);
    g_autofree char *name = g_path_get_basename(csv);
    g_autofree char *folder = g_path_get_dirname(csv);
    g_autofree char *manifest = g_build_filename(folder, "manifest.json", NULL);
    return !results_folder_uses_name(name) || !g_file_test(manifest, G_FILE_TEST_EXISTS) ||
           fail_input(error,
                      "%s is the name of one of the results' own files; give -o another name", csv);
}

bool command_plot(char **arguments, GError **error)
{
    g_autofree char *path = NULL;
    gboolean force = FALSE;
    const GOptionEntry own[] = {{"output", 'o', 0, G_OPTION_ARG_FILENAME, &path,
                                 "The picture: a .svg, .png or .pdf", "FILE"},
                                {"force", 0, 0, G_OPTION_ARG_NONE, &force,
                                 "Replace the chart's files even if you edited them", NULL},
                                {0}};
    const Usage usage = {
        "RESULTS...",
        1,
        G_MAXINT,
        "Draws a metric of stored results. Beside the picture go a CSV of what is drawn\n"
        "and a gnuplot script. An AXIS is a key column of runs.csv, or members, partitions,\n"
        "topics, step, label or algorithm. See docs/charts.md.",
        "assignbench plot out/quickstart --y moved --where shape=checkout -o moved.svg",
        own};
    g_autoptr(PlotSpec) spec = plot_spec_new(NULL, FOR_CHARTS);
    g_auto(GStrv) folders = parse_spec(arguments, usage, spec, error);
    g_autoptr(StoredRows) rows =
        folders && check_output(path, force, error) ? read_rows(folders, spec, error) : NULL;
    g_autoptr(PlotData) data = rows ? plot_data_new(rows, spec, error) : NULL;
    g_autoptr(PlotChart) plot = data ? plot_chart_new(data, error) : NULL;
    if (!plot || !chart_file_save(plot->chart, path, force, error)) {
        return false;
    }
    text_print_wrapped(stdout, "", plot->caption);
    text_print(stdout, "%s\n", path);
    return true;
}

/* CSV has no place for a caption, so it goes to stderr. */
static void print_table(const Table *table, TableFormat format, const char *caption)
{
    g_autofree char *line = words_shorten(caption, G_MAXINT);
    g_autoptr(GString) text = g_string_new(NULL);
    if (format == TABLE_LATEX) {
        g_string_append(text, "% ");
        latex_append_text(text, line);
        g_string_append_c(text, '\n');
    }
    table_append_to(text, table, format);
    if (format == TABLE_MARKDOWN) {
        markdown_append_text(g_string_append_c(text, '\n'), line);
        g_string_append_c(text, '\n');
    }
    fputs(text->str, stdout);
    if (format == TABLE_TEXT || format == TABLE_CSV) {
        fputs(format == TABLE_TEXT ? "\n" : "", stdout);
        text_print_wrapped(format == TABLE_TEXT ? stdout : stderr, "", line);
    }
}

bool command_table(char **arguments, GError **error)
{
    g_autofree char *format_name = NULL;
    const GOptionEntry own[] = {{"format", 0, 0, G_OPTION_ARG_STRING, &format_name,
                                 "text, md, latex or csv (default text)", "FORMAT"},
                                {0}};
    const Usage usage = {
        "RESULTS...",
        1,
        G_MAXINT,
        "Prints a metric of stored results as a table. An AXIS is a key column of runs.csv,\n"
        "or members, partitions, topics, step, label or algorithm. See docs/charts.md.",
        "assignbench table out/quickstart --y moved --rows assignor --columns event --over "
        "consumers",
        own};
    g_autoptr(PlotSpec) spec = plot_spec_new(NULL, FOR_TABLES);
    g_auto(GStrv) folders = parse_spec(arguments, usage, spec, error);
    static const TableFormat FORMATS[] = {TABLE_TEXT, TABLE_MARKDOWN, TABLE_LATEX, TABLE_CSV};
    Node flag = node_from_flag("--format", format_name ? format_name : "text");
    int chosen = 0;
    if (!folders ||
        !value_choice(&flag, flag.text, "format",
                      (const char *[]){"text", "md", "latex", "csv", NULL}, &chosen, error)) {
        return false;
    }
    g_autoptr(StoredRows) rows = read_rows(folders, spec, error);
    g_autoptr(PlotData) data = rows ? plot_data_new(rows, spec, error) : NULL;
    g_autoptr(Table) table = data ? plot_table_new(data, FORMATS[chosen], error) : NULL;
    if (!table) {
        return false;
    }
    g_autofree char *caption = plot_table_caption(data);
    print_table(table, FORMATS[chosen], caption);
    return true;
}
