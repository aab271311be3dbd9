#include <string.h>

#include "config/traffic/decimal_column.h"
#include "config/traffic/formats.h"
#include "config/traffic/samples.h"
#include "io/csv_file.h"
#include "sim/workload/traffic.h"

enum {
    LINES_SEARCHED = 100,
    BYTES_SEARCHED_IN_LINE = 1 << 16,
    LONGEST_HEADING = 2000,
};

/* What the fields of one line would be as a header. */
typedef struct {
    const Samples *samples;
    bool wide;
    unsigned kinds; /* A bit for each HeadingKind. */
    int own_series; /* Fields that name a series of one of the shape's topics. */
} HeaderTrial;

static bool try_fields(const CsvRecord *record, void *data, G_GNUC_UNUSED GError **error)
{
    HeaderTrial *trial = data;
    const Samples *samples = trial->samples;
    for (int i = 0; i < record->count; i++) {
        g_autofree char *text = g_strstrip(g_utf8_make_valid(record->fields[i], -1));
        trial->kinds |= 1U << wording_heading(samples->wording, text).kind;
        if (trial->wide && strlen(text) <= LONGEST_HEADING) {
            g_auto(SeriesName) name = wording_series(samples->wording, samples->shape, text);
            trial->own_series += shape_find_topic(samples->shape, name.topic) >= 0;
        }
    }
    return true;
}

static bool is_header(const Samples *samples, const char *line, char delimiter, bool wide)
{
    HeaderTrial trial = {samples, wide, 0, 0};
    if (strchr(line, delimiter)) {
        csv_read_text("", line, delimiter, try_fields, &trial, NULL);
    }
    unsigned essential = trial.kinds & (1U << HEADING_TOPIC | 1U << HEADING_PARTITION |
                                        1U << HEADING_RATE | 1U << HEADING_SERIES);
    bool has_time = trial.kinds & 1U << HEADING_TIME;
    return wide ? trial.own_series >= (has_time ? 1 : 2) : __builtin_popcount(essential) >= 2;
}

static char *find_header(const Samples *samples, const char *lines, char *delimiter, bool wide)
{
    const char *start = lines;
    for (int above = 0; *start && above < LINES_SEARCHED; above++) {
        size_t length = strcspn(start, "\n");
        g_autofree char *line =
            g_strndup(start, wide ? length : MIN(length, BYTES_SEARCHED_IN_LINE));
        for (const char *tried = ",;\t|"; *tried; tried++) {
            if (is_header(samples, line, *tried, wide)) {
                g_autofree char *blanks = g_strnfill(above, '\n');
                *delimiter = *tried;
                return g_strconcat(blanks, start, NULL);
            }
        }
        start += length + (start[length] == '\n');
    }
    return NULL;
}

/* Finds the header, below whatever a person or a tool has put above it. Returns the text with
 * those earlier lines emptied, or NULL if there is no header. In a wide
 * table each series has a column. */
static char *table_from_header(const Samples *samples, const char *text, char *delimiter,
                               bool *is_wide)
{
    g_autofree char *lines = g_strdelimit(g_strdup(text), strchr(text, '\n') ? "" : "\r", '\n');
    char *table = find_header(samples, lines, delimiter, false);
    char *wide = table ? NULL : find_header(samples, lines, delimiter, true);
    *is_wide = wide != NULL;
    if (table || wide) {
        return table ? table : wide;
    }
    /* A terminal lines its columns up with spaces. */
    g_autoptr(GRegex) padding = g_regex_new("(?<=\\S) {2,}", G_REGEX_RAW, 0, NULL);
    g_autofree char *tabbed = g_regex_replace_literal(padding, lines, -1, 0, "\t", 0, NULL);
    return tabbed ? find_header(samples, tabbed, delimiter, false) : NULL;
}

/* What the name of a series says about its figures. */
typedef struct {
    SampleTarget target;
    RateUnit unit;
} NamedSeries;

typedef struct {
    Samples *samples;
    char delimiter;
    bool is_wide;                /* Each series has a column. */
    int width;                   /* Of the header; 0 until it is read. */
    int position[HEADING_OTHER]; /* -1 for a column that is absent. */
    int second_time;        /* The time of day, where the date has a column of its own; or -1. */
    double period;          /* Of the rates, by their heading. */
    GArray *targets;        /* If it is wide, a NamedSeries for each column. */
    GHashTable *named;      /* If not, the NamedSeries of each name. */
    GHashTable *queries;    /* The period that each gives, once it has been checked. */
    DecimalColumn *numbers; /* A sample's rate is this number's factor until they are settled. */
} TableReader;

/* Returns the field without its spaces, no-break spaces included. */
static char *field_text(const CsvRecord *record, int position)
{
    GString *text =
        g_string_new(position >= 0 && position < record->count ? record->fields[position] : "");
    g_string_replace(text, "\u00a0", " ", 0);
    return g_strstrip(g_string_free(text, FALSE));
}

static int filled_width(const CsvRecord *record)
{
    for (int width = record->count; width > 0; width--) {
        g_autofree char *text = field_text(record, width - 1);
        if (*text) {
            return width;
        }
    }
    return 0;
}

static bool find_named(TableReader *reader, const char *text, NamedSeries *series, GError **error)
{
    const NamedSeries *known = g_hash_table_lookup(reader->named, text);
    if (known) {
        *series = *known;
        return true;
    }
    const Wording *wording = reader->samples->wording;
    g_auto(SeriesName) name = wording_series(wording, reader->samples->shape, text);
    if (!samples_target(reader->samples, name.topic, name.partition, &series->target, error)) {
        return false;
    }
    double period = 0;
    if (series->target.count > 0 && (!wording_unit(wording, name.unit, &series->unit, error) ||
                                     !wording_metric(wording, text, name.topic, &period, error))) {
        return false;
    }
    series->unit.period = MAX(series->unit.period, period);
    if (series->target.count > 1 && g_regex_match_simple("(?i)broker[ _]?id", text, 0, 0)) {
        samples_note(reader->samples,
                     "\"%s\" is one broker's share. If %s is on others too, export their sum.",
                     text, name.topic);
    }
    g_hash_table_insert(reader->named, g_strdup(text), g_memdup2(series, sizeof *series));
    return true;
}

static Heading heading_at(const TableReader *reader, const CsvRecord *header, int position)
{
    return wording_heading(reader->samples->wording, header->fields[position]);
}

static bool find_column(TableReader *reader, const CsvRecord *header, HeadingKind kind,
                        GError **error)
{
    static const char *const NAMES[] = {"topic", "partition", "rate"};
    int best = -1;
    int rival = -1;
    int preference = -1;
    for (int i = 0; i < header->count; i++) {
        Heading heading = heading_at(reader, header, i);
        if (heading.kind == kind && heading.preference >= preference) {
            rival = heading.preference == preference ? i : -1;
            best = heading.preference == preference ? best : i;
            preference = heading.preference;
        }
    }
    reader->position[kind] = best;
    reader->second_time = kind == HEADING_TIME ? rival : reader->second_time;
    return rival < 0 || kind > HEADING_RATE ||
           fail_input(error, "both \"%s\" and \"%s\" could be the %s; remove or rename one",
                      header->fields[best], header->fields[rival], NAMES[kind]);
}

static bool read_long_header(TableReader *reader, const CsvRecord *header, GError **error)
{
    int *position = reader->position;
    for (HeadingKind kind = 0; kind < HEADING_OTHER; kind++) {
        if (!find_column(reader, header, kind, error)) {
            return false;
        }
    }
    /* Beside a column of topics, one called "metric" or "name" says what was measured. */
    if (position[HEADING_TOPIC] >= 0 && position[HEADING_SERIES] >= 0 &&
        g_regex_match_simple("(?i)metric|name|field", header->fields[position[HEADING_SERIES]], 0,
                             0)) {
        position[HEADING_QUERY] = position[HEADING_SERIES];
    }
    position[HEADING_TOPIC] =
        position[position[HEADING_TOPIC] < 0 ? HEADING_SERIES : HEADING_TOPIC];
    if (position[HEADING_TOPIC] < 0 || position[HEADING_RATE] < 0) {
        return fail_input(error,
                          "the header has no column \"%s\"; expected topic, partition and rate, "
                          "with the rate in records per second",
                          position[HEADING_RATE] < 0 ? "rate" : "topic");
    }
    Heading rate = heading_at(reader, header, position[HEADING_RATE]);
    reader->period = rate.period;
    if (rate.below_peak) {
        samples_note(reader->samples,
                     "the column \"%s\" is not the peak, so the answer may be too low.",
                     header->fields[position[HEADING_RATE]]);
    }
    return true;
}

static bool names_series(const TableReader *reader, const CsvRecord *header, int position)
{
    const Samples *samples = reader->samples;
    g_autofree char *text = field_text(header, position);
    g_auto(SeriesName) name = wording_series(samples->wording, samples->shape, text);
    return name.partition || shape_find_topic(samples->shape, name.topic) >= 0;
}

static bool read_wide_header(TableReader *reader, const CsvRecord *header, GError **error)
{
    find_column(reader, header, HEADING_TIME, NULL);
    find_column(reader, header, HEADING_UNIT, NULL);
    if (reader->position[HEADING_TIME] < 0 && !names_series(reader, header, 0)) {
        reader->position[HEADING_TIME] = 0;
    }
    g_array_set_size(reader->targets, reader->width);
    for (int i = 0; i < reader->width; i++) {
        g_autofree char *name = field_text(header, i);
        bool is_series = *name && i != reader->position[HEADING_TIME] && i != reader->second_time &&
                         i != reader->position[HEADING_UNIT];
        if (is_series &&
            !find_named(reader, name, &g_array_index(reader->targets, NamedSeries, i), error)) {
            return false;
        }
    }
    return true;
}

/* How much of "1.20 K msg/s" is the number. The bytes above ASCII are of separators. */
static size_t number_length(const char *figure)
{
    size_t length = 0;
    for (const char *at = figure; *at; at++) {
        bool exponent = g_ascii_tolower(*at) == 'e' && at[1] && strchr("+-0123456789", at[1]);
        if (*at == '/' || *at == '%' || (g_ascii_isalpha(*at) && !exponent)) {
            break;
        }
        length =
            g_ascii_isdigit(*at) || *at == '.' || *at == ',' ? (size_t)(at + 1 - figure) : length;
    }
    return length > 0 ? length : strlen(figure);
}

/* The unit may follow the number, have a column, or be in the heading or the series' name. */
static bool find_factor(TableReader *reader, const CsvRecord *record, const char *suffix,
                        RateUnit named, double *factor, GError **error)
{
    g_autofree char *column = field_text(record, reader->position[HEADING_UNIT]);
    RateUnit units[] = {{1, reader->period}, {1, 0}, {1, 0}, named};
    if (!wording_unit(reader->samples->wording, suffix, &units[1], error) ||
        !wording_unit(reader->samples->wording, column, &units[2], error)) {
        return false;
    }
    double period = 0;
    double multiplier = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        if (period > 0 && units[i].period > 0 && units[i].period != period) {
            return fail_input(
                error, "the heading, the figure and the unit disagree on the time it covers");
        }
        period = MAX(period, units[i].period);
        multiplier *= units[i].multiplier;
    }
    reader->samples->any_converted |= period > 1;
    *factor = multiplier / MAX(1, period);
    return true;
}

static bool is_gap(const char *figure)
{
    static const char *const GAPS[] = {"",    "-",   "null",    "undefined", "NaN",
                                       "N/A", "n/a", "No data", NULL};
    return g_strv_contains(GAPS, figure);
}

static bool read_figure(TableReader *reader, const CsvRecord *record, int position,
                        NamedSeries series, GError **error)
{
    g_autofree char *figure = field_text(record, position);
    if (series.target.count == 0 || (reader->position[HEADING_TIME] >= 0 && is_gap(figure))) {
        return true;
    }
    g_autofree char *number = g_strndup(figure, number_length(figure));
    g_autofree char *date = field_text(record, reader->position[HEADING_TIME]);
    g_autofree char *time = field_text(record, reader->second_time);
    g_autofree char *moment =
        g_strconcat(date, " ", strlen(date) <= strlen("2026-01-05") ? time : "", NULL);
    RateSample sample = {series.target, samples_moment(reader->samples, g_strchomp(moment)),
                         (int32_t)record->line, 0};
    char *suffix = figure + strlen(number);
    g_strchug(g_str_has_prefix(suffix, "\u202f") ? memset(suffix, ' ', strlen("\u202f")) : suffix);
    if (!decimal_column_add(reader->numbers, number, record->line, error) ||
        !find_factor(reader, record, suffix, series.unit, &sample.rate, error)) {
        g_prefix_error(error, "rate: ");
        return false;
    }
    g_array_append_val(reader->samples->list, sample);
    return true;
}

/* Whether the line holds no data: it is a comment, a total, the rule under a header, or the short
 * labels under CloudWatch's. */
static bool holds_no_data(const char *text)
{
    g_autofree char *word = g_strstrip(g_ascii_strdown(text, -1));
    return *word == '#' || g_str_has_prefix(word, "```") ||
           (strstr(word, "--") && !word[strspn(word, "-:+| ")]) ||
           g_strv_contains(
               (const char *[]){"total", "total:", "grand total", "grand total:", "label", NULL},
               word);
}

static bool check_width(const TableReader *reader, const CsvRecord *record, GError **error)
{
    int width = filled_width(record);
    return width <= reader->width ||
           fail_input(error,
                      "this row has %d fields, but the header has %d; does a number "
                      "hold a comma without quotes around it?",
                      width, reader->width);
}

static bool read_query(TableReader *reader, const CsvRecord *record, const char *topic,
                       RateUnit *unit, GError **error)
{
    g_autofree char *query = field_text(record, reader->position[HEADING_QUERY]);
    double *period = g_hash_table_lookup(reader->queries, query);
    if (!period) {
        period = g_new(double, 1);
        g_hash_table_insert(reader->queries, g_strdup(query), period);
        if (!wording_metric(reader->samples->wording, query, topic, period, error)) {
            return false;
        }
    }
    unit->period = MAX(unit->period, *period);
    return true;
}

static bool read_long_row(TableReader *reader, const CsvRecord *record, GError **error)
{
    g_autofree char *topic = field_text(record, reader->position[HEADING_TOPIC]);
    g_autofree char *partition = field_text(record, reader->position[HEADING_PARTITION]);
    if (shape_find_topic(reader->samples->shape, topic) < 0) {
        g_autofree char *figure = field_text(record, reader->position[HEADING_RATE]);
        Heading again = g_ascii_isdigit(*figure)
                            ? (Heading){.kind = HEADING_OTHER}
                            : wording_heading(reader->samples->wording, figure);
        /* A row of units, or the header again where two exports were joined. */
        reader->period = again.kind == HEADING_RATE ? again.period : reader->period;
        if (again.kind == HEADING_RATE || holds_no_data(record->fields[0]) ||
            holds_no_data(topic)) {
            return true;
        }
    }
    if (!check_width(reader, record, error)) {
        return false;
    }
    if (!*topic) {
        return fail_input(error, "this row has no topic; fill it in on every row");
    }
    NamedSeries series = {.unit.multiplier = 1};
    return (reader->position[HEADING_PARTITION] < 0
                ? find_named(reader, topic, &series, error)
                : samples_target(reader->samples, topic, partition, &series.target, error)) &&
           (series.target.count == 0 || read_query(reader, record, topic, &series.unit, error)) &&
           read_figure(reader, record, reader->position[HEADING_RATE], series, error);
}

static bool read_wide_row(TableReader *reader, const CsvRecord *record, GError **error)
{
    int time = reader->position[HEADING_TIME];
    g_autofree char *moment = field_text(record, time);
    bool is_header_again = wording_heading(reader->samples->wording, moment).kind == HEADING_TIME;
    if (holds_no_data(record->fields[0]) || holds_no_data(moment) || is_header_again) {
        return true;
    }
    bool read = check_width(reader, record, error);
    for (int i = 0; read && i < reader->width; i++) {
        read =
            read_figure(reader, record, i, g_array_index(reader->targets, NamedSeries, i), error);
    }
    return read;
}

static bool read_record(const CsvRecord *record, void *data, GError **error)
{
    TableReader *reader = data;
    if (reader->width == 0) {
        reader->width = filled_width(record);
        return (reader->is_wide ? read_wide_header : read_long_header)(reader, record, error);
    }
    return filled_width(record) == 0 ||
           (reader->is_wide ? read_wide_row : read_long_row)(reader, record, error);
}

static bool settle_rates(const TableReader *reader, GError **error)
{
    Samples *samples = reader->samples;
    if (!decimal_column_settle(reader->numbers, samples->path, reader->delimiter,
                               samples->shape->notes, error)) {
        return false;
    }
    for (guint i = 0; i < samples->list->len; i++) {
        RateSample *sample = &g_array_index(samples->list, RateSample, i);
        sample->rate *= decimal_column_number(reader->numbers, i);
        if (sample->rate > MAX_RECORDS_PER_SECOND) {
            return fail_input(error, "%s:%d: a rate may be up to %.15g", samples->path,
                              sample->line, MAX_RECORDS_PER_SECOND);
        }
    }
    return true;
}

bool traffic_table_read(const char *text, Samples *samples, GError **error)
{
    g_autoptr(GArray) targets = g_array_new(FALSE, TRUE, sizeof(NamedSeries));
    g_autoptr(GHashTable) named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) queries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(DecimalColumn) numbers = decimal_column_new(MAX_RECORDS_PER_SECOND);
    TableReader reader = {.samples = samples,
                          .targets = targets,
                          .named = named,
                          .queries = queries,
                          .numbers = numbers};
    g_autofree char *table = table_from_header(samples, text, &reader.delimiter, &reader.is_wide);
    if (!table) {
        return fail_input(error,
                          "%s: found no header; expected a row such as \"topic,partition,rate\" "
                          "or \"Time,%s-0\" above the figures",
                          samples->path, shape_topic(samples->shape, 0)->name);
    }
    return csv_read_text(samples->path, table, reader.delimiter, read_record, &reader, error) &&
           settle_rates(&reader, error);
}
