#include "review/rows/review_data.h"

const Client *review_client(const Review *review, const char *assignor)
{
    const Descriptor *descriptor = descriptor_of(assignor);
    return descriptor->client ? descriptor->client : review->manifest->client;
}

bool review_key_is_today(const Review *review, const Cell *cell, Key key)
{
    return review->today[key] && cell_key(review->table, cell, key) == review->today[key];
}

bool review_is_today(const Review *review, const Cell *cell)
{
    return review_key_is_today(review, cell, KEY_ASSIGNOR) &&
           review_key_is_today(review, cell, KEY_MEMBERSHIP) &&
           (!review->today[KEY_SETTINGS] || review_key_is_today(review, cell, KEY_SETTINGS));
}

bool review_was_timed(const Review *review)
{
    return g_strcmp0(review->manifest->timing, "alone") == 0;
}

bool review_has_switches(const Review *review)
{
    const GPtrArray *events = review->table->levels[KEY_EVENT];
    bool any = false;
    for (guint e = 0; e < events->len; e++) {
        any |= event_has(event_named(events->pdata[e]), EVENT_SWITCH);
    }
    return any;
}
const char *shape_config(const ShapeReview *shape)
{
    if (shape_has_storm(shape) && !shape->config_is_capacitys) {
        return shape->deploy->config;
    }
    return shape->advice ? shape->advice->config : "";
}