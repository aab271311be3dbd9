/* The schedules of KEDA's cron trigger: five fields, for the minute, hour, day, month and weekday.
 */
#ifndef SIM_WORKLOAD_CRON_H
#define SIM_WORKLOAD_CRON_H

#include <stdint.h>

#include "io/fault.h"

typedef enum {
    CRON_MINUTE,
    CRON_HOUR,
    CRON_DAY,
    CRON_MONTH,
    CRON_WEEKDAY,
    CRON_FIELD_COUNT,
} CronField;

typedef struct {
    uint64_t allowed[CRON_FIELD_COUNT]; /* A bit for each value. */
    bool either_day; /* Both the day and the weekday are restricted, so matching one is enough. */
} CronSchedule;

bool cron_parse(const char *text, CronSchedule *schedule, GError **error);

/* The first Unix time after `after` that is on the schedule; infinite if none is for years. */
double cron_next(const CronSchedule *schedule, GTimeZone *zone, double after);

/* The zone of a name such as Europe/Berlin, which lasts as long as the program; or NULL. */
GTimeZone *cron_zone_named(const char *name);

#endif
