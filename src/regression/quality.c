#include "regression/quality.h"

#include <math.h>

#include "regression/costs.h"
#include "regression/stats/holm.h"

/* One seed's run on each side. */
typedef struct {
    const SeedRun *old;
    const SeedRun *new;
} MatchedRuns;

static inline bool both_are_ok(const MatchedRuns *match)
{
    return match->old->status == RUN_OK && match->new->status == RUN_OK;
}

/* Counts, over all cells, of the failed runs that earn a warning and no verdict. */
typedef struct {
    int64_t harmless; /* Runs that failed alike on both sides, through no fault of the assignor. */
    int64_t mended;   /* Runs that had an error on the old side only, which no list excuses. */
    int64_t skipped[SIDE_COUNT];
} StatusTally;

static Verdict verdict_on_match(const MatchedRuns *match, bool known, bool cell_has_figures,
                                bool clocked)
{
    RunStatus old = match->old->status;
    RunStatus new = match->new->status;
    if (known && (new == RUN_OK || new == old)) {
        return new == RUN_OK ? VERDICT_BETTER : VERDICT_KNOWN;
    }
    /* Nothing is known of a skipped run. The timeouts behind it have their own verdict. */
    if (new == RUN_SKIPPED || (old == RUN_SKIPPED && new != RUN_OK)) {
        return VERDICT_MISSING;
    }
    if (new != RUN_OK &&new != old) {
        return VERDICT_WORSE;
    }
    /* On the clock, the settings alone can keep a group from settling. */
    bool old_is_at_fault = status_is_malfunction(old) || (old == RUN_UNSETTLED && !clocked);
    if (status_is_malfunction(new) || old == RUN_ERROR || (old_is_at_fault && !cell_has_figures)) {
        return VERDICT_BROKEN;
    }
    return new != old ? VERDICT_BETTER : VERDICT_SAME;
}

static bool has_failed(const SeedRun *run)
{
    return run->status != RUN_OK && run->status != RUN_SKIPPED;
}

/* Judges a cell by its failed runs. Skipped runs are not counted among them. */
static Judgement compare_statuses(Verdicts *verdicts, const char *const key[KEY_COUNT],
                                  const GArray *matches, StatusTally *tally)
{
    bool has_figures = false;
    for (guint i = 0; i < matches->len; i++) {
        has_figures |= both_are_ok(&g_array_index(matches, MatchedRuns, i));
    }
    Judgement judgement = judgement_new(key, METRIC_STATUS, VERDICT_SAME);
    judgement.pairs = matches->len;
    judgement.old = judgement.new = 0;
    for (guint i = 0; i < matches->len; i++) {
        const MatchedRuns *match = &g_array_index(matches, MatchedRuns, i);
        if (both_are_ok(match)) {
            continue;
        }
        const SeedRun *old = match->old;
        bool known = old->status != RUN_OK &&
                     known_failures_match(verdicts->criteria.known, key, old->seed, old->status);
        Verdict verdict = verdict_on_match(match, known, has_figures, *key[KEY_SETTINGS] != '\0');
        judgement.old += has_failed(old);
        judgement.new += has_failed(match->new);
        tally->harmless += verdict == VERDICT_SAME;
        tally->mended += verdict == VERDICT_BROKEN && match->new->status == RUN_OK;
        tally->skipped[OLD] += old->status == RUN_SKIPPED;
        tally->skipped[NEW] += match->new->status == RUN_SKIPPED;
        if (old->status == match->new->status && verdict != VERDICT_SAME) {
            known_failures_add_row(verdicts->shared_failures, key, old->seed, old->status);
        }
        if (verdict < judgement.verdict) {
            judgement.verdict = verdict;
            judgement.worst_seed = old->seed;
            judgement_set_note(&judgement, "seed %lld: %s, then %s", (long long)old->seed,
                               STATUS_NAMES[old->status], STATUS_NAMES[match->new->status]);
        }
    }
    judgement.change.value = judgement.new - judgement.old;
    return judgement;
}

static void warn_of_statuses(Verdicts *verdicts, const StatusTally *tally)
{
    if (tally->harmless > 0) {
        words_add(verdicts->warnings, "%s failed in the same way on both sides",
                  amount_of((double)tally->harmless, "run").text);
    }
    if (tally->mended > 0) {
        words_add(verdicts->warnings,
                  "%s failed on the old side only. If this change mends them, give "
                  "--known-failures a file that lists them, such as the two lines \"status\" and "
                  "\"error\"",
                  amount_of((double)tally->mended, "run").text);
    }
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (tally->skipped[side] > 0) {
            g_ptr_array_add(verdicts->warnings,
                            g_strdup_printf("%s skipped %s, after timing out on the first seeds of "
                                            "that size or a smaller one",
                                            SIDE_NAMES[side],
                                            amount_of((double)tally->skipped[side], "run").text));
        }
    }
    known_failures_warn_of_unused(verdicts->criteria.known, verdicts->warnings);
}

/* One metric on one seed, summed over cells. */
typedef struct {
    int64_t seed; /* It comes first, so that it can be the key in a Pool. */
    double old;
    double new;
    double cells;
} Pair;

/* One metric over all of an assignor's cells. */
typedef struct {
    GHashTable *pairs;
    int64_t changed_cells;
} PooledCells;

typedef struct {
    const char *assignor;
    PooledCells pools[METRIC_COUNT];
} AssignorPools;

struct RunComparer {
    Verdicts *verdicts;
    CostBook *costs;   /* NULL if the runs' own costs are not compared. */
    GArray *assignors; /* AssignorPools. */
    guint most_seeds;
    StatusTally statuses;
};

/* Rounds to the decimals of runs.csv, so that stored and live figures agree and equal steps tie. */
static double rounded(double value)
{
    return round(value * 1e6) / 1e6;
}

SeedRun seed_run_new(int64_t seed, RunStatus status, const double metrics[METRIC_COUNT])
{
    SeedRun run = {.seed = seed, .status = status};
    for (Metric m = 0; m < METRIC_COUNT; m++) {
        run.metrics[m] = status == RUN_OK ? rounded(metrics[m]) : NAN;
    }
    return run;
}

int quality_seeds_needed(int64_t cells, MetricSet metrics)
{
    /* There is at most one pooled test for every two cells. */
    return pairs_needed(floor(1.5 * (double)cells) * MAX(1, __builtin_popcountll(metrics)));
}

static void clear_pools(void *data)
{
    AssignorPools *assignor = data;
    for (Metric m = 0; m < METRIC_COUNT; m++) {
        g_hash_table_unref(assignor->pools[m].pairs);
    }
}

RunComparer *run_comparer_new(Verdicts *verdicts, bool with_costs)
{
    RunComparer *comparer = g_new(RunComparer, 1);
    *comparer = (RunComparer){verdicts, with_costs ? cost_book_new(verdicts, PAIRS_OF_SEEDS) : NULL,
                              .assignors = g_array_new(FALSE, FALSE, sizeof(AssignorPools))};
    g_array_set_clear_func(comparer->assignors, clear_pools);
    return comparer;
}

void run_comparer_free(RunComparer *comparer)
{
    g_clear_pointer(&comparer->costs, cost_book_free);
    g_array_unref(comparer->assignors);
    g_free(comparer);
}

static PooledCells *pools_of(RunComparer *comparer, const char *assignor)
{
    guint at = 0;
    while (at < comparer->assignors->len &&
           g_array_index(comparer->assignors, AssignorPools, at).assignor != assignor) {
        at++;
    }
    if (at == comparer->assignors->len) {
        AssignorPools added = {.assignor = assignor};
        for (Metric m = 0; m < METRIC_COUNT; m++) {
            added.pools[m].pairs = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
        }
        g_array_append_val(comparer->assignors, added);
    }
    return g_array_index(comparer->assignors, AssignorPools, at).pools;
}

static void pool_add(PooledCells *pool, Pair pair)
{
    Pair *sum = g_hash_table_lookup(pool->pairs, &pair.seed);
    if (sum) {
        *sum = (Pair){pair.seed, sum->old + pair.old, sum->new + pair.new, sum->cells + 1};
    } else {
        g_hash_table_add(pool->pairs, g_memdup2(&pair, sizeof pair));
    }
}

/* A rank test takes "never" as the largest of losses, but a mean cannot. */
static void describe_endless(Judgement *judgement, const GArray *pairs)
{
    guint old = 0;
    guint new = 0;
    for (guint i = 0; i < pairs->len; i++) {
        old += isinf(g_array_index(pairs, Pair, i).old) != 0;
        new += isinf(g_array_index(pairs, Pair, i).new) != 0;
    }
    judgement->change = (Estimate){old == new ? 0 : new > old ? INFINITY : -INFINITY, NAN, NAN};
    judgement_set_note(judgement, "never ends on %u of %u seeds, then on %u", old, pairs->len, new);
}

static Judgement test_pairs(const char *const key[KEY_COUNT], Metric metric, const GArray *pairs)
{
    Judgement judgement = judgement_new(key, metric, VERDICT_SAME);
    g_autofree double *differences = g_new(double, pairs->len);
    g_autofree double *losses = g_new(double, pairs->len);
    double worst = 0;
    judgement.pairs = pairs->len;
    judgement.old = judgement.new = 0;
    for (guint i = 0; i < pairs->len; i++) {
        const Pair *pair = &g_array_index(pairs, Pair, i);
        differences[i] = rounded(pair->new - pair->old) / pair->cells;
        losses[i] = differences[i] * (int)METRIC_COLUMNS[metric].better;
        judgement.old += pair->old / pair->cells;
        judgement.new += pair->new / pair->cells;
        judgement.tested |= differences[i] != 0;
        if (losses[i] > worst) {
            worst = losses[i];
            judgement.worst_seed = pair->seed;
        }
    }
    judgement.old /= pairs->len;
    judgement.new /= pairs->len;
    judgement.change = (Estimate){0, 0, 0};
    if (!judgement.tested) {
        return judgement;
    }
    judgement.evidence = signed_rank_test(losses, pairs->len, 0);
    if (isinf(judgement.old + judgement.new)) {
        describe_endless(&judgement, pairs);
    } else {
        judgement.change = estimate_mean(differences, pairs->len);
        judgement.change.value = rounded(judgement.change.value);
    }
    return judgement;
}

static GArray *match_seeds(const GArray *old, const GArray *new)
{
    GArray *matches = g_array_new(FALSE, FALSE, sizeof(MatchedRuns));
    for (guint o = 0, n = 0; o < old->len && n < new->len;) {
        MatchedRuns match = {&g_array_index(old, SeedRun, o), &g_array_index(new, SeedRun, n)};
        if (match.old->seed == match.new->seed) {
            g_array_append_val(matches, match);
        }
        o += match.old->seed <= match.new->seed;
        n += match.new->seed <= match.old->seed;
    }
    return matches;
}

static void add_missing(RunComparer *comparer, const char *const key[KEY_COUNT], Metric metric,
                        const char *note)
{
    Judgement judgement = judgement_new(key, metric, VERDICT_MISSING);
    judgement.note = g_intern_string(note);
    g_array_append_val(comparer->verdicts->judgements, judgement);
}

static void compare_metric(RunComparer *comparer, const char *const key[KEY_COUNT],
                           const GArray *matches, Metric metric)
{
    PooledCells *pool = &pools_of(comparer, key[KEY_ASSIGNOR])[metric];
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(Pair));
    for (guint i = 0; i < matches->len; i++) {
        const MatchedRuns *match = &g_array_index(matches, MatchedRuns, i);
        Pair pair = {match->old->seed, match->old->metrics[metric], match->new->metrics[metric], 1};
        if (!both_are_ok(match)) {
            continue;
        }
        if (!isnan(pair.old) && !isnan(pair.new)) {
            g_array_append_val(pairs, pair);
            pool_add(pool, pair);
        } else if (METRIC_COLUMNS[metric].may_be_endless && !(isnan(pair.old) && isnan(pair.new))) {
            *(isnan(pair.old) ? &pair.old : &pair.new) = INFINITY;
            g_array_append_val(pairs, pair);
        } else if (!isnan(pair.old)) {
            add_missing(comparer, key, metric, "empty in new");
            return;
        }
    }
    if (pairs->len > 0) {
        Judgement judgement = test_pairs(key, metric, pairs);
        pool->changed_cells += judgement.tested;
        g_array_append_val(comparer->verdicts->judgements, judgement);
    }
}

static void add_costs(RunComparer *comparer, const char *const key[KEY_COUNT],
                      const GArray *matches)
{
    CostCell *cell = cost_book_add_cell(comparer->costs, key);
    bool is_timed[SIDE_COUNT] = {false};
    for (guint i = 0; i < matches->len; i++) {
        const MatchedRuns *match = &g_array_index(matches, MatchedRuns, i);
        if (both_are_ok(match)) {
            cost_cell_add(cell, match->old->seed, match->old->metrics, match->new->metrics);
            is_timed[OLD] |= !isnan(match->old->metrics[METRIC_ASSIGN_NS]);
            is_timed[NEW] |= !isnan(match->new->metrics[METRIC_ASSIGN_NS]);
        }
    }
    const Verdicts *verdicts = comparer->verdicts;
    if (is_timed[OLD] && !is_timed[NEW] && !verdicts->time_is_advice &&
        verdicts->criteria.metrics & METRIC_BIT(METRIC_ASSIGN_NS)) {
        add_missing(comparer, key, METRIC_ASSIGN_NS, "empty in new");
    }
}

void run_comparer_add_missing_cell(RunComparer *comparer, const char *const key[KEY_COUNT],
                                   const char *why)
{
    comparer->verdicts->cells++;
    add_missing(comparer, key, METRIC_STATUS, why);
}

void run_comparer_add_cell(RunComparer *comparer, const char *const key[KEY_COUNT],
                           const GArray *old, const GArray *new)
{
    if (!old || !new) {
        run_comparer_add_missing_cell(comparer, key, old ? "not in new" : "not in old");
        return;
    }
    comparer->verdicts->cells++;
    g_autoptr(GArray) matches = match_seeds(old, new);
    comparer->most_seeds = MAX(comparer->most_seeds, matches->len);
    if (matches->len < old->len) {
        g_autofree char *note =
            g_strdup_printf("new lacks %u of %u seeds", old->len - matches->len, old->len);
        add_missing(comparer, key, METRIC_STATUS, note);
    }
    Judgement status = compare_statuses(comparer->verdicts, key, matches, &comparer->statuses);
    if (matches->len == old->len || status.verdict == VERDICT_WORSE) {
        g_array_append_val(comparer->verdicts->judgements, status);
    }
    MetricSet wanted = comparer->verdicts->criteria.metrics & ~comparer->verdicts->absent;
    for (Metric m = 0; m < METRIC_COUNT; m++) {
        if (wanted & METRIC_BIT(m) && !METRIC_COLUMNS[m].is_cost) {
            compare_metric(comparer, key, matches, m);
        }
    }
    if (comparer->costs) {
        add_costs(comparer, key, matches);
    }
}

static void add_pooled(RunComparer *comparer, const char *assignor, Metric metric,
                       const PooledCells *pool)
{
    const char *key[KEY_COUNT];
    for (int k = 0; k < KEY_COUNT; k++) {
        key[k] = k == KEY_ASSIGNOR ? assignor : g_intern_static_string(ALL_CELLS);
    }
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(Pair));
    GHashTableIter rest;
    g_hash_table_iter_init(&rest, pool->pairs);
    for (void *pair = NULL; g_hash_table_iter_next(&rest, &pair, NULL);) {
        g_array_append_vals(pairs, pair, 1);
    }
    Judgement judgement = test_pairs(key, metric, pairs);
    judgement.worst_seed = NO_SEED;
    if (judgement.tested) {
        g_array_append_val(comparer->verdicts->judgements, judgement);
    }
}

void run_comparer_finish(RunComparer *comparer)
{
    for (guint a = 0; a < comparer->assignors->len; a++) {
        const AssignorPools *assignor = &g_array_index(comparer->assignors, AssignorPools, a);
        for (Metric m = 0; m < METRIC_COUNT; m++) {
            if (assignor->pools[m].changed_cells > 1) {
                add_pooled(comparer, assignor->assignor, m, &assignor->pools[m]);
            }
        }
    }
    if (comparer->costs) {
        cost_book_judge(comparer->costs, 1);
    }
    if (comparer->most_seeds > 0 && (int)comparer->most_seeds < pairs_needed(1)) {
        g_ptr_array_add(comparer->verdicts->warnings,
                        g_strdup_printf("with seeds: %u, no loss of quality could be proved; "
                                        "seeds: %d would do for this grid",
                                        comparer->most_seeds,
                                        quality_seeds_needed(comparer->verdicts->cells,
                                                             verdicts_judged(comparer->verdicts))));
    }
    warn_of_statuses(comparer->verdicts, &comparer->statuses);
}
