#include "config/grid.h"

#include <gsl/gsl_interp.h>
#include <pthread.h>

#include "io/text.h"
#include "results/manifest.h"
#include "results/runs.h"

enum {
    COST_OF_A_CALL = 200,
    COST_OF_A_MEMBER = 10,
};

/* An axis that is not swept has one place all the same. */
static guint places(const GArray *axis)
{
    return MAX(1, axis->len);
}

/* Takes the place on an axis off the fast end of a family's number. NULL if it is not swept. */
static const void *take_place(int64_t *number, GArray *axis)
{
    int64_t place = *number % places(axis);
    *number /= places(axis);
    return axis->len > 0 ? axis->data + place * g_array_get_element_size(axis) : NULL;
}

Family grid_family(const Config *config, int64_t number)
{
    int64_t rest = number;
    if (config->groups->len > 0) {
        const double *starts = (const double *)config->family_starts->data;
        size_t group = gsl_interp_bsearch(starts, (double)number, 0, config->groups->len);
        rest -= (int64_t)starts[group];
        config = config->groups->pdata[group];
    }
    const AssignorSpec *spec = take_place(&rest, config->assignors);
    const Settings *settings = take_place(&rest, config->settings);
    const bool *is_static = take_place(&rest, config->memberships);
    const int32_t *consumers = take_place(&rest, config->consumers);
    const double *scale = take_place(&rest, config->traffic_scales);
    const int32_t *size = take_place(&rest, config->topic_sizes);
    Scenario scenario = {.shape = config->shapes->pdata[rest],
                         .topic_size = size ? *size : 0,
                         .traffic_scale = scale ? *scale : 1,
                         .consumers = consumers ? *consumers : 1,
                         .concurrency =
                             shape_worker_size(config->shapes->pdata[rest], config->concurrency),
                         .is_static = is_static && *is_static,
                         .throughput = config->throughput,
                         .delay_target = config->delay_target,
                         .cost_cv = config->cost_cv,
                         .settings = settings,
                         .seed = config->first_seed};
    return (Family){number, scenario, spec, config};
}

const char *grid_obstacle(const Scenario *scenario, const Event *event)
{
    const Shape *shape = scenario->shape;
    if (scenario->topic_size == 0 && shape->per_consumer > 0 &&
        (int64_t)shape->per_consumer * scenario->consumers < shape_topic_count(shape)) {
        return "there would be fewer partitions than topics";
    }
    return event_reach(event, scenario).obstacle;
}

double grid_run_cost(const Scenario *scenario, const Event *event)
{
    Reach reach = event_reach(event, scenario);
    int64_t members = reach.most_workers * scenario->concurrency;
    return (double)reach.steps * (double)(COST_OF_A_CALL + COST_OF_A_MEMBER * members +
                                          scenario_most_partitions(scenario));
}

void grid_key(const char *key[KEY_COUNT], const Family *family, const Event *event,
              const Config *config)
{
    const Scenario *scenario = &family->scenario;
    char size[16];
    char scale[G_ASCII_DTOSTR_BUF_SIZE];
    char consumers[16];
    g_snprintf(size, sizeof size, "%d", scenario->topic_size);
    g_ascii_formatd(scale, sizeof scale, "%.15g", scenario->traffic_scale);
    g_snprintf(consumers, sizeof consumers, "%d", scenario->consumers);
    const char *const texts[KEY_COUNT] = {
        [KEY_SHAPE] = scenario->shape->name,
        [KEY_TOPIC_SIZE] = config->topic_sizes->len > 0 ? size : "",
        [KEY_TRAFFIC_SCALE] = family->group->traffic_scales->len > 0 ? scale : "",
        [KEY_CONSUMERS] = consumers,
        [KEY_MEMBERSHIP] = scenario->is_static ? "static" : "dynamic",
        [KEY_SETTINGS] = scenario->settings ? scenario->settings->name : "",
        [KEY_ASSIGNOR] = family->spec->label,
        [KEY_EVENT] = event->name,
    };
    /* Jobs call this too. GLib has a lock of its own here, but ThreadSanitizer cannot see it. */
    static pthread_mutex_t interning = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&interning);
    for (int k = 0; k < KEY_COUNT; k++) {
        key[k] = g_intern_string(texts[k]);
    }
    pthread_mutex_unlock(&interning);
}

void grid_add_key(GString *row, const Family *family, const Event *event, const Config *config)
{
    const char *key[KEY_COUNT];
    grid_key(key, family, event, config);
    runs_add_key(row, key);
}

/* The consumer counts at which one event on one shape meets one obstacle. */
typedef struct {
    const char *obstacle;
    int32_t fewest;
    int32_t most;
} Skip;

static void note_skip(GPtrArray *skipped, const Shape *shape, const Event *event, const Skip *skip)
{
    g_autofree char *cells = skip->fewest == skip->most
                                 ? g_strdup_printf("%s on %s with %d consumer%s", event->name,
                                                   shape->name, skip->most, text_plural(skip->most))
                                 : g_strdup_printf("%s on %s with %d to %d consumers", event->name,
                                                   shape->name, skip->fewest, skip->most);
    notes_add(skipped, cells, skip->obstacle);
}

static void add_skip(GArray *skips, const char *obstacle, int32_t consumers)
{
    for (guint i = 0; i < skips->len; i++) {
        Skip *skip = &g_array_index(skips, Skip, i);
        if (skip->obstacle == obstacle) {
            *skip = (Skip){obstacle, MIN(skip->fewest, consumers), MAX(skip->most, consumers)};
            return;
        }
    }
    g_array_append_vals(skips, &(Skip){obstacle, consumers, consumers}, 1);
}

/* Counts a cell for each topic size and consumer count: no other axis changes its sense or cost. */
static void count_cells(const Config *config, const Shape *shape, const Event *event,
                        Census *census, GPtrArray *skipped)
{
    g_autoptr(GArray) skips = g_array_new(FALSE, FALSE, sizeof(Skip));
    Scenario scenario = {.shape = shape,
                         .concurrency = shape_worker_size(shape, config->concurrency)};
    for (guint s = 0; s < places(config->topic_sizes); s++) {
        scenario.topic_size =
            config->topic_sizes->len > 0 ? g_array_index(config->topic_sizes, int32_t, s) : 0;
        for (guint c = 0; c < config->consumers->len; c++) {
            scenario.consumers = g_array_index(config->consumers, int32_t, c);
            const char *obstacle = grid_obstacle(&scenario, event);
            if (obstacle) {
                add_skip(skips, obstacle, scenario.consumers);
                census->skipped_cells++;
            } else {
                census->cells++;
                census->step_rows += event_step_rows(event);
                census->cost += grid_run_cost(&scenario, event);
            }
        }
    }
    for (guint i = 0; i < skips->len; i++) {
        note_skip(skipped, shape, event, &g_array_index(skips, Skip, i));
    }
}

Census grid_census(const Config *config, GPtrArray *skipped)
{
    Census census = {0};
    for (guint s = 0; s < config->shapes->len; s++) {
        const Config *group = config_group(config, s);
        Census part = {0};
        for (guint e = 0; e < config->events->len; e++) {
            count_cells(group, config->shapes->pdata[s], grid_event(config, e), &part, skipped);
        }
        int64_t alike = (int64_t)places(group->traffic_scales) * group->memberships->len *
                        places(group->settings) * group->assignors->len;
        census.cells += part.cells * alike;
        census.skipped_cells += part.skipped_cells * alike;
        census.step_rows += part.step_rows * alike * config->seed_count;
        census.cost += part.cost * (double)(alike * config->seed_count);
    }
    census.runs = census.cells * config->seed_count;
    return census;
}
