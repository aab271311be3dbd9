#include "results/folder.h"

#include "results/growth.h"
#include "results/manifest.h"
#include "results/runs.h"

static const char *const NAMES[] = {"manifest.json", "runs.csv",  "summary.csv",    "capacity.csv",
                                    "timeline.csv",  ADVICE_NAME, AUTOSCALING_NAME, DEPLOYS_NAME,
                                    "report.html",   CHURN_NAME,  GROWTH_NAME,      NULL};

bool results_folder_uses_name(const char *name)
{
    return g_strv_contains(NAMES, name);
}

static bool check_no_namesakes(const char *folder, GError **error)
{
    for (const char *const *name = NAMES; *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS)) {
            return fail_input(error,
                              "%s would be overwritten, and the folder has no manifest.json from "
                              "assignbench; move the file, or give -o another folder",
                              path);
        }
    }
    return true;
}

OutputFolder *results_folder_open(const char *folder, OutputKind kind, GError **error)
{
    bool known = output_folder_is_known(folder);
    bool must_hold_results = kind == OUTPUT_REPORT && !known;
    g_autoptr(Manifest) manifest = manifest_read_any(folder, must_hold_results ? error : NULL);
    if (!known && !manifest && (must_hold_results || !check_no_namesakes(folder, error))) {
        return NULL;
    }
    OutputFolder *output = output_folder_open(folder, kind, error);
    if (output && manifest && g_hash_table_size(output->ledger) == 0) {
        output_folder_adopt(output, NAMES);
    }
    return output;
}
