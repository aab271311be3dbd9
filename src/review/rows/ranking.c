#include "review/rows/ranking.h"

#include <math.h>

#define TIE 0.01

static bool is_start_among_others(const CellTable *table, const Cell *cell)
{
    return table->levels[KEY_EVENT]->len > 1 && event_ends_in(cell_event(table, cell), EVENT_START);
}

static void take_roll(Ranking *ranking, const CellTable *table, Span span)
{
    for (guint a = 0; a < ranking->count; a++) {
        ranking->scores[a].assignor = table->levels[KEY_ASSIGNOR]->pdata[a];
    }
    for (size_t i = 0; i < span.count; i++) {
        const Cell *cell = span.cells[i];
        Score *score = &ranking->scores[cell->at[KEY_ASSIGNOR]];
        score->deployable = score->swept ? score->deployable : !cell_is_yardstick(table, cell);
        score->swept = true;
        score->failed_runs += cell_failed_runs(cell);

        ranking->measured |= cell->measured;
        ranking->any_failed |= cell_failure(cell) != NULL;
    }
}

/* Until the sums are divided, `means` holds them. */
static void add_cell(Score *score, double *counts, const Cell *cell, bool skip_costs)
{
    for (Metric m = 0; m < METRIC_COUNT; m++) {
        double value = cell_mean(cell, m);
        if (!isnan(value) && !(skip_costs && METRIC_COLUMNS[m].of_event)) {
            score->means[m] += value;
            counts[m]++;
        }
    }
}

Ranking *ranking_new(const CellTable *table, Span span)
{
    guint count = table->levels[KEY_ASSIGNOR]->len;
    Ranking *ranking = g_malloc0(sizeof *ranking + count * sizeof(Score));
    ranking->count = count;
    take_roll(ranking, table, span);
    g_autofree double *counts = g_new0(double, (size_t)count *METRIC_COUNT);
    for (size_t i = 0; i < span.count; i++) {
        size_t a = span.cells[i]->at[KEY_ASSIGNOR];
        bool is_start = is_start_among_others(table, span.cells[i]);
        ranking->skips_start |= is_start;
        add_cell(&ranking->scores[a], &counts[a * METRIC_COUNT], span.cells[i], is_start);
    }
    for (size_t i = 0; i < (size_t)count * METRIC_COUNT; i++) {
        double *mean = &ranking->scores[i / METRIC_COUNT].means[i % METRIC_COUNT];
        *mean = counts[i] > 0 ? *mean / counts[i] : NAN;
    }
    return ranking;
}

bool score_competes(const Score *score)
{
    return score->deployable && score->failed_runs == 0;
}

bool ranking_any_above_zero(const Ranking *ranking, Metric metric)
{
    bool any = false;
    for (guint a = 0; a < ranking->count; a++) {
        any |= ranking->scores[a].means[metric] > 0;
    }
    return any;
}

Margin margin_of(Metric metric)
{
    switch (metric) {
    case METRIC_IMBALANCE:
    case METRIC_LOAD_IMBALANCE:
    case METRIC_WORKER_IMBALANCE:
        return (Margin){.share = 0.05};
    case METRIC_ASSIGN_NS:
        return (Margin){.share = 0.1};
    default: /* The others count partitions. */
        return (Margin){.share = 0.1, .least = 0.5};
    }
}

bool margin_exceeded(Margin margin, double best, double figure)
{
    return figure - best > fmax(margin.share * best, margin.least);
}

bool ranking_is_best(const Ranking *ranking, const Score *score, Metric metric)
{
    bool beats_one = false;
    for (const Score *other = ranking->scores; other < ranking->scores + ranking->count; other++) {
        double own = score->means[metric];
        double theirs = other->means[metric];
        double lead = (int)METRIC_COLUMNS[metric].better * (theirs - own);
        if (score_competes(other) && fabs(lead) > TIE * fmax(own, theirs)) {
            if (lead < 0) {
                return false;
            }
            beats_one = true;
        }
    }
    return beats_one && score_competes(score);
}
