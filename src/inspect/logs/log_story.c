#include "inspect/logs/log_story.h"

#include <math.h>
#include <stdlib.h>

enum {
    /* The members of one rebalance all learn its outcome within this time. */
    TOGETHER_S = 5,
};

const LogEvent *story_own_line(const LogStory *story, guint index, int direction, unsigned saids)
{
    for (int64_t i = index + (int64_t)direction;
         i >= 0 && i < story->events->len && llabs(i - index) < NEARBY_EVENTS; i += direction) {
        const LogEvent *event = story_event(story, (guint)i);
        if (event->member == story_event(story, index)->member && is_one_of(event, saids)) {
            return event;
        }
    }
    return NULL;
}

bool story_is_new_eviction(const LogStory *story, guint index, unsigned saids)
{
    const LogEvent *event = story_event(story, index);
    const LogEvent *before = is_one_of(event, saids) && event->phrase->client
                                 ? story_own_line(story, index, -1, saids | SAID(JOINED))
                                 : NULL;
    return is_one_of(event, saids) &&
           (!before || !is_one_of(before, saids) ||
            event->time - before->time >
                (event->phrase->said == SAID_POLL_TIMEOUT ? TOGETHER_S : AT_ONCE_S));
}

static const char *keep(LogStory *story, const char *text)
{
    return text ? g_string_chunk_insert_const(story->strings, text) : NULL;
}

static void add_facts(LogStory *story, const LogFacts *facts)
{
    GHashTableIter each;
    gpointer topic = NULL;
    gpointer size = NULL;
    for (g_hash_table_iter_init(&each, facts->topics);
         g_hash_table_iter_next(&each, &topic, &size);) {
        gpointer name = (gpointer)keep(story, topic);
        if (GPOINTER_TO_INT(size) > GPOINTER_TO_INT(g_hash_table_lookup(story->topics, name))) {
            g_hash_table_insert(story->topics, name, size);
        }
    }
    story->member = story->member ? story->member : keep(story, facts->member);
}

static void take_events(LogStory *story, const Logs *logs, const char *group, bool takes_unnamed)
{
    g_autoptr(GHashTable) pods = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) keys = g_hash_table_new(NULL, NULL);
    int lead = 0;
    for (guint i = 0; i < logs->events->len; i++) {
        LogEvent event = g_array_index(logs->events, LogEvent, i);
        if (event.group ? g_strcmp0(event.group, group) != 0 : !takes_unnamed) {
            continue;
        }
        gpointer key = (gpointer)(event.group ? event.group : event.pod);
        if (g_hash_table_add(keys, key) && g_hash_table_contains(logs->facts, key)) {
            add_facts(story, g_hash_table_lookup(logs->facts, key));
        }
        if (event.quote) {
            LogQuote *quote = g_new(LogQuote, 1);
            *quote = (LogQuote){keep(story, event.quote->file), event.quote->number,
                                keep(story, event.quote->text)};
            g_ptr_array_add(story->quotes, quote);
            event.quote = quote;
        }
        event.group = NULL;
        event.pod = keep(story, event.pod);
        if (event.phrase->client) {
            g_hash_table_add(pods, (gpointer)event.pod);
            story->client = lead == 0 ? event.phrase->client : story->client;
            lead += g_str_equal(story->client, event.phrase->client) ? 1 : -1;
        }
        story->counts[event.phrase->said]++;
        g_array_append_val(story->events, event);
    }
    story->pods = (int)g_hash_table_size(pods);
}

static int earliest_first(gconstpointer left, gconstpointer right)
{
    double a = ((const LogEvent *)left)->time;
    double b = ((const LogEvent *)right)->time;
    return (a > b) - (a < b);
}

static void list_brokers_rebalances(LogStory *story)
{
    double start = NAN;
    int32_t members = 0; /* KIP-848 gives no count, so this is of those that were seen to join. */
    for (guint i = 0; i < story->events->len; i++) {
        const LogEvent *event = story_event(story, i);
        Said said = event->phrase->said;
        members = MAX(0, members + (said == SAID_ADDED) -
                             (!event->phrase->client && is_one_of(event, EVICTIONS | SAID(LEFT))));
        start = said == SAID_PREPARING && isnan(start) ? event->time : start;
        if (said == SAID_STABLE || said == SAID_NEW_TARGET ||
            (story->is_kip848 && !event->phrase->client &&
             is_one_of(event, EVICTIONS | SAID(LEFT)) && members == 0)) {
            int32_t count = said != SAID_STABLE    ? members
                            : isnan(event->number) ? -1
                                                   : (int32_t)event->number;
            g_array_append_vals(story->rebalances,
                                &(LoggedRebalance){fmin(start, event->time), event->time, count},
                                1);
            start = NAN;
        }
    }
    if (!isnan(start)) {
        g_array_append_vals(
            story->rebalances,
            &(LoggedRebalance){start, story_event(story, story->events->len - 1)->time, -1}, 1);
    }
}

/* `began` has the lines at which members that never joined again gave up work. */
static void add_unfinished_rebalance(LogStory *story, GHashTable *began, double after)
{
    LoggedRebalance open = {INFINITY, 0, -1};
    int waiting = 0;
    GHashTableIter each;
    gpointer data = NULL;
    for (g_hash_table_iter_init(&each, began); g_hash_table_iter_next(&each, NULL, &data);) {
        const LogEvent *event = data;
        open.start = event->time > after ? fmin(open.start, event->time) : open.start;
        open.end = fmax(open.end, event->time);
        waiting += event->time > after;
    }
    g_array_append_vals(story->rebalances, &open, waiting > 1);
}

/* A rebalance begins when the first of those who end it together gave up work. One that was evicted
 * did so long before, but nobody waited for it. */
static void list_clients_rebalances(LogStory *story)
{
    g_autoptr(GHashTable) began = g_hash_table_new(NULL, NULL); /* From a member to its LogEvent. */
    g_autoptr(GHashTable) joined = g_hash_table_new(NULL, NULL);
    LoggedRebalance *last = NULL;
    for (guint i = 0; i < story->events->len; i++) {
        const LogEvent *event = story_event(story, i);
        Said said = event->phrase->said;
        gpointer member = GUINT_TO_POINTER(event->member);
        const LogEvent *since = g_hash_table_lookup(began, member);
        if (said == SAID_STARTED || said == SAID_CLOSED || said == SAID_POLL_TIMEOUT) {
            g_hash_table_remove(began, member);
        } else if (!since && (said == SAID_BYSTANDER || said == SAID_REJOINING ||
                              said == SAID_RECONCILING || said == SAID_UNKNOWN_MEMBER)) {
            g_hash_table_insert(began, member, (gpointer)event);
        }
        if (said != SAID_JOINED) {
            continue;
        }
        if (!last || event->time - last->end > TOGETHER_S ||
            (since && g_hash_table_contains(joined, member))) {
            g_array_append_vals(story->rebalances, &(LoggedRebalance){INFINITY, event->time, 0}, 1);
            last = &g_array_index(story->rebalances, LoggedRebalance, story->rebalances->len - 1);
            g_hash_table_remove_all(joined);
        }
        last->start = fmin(last->start, fmax(story->rebalances->len > 1 ? last[-1].end : -INFINITY,
                                             since ? since->time : event->time));
        last->members += g_hash_table_add(joined, member);
        g_hash_table_remove(began, member);
    }
    add_unfinished_rebalance(story, began, last ? last->end : -INFINITY);
}

LogStory *log_story_new(const Logs *logs, const char *group, bool takes_unnamed)
{
    LogStory *story = g_new(LogStory, 1);
    *story = (LogStory){
        g_array_new(FALSE, FALSE, sizeof(LogEvent)),
        g_array_new(FALSE, FALSE, sizeof(LoggedRebalance)), g_hash_table_new(NULL, NULL),
        .quotes = g_ptr_array_new_with_free_func(g_free), .strings = g_string_chunk_new(256)};
    take_events(story, logs, group, takes_unnamed);
    g_array_sort(story->events, earliest_first);
    story->is_kip848 = story->counts[SAID_NEW_TARGET] + story->counts[SAID_RECONCILING] >
                       story->counts[SAID_STABLE];
    story->has_broker = story->counts[SAID_PREPARING] + story->counts[SAID_STABLE] +
                            story->counts[SAID_NEW_TARGET] >
                        0;
    (story->has_broker ? list_brokers_rebalances : list_clients_rebalances)(story);
    for (guint i = 0; i < story->rebalances->len; i++) {
        story->rebalancing_s += story_rebalance(story, i)->end - story_rebalance(story, i)->start;
        story->most_members = MAX(story->most_members, story_rebalance(story, i)->members);
    }
    if (story->events->len > 0) {
        story->seconds =
            story_event(story, story->events->len - 1)->time - story_event(story, 0)->time;
    }
    return story;
}

void log_story_free(LogStory *story)
{
    g_array_unref(story->events);
    g_array_unref(story->rebalances);
    g_hash_table_unref(story->topics);
    g_ptr_array_unref(story->quotes);
    g_string_chunk_free(story->strings);
    g_free(story);
}

double story_setting(const LogStory *story, Said setting, double otherwise)
{
    for (guint i = story->events->len; i-- > 0;) {
        const LogEvent *event = story_event(story, i);
        bool gives_it = event->phrase->said == setting ||
                        event->phrase->said ==
                            (setting == SAID_POLL_SETTING ? SAID_POLL_TIMEOUT : SAID_NO_HEARTBEAT);
        if (gives_it && event->number > 0) {
            return roundf(event->number / 1000);
        }
    }
    return otherwise;
}
