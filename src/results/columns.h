/* The one table of the columns of runs.csv: the cell's key, seed, status, then the metrics. */
#ifndef RESULTS_COLUMNS_H
#define RESULTS_COLUMNS_H

#include "io/words.h"
#include "sim/events/outcome.h"

typedef enum {
    KEY_SHAPE,
    KEY_TOPIC_SIZE,
    KEY_TRAFFIC_SCALE,
    KEY_CONSUMERS,
    KEY_MEMBERSHIP,
    KEY_SETTINGS,
    KEY_ASSIGNOR,
    KEY_EVENT,
    KEY_COUNT,
} Key;

typedef enum {
#define METRIC(id, ...) id,
#include "results/metric_rows.h"
#undef METRIC
    METRIC_COUNT,
} Metric;

typedef uint64_t MetricSet;
#define METRIC_BIT(metric) ((MetricSet)1 << (metric))
G_STATIC_ASSERT(METRIC_COUNT + 2 <= 64);

/* Each is the sign of a change for the worse. */
typedef enum {
    BETTER_HIGHER = -1,
    BETTER_NEITHER = 0, /* The metric describes the run, and is no merit of the assignor. */
    BETTER_LOWER = 1,
} Better;

/* How a cell's seeds become one figure. */
typedef enum {
    AVERAGE_MEAN,
    AVERAGE_MEDIAN, /* For what a stopwatch measures, which has outliers. */
} Average;

/* A row of metric_rows.h. */
typedef struct {
    const char *name;
    /* NaN where the figure does not apply. */
    double (*value)(const Outcome *outcome);
    const char *label;     /* For a reader: "peak lag". */
    const char *unit_name; /* "records"; NULL if the label or `unit` says it. */
    const char *meaning;   /* One line of Markdown, for docs/reference.md. */
    Unit unit;
    bool is_share;       /* 1 is 100%. */
    double base;         /* The least that it can be, where an axis starts. */
    bool of_event;       /* It is a cost of the event, and not a state of the group after it. */
    bool may_be_endless; /* Where it applies, an empty field means "never". */
    Better better;
    Average average;
    bool is_cost;        /* It is time or memory of the assignor's, and is compared by ratios. */
    double least_margin; /* The rise in such a cost that passes, however low the threshold is. */
    bool is_erratic;     /* One stray call can move it far. */
    bool gated;          /* `gate` and `compare` judge it. */
    bool trended;        /* `trend` follows it. */
    bool required;       /* If not, it is optional: a result may lack the column. */
} MetricColumn;

extern const char *const KEY_NAMES[KEY_COUNT];
extern const char *const STATUS_NAMES[RUN_STATUS_COUNT];
extern const MetricColumn METRIC_COLUMNS[METRIC_COUNT];

#endif
