#include "plot/plot_words.h"

#include "results/cell_table.h"

const char *plot_words_metric(Metric metric)
{
    static const char *const TITLES[METRIC_COUNT] = {
        [METRIC_PARTITIONS] = "Partitions owned",
        [METRIC_IDLE] = "Idle members",
        [METRIC_IMBALANCE] = "Imbalance",
        [METRIC_TOPIC_SPREAD] = "Topic spread",
        [METRIC_MOVED] = "Partitions moved",
        [METRIC_REVOKED] = "Partitions revoked",
        [METRIC_CROSS_RACK] = "Cross-rack partitions",
        [METRIC_LOAD_IMBALANCE] = "Load imbalance",
        [METRIC_ASSIGN_NS] = "Assignor runtime",
        [METRIC_REMOTE_SHARE_LEADER] = "Cross-zone reads from leaders",
        [METRIC_REMOTE_SHARE_NEAREST] = "Cross-zone reads from the nearest replica",
        [METRIC_IDLE_WORKERS] = "Idle pods",
        [METRIC_WORKER_IMBALANCE] = "Imbalance between pods",
        [METRIC_WORKER_UTILISATION] = "Load of the busiest pod",
    };
    g_autofree char *label = g_strdup(METRIC_COLUMNS[metric].label);
    label[0] = g_ascii_toupper(label[0]);
    return TITLES[metric] ? TITLES[metric] : g_intern_string(label);
}

/* The axis's one value, or NULL if it has several. */
static const char *sole_value(const PlotData *data, PlotAxis axis)
{
    const Bins *bins = data->bins;
    if (bins->parting & ~data->varying & AXIS_BIT(axis)) {
        return bin_value(bins, bins->all->pdata[0], axis);
    }
    return axis < CELL_AXIS_COUNT && bins->values[axis]->len == 1 ? bins->values[axis]->pdata[0]
                                                                  : NULL;
}

char *plot_words_title(const PlotData *data)
{
    const char *shape = sole_value(data, KEY_SHAPE);
    return g_strconcat(plot_words_metric(data->spec->y), data->spec->cumulative ? " so far" : "",
                       shape ? ": " : "", shape, NULL);
}

const char *plot_words_y(const PlotData *data)
{
    const PlotSpec *spec = data->spec;
    const MetricColumn *column = &METRIC_COLUMNS[spec->y];
    g_autoptr(GString) label = g_string_new(column->label);
    g_string_append(label, spec->cumulative ? " so far" : "");
    if (spec->relative_to) {
        g_string_append_printf(label, ", relative to %s", spec->relative_to);
    } else if (column->unit_name && !g_str_equal(column->unit_name, column->label)) {
        g_string_append_printf(label, " (%s)", column->unit_name);
    }
    return g_intern_string(label->str);
}

/* What `consumers` counts. */
static const char *consumer_noun(const PlotData *data)
{
    const Spool *spool = stored_rows_for(data->bins->rows, data->spec);
    return spool->measured & METRIC_BIT(METRIC_WORKER_IMBALANCE) ? "pod" : "consumer";
}

const char *plot_words_axis(const PlotData *data, PlotAxis axis)
{
    static const char *const LABELS[AXIS_COUNT] = {[KEY_TOPIC_SIZE] = "partitions in each topic",
                                                   [KEY_TRAFFIC_SCALE] = "traffic scale",
                                                   [AXIS_LABEL] = "result",
                                                   [AXIS_STEP] = "joins and leaves so far"};
    if (axis != KEY_CONSUMERS) {
        return axis == AXIS_NONE ? "" : LABELS[axis] ? LABELS[axis] : plot_axis_name(axis);
    }
    g_autofree char *label = g_strconcat(consumer_noun(data), "s",
                                         data->bins->is_resized ? " before the event" : "", NULL);
    return g_intern_string(label);
}

const char *plot_words_unit(const PlotData *data, PlotAxis axis)
{
    if (axis == KEY_TOPIC_SIZE || axis == KEY_TRAFFIC_SCALE) {
        return axis == KEY_TOPIC_SIZE ? " partitions a topic" : "× traffic";
    }
    g_autofree char *unit = axis == KEY_CONSUMERS     ? g_strdup_printf(" %ss", consumer_noun(data))
                            : axis == AXIS_STEP       ? g_strdup(" steps")
                            : axis >= CELL_AXIS_COUNT ? g_strconcat(" ", plot_axis_name(axis), NULL)
                                                      : g_strdup("");
    return g_intern_string(unit);
}

static char *value_label(const PlotData *data, PlotAxis axis, const char *value)
{
    static const char *const NOUNS[AXIS_COUNT] = {
        [AXIS_MEMBERS] = "member", [AXIS_PARTITIONS] = "partition", [AXIS_TOPICS] = "topic"};
    const char *noun = axis == KEY_CONSUMERS ? consumer_noun(data) : NOUNS[axis];
    if (noun) {
        return g_strdup(amount_of(g_ascii_strtod(value, NULL), noun).text);
    }
    return axis < KEY_COUNT ? key_label((Key)axis, value)
                            : g_strconcat(axis == AXIS_STEP ? "step " : "", value, NULL);
}

static void append_part(GString *text, const char *part)
{
    g_string_append_printf(text, "%s%s", text->len && *part ? " · " : "", part);
}

char *plot_words_place(const PlotData *data, const Bin *bin, AxisSet axes)
{
    GString *text = g_string_new(NULL);
    for (const PlotAxis *axis = AXIS_ORDER; axis < AXIS_ORDER + AXIS_COUNT; axis++) {
        if (axes & AXIS_BIT(*axis)) {
            g_autofree char *label = value_label(data, *axis, bin_value(data->bins, bin, *axis));
            append_part(text, label);
        }
    }
    return g_string_free(text, FALSE);
}

char *plot_words_shape(const char *description, bool is_resized)
{
    g_autoptr(GRegex) sizes = g_regex_new("^(\\d+ topics?)(?: of |, with )[^;]*", 0, 0, NULL);
    return is_resized ? g_regex_replace(sizes, description, -1, 0, "\\1", 0, NULL)
                      : g_strdup(description);
}

/* "" unless there is one shape, which all of the results describe alike. */
static char *describe_shape(const PlotData *data)
{
    const StoredRows *rows = data->bins->rows;
    const char *shape = sole_value(data, KEY_SHAPE);
    const char *description = NULL;
    for (guint i = 0; shape && i < rows->manifests->len; i++) {
        const char *own = notes_find(((const Manifest *)rows->manifests->pdata[i])->shapes, shape);
        if (own && description && !g_str_equal(own, description)) {
            return g_strdup("");
        }
        description = own ? own : description;
    }
    return plot_words_shape(description ? description : "",
                            g_strcmp0(sole_value(data, KEY_TOPIC_SIZE), "") != 0);
}

/* A value that the whole sweep has goes without saying, but for the few that a reader needs. */
static bool is_worth_saying(const PlotData *data, PlotAxis axis, const char *value)
{
    if (axis == KEY_SHAPE) {
        return data->spec->title != NULL;
    }
    return axis >= CELL_AXIS_COUNT || axis == KEY_EVENT || axis == KEY_CONSUMERS ||
           axis == KEY_ASSIGNOR || axis == KEY_TOPIC_SIZE || g_str_equal(value, "static") ||
           (axis != AXIS_ALGORITHM && data->bins->rows->levels[axis]->len > 1);
}

char *plot_words_scope(const PlotData *data, AxisSet shown)
{
    g_autofree char *shape = describe_shape(data);
    GString *text = g_string_new(shape);
    for (const PlotAxis *axis = AXIS_ORDER; axis < AXIS_ORDER + AXIS_COUNT; axis++) {
        const char *value = shown & AXIS_BIT(*axis) ? NULL : sole_value(data, *axis);
        const GPtrArray *filter = data->spec->where[*axis];
        bool is_hidden = data->varying & ~(shown | data->panel_axes) & AXIS_BIT(*axis);
        g_autofree char *values = NULL;
        g_autofree char *part = NULL;
        if (value && is_worth_saying(data, *axis, value)) {
            part = value_label(data, *axis, value);
        } else if (is_hidden && *axis == KEY_SHAPE) {
            values = bins_list_values(data->bins, data->bins->all, *axis, 4);
            part = g_strconcat("shapes ", values, NULL);
        } else if (filter && !value && !(data->bins->parting & AXIS_BIT(*axis))) {
            values = words_list(filter, 4);
            part = g_strdup_printf("%s: %s", plot_axis_name(*axis), values);
        }
        append_part(text, part ? part : "");
    }
    return g_string_free(g_string_append(text, text->len ? "." : ""), FALSE);
}

static char *describe_runs(const PlotData *data)
{
    g_autoptr(GPtrArray) parts = words_new();
    words_add(parts, "%s", data->seeds > 0 ? amount_of(data->seeds, "seed").text : "seeds");
    for (const PlotAxis *axis = AXIS_ORDER; axis < AXIS_ORDER + AXIS_COUNT; axis++) {
        static const char *const PLURALS[AXIS_COUNT] = {[KEY_TOPIC_SIZE] = "topic sizes",
                                                        [KEY_TRAFFIC_SCALE] = "traffic scales",
                                                        [KEY_CONSUMERS] = "group sizes",
                                                        [KEY_SETTINGS] = "settings",
                                                        [AXIS_LABEL] = "results"};
        if (data->bins->pooled & AXIS_BIT(*axis)) {
            words_add(parts, PLURALS[*axis] ? "%s" : "%ss",
                      PLURALS[*axis] ? PLURALS[*axis] : plot_axis_name(*axis));
        }
    }
    return words_list(parts, AXIS_COUNT + 1);
}

char *plot_words_method(const PlotData *data, const char *bands)
{
    static const char *const STATS[] = {[STAT_MEAN] = "Mean",
                                        [STAT_P50] = "Median",
                                        [STAT_P95] = "95th percentile",
                                        [STAT_MAX] = "Highest"};
    static const char *const BANDS[] = {[BAND_CI] = "95% confidence interval",
                                        [BAND_RANGE] = "lowest to highest",
                                        [BAND_P05_P95] = "5th to 95th percentile"};
    const PlotSpec *spec = data->spec;
    g_autofree char *runs = describe_runs(data);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s over %s",
                    spec->kind == PLOT_BOX    ? "Median and quartiles"
                    : spec->kind == PLOT_ECDF ? "Distribution"
                                              : STATS[data->stat],
                    runs);
    if (spec->relative_to) {
        g_string_append_printf(text, ", divided by that of %s", spec->relative_to);
    }
    if (data->band != BAND_NONE) {
        g_string_append_printf(text, "; %s: %s%s", bands, BANDS[data->band],
                               spec->relative_to ? " from paired seeds" : "");
    }
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

void plot_words_append(GString *text, const char *sentence)
{
    g_string_append_printf(text, "%s%s", text->len && *sentence ? " " : "", sentence);
}
