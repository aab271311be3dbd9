/* From outside, an evicted member and a dead one both commit nothing for a while and then go. What
 * tells them apart is whether a successor came before the old one had gone, and who goes each time.
 */
#include <math.h>

#include "inspect/diagnose/cause_rules.h"
#include "inspect/diagnose/rebalance_causes.h"
#include "inspect/group/rates.h"
#include "inspect/group/timeline.h"
#include "io/words.h"
#include "sim/workload/settings.h"

enum {
    SHORTEST_STANDSTILL_S = 9,
    SESSION_SLACK_S = 9,
    LONGEST_DEPLOY_S = 120,
    MOST_LIVES = 2000, /* Each is set against the others. */
};

/* Each count is of moments, so that a pod of several threads counts once. */
typedef struct {
    int departures;
    int stalled;     /* It had stopped committing. */
    int brief;       /* It had come within the timeline. */
    int newest;      /* Nobody had come since it did. */
    int overlapped;  /* A successor came while it stood still. */
    int returned;    /* Its very id came back, so the process lived. */
    int rival_hosts; /* Another host took over its instance id. */
    double standstill_s;
} Turnover;

double seconds_since_turnover(const RealGroup *group)
{
    const GroupTimeline *timeline = group->timeline;
    int latest = 0;
    for (guint i = 0; i < timeline->lives->len; i++) {
        const Life *life = timeline_life(timeline, i);
        latest = MAX(latest, life->last + 1 < timeline->count ? life->last + 1 : life->first);
    }
    return latest > 0 ? fmax(0, timeline_seconds(timeline) - timeline->times[latest]) : INFINITY;
}

bool runs_now_and_then(const RealGroup *group)
{
    const GroupTimeline *timeline = group->timeline;
    bool was_empty = false;
    bool has_commits = false;
    bool clears = timeline->count > 2;
    for (int i = 1; i < timeline->count; i++) {
        was_empty |= timeline->member_counts[i - 1] == 0;
        for (int32_t r = 0; was_empty && r < group->row_count; r++) {
            const PartitionMark *marks = timeline_marks(group, &group->rows[r]);
            has_commits |= marks[i].committed > marks[i - 1].committed;
        }
    }
    for (int32_t r = 0; r < group->row_count; r++) {
        clears &= !group->rows[r].backlog && lag_spells(group, &group->rows[r]).was_clear;
    }
    return has_commits && clears;
}

static void add_departure(const RealGroup *group, guint index, Turnover *turnover)
{
    const GroupTimeline *timeline = group->timeline;
    const Life *life = timeline_life(timeline, index);
    double standstill = standstill_at_end(group, index);
    bool is_stalled = standstill >= SHORTEST_STANDSTILL_S;
    Turnover own = {.newest = life->first > 0};
    for (guint i = 0; i < timeline->lives->len; i++) {
        const Life *other = timeline_life(timeline, i);
        bool came_meanwhile = other->first > life->first && other->first <= life->last;
        bool in_standstill =
            timeline->times[other->first] >= timeline->times[life->last] - standstill;
        own.overlapped |=
            is_stalled && came_meanwhile && in_standstill && other->client == life->client;
        own.newest &= !came_meanwhile || in_standstill;
        own.returned |= other->first > life->last && other->id == life->id;
        own.rival_hosts |= other->first == life->last + 1 && life->instance &&
                           other->instance == life->instance && other->host != life->host;
    }
    turnover->departures++;
    turnover->stalled += is_stalled;
    turnover->brief += life->first > 0;
    turnover->newest += own.newest;
    turnover->overlapped += own.overlapped;
    turnover->returned += own.returned;
    turnover->rival_hosts += own.rival_hosts && life->first > 0;
    turnover->standstill_s = fmax(turnover->standstill_s, standstill);
}

static Turnover measure_turnover(const RealGroup *group)
{
    const GroupTimeline *timeline = group->timeline;
    Turnover turnover = {0};
    g_autofree bool *counted = g_new0(bool, timeline->count + 1);
    for (guint i = 0; i < MIN(timeline->lives->len, MOST_LIVES); i++) {
        int last = timeline_life(timeline, i)->last;
        if (last + 1 < timeline->count && timeline->member_counts[last + 1] != NOT_SHOWN &&
            !counted[last]) {
            counted[last] = true;
            add_departure(group, i, &turnover);
        }
    }
    return turnover;
}

/* Two snapshots show it only in its worst form: nothing done, and every member new on its old host.
 */
static bool all_were_replaced_in_vain(const Examination *exam)
{
    const RealGroup *group = exam->group;
    const GroupTimeline *timeline = group->timeline;
    bool in_vain = timeline->count == 2 &&
                   group->seconds > fmax(LONGEST_DEPLOY_S, 2 * group->commit_seconds) &&
                   lag_of(exam->rows) > 0;
    for (guint r = 0; in_vain && r < exam->rows->len; r++) {
        const PartitionMark *marks = timeline_marks(group, exam->rows->pdata[r]);
        bool host_is_known = false;
        for (guint i = 0; marks[1].owner != AB_NOBODY && i < MIN(timeline->lives->len, MOST_LIVES);
             i++) {
            host_is_known |= timeline_life(timeline, i)->last == 0 &&
                             timeline_life(timeline, i)->host ==
                                 timeline_life(timeline, (guint)marks[1].owner)->host;
        }
        in_vain = host_is_known && marks[0].committed == marks[1].committed &&
                  timeline_life(timeline, (guint)marks[1].owner)->first == 1;
    }
    return in_vain;
}

static FindingId name_turnover(const Examination *exam, Turnover seen)
{
    const Client *client = deployment_client(&exam->diagnosis->deployment);
    double session = settings_of_client(client, "").classic.session;
    bool lasts_a_session = fabs(seen.standstill_s - session) < SESSION_SLACK_S;
    if (seen.rival_hosts >= 2) {
        return KIND_DUPLICATE_INSTANCE;
    }
    if (seen.stalled < 2) {
        return seen.brief >= 2 && !runs_now_and_then(exam->group) ? KIND_CRASH_LOOP : KIND_NONE;
    }
    bool any_commit = false;
    for (guint r = 0; r < exam->rows->len; r++) {
        any_commit |= still_since(exam->group, exam->rows->pdata[r]) > 0;
    }
    if (2 * seen.returned >= seen.stalled ||
        (!any_commit && !lasts_a_session && client->has_max_poll_interval)) {
        return KIND_POLL_TIMEOUT;
    }
    if (2 * seen.overlapped > seen.stalled) {
        return seen.brief > 0 ? KIND_CRASH_LOOP : KIND_KILLED_IN_DEPLOY;
    }
    if (!client->has_max_poll_interval && lasts_a_session && client->stepping == STEPS_AS_KAFKAJS) {
        return KIND_SESSION_EXPIRED;
    }
    bool is_one_pod = seen.newest >= seen.departures - 1 && exam->group->member_count > 1;
    return lasts_a_session || is_one_pod || !client->has_max_poll_interval ? KIND_CRASH_LOOP
                                                                           : KIND_POLL_TIMEOUT;
}

bool rule_turnover(const Examination *exam)
{
    const RealGroup *group = exam->group;
    Turnover seen = measure_turnover(group);
    bool in_vain = all_were_replaced_in_vain(exam);
    FindingId kind = in_vain ? KIND_POLL_TIMEOUT : name_turnover(exam, seen);
    if (kind == KIND_NONE) {
        return false;
    }
    Finding *cause = add_rebalance_cause(exam, kind);
    if (in_vain) {
        say(cause->evidence,
            "Nothing was committed in %s, and every member has a new id on the same host.",
            amount_duration(group->seconds).text);
    } else {
        say(cause->evidence, "In %s, members left %s",
            amount_duration(timeline_seconds(group->timeline)).text,
            amount_of(seen.departures, "time").text);
        say(cause->evidence,
            seen.stalled > 0 ? ", after committing nothing for up to %s."
                             : ", soon after they had joined.",
            amount_duration(seen.standstill_s).text);
    }
    say(cause->remedy, " From outside, an eviction and a crash look much alike: to be sure, give "
                       "inspect the pods' logs.");
    finding_set_figure(cause, "departures", seen.departures);
    return true;
}
