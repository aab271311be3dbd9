#include "review/capacity/shape_capacity.h"

#include <math.h>

static KeySet differences(const Situation *a, const Situation *b)
{
    return differing_keys(a->best->key, b->best->key) & ~KEY_BIT(KEY_ASSIGNOR);
}

static bool is_nearer_today(const Sizing *sizing, const Sizing *rival)
{
    if (sizing->load != rival->load) {
        return sizing->load->own_size && !rival->load->own_size;
    }
    return fabs(log(sizing->scale)) < fabs(log(rival->scale));
}

bool shape_capacity_next(const Capacity *capacity, ShapeCapacity *answers)
{
    const Situation *const *all = (const Situation *const *)capacity->situations->pdata;
    guint first = answers->situations ? (guint)(answers->situations - all) + answers->count : 0;
    if (first == capacity->situations->len) {
        return false;
    }
    *answers = (ShapeCapacity){.demand = capacity->demand,
                               .shape = all[first]->best->key[KEY_SHAPE],
                               .situations = all + first,
                               .today = all[first]};
    for (guint i = first;
         i < capacity->situations->len && all[i]->best->key[KEY_SHAPE] == answers->shape; i++) {
        answers->count++;
        answers->varied |= differences(all[first], all[i]);
        if (is_nearer_today(all[i]->best, answers->today->best)) {
            answers->today = all[i];
        }
    }
    return true;
}

/* The topics' own sizes count most, then the traffic, and then the membership and the settings. */
static int likeness(const Situation *situation, double scale, const char *const today[KEY_COUNT])
{
    const Sizing *sizing = situation->best;
    return 8 * sizing->load->own_size + 4 * (sizing->scale == scale) +
           (sizing->key[KEY_MEMBERSHIP] == today[KEY_MEMBERSHIP]) +
           (sizing->key[KEY_SETTINGS] == today[KEY_SETTINGS]);
}

void shape_capacity_focus(ShapeCapacity *answers, double scale, const char *const today[KEY_COUNT])
{
    for (guint i = 0; i < answers->count; i++) {
        if (likeness(answers->situations[i], scale, today) >
            likeness(answers->today, scale, today)) {
            answers->today = answers->situations[i];
        }
    }
}

char *shape_capacity_label(const ShapeCapacity *answers, const Situation *situation, KeySet keys)
{
    const Sizing *sizing = situation->best;
    KeySet telling = answers->varied | (sizing->load->own_size ? 0 : KEY_BIT(KEY_TOPIC_SIZE)) |
                     (sizing->scale == 1 ? 0 : KEY_BIT(KEY_TRAFFIC_SCALE));
    GString *text = g_string_new(NULL);
    for (Key k = 0; k < KEY_COUNT; k++) {
        if (keys & telling & KEY_BIT(k)) {
            g_autofree char *label = key_label(k, sizing->key[k]);
            g_string_append_printf(text, "%s%s", text->len > 0 ? " · " : "", label);
        }
    }
    return g_string_free(text, FALSE);
}

char *shape_capacity_title(const ShapeCapacity *answers, const Situation *situation, KeySet keys)
{
    g_autofree char *label = shape_capacity_label(answers, situation, keys);
    return g_strconcat(answers->shape, *label ? " · " : "", label, NULL);
}

/* Along one key, only that key differs. */
static int by_scale_and_size(const void *left, const void *right)
{
    const Sizing *a = (*(const Situation *const *)left)->best;
    const Sizing *b = (*(const Situation *const *)right)->best;
    return (a->scale > b->scale) - (a->scale < b->scale) + a->load->topic_size -
           b->load->topic_size;
}

GPtrArray *shape_capacity_along(const ShapeCapacity *answers, Key key)
{
    GPtrArray *situations = g_ptr_array_new();
    for (guint i = 0; i < answers->count; i++) {
        if ((differences(answers->today, answers->situations[i]) & ~KEY_BIT(key)) == 0) {
            g_ptr_array_add(situations, (void *)answers->situations[i]);
        }
    }
    g_ptr_array_sort(situations, by_scale_and_size);
    return situations;
}

const Sizing *situation_sizing(const Situation *situation, const char *assignor)
{
    for (guint i = 0; i < situation->sizings->len; i++) {
        const Sizing *sizing = situation->sizings->pdata[i];
        if (sizing->key[KEY_ASSIGNOR] == assignor) {
            return sizing;
        }
    }
    return NULL;
}
