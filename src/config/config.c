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
        .shape_currents = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .notes = g_ptr_array_new_with_free_func(g_free),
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
    g_hash_table_unref(config->shape_currents);
    g_ptr_array_unref(config->notes);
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

const Current *config_current(const Config *config, const Shape *shape)
{
    const Current *own = g_hash_table_lookup(config->shape_currents, shape->name);
    return own ? own : &config->current;
}

void config_set_current(Config *config, const Shape *shape, Current current)
{
    g_hash_table_insert(config->shape_currents, g_strdup(shape->name),
                        g_memdup2(&current, sizeof current));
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
