/* Why a group rebalances, by its logs. What a member says of itself counts before what the broker
 * saw of it, since to the broker a dead member and a silent one are the same. */
#include <math.h>

#include "inspect/diagnose/cause_rules.h"
#include "inspect/diagnose/rebalance_causes.h"
#include "inspect/logs/departures.h"
#include "io/words.h"
#include "sim/workload/settings.h"

enum {
    LONG_REBALANCE_S = 20,
    MANY_REBALANCES = 3,
    MOST_QUOTED = 4,
};

/* What one of the tests below has found. */
typedef struct {
    const LogStory *story;
    const Settings *defaults;
    GString *evidence;
    json_t *facts;
    unsigned quoted; /* The set of Saids whose lines show it. */
    int count;
    bool is_harmless;
} LogCase;

static Amount times(int count)
{
    return count == 1 ? (Amount){"once"} : amount_of(count, "time");
}

/* Counts them as the clients tell them or else as the broker does, and says how many. */
static bool count_evictions(LogCase *found, unsigned saids)
{
    int by_broker = 0;
    g_autoptr(GHashTable) pods = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < found->story->events->len; i++) {
        const LogEvent *event = story_event(found->story, i);
        if (story_is_new_eviction(found->story, i, saids) && event->phrase->client) {
            g_hash_table_add(pods, (gpointer)event->pod);
            found->count++;
        }
        by_broker += is_one_of(event, saids) && !event->phrase->client;
    }
    found->count = MAX(found->count, by_broker);
    found->quoted = saids;
    say(found->evidence, "That happened %s", times(found->count).text);
    say(found->evidence, g_hash_table_size(pods) > 0 ? ", on %s." : ".",
        amount_of(g_hash_table_size(pods), "pod").text);
    return found->count > 0;
}

static void set_seconds(const LogCase *found, const char *key, double seconds)
{
    json_object_set_new(found->facts, key, json_real(round(seconds)));
}

static bool shows_duplicate_instance(LogCase *found)
{
    return count_evictions(found, SAID(FENCED));
}

static bool shows_poll_timeout(LogCase *found)
{
    const LogStory *story = found->story;
    double limit = story_setting(story, SAID_POLL_SETTING, found->defaults->max_poll_interval);
    double over = NAN;
    for (guint i = 0; i < story->events->len; i++) {
        const LogEvent *event = story_event(story, i);
        if (event->phrase->said == SAID_POLL_TIMEOUT && event->phrase->client) {
            const LogEvent *before = story_own_line(story, i, -1, SAID(JOINED));
            const LogEvent *after =
                story_own_line(story, i, 1, SAID(REJOINING) | SAID(RECONCILING) | SAID(JOINED));
            limit = before && event->time > before->time + 1
                        ? fmin(limit, round(event->time - before->time))
                        : limit;
            over = fmax(over, after ? after->time - event->time : NAN);
        }
    }
    bool shows = count_evictions(found, SAID(POLL_TIMEOUT));
    set_seconds(found, "limit_s", limit);
    if (over > 0) {
        say(found->evidence, " The longest batch took about %s s, against a limit of %s s.",
            amount_plain(round(limit + over)).text, amount_plain(limit).text);
        set_seconds(found, "batch_s", limit + over);
    }
    return shows;
}

/* How many members wrote such a line at about the time of this one. One that has yet to join may
 * only be looking for its coordinator. */
static int count_at_once(const LogStory *story, guint index, unsigned saids)
{
    g_autoptr(GHashTable) members = g_hash_table_new(NULL, NULL);
    for (guint i = index; i < MIN(story->events->len, index + NEARBY_EVENTS) &&
                          story_event(story, i)->time < story_event(story, index)->time + AT_ONCE_S;
         i++) {
        const LogEvent *event = story_event(story, i);
        const LogEvent *before = is_one_of(event, saids)
                                     ? story_own_line(story, i, -1, SAID(STARTED) | SAID(JOINED))
                                     : NULL;
        if (is_one_of(event, saids) && (!before || before->phrase->said == SAID_JOINED)) {
            g_hash_table_add(members, (gpointer)event->pod);
        }
    }
    return (int)g_hash_table_size(members);
}

/* A group usually lives through its coordinator's move without noticing. */
static bool is_near_eviction(const LogStory *story, guint index)
{
    bool is = false;
    for (guint i = index - MIN(index, NEARBY_EVENTS);
         !is && i < MIN(story->events->len, index + NEARBY_EVENTS); i++) {
        double after = story_event(story, i)->time - story_event(story, index)->time;
        is = after > -AT_ONCE_S && after < SUCCESSOR_S &&
             is_one_of(story_event(story, i), EVICTIONS);
    }
    return is;
}

/* Pods that fail one at a time point to themselves, and all at once to the broker. */
static bool shows_coordinator_trouble(LogCase *found)
{
    const LogStory *story = found->story;
    unsigned saids = SAID(NO_HEARTBEAT) | SAID(NO_COORDINATOR);
    double latest = -INFINITY;
    int most = 0;
    for (guint i = 0; i < story->events->len; i++) {
        const LogEvent *event = story_event(story, i);
        if (!is_one_of(event, saids | SAID(MOVED)) || event->time < latest + AT_ONCE_S) {
            continue;
        }
        int pods = count_at_once(story, i, saids);
        bool is_alone = story->pods == 1 && pods == 1 &&
                        event->phrase->said == SAID_NO_COORDINATOR &&
                        story->counts[SAID_NO_HEARTBEAT] == 0;
        if (is_alone || (pods > 1 && 2 * pods > MIN(story->pods, MAX(story->most_members, pods))) ||
            (event->phrase->said == SAID_MOVED && is_near_eviction(story, i))) {
            found->count++;
            most = MAX(most, pods);
            latest = event->time;
        }
    }
    int evictions = MAX(story->counts[SAID_EXPIRED], story->counts[SAID_NO_HEARTBEAT]);
    found->quoted = saids | SAID(MOVED);
    say(found->evidence, "That happened %s", times(found->count).text);
    say(found->evidence, most > 1 ? ", to %d pods at once." : ".", most);
    found->is_harmless =
        found->count < MANY_REBALANCES && evictions + story->counts[SAID_UNKNOWN_MEMBER] == 0 &&
        (story->rebalances->len == 0
             ? story->counts[SAID_NO_COORDINATOR] < MANY_REBALANCES * story->pods &&
                   g_strcmp0(story->client, "librdkafka") != 0
             : story_rebalance(story, story->rebalances->len - 1)->end < latest - AT_ONCE_S);
    say(found->evidence, "%s",
        found->is_harmless ? " No rebalance followed, as in a broker's orderly restart." : "");
    /* One move of the coordinator does not explain a run of evictions. */
    return found->count > 0 &&
           evictions <= 3 * found->count * MAX(story->most_members, story->pods) &&
           (most > 0 || evictions <= found->count * story->most_members);
}

/* Whether a rebalance went on long for a member that was alive, and how long that was busy. */
static double time_held_up(const LogStory *story, const LoggedRebalance *rebalance)
{
    double busy =
        story->has_broker && rebalance->members >= 0 ? rebalance->end - rebalance->start : 0;
    g_autoptr(GHashTable) heard = g_hash_table_new(NULL, NULL);
    uint32_t late_member = 0; /* The last to give up work, until it has joined again. */
    for (guint i = 0; i < story->events->len; i++) {
        const LogEvent *event = story_event(story, i);
        bool is_within = event->time >= rebalance->start && event->time <= rebalance->end;
        if (is_within && event->phrase->said == SAID_EXPIRED) {
            return 0;
        }
        /* A heartbeat's own thread may tell of the rebalance while the member is still busy. */
        bool is_first_word =
            event->time >= rebalance->start && event->phrase->client &&
            is_one_of(event, (is_within ? SAID(REJOINING) : 0) | SAID(UNKNOWN_MEMBER) |
                                 SAID(JOINED) | SAID(STARTED)) &&
            g_hash_table_add(heard, GUINT_TO_POINTER(event->member));
        bool is_late = is_first_word && (is_within ? is_one_of(event, SAID(REJOINING)) &&
                                                         story_own_line(story, i, -1, SAID(JOINED))
                                                   : is_one_of(event, SAID(UNKNOWN_MEMBER)));
        is_late |= event->time > rebalance->start && event->phrase->said == SAID_UNKNOWN_MEMBER &&
                   busy >= LONG_REBALANCE_S && event->member == late_member;
        late_member = is_late && is_within ? event->member
                      : event->phrase->said == SAID_JOINED && event->member == late_member
                          ? 0
                          : late_member;
        busy = is_late ? fmax(busy, event->time - rebalance->start) : busy;
    }
    return busy >= LONG_REBALANCE_S ? busy : 0;
}

static bool shows_held_up(LogCase *found)
{
    const LogStory *story = found->story;
    double busy = 0;
    double wait = 0;
    for (guint r = 0, tried = 0; r < story->rebalances->len && tried < 100; r++) {
        const LoggedRebalance *rebalance = story_rebalance(story, r);
        double seconds = rebalance->end - rebalance->start >= LONG_REBALANCE_S && ++tried
                             ? time_held_up(story, rebalance)
                             : 0;
        found->count += seconds > 0;
        busy = fmax(busy, seconds);
        wait = fmax(wait, seconds > 0 ? rebalance->end - rebalance->start : 0);
    }
    found->count = MAX(found->count, story->counts[SAID_DROPPED]);
    found->quoted = SAID(DROPPED) | SAID(UNKNOWN_MEMBER);
    found->quoted |= story->counts[SAID_DROPPED] + story->counts[SAID_UNKNOWN_MEMBER] > 0
                         ? 0
                         : SAID(PREPARING) | SAID(STABLE) | SAID(BYSTANDER);
    say(found->evidence, "That happened %s.", times(found->count).text);
    if (busy > 0) {
        say(found->evidence, " It was busy for at least %s s, and the others waited %s s.",
            amount_plain(round(busy)).text, amount_plain(round(wait)).text);
        set_seconds(found, "batch_s", busy);
        set_seconds(found, "waited_s", wait);
    }
    /* KafkaJS sends no heartbeat from a handler, so its session ends first. */
    return found->count > 0 &&
           (g_strcmp0(story->client, "kafkajs") != 0 || story->counts[SAID_UNKNOWN_MEMBER] == 0);
}

/* A member is silent for a session before its eviction, and learns of it when it wakes. */
static bool shows_session_expired(LogCase *found)
{
    const LogStory *story = found->story;
    unsigned saids = SAID(NO_HEARTBEAT) | SAID(UNKNOWN_MEMBER);
    double session = story_setting(story, SAID_SESSION_SETTING, found->defaults->classic.session);
    double over = NAN;
    for (guint i = 0, r = 0; i < story->events->len; i++) {
        const LogEvent *event = story_event(story, i);
        while (r + 1 < story->rebalances->len &&
               story_rebalance(story, r + 1)->start < event->time - 1) {
            r++;
        }
        const LogEvent *joined =
            story_is_new_eviction(story, i, saids) && story->rebalances->len > 0
                ? story_own_line(story, i, -1, SAID(JOINED))
                : NULL;
        if (joined && story_rebalance(story, r)->start > joined->time &&
            story_rebalance(story, r)->start < event->time) {
            over = fmax(over, event->time - story_rebalance(story, r)->start);
        }
    }
    bool shows = count_evictions(found, saids);
    set_seconds(found, "limit_s", session);
    if (over > 0) {
        say(found->evidence, " The longest silence was about %s s, if the session is %s s.",
            amount_plain(round(session + over)).text, amount_plain(session).text);
        set_seconds(found, "batch_s", session + over);
    }
    say(found->evidence, "%s",
        story->pods == 1 ? " If the other pods' logs say the same at the same moments, the broker "
                           "or the network is at fault."
                         : "");
    return shows;
}

static bool shows_crash_loop(LogCase *found)
{
    const LogStory *story = found->story;
    int restarts = 0;
    for (guint i = 0; i < story->events->len; i++) {
        const LogEvent *before =
            story_event(story, i)->phrase->said == SAID_STARTED
                ? story_own_line(story, i, -1, SAID(JOINED) | SAID(CLOSED) | SAID(STARTED))
                : NULL;
        restarts += before && before->phrase->said == SAID_JOINED;
    }
    Departures seen = count_departures(story, SAID_EXPIRED);
    bool may_be_alive =
        story->pods == 0 && story->member && g_str_has_prefix(story->member, "kafkajs");
    if (seen.newcomers >= 1 && seen.newest >= 2 && 4 * seen.newest >= 3 * (seen.count - 1) &&
        !may_be_alive) {
        found->count = seen.count;
        say(found->evidence,
            "%s, a member joined and was gone about %s s later, while the others stayed.",
            times(seen.newest).text, amount_plain(round(seen.life_s)).text);
        set_seconds(found, "life_s", seen.life_s);
        found->quoted = SAID(EXPIRED);
        return true;
    }
    found->count = restarts;
    found->quoted = SAID(STARTED);
    say(found->evidence, "%s, a consumer started again without having closed.",
        times(restarts).text);
    return restarts >= MAX(2, story->pods);
}

static bool shows_killed_in_deploy(LogCase *found)
{
    Departures seen = count_departures(found->story, SAID_EXPIRED);
    found->count = !found->story->has_broker ? count_vanished(found->story)
                   : seen.newcomers == 0     ? seen.replaced
                                             : 0;
    found->quoted = found->story->has_broker ? SAID(EXPIRED) : SAID(STARTED);
    say(found->evidence,
        "As new members came, %s went without leaving, so the group waited out their sessions.",
        amount_of(found->count, "old one").text);
    return found->count >= 2;
}

/* The Java client says so when it was put out of the group in mid-batch, for which a poll timeout
 * is the usual reason. */
static bool shows_refused_commits(LogCase *found)
{
    set_seconds(found, "limit_s",
                story_setting(found->story, SAID_POLL_SETTING, found->defaults->max_poll_interval));
    return count_evictions(found, SAID(COMMIT_REFUSED));
}

static const struct {
    FindingId kind;
    bool (*shows)(LogCase *found);
} LOG_RULES[] = {
    {KIND_DUPLICATE_INSTANCE, shows_duplicate_instance},
    {KIND_POLL_TIMEOUT, shows_poll_timeout},
    {KIND_COORDINATOR_TROUBLE, shows_coordinator_trouble},
    {KIND_HELD_UP, shows_held_up},
    {KIND_SESSION_EXPIRED, shows_session_expired},
    {KIND_CRASH_LOOP, shows_crash_loop},
    {KIND_KILLED_IN_DEPLOY, shows_killed_in_deploy},
    {KIND_POLL_TIMEOUT, shows_refused_commits},
};

static void add_lines_and_time(const Examination *exam, unsigned quoted, Finding *cause)
{
    const LogStory *story = exam->group->log;
    json_t *lines = json_array();
    for (guint i = 0; i < story->events->len && json_array_size(lines) < MOST_QUOTED; i++) {
        const LogEvent *event = story_event(story, i);
        if (event->quote && is_one_of(event, quoted) &&
            (!is_one_of(event, EVICTIONS) || story_is_new_eviction(story, i, quoted))) {
            json_array_append_new(lines, json_pack("{ss sI ss}", "file", event->quote->file, "line",
                                                   (json_int_t)event->quote->number, "text",
                                                   event->quote->text));
        }
    }
    json_object_set_new(cause->facts, "lines", lines);
    finding_set_figure(cause, "rebalances", story->rebalances->len);
    finding_set_figure(cause, "time_lost_s", story->rebalancing_s);
    if (story->rebalances->len > 0) {
        say(cause->evidence, "%sThe logs show %s", cause->evidence->len > 0 ? " " : "",
            amount_of(story->rebalances->len, "rebalance").text);
        say(cause->evidence, story->rebalancing_s > 0 ? " in %s, which took %s in all." : ".",
            amount_duration(story->seconds).text, amount_duration(story->rebalancing_s).text);
    }
    if (!exam->group->name && story->events->len > 0) {
        say(cause->evidence,
            " These lines name no group; --group NAME joins them to a broker's log.");
    }
}

/* Members that leave and are soon replaced: no deploy does that more than once to each. A job that
 * a schedule starts does, but it is alone. */
static int count_restless(const LogStory *story)
{
    bool is_job = was_ever_empty(story) && story->most_members < 2;
    return is_job ? 0
                  : count_departures(story, SAID_LEFT).brief +
                        count_departures(story, SAID_EXITED).brief;
}

/* Rebalances beyond those that members' starting and closing account for. */
static int count_unexplained(const LogStory *story)
{
    const int *counts = story->counts;
    if (!story->has_broker) {
        int seen = MAX((int)story->rebalances->len - (counts[SAID_BYSTANDER] == 0),
                       counts[SAID_BYSTANDER] > 0);
        return seen - 2 * (counts[SAID_STARTED] + counts[SAID_CLOSED]);
    }
    int joins = 0; /* An excerpt may have only the lines that give a rebalance's reason. */
    for (guint i = 0; i < story->events->len; i++) {
        joins +=
            story_event(story, i)->phrase->said == SAID_PREPARING && story_event(story, i)->member;
    }
    int changes = MAX(joins, counts[SAID_ADDED]) + counts[SAID_LEFT] + counts[SAID_EXITED] +
                  counts[SAID_EXPIRED];
    return (int)story->rebalances->len - 3 * changes - 1;
}

/* What logs can show short of a cause. */
typedef struct {
    int count; /* How often they show it. */
    int many;  /* From this count on it is a problem. */
    unsigned quoted;
    const char *missing;
    const char *title;
    const char *remedy;
} LogSymptom;

static bool add_symptom(const Examination *exam, const LogStory *story)
{
    const int *counts = story->counts;
    const LogSymptom symptoms[] = {
        {counts[SAID_JOIN_REFUSED], 1, SAID(JOIN_REFUSED), NULL,
         "A consumer cannot join, since it shares no assignor with the group",
         "Give all members one assignor in common, and check that no other kind of application "
         "uses this group.id."},
        {counts[SAID_EXPIRED], 2, SAID(EXPIRED), "pod-logs",
         "Members go silent, but these logs do not show why",
         "Add the logs of those pods, with kubectl logs --previous for one that restarted. They "
         "tell a crash from a timeout."},
        {count_restless(story), 2, SAID(LEFT) | SAID(EXITED), "pod-logs",
         "Members keep leaving soon after they have joined",
         "Add the logs of those pods. librdkafka gives a broker no reason when it leaves for a "
         "poll timeout. An autoscaler that swings looks the same, as does code that makes a "
         "consumer for each request."},
        {story->has_broker ? count_unexplained(story) : 0, MANY_REBALANCES, SAID(PREPARING), NULL,
         "The group rebalances though no member comes or goes",
         "The quoted lines name the member that asks for it. \"Updating metadata\" means that its "
         "subscription or its topics change, as when topics that match a pattern come and go. "
         "\"Re-joining\" means that it subscribes again, or forces a rebalance."},
        {story->has_broker ? 0 : count_unexplained(story), MANY_REBALANCES, SAID(BYSTANDER),
         "broker-log", "The group rebalances, and these logs do not show who began it",
         "Add the log of the broker that coordinates the group, which gives the reason for each "
         "rebalance, or the logs of all its pods. \"The group is rebalancing\" comes only from "
         "bystanders."},
    };
    const LogSymptom *worst = NULL;
    for (const LogSymptom *symptom = symptoms; symptom < symptoms + G_N_ELEMENTS(symptoms);
         symptom++) {
        bool is_worse = !worst || (symptom->count >= symptom->many && worst->count < worst->many);
        worst = symptom->count > 0 && is_worse ? symptom : worst;
    }
    if (worst) {
        Finding *cause = cause_add(exam, KIND_REBALANCING, "%s", worst->title);
        cause->level = worst->count >= worst->many ? FINDING_PROBLEM : FINDING_NOTE;
        finding_set_name(cause, "missing", worst->missing);
        say(cause->evidence, "That happened %s.", times(worst->count).text);
        say(cause->remedy, "%s", worst->remedy);
        add_lines_and_time(exam, worst->quoted, cause);
    }
    return worst;
}

static void add_calm(const Examination *exam, const LogStory *story)
{
    Finding *cause = NULL;
    if (story->rebalances->len > 0) {
        cause = cause_add(exam, KIND_HEALTHY,
                          "Its rebalances are those of members that start and stop in good order");
        cause->level = FINDING_FINE;
        say(cause->remedy, "None needed. Logs do not show lag: for that, run inspect "
                           "--bootstrap-server HOST:PORT.");
    } else {
        cause = cause_add(exam, KIND_UNKNOWN, "There is no rebalance in these logs");
        cause->level = FINDING_NOTE;
        finding_set_name(cause, "missing", "broker-log");
        say(cause->evidence, "No line is one that a broker, Java, librdkafka, KafkaJS, sarama or "
                             "franz-go writes for one.");
        say(cause->remedy,
            "If the group did rebalance, give the log of its coordinator, or have the client log "
            "at INFO. For lag, run inspect --bootstrap-server HOST:PORT.");
    }
    add_lines_and_time(exam, 0, cause);
}

bool rule_logged(const Examination *exam)
{
    const LogStory *story = exam->group->log;
    Settings defaults = settings_of_client(deployment_client(&exam->diagnosis->deployment), "");
    for (size_t i = 0; story && i < G_N_ELEMENTS(LOG_RULES); i++) {
        g_autoptr(GString) evidence = g_string_new(NULL);
        json_auto_t *facts = json_object();
        LogCase found = {story, &defaults, evidence, facts, 0, 0, false};
        if (LOG_RULES[i].shows(&found)) {
            Finding *cause = add_rebalance_cause(exam, LOG_RULES[i].kind);
            cause->level = found.is_harmless ? FINDING_NOTE : FINDING_PROBLEM;
            g_string_assign(cause->evidence, evidence->str);
            json_object_update(cause->facts, facts);
            finding_set_figure(cause, "times", found.count);
            add_lines_and_time(exam, found.quoted, cause);
            return true;
        }
    }
    if (real_group_is_only_logged(exam->group) && !add_symptom(exam, story)) {
        add_calm(exam, story);
    }
    return real_group_is_only_logged(exam->group);
}
