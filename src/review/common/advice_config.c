#include "review/common/advice_config.h"

#include "config/config_write.h"

static GArray *axis_of(const void *value, guint size)
{
    return g_array_append_vals(g_array_new(FALSE, FALSE, size), value, value != NULL);
}

static ConfigComments *comment_on_advice(const Shape *shape, const Shape *before)
{
    ConfigComments *comments = config_comments_new();
    config_comment_above(comments, (ConfigPlace){0},
                         "The advice, applied. To check it: assignbench run FILE");
    config_comment_beside(comments, (ConfigPlace){.key = "consumers"}, "pods");
    config_comment_beside(comments, (ConfigPlace){.key = "current"}, "as if it were deployed");
    config_comment_beside(comments, (ConfigPlace){.key = "seeds"},
                          "not those that chose the advice");
    if (shape->peaks) {
        config_comment_above(
            comments, (ConfigPlace){shape->name, "traffic", NULL},
            "The group's busiest moment. The advice was tried at every moment of the series.");
    }
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        const TopicPlan *topic = shape_topic(before, t);
        if (topic->is_new) {
            config_comment_beside(comments, (ConfigPlace){shape->name, "topics", topic->name},
                                  "new");
        } else if (shape_topic(shape, t)->least != topic->least) {
            config_comment_beside(comments, (ConfigPlace){shape->name, "topics", topic->name},
                                  "grown from %d", topic->least);
        }
    }
    return comments;
}

char *advice_config_write(const TrialRunner *runner, const Setup *setup, const Shape *before)
{
    g_autoptr(GPtrArray) shapes = g_ptr_array_new();
    g_ptr_array_add(shapes, (Shape *)setup->shape);
    g_autoptr(GArray) sizes =
        axis_of(setup->topic_size > 0 ? &setup->topic_size : NULL, sizeof setup->topic_size);
    g_autoptr(GArray) scales =
        axis_of(setup->shape->has_traffic ? &setup->scale : NULL, sizeof setup->scale);
    g_autoptr(GArray) pods = axis_of(&setup->pods, sizeof setup->pods);
    g_autoptr(GArray) memberships = axis_of(&setup->is_static, sizeof setup->is_static);
    g_autoptr(GArray) settings = axis_of(setup->settings, sizeof *setup->settings);
    g_autoptr(GArray) assignors = axis_of(setup->spec, sizeof *setup->spec);
    if (setup->settings) {
        g_array_index(settings, Settings, 0).name = UNNAMED_SETTINGS;
    }
    /* This copy borrows all that it points to. */
    Config advised = *runner->config;
    advised.shapes = shapes;
    advised.topic_sizes = sizes;
    advised.traffic_scales = scales;
    advised.consumers = pods;
    advised.memberships = memberships;
    advised.settings = settings;
    advised.assignors = assignors;
    advised.first_seed = trial_runner_first_seed(runner, SEEDS_CONFIRMING);
    advised.seed_count = runner->seed_count;
    /* At another scale, `current` would add today's traffic to the sweep. */
    advised.current =
        (Current){setup->scale == 1 ? setup->pods : 0, setup->spec->label, setup->is_static, NULL};
    g_autoptr(ConfigComments) comments = comment_on_advice(setup->shape, before);
    return config_write(&advised, comments);
}
