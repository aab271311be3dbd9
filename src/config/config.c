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

const Event *config_replay(const Config *config)
{
    for (guint i = 0; i < config->events->len; i++) {
        if (event_is_replay(&g_array_index(config->events, Event, i))) {
            return &g_array_index(config->events, Event, i);
        }
    }
    return NULL;
}
