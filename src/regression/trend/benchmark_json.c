#include <jansson.h>

#include "regression/trend/history.h"
#include "results/cell_key.h"

/* Readers of the format need cpu_time, and the protocol has only the one clock. */
static json_t *benchmark_of(const CellHistory *cell, guint snapshot, size_t index)
{
    g_autofree char *name = cell_path(cell->key);
    double nanos = cell->tracks[METRIC_ASSIGN_NS].values[snapshot];
    return json_pack("{ss sI si ss ss si si si sI sf sf ss}", "name", name, "family_index",
                     (json_int_t)index, "per_family_instance_index", 0, "run_name", name,
                     "run_type", "iteration", "repetitions", 1, "repetition_index", 0, "threads", 1,
                     "iterations", (json_int_t)cell->timed_runs[snapshot], "real_time", nanos,
                     "cpu_time", nanos, "time_unit", "ns");
}

char *history_benchmark_json(const History *history, guint snapshot)
{
    json_auto_t *benchmarks = json_array();
    for (guint c = 0; c < history->cells->len; c++) {
        const CellHistory *cell = history->cells->pdata[c];
        if (cell->timed_runs[snapshot] > 0) {
            json_array_append_new(benchmarks,
                                  benchmark_of(cell, snapshot, json_array_size(benchmarks)));
        }
    }
    const StoredResult *source = history_snapshot(history, snapshot);
    g_autofree char *date = g_date_time_format(source->started, "%FT%T%:z");
    json_auto_t *root =
        json_pack("{s{ss ss si ss ss} sO}", "context", "date", date, "executable", "assignbench",
                  "num_cpus", source->manifest->cores, "cpu", source->manifest->cpu, "label",
                  source->label, "benchmarks", benchmarks);
    g_autofree char *json = json_dumps(root, JSON_INDENT(2));
    return g_strconcat(json, "\n", NULL);
}
