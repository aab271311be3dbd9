#include "report/inspect/log_report.h"

#include <math.h>

#include "chart/lettering.h"
#include "config/config_write.h"
#include "inspect/diagnose/names.h"
#include "io/fault.h"
#include "io/text.h"
#include "io/words.h"
#include "sim/workload/settings.h"

enum {
    MOST_POINTS = 2000,
    LONGEST_IN_SECONDS = 300,
    LONGEST_IN_MINUTES = 5 * 3600,
    USUAL_PODS = 3,
    SHORTEST_SESSION_MS = 6000,
};

/* A batch of unknown length is taken to be this many times its limit. */
static const double USUAL_OVERRUN = 1.5;

char *quoted_lines(const Finding *cause)
{
    const json_t *lines = json_object_get(cause->facts, "lines");
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const json_t *line = json_array_get(lines, i);
        say(text, "%s%s:%" JSON_INTEGER_FORMAT ": %s", i ? "\n" : "",
            json_string_value(json_object_get(line, "file")),
            json_integer_value(json_object_get(line, "line")),
            json_string_value(json_object_get(line, "text")));
    }
    return g_string_free(text, text->len == 0);
}

/* Where there is a broker's log, the clients' would count each a second time. */
static bool counts_as_eviction(const LogStory *story, guint index)
{
    return story_is_new_eviction(story, index, EVICTIONS) &&
           story->has_broker == !story_event(story, index)->phrase->client;
}

static void add_point(Series *series, double x, double y)
{
    series_add(series, (Point){x, y, NAN, NAN, NULL});
}

Chart *log_chart(const RealGroup *group)
{
    const LogStory *story = group->log;
    if (!story || story->seconds == 0) {
        return NULL;
    }
    double start = story_event(story, 0)->time;
    double unit = story->seconds > LONGEST_IN_MINUTES   ? 3600
                  : story->seconds > LONGEST_IN_SECONDS ? 60
                                                        : 1;
    g_autofree char *title = g_strconcat("Members and rebalances: ", group_name(group), NULL);
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc((gint64)start);
    g_autofree char *clock = g_date_time_format(time, "%T");
    Chart *chart = chart_new(CHART_STEPS, title, "");
    chart_extend_subtitle(chart, "From %s.%s", clock,
                          story->has_broker ? ""
                                            : " Only members whose logs were given are counted.");
    chart->x = (Axis){.label = unit > 60 ? "hours" : unit > 1 ? "minutes" : "seconds"};
    chart->y = (Axis){.label = "", .unit = UNIT_COUNT, .per_panel = true};
    Series *members = story->most_members > 0
                          ? panel_add_series(chart_add_panel(chart, "Members in the group"),
                                             "members", (Style){.colour = "#0072B2"})
                          : NULL;
    Panel *so_far = chart_add_panel(chart, "Rebalances and evictions so far");
    Series *rebalances = panel_add_series(so_far, "rebalances", (Style){.colour = "#555555"});
    Series *evictions =
        panel_add_series(so_far, "evictions", (Style){.colour = COLOUR_ALERT, .variant = 1});
    add_point(rebalances, 0, 0);
    add_point(evictions, 0, 0);
    for (guint r = 0, stride = story->rebalances->len / MOST_POINTS + 1; r < story->rebalances->len;
         r += stride) {
        const LoggedRebalance *rebalance = story_rebalance(story, r);
        add_point(rebalances, (rebalance->end - start) / unit, r + 1);
        if (members && rebalance->members >= 0) {
            add_point(members, (rebalance->end - start) / unit, rebalance->members);
        }
    }
    guint count = 0;
    for (guint i = 0; i < story->events->len; i++) {
        if (counts_as_eviction(story, i) &&
            (++count < MOST_POINTS || count % (story->events->len / MOST_POINTS) == 0)) {
            add_point(evictions, (story_event(story, i)->time - start) / unit, count);
        }
    }
    add_point(rebalances, story->seconds / unit, story->rebalances->len);
    add_point(evictions, story->seconds / unit, count);
    if (members && members->points->len > 0) {
        add_point(members, story->seconds / unit,
                  series_point(members, members->points->len - 1)->y);
    }
    return chart;
}

static double fact_or(const Finding *cause, const char *key, double otherwise)
{
    return figure_from_json(json_object_get(cause->facts, key), otherwise);
}

/* The clock's event for the cause. It may add to the settings. */
static json_t *incident_event(const Diagnosis *diagnosis, json_t *settings)
{
    const Finding *cause = diagnosis_cause(diagnosis);
    Settings defaults = settings_of_client(deployment_client(&diagnosis->deployment), "");
    double batch = ceil(fact_or(
        cause, "batch_s", USUAL_OVERRUN * fact_or(cause, "limit_s", defaults.classic.session)));
    switch (cause->kind) {
    case KIND_POLL_TIMEOUT:
        json_object_set_new(
            settings, "session.timeout.ms",
            json_integer(
                MIN(json_integer_value(json_object_get(settings, "session.timeout.ms")),
                    MAX(SHORTEST_SESSION_MS, llround(1000 * fact_or(cause, "limit_s", 0))))));
        json_object_set_new(settings, "max.poll.interval.ms",
                            json_integer(llround(1000 * fact_or(cause, "limit_s", 0))));
        return json_sprintf("stall:%.0f", batch);
    case KIND_SESSION_EXPIRED:
        return g_strcmp0(diagnosis->group->log->client, "kafkajs") == 0
                   ? json_sprintf("stall:%.0f", batch)
                   : json_string("crash");
    case KIND_HELD_UP:
        return json_sprintf("stall:%.0f during join", batch);
    case KIND_KILLED_IN_DEPLOY:
        return json_sprintf("stall:%.0f during rollout", 2 * defaults.grace);
    case KIND_CRASH_LOOP:
        json_object_set_new(
            settings, "deploy_gap_s",
            json_integer(llround(fmax(1, fact_or(cause, "life_s", 2 * defaults.classic.session) -
                                             defaults.classic.session))));
        return json_string("crash-loop");
    case KIND_COORDINATOR_TROUBLE:
        return json_string("broker-restart");
    default:
        return json_string("rollout");
    }
}

static void add_topic(gpointer name, gpointer size, gpointer topics)
{
    json_object_set_new(topics, name, json_integer(GPOINTER_TO_INT(size)));
}

static json_t *incident_keys(const Diagnosis *diagnosis)
{
    const LogStory *story = diagnosis->group->log;
    int pods = MIN(story->most_members > 1 ? story->most_members : MAX(story->pods, USUAL_PODS),
                   AB_MAX_MEMBERS);
    int32_t last = story->rebalances->len > 0
                       ? story_rebalance(story, story->rebalances->len - 1)->members
                       : 0;
    bool had_surge =
        cause_is(diagnosis, KIND_HEALTHY) || cause_is(diagnosis, KIND_KILLED_IN_DEPLOY);
    pods = had_surge && last > 1 ? MIN(pods, last) : pods;
    const Client *client = deployment_client(&diagnosis->deployment);
    json_t *topics = json_object();
    g_hash_table_foreach(story->topics, add_topic, topics);
    if (json_object_size(topics) == 0) {
        json_object_set_new(topics, "topic", json_integer(4LL * pods));
    }
    json_t *settings = json_object();
    json_object_set_new(settings, "session.timeout.ms",
                        json_integer(llround(
                            1000 * story_setting(story, SAID_SESSION_SETTING,
                                                 settings_of_client(client, "").classic.session))));
    json_t *event = incident_event(diagnosis, settings);
    const char *assignor = story->is_kip848 ? "uniform" : client_default_choice(client)->algorithm;
    if (story->is_kip848) {
        json_object_del(settings, "session.timeout.ms");
    }
    return json_pack("{ss s{s{so}} ss si s[s] s[o] so}", "title", "The incident in the logs",
                     "shapes", "group", "topics", topics, "client", client->name, "consumers", pods,
                     "assignors", assignor, "events", event, "settings", settings);
}

char *incident_config(const Diagnosis *diagnosis, GError **error)
{
    const LogStory *story = diagnosis->group->log;
    if (story->rebalances->len == 0 && cause_is(diagnosis, KIND_UNKNOWN)) {
        (void)fail_input(error,
                         "--write-config has no incident to play, as the logs show no rebalance");
        return NULL;
    }
    json_auto_t *keys = incident_keys(diagnosis);
    g_autofree char *text = json_dumps(keys, JSON_SORT_KEYS);
    g_autoptr(Config) config = config_parse("the logs' config", text, NULL, error);
    bool assumes_stall = config &&
                         event_has(&g_array_index(config->events, Event, 0), EVENT_STALL) &&
                         !json_object_get(diagnosis_cause(diagnosis)->facts, "batch_s");
    g_autoptr(ConfigComments) comments = config_comments_new();
    config_comment_above(
        comments, (ConfigPlace){0},
        "Written by assignbench inspect, from logs. To search for a fix: assignbench run FILE");
    config_comment_above(comments, (ConfigPlace){.key = "events"},
                         "The nearest that the clock has to what the logs show.%s",
                         assumes_stall ? "\nAssumed: the stall's length in seconds, which they do "
                                         "not show. Put in your longest batch."
                                       : "");
    config_comment_above(
        comments, (ConfigPlace){.key = "settings"},
        "Assumed: the client's defaults, where the logs give nothing else. Put in your own.");
    config_comment_above(comments, (ConfigPlace){.key = "assignors"},
                         "Assumed: the client's default.");
    config_comment_above(comments, (ConfigPlace){.key = "consumers"},
                         story->most_members > 1
                             ? "As the logs show."
                             : "Assumed, since the logs do not show all the members.");
    config_comment_above(comments, (ConfigPlace){"group", "topics", NULL},
                         "%s Logs show no traffic; add traffic and throughput to see lag.",
                         g_hash_table_size(story->topics) > 0
                             ? "As far as the logs show them."
                             : "Assumed, since the logs name none.");
    if (!config) {
        return NULL;
    }
    config->target_utilisation = 0; /* Without traffic it would have no effect. */
    return config_write(config, comments);
}
