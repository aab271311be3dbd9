/* A chart as data: panels of series. A chart folder (chart_folder.h) turns it into files and
 * pictures. */
#ifndef CHART_CHART_H
#define CHART_CHART_H

#include "io/words.h"

enum {
    CHART_WIDTH = 960,
    POINTS_IN_A_NARROW_PANEL = 20,
    KEY_CHART_WIDTH = 600, /* For a chart that stands beside the text of a page's answer. */
};

typedef enum {
    MARKER_NONE,
    MARKER_SQUARE,
    MARKER_CIRCLE,
    MARKER_TRIANGLE,
    MARKER_WEDGE,
    MARKER_DIAMOND,
    MARKER_PENTAGON,
    MARKER_CROSS,
    MARKER_COUNT,
} Marker;

typedef struct {
    const char *colour; /* "#RRGGBB". */
    Marker marker;
    int variant; /* 0 is a solid line with filled markers; the others are dashed and hollow. */
    int pattern; /* gnuplot's fill pattern for a bar or a box; 0 is solid. */
    bool only_markers; /* No line joins its points. */
    bool guide;        /* A broad pale line under the others, for a yardstick such as moved_min. */
} Style;

extern const Style GUIDE_STYLE;

/* The markers in turn, and a colour and marker for a series that has none of its own. */
Marker marker_in_turn(int number);
Style style_in_turn(int number);

typedef enum {
    CHART_LINES,     /* y against x, with a band from low to high. */
    CHART_STEPS,     /* The same, but each y holds until the next x. */
    CHART_COLUMNS,   /* For each distinct x, an upright bar for each series, with a whisker. */
    CHART_BARS,      /* A bar for the first point of each series, with a whisker. x is ignored. */
    CHART_SCORECARD, /* The same without an axis, in panels side by side that share their rows. */
    CHART_HEAT_MAP,  /* A row per series, a column per distinct x, and y as the colour. */
    CHART_RATIOS,    /* A row per series: its first y as a ratio, with a whisker, and its note. */
    CHART_TIMELINE,  /* Runs against time; see plot_timeline.h. */
    CHART_STRIPS,    /* Panels stacked over one axis of hours; see plot_strips.c. */
} ChartKind;

typedef struct {
    const char *label; /* With the unit. Not copied. */
    Unit unit;
    const char *suffix; /* After each figure, such as "%". Not copied; may be NULL. */
    bool is_share;      /* 1 is written as 100%. */
    bool log;           /* Values that are not positive are then left out. */
    double base;        /* A linear y axis always includes this value. */
    bool per_panel;  /* Each panel fits its own data, where they would otherwise share a range. */
    bool per_height; /* Only panels of like height share one. For the y axis. */
    /* For an x axis: what to write at 1, 2, ... in place of numbers. Not copied; may be NULL. */
    const GPtrArray *names;
    bool every_name; /* The names have no order, so none may be left out for room. */
} Axis;

/* A value as the axis writes it: to about three figures, or in full for a tick. */
Amount axis_figure(const Axis *axis, double value);
Amount axis_tick(const Axis *axis, double value);

typedef struct {
    double x;
    double y;         /* NaN leaves a gap. */
    double low, high; /* NaN, or both equal to y, for no band. */
    const char *flag; /* A word to mark at this x, such as "timeout", or NULL. Not copied. */
} Point;

typedef struct {
    char *name; /* Series of one name share an entry in the legend. */
    Style style;
    char *note;     /* A few characters for the margin beside the line's end, or NULL. Owned. */
    bool stressed;  /* Its row of a scorecard stands out. */
    GArray *points; /* In ascending x. */
    /* In a chart of boxes, a Point for each of `points`, whose low and high end the whiskers. */
    GArray *whiskers;
    const char *tag; /* Follows the name in the picture, but not in the CSV. Not copied. */
} Series;

/* In a line chart: a ringed point, or with a NaN x a level line, or with a NaN y an upright one.
 * In a heat map: an outline round the cell at x in row y, or with a NaN y round the column. */
typedef struct {
    double x;
    double y;
    char *label;
    bool label_below; /* For a ring or a level line, where the frame has room. */
} Mark;

typedef struct {
    char *title;
    GPtrArray *series;
    GArray *marks;
} Panel;

/* In millimetres. Both are 0 for a chart that is meant for a screen. */
typedef struct {
    double width, height;
} PaperSize;

typedef struct {
    ChartKind kind;
    char *title;
    char *subtitle;
    int width;  /* In pixels. It starts as CHART_WIDTH. */
    int height; /* 0 for as much as the panels need. See chart_set_size(). */
    PaperSize paper;
    bool grey;       /* See chart_make_grey(). */
    bool boxes;      /* Bars and columns are boxes from low to high, with a line at y. */
    bool dark_bands; /* For narrow ones, such as confidence intervals. */
    Axis x;
    Axis y;
    GPtrArray *panels;
    GPtrArray *grades; /* See chart_add_grade(). Each is a Series whose one y is its limit. */
} Chart;

/* Names, titles and marks' labels are copied, and may be any text. */
Chart *chart_new(ChartKind kind, const char *title, const char *subtitle);
void chart_free(Chart *chart);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chart, chart_free)

/* Adds a sentence to the subtitle, such as one that says what the chart leaves out. */
void chart_extend_subtitle(Chart *chart, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Lays the chart out to be printed at exactly this size, with no text under 7 points. */
void chart_set_size(Chart *chart, PaperSize paper);

/* Tells the series apart by shade, dash, marker and pattern. Call it once all are added. */
void chart_make_grey(Chart *chart);

/* Gives a heat map named steps of colour, in ascending order, in place of a gradient. */
void chart_add_grade(Chart *chart, double up_to, const char *colour, const char *label);

Panel *chart_add_panel(Chart *chart, const char *title);
Series *panel_add_series(Panel *panel, const char *name, Style style);
Mark *panel_add_mark(Panel *panel, double x, double y, const char *label);
void series_add(Series *series, Point point);

static inline const Point *series_point(const Series *series, guint index)
{
    return &g_array_index(series->points, Point, index);
}

/* The name with its tag. */
char *series_label(const Series *series);

/* The distinct x of the chart's points, as ascending doubles. */
GArray *chart_columns(const Chart *chart);

#endif
