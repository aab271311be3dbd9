#include "config/traffic/samples.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <string.h>

#include "config/traffic/moments.h"
#include "io/words.h"

enum {
    MAX_RATES_IN_SERIES = 20000000,
    TOPICS_NAMED = 3,
    LONGEST_NAME_SHOWN = 100,
    RISES_OF_A_COUNTER = 6,
};

Samples *samples_new(const char *path, Shape *shape, GError **error)
{
    g_autofree int32_t *first = g_new0(int32_t, shape_topic_count(shape) + 1);
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        const TopicPlan *topic = shape_topic(shape, t);
        first[t + 1] = first[t] + topic->least;
        if (shape->per_consumer > 0 || topic->least != topic->most) {
            (void)fail_input(error, "%s: a rate per partition needs topics of fixed size", path);
            return NULL;
        }
        if (first[t + 1] > AB_MAX_PARTITIONS) {
            (void)fail_input(error, "%s: a shape may have %d partitions", path, AB_MAX_PARTITIONS);
            return NULL;
        }
    }
    Samples *samples = g_new(Samples, 1);
    *samples =
        (Samples){.path = path,
                  .shape = shape,
                  .wording = wording_new(),
                  .list = g_array_new(FALSE, FALSE, sizeof(RateSample)),
                  .first = g_steal_pointer(&first),
                  .moments = g_ptr_array_new_with_free_func(g_free),
                  .numbers = g_hash_table_new(g_str_hash, g_str_equal),
                  .other_topics = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return samples;
}

void samples_free(Samples *samples)
{
    wording_free(samples->wording);
    g_array_unref(samples->list);
    g_free(samples->first);
    g_hash_table_unref(samples->numbers);
    g_ptr_array_unref(samples->moments);
    g_hash_table_unref(samples->other_topics);
    g_free(samples);
}

/* Data-frame tools write 3 as 3.0. NaN for anything but a whole number. */
static double partition_number(const char *text)
{
    g_autofree char *plain = g_strdelimit(g_strdup(text), ",", '.');
    char *end = NULL;
    double number = g_ascii_strtod(plain, &end);
    return g_ascii_isdigit(*plain) && !*end && number == trunc(number) ? number : NAN;
}

bool samples_target(Samples *samples, const char *topic, const char *partition,
                    SampleTarget *target, GError **error)
{
    int32_t position = shape_find_topic(samples->shape, topic);
    *target = (SampleTarget){0};
    if (position < 0) {
        g_hash_table_add(samples->other_topics, words_shorten(topic, LONGEST_NAME_SHOWN));
        return true;
    }
    int32_t size = shape_topic(samples->shape, position)->least;
    double number = partition ? partition_number(partition) : 0;
    if (!(number < size)) {
        return fail_input(error, "partition: expected 0 to %d, as %s has %d, not \"%s\"", size - 1,
                          topic, size, partition);
    }
    *target = (SampleTarget){samples->first[position] + (int32_t)number, partition ? 1 : size};
    samples->any_whole_topic |= target->count > 1;
    return true;
}

int32_t samples_moment(Samples *samples, const char *text)
{
    int32_t number = GPOINTER_TO_INT(g_hash_table_lookup(samples->numbers, text));
    if (number == 0) {
        char *kept = g_strdup(text);
        g_ptr_array_add(samples->moments, kept);
        number = (int32_t)samples->moments->len;
        g_hash_table_insert(samples->numbers, kept, GINT_TO_POINTER(number));
    }
    return number - 1;
}

void samples_note(const Samples *samples, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(samples->shape->notes, g_strdup_printf("%s: %s", samples->path, sentence));
}

static RateSample *sample_at(const Samples *samples, guint index)
{
    return &g_array_index(samples->list, RateSample, index);
}

static int32_t topic_of(const Samples *samples, int32_t partition)
{
    int32_t t = 0;
    while (samples->first[t + 1] <= partition) {
        t++;
    }
    return t;
}

/* "partition 3 of orders". */
static char *name_partition(const Samples *samples, int32_t number)
{
    int32_t t = topic_of(samples, number);
    return g_strdup_printf("partition %d of %s", number - samples->first[t],
                           shape_topic(samples->shape, t)->name);
}

static int by_name(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

/* NULL if there are none. */
static char *list_other_topics(const Samples *samples)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    GHashTableIter topics;
    g_hash_table_iter_init(&topics, samples->other_topics);
    for (void *name = NULL; g_hash_table_iter_next(&topics, &name, NULL);) {
        g_ptr_array_add(names, name);
    }
    g_ptr_array_sort(names, by_name);
    return names->len > 0 ? words_list(names, TOPICS_NAMED) : NULL;
}

/* A missing row may be a quiet partition or a cut-off export, and the answers differ. */
static bool check_complete(const Samples *samples, bool *repeats, GError **error)
{
    int32_t width = samples->first[shape_topic_count(samples->shape)];
    g_autofree bool *seen = g_new0(bool, width);
    for (guint i = 0; i < samples->list->len; i++) {
        SampleTarget target = sample_at(samples, i)->target;
        *repeats |= memchr(seen + target.first, true, target.count) != NULL;
        memset(seen + target.first, true, target.count);
    }
    g_autofree char *others = list_other_topics(samples);
    const bool *missing = memchr(seen, false, width);
    if (missing) {
        g_autofree char *name = name_partition(samples, (int32_t)(missing - seen));
        return fail_input(error,
                          "%s: no row gives %s; add one, with a rate of 0 if it has no traffic%s%s",
                          samples->path, name, others ? ". The shape lacks the file's " : "",
                          others ? others : "");
    }
    if (others) {
        samples_note(samples, "passed over %s, which the shape does not have.", others);
    }
    if (samples->any_converted) {
        samples_note(samples, "its rates are not per second, and were converted.");
    }
    if (samples->any_whole_topic) {
        samples_note(samples, "a rate for a whole topic was spread evenly over its partitions, "
                              "which would hide a hot one.");
    }
    return true;
}

static bool fail_repeated(const Samples *samples, guint index, int32_t partition, GError **error)
{
    const RateSample *sample = sample_at(samples, index);
    const RateSample *earlier = sample - 1;
    while (earlier->moment != sample->moment || partition < earlier->target.first ||
           partition >= earlier->target.first + earlier->target.count) {
        earlier--;
    }
    g_autofree char *name = name_partition(samples, partition);
    const char *advice = "keep one for each partition and time, as max by (topic, partition) does";
    if (sample->target.count > 1) {
        g_free(name);
        name = g_strdup(shape_topic(samples->shape, topic_of(samples, partition))->name);
        advice =
            "if those are each broker's share of the topic, add them up, as sum by (topic) does";
    }
    return earlier->line == sample->line
               ? fail_input(error, "%s: %s has two series; %s", samples->path, name, advice)
               : fail_input(error, "%s:%d: %s has a rate on line %d too; %s", samples->path,
                            sample->line, name, earlier->line, advice);
}

/* Each sample's moment is a row of the series. A rate that no sample gives is left as NaN. */
static bool place_samples(const Samples *samples, RateSeries *series, GError **error)
{
    for (size_t i = 0; i < (size_t)series->moments * series->width; i++) {
        series->rates[i] = NAN;
    }
    for (guint i = 0; i < samples->list->len; i++) {
        const RateSample *sample = sample_at(samples, i);
        double *rates = rate_series_row(series, sample->moment) + sample->target.first;
        for (int32_t p = 0; p < sample->target.count; p++) {
            if (!isnan(rates[p])) {
                return fail_repeated(samples, i, sample->target.first + p, error);
            }
            rates[p] = sample->rate / sample->target.count;
        }
    }
    return true;
}

static void fill_gaps(const Samples *samples, RateSeries *series)
{
    double gaps = 0;
    double rises = 0;
    double falls = 0;
    for (size_t i = 0; i < (size_t)series->moments * series->width; i++) {
        double before = i < (size_t)series->width ? 0 : series->rates[i - series->width];
        gaps += isnan(series->rates[i]) ? 1 : 0;
        rises += before > 0 && series->rates[i] > before;
        falls += series->rates[i] < before;
        series->rates[i] = isnan(series->rates[i]) ? before : series->rates[i];
    }
    if (gaps > 0) {
        samples_note(samples, "filled %s with the partition's rate before it, or 0 at the start.",
                     amount_of(gaps, "gap").text);
    }
    if (falls == 0 && rises >= RISES_OF_A_COUNTER) {
        samples_note(samples, "no figure ever falls. If these are offsets, export their rate().");
    }
}

/* Makes the series' rows, in order of time, and renumbers the samples' moments to match. */
static RateSeries *order_moments(Samples *samples, GError **error)
{
    const GPtrArray *texts = samples->moments;
    int32_t topics = shape_topic_count(samples->shape);
    g_autofree double *seconds = g_new(double, texts->len);
    double utc_offset = NAN;
    if (!moments_read(texts, seconds, &utc_offset, error) ||
        ((double)texts->len * samples->first[topics] > MAX_RATES_IN_SERIES &&
         !fail_input(error, "a series may have %d rates; export it with a longer step",
                     MAX_RATES_IN_SERIES))) {
        g_prefix_error(error, "%s: ", samples->path);
        return NULL;
    }
    g_autofree size_t *order = g_new(size_t, texts->len);
    g_autofree int32_t *row = g_new(int32_t, texts->len);
    gsl_sort_index(order, seconds, 1, texts->len);
    RateSeries *series = rate_series_new((int32_t)texts->len, samples->first, topics);
    series->utc_offset = utc_offset;
    series->has_date = moment_has_date(seconds[order[0]]);
    series->day = series->has_date ? 0 : series->day;
    rate_series_shift(series,
                      series->has_date ? seconds[order[0]] : fmod(seconds[order[0]], DAY_SECONDS));
    series->moments = 0;
    for (guint i = 0; i < texts->len; i++) {
        if (i == 0 || seconds[order[i]] > seconds[order[i - 1]]) {
            series->times[series->moments] = seconds[order[i]] - seconds[order[0]];
            series->labels[series->moments++] =
                moment_label(texts->pdata[order[i]], seconds[order[i]]);
        }
        row[order[i]] = series->moments - 1;
    }
    for (guint i = 0; i < samples->list->len; i++) {
        sample_at(samples, i)->moment = row[sample_at(samples, i)->moment];
    }
    return series;
}

/* With one rate for each partition, its time does not matter: it may be that partition's peak. */
static RateSeries *single_moment(Samples *samples)
{
    for (guint i = 0; i < samples->list->len; i++) {
        sample_at(samples, i)->moment = 0;
    }
    return rate_series_new(1, samples->first, shape_topic_count(samples->shape));
}

bool samples_finish(Samples *samples, GError **error)
{
    bool repeats = false;
    if (!check_complete(samples, &repeats, error)) {
        return false;
    }
    RateSeries *series = repeats && samples->moments->len > 1 ? order_moments(samples, error)
                                                              : single_moment(samples);
    samples->shape->series = series;
    if (!series || !place_samples(samples, series, error)) {
        return false;
    }
    fill_gaps(samples, series);
    return true;
}
