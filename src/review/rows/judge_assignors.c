/* Which assignor to use. Each criterion in turn drops those that are clearly worse than the best
 * that is left, and the verdict's evidence has a sentence for each criterion that dropped any. */
#include <math.h>

#include "review/common/deploys.h"
#include "review/rows/judges.h"
#include "review/rows/ranking.h"
#include "sizing/search.h"

enum {
    NAMES_LISTED = 4,
    MAX_ALTERNATIVES = 12,
};

#define NEAR_TODAY 1.5 /* Sizes within this factor of today's decide the verdict. */

typedef struct {
    Metric metric;
    const char *lead;    /* "It ... than range". NULL if it is only drawn, and decides nothing. */
    const char *figure;  /* A format for the winner's figure. */
    const char *heading; /* On the chart; NULL if it is not drawn. */
} Criterion;

static const Criterion CRITERIA[] = {
    {METRIC_LOAD_IMBALANCE, "balances traffic better",
     "the busiest member has %s times the average", "Busiest ÷ average"},
    {METRIC_IMBALANCE, "balances better", "the busiest member has %s times the average",
     "Busiest ÷ average"},
    {METRIC_WORKER_IMBALANCE, "balances the pods better",
     "the busiest pod has %s times the average", "Busiest pod ÷ mean"},
    {METRIC_MOVED, "moves fewer partitions", "%s in an event", "Partitions moved"},
    {METRIC_REVOKED, "interrupts fewer partitions", "%s in an event", NULL},
    {METRIC_CROSS_RACK, "follows the racks better",
     "%s partitions have no replica near their reader", NULL},
    {METRIC_TOPIC_SPREAD, "shares out each topic more evenly", "a gap of %s partitions",
     "Gap within a topic"},
    {METRIC_REMOTE_SHARE_LEADER, .heading = "% across zones"},
};

/* With traffic, the balance of traffic takes the place of that of partitions. */
static bool applies(const Criterion *criterion, const Ranking *ranking)
{
    bool replaced = criterion->metric == METRIC_IMBALANCE &&
                    ranking->measured & METRIC_BIT(METRIC_LOAD_IMBALANCE);
    return ranking->measured & METRIC_BIT(criterion->metric) && !replaced;
}

/* Those that a criterion dropped, with the best figure among them. */
typedef struct {
    GPtrArray *names;
    double best, worst;
} Dropped;

static Dropped drop_worse(GPtrArray *left, const Criterion *criterion)
{
    double best = NAN;
    for (guint i = 0; i < left->len; i++) {
        best = fmin(best, ((const Score *)left->pdata[i])->means[criterion->metric]);
    }
    Dropped dropped = {g_ptr_array_new(), NAN, NAN};
    for (guint i = 0; i < left->len;) {
        const Score *score = left->pdata[i];
        double mean = score->means[criterion->metric];
        if (margin_exceeded(margin_of(criterion->metric), best, mean)) {
            g_ptr_array_add(dropped.names, (void *)score->assignor);
            dropped.best = fmin(dropped.best, mean);
            dropped.worst = fmax(dropped.worst, mean);
            g_ptr_array_remove_index(left, i);
        } else {
            i++;
        }
    }
    return dropped;
}

/* Without a deployment to start from, the config's first wins among equals. */
static const Score *least_change(const GPtrArray *equals, const char *today)
{
    const Score *least = equals->pdata[0];
    for (guint i = 1; today && i < equals->len; i++) {
        const Score *score = equals->pdata[i];
        if (switch_reluctance(today, score->assignor) < switch_reluctance(today, least->assignor)) {
            least = score;
        }
    }
    return least;
}

static void explain(GString *text, const Criterion *criterion, const Score *winner, Dropped dropped)
{
    g_autofree char *list = words_list(dropped.names, NAMES_LISTED);
    say(text, "%sIt %s than %s (", text->len ? "\n" : "", criterion->lead, list);
    say(text, criterion->figure, amount_plain(winner->means[criterion->metric]).text);
    say(text, ", against %s%s).", amount_plain(dropped.best).text,
        dropped.worst > dropped.best * 1.05 ? " or more" : "");
}

static void name_equals(GString *text, const GPtrArray *equals, const Score *winner)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < equals->len; i++) {
        if (equals->pdata[i] != winner) {
            g_ptr_array_add(names, (void *)((const Score *)equals->pdata[i])->assignor);
        }
    }
    if (names->len > 0) {
        g_autofree char *list = words_list(names, NAMES_LISTED);
        say(text, "\n%s would do as well.", list);
    }
}

static void describe_balance(GString *text, const Score *score)
{
    double imbalance = score->means[METRIC_IMBALANCE];
    if (!isnan(imbalance)) {
        say(text, "With %s, the busiest member has %s more partitions than the average.",
            score->assignor, amount_percent(imbalance - 1).text);
    }
}

static Finding *start_verdict(const Review *review, const char *winner, guint rivals, guint equals)
{
    const char *today = review->today[KEY_ASSIGNOR];
    Finding *verdict = NULL;
    if (rivals == 1) {
        verdict = finding_new(KIND_ONLY_ASSIGNOR, FINDING_NOTE, "Only %s could be judged", winner);
        say(verdict->remedy, "To compare it with others, add them to the config's assignors.");
    } else if (equals == rivals) {
        verdict =
            finding_new(KIND_ASSIGNORS_TIE, FINDING_FINE, "The assignors do equally well here");
        say(verdict->remedy, "Keep %s.", today ? today : "the one that you have");
    } else if (winner == today) {
        verdict = finding_new(KIND_KEEP_ASSIGNOR, FINDING_FINE,
                              "Keep %s: no other assignor does better", winner);
        say(verdict->remedy, "Change nothing.");
    } else {
        verdict = finding_new(KIND_USE_ASSIGNOR, FINDING_NOTE, "Use %s%s%s", winner,
                              today ? " in place of " : "", today ? today : "");
        say(verdict->remedy, "Run the group with %s.", winner);
    }
    finding_set_subject(verdict, SUBJECT_ASSIGNOR, winner);
    return verdict;
}

static void choose(const Review *review, ShapeReview *shape, const Ranking *ranking,
                   GPtrArray *left)
{
    guint rivals = left->len;
    Dropped dropped[G_N_ELEMENTS(CRITERIA)] = {0};
    for (size_t c = 0; c < G_N_ELEMENTS(CRITERIA); c++) {
        if (CRITERIA[c].lead && applies(&CRITERIA[c], ranking)) {
            dropped[c] = drop_worse(left, &CRITERIA[c]);
        }
    }
    const Score *winner = least_change(left, review->today[KEY_ASSIGNOR]);
    Finding *verdict = shape->answer->verdict =
        start_verdict(review, winner->assignor, rivals, left->len);
    if (left->len < rivals) {
        shape->choice[KEY_ASSIGNOR] = winner->assignor;
        deploys_add_assignor(shape->answer->steps, review_client(review, winner->assignor),
                             review->today[KEY_ASSIGNOR], winner->assignor);
    }
    for (size_t c = 0; c < G_N_ELEMENTS(CRITERIA); c++) {
        g_autoptr(GPtrArray) names = dropped[c].names;
        Metric metric = CRITERIA[c].metric;
        if (names && names->len > 0) {
            explain(verdict->evidence, &CRITERIA[c], winner, dropped[c]);
            finding_set_figure(verdict, METRIC_COLUMNS[metric].name, winner->means[metric]);
        }
    }
    if (left->len < rivals) {
        name_equals(verdict->evidence, left, winner);
    } else {
        describe_balance(verdict->evidence, winner);
    }
}

static void fill_scorecard(const Review *review, ShapeReview *shape, const Ranking *ranking)
{
    Scorecard *card = &shape->scorecard;
    Metric metrics[MAX_MEASURES];
    guint count = 0;
    for (const Criterion *c = CRITERIA; c < CRITERIA + G_N_ELEMENTS(CRITERIA); c++) {
        if (count < MAX_MEASURES && c->heading && applies(c, ranking) &&
            ranking_any_above_zero(ranking, c->metric)) {
            metrics[count++] = c->metric;
            g_ptr_array_add(card->measures, g_strdup(c->heading));
        }
    }
    card->title = g_strconcat("The assignors on “", shape->name, "”", NULL);
    for (guint a = 0; a < ranking->count; a++) {
        const Score *score = &ranking->scores[a];
        Alternative row = {.assignor = a,
                           .is_today = score->assignor == review->today[KEY_ASSIGNOR],
                           .is_choice = score->assignor == shape->choice[KEY_ASSIGNOR]};
        if (score->deployable &&
            (card->alternatives->len < MAX_ALTERNATIVES || row.is_today || row.is_choice)) {
            row.name = g_strdup(score->assignor);
            for (guint m = 0; m < count; m++) {
                row.figures[m] =
                    score->means[metrics[m]] * (METRIC_COLUMNS[metrics[m]].is_share ? 100 : 1);
                row.failures[m] = score->failed_runs > 0 && m == 0 ? "fails" : NULL;
            }
            g_array_append_val(card->alternatives, row);
        } else {
            card->alternatives_left_out += score->deployable;
        }
    }
}

static void state_scope(const Review *review, ShapeReview *shape, Span cells,
                        const Ranking *ranking)
{
    uint32_t fewest = UINT32_MAX;
    uint32_t most = 0;
    for (size_t i = 0; i < cells.count; i++) {
        fewest = MIN(fewest, cells.cells[i]->at[KEY_CONSUMERS]);
        most = MAX(most, cells.cells[i]->at[KEY_CONSUMERS]);
    }
    g_autofree char *from =
        fewest < most ? g_strconcat(amount(fewest, UNIT_COUNT).text, " to ", NULL) : g_strdup("");
    g_autofree char *events = words_list(review->table->levels[KEY_EVENT], NAMES_LISTED + 1);
    shape->scorecard.scope = g_strdup_printf("Averages for %s%s. Shorter is better.", from,
                                             amount_of(most, review->table->noun).text);
    words_add(shape->answer->assumptions, "The group has %s%s. %s: %s.", from,
              amount_of(most, review->table->noun).text,
              review->table->levels[KEY_EVENT]->len > 1 ? "These events count equally"
                                                        : "Only one event was tried",
              events);
    if (!(ranking->measured & METRIC_BIT(METRIC_LOAD_IMBALANCE))) {
        words_add(shape->answer->assumptions,
                  "Every partition is equally busy, since the config gives no traffic.");
    }
    words_add(shape->answer->assumptions,
              "Balance matters most, and then how much a rebalance disturbs.");
}

void judge_assignors(const Review *review, ShapeReview *shape)
{
    g_autoptr(GPtrArray) near = g_ptr_array_new();
    for (size_t i = 0; i < shape->cells.count; i++) {
        double ratio = (double)shape->cells.cells[i]->at[KEY_CONSUMERS] / shape->size;
        if (!shape->size_is_real || fmax(ratio, 1 / ratio) <= NEAR_TODAY) {
            g_ptr_array_add(near, (void *)shape->cells.cells[i]);
        }
    }
    g_autofree Ranking *ranking = ranking_new(review->table, span_of(near));
    g_autoptr(GPtrArray) left = g_ptr_array_new();
    for (Score *score = ranking->scores; score < ranking->scores + ranking->count; score++) {
        if (score_competes(score)) {
            g_ptr_array_add(left, score);
        }
    }
    if (left->len > 0) {
        choose(review, shape, ranking, left);
    }
    fill_scorecard(review, shape, ranking);
    state_scope(review, shape, span_of(near), ranking);
}
