/* Traffic over time: a rate for each partition of a shape at each of several moments. Each rate
 * holds until the next moment, and the series ends at the last. */
#ifndef SIM_WORKLOAD_RATE_SERIES_H
#define SIM_WORKLOAD_RATE_SERIES_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    DAY_SECONDS = 86400,
};

typedef struct {
    int32_t moments;
    int32_t topics;
    int32_t width;  /* Partitions, numbered through the shape's topics in their order. */
    int32_t *first; /* The number of each topic's partition 0, and then `width`. */
    double *times;  /* Seconds, ascending from 0. */
    double *rates;  /* Records per second, a row for each moment. */
    double begins;  /* The time of day of the first moment, in seconds. */
    int32_t day;    /* Its date, in days since 1970. A Monday stands in if the source has none. */
    bool has_date;
    double utc_offset; /* Of those two, in seconds; NaN if the source names no zone. */
    char **labels;     /* Each moment as its file names it. */
} RateSeries;

/* All zero. `first` has an entry for each topic and one more, and is copied. */
RateSeries *rate_series_new(int32_t moments, const int32_t *first, int32_t topics);
RateSeries *rate_series_ref(RateSeries *series);
void rate_series_unref(RateSeries *series);

/* All zero, but with the same partitions and the same start. */
RateSeries *rate_series_like(const RateSeries *series, int32_t moments);

/* The part from `from` to `to`, in seconds, which must overlap the series. It has no labels. */
RateSeries *rate_series_excerpt(const RateSeries *series, double from, double to);

/* Moves the date and time of day of the first moment by that many seconds. */
void rate_series_shift(RateSeries *series, double seconds);

/* The moment whose rates hold at that time. */
int32_t rate_series_moment_at(const RateSeries *series, double time);

/* The first time at which the series is at that minute of the day. It may be after the end. */
double rate_series_time_of_day(const RateSeries *series, int32_t minute);

/* The first moment's Unix time. A series that names no zone is taken to be in `zone`. */
double rate_series_unix_start(const RateSeries *series, GTimeZone *zone);

static inline double rate_series_length(const RateSeries *series)
{
    return series->times[series->moments - 1];
}

static inline double *rate_series_row(const RateSeries *series, int32_t moment)
{
    return series->rates + (size_t)moment * series->width;
}

static inline double rate_series_topic(const RateSeries *series, int32_t moment, int32_t topic)
{
    double rate = 0;
    for (int32_t p = series->first[topic]; p < series->first[topic + 1]; p++) {
        rate += rate_series_row(series, moment)[p];
    }
    return rate;
}

#endif
