#include "sweep/job.h"

#include <assignbench/assignor.h>
#include <glib.h>
#include <stdbool.h>
#include <string.h>

#include "io/text.h"
#include "protocol/calling.h"
#include "sim/simulator.h"

typedef struct {
    uint64_t calls;
    int64_t spent_us;
    bool differed;
} Checked;

/* Finds out whether an external assignor is repeatable, by asking some of its requests twice. */
typedef struct {
    GHashTable *by_assignor;
} SpotCheck;

static SpotCheck *spot_check_new(void)
{
    SpotCheck *check = g_new(SpotCheck, 1);
    check->by_assignor = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return check;
}

static void spot_check_free(SpotCheck *check)
{
    g_hash_table_unref(check->by_assignor);
    g_free(check);
}

static bool is_power_of_two(uint64_t number)
{
    return (number & (number - 1)) == 0;
}

/* Takes a call that was answered. True, once for each assignor, if it was asked again and gave
 * other owners. The checks grow rarer as calls go on, and stop when they have cost a second. */
static bool spot_check_differs(SpotCheck *check, const AbAssignor *assignor, const AbCall *call)
{
    Checked *checked = g_hash_table_lookup(check->by_assignor, assignor);
    if (!checked) {
        checked = g_new0(Checked, 1);
        g_hash_table_insert(check->by_assignor, (void *)assignor, checked);
    }
    bool has_choice = call->group->member_count > 1 && call->group->partition_count > 0;
    if (!has_choice || checked->differed || checked->spent_us >= G_USEC_PER_SEC ||
        !is_power_of_two(++checked->calls)) {
        return false;
    }
    size_t bytes = (size_t)call->group->partition_count * sizeof *call->owner;
    g_autofree int32_t *owner = g_malloc(bytes);
    AbCall again = *call;
    again.owner = owner;
    int64_t start = g_get_monotonic_time();
    checked->differed =
        ab_assign(assignor, &again) == AB_OK && memcmp(owner, call->owner, bytes) != 0;
    checked->spent_us += g_get_monotonic_time() - start;
    return checked->differed;
}

struct Job {
    const Config *config;
    Timeouts *timeouts;
    Simulator *simulator;
    Externals *externals;
    FailureLog *failures;
    SpotCheck *spot_check;
    Scenario scenario; /* Of the run under way. */
    const Event *event;
};

static char *describe_failure(const Job *job, const char *assignor, RunStatus status,
                              const char *reason)
{
    const Scenario *scenario = &job->scenario;
    return g_strdup_printf(
        "%s: %s in %s, %d %s consumer%s, %s%s%s, seed %lld: %s", assignor, STATUS_NAMES[status],
        scenario->shape->name, scenario->consumers, scenario->is_static ? "static" : "dynamic",
        text_plural(scenario->consumers), job->event->name, scenario->settings ? ", settings " : "",
        scenario->settings ? scenario->settings->name : "", (long long)scenario->seed, reason);
}

/* A program's request is saved as it was sent, since a warm-up's `repeat` may be the cause. */
static void log_failure(const Job *job, const AbAssignor *assignor, const AbCall *call,
                        RunStatus status, const char *reason)
{
    if (!failure_log_admit(job->failures, assignor->name, status)) {
        return;
    }
    const Program *program = program_of(assignor);
    g_autoptr(GString) request = g_string_new(program ? program_request(program)->str : NULL);
    if (!program) {
        request_write(request, assignor->name, call->group);
    }
    g_autofree char *description = describe_failure(job, assignor->name, status, reason);
    failure_log_save(job->failures, description, request->str);
}

static void watch_call(const AbAssignor *assignor, const AbCall *call, RunStatus status,
                       const char *reason, void *data)
{
    const Job *job = data;
    const Program *program = program_of(assignor);
    if (program && program_version(program)) {
        failure_log_version(job->failures, descriptor_of(assignor->name)->program,
                            program_version(program));
    }
    if (reason) {
        log_failure(job, assignor, call, status, reason);
    } else if (program && spot_check_differs(job->spot_check, assignor, call)) {
        failure_log_unrepeatable(job->failures, assignor->name);
    }
}

Job *job_new(int number, const Config *config, const SweepOptions *options, Timeouts *timeouts)
{
    Job *job = g_new(Job, 1);
    Leader leader = {.timeout_ns = options->timeout_ns,
                     .careful_timing = options->careful_timing,
                     .watch = options->failures ? watch_call : NULL,
                     .watch_data = job};
    *job = (Job){.config = config,
                 .timeouts = timeouts,
                 .simulator = simulator_new(&leader),
                 .externals = sweep_externals(options, number),
                 .failures = options->failures,
                 .spot_check = spot_check_new()};
    return job;
}

void job_free(Job *job)
{
    simulator_free(job->simulator);
    spot_check_free(job->spot_check);
    g_free(job);
}

static void keep_step(int32_t step, const Outcome *outcome, void *steps)
{
    ((Outcome *)steps)[step] = *outcome;
}

/* `steps` is NULL unless the event ends in churn. */
static Outcome run(Job *job, const Batch *batch, const Event *event, int64_t seed, Outcome *steps)
{
    if (timeouts_cover(job->timeouts, &batch->family, event, seed)) {
        return (Outcome){.status = RUN_SKIPPED};
    }
    job->event = event;
    Outcome outcome = simulator_run(job->simulator, event,
                                    steps ? &(Observer){.step = keep_step, .data = steps} : NULL);
    if (outcome.status == RUN_TIMEOUT) {
        timeouts_add(job->timeouts, &batch->family, event, batch->deciding_seed, seed);
    }
    return outcome;
}

void job_run_seed(Job *job, const Batch *batch, int64_t seed)
{
    job->scenario = batch->family.scenario;
    job->scenario.seed = seed;
    assignor_spec_load(batch->family.spec, job->externals, &job->scenario, job->simulator);
    for (guint e = 0; e < batch->event_count; e++) {
        const Event *event = grid_event(job->config, batch->first_event + e);
        if (grid_obstacle(&job->scenario, event)) {
            continue;
        }
        Outcome *steps = g_new(Outcome, event_step_rows(event));
        for (int64_t step = 0; step < event_step_rows(event); step++) {
            steps[step].status = RUN_SKIPPED;
        }
        *batch_outcome(batch, e, seed) = run(job, batch, event, seed, steps);
        if (steps) {
            *batch_steps(batch, e, seed) = steps;
        }
    }
}
