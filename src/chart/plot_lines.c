/* Line charts: bands, lines and markers, with flags in lanes above and notes to the right. */
#include <math.h>
#include <string.h>

#include "chart/frame.h"
#include "chart/overlap.h"

enum {
    NOTE_INSET = 18, /* Holds the marker. */
    NOTE_ROOM = 130,
    NOTE_ROW = 14,
    RING_LABEL_OFFSET = 14,
    STRIPE_LENGTH = 10,
};

typedef struct {
    GnuplotScript *script;
    const Panel *panel;
    Box frame;
    Scale x, y;
} Plot;

static const Lettering NOTE_LETTERING = {.align = "left", .size = 11, .colour = COLOUR_INK};

static const Series *series_at(const Plot *plot, guint index)
{
    return plot->panel->series->pdata[index];
}

/* False for an index past either end. */
static bool is_drawn(const Plot *plot, const Series *series, guint index)
{
    return index < series->points->len &&
           scale_can_show(&plot->x, series_point(series, index)->x) &&
           scale_can_show(&plot->y, series_point(series, index)->y);
}

static double screen_x(const Plot *plot, double x)
{
    return plot->frame.left + scale_pixel(&plot->x, x);
}

static double screen_y(const Plot *plot, double y)
{
    return plot->frame.top + plot->frame.height - scale_pixel(&plot->y, y);
}

static double lane_place(const void *plot, G_GNUC_UNUSED guint series, const Point *point)
{
    return scale_can_show(&((const Plot *)plot)->x, point->x) ? screen_x(plot, point->x) : NAN;
}

/* What every panel makes room for, so that their frames line up. */
typedef struct {
    guint notes;
    double note_width;
    double headroom; /* For the label of an upright line, or of a ring at the very top. */
} Extras;

static Extras extras_of(const Chart *chart)
{
    Extras most = {0};
    for (guint p = 0; p < chart->panels->len; p++) {
        const Panel *panel = chart->panels->pdata[p];
        guint notes = 0;
        for (guint s = 0; s < panel->series->len; s++) {
            const char *note = ((const Series *)panel->series->pdata[s])->note;
            if (note) {
                notes++;
                most.note_width =
                    fmax(most.note_width,
                         NOTE_INSET + fmin(lettering_width(NOTE_LETTERING, note), NOTE_ROOM));
            }
        }
        for (guint m = 0; m < panel->marks->len; m++) {
            const Mark *mark = &g_array_index(panel->marks, Mark, m);
            most.headroom = isnan(mark->x) ? most.headroom : RING_LABEL_OFFSET;
        }
        most.notes = MAX(most.notes, notes);
    }
    return most;
}

static int compare_heights(const void *left, const void *right)
{
    double a = ((const Spot *)left)->y;
    double b = ((const Spot *)right)->y;
    return (a > b) - (a < b);
}

/* Each note sits level with the end of its line, or as near as the other notes allow. */
static void write_notes(const Plot *plot)
{
    g_autoptr(GArray) spots = g_array_new(FALSE, FALSE, sizeof(Spot));
    for (guint s = 0; s < plot->panel->series->len; s++) {
        const Series *series = series_at(plot, s);
        for (guint i = series->points->len; series->note && i-- > 0;) {
            if (is_drawn(plot, series, i)) {
                Spot spot = {.y = screen_y(plot, series_point(series, i)->y), .series = s};
                g_array_append_val(spots, spot);
                break;
            }
        }
    }
    g_array_sort(spots, compare_heights);
    double x = plot->frame.left + plot->frame.width + 8;
    double y = -INFINITY;
    for (guint i = 0; i < spots->len; i++) {
        const Spot *spot = &g_array_index(spots, Spot, i);
        const Series *series = series_at(plot, spot->series);
        double lowest = plot->frame.top + plot->frame.height - (spots->len - i - 0.5) * NOTE_ROW;
        y = fmin(fmax(spot->y, y + NOTE_ROW), lowest);
        gnuplot_marker(plot->script, x, y, series->style);
        gnuplot_text(plot->script, x + 10, y, NOTE_LETTERING, NOTE_ROOM, series->note);
    }
}

static void write_mark(const Plot *plot, const Mark *mark)
{
    const char *line = "nohead lc rgb '" COLOUR_MUTED "' lw 1.2 dt (8,6)";
    bool has_x = scale_can_show(&plot->x, mark->x);
    bool has_y = scale_can_show(&plot->y, mark->y);
    if (has_x && has_y) {
        gnuplot_say(plot->script, "set label '' at %.10g, %.10g point lc rgb '%s' lw 1 pt 6",
                    mark->x, mark->y, COLOUR_INK);
        gnuplot_say(plot->script, " ps 1.8*dot front\n");
    } else if (has_x) {
        gnuplot_say(plot->script, "set arrow from %.10g, graph 0 to %.10g, graph 1 %s\n", mark->x,
                    mark->x, line);
    } else if (has_y) {
        gnuplot_say(plot->script,
                    "set arrow from graph 0, first %.10g to graph 1, first %.10g %s\n", mark->y,
                    mark->y, line);
    }
    double x = has_x ? screen_x(plot, mark->x) : plot->frame.left + plot->frame.width;
    double y =
        has_y ? screen_y(plot, mark->y) - (has_x ? RING_LABEL_OFFSET : 8) : plot->frame.top - 5;
    bool below =
        mark->label_below && y + 2.5 * RING_LABEL_OFFSET < plot->frame.top + plot->frame.height;
    y += below ? 2 * (screen_y(plot, mark->y) - y) : 0;
    /* A falling line leaves room above to its right, and below to its left. */
    double width = lettering_width(NOTE_LETTERING, mark->label) + 5;
    bool leftward =
        below ? x - width > plot->frame.left : x + width > plot->frame.left + plot->frame.width;
    Lettering lettering = {.align = leftward ? "right" : "left", .size = 11, .colour = COLOUR_INK};
    gnuplot_text(plot->script, x + (leftward ? -5 : 5), y, lettering, plot->frame.width / 2,
                 has_x || has_y ? mark->label : "");
}

/* For each series, a letter for each point: x where it has a marker. */
static GPtrArray *choose_markers(const Plot *plot)
{
    GPtrArray *masks = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) spots = g_array_new(FALSE, FALSE, sizeof(Spot));
    bool steps = plot->script->chart->kind == CHART_STEPS;
    for (guint s = 0; s < plot->panel->series->len; s++) {
        const Series *series = series_at(plot, s);
        g_ptr_array_add(masks, g_strnfill(series->points->len, '.'));
        /* The first point of steps is only the foot of the first rise. */
        for (guint i = steps; series->style.marker != MARKER_NONE && i < series->points->len; i++) {
            const Point *point = series_point(series, i);
            if (is_drawn(plot, series, i)) {
                Spot spot = {scale_pixel(&plot->x, point->x), scale_pixel(&plot->y, point->y), s, i,
                             .needed =
                                 !is_drawn(plot, series, i - 1) && !is_drawn(plot, series, i + 1)};
                g_array_append_val(spots, spot);
            }
        }
    }
    overlap_arrange(spots, masks->len, plot->frame.width);
    for (guint i = 0; i < spots->len; i++) {
        const Spot *spot = &g_array_index(spots, Spot, i);
        ((char *)masks->pdata[spot->series])[spot->point] = spot->shown ? 'x' : '.';
    }
    return masks;
}

/* A part of a series with no gap in it. */
typedef struct {
    CsvRows rows;
    Stripe stripe;
    char *x;    /* The expression for it. */
    char *mask; /* See choose_markers(). */
    bool has_band;
    bool has_whole_band; /* Every point has both ends. */
} Stretch;

static void stretch_clear(void *stretch)
{
    g_free(((Stretch *)stretch)->x);
    g_free(((Stretch *)stretch)->mask);
}

static Stretch write_stretch(const Plot *plot, const Series *series, guint first, guint count)
{
    Stretch stretch = {gnuplot_rows(plot->script, plot->panel, series, first, count),
                       .has_whole_band = true};
    g_autofree int *places = g_new(int, count);
    for (guint i = 0; i < count; i++) {
        const Point *point = series_point(series, first + i);
        places[i] = plot->x.axis.names ? (int)point->x : 0;
        stretch.has_band |= point->low < point->high;
        stretch.has_whole_band &= point->low <= point->high;
    }
    stretch.x = plot->x.axis.names ? gnuplot_sequence(places, (int)count) : g_strdup("3");
    return stretch;
}

/* A flagged point that is not drawn still has a row in the CSV, since its lane shows it. */
static void add_stretches(const Plot *plot, const Series *series, const char *mask, Stripe stripe,
                          GArray *stretches)
{
    for (guint first = 0, end = 0; first < series->points->len; first = MAX(end, first + 1)) {
        for (end = first; is_drawn(plot, series, end);) {
            end++;
        }
        if (end > first) {
            Stretch stretch = write_stretch(plot, series, first, end - first);
            stretch.stripe = stripe;
            stretch.mask = g_strndup(mask + first, end - first);
            g_array_append_val(stretches, stretch);
        } else if (series_point(series, first)->flag) {
            gnuplot_rows(plot->script, plot->panel, series, first, 1);
        }
    }
}

/* A lone point has no area to fill, and pale greys cannot be told apart, so those get whiskers. */
static void write_band(const Plot *plot, const Stretch *stretch)
{
    const Chart *chart = plot->script->chart;
    const char *colour = stretch->rows.series->style.colour;
    const char *high = stretch->has_whole_band ? "$6" : "(valid(6) ? $6 : $4)";
    const char *low = stretch->has_whole_band ? "$5" : "(valid(5) ? $5 : $4)";
    g_autofree char *floor =
        plot->y.axis.log ? g_strdup_printf("atleast(%.10g, %s)", plot->y.from, low) : g_strdup(low);
    if (stretch->rows.count == 1 ||
        (chart->grey && stretch->rows.count <= POINTS_IN_A_NARROW_PANEL)) {
        gnuplot_layer(plot->script, stretch->rows,
                      "using %s:(%s):(0):(%s-%s) with vectors nohead lc rgb '%s' lw 0.8",
                      stretch->x, floor, high, floor, colour);
        return;
    }
    /* A log axis stretches the low side of a wide band, so they pile up and must be paler. */
    gnuplot_layer(
        plot->script, stretch->rows,
        "using %s:(%s):(%s) with filledcurves fc rgb '%s' fs transparent solid %s noborder",
        stretch->x, floor, high, colour,
        chart->dark_bands  ? "0.2"
        : plot->y.axis.log ? "0.07"
                           : "0.09");
}

static void write_markers(const Plot *plot, const Stretch *stretch)
{
    g_autofree char *options = gnuplot_marker_options(stretch->rows.series->style);
    if (!strchr(stretch->mask, '.')) {
        gnuplot_layer(plot->script, stretch->rows, "using %s:4 with points %s", stretch->x,
                      options);
    } else if (strchr(stretch->mask, 'x')) {
        gnuplot_layer(plot->script, stretch->rows,
                      "using %s:(marked('%s') ? $4 : NaN) with points %s", stretch->x,
                      stretch->mask, options);
    }
}

typedef enum {
    LAYER_BAND,
    LAYER_GUIDE,
    LAYER_FOLLOWER, /* The whole line of a series that is striped where it follows its leader. */
    LAYER_LINE,
    LAYER_MARKERS,
    LAYER_COUNT,
} Layer;

static void write_layer(const Plot *plot, Layer layer, const Stretch *stretch)
{
    GnuplotScript *script = plot->script;
    Style style = stretch->rows.series->style;
    Stripe stripe = stretch->stripe;
    const char *with = script->chart->kind == CHART_STEPS ? "steps" : "lines";
    Layer whole_line = style.guide ? LAYER_GUIDE : stripe.rank > 0 ? LAYER_FOLLOWER : LAYER_LINE;
    if (layer == LAYER_BAND && stretch->has_band) {
        write_band(plot, stretch);
    } else if (layer == whole_line && !style.only_markers) {
        g_autofree char *line = gnuplot_line_options(style);
        gnuplot_layer(script, stretch->rows, "using %s:4 with %s %s", stretch->x, with, line);
    } else if (layer == LAYER_LINE && stripe.rank > 0 && !script->chart->grey) {
        /* Each later dash is shorter, which leaves one stripe of every colour showing. */
        gnuplot_layer(script, stretch->rows, "using %s:4 with %s lc rgb '%s' lw 2*pen dt (%d,%d)",
                      stretch->x, with, style.colour, (stripe.count - stripe.rank) * STRIPE_LENGTH,
                      stripe.rank * STRIPE_LENGTH);
    } else if (layer == LAYER_MARKERS) {
        write_markers(plot, stretch);
    }
}

static void write_series(const Plot *plot)
{
    g_autoptr(GPtrArray) masks = choose_markers(plot);
    g_autofree Stripe *stripes = overlap_stripes(plot->panel, &plot->y);
    g_autoptr(GArray) stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));
    g_array_set_clear_func(stretches, stretch_clear);
    for (guint s = 0; s < plot->panel->series->len; s++) {
        add_stretches(plot, series_at(plot, s), masks->pdata[s], stripes[s], stretches);
    }
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        for (guint i = 0; i < stretches->len; i++) {
            write_layer(plot, layer, &g_array_index(stretches, Stretch, i));
        }
    }
}

static void plot_lines(GnuplotScript *script, const Chart *chart, const Panel *panel, Slot slot)
{
    Plot plot = {script, panel, slot.frame, scale_of_x(chart, panel, slot.frame.width),
                 frame_begin(script, panel, slot)};
    if (chart->x.every_name) {
        g_auto(Columns) columns = columns_of(chart);
        gnuplot_say(script, "set xrange [%g:%g]\n", plot.x.from, plot.x.to);
        columns_write_labels(script, &columns, slot.frame);
    } else {
        gnuplot_axis(script, "x", &plot.x);
    }
    slot.frame.top -= extras_of(chart).headroom;
    frame_write_lanes(script, panel, slot, lane_place, &plot);
    write_notes(&plot);
    for (guint m = 0; m < panel->marks->len; m++) {
        write_mark(&plot, &g_array_index(panel->marks, Mark, m));
    }
    write_series(&plot);
    gnuplot_end_panel(script);
}

static int max_columns(const Chart *chart)
{
    g_autoptr(GArray) xs = chart_columns(chart);
    return extras_of(chart).notes > 0 || xs->len > POINTS_IN_A_NARROW_PANEL ? 2 : 3;
}

static Insets insets(const Chart *chart, double slot_width)
{
    Extras extras = extras_of(chart);
    Insets room = frame_insets(chart);
    room.top += extras.headroom;
    room.right += extras.note_width;
    if (chart->x.every_name) {
        g_auto(Columns) columns = columns_of(chart);
        room.bottom = columns_label_height(&columns, slot_width - room.left - room.right);
    }
    return room;
}

static Box least_frame(const Chart *chart)
{
    return (Box){.width = fmax(60, chart->x.every_name ? 14.0 * chart->x.names->len : 0),
                 .height = fmax(36, extras_of(chart).notes * NOTE_ROW)};
}

static double slot_height(const Chart *chart, int columns)
{
    Insets room = insets(chart, (chart->width - 3.0 * CHART_MARGIN) / columns);
    double frame = CLAMP(0.5 * chart->width / columns, 200, chart->width < CHART_WIDTH ? 200 : 300);
    return room.top + fmax(frame, least_frame(chart).height + 1) + room.bottom;
}

const Plotter LINE_PLOTTER = {
    max_columns,  slot_height,    insets,       plot_lines,
    LEGEND_LINES, LABELS_X_AND_Y, frame_gutter, .least_frame = least_frame};
