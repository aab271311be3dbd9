#include "config/config.h"

#include <string.h>

Config *config_new(const char *path, const char *text)
{
    Config *config = g_new(Config, 1);
    *config = (Config){
        .path = g_strdup(path),
        .text = g_strdup(text),
        .shapes = g_ptr_array_new_with_free_func((GDestroyNotify)shape_free),
        .topic_sizes = g_array_new(FALSE, FALSE, sizeof(int32_t)),
        .traffic_scales = g_array_new(FALSE, FALSE, sizeof(double)),
        .consumers = g_array_new(FALSE, FALSE, sizeof(int32_t)),
        .memberships = g_array_new(FALSE, FALSE, sizeof(bool)),
        .settings = g_array_new(FALSE, FALSE, sizeof(Settings)),
        .assignors = g_array_new(FALSE, FALSE, sizeof(AssignorSpec)),
        .events = g_array_new(FALSE, FALSE, sizeof(Event)),
        .cost_cv = 1,
        .groups = g_ptr_array_new_with_free_func((GDestroyNotify)config_free),
        .family_starts = g_array_new(FALSE, TRUE, sizeof(double)),
        .notes = g_ptr_array_new_with_free_func(g_free),
        .idle_keys = g_ptr_array_new_with_free_func(g_free),
        .prices.currency = "",
    };
    return config;
}

void config_free(Config *config)
{
    g_free(config->path);
    g_free(config->text);
    g_free(config->title);
    g_ptr_array_unref(config->shapes);
    g_array_unref(config->topic_sizes);
    g_array_unref(config->traffic_scales);
    g_array_unref(config->consumers);
    g_array_unref(config->memberships);
    g_array_unref(config->settings);
    g_array_unref(config->assignors);
    g_array_unref(config->events);
    g_ptr_array_unref(config->groups);
    g_array_unref(config->family_starts);
    g_ptr_array_unref(config->notes);
    g_ptr_array_unref(config->idle_keys);
    g_free(config);
}

char *config_name(const Config *config)
{
    char *name = g_path_get_basename(strcmp(config->path, "-") == 0 ? "stdin" : config->path);
    char *dot = strrchr(name, '.');
    if (dot && dot > name + strspn(name, ".")) {
        *dot = '\0';
    }
    return name;
}

Config *config_add_group(Config *config)
{
    Config *group = config_new(config->path, NULL);
    g_ptr_array_set_free_func(group->shapes, NULL);
    g_ptr_array_add(group->shapes, config->shapes->pdata[config->groups->len]);
    g_ptr_array_add(config->groups, group);
    return group;
}

static int compare_counts(const void *left, const void *right)
{
    return *(const int32_t *)left - *(const int32_t *)right;
}

void config_join_groups(Config *config)
{
    g_array_set_size(config->consumers, 0);
    g_array_set_size(config->assignors, 0);
    g_array_set_size(config->family_starts, 1);
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    double families = 0;
    for (guint g = 0; g < config->groups->len; g++) {
        const Config *group = config->groups->pdata[g];
        for (guint i = 0; i < group->consumers->len; i++) {
            int32_t count = g_array_index(group->consumers, int32_t, i);
            g_array_append_vals(config->consumers, &count,
                                g_hash_table_add(counts, GINT_TO_POINTER(count)));
        }
        for (guint i = 0; i < group->assignors->len; i++) {
            assignor_specs_add(
                config->assignors,
                descriptor_of(g_array_index(group->assignors, AssignorSpec, i).label));
        }
        families += config_family_count(group);
        g_array_append_val(config->family_starts, families);
    }
    g_array_sort(config->consumers, compare_counts);
}

double config_family_count(const Config *config)
{
    if (config->groups->len > 0) {
        return g_array_index(config->family_starts, double, config->groups->len);
    }
    return (double)config->shapes->len * MAX(1, config->topic_sizes->len) *
           MAX(1, config->traffic_scales->len) * config->consumers->len * config->memberships->len *
           MAX(1, config->settings->len) * config->assignors->len;
}

const Event *config_outage(const Config *config)
{
    const Event *longest = NULL;
    for (guint i = 0; i < config->events->len; i++) {
        const Event *event = &g_array_index(config->events, Event, i);
        if (event_outage_s(event) > event_outage_s(longest)) {
            longest = event;
        }
    }
    return longest;
}

const Event *config_replay(const Config *config)
{
    for (guint i = 0; i < config->events->len; i++) {
        if (event_is_replay(&g_array_index(config->events, Event, i))) {
            return &g_array_index(config->events, Event, i);
        }
    }
    return NULL;
}
