#include "support/report_fixture.h"

#include "io/csv_file.h"
#include "io/files.h"
#include "results/manifest.h"
#include "results/runs.h"

void fixture_begin(const char *title)
{
    g_autoptr(Manifest) manifest = manifest_new();
    manifest->title = g_strdup(title);
    manifest->config_path = g_strdup("sweep.yaml");
    manifest->config = g_strconcat("title: ", title, NULL);
    notes_add(manifest->shapes, "even", title);
    assert_true(file_make_folder("results", NULL) && manifest_write(manifest, "results", NULL));
    g_autoptr(GString) header = g_string_new(NULL);
    runs_add_header(header, ROWS_OF_RUNS, METRIC_COUNT);
    write_text("results/runs.csv", header->str);
}

/* The last pair with the name wins. */
static const char *value_of(char **pairs, const char *name)
{
    g_autofree char *prefix = g_strconcat(name, "=", NULL);
    const char *value = "";
    for (; *pairs; pairs++) {
        value = g_str_has_prefix(*pairs, prefix) ? *pairs + strlen(prefix) : value;
    }
    return value;
}

void fixture_run(const char *format, ...)
{
    g_autoptr(GString) all =
        g_string_new("shape=even|membership=dynamic|event=start|seed=1|status=ok|");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(all, format, arguments);
    va_end(arguments);
    g_auto(GStrv) pairs = g_strsplit(all->str, "|", -1);

    g_autoptr(GString) header = g_string_new(NULL);
    runs_add_header(header, ROWS_OF_RUNS, METRIC_COUNT);
    g_auto(GStrv) columns = g_strsplit(g_strchomp(header->str), ",", -1);
    g_autoptr(GString) row = g_string_new(NULL);
    for (char **column = columns; *column; column++) {
        csv_add_text(row, value_of(pairs, *column));
    }
    csv_end_row(row);
    FILE *runs = fopen("results/runs.csv", "ae");
    assert_true(runs && fputs(row->str, runs) >= 0 && fclose(runs) == 0);
}

char *fixture_report(const char *flags)
{
    g_autoptr(Finished) finished = run_tool(NULL, "report results %s", flags);
    assert_string_equal(finished->err, "");
    assert_int_equal(finished->status, 0);
    return read_text("results/report.html");
}

Findings *fixture_findings(void)
{
    g_free(fixture_report("--no-charts"));
    return findings_read("results");
}
