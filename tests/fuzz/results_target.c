/* Stored results, from the readers to the report's page and chart scripts. The input is a
 * manifest.json, a runs.csv and a timeline.csv, with form feeds between. */
#include <string.h>

#include "cli/stages.h"
#include "fuzz/target.h"
#include "io/files.h"

static void store(const char *folder, const char *name, const uint8_t *bytes, size_t size)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (!g_file_set_contents_full(path, (const char *)bytes, (gssize)size, 0, 0600, NULL)) {
        g_error("cannot write %s", path);
    }
}

static void report_on(const char *folder)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(OutputFolder) output = output_folder_open(folder, OUTPUT_REPORT, &error);
    FILE *out = fopen("/dev/null", "we");
    bool written =
        output && stage_review_and_report(folder, output, &(ReportOptions){0}, out, &error);
    fclose(out);
    check_verdict(written, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const char *const FILES[] = {"manifest.json", "runs.csv", "timeline.csv"};
    g_setenv("PATH", "/absent", TRUE); /* gnuplot is too slow to fuzz with. */
    g_autofree char *folder = g_dir_make_tmp("assignbench-fuzz-XXXXXX", NULL);
    for (size_t i = 0, start = 0; i < G_N_ELEMENTS(FILES) && start < size; i++) {
        const uint8_t *divide = memchr(bytes + start, '\f', size - start);
        size_t end = divide ? (size_t)(divide - bytes) : size;
        store(folder, FILES[i], bytes + start, end - start);
        start = end + 1;
    }
    report_on(folder);
    file_remove_tree(folder, NULL);
    return 0;
}
