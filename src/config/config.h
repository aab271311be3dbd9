/* A sweep's config (docs/config.md). config_read.c reads one from YAML. */
#ifndef CONFIG_CONFIG_H
#define CONFIG_CONFIG_H

#include "config/assignor_spec.h"
#include "results/manifest.h"
#include "sim/events/event.h"
#include "sim/workload/shape.h"

/* Each is 0 when not given. */
typedef struct {
    double pod_month;     /* One worker for HOURS_IN_MONTH. */
    double cross_zone_gb; /* 10^9 bytes read from another rack. */
    const char *currency; /* Interned; "" when not given. */
} Prices;

enum {
    HOURS_IN_MONTH = 730,
};

#define DEFAULT_TARGET_UTILISATION 0.7
#define DEFAULT_SEED_COUNT 20

/* What the one set of settings is called if the config gives it no name. */
#define UNNAMED_SETTINGS "default"

/* Whether the consumer joins topics by key, and so needs those of one size kept together. */
typedef enum {
    JOINS_UNSAID,
    JOINS_TRUE,
    JOINS_FALSE,
} Joins;

typedef struct Config {
    char *path;
    char *text;
    char *title;
    const Client *client;
    bool is_streams; /* Kafka Streams: the Java client, with an assignor of tasks. */
    bool is_connect; /* Kafka Connect: the Java client, with commits of its own. */
    Joins joins;

    /* The axes, each in the order written. */
    GPtrArray *shapes;
    GArray *topic_sizes;    /* int32_ts; empty when not swept. */
    GArray *traffic_scales; /* Doubles; empty when not swept. */
    GArray *consumers;      /* int32_ts. */
    GArray *memberships;    /* Bools: true for static. */
    GArray *settings;       /* Empty without the clock. */
    GArray *assignors;
    GArray *events;
    int64_t first_seed;
    int64_t seed_count;

    double throughput; /* For topics without their own; 0 when not given. */
    double target_utilisation;
    int32_t concurrency; /* For shapes without listeners; see shape_worker_size(). */
    double delay_target; /* Seconds; 0 when not given. */
    double p99_target;   /* The same. */
    double cost_cv;
    Current current;
    /* If any shape has a `client`, `current` or the like of its own: for each shape, a Config that
     * borrows just that one. Otherwise it is empty. The counts and the assignors above are then
     * those of all the groups together. */
    GPtrArray *groups;
    GArray *family_starts; /* Doubles: the families before each group, and then all of them. */
    Prices prices;
    GPtrArray *notes;     /* Sentences on what was taken from files of settings. */
    GPtrArray *idle_keys; /* One for each key that was given and has no effect. */
} Config;

static inline bool config_has_throughput(const Config *config, const Shape *shape)
{
    return config->throughput > 0 || shape->has_throughput;
}

/* What applies to the shape at that position: its own group's config, or else this one. */
static inline const Config *config_group(const Config *config, guint shape)
{
    return config->groups->len > 0 ? config->groups->pdata[shape] : config;
}

/* Appends a group for the next shape that has none, with empty axes, and returns it. */
Config *config_add_group(Config *config);

/* Sets the counts, the assignors and `family_starts` from the groups. */
void config_join_groups(Config *config);

/* The families of its grid (grid.h). A double, since an unchecked config's may not fit in an
 * integer. */
double config_family_count(const Config *config);

/* The event that ends in the longest outage, or NULL. */
const Event *config_outage(const Config *config);

/* The config's first event that is a replay, or NULL. */
const Event *config_replay(const Config *config);

/* A command-line value that takes the place of a config's. */
typedef struct {
    const char *key; /* "topic_size". NULL ends a list of these. */
    const char
        *flag; /* "--topic-size". NULL makes `text` a default, which a config's sole value beats. */
    const char *text; /* NULL if the flag was not given. */
} Override;

/* With no `path`, the overrides are the whole config. `overrides` may be NULL. */
Config *config_read(const char *path, const Override *overrides, GError **error);

/* The same for text in memory. `path` names it, and other files are found beside that. */
Config *config_parse(const char *path, const char *text, const Override *overrides, GError **error);

/* A config with empty axes, for the caller to fill in. It copies both texts. */
Config *config_new(const char *path, const char *text);
void config_free(Config *config);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Config, config_free)

/* The file's name without its folder or extension. */
char *config_name(const Config *config);

#endif
