#include "plot/estimate.h"

#include <gsl/gsl_heapsort.h>
#include <math.h>

#include "results/summary.h"

static int compare_values(const void *left, const void *right)
{
    double a = ((const Observation *)left)->value;
    double b = ((const Observation *)right)->value;
    return (a > b) - (a < b);
}

static int compare_seeds(const void *left, const void *right)
{
    uint32_t a = ((const Observation *)left)->seed;
    uint32_t b = ((const Observation *)right)->seed;
    return (a > b) - (a < b);
}

/* qsort() is the faster, but it may take as much memory again. */
static void sort_by(Observations runs, gsl_comparison_fn_t compare)
{
    const size_t most_to_copy = 1 << 20;
    size_t sorted = 1;
    while (sorted < runs.count && compare(&runs.items[sorted - 1], &runs.items[sorted]) <= 0) {
        sorted++;
    }
    if (sorted < runs.count) {
        (runs.count > most_to_copy ? gsl_heapsort : qsort)(runs.items, runs.count,
                                                           sizeof *runs.items, compare);
    }
}

/* Interpolated, as in summary.csv. */
static double quantile(Observations runs, double share)
{
    double place = CLAMP(share, 0, 1) * (double)(runs.count - 1);
    size_t below = (size_t)place;
    double low = runs.items[below].value;
    double high = runs.items[MIN(below + 1, runs.count - 1)].value;
    return low + (place - (double)below) * (high - low);
}

/* How far each seed in turn pulls a statistic from its value. A run pulls a mean by its distance
 * from it, and a quantile only by the side on which it lies. */
typedef struct {
    Observations runs; /* With each seed's together. */
    PlotStat stat;
    double value;
    double mean_score;
    size_t next;
} Pulls;

static double score(const Pulls *pulls, size_t index)
{
    double value = pulls->runs.items[index].value;
    return pulls->stat == STAT_MEAN ? value
           : value > pulls->value   ? 1
           : value < pulls->value   ? 0
                                    : 0.5;
}

static Pulls pulls_on(Observations runs, PlotStat stat, double value)
{
    Pulls pulls = {runs, stat, value, .next = 0};
    long double sum = 0;
    for (size_t i = 0; i < runs.count; i++) {
        sum += score(&pulls, i);
    }
    pulls.mean_score = (double)(sum / runs.count);
    return pulls;
}

/* Past the last, a seed above all others. */
static uint64_t next_seed(const Pulls *pulls)
{
    return pulls->next < pulls->runs.count ? pulls->runs.items[pulls->next].seed : UINT64_MAX;
}

/* 0 unless the seed is the next one. */
static double take_pull(Pulls *pulls, uint64_t seed)
{
    double sum = 0;
    for (; next_seed(pulls) == seed; pulls->next++) {
        sum += score(pulls, pulls->next) - pulls->mean_score;
    }
    return sum / (double)pulls->runs.count;
}

/* Half the width of the interval of the mean score, with a standard error of at least `least`. For
 * runs that are not pooled, this is Student's interval. NaN with one seed. */
static double margin_of(Observations runs, PlotStat stat, double value, double least)
{
    if (runs.is_pooled) {
        sort_by(runs, compare_seeds);
    }
    Pulls pulls = pulls_on(runs, stat, value);
    double squares = 0;
    size_t seeds = 0;
    for (; pulls.next < runs.count; seeds++) {
        squares += pow(take_pull(&pulls, next_seed(&pulls)), 2);
    }
    return seeds < 2 ? NAN
                     : t_for_95_percent(seeds) *
                           fmax(least, sqrt(squares * (double)seeds / (double)(seeds - 1)));
}

/* Woodruff's interval: that of the share of runs below the quantile, read back as values. Ties make
 * the share look surer than it is, so its error is at least that of independent runs. */
static void bound_quantile(BandedValue *estimate, Observations runs, PlotStat stat, double share)
{
    double margin =
        margin_of(runs, stat, estimate->value, sqrt(share * (1 - share) / (double)runs.count));
    if (!isnan(margin)) {
        sort_by(runs, compare_values);
        estimate->low = quantile(runs, share - margin);
        estimate->high = quantile(runs, share + margin);
        /* The interval misses whenever all the runs fall on one side of the true quantile. */
        double count = (double)runs.count;
        estimate->is_cut_short = pow(share, count) + pow(1 - share, count) > 0.05;
    }
}

BandedValue estimate_of(Observations runs, PlotStat stat, PlotBand band)
{
    static const double SHARES[] = {[STAT_P50] = 0.5, [STAT_P95] = 0.95, [STAT_MAX] = 1};
    if (stat != STAT_MEAN || band == BAND_P05_P95) {
        sort_by(runs, compare_values);
    }
    BandedValue estimate = {stat == STAT_MEAN ? pulls_on(runs, stat, 0).mean_score
                                              : quantile(runs, SHARES[stat]),
                            NAN, NAN, false};
    for (size_t i = 0; band == BAND_RANGE && i < runs.count; i++) {
        estimate.low = fmin(estimate.low, runs.items[i].value);
        estimate.high = fmax(estimate.high, runs.items[i].value);
    }
    if (band == BAND_P05_P95) {
        estimate.low = quantile(runs, 0.05);
        estimate.high = quantile(runs, 0.95);
    } else if (band == BAND_CI && stat == STAT_MEAN) {
        double margin = margin_of(runs, stat, estimate.value, 0);
        estimate.low = estimate.value - margin;
        estimate.high = estimate.value + margin;
    } else if (band == BAND_CI) {
        bound_quantile(&estimate, runs, stat, SHARES[stat]);
    }
    return estimate;
}

BandedValue estimate_box(Observations runs)
{
    sort_by(runs, compare_values);
    return (BandedValue){quantile(runs, 0.5), quantile(runs, 0.25), quantile(runs, 0.75), false};
}

/* Between the pulls of each seed on the two statistics. */
static double correlation(Pulls first, Pulls second)
{
    double products = 0;
    double first_squares = 0;
    double second_squares = 0;
    for (uint64_t seed = 0; (seed = MIN(next_seed(&first), next_seed(&second))) != UINT64_MAX;) {
        double a = take_pull(&first, seed);
        double b = take_pull(&second, seed);
        products += a * b;
        first_squares += a * a;
        second_squares += b * b;
    }
    return first_squares * second_squares > 0 ? products / sqrt(first_squares * second_squares) : 0;
}

/* An end of the interval of a / b is an R at which a - Rb is as far from 0 as its margin, given the
 * margins of a and b on that side and their correlation. For means these are Fieller's limits. */
static double ratio_limit(double a, double a_margin, double b, double b_margin, double r,
                          bool upper)
{
    double square = b * b - b_margin * b_margin;
    double middle = a * b - r * a_margin * b_margin;
    double constant = a * a - a_margin * a_margin;
    double root = sqrt(fmax(0, middle * middle - square * constant));
    return upper ? (middle + root) / square : constant > 0 ? constant / (middle + root) : 0;
}

BandedValue estimate_ratio(Observations runs, BandedValue own, Observations baseline_runs,
                           BandedValue baseline, PlotStat stat)
{
    double a = own.value;
    double b = baseline.value;
    BandedValue ratio = {a / b, NAN, NAN, own.is_cut_short || baseline.is_cut_short};
    if (baseline.low > 0 && !isnan(own.low)) {
        sort_by(runs, compare_seeds);
        sort_by(baseline_runs, compare_seeds);
        double r = correlation(pulls_on(runs, stat, a), pulls_on(baseline_runs, stat, b));
        ratio.low = fmin(a / b, ratio_limit(a, a - own.low, b, baseline.high - b, r, false));
        ratio.high = fmax(a / b, ratio_limit(a, own.high - a, b, b - baseline.low, r, true));
    }
    return ratio;
}

static bool is_last_of_its_value(Observations runs, size_t index)
{
    return index + 1 == runs.count || runs.items[index + 1].value > runs.items[index].value;
}

GArray *estimate_distribution(Observations runs, guint limit, bool *is_thinned)
{
    sort_by(runs, compare_values);
    size_t distinct = 0;
    for (size_t i = 0; i < runs.count; i++) {
        distinct += is_last_of_its_value(runs, i);
    }
    *is_thinned |= distinct > limit;
    GArray *points = g_array_new(FALSE, FALSE, sizeof(Point));
    Point point = {runs.items[0].value, 0, NAN, NAN, NULL};
    g_array_append_val(points, point);
    for (size_t i = 0; i < runs.count; i++) {
        double share = (double)(i + 1) / (double)runs.count;
        if (is_last_of_its_value(runs, i) &&
            (distinct <= limit || point.y == 0 || floor(share * limit) > floor(point.y * limit))) {
            point.x = runs.items[i].value;
            point.y = share;
            g_array_append_val(points, point);
        }
    }
    return points;
}
