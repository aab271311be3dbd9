/* The Prometheus text of kafka_exporter, kafka-lag-exporter and kminion. */
#include <math.h>
#include <string.h>

#include "inspect/sources/text/reader.h"

/* As an exporter prints it, or promtool with an arrow. */
static const char SERIES[] = "^(\\w++)\\{(.*)\\} (?:=> )?(\\S++)(?: \\d++| @\\S++)?$";
static const char LABEL[] = "\\b(\\w++)=\"((?:[^\"\\\\]++|\\\\.)*+)\"";
static const double MAX_VALUE = 9e18;

typedef enum {
    GAUGE_COMMITTED,
    GAUGE_LAG,
    GAUGE_END,
    GAUGE_TOPIC_SIZE,
    GAUGE_MEMBERS,
    GAUGE_STATE,
} ScrapedGauge;

static const struct {
    const char *name;
    ScrapedGauge gauge;
} GAUGES[] = {
    {"kafka_consumergroup_current_offset", GAUGE_COMMITTED},
    {"kafka_consumergroup_lag", GAUGE_LAG},
    {"kafka_consumergroup_members", GAUGE_MEMBERS},
    {"kafka_topic_partition_current_offset", GAUGE_END},
    {"kafka_topic_partitions", GAUGE_TOPIC_SIZE},
    {"kafka_consumergroup_group_offset", GAUGE_COMMITTED},
    {"kafka_consumergroup_group_lag", GAUGE_LAG},
    {"kafka_partition_latest_offset", GAUGE_END},
    {"kminion_kafka_consumer_group_topic_partition_lag", GAUGE_LAG},
    {"kminion_kafka_consumer_group_members", GAUGE_MEMBERS},
    {"kminion_kafka_consumer_group_info", GAUGE_STATE},
    {"kminion_kafka_topic_partition_high_water_mark", GAUGE_END},
};

/* One fetch of an exporter's page. */
struct Scrape {
    GHashTable *source_of_series;
    GHashTable *listings[FORM_END_OFFSETS + 1]; /* Of each form, by group. */
};

typedef struct {
    ScrapedGauge gauge;
    GHashTable *labels;
    const char *group; /* These three may be NULL. */
    const char *topic;
    const char *partition;
    int64_t value; /* NO_NUMBER for NaN. */
} ExporterSample;

/* The value of the first of the labels that the series has, or NULL. */
static char *label(const ExporterSample *sample, const char *names)
{
    g_auto(GStrv) each = g_strsplit(names, " ", -1);
    char *value = NULL;
    for (char **name = each; *name && !value; name++) {
        value = g_hash_table_lookup(sample->labels, *name);
    }
    return value;
}

static void parse_labels(const char *text, GHashTable *labels)
{
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(line_pattern(LABEL), text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *quoted = g_match_info_fetch(match, 2);
        g_hash_table_insert(labels, g_match_info_fetch(match, 1),
                            line_replace(quoted, "\\\\([\"\\\\])", "\\1"));
    }
}

static void complete_offsets(G_GNUC_UNUSED gpointer group, gpointer offsets, gpointer end_offsets)
{
    const Listing *ends = end_offsets;
    GHashTableIter each;
    gpointer data = NULL;
    for (g_hash_table_iter_init(&each, ((Listing *)offsets)->partitions);
         g_hash_table_iter_next(&each, &data, NULL);) {
        ListedPartition *row = data;
        const ListedPartition *log = ends ? g_hash_table_lookup(ends->partitions, row) : NULL;
        row->end = log ? log->end : NO_NUMBER;
        listed_partition_complete(row);
    }
}

void finish_scrape(PasteReader *reader)
{
    Scrape *scrape = g_steal_pointer(&reader->scrape);
    if (!scrape) {
        return;
    }
    g_hash_table_foreach(scrape->listings[FORM_OFFSETS], complete_offsets,
                         g_hash_table_lookup(scrape->listings[FORM_END_OFFSETS], NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(scrape->listings); i++) {
        g_hash_table_unref(scrape->listings[i]);
    }
    g_hash_table_unref(scrape->source_of_series);
    g_free(scrape);
}

/* A series that comes again starts the next scrape, unless it is from another exporter. */
static bool join_scrape(PasteReader *reader, const ExporterSample *sample, GError **error)
{
    g_autofree char *series =
        g_strdup_printf("%d %s %s %s", sample->gauge, sample->partition ? sample->partition : "",
                        sample->topic ? sample->topic : "", sample->group ? sample->group : "");
    const char *named = label(sample, "cluster_name cluster instance");
    const char *source = paste_keep(reader->paste, named ? named : "");
    const char *earlier =
        reader->scrape ? g_hash_table_lookup(reader->scrape->source_of_series, series) : NULL;
    if (earlier && earlier != source) {
        return fail_input(error, "this series comes from both \"%s\" and \"%s\"; keep one of them",
                          earlier, source);
    }
    if (earlier || !reader->scrape) {
        finish_scrape(reader);
        reader->scrape = g_new(Scrape, 1);
        reader->scrape->source_of_series =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        for (size_t i = 0; i < G_N_ELEMENTS(reader->scrape->listings); i++) {
            reader->scrape->listings[i] = g_hash_table_new(NULL, NULL);
        }
    }
    g_hash_table_insert(reader->scrape->source_of_series, g_steal_pointer(&series),
                        (gpointer)source);
    return true;
}

static Listing *listing_for(PasteReader *reader, Form form, const char *group, GError **error)
{
    const char *name = group ? paste_keep(reader->paste, group) : NULL;
    Listing *listing = g_hash_table_lookup(reader->scrape->listings[form], name);
    if (!listing) {
        listing = paste_add_listing(reader->paste, form, reader->file, reader->line->number, error);
        if (listing) {
            listing->group = name;
            listing->from_metrics = true;
            g_hash_table_insert(reader->scrape->listings[form], (gpointer)name, listing);
        }
    }
    return listing;
}

static bool store_state(PasteReader *reader, const ExporterSample *sample, GError **error)
{
    Listing *state = listing_for(reader, FORM_STATE, sample->group, error);
    if (!state) {
        return false;
    }
    if (sample->gauge == GAUGE_MEMBERS) {
        state->member_count = (int32_t)CLAMP(sample->value, NOT_SHOWN, AB_MAX_MEMBERS + 1);
        return true;
    }
    const char *strategy = label(sample, "protocol");
    state->state = paste_keep(reader->paste, label(sample, "state"));
    state->strategy = strategy && *strategy ? paste_keep(reader->paste, strategy) : NULL;
    return true;
}

/* Only kafka-lag-exporter names owners. It calls a missing one "unknown". */
static bool store_owner(PasteReader *reader, const ExporterSample *sample, Listing *listing,
                        ListedPartition *row, GError **error)
{
    ListedMember named = {.id = label(sample, "consumer_id"),
                          .host = label(sample, "member_host"),
                          .client = label(sample, "client_id")};
    listing->shows_owners |= named.id != NULL;
    if (row->owner || !named.id || !*named.id || word_is_dash(named.id)) {
        return true;
    }
    ListedMember *owner = paste_add_member(reader->paste, listing, &named, error);
    if (owner) {
        owner->partitions++;
    }
    row->owner = owner;
    return owner;
}

static bool store_offset(PasteReader *reader, const ExporterSample *sample, int64_t number,
                         GError **error)
{
    bool is_end = sample->gauge == GAUGE_END;
    Listing *listing = listing_for(reader, is_end ? FORM_END_OFFSETS : FORM_OFFSETS,
                                   is_end ? NULL : sample->group, error);
    if (!listing) {
        return false;
    }
    ListedPartition *row =
        paste_find_partition(reader->paste, listing->partitions, sample->topic, number);
    if (!row && !(row = paste_add_partition(reader->paste, listing->partitions, sample->topic,
                                            number, reader->line->number, error))) {
        return false;
    }
    /* Where nothing is committed, the exporters give -1 or NaN. A lag of -1 may also be true. */
    if (is_end) {
        row->end = sample->value < 0 ? NO_NUMBER : sample->value;
    } else if (sample->gauge == GAUGE_COMMITTED) {
        row->committed = sample->value < 0 ? NO_NUMBER : sample->value;
        row->never_committed = sample->value < 0;
    } else {
        row->lag = sample->value;
        row->never_committed |=
            row->committed == NO_NUMBER && (sample->value == -1 || sample->value == NO_NUMBER);
    }
    return store_owner(reader, sample, listing, row, error);
}

static bool store_sample(PasteReader *reader, const ExporterSample *sample, GError **error)
{
    bool of_group = sample->gauge != GAUGE_END && sample->gauge != GAUGE_TOPIC_SIZE;
    bool of_topic = sample->gauge <= GAUGE_TOPIC_SIZE;
    bool of_partition = sample->gauge <= GAUGE_END;
    int64_t number = 0;
    if ((of_group && !sample->group) || (of_topic && !sample->topic) ||
        (of_partition && !(sample->partition && word_to_count(sample->partition, &number)))) {
        return fail_input(error, "this series lacks its group, topic or partition; give the "
                                 "exporter's own text, not a sum");
    }
    if (sample->gauge == GAUGE_TOPIC_SIZE) {
        return sample->value < 1 ||
               paste_describe_topic(reader->paste, sample->topic, sample->value, error);
    }
    return join_scrape(reader, sample, error) &&
           (of_partition ? store_offset(reader, sample, number, error)
                         : store_state(reader, sample, error));
}

/* Whether the line is one of the series above, less either end. */
static bool is_cut(const char *text, bool is_series)
{
    size_t length = strcspn(text, "{");
    g_autofree char *name = g_strndup(text, length);
    for (size_t i = 0; text[length] && length && i < G_N_ELEMENTS(GAUGES); i++) {
        if (g_str_has_suffix(GAUGES[i].name, name) && strpbrk(text, "_=")) {
            return true;
        }
    }
    return !is_series && line_matches(text, "^[^ ]*+(?<=\"\\}|\",\\}) \\S++$");
}

LineOutcome read_metric(PasteReader *reader, GError **error)
{
    g_autoptr(GMatchInfo) match = NULL;
    const char *text = reader->line->text;
    bool is_series = g_regex_match(line_pattern(SERIES), text, 0, &match);
    g_autofree char *name = is_series ? g_match_info_fetch(match, 1) : NULL;
    size_t known = 0;
    while (known < G_N_ELEMENTS(GAUGES) && g_strcmp0(GAUGES[known].name, name) != 0) {
        known++;
    }
    if (known == G_N_ELEMENTS(GAUGES)) {
        if (is_cut(text, is_series)) {
            return line_outcome(fail_input(
                error,
                "cannot read this series; was it cut? It needs its whole name, labels and value"));
        }
        return is_series ? LINE_READ : LINE_OTHER;
    }
    reader->header.count = 0;
    g_autofree char *label_text = g_match_info_fetch(match, 2);
    g_autofree char *value_text = g_match_info_fetch(match, 3);
    char *end = NULL;
    double value = g_ascii_strtod(value_text, &end);
    if (*end || fabs(value) > MAX_VALUE || (!isnan(value) && value != trunc(value))) {
        return line_outcome(fail_input(error, "the value of this series is no whole number"));
    }
    g_autoptr(GHashTable) labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    parse_labels(label_text, labels);
    ExporterSample sample = {GAUGES[known].gauge, labels,
                             .value = isnan(value) ? NO_NUMBER : (int64_t)value};
    sample.group = label(&sample, "consumergroup group_id group");
    sample.topic = label(&sample, "topic topic_name");
    sample.partition = label(&sample, "partition partition_id");
    return line_outcome(store_sample(reader, &sample, error));
}
