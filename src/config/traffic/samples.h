/* The figures of a traffic file, gathered in any order and then checked against a shape. */
#ifndef CONFIG_TRAFFIC_SAMPLES_H
#define CONFIG_TRAFFIC_SAMPLES_H

#include "config/traffic/wording.h"

/* The partitions that a series is about, by their numbers in the whole shape. The rate of a whole
 * topic is shared among them. */
typedef struct {
    int32_t first;
    int32_t count; /* 0 for a topic that the shape lacks. */
} SampleTarget;

typedef struct {
    SampleTarget target;
    int32_t moment; /* From samples_moment(). */
    int32_t line;   /* 0 in a file that is not read by lines. */
    double rate;
} RateSample;

typedef struct {
    const char *path;
    Shape *shape;
    Wording *wording;
    GArray *list;        /* Samples. */
    int32_t *first;      /* The number of each topic's partition 0, and then of them all. */
    GPtrArray *moments;  /* Their texts, in the order met. */
    GHashTable *numbers; /* From such a text to its position, plus 1. */
    GHashTable *other_topics;
    bool any_whole_topic;
    bool any_converted; /* Some rate was not per second. */
} Samples;

/* NULL unless the shape's topics have fixed sizes. */
Samples *samples_new(const char *path, Shape *shape, GError **error);
void samples_free(Samples *samples);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Samples, samples_free)

/* `partition` is NULL for the whole topic. */
bool samples_target(Samples *samples, const char *topic, const char *partition,
                    SampleTarget *target, GError **error);

/* `text` is "" where a file has no times. */
int32_t samples_moment(Samples *samples, const char *text);

/* Adds a sentence, which follows the file's name, to the shape's notes. */
void samples_note(const Samples *samples, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Gives the shape its series, which may have just one moment. */
bool samples_finish(Samples *samples, GError **error);

#endif
