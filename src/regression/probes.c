#include "regression/probes.h"

#include "protocol/calling.h"

enum {
    MAX_KEPT = 3,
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
    Probe probe = {g_intern_string(assignor->name), copy_of(call->group)};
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
