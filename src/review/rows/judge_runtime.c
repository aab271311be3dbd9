/* How long an assignment takes in the largest group of a runtime study. */
#include <math.h>

#include "review/rows/judges.h"

#define NOTICEABLE_NS 1e9

/* Failing counts as slowest of all, and making no call as fastest. */
static double slowness(const Cell *cell)
{
    return cell_failure(cell) ? INFINITY : fmax(0, cell_mean(cell, METRIC_ASSIGN_NS));
}

/* Each assignor's slowest cell at the shape's size. */
static const Cell **slowest_cells(const Review *review, const ShapeReview *shape)
{
    const Cell **slowest = g_new0(const Cell *, review->table->levels[KEY_ASSIGNOR]->len);
    for (size_t i = 0; i < shape->cells.count; i++) {
        const Cell *cell = shape->cells.cells[i];
        const Cell **so_far = &slowest[cell->at[KEY_ASSIGNOR]];
        if (cell->at[KEY_CONSUMERS] == shape->size &&
            (!*so_far || slowness(cell) > slowness(*so_far))) {
            *so_far = cell;
        }
    }
    return slowest;
}

static Finding *state_verdict(const Review *review, const ShapeReview *shape,
                              const Alternative *fastest, const Alternative *slowest)
{
    bool noticeable = slowest->figures[0] >= NOTICEABLE_NS;
    Finding *verdict = finding_new(KIND_RUNTIME, noticeable ? FINDING_PROBLEM : FINDING_FINE,
                                   "With %s, an assignment takes up to %s",
                                   amount_of(shape->size, review->table->noun).text,
                                   amount(slowest->figures[0], UNIT_NANOSECONDS).text);
    say(verdict->evidence, "That is with %s.", slowest->name);
    if (fastest != slowest) {
        say(verdict->evidence, " The fastest is %s, at %s.", fastest->name,
            amount(fastest->figures[0], UNIT_NANOSECONDS).text);
    }
    if (review->manifest->externals->len == 0 && descriptor_of(slowest->name)->built_in) {
        say(verdict->remedy,
            "These are the times of this tool's own C, and a real client's can be far "
            "longer. To measure one, see docs/clients.md.");
    } else if (noticeable) {
        say(verdict->remedy, "Every rebalance waits that long. At this size, avoid %s.",
            slowest->name);
    } else {
        say(verdict->remedy, "Under a second is little beside the rest of a rebalance. Among the "
                             "assignors that finished, choose by balance and moves.");
    }
    finding_set_name(verdict, "slowest", slowest->name);
    finding_set_figure(verdict, "slowest_ns", slowest->figures[0]);
    finding_set_name(verdict, "fastest", fastest->name);
    finding_set_figure(verdict, "fastest_ns", fastest->figures[0]);
    return verdict;
}

void judge_runtime(const Review *review, ShapeReview *shape)
{
    const GPtrArray *names = review->table->levels[KEY_ASSIGNOR];
    Scorecard *card = &shape->scorecard;
    g_autofree const Cell **cells = slowest_cells(review, shape);
    for (guint a = 0; a < names->len; a++) {
        if (cells[a]) {
            Alternative row = {g_strdup(names->pdata[a]), a,
                               .is_today = names->pdata[a] == review->today[KEY_ASSIGNOR],
                               .figures = {cell_mean(cells[a], METRIC_ASSIGN_NS)},
                               .failures = {cell_failure(cells[a])}};
            g_array_append_val(card->alternatives, row);
        }
    }
    const Alternative *fastest = NULL;
    const Alternative *slowest = NULL;
    for (guint i = 0; i < card->alternatives->len; i++) {
        const Alternative *row = &g_array_index(card->alternatives, Alternative, i);
        if (!row->failures[0] && !isnan(row->figures[0])) {
            fastest = !fastest || row->figures[0] < fastest->figures[0] ? row : fastest;
            slowest = !slowest || row->figures[0] > slowest->figures[0] ? row : slowest;
        }
    }
    shape->answer->verdict = slowest ? state_verdict(review, shape, fastest, slowest) : NULL;
    shape->quoted_figure = slowest ? slowest->figures[0] : 0;
    card->title = g_strconcat("Time per assignment on “", shape->name, "”", NULL);
    card->scope = g_strdup_printf("The median with %s, in the slowest event.",
                                  amount_of(shape->size, review->table->noun).text);
    card->unit = UNIT_NANOSECONDS;
    g_ptr_array_add(card->measures, g_strdup(""));
    words_add(shape->answer->assumptions, "Times are from %s, with each call timed alone.",
              review->manifest->cpu);
    words_add(shape->answer->assumptions,
              "A name such as kafka/range is a real client's code. One without a slash is "
              "this tool's own C, which no Kafka client runs.");
}
