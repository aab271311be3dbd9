#include "config/plot_spec.h"

#include <math.h>
#include <string.h>

#include "config/yaml/values.h"

enum {
    LEAST_PAPER_MM = 30,
    MOST_PAPER_MM = 600,
    MAX_CHOICES_SHOWN = 30,
};

const char *plot_axis_name(PlotAxis axis)
{
    static const char *const NAMES[AXIS_COUNT] = {
        [AXIS_LABEL] = "label",     [AXIS_ALGORITHM] = "algorithm",
        [AXIS_MEMBERS] = "members", [AXIS_PARTITIONS] = "partitions",
        [AXIS_TOPICS] = "topics",   [AXIS_STEP] = "step"};
    return axis < KEY_COUNT ? KEY_NAMES[axis] : NAMES[axis];
}

bool plot_axis_is_numeric(PlotAxis axis)
{
    return axis == KEY_CONSUMERS || axis == KEY_TOPIC_SIZE || axis == KEY_TRAFFIC_SCALE ||
           axis >= CELL_AXIS_COUNT;
}

/* The names end in NULL. A near miss gets all of the choices too, as nothing else lists them. */
static bool find_name(const Node *place, const char *noun, const char *text,
                      const char *const *names, int *found, GError **error)
{
    for (*found = 0; names[*found]; (*found)++) {
        if (g_str_equal(text, names[*found])) {
            return true;
        }
    }
    g_autofree char *all = g_strjoinv(", ", (char **)names);
    return node_fail(place, error, "unknown %s \"%s\"; expected one of: %s", noun, text, all);
}

static bool read_axis(const Node *place, const char *text, PlotAxis *axis, GError **error)
{
    const char *names[AXIS_COUNT + 1] = {NULL};
    for (PlotAxis a = 0; a < AXIS_COUNT; a++) {
        names[a] = plot_axis_name(a);
    }
    return find_name(place, "axis", text, names, axis, error);
}

static bool read_axes(const Node *place, const char *text, AxisSet *axes, GError **error)
{
    g_auto(GStrv) names = g_strsplit(*text ? text : " ", ",", -1);
    for (char **name = names; *name; name++) {
        PlotAxis axis = AXIS_NONE;
        if (!read_axis(place, g_strstrip(*name), &axis, error)) {
            return false;
        }
        *axes |= AXIS_BIT(axis);
    }
    return true;
}

static bool read_metric(const Node *place, const char *text, Metric *metric, GError **error)
{
    const char *names[METRIC_COUNT + 1] = {NULL};
    for (Metric m = 0; m < METRIC_COUNT; m++) {
        names[m] = METRIC_COLUMNS[m].name;
    }
    int found = 0;
    bool known = find_name(place, "metric", text, names, &found, error);
    *metric = (Metric)found;
    return known;
}

#define READER(name)                                                                               \
    static bool name(PlotSpec *spec, G_GNUC_UNUSED const Node *place,                              \
                     G_GNUC_UNUSED const char *text, G_GNUC_UNUSED GError **error)

/* The words stand in the order of the field's enum. */
#define CHOICE_READER(field, ...)                                                                  \
    READER(read_##field)                                                                           \
    {                                                                                              \
        int found = 0;                                                                             \
        bool known =                                                                               \
            find_name(place, "choice", text, (const char *[]){__VA_ARGS__, NULL}, &found, error);  \
        spec->field = found + 1;                                                                   \
        return known;                                                                              \
    }

#define SWITCH_READER(field)                                                                       \
    READER(read_##field)                                                                           \
    {                                                                                              \
        spec->field = true;                                                                        \
        return true;                                                                               \
    }

CHOICE_READER(kind, "line", "bar", "box", "ecdf", "heat")
CHOICE_READER(stat, "mean", "p50", "p95", "max")
CHOICE_READER(band, "ci", "range", "p05-p95", "none")
CHOICE_READER(log, "x", "y", "xy", "none")
SWITCH_READER(cumulative)
SWITCH_READER(slopes)
SWITCH_READER(grey)

READER(read_y)
{
    return read_metric(place, text, &spec->y, error);
}

READER(read_guide)
{
    return read_metric(place, text, &spec->guide, error);
}

READER(read_x)
{
    return read_axis(place, text, &spec->x, error);
}

READER(read_by)
{
    return read_axis(place, text, &spec->by, error);
}

READER(read_facet)
{
    return read_axes(place, text, &spec->facet, error);
}

READER(read_over)
{
    return read_axes(place, text, &spec->over, error) &&
           (!(spec->over & DERIVED_AXES) ||
            node_fail(place, error,
                      "that axis follows from the key columns, so name one of those, such as "
                      "consumers, topic_size, shape or assignor"));
}

READER(read_relative_to)
{
    g_free(spec->relative_to);
    spec->relative_to = g_strdup(text);
    return true;
}

READER(read_title)
{
    g_free(spec->title);
    spec->title = g_strdup(text);
    return true;
}

/* A backslash makes the next character, such as a comma, a part of the value. */
READER(read_where)
{
    const char *equals = strchr(text, '=');
    if (!equals) {
        return node_fail(place, error, "expected AXIS=A,B, as in event=join,crash, not \"%s\"",
                         text);
    }
    g_autofree char *name = g_strstrip(g_strndup(text, equals - text));
    PlotAxis axis = AXIS_NONE;
    if (!read_axis(place, name, &axis, error)) {
        return false;
    }
    spec->where[axis] = spec->where[axis] ? spec->where[axis] : words_new();
    for (const char *at = equals; *at;) {
        GString *value = g_string_new(NULL);
        for (at++; *at && *at != ','; at++) {
            at += *at == '\\' && at[1];
            g_string_append_c(value, *at);
        }
        g_ptr_array_add(spec->where[axis], g_string_free(value, FALSE));
    }
    return true;
}

READER(read_size)
{
    g_auto(GStrv) parts =
        g_regex_split_simple("^(\\d+(?:\\.\\d+)?)x(\\d+(?:\\.\\d+)?)(mm|cm|in)$", text, 0, 0);
    if (g_strv_length(parts) < 4) {
        return node_fail(place, error,
                         "expected a width and height in mm, cm or in, such as 85x60mm, not \"%s\"",
                         text);
    }
    double unit = *parts[3] == 'm' ? 1 : *parts[3] == 'c' ? 10 : 25.4;
    spec->size =
        (PaperSize){unit * g_ascii_strtod(parts[1], NULL), unit * g_ascii_strtod(parts[2], NULL)};
    return (fmin(spec->size.width, spec->size.height) >= LEAST_PAPER_MM &&
            fmax(spec->size.width, spec->size.height) <= MOST_PAPER_MM) ||
           node_fail(place, error, "each side may be from %d to %d mm", LEAST_PAPER_MM,
                     MOST_PAPER_MM);
}

#define FOR_BOTH (FOR_CHARTS | FOR_TABLES)

const PlotKey PLOT_KEYS[] = {
    {"y", FOR_BOTH, "METRIC", "A column of runs.csv, such as moved or assign_ns", read_y},
    {"x", FOR_CHARTS, "AXIS", "What runs along the bottom (default consumers)", read_x},
    {"by", FOR_CHARTS, "AXIS", "A series for each of its values (default assignor)", read_by},
    {"facet", FOR_CHARTS, "AXIS,...", "A panel for each of its values", read_facet},
    {"rows", FOR_TABLES, "AXIS", "A row for each of its values (default consumers)", read_x},
    {"columns", FOR_TABLES, "AXIS", "A column for each of its values (default assignor)", read_by},
    {"over", FOR_BOTH, "AXIS,...", "Pool the runs of all of its values", read_over},
    {"where", FOR_BOTH, "AXIS=A,B", "Keep only these values; may be repeated", read_where},
    {"kind", FOR_CHARTS, "KIND", "line, bar, box, ecdf or heat", read_kind},
    {"stat", FOR_BOTH, "STAT", "mean, p50, p95 or max (default mean; for times, p50)", read_stat},
    {"band", FOR_BOTH, "BAND", "ci, range, p05-p95 or none", read_band},
    {"relative-to", FOR_BOTH, "SERIES", "Divide by this series, such as sticky", read_relative_to},
    {"cumulative", FOR_BOTH, NULL, "Sum the metric over the steps of a churn", read_cumulative},
    {"guide", FOR_CHARTS, "METRIC", "A broad grey line for this metric's lowest value", read_guide},
    {"slopes", FOR_CHARTS, NULL, "Give each line's slope on log axes", read_slopes},
    {"log", FOR_CHARTS, "AXES", "x, y, xy or none (default: as the data need)", read_log},
    {"size", FOR_CHARTS, "WxHmm", "The size on paper, such as 85x60mm", read_size},
    {"grey", FOR_CHARTS, NULL, "Use no colour", read_grey},
    {"title", FOR_CHARTS, "TEXT", "An empty one draws no title or subtitle", read_title},
    {0},
};

PlotSpec *plot_spec_new(const char *name, PlotUse use)
{
    PlotSpec *spec = g_new(PlotSpec, 1);
    *spec = (PlotSpec){g_strdup(name),
                       use,
                       METRIC_COUNT,
                       METRIC_COUNT,
                       AXIS_NONE,
                       AXIS_NONE,
                       .options = g_string_new(NULL)};
    return spec;
}

void plot_spec_free(PlotSpec *spec)
{
    for (PlotAxis axis = 0; axis < AXIS_COUNT; axis++) {
        g_clear_pointer(&spec->where[axis], g_ptr_array_unref);
    }
    g_string_free(spec->options, TRUE);
    g_free(spec->title);
    g_free(spec->relative_to);
    g_free(spec->name);
    g_free(spec);
}

static void append_word(GString *command, const char *word)
{
    bool plain = *word && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_./,:=+-")];
    g_autofree char *quoted = plain && *word != '=' ? NULL : g_shell_quote(word);
    g_string_append_printf(command, "%s%s", command->len ? " " : "", quoted ? quoted : word);
}

bool plot_spec_set(PlotSpec *spec, const char *key, const char *text, const Node *place,
                   GError **error)
{
    const PlotKey *row = PLOT_KEYS;
    while (!g_str_equal(row->name, key)) {
        row++;
    }
    g_autofree char *flag = g_strconcat("--", key, NULL);
    append_word(spec->options, flag);
    if (text) {
        append_word(spec->options, text);
    }
    Node on_command_line = node_from_flag(flag, text);
    return row->read(spec, place ? place : &on_command_line, text, error);
}

void plot_spec_keep(PlotSpec *spec, PlotAxis axis, const GPtrArray *values)
{
    g_autoptr(GString) text = g_string_new(plot_axis_name(axis));
    for (guint i = 0; i < values->len; i++) {
        g_string_append_c(text, i == 0 ? '=' : ',');
        for (const char *at = values->pdata[i]; *at; at++) {
            g_string_append_printf(text, "%s%c", strchr(",\\", *at) ? "\\" : "", *at);
        }
    }
    plot_spec_set(spec, "where", text->str, NULL, NULL);
}

AxisSet plot_spec_shown_axes(const PlotSpec *spec)
{
    return AXIS_BIT(spec->x) | AXIS_BIT(spec->by) | spec->facet;
}

bool plot_spec_reads_steps(const PlotSpec *spec)
{
    return spec->cumulative || spec->where[AXIS_STEP] ||
           (plot_spec_shown_axes(spec) | spec->over) & AXIS_BIT(AXIS_STEP);
}

PlotAxis plot_spec_series_axis(const PlotSpec *spec)
{
    bool is_taken = (plot_spec_shown_axes(spec) | spec->over) & AXIS_BIT(KEY_ASSIGNOR);
    return spec->by != AXIS_NONE || is_taken ? spec->by : KEY_ASSIGNOR;
}

/* Why the keys contradict each other, or NULL. */
static const char *find_conflict(const PlotSpec *spec)
{
    AxisSet placed = AXIS_BIT(spec->x) | AXIS_BIT(spec->by);
    bool is_spread = spec->kind == PLOT_BOX || spec->kind == PLOT_ECDF;
    bool is_lines = spec->kind == 0 || spec->kind == PLOT_LINE;
    bool has_band = spec->band != 0 && spec->band != BAND_NONE;
    const struct {
        bool holds;
        const char *text;
    } CONFLICTS[] = {
        {spec->y == METRIC_COUNT, "y is missing; it names a metric, such as imbalance or moved"},
        {spec->over & plot_spec_shown_axes(spec), "over names an axis that is also shown"},
        {spec->facet & placed, "facet names an axis that is also x or by"},
        {spec->use == FOR_TABLES && spec->x != AXIS_NONE && spec->x == spec->by,
         "rows and columns name the same axis"},
        {is_spread && (spec->stat || spec->relative_to),
         "a box or an ecdf shows every run, so it takes no stat or relative-to"},
        {spec->kind == PLOT_ECDF && spec->x != AXIS_NONE,
         "an ecdf has the metric along the bottom, so it takes no x; use by, facet or over"},
        {(spec->kind == PLOT_ECDF || spec->kind == PLOT_HEAT) && has_band,
         "an ecdf or a heat map has no band"},
        {spec->kind == PLOT_BOX && (spec->band == BAND_CI || spec->band == BAND_NONE),
         "a box's whiskers are its band, which may be range or p05-p95"},
        {spec->relative_to && has_band && spec->band != BAND_CI,
         "a ratio's band may be ci or none"},
        {spec->stat == STAT_MAX && spec->band == BAND_CI, "a max has no confidence interval"},
        {spec->guide != METRIC_COUNT && (is_spread || spec->kind == PLOT_HEAT || spec->relative_to),
         "a guide goes only with lines or bars that are not relative-to a series"},
        {spec->slopes && (!is_lines || (spec->log && spec->log != LOG_XY)),
         "slopes go only with lines on two log axes"},
        {spec->cumulative && spec->y != METRIC_COUNT && !METRIC_COLUMNS[spec->y].of_event,
         "cumulative is for what each step costs, such as moved, revoked or rebalances"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CONFLICTS); i++) {
        if (CONFLICTS[i].holds) {
            return CONFLICTS[i].text;
        }
    }
    return NULL;
}

bool plot_spec_check(const PlotSpec *spec, const Node *place, GError **error)
{
    const char *conflict = find_conflict(spec);
    return !conflict || node_fail(place, error, "%s", conflict);
}

/* NaN unless the whole text is a number. */
static double number_in(const char *text, size_t length)
{
    g_autofree char *digits = g_strstrip(g_strndup(text, length));
    char *end = NULL;
    double number = g_ascii_strtod(digits, &end);
    return *digits && !*end ? number : NAN;
}

bool plot_value_matches(PlotAxis axis, const char *wanted, const char *value)
{
    if (!plot_axis_is_numeric(axis) || !*value) {
        return g_str_equal(wanted, value) || g_str_equal(wanted + strspn(wanted, " "), value);
    }
    const char *dots = strstr(wanted, "..");
    const char *last = dots ? dots + 2 : wanted;
    double number = g_ascii_strtod(value, NULL);
    return number >= number_in(wanted, dots ? (size_t)(dots - wanted) : strlen(wanted)) &&
           number <= number_in(last, strlen(last));
}

bool plot_value_check(PlotAxis axis, const char *wanted, const GPtrArray *values, const Node *place,
                      GError **error)
{
    for (guint i = 0; i < values->len; i++) {
        if (plot_value_matches(axis, wanted, values->pdata[i])) {
            return true;
        }
    }
    if (values->len == 0 || (values->len == 1 && !*(const char *)values->pdata[0])) {
        return node_fail(place, error, "the sweep has no %s", plot_axis_name(axis));
    }
    g_autofree char *choices = words_list(values, MAX_CHOICES_SHOWN);
    return node_fail(place, error, "no %s is \"%s\"; the sweep has %s", plot_axis_name(axis),
                     wanted, choices);
}

char *plot_spec_command(const PlotSpec *spec, const char *folder, const char *file)
{
    GString *command = g_string_new(NULL);
    g_autofree char *operand = g_strconcat(*folder == '-' ? "./" : "", folder, NULL);
    append_word(command, g_get_application_name());
    append_word(command, "plot");
    append_word(command, operand);
    g_string_append_printf(command, " %s -o", spec->options->str);
    append_word(command, file);
    return g_string_free(command, FALSE);
}
