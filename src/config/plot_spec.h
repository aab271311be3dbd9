/* What to draw or tabulate from stored rows (docs/charts.md). One table of keys serves the options
 * of `plot` and `table`, the entries of a config's `charts`, and the report's own charts. */
#ifndef CONFIG_PLOT_SPEC_H
#define CONFIG_PLOT_SPEC_H

#include "chart/chart.h"
#include "config/yaml/node.h"
#include "results/columns.h"

/* The key columns are axes too, under their own numbers. */
typedef int PlotAxis;

enum {
    AXIS_NONE = -1,
    AXIS_LABEL = KEY_COUNT, /* Which of several results. */
    AXIS_ALGORITHM,         /* The assignor without its program. */
    CELL_AXIS_COUNT,        /* The axes from here on can differ among the rows of one cell. */
    AXIS_MEMBERS = CELL_AXIS_COUNT,
    AXIS_PARTITIONS,
    AXIS_TOPICS,
    AXIS_STEP,
    AXIS_COUNT,
};

typedef unsigned AxisSet;
#define AXIS_BIT(axis) ((PlotAxis)(axis) < 0 ? 0U : 1U << ((axis)&31))

/* These follow from the key columns, so they part the rows only where a spec names them. */
#define DERIVED_AXES                                                                               \
    (AXIS_BIT(AXIS_ALGORITHM) | AXIS_BIT(AXIS_MEMBERS) | AXIS_BIT(AXIS_PARTITIONS) |               \
     AXIS_BIT(AXIS_TOPICS))

const char *plot_axis_name(PlotAxis axis);
bool plot_axis_is_numeric(PlotAxis axis);

/* In each of these, 0 means that the spec does not say. */
typedef enum {
    PLOT_LINE = 1,
    PLOT_BAR,
    PLOT_BOX,
    PLOT_ECDF,
    PLOT_HEAT
} PlotKind;
typedef enum {
    STAT_MEAN = 1,
    STAT_P50,
    STAT_P95,
    STAT_MAX
} PlotStat;
typedef enum {
    BAND_CI = 1,
    BAND_RANGE,
    BAND_P05_P95,
    BAND_NONE
} PlotBand;
typedef enum {
    LOG_X = 1,
    LOG_Y,
    LOG_XY,
    LOG_NONE
} PlotLog;

typedef enum {
    FOR_CHARTS = 1 << 0,
    FOR_TABLES = 1 << 1,
} PlotUse;

typedef struct {
    char *name; /* Of its files. NULL on the command line. */
    PlotUse use;
    Metric y, guide; /* METRIC_COUNT for none. */
    PlotAxis x, by;  /* A table's rows and columns. */
    AxisSet facet, over;
    GPtrArray *where[AXIS_COUNT]; /* The values to keep, or NULL for all. */
    PlotKind kind;
    PlotStat stat;
    PlotBand band;
    PlotLog log;
    char *relative_to;
    char *title;
    PaperSize size;
    bool cumulative, slopes, grey;
    GString *options; /* All that was set, as words that are safe in a shell. */
} PlotSpec;

typedef struct {
    const char *name;
    PlotUse uses;
    const char *argument; /* For --help. NULL for a switch. */
    const char *help;
    bool (*read)(PlotSpec *spec, const Node *place, const char *text, GError **error);
} PlotKey;

/* Ends in a NULL name. */
extern const PlotKey PLOT_KEYS[];

PlotSpec *plot_spec_new(const char *name, PlotUse use);
void plot_spec_free(PlotSpec *spec);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PlotSpec, plot_spec_free)

/* Sets a key from its text on the command line, which is NULL for a switch. A fault names `place`,
 * or the option if that is NULL. */
bool plot_spec_set(PlotSpec *spec, const char *key, const char *text, const Node *place,
                   GError **error);

/* Sets `where` for an axis from values that may hold any character. */
void plot_spec_keep(PlotSpec *spec, PlotAxis axis, const GPtrArray *values);

/* Checks the keys against each other, once all are set. */
bool plot_spec_check(const PlotSpec *spec, const Node *place, GError **error);

/* The axes that it names, as x, by or facet. */
AxisSet plot_spec_shown_axes(const PlotSpec *spec);

/* Whether it is about churn.csv, and not runs.csv. */
bool plot_spec_reads_steps(const PlotSpec *spec);

/* The axis of the series, which is the assignor unless the spec has another use for that. */
PlotAxis plot_spec_series_axis(const PlotSpec *spec);

/* Whether one of a filter's values names this value. On a numeric axis, A..B names a range. */
bool plot_value_matches(PlotAxis axis, const char *wanted, const char *value);

/* FAULT_INPUT, with the choices, if `wanted` matches none of the axis's values. */
bool plot_value_check(PlotAxis axis, const char *wanted, const GPtrArray *values, const Node *place,
                      GError **error);

/* The command that draws it from the folder's results. */
char *plot_spec_command(const PlotSpec *spec, const char *folder, const char *file);

#endif
