#include "sweep/sweep.h"

#include "sim/events/event_name.h"
#include "sweep/pool.h"
#include "sweep/progress.h"
#include "sweep/shard.h"

/* The jobs may run this far ahead of the oldest unfinished batch. */
enum {
    MAX_RUNS_AHEAD = 4 * BATCH_MAX_RUNS,
    MAX_BATCHES_AHEAD = 4096,
};

typedef struct {
    const Config *config;
    Timeouts *timeouts;
    Pool *pool;
    Dealer *dealer;
    int64_t rows_to_pass; /* An earlier process wrote them. */
    double cost_passed;
    int64_t runs_ahead;
    int batches_ahead;
    GString *text;
    int metrics; /* In each row. */
    int64_t *counts;
    int64_t runs_written;

    RowLog *churn; /* NULL if no event ends in churn. */
    GString *churn_text;
    int64_t steps_to_keep; /* Of those that an earlier process wrote. */
    bool steps_ran_out;
} Sweep;

static void feed_pool(Sweep *sweep)
{
    Batch *batch = NULL;
    while (sweep->runs_ahead < MAX_RUNS_AHEAD && sweep->batches_ahead < MAX_BATCHES_AHEAD &&
           (batch = dealer_next(sweep->dealer))) {
        if (sweep->batches_ahead == 0 && batch_rows(batch) <= sweep->rows_to_pass) {
            sweep->rows_to_pass -= batch_rows(batch);
            sweep->cost_passed += batch->seed_cost * (double)batch->seed_count;
            batch_free(batch);
            continue;
        }
        sweep->runs_ahead += batch_outcomes_held(batch);
        sweep->batches_ahead++;
        pool_add(sweep->pool, batch);
    }
}

/* From the step at which a run failed, each has the run's status. A skipped run keeps no step. */
static void add_steps(Sweep *sweep, const GString *key, int64_t seed, const Outcome *run,
                      const Outcome *steps, int64_t count)
{
    for (int64_t step = 0; step < count; step++) {
        bool reached = run->status != RUN_SKIPPED && steps[step].status != RUN_SKIPPED;
        g_string_append_len(sweep->churn_text, key->str, (gssize)key->len);
        runs_add_step(sweep->churn_text, seed, step, reached ? &steps[step] : run, sweep->metrics);
    }
}

/* A run that another job began before an earlier one timed out is marked all the same, so that the
 * rows do not depend on the number of jobs. */
static void add_cell(Sweep *sweep, const Batch *batch, guint event_in_batch)
{
    const Event *event = grid_event(sweep->config, batch->first_event + event_in_batch);
    if (grid_obstacle(&batch->family.scenario, event)) {
        return;
    }
    g_autoptr(GString) key = g_string_new(NULL);
    grid_add_key(key, &batch->family, event, sweep->config);
    for (int64_t seed = batch->first_seed; seed < batch->first_seed + batch->seed_count; seed++) {
        if (sweep->rows_to_pass > 0) {
            sweep->rows_to_pass--;
            continue;
        }
        Outcome *outcome = batch_outcome(batch, event_in_batch, seed);
        if (timeouts_cover(sweep->timeouts, &batch->family, event, seed)) {
            outcome->status = RUN_SKIPPED;
        }
        g_string_append_len(sweep->text, key->str, (gssize)key->len);
        runs_add_outcome(sweep->text, seed, outcome, sweep->metrics);
        if (batch->steps) {
            add_steps(sweep, key, seed, outcome, *batch_steps(batch, event_in_batch, seed),
                      event_step_rows(event));
        }
        sweep->counts[outcome->status]++;
        sweep->runs_written++;
    }
}

static void add_batch(Sweep *sweep, const Batch *batch)
{
    for (guint e = 0; e < batch->event_count; e++) {
        add_cell(sweep, batch, e);
    }
    sweep->runs_ahead -= batch_outcomes_held(batch);
    sweep->batches_ahead--;
}

/* The first run whose steps did not all reach the disk is made again, with all that follow it. */
static bool recall_row(const Run *run, void *data, G_GNUC_UNUSED GError **error)
{
    Sweep *sweep = data;
    if (sweep->churn) {
        int64_t steps = sweep->steps_to_keep + event_step_rows(event_named(run->key[KEY_EVENT]));
        sweep->steps_ran_out |= steps > sweep->churn->rows_found;
        if (sweep->steps_ran_out) {
            return true;
        }
        sweep->steps_to_keep = steps;
    }
    timeouts_judge(sweep->timeouts, run);
    sweep->counts[run->status]++;
    sweep->runs_written++;
    sweep->rows_to_pass++;
    return true;
}

static bool recall_rows(Sweep *sweep, RowLog *rows, const Census *census, GError **error)
{
    if (rows->rows_found > census->runs) {
        return fail_input(error, "%s has more rows than the sweep; leave out --resume", rows->path);
    }
    if (rows->rows_found > 0) {
        if (!runs_read_file(rows->path, recall_row, sweep, error)) {
            return false;
        }
        fprintf(stderr, "assignbench: resuming after %lld of %lld runs\n",
                (long long)sweep->runs_written, (long long)census->runs);
    }
    return row_log_keep(rows, sweep->runs_written, error) &&
           (!sweep->churn || row_log_keep(sweep->churn, sweep->steps_to_keep, error));
}

static bool has_churn(const Config *config)
{
    for (guint e = 0; e < config->events->len; e++) {
        if (event_ends_in(grid_event(config, e), EVENT_CHURN)) {
            return true;
        }
    }
    return false;
}

bool sweep_run(const Config *config, const Census *census, const SweepOptions *options,
               RowLog *rows, int64_t counts[RUN_STATUS_COUNT], GError **error)
{
    g_autoptr(Timeouts) timeouts = timeouts_new(config, config->seed_count);
    g_autoptr(Dealer) dealer = dealer_new(config, options->shard);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) churn_text = g_string_new(NULL);
    g_autoptr(RowLog) churn = NULL;
    if (has_churn(config) &&
        !(churn = row_log_open(rows->folder, ROWS_OF_STEPS, rows->metrics, error))) {
        return false;
    }
    g_autoptr(Pool) pool = pool_new(config, options, timeouts, error);
    Sweep sweep = {.config = config,
                   .timeouts = timeouts,
                   .pool = pool,
                   .dealer = dealer,
                   .text = text,
                   .metrics = rows->metrics,
                   .counts = counts,
                   .churn = churn,
                   .churn_text = churn_text};
    if (!pool || !recall_rows(&sweep, rows, census, error)) {
        return false;
    }
    Progress progress = progress_start();
    bool written = true;
    for (feed_pool(&sweep); written && sweep.batches_ahead > 0; feed_pool(&sweep)) {
        g_autoptr(Batch) batch = pool_take(pool);
        if (batch) {
            add_batch(&sweep, batch);
        }
        written =
            (!churn || row_log_add(churn, churn_text, error)) && row_log_add(rows, text, error);
        progress_show(&progress, pool_cost_done(pool) / (census->cost - sweep.cost_passed),
                      sweep.runs_written, census->runs);
    }
    progress_erase(&progress);
    return written && (!churn || row_log_finish(churn, error));
}
