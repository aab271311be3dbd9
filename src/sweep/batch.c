#include "sweep/batch.h"

static int64_t count_outcomes(const Config *config, guint first_event, guint event_count)
{
    int64_t outcomes = event_count;
    for (guint e = first_event; e < first_event + event_count; e++) {
        outcomes += event_step_rows(grid_event(config, e));
    }
    return outcomes;
}

Batch *batch_next(const Config *config, BatchCursor *cursor)
{
    if (cursor->family == (int64_t)config_family_count(config)) {
        return NULL;
    }
    g_assert(config->events->len > 0);
    bool whole_family =
        count_outcomes(config, 0, config->events->len) * config->seed_count <= BATCH_MAX_RUNS;
    guint event_count = whole_family ? config->events->len : 1;
    int64_t seed_outcomes = count_outcomes(config, cursor->event, event_count);
    Batch *batch = g_new(Batch, 1);
    *batch = (Batch){.family = grid_family(config, cursor->family),
                     .first_event = cursor->event,
                     .event_count = event_count,
                     .first_seed = config->first_seed + cursor->seeds_passed,
                     .seed_count = MIN(config->seed_count - cursor->seeds_passed,
                                       MAX(1, BATCH_MAX_RUNS / seed_outcomes)),
                     .seed_outcomes = seed_outcomes,
                     .deciding_seed = config->first_seed};
    batch->outcomes = g_new(Outcome, batch_size(batch));
    batch->steps = seed_outcomes > event_count ? g_new0(Outcome *, batch_size(batch)) : NULL;
    for (guint e = 0; e < batch->event_count; e++) {
        const Event *event = grid_event(config, batch->first_event + e);
        if (!grid_obstacle(&batch->family.scenario, event)) {
            batch->cell_count++;
            batch->seed_cost += grid_run_cost(&batch->family.scenario, event);
        }
    }

    cursor->seeds_passed = (cursor->seeds_passed + batch->seed_count) % config->seed_count;
    if (cursor->seeds_passed == 0) {
        cursor->event = (cursor->event + batch->event_count) % config->events->len;
        cursor->family += cursor->event == 0;
    }
    return batch;
}

void batch_free(Batch *batch)
{
    for (int64_t run = 0; batch->steps && run < batch_size(batch); run++) {
        g_free(batch->steps[run]);
    }
    g_free(batch->steps);
    g_free(batch->outcomes);
    g_free(batch);
}
