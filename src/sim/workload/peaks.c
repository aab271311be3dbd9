#include "sim/workload/peaks.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "sim/workload/traffic.h"

enum {
    RIVALS_TRIED = 64, /* A moment that so many busier ones do not outdo is kept. */
};

static Peaks *peaks_new(int32_t count, const int32_t *moments, const int32_t *first, int32_t topics)
{
    size_t width = first[topics];
    int32_t blocks = (count + MOMENTS_IN_BLOCK - 1) / MOMENTS_IN_BLOCK;
    Peaks *peaks = g_atomic_rc_box_new(Peaks);
    *peaks = (Peaks){.count = count,
                     .blocks = blocks,
                     .topics = topics,
                     .first = g_memdup2(first, (topics + 1) * sizeof *first),
                     .moments = g_memdup2(moments, count * sizeof *moments),
                     .rates = g_new(double, width *count),
                     .block_rates = g_new0(double, width *blocks),
                     .highest = g_new0(double, width)};
    return peaks;
}

static void store_row(Peaks *peaks, int32_t place, const double *row)
{
    for (size_t column = 0; column < (size_t)peaks->first[peaks->topics]; column++) {
        double *of_block = &peaks->block_rates[column * peaks->blocks + place / MOMENTS_IN_BLOCK];
        peaks->rates[column * peaks->count + place] = row[column];
        *of_block = fmax(*of_block, row[column]);
        peaks->highest[column] = fmax(peaks->highest[column], row[column]);
    }
}

static bool is_outdone(const RateSeries *series, int32_t moment, const int32_t *rivals,
                       int32_t count)
{
    const double *row = rate_series_row(series, moment);
    for (int32_t r = 0; r < MIN(count, RIVALS_TRIED); r++) {
        const double *rival = rate_series_row(series, rivals[r]);
        int32_t column = 0;
        while (column < series->width && row[column] <= rival[column]) {
            column++;
        }
        if (column == series->width) {
            return true;
        }
    }
    return false;
}

Peaks *peaks_of(const RateSeries *series)
{
    g_autofree double *quietness = g_new(double, series->moments);
    for (int32_t moment = 0; moment < series->moments; moment++) {
        quietness[moment] = -gsl_stats_mean(rate_series_row(series, moment), 1, series->width);
    }
    g_autofree size_t *order = g_new(size_t, series->moments);
    gsl_sort_index(order, quietness, 1, series->moments);
    g_autofree int32_t *kept = g_new(int32_t, series->moments);
    int32_t count = 0;
    for (int32_t i = 0; i < series->moments; i++) {
        kept[count] = (int32_t)order[i];
        count += !is_outdone(series, kept[count], kept, count);
    }
    Peaks *peaks = count > 1 ? peaks_new(count, kept, series->first, series->topics) : NULL;
    for (int32_t place = 0; peaks && place < count; place++) {
        store_row(peaks, place, rate_series_row(series, kept[place]));
    }
    return peaks;
}

Peaks *peaks_reshaped(const Peaks *peaks, const int32_t *sizes, const bool *evened)
{
    g_autofree int32_t *first = g_new0(int32_t, peaks->topics + 1);
    for (int32_t t = 0; t < peaks->topics; t++) {
        first[t + 1] = first[t] + sizes[t];
    }
    Peaks *reshaped = peaks_new(peaks->count, peaks->moments, first, peaks->topics);
    g_autofree double *old = g_new(double, peaks->first[peaks->topics]);
    g_autofree double *row = g_new0(double, first[peaks->topics]);
    for (int32_t place = 0; place < peaks->count; place++) {
        for (int32_t t = 0; t < peaks->topics; t++) {
            int32_t size = peaks->first[t + 1] - peaks->first[t];
            Traffic total = {0};
            for (int32_t p = 0; p < size; p++) {
                total.rate += old[p] = peaks_rate(peaks, peaks->first[t] + p, place);
            }
            if (evened && evened[t]) {
                traffic_spread(&total, 0, row + first[t], sizes[t]);
            } else {
                traffic_resize(old, size, row + first[t], sizes[t]);
            }
        }
        store_row(reshaped, place, row);
    }
    return reshaped;
}

Peaks *peaks_ref(Peaks *peaks)
{
    return g_atomic_rc_box_acquire(peaks);
}

static void clear(void *data)
{
    Peaks *peaks = data;
    g_free(peaks->first);
    g_free(peaks->moments);
    g_free(peaks->rates);
    g_free(peaks->block_rates);
    g_free(peaks->highest);
}

void peaks_unref(Peaks *peaks)
{
    g_atomic_rc_box_release_full(peaks, clear);
}

/* What the sum would be if each column had its highest rate of the block at the same moment. */
static double bound_block(const Peaks *peaks, const WeighedColumn *columns, int32_t count,
                          int32_t block)
{
    double bound = 0;
    for (const WeighedColumn *each = columns; each < columns + count; each++) {
        bound += each->weight * peaks->block_rates[(size_t)each->column * peaks->blocks + block];
    }
    return bound;
}

int32_t peaks_raise(const Peaks *peaks, const WeighedColumn *columns, int32_t count, double *most)
{
    int32_t found = -1;
    for (int32_t block = 0; block < peaks->blocks; block++) {
        if (bound_block(peaks, columns, count, block) <= *most) {
            continue;
        }
        int32_t from = block * MOMENTS_IN_BLOCK;
        int32_t length = MIN(MOMENTS_IN_BLOCK, peaks->count - from);
        double sums[MOMENTS_IN_BLOCK] = {0};
        for (const WeighedColumn *each = columns; each < columns + count; each++) {
            for (int32_t i = 0; i < length; i++) {
                sums[i] += each->weight * peaks_rate(peaks, each->column, from + i);
            }
        }
        for (int32_t i = 0; i < length; i++) {
            found = sums[i] > *most ? from + i : found;
            *most = MAX(*most, sums[i]);
        }
    }
    return found;
}
