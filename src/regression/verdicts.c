#include "regression/verdicts.h"

#include <math.h>
#include <string.h>

#include "io/text.h"
#include "regression/stats/holm.h"

/* Uncorrected, so it never makes a judgement worse. */
static const double SUSPICIOUS_P = 0.025;

/* A share of the old figure, or of one partition if that is more. */
static const double LARGE_LOSS = 0.5;

const char *const SIDE_NAMES[SIDE_COUNT] = {[OLD] = "old", [NEW] = "new"};

const char *const VERDICT_NAMES[VERDICT_COUNT] = {
    [VERDICT_WORSE] = "worse",      [VERDICT_BROKEN] = "broken",
    [VERDICT_MISSING] = "missing",  [VERDICT_TOO_FEW] = "too-few-seeds",
    [VERDICT_SLOWER] = "slower?",   [VERDICT_UNDECIDED] = "undecided",
    [VERDICT_BETTER] = "better",    [VERDICT_FASTER] = "faster?",
    [VERDICT_KNOWN] = "known",      [VERDICT_OK] = "ok",
    [VERDICT_SAME] = "same",        [VERDICT_LARGER] = "larger?",
    [VERDICT_SMALLER] = "smaller?",
};

Verdicts *verdicts_new(const char *old_name, const char *new_name, Criteria criteria)
{
    Verdicts *verdicts = g_new(Verdicts, 1);
    *verdicts = (Verdicts){.old_name = g_strdup(old_name),
                           .new_name = g_strdup(new_name),
                           .criteria = criteria,
                           .shared_failures = g_string_new(NULL),
                           .judgements = g_array_new(FALSE, FALSE, sizeof(Judgement)),
                           .warnings = g_ptr_array_new_with_free_func(g_free),
                           .replays = g_ptr_array_new_with_free_func(g_free)};
    return verdicts;
}

void verdicts_free(Verdicts *verdicts)
{
    g_free(verdicts->old_name);
    g_free(verdicts->new_name);
    g_free(verdicts->versions[OLD]);
    g_free(verdicts->versions[NEW]);
    g_array_unref(verdicts->judgements);
    g_ptr_array_unref(verdicts->warnings);
    g_ptr_array_unref(verdicts->replays);
    g_string_free(verdicts->shared_failures, TRUE);
    g_free(verdicts);
}

Judgement judgement_new(const char *const key[KEY_COUNT], Metric metric, Verdict verdict)
{
    Judgement judgement = {.metric = metric,
                           .old = NAN,
                           .new = NAN,
                           .change = {NAN, NAN, NAN},
                           .evidence = {NAN, NAN, NAN},
                           .adjusted_p = NAN,
                           .verdict = verdict,
                           .worst_seed = NO_SEED};
    memcpy(judgement.key, key, sizeof judgement.key);
    return judgement;
}

void judgement_set_note(Judgement *judgement, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    judgement->note = g_intern_string(note);
}

const MetricColumn *metric_column(Metric metric)
{
    static const MetricColumn STATUS = {
        .name = "status", .label = "failed runs", .unit = UNIT_COUNT, .better = BETTER_LOWER};
    static const MetricColumn GROWTH = {.name = "growth_exponent",
                                        .label = "exponent of growth",
                                        .better = BETTER_LOWER,
                                        .is_cost = true,
                                        .is_erratic = true,
                                        .gated = true};
    return metric == METRIC_STATUS   ? &STATUS
           : metric == METRIC_GROWTH ? &GROWTH
                                     : &METRIC_COLUMNS[metric];
}

MetricSet metrics_gated(void)
{
    MetricSet gated = 0;
    for (Metric m = 0; m <= METRIC_GROWTH; m++) {
        gated |= metric_column(m)->gated ? METRIC_BIT(m) : 0;
    }
    return gated;
}

MetricSet metrics_of_cost(void)
{
    MetricSet costs = 0;
    for (Metric m = 0; m <= METRIC_GROWTH; m++) {
        costs |= metric_column(m)->is_cost ? METRIC_BIT(m) : 0;
    }
    return costs;
}

/* The change, turned so that more is worse. */
static Estimate loss_of(const Judgement *judgement)
{
    Estimate change = judgement->change;
    return metric_column(judgement->metric)->better == BETTER_HIGHER
               ? (Estimate){-change.value, -change.high, -change.low}
               : change;
}

double judgement_ratio(const Judgement *judgement, double change)
{
    return change == 0 ? 1 : 1 + change / judgement->old;
}

bool judgement_is_of_cell(const Judgement *judgement)
{
    return judgement->metric != METRIC_GROWTH && strcmp(judgement->key[KEY_EVENT], ALL_CELLS) != 0;
}

bool judgement_is_plainly_worse(const Judgement *judgement)
{
    return judgement->verdict == VERDICT_WORSE &&
           (!metric_column(judgement->metric)->is_cost || judgement->lean == LEAN_PLAINLY_PAST);
}

static bool is_advice(const Verdicts *verdicts, const Judgement *judgement)
{
    return verdicts->time_is_advice && metric_column(judgement->metric)->is_cost &&
           judgement->metric != METRIC_ASSIGN_BYTES;
}

static Verdict verdict_on_cost(const Verdicts *verdicts, const Judgement *judgement, bool better)
{
    bool advises = is_advice(verdicts, judgement);
    bool of_memory = metric_column(judgement->metric)->unit == UNIT_BYTES;
    if (judgement->lean >= LEAN_PAST && judgement->adjusted_p <= FALSE_ALARM_LEVEL) {
        return !advises ? VERDICT_WORSE : of_memory ? VERDICT_LARGER : VERDICT_SLOWER;
    }
    if (judgement->lean == LEAN_BETTER && better) {
        return !advises ? VERDICT_BETTER : of_memory ? VERDICT_SMALLER : VERDICT_FASTER;
    }
    if (judgement->lean <= LEAN_CLEARED) {
        return VERDICT_OK;
    }
    return judgement->pairs < LEAST_PAIRS && !advises && verdicts->rounds == 0 ? VERDICT_TOO_FEW
                                                                               : VERDICT_UNDECIDED;
}

/* Whether a loss that is not significant is still too plain to pass. Ranks ignore a loss's size,
 * and below `needed` seeds the correction can outweigh any evidence that a cell could give. */
static bool wants_more_seeds(const Judgement *judgement, int needed)
{
    double p = judgement->evidence.above;
    Estimate loss = loss_of(judgement);
    bool hopeless = judgement->pairs < pairs_needed(1) && loss.value > 0;
    bool worse_on_every_seed = p <= ldexp(1, -(int)MIN(judgement->pairs, 1000));
    bool outweighed = p <= FALSE_ALARM_LEVEL && judgement->pairs < needed;
    bool large = p <= SUSPICIOUS_P &&
                 (isinf(loss.value) || loss.low >= LARGE_LOSS * fmax(judgement->old, 1));
    return hopeless || worse_on_every_seed || outweighed || large;
}

/* Each seed that loses about halves the p-value. Further seeds are taken to lose as often. */
static int seeds_to_prove(const Judgement *judgement, int needed)
{
    double halvings = -log2(judgement->evidence.above);
    bool has_rate = judgement->evidence.above <= SUSPICIOUS_P;
    return has_rate ? (int)ceil(needed * (double)judgement->pairs / halvings) : needed;
}

static Verdict verdict_on_quality(const Judgement *judgement, bool better, int needed)
{
    if (judgement->adjusted_p <= FALSE_ALARM_LEVEL) {
        return VERDICT_WORSE;
    }
    if (better) {
        return VERDICT_BETTER;
    }
    if (wants_more_seeds(judgement, needed)) {
        return VERDICT_TOO_FEW;
    }
    const PValues *evidence = &judgement->evidence;
    bool never_better = evidence->above == evidence->least;
    return never_better || evidence->above <= SUSPICIOUS_P ? VERDICT_UNDECIDED : VERDICT_OK;
}

static void decide_family(Verdicts *verdicts, bool of_costs)
{
    g_autoptr(GPtrArray) family = g_ptr_array_new();
    for (guint i = 0; i < verdicts->judgements->len; i++) {
        Judgement *judgement = verdicts_at(verdicts, i);
        if (judgement->tested && metric_column(judgement->metric)->is_cost == of_costs) {
            g_ptr_array_add(family, judgement);
        }
    }
    g_autofree double *worse = g_new(double, family->len);
    g_autofree double *better = g_new(double, family->len);
    g_autofree double *least = g_new(double, family->len);
    for (guint i = 0; i < family->len; i++) {
        const Judgement *judgement = family->pdata[i];
        worse[i] = judgement->evidence.above;
        better[i] = judgement->evidence.below;
        least[i] = judgement->evidence.least;
    }
    holm_adjust(worse, least, family->len);
    holm_adjust(better, least, family->len);
    for (guint i = 0; i < family->len; i++) {
        Judgement *judgement = family->pdata[i];
        bool is_better = better[i] <= FALSE_ALARM_LEVEL;
        int needed = pairs_needed(family->len);
        judgement->adjusted_p = worse[i];
        judgement->verdict = of_costs ? verdict_on_cost(verdicts, judgement, is_better)
                                      : verdict_on_quality(judgement, is_better, needed);
        if (judgement->verdict == VERDICT_TOO_FEW) {
            verdicts->seeds_needed =
                MAX(verdicts->seeds_needed, of_costs ? needed : seeds_to_prove(judgement, needed));
        }
    }
}

void verdicts_decide(Verdicts *verdicts)
{
    verdicts->seeds_needed = 0;
    decide_family(verdicts, false);
    decide_family(verdicts, true);
}

/* Higher is listed sooner among judgements of one verdict. */
static double gravity(const Judgement *judgement)
{
    if (judgement->metric == METRIC_STATUS || isinf(judgement->change.value)) {
        return INFINITY;
    }
    if (judgement->metric == METRIC_GROWTH && judgement->lean >= LEAN_PAST) {
        return INFINITY;
    }
    /* A rise from nothing has no ratio; it ranks as one from a single partition would. */
    double rise = loss_of(judgement).value /
                  (judgement->old > 0 && judgement->metric != METRIC_GROWTH ? judgement->old : 1);
    bool is_gain = judgement->verdict >= VERDICT_BETTER && judgement->verdict <= VERDICT_SMALLER;
    return is_gain ? -rise : rise;
}

static int compare_judgements(const void *left, const void *right)
{
    const Judgement *a = left;
    const Judgement *b = right;
    if (a->verdict != b->verdict) {
        return (int)a->verdict - (int)b->verdict;
    }
    return (gravity(a) < gravity(b)) - (gravity(a) > gravity(b));
}

void verdicts_sort(Verdicts *verdicts)
{
    g_array_sort(verdicts->judgements, compare_judgements);
}

int64_t verdicts_count(const Verdicts *verdicts, Verdict verdict)
{
    int64_t count = 0;
    for (guint i = 0; i < verdicts->judgements->len; i++) {
        count += verdicts_at(verdicts, i)->verdict == verdict;
    }
    return count;
}

MetricSet verdicts_judged(const Verdicts *verdicts)
{
    MetricSet judged = 0;
    for (guint i = 0; i < verdicts->judgements->len; i++) {
        const Judgement *judgement = verdicts_at(verdicts, i);
        if (judgement->pairs > 0 && !is_advice(verdicts, judgement)) {
            judged |= METRIC_BIT(judgement->metric);
        }
    }
    return judged;
}

bool judgement_is_undecided(const Verdicts *verdicts, const Judgement *judgement)
{
    return judgement->verdict == VERDICT_UNDECIDED && !is_advice(verdicts, judgement);
}

int64_t verdicts_undecided(const Verdicts *verdicts)
{
    int64_t count = 0;
    for (guint i = 0; i < verdicts->judgements->len; i++) {
        count += judgement_is_undecided(verdicts, verdicts_at(verdicts, i));
    }
    return count;
}

Overall verdicts_overall(const Verdicts *verdicts, Metric metric)
{
    Overall overall = {0};
    double sum = 0;
    for (guint i = 0; i < verdicts->judgements->len; i++) {
        const Judgement *judgement = verdicts_at(verdicts, i);
        if (judgement->metric != metric || !isfinite(judgement->change.value) ||
            isinf(judgement->old) || !judgement_is_of_cell(judgement)) {
            continue;
        }
        if ((judgement->old > 0) != (judgement->new > 0)) {
            overall.left_out++;
        } else {
            sum += log(judgement_ratio(judgement, judgement->change.value));
            overall.cells++;
        }
    }
    overall.ratio = overall.cells > 0 ? exp(sum / (double)overall.cells) : NAN;
    return overall;
}

const Judgement *verdicts_worst_run(const Verdicts *verdicts)
{
    for (guint i = 0; i < verdicts->judgements->len; i++) {
        const Judgement *judgement = verdicts_at(verdicts, i);
        if (judgement->verdict <= VERDICT_UNDECIDED && judgement->worst_seed != NO_SEED) {
            return judgement;
        }
    }
    return NULL;
}

bool verdicts_pass(const Verdicts *verdicts, GError **error)
{
    long long worse = verdicts_count(verdicts, VERDICT_WORSE);
    long long broken = verdicts_count(verdicts, VERDICT_BROKEN);
    long long missing = verdicts_count(verdicts, VERDICT_MISSING);
    if (worse > 0) {
        g_set_error(error, FAULT_DOMAIN, FAULT_REGRESSION, "found %lld regression%s", worse,
                    text_plural((double)worse));
        return false;
    }
    if (broken > 0) {
        return fail_unfinished(error, "could not judge: runs failed in %lld cell%s", broken,
                               text_plural((double)broken));
    }
    if (verdicts->is_cut_short) {
        return fail_unfinished(
            error, "could not judge within --budget %g; give it more, or a smaller grid",
            verdicts->spent_budget);
    }
    if (missing > 0) {
        return fail_unfinished(error, "could not judge: %lld result%s missing", missing,
                               missing == 1 ? " is" : "s are");
    }
    MetricSet unjudged = verdicts->criteria.metrics & ~verdicts_judged(verdicts);
    if (verdicts->criteria.named && unjudged) {
        return fail_unfinished(error, "could not judge %s: no cell has it on both sides",
                               metric_column(__builtin_ctzll(unjudged))->name);
    }
    long long undecided = verdicts_undecided(verdicts);
    if (verdicts->strict && undecided > 0) {
        return fail_unfinished(error, "could not judge: %lld finding%s undecided", undecided,
                               undecided == 1 ? " is" : "s are");
    }
    return verdicts_count(verdicts, VERDICT_TOO_FEW) == 0 ||
           fail_unfinished(error, "could not judge with so few seeds; use seeds: %d or more",
                           verdicts->seeds_needed);
}
