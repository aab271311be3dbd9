/* What the words of a monitoring export mean: headings, units and the names of series. */
#ifndef CONFIG_TRAFFIC_WORDING_H
#define CONFIG_TRAFFIC_WORDING_H

#include "io/fault.h"
#include "sim/workload/shape.h"

#define TRAFFIC_QUERY "max by (topic, partition) (rate(kafka_topic_partition_current_offset[5m]))"

typedef enum {
    HEADING_TOPIC,
    HEADING_PARTITION,
    HEADING_RATE,
    HEADING_SERIES, /* Its cells name a topic and a partition together. */
    HEADING_QUERY,  /* Its cells say what was measured. */
    HEADING_TIME,
    HEADING_UNIT,
    HEADING_OTHER,
} HeadingKind;

typedef struct {
    HeadingKind kind;
    double period;   /* Of a rate: 60 for "records/min"; 0 if the heading has no unit. */
    int preference;  /* Of several columns of rates, the highest is read. */
    bool below_peak; /* It is a mean or a last value. */
} Heading;

/* The compiled patterns, which a large file uses many times. */
typedef struct Wording Wording;

Wording *wording_new(void);
void wording_free(Wording *wording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Wording, wording_free)

/* For a column's heading or a label's name. */
Heading wording_heading(const Wording *wording, const char *text);

typedef struct {
    double multiplier; /* 1000 for K. */
    double period;     /* As in a Heading. */
} RateUnit;

/* Reads "K msg/s", "records per minute" or "". */
bool wording_unit(const Wording *wording, const char *text, RateUnit *unit, GError **error);

/* Reads what a metric's name, its labels or a query say of its figures. It fails if they are not
 * records in a time, and else sets the period as in a Heading. `topic` is the one that the text
 * names, or NULL. */
bool wording_metric(const Wording *wording, const char *text, const char *topic, double *period,
                    GError **error);

/* The parts of a name such as `orders-0 (msg/min)` or `metric{partition="0", topic="orders"}`. */
typedef struct {
    char *topic;
    char *partition; /* NULL for a whole topic. */
    char *unit;      /* "" if it has none. */
} SeriesName;

SeriesName wording_series(const Wording *wording, const Shape *shape, const char *name);
void series_name_clear(SeriesName *name);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SeriesName, series_name_clear)

#endif
