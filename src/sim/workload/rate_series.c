#include "sim/workload/rate_series.h"

#include <gsl/gsl_interp.h>
#include <math.h>
#include <string.h>

enum {
    SOME_MONDAY = 20458, /* 5 January 2026. */
};

RateSeries *rate_series_new(int32_t moments, const int32_t *first, int32_t topics)
{
    RateSeries *series = g_atomic_rc_box_new(RateSeries);
    *series = (RateSeries){.moments = moments,
                           .topics = topics,
                           .width = first[topics],
                           .first = g_memdup2(first, (topics + 1) * sizeof *first),
                           .times = g_new0(double, moments),
                           .rates = g_new0(double, (size_t)moments *first[topics]),
                           .day = SOME_MONDAY,
                           .utc_offset = NAN,
                           .labels = g_new0(char *, moments + 1)};
    return series;
}

RateSeries *rate_series_ref(RateSeries *series)
{
    return g_atomic_rc_box_acquire(series);
}

static void clear(void *data)
{
    RateSeries *series = data;
    g_free(series->first);
    g_free(series->times);
    g_free(series->rates);
    g_strfreev(series->labels);
}

void rate_series_unref(RateSeries *series)
{
    g_atomic_rc_box_release_full(series, clear);
}

void rate_series_shift(RateSeries *series, double seconds)
{
    double days = floor((series->begins + seconds) / DAY_SECONDS);
    series->day += (int32_t)days;
    series->begins += seconds - days * DAY_SECONDS;
}

int32_t rate_series_moment_at(const RateSeries *series, double time)
{
    return (int32_t)gsl_interp_bsearch(series->times, time, 0, series->moments - 1);
}

RateSeries *rate_series_like(const RateSeries *series, int32_t moments)
{
    RateSeries *like = rate_series_new(moments, series->first, series->topics);
    like->begins = series->begins;
    like->day = series->day;
    like->has_date = series->has_date;
    like->utc_offset = series->utc_offset;
    return like;
}

RateSeries *rate_series_excerpt(const RateSeries *series, double from, double to)
{
    from = fmax(from, 0);
    to = fmin(to, rate_series_length(series));
    int32_t first = rate_series_moment_at(series, from);
    int32_t steps = rate_series_moment_at(series, nextafter(to, 0)) - first + 1;
    RateSeries *part = rate_series_like(series, steps + 1);
    for (int32_t step = 1; step < steps; step++) {
        part->times[step] = series->times[first + step] - from;
    }
    part->times[steps] = to - from;
    memcpy(part->rates, rate_series_row(series, first),
           (size_t)part->moments * series->width * sizeof *part->rates);
    rate_series_shift(part, from);
    return part;
}

double rate_series_time_of_day(const RateSeries *series, int32_t minute)
{
    return fmod(60.0 * minute - series->begins + DAY_SECONDS, DAY_SECONDS);
}

double rate_series_unix_start(const RateSeries *series, GTimeZone *zone)
{
    double local = (double)series->day * DAY_SECONDS + series->begins;
    if (!isnan(series->utc_offset)) {
        return local - series->utc_offset;
    }
    gint64 time = (gint64)local;
    return local -
           g_time_zone_get_offset(zone, g_time_zone_adjust_time(zone, G_TIME_TYPE_STANDARD, &time));
}
