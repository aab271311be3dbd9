#include "chart/plot.h"

#include <math.h>

#include "chart/preamble.h"

enum {
    MAX_TITLE_LINES = 3,
    MAX_SUBTITLE_LINES = 8,
    MAX_LABEL_LINES = 3,
    PANEL_TITLE_GAP = 8, /* Between one and the next. */
};

static const Plotter *const PLOTTERS[] = {
    [CHART_LINES] = &LINE_PLOTTER,        [CHART_STEPS] = &LINE_PLOTTER,
    [CHART_COLUMNS] = &COLUMN_PLOTTER,    [CHART_BARS] = &BAR_PLOTTER,
    [CHART_HEAT_MAP] = &HEAT_MAP_PLOTTER, [CHART_RATIOS] = &RATIO_PLOTTER,
    [CHART_TIMELINE] = &TIMELINE_PLOTTER, [CHART_SCORECARD] = &SCORECARD_PLOTTER,
    [CHART_STRIPS] = &STRIP_PLOTTER,
};

/* A chart on paper has less room to spend than one on a screen. */
typedef struct {
    double margin;
    double gap; /* After the heading, and after a panel's title. */
    Lettering title, subtitle, panel_title, label;
} Spacing;

static const Spacing ON_SCREEN = {CHART_MARGIN,
                                  6,
                                  {"left", 17, COLOUR_INK, .bold = true},
                                  {"left", 12, COLOUR_MUTED, .bold = false},
                                  {"left", 12, COLOUR_INK, .bold = true},
                                  {"center", 12, COLOUR_MUTED, .bold = false}};
static const Spacing ON_PAPER = {3,
                                 3,
                                 {"left", 13, COLOUR_INK, .bold = true},
                                 {"left", 11, COLOUR_MUTED, .bold = false},
                                 {"left", 11, COLOUR_INK, .bold = true},
                                 {"center", 11, COLOUR_INK, .bold = false}};

/* Where the panels go. On a screen each row has the axes' labels, and on paper all share them. */
typedef struct {
    const Chart *chart;
    const Plotter *plotter;
    const Spacing *spacing;
    int columns, rows;
    double top;  /* Of the first row's titles. */
    double left; /* Of the first column. */
    double slot_width, slot_height;
    Insets insets;
    double title_height;
    double below; /* The height of the label under the panels, and the width of the one beside. */
    double beside;
} Grid;

guint plot_most_series(const Chart *chart)
{
    guint most = 1;
    for (guint p = 0; p < chart->panels->len; p++) {
        most = MAX(most, ((const Panel *)chart->panels->pdata[p])->series->len);
    }
    return most;
}

static char *label_of(const Axis *axis)
{
    return g_strconcat(axis->label, axis->log ? ", log scale" : "", NULL);
}

void plot_x_label(GnuplotScript *script, const Axis *axis, Box frame)
{
    g_autofree char *label = label_of(axis);
    gnuplot_text(script, frame.left + frame.width / 2, frame.top + frame.height + 34,
                 ON_SCREEN.label, frame.width + 80, label);
}

static char *label_below(const Chart *chart)
{
    AxisLabels labels = PLOTTERS[chart->kind]->labels;
    return labels == LABELS_NONE ? g_strdup("")
           : labels == LABELS_X_AND_KEY
               ? g_strdup(chart->x.label)
               : label_of(labels == LABELS_Y_BELOW ? &chart->y : &chart->x);
}

static char *label_beside(const Chart *chart)
{
    AxisLabels labels = PLOTTERS[chart->kind]->labels;
    bool has_key = labels == LABELS_X_AND_KEY && chart->grades->len == 0;
    return labels == LABELS_X_AND_Y || has_key ? label_of(&chart->y) : g_strdup("");
}

/* Writes lines from the area's top, unless the script is NULL. Returns their height. */
static double write_lines(GnuplotScript *script, Box area, Lettering lettering, int max_lines,
                          const char *text)
{
    if (script) {
        gnuplot_paragraph(script, area.left, area.top + lettering_line_height(lettering) / 2,
                          lettering, area.width, max_lines, text);
    }
    return lettering_height(lettering, text, area.width, max_lines);
}

/* The title, the subtitle and the legend. Returns the y at which they end. */
static double write_heading(GnuplotScript *script, const Chart *chart, const Spacing *spacing)
{
    Box area = {spacing->margin, fmin(spacing->margin, 13), chart->width - 2 * spacing->margin, 0};
    area.top += write_lines(script, area, spacing->title, MAX_TITLE_LINES, chart->title);
    area.top += spacing->gap / 2;
    area.top += write_lines(script, area, spacing->subtitle, MAX_SUBTITLE_LINES, chart->subtitle);
    area.top += *chart->title || *chart->subtitle ? spacing->gap : 0;
    area.top += legend_write(script, chart, PLOTTERS[chart->kind]->legend, area);
    return area.top + (chart->height > 0 ? 0 : spacing->gap);
}

static double title_room(const Grid *grid)
{
    return grid->slot_width - grid->insets.left - (grid->columns > 1 ? PANEL_TITLE_GAP : 0);
}

static double title_height(const Grid *grid)
{
    double most = 0;
    for (guint p = 0; p < grid->chart->panels->len; p++) {
        const Panel *panel = grid->chart->panels->pdata[p];
        most = fmax(most, lettering_height(grid->spacing->panel_title, panel->title,
                                           title_room(grid), MAX_TITLE_LINES));
    }
    return most + (most > 0 ? grid->spacing->gap : 0);
}

/* The length that the upright label may take. */
static double room_beside(const Grid *grid)
{
    const Chart *chart = grid->chart;
    return chart->height > 0 ? chart->height - grid->top - grid->spacing->margin
                             : grid->plotter->slot_height(chart, grid->columns) + 30;
}

static double room_below(const Grid *grid)
{
    const Chart *chart = grid->chart;
    return chart->height > 0 ? chart->width - 2 * grid->spacing->margin : grid->slot_width;
}

static Grid grid_of(const Chart *chart, int columns)
{
    const Plotter *plotter = PLOTTERS[chart->kind];
    const Spacing *spacing = chart->height > 0 ? &ON_PAPER : &ON_SCREEN;
    Grid grid = {chart,
                 plotter,
                 spacing,
                 columns,
                 .rows = ((int)chart->panels->len + columns - 1) / columns,
                 .top = write_heading(NULL, chart, spacing)};
    g_autofree char *beside = label_beside(chart);
    g_autofree char *below = label_below(chart);
    grid.beside = lettering_height(spacing->label, beside, room_beside(&grid), MAX_LABEL_LINES);
    double taken = spacing->margin + grid.beside + (plotter->gutter ? plotter->gutter(chart) : 0);
    grid.left = taken - (plotter->labels == LABELS_X_AND_KEY ? grid.beside : 0);
    grid.slot_width = (chart->width - spacing->margin - taken) / columns;
    grid.insets = plotter->insets(chart, grid.slot_width);
    grid.title_height = title_height(&grid);
    grid.below = lettering_height(spacing->label, below, room_below(&grid), MAX_LABEL_LINES);
    double height = chart->height - grid.top - plotter->footer - grid.below - spacing->margin;
    grid.slot_height = chart->height > 0 ? height / grid.rows - grid.title_height
                                         : plotter->slot_height(chart, columns);
    return grid;
}

static double row_pitch(const Grid *grid)
{
    bool own_label = grid->chart->height == 0 && grid->plotter->labels != LABELS_NONE;
    return grid->title_height + grid->slot_height + (own_label ? grid->below + 14 : 0);
}

static Slot slot_at(const Grid *grid, int index)
{
    int row = index / grid->columns;
    int column = index % grid->columns;
    Box box = {grid->left + column * grid->slot_width,
               grid->top + row * row_pitch(grid) + grid->title_height, grid->slot_width,
               grid->slot_height};
    Insets insets = grid->insets;
    Box frame = {box.left + insets.left, box.top + insets.top,
                 box.width - insets.left - insets.right, box.height - insets.top - insets.bottom};
    return (Slot){box, frame, column == 0};
}

/* A title that loses letters may read the same as another, so such a grid is a last resort. */
static bool titles_fit(const Grid *grid)
{
    for (guint p = 0; p < grid->chart->panels->len; p++) {
        const Panel *panel = grid->chart->panels->pdata[p];
        if (!lettering_fits(grid->spacing->panel_title, panel->title, title_room(grid),
                            MAX_TITLE_LINES)) {
            return false;
        }
    }
    return true;
}

static double room_in(const Grid *grid)
{
    if (!grid->plotter->least_frame) {
        return grid->slot_height / grid->plotter->slot_height(grid->chart, grid->columns);
    }
    Box frame = slot_at(grid, 0).frame;
    Box least = grid->plotter->least_frame(grid->chart);
    double room = fmin(frame.width / least.width, frame.height / least.height);
    return titles_fit(grid) ? room : fmin(room, 1);
}

static Grid best_grid(const Chart *chart)
{
    const Plotter *plotter = PLOTTERS[chart->kind];
    int count = (int)chart->panels->len;
    Grid best = grid_of(chart, MIN(count == 4 ? 2 : count, plotter->max_columns(chart)));
    bool is_free = plotter->least_frame && (chart->height > 0 || room_in(&best) < 1);
    for (int columns = 1; is_free && columns <= MIN(count, 8); columns++) {
        Grid grid = grid_of(chart, columns);
        best = room_in(&grid) > room_in(&best) ? grid : best;
    }
    return best;
}

double plot_room(const Chart *chart)
{
    Grid grid = best_grid(chart);
    return room_in(&grid);
}

/* The middle of a text of that length, as near to `wanted` as keeps it between the ends. */
static double centre_within(double wanted, double length, double from, double to)
{
    double half = fmin(length, to - from) / 2;
    return CLAMP(wanted, from + half, to - half);
}

/* Under the frames of the slots from `first` to `last`. */
static void write_label_below(GnuplotScript *script, const Grid *grid, Slot first, Slot last,
                              double top)
{
    const Spacing *spacing = grid->spacing;
    g_autofree char *label = label_below(grid->chart);
    double length = fmin(lettering_width(spacing->label, label), room_below(grid));
    double x = centre_within((first.frame.left + last.frame.left + last.frame.width) / 2, length,
                             spacing->margin, grid->chart->width - spacing->margin);
    write_lines(script, (Box){x, top, room_below(grid), 0}, spacing->label, MAX_LABEL_LINES, label);
}

static void write_label_beside(GnuplotScript *script, const Grid *grid, Slot first, Slot last)
{
    const Chart *chart = grid->chart;
    Lettering lettering = grid->spacing->label;
    lettering.upright = true;
    g_autofree char *label = label_beside(chart);
    double x = grid->plotter->labels == LABELS_X_AND_KEY
                   ? chart->width - grid->spacing->margin - grid->beside
                   : grid->spacing->margin;
    double y = (first.frame.top + last.frame.top + last.frame.height) / 2;
    if (chart->height > 0) {
        y = centre_within(y, lettering_width(lettering, label), grid->top,
                          grid->top + room_beside(grid));
    }
    gnuplot_paragraph(script, x + lettering.size / 2, y, lettering, room_beside(grid),
                      MAX_LABEL_LINES, label);
}

static void write_labels(GnuplotScript *script, const Grid *grid)
{
    int count = (int)grid->chart->panels->len;
    Slot first = slot_at(grid, 0);
    Slot last = slot_at(grid, count - 1);
    if (grid->chart->height > 0) {
        write_label_beside(script, grid, first, last);
        write_label_below(script, grid, first, slot_at(grid, grid->columns - 1),
                          last.box.top + last.box.height);
        return;
    }
    for (int p = 0; p < count; p++) {
        Slot slot = slot_at(grid, p);
        write_label_below(script, grid, slot, slot, slot.box.top + slot.box.height + 3);
        if (slot.first_in_row) {
            write_label_beside(script, grid, slot, slot);
        }
    }
}

static void write_panel(GnuplotScript *script, const Grid *grid, int index)
{
    const Panel *panel = grid->chart->panels->pdata[index];
    Slot slot = slot_at(grid, index);
    Lettering lettering = grid->spacing->panel_title;
    double height = lettering_height(lettering, panel->title, title_room(grid), MAX_TITLE_LINES);
    gnuplot_say(script, "\n# Panel %d\n", index + 1);
    write_lines(
        script,
        (Box){slot.frame.left, slot.box.top - grid->spacing->gap - height, title_room(grid), 0},
        lettering, MAX_TITLE_LINES, panel->title);
    grid->plotter->plot(script, grid->chart, panel, slot);
}

void plot_chart(const Chart *chart, const char *name, const char *format, GString *commands,
                GString *csv)
{
    g_autoptr(GString) body = g_string_new("# The title, the legend and the axes' labels\n");
    g_autoptr(GString) layers = g_string_new(NULL);
    GnuplotScript script = {chart, body, g_string_append(csv, CHART_CSV_HEADER), layers, 1};
    Grid grid = best_grid(chart);
    write_heading(&script, chart, grid.spacing);
    write_labels(&script, &grid);
    for (int p = 0; p < (int)chart->panels->len; p++) {
        write_panel(&script, &grid, p);
    }
    double needed = ceil(grid.top + grid.rows * row_pitch(&grid) + grid.plotter->footer);
    preamble_write(commands, chart, name, format, chart->height > 0 ? chart->height : needed,
                   body->str);
}
