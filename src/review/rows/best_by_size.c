#include "review/rows/best_by_size.h"

#include <math.h>

/* The cells of one size. A scenario that some assignor skipped is left out, since means over
 * different scenarios cannot be compared. */
static GPtrArray *comparable_cells(Span shape, guint size)
{
    GPtrArray *cells = g_ptr_array_new();
    size_t most_assignors = 0;
    for (Span contest; span_next(&shape, SPAN_CONTEST, &contest);) {
        if (contest.cells[0]->at[KEY_CONSUMERS] != size || contest.count < most_assignors) {
            continue;
        }
        if (contest.count > most_assignors) {
            most_assignors = contest.count;
            g_ptr_array_set_size(cells, 0);
        }
        for (size_t i = 0; i < contest.count; i++) {
            g_ptr_array_add(cells, (void *)contest.cells[i]);
        }
    }
    return cells;
}

/* Fills in a Placing for each of the scores. */
static void place(const GPtrArray *scores, const SizeMeasure *measure, Placing *placings)
{
    double best = NAN;
    for (guint a = 0; a < scores->len; a++) {
        const Score *score = scores->pdata[a];
        best = score_competes(score) ? fmin(best, score->means[measure->metric]) : best;
    }
    guint winners = 0;
    guint losers = 0;
    for (guint a = 0; a < scores->len; a++) {
        const Score *score = scores->pdata[a];
        double mean = score->means[measure->metric];
        placings[a] = score->failed_runs > 0                         ? PLACING_FAILED
                      : isnan(mean)                                  ? PLACING_NONE
                      : margin_exceeded(measure->margin, best, mean) ? PLACING_BEATEN
                                                                     : PLACING_BEST;
        winners += placings[a] == PLACING_BEST;
        losers += placings[a] == PLACING_BEATEN || placings[a] == PLACING_FAILED;
    }
    Placing win = losers > 0 ? (winners > 1 ? PLACING_JOINT_BEST : PLACING_BEST)
                             : (winners > 1 ? PLACING_ALL_TIE : PLACING_NONE);
    for (guint a = 0; a < scores->len; a++) {
        placings[a] = placings[a] == PLACING_BEST ? win : placings[a];
    }
}

static void judge_size(BestBySize *best, const CellTable *table, Span shape, guint size)
{
    g_autoptr(GPtrArray) cells = comparable_cells(shape, g_array_index(best->sizes, guint, size));
    g_autofree Ranking *ranking = ranking_new(table, span_of(cells));
    g_autoptr(GPtrArray) scores = g_ptr_array_new();
    for (guint a = 0; a < ranking->count; a++) {
        if (g_ptr_array_find(best->assignors, ranking->scores[a].assignor, NULL)) {
            g_ptr_array_add(scores, &ranking->scores[a]);
        }
    }
    for (guint m = 0; m < best->measures->len; m++) {
        const SizeMeasure *measure = &g_array_index(best->measures, SizeMeasure, m);
        place(scores, measure, measure->placings + (size_t)size * scores->len);
    }
}

/* A metric that is nowhere above 0, such as the moves of a group that only starts, is left out. */
static void add_measure(BestBySize *best, const Ranking *overall, Metric metric)
{
    if (ranking_any_above_zero(overall, metric)) {
        SizeMeasure measure = {metric, margin_of(metric),
                               g_new(Placing, (size_t)best->sizes->len * best->assignors->len)};
        g_array_append_val(best->measures, measure);
    }
}

static void size_measure_clear(void *measure)
{
    g_free(((SizeMeasure *)measure)->placings);
}

BestBySize *best_by_size_new(const Review *review, const ShapeReview *shape)
{
    if (shape->question != QUESTION_ASSIGNOR && shape->question != QUESTION_RUNTIME) {
        return NULL;
    }
    g_autoptr(BestBySize) best = g_new(BestBySize, 1);
    *best = (BestBySize){span_consumer_counts(shape->cells), g_ptr_array_new(),
                         g_array_new(FALSE, FALSE, sizeof(SizeMeasure))};
    g_array_set_clear_func(best->measures, size_measure_clear);
    g_autofree Ranking *overall = ranking_new(review->table, shape->cells);
    for (guint a = 0; a < overall->count; a++) {
        if (overall->scores[a].deployable) {
            g_ptr_array_add(best->assignors, (void *)overall->scores[a].assignor);
        }
    }
    add_measure(best, overall, METRIC_IMBALANCE);
    add_measure(best, overall, METRIC_LOAD_IMBALANCE);
    add_measure(best, overall, METRIC_MOVED);
    if (review_was_timed(review)) {
        add_measure(best, overall, METRIC_ASSIGN_NS);
    }
    if (best->sizes->len < 2 || best->assignors->len < 2 || best->measures->len == 0) {
        return NULL;
    }
    for (guint size = 0; size < best->sizes->len; size++) {
        judge_size(best, review->table, shape->cells, size);
    }
    return g_steal_pointer(&best);
}

void best_by_size_free(BestBySize *best)
{
    g_array_unref(best->sizes);
    g_ptr_array_unref(best->assignors);
    g_array_unref(best->measures);
    g_free(best);
}

bool best_by_size_alike(const BestBySize *best, guint assignor, guint other)
{
    bool alike = true;
    for (guint m = 0; alike && m < best->measures->len; m++) {
        const SizeMeasure *measure = &g_array_index(best->measures, SizeMeasure, m);
        for (guint s = 0; alike && s < best->sizes->len; s++) {
            alike = best_by_size_placing(best, measure, assignor, s) ==
                    best_by_size_placing(best, measure, other, s);
        }
    }
    return alike;
}
