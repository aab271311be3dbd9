#include "regression/probes.h"

#include <math.h>

#include "protocol/calling.h"

/* A seed is odd if its change in time, or in bytes, is this many times the median change. */
static const double ODD_FACTOR = 2;

enum {
    MAX_KEPT = 3,
    MAX_ODD_SEEDS = 3,
};

/* The number of calls is not known beforehand, so every `stride`th is kept, and the stride grows.
 * It stays odd, since events and cooperative rounds alternate between two kinds of call. */
typedef struct {
    GArray *probes;
    guint first; /* This run's place in them. */
    int64_t calls;
    int64_t stride;
} ProbeRecorder;

static void probe_clear(void *probe)
{
    request_free(((Probe *)probe)->request);
}

GArray *probes_new(void)
{
    GArray *probes = g_array_new(FALSE, FALSE, sizeof(Probe));
    g_array_set_clear_func(probes, probe_clear);
    return probes;
}

static void start_over(G_GNUC_UNUSED const Layout *layout, void *data)
{
    ProbeRecorder *recorder = data;
    g_array_set_size(recorder->probes, recorder->first);
    recorder->calls = 0;
    recorder->stride = 1;
}

/* A copy that outlives the simulator's group. Any built-in's name lets it be read back. */
static Request *copy_of(const AbGroup *group)
{
    g_autoptr(GString) line = g_string_new(NULL);
    request_write(line, ab_assignors()[0]->name, group);
    return request_parse(line->str, line->len, NULL);
}

static void record_call(const AbAssignor *assignor, const AbCall *call, RunStatus status,
                        G_GNUC_UNUSED const char *reason, void *data)
{
    ProbeRecorder *recorder = data;
    if (status != RUN_OK || recorder->calls++ % recorder->stride != 0) {
        return;
    }
    if (recorder->probes->len - recorder->first == MAX_KEPT) {
        g_array_set_size(recorder->probes, recorder->first + 1);
        recorder->stride *= MAX_KEPT;
    }
    Probe probe = {g_intern_string(assignor->name), copy_of(call->group), 0};
    if (probe.request) {
        g_array_append_val(recorder->probes, probe);
    }
}

void probes_record(GArray *probes, const Family *family, const Event *event, Externals *externals,
                   int64_t timeout_ns)
{
    ProbeRecorder recorder = {probes, probes->len, .stride = 1};
    g_autoptr(Simulator) simulator = simulator_new(
        &(Leader){.timeout_ns = timeout_ns, .watch = record_call, .watch_data = &recorder});
    assignor_spec_load(family->spec, externals, &family->scenario, simulator);
    Observer observer = {.before = start_over, .data = &recorder};
    if (simulator_run(simulator, event, &observer).status != RUN_OK) {
        g_array_set_size(probes, recorder.first);
    }
}

void probes_share_out(GArray *probes, guint first, double share)
{
    for (guint i = first; i < probes->len; i++) {
        g_array_index(probes, Probe, i).share = share / (probes->len - first);
    }
}

/* NaN if either side lacks the figure. */
static double log_change(GArray *const runs[SIDE_COUNT], guint place, Metric metric)
{
    return log((g_array_index(runs[NEW], SeedRun, place).metrics[metric] + 1) /
               (g_array_index(runs[OLD], SeedRun, place).metrics[metric] + 1));
}

/* Raises each run's oddness to the distance of its change from the median change. */
static void measure_oddness(GArray *const runs[SIDE_COUNT], const GArray *places, Metric metric,
                            double *oddness)
{
    g_autofree double *changes = g_new(double, places->len);
    guint count = 0;
    for (guint i = 0; i < places->len; i++) {
        changes[count] = log_change(runs, g_array_index(places, guint, i), metric);
        count += !isnan(changes[count]);
    }
    double median = count > 0 ? median_of(changes, count) : NAN;
    for (guint i = 0; i < places->len; i++) {
        guint place = g_array_index(places, guint, i);
        oddness[place] = fmax(oddness[place], fabs(log_change(runs, place, metric) - median));
    }
}

static int compare_oddness(const void *left, const void *right, void *data)
{
    const double *oddness = data;
    double a = oddness[*(const guint *)left];
    double b = oddness[*(const guint *)right];
    return (a > b) - (a < b);
}

ProbeSeeds probe_seeds_choose(GArray *const runs[SIDE_COUNT])
{
    ProbeSeeds seeds = {g_array_new(FALSE, FALSE, sizeof(guint)),
                        g_array_new(FALSE, FALSE, sizeof(guint))};
    for (guint place = 0; place < runs[OLD]->len; place++) {
        g_array_append_vals(seeds.usual, &place, !isnan(log_change(runs, place, METRIC_ASSIGN_NS)));
    }
    g_autofree double *oddness = g_new0(double, runs[OLD]->len);
    measure_oddness(runs, seeds.usual, METRIC_ASSIGN_NS, oddness);
    measure_oddness(runs, seeds.usual, METRIC_ASSIGN_BYTES, oddness);
    g_array_sort_with_data(seeds.usual, compare_oddness, oddness);
    while (seeds.odd->len < MAX_ODD_SEEDS && seeds.usual->len > 1) {
        guint oddest = g_array_index(seeds.usual, guint, seeds.usual->len - 1);
        if (oddness[oddest] < log(ODD_FACTOR)) {
            break;
        }
        g_array_append_val(seeds.odd, oddest);
        g_array_set_size(seeds.usual, seeds.usual->len - 1);
    }
    return seeds;
}

void probe_seeds_clear(ProbeSeeds *seeds)
{
    g_array_unref(seeds->usual);
    g_array_unref(seeds->odd);
}
