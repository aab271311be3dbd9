/* The times of a series, as exports and spreadsheets write them. */
#ifndef CONFIG_TRAFFIC_MOMENTS_H
#define CONFIG_TRAFFIC_MOMENTS_H

#include "io/fault.h"
#include "sim/workload/rate_series.h"

/* Sets `seconds` for each of the texts, which stand in the file's order. They count from 1970 if
 * the texts have dates, and else from some midnight, in the zone of `utc_offset`. That is NaN if
 * the texts name none. */
bool moments_read(const GPtrArray *texts, double *seconds, double *utc_offset, GError **error);
bool moment_has_date(double seconds);

/* The text itself, unless it is a Unix time: "2026-01-05 10:00:00 UTC". */
char *moment_label(const char *text, double seconds);

#endif
