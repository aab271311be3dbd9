/* A real group's loads, for the weighted assignor. */
#include <math.h>

#include "inspect/diagnose/group_config.h"
#include "report/inspect/inspection_report.h"
#include "results/loads_file.h"

char *diagnoses_to_loads(const GPtrArray *diagnoses, GError **error)
{
    const Diagnosis *diagnosis = diagnoses_only_one(diagnoses, "--write-loads", error);
    if (!diagnosis) {
        return NULL;
    }
    const RealGroup *group = diagnosis->group;
    if (!(group->produced > 0)) {
        (void)fail_input(error, "--write-loads needs traffic to measure: give two snapshots, the "
                                "older first, and the --interval between them");
        return NULL;
    }
    g_autoptr(GroupConfig) made = group_config_new(diagnosis);
    GString *text = g_string_new(LOADS_FILE_HEADER);
    for (int32_t r = 0; r < group->row_count; r++) {
        const RealPartition *row = &group->rows[r];
        if (group->topics[row->topic].consumed && !isnan(row->produced)) {
            double throughput = made->throughput ? made->throughput[row->topic] : 1;
            loads_file_add_row(text, group->topics[row->topic].name, row->number,
                               row->produced / throughput);
        }
    }
    return g_string_free(text, FALSE);
}
