#include "inspect/logs/departures.h"

#include <math.h>

enum {
    BRIEF_STAY_S = 600,
};

Departures count_departures(const LogStory *story, Said said)
{
    Departures seen = {0};
    const LogEvent *joins[2] = {NULL, NULL}; /* The last two, of different members. */
    double first_gone = INFINITY;
    /* That the whole group was stopped in the end says nothing of what came before. */
    const LoggedRebalance *last =
        story->rebalances->len > 0 ? story_rebalance(story, story->rebalances->len - 1) : NULL;
    double end = last && last->members == 0 ? last->start - AT_ONCE_S : INFINITY;
    for (guint i = 0; i < story->events->len && story_event(story, i)->time < end; i++) {
        const LogEvent *event = story_event(story, i);
        if (is_one_of(event, SAID(ADDED) | SAID(PREPARING)) && event->member &&
            (!joins[0] || joins[0]->member != event->member)) {
            joins[1] = joins[0];
            joins[0] = event;
        }
        if (event->phrase->said != said) {
            continue;
        }
        const LogEvent *joined = story_own_line(story, i, -1, SAID(ADDED) | SAID(PREPARING));
        bool is_newest = joined && joins[0] &&
                         (joined->member == joins[0]->member ||
                          (joins[1] && joined->member == joins[1]->member &&
                           joined->time > first_gone - SUCCESSOR_S && seen.count > 0));
        bool is_newcomer = joined && joined->time > first_gone - AT_ONCE_S;
        seen.count++;
        seen.newest += is_newest;
        seen.life_s += is_newest ? event->time - joined->time : 0;
        seen.newcomers += is_newcomer;
        seen.brief += is_newcomer && event->time - joined->time < BRIEF_STAY_S;
        seen.replaced += !is_newcomer && joins[0] &&
                         (!joined || joins[0]->time > joined->time + AT_ONCE_S / 2.0) &&
                         event->time - joins[0]->time < SUCCESSOR_S;
        first_gone = fmin(first_gone, event->time);
    }
    seen.life_s /= MAX(1, seen.newest);
    return seen;
}

bool was_ever_empty(const LogStory *story)
{
    bool was = false;
    for (guint r = 0; r < story->rebalances->len; r++) {
        was |= story_rebalance(story, r)->members == 0;
    }
    return was;
}

int count_vanished(const LogStory *story)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    double last_start = story->rebalances->len > 0
                            ? story_rebalance(story, story->rebalances->len - 1)->start
                            : -INFINITY;
    int vanished = 0;
    int started = 0;
    for (guint i = story->events->len; i-- > 0;) {
        const LogEvent *event = story_event(story, i);
        bool is_last = event->phrase->client && !is_one_of(event, SAID(GROUP_NAME)) &&
                       g_hash_table_add(seen, (gpointer)event->pod);
        vanished +=
            is_last && event->time < last_start && is_one_of(event, SAID(JOINED) | SAID(BYSTANDER));
        started += event->phrase->said == SAID_STARTED && story->rebalances->len > 0 &&
                   event->time > story_rebalance(story, 0)->end;
    }
    return MIN(vanished, started);
}
