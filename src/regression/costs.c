#include "regression/costs.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "regression/stats/sequential_test.h"

/* The rise in the exponent of growth that is let through. Caches alone move it by a tenth or two.
 */
static const double GROWTH_MARGIN = 0.25;

/* An erratic figure passes if its estimate is within the margin, and its interval within this many
 * margins. To ask for more would leave it undecided on any busy machine. */
static const double ERRATIC_REACH = 5;

/* An exponent this near to a whole number goes by that number's name. */
static const double NAMING_REACH = 0.35;

enum {
    NOT_JUDGED = -1,
};

typedef struct {
    int64_t id; /* First, for the search. */
    double of[SIDE_COUNT];
} CostPair;

typedef struct {
    Metric metric;
    GArray *pairs;
    int judgement; /* Its place in the verdicts, or NOT_JUDGED. */
} CostSeries;

struct CostCell {
    const char *key[KEY_COUNT];
    GArray *series;               /* CostSeries, for the metrics that have had a pair. */
    bool lacks_bytes[SIDE_COUNT]; /* Though it had a time. */
    Lean doubt;
};

struct CostBook {
    Verdicts *verdicts;
    Pairing pairing;
    GPtrArray *cells;
    GPtrArray *curves;     /* GrowthCurves through CostCells; NULL until the first judging. */
    int *curve_judgements; /* As in a CostSeries. */
};

static void series_clear(void *series)
{
    g_array_unref(((CostSeries *)series)->pairs);
}

static void cost_cell_free(void *cell)
{
    g_array_unref(((CostCell *)cell)->series);
    g_free(cell);
}

CostBook *cost_book_new(Verdicts *verdicts, Pairing pairing)
{
    CostBook *book = g_new(CostBook, 1);
    *book = (CostBook){verdicts, pairing, .cells = g_ptr_array_new_with_free_func(cost_cell_free)};
    return book;
}

void cost_book_free(CostBook *book)
{
    g_ptr_array_unref(book->cells);
    g_clear_pointer(&book->curves, g_ptr_array_unref);
    g_free(book->curve_judgements);
    g_free(book);
}

CostCell *cost_book_add_cell(CostBook *book, const char *const key[KEY_COUNT])
{
    CostCell *cell = g_new0(CostCell, 1);
    memcpy(cell->key, key, sizeof cell->key);
    cell->series = g_array_new(FALSE, FALSE, sizeof(CostSeries));
    g_array_set_clear_func(cell->series, series_clear);
    g_ptr_array_add(book->cells, cell);
    return cell;
}

/* NULL if the cell has no pair of that metric. */
static GArray *pairs_of(const CostCell *cell, Metric metric)
{
    for (guint i = 0; i < cell->series->len; i++) {
        const CostSeries *series = &g_array_index(cell->series, CostSeries, i);
        if (series->metric == metric) {
            return series->pairs;
        }
    }
    return NULL;
}

void cost_cell_add(CostCell *cell, int64_t id, const double *old, const double *new)
{
    for (Metric m = 0; m < METRIC_COUNT; m++) {
        if (!METRIC_COLUMNS[m].is_cost || isnan(old[m]) || isnan(new[m])) {
            continue;
        }
        if (!pairs_of(cell, m)) {
            CostSeries series = {m, g_array_new(FALSE, FALSE, sizeof(CostPair)), NOT_JUDGED};
            g_array_append_val(cell->series, series);
        }
        /* They are compared in logarithms, so less than a nanosecond or a byte counts as one. */
        CostPair pair = {id, {fmax(old[m], 1), fmax(new[m], 1)}};
        g_array_append_val(pairs_of(cell, m), pair);
    }
    cell->lacks_bytes[OLD] |= !isnan(old[METRIC_ASSIGN_NS]) && isnan(old[METRIC_ASSIGN_BYTES]);
    cell->lacks_bytes[NEW] |= !isnan(new[METRIC_ASSIGN_NS]) && isnan(new[METRIC_ASSIGN_BYTES]);
}

static double side_median(const GArray *pairs, Side side)
{
    g_autofree double *figures = g_new(double, pairs->len);
    for (guint i = 0; i < pairs->len; i++) {
        figures[i] = g_array_index(pairs, CostPair, i).of[side];
    }
    return median_of(figures, pairs->len);
}

/* Without an interval, which takes LEAST_PAIRS, only a figure that no stopwatch took can pass. */
static Lean lean_of(const MetricColumn *column, Estimate shift, double margin)
{
    double reach = column->is_erratic ? ERRATIC_REACH * margin : margin;
    bool is_bounded = isnan(shift.high) ? column->unit == UNIT_BYTES : shift.high <= reach;
    if (shift.value <= margin && is_bounded) {
        return shift.value < -margin ? LEAN_BETTER : LEAN_CLEARED;
    }
    if (shift.value > margin) {
        return shift.low > margin ? LEAN_PLAINLY_PAST : LEAN_PAST;
    }
    return shift.value > margin / 2 ? LEAN_SUSPECT : LEAN_UNSURE;
}

/* Between two builds of the same speed, rounds differ by chance alone. So it is enough to prove
 * that there is a change, and its size is left to the estimate. Stored seeds share whatever else
 * changed between two moments, so they must prove the whole margin. */
static Estimate test_shift(Judgement *judgement, const CostBook *book, const double *differences,
                           guint count, double margin)
{
    double centre = book->pairing == PAIRS_OF_ROUNDS ? 0 : margin;
    Estimate shift = estimate_shift(differences, count);
    judgement->pairs = count;
    judgement->tested = true;
    judgement->evidence = (PValues){shift_test(differences, count, centre).above,
                                    shift_test(differences, count, -centre).below, 0};
    judgement->lean = lean_of(metric_column(judgement->metric), shift, margin);
    return shift;
}

static Judgement judge_series(const CostBook *book, const CostCell *cell, const CostSeries *series)
{
    const GArray *pairs = series->pairs;
    Judgement judgement = judgement_new(cell->key, series->metric, VERDICT_SAME);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (book->pairing == PAIRS_OF_ROUNDS && metric_is_timed(series->metric) &&
            side_median(pairs, side) <= 1) {
            judgement.verdict = VERDICT_MISSING;
            judgement_set_note(&judgement, "%s reports no time; see --no-time", SIDE_NAMES[side]);
            return judgement;
        }
    }
    g_autofree double *log_ratios = g_new(double, pairs->len);
    bool differs = false;
    for (guint i = 0; i < pairs->len; i++) {
        const CostPair *pair = &g_array_index(pairs, CostPair, i);
        log_ratios[i] = log(pair->of[NEW] / pair->of[OLD]);
        differs |= pair->of[NEW] != pair->of[OLD];
    }
    double old = judgement.old = judgement.new = side_median(pairs, OLD);
    if (!differs && !metric_is_timed(series->metric)) {
        judgement.pairs = pairs->len;
        judgement.change = (Estimate){0, 0, 0};
        return judgement;
    }
    double margin = log1p(metric_margin(series->metric, book->verdicts->criteria.threshold));
    Estimate shift = test_shift(&judgement, book, log_ratios, pairs->len, margin);
    /* The new side's own median carries the noise that pairing removes, and can even lie on the
     * other side of the old one than the change says. */
    judgement.new = old *exp(shift.value);
    judgement.change =
        (Estimate){old * expm1(shift.value), old * expm1(shift.low), old * expm1(shift.high)};
    return judgement;
}

static int compare_ids(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left;
    int64_t b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

/* Each side's exponent in one round or seed. False unless every cell of the curve has that. */
static bool fit_exponents(const GrowthCurve *curve, int64_t id, double exponents[SIDE_COUNT])
{
    guint count = curve->sizes->len;
    g_autofree double *times = g_new(double, (size_t)SIDE_COUNT *count);
    for (guint i = 0; i < count; i++) {
        const GArray *pairs = pairs_of(curve->data->pdata[i], METRIC_ASSIGN_NS);
        const CostPair *pair = bsearch(&id, pairs->data, pairs->len, sizeof *pair, compare_ids);
        if (!pair) {
            return false;
        }
        times[i] = pair->of[OLD];
        times[count + i] = pair->of[NEW];
    }
    exponents[OLD] = growth_fit((double *)curve->sizes->data, times, count).exponent;
    exponents[NEW] = growth_fit((double *)curve->sizes->data, times + count, count).exponent;
    return isfinite(exponents[OLD] + exponents[NEW]);
}

static char *growth_name(double exponent)
{
    static const char *const NAMES[] = {"constant", "linear", "quadratic", "cubic"};
    long whole = lround(exponent);
    return whole >= 0 && whole < (long)G_N_ELEMENTS(NAMES) &&
                   fabs(exponent - (double)whole) <= NAMING_REACH
               ? g_strdup(NAMES[whole])
               : g_strdup_printf("n^%.1f", exponent);
}

/* A build that only saves a fixed cost also has a higher exponent, though it is slower nowhere. */
static void describe_steeper_growth(Judgement *judgement, const CostBook *book,
                                    const GrowthCurve *curve)
{
    size_t largest = gsl_stats_max_index((double *)curve->sizes->data, 1, curve->sizes->len);
    const GArray *pairs = pairs_of(curve->data->pdata[largest], METRIC_ASSIGN_NS);
    bool is_slower = side_median(pairs, NEW) >
                     side_median(pairs, OLD) * (1 + book->verdicts->criteria.threshold);
    g_autofree char *before = growth_name(judgement->old);
    g_autofree char *after = growth_name(judgement->new);
    if (!is_slower) {
        judgement->lean = LEAN_CLEARED;
        judgement_set_note(judgement, "steeper, but no slower at the largest size");
    } else if (strcmp(before, after) != 0) {
        judgement_set_note(judgement, "%s has become %s", before, after);
    }
}

/* The judgement has no pairs if no round or seed has all of the curve's cells. */
static Judgement judge_curve(const CostBook *book, const GrowthCurve *curve)
{
    Judgement judgement = judgement_new(curve->key, METRIC_GROWTH, VERDICT_UNDECIDED);
    const GArray *pairs = pairs_of(curve->data->pdata[0], METRIC_ASSIGN_NS);
    g_autofree double *old = g_new(double, pairs->len);
    g_autofree double *differences = g_new(double, pairs->len);
    guint count = 0;
    for (guint i = 0; i < pairs->len; i++) {
        double exponents[SIDE_COUNT];
        if (fit_exponents(curve, g_array_index(pairs, CostPair, i).id, exponents)) {
            old[count] = exponents[OLD];
            differences[count++] = exponents[NEW] - exponents[OLD];
        }
    }
    if (count > 0) {
        judgement.change = test_shift(&judgement, book, differences, count, GROWTH_MARGIN);
        judgement.old = median_of(old, count);
        judgement.new = judgement.old + judgement.change.value;
    }
    if (judgement.lean >= LEAN_PAST) {
        describe_steeper_growth(&judgement, book, curve);
    }
    return judgement;
}

/* Puts the judgement in place of the last look's, whose evidence still counts. */
static void enter(CostBook *book, int *place, Judgement judgement, double share)
{
    GArray *judgements = book->verdicts->judgements;
    PValues earlier = {NAN, NAN, NAN};
    if (*place == NOT_JUDGED) {
        *place = (int)judgements->len;
        g_array_set_size(judgements, judgements->len + 1);
    } else {
        earlier = verdicts_at(book->verdicts, *place)->evidence;
    }
    if (judgement.tested) {
        judgement.evidence = sequential_test_combine(earlier, judgement.evidence, share);
    }
    *verdicts_at(book->verdicts, *place) = judgement;
}

static bool is_wanted(const CostBook *book, Metric metric)
{
    return book->verdicts->criteria.metrics & ~book->verdicts->absent & METRIC_BIT(metric);
}

static void find_curves(CostBook *book)
{
    g_autoptr(GArray) timed = g_array_new(FALSE, FALSE, sizeof(GrowthCell));
    for (guint c = 0; c < book->cells->len && is_wanted(book, METRIC_GROWTH); c++) {
        const CostCell *cell = book->cells->pdata[c];
        GrowthCell point = {.data = cell};
        memcpy(point.key, cell->key, sizeof point.key);
        if (pairs_of(cell, METRIC_ASSIGN_NS)) {
            g_array_append_val(timed, point);
        }
    }
    book->curves = growth_curves(timed);
    book->curve_judgements = g_new(int, book->curves->len);
    for (guint i = 0; i < book->curves->len; i++) {
        book->curve_judgements[i] = NOT_JUDGED;
    }
}

static void count_cells_without_bytes(CostBook *book)
{
    for (Side side = 0; side < SIDE_COUNT; side++) {
        book->verdicts->without_bytes[side] = 0;
        for (guint c = 0; c < book->cells->len && is_wanted(book, METRIC_ASSIGN_BYTES); c++) {
            const CostCell *cell = book->cells->pdata[c];
            book->verdicts->without_bytes[side] += cell->lacks_bytes[side];
        }
    }
}

/* A cost that is proved higher stays in doubt while it could yet be within the margin. */
static void add_doubt(const CostBook *book, CostCell *cell, int place)
{
    const Judgement *judgement = place == NOT_JUDGED ? NULL : verdicts_at(book->verdicts, place);
    if (judgement && judgement->tested && !judgement_is_plainly_worse(judgement)) {
        cell->doubt = MAX(cell->doubt, judgement->lean);
    }
}

static void find_doubts(const CostBook *book)
{
    for (guint c = 0; c < book->cells->len; c++) {
        CostCell *cell = book->cells->pdata[c];
        cell->doubt = LEAN_CLEARED;
        for (guint i = 0; i < cell->series->len; i++) {
            add_doubt(book, cell, g_array_index(cell->series, CostSeries, i).judgement);
        }
    }
    for (guint i = 0; i < book->curves->len; i++) {
        const GrowthCurve *curve = book->curves->pdata[i];
        for (guint c = 0; c < curve->data->len; c++) {
            add_doubt(book, curve->data->pdata[c], book->curve_judgements[i]);
        }
    }
}

void cost_book_judge(CostBook *book, double share)
{
    for (guint c = 0; c < book->cells->len; c++) {
        const CostCell *cell = book->cells->pdata[c];
        for (guint i = 0; i < cell->series->len; i++) {
            CostSeries *series = &g_array_index(cell->series, CostSeries, i);
            if (is_wanted(book, series->metric)) {
                enter(book, &series->judgement, judge_series(book, cell, series), share);
            }
        }
    }
    if (!book->curves) {
        find_curves(book);
    }
    for (guint i = 0; i < book->curves->len; i++) {
        Judgement judgement = judge_curve(book, book->curves->pdata[i]);
        if (judgement.pairs > 0) {
            enter(book, &book->curve_judgements[i], judgement, share);
        }
    }
    count_cells_without_bytes(book);
    verdicts_decide(book->verdicts);
    find_doubts(book);
}

Lean cost_cell_doubt(const CostCell *cell)
{
    return cell->doubt;
}
