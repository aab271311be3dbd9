/* A real group's config, with comments that say what was measured and what was assumed. */
#include <math.h>

#include "config/config_write.h"
#include "inspect/diagnose/group_config.h"
#include "inspect/group/rates.h"
#include "io/csv_file.h"
#include "io/text.h"
#include "report/inspect/group_words.h"
#include "report/inspect/inspection_report.h"
#include "report/inspect/log_report.h"

enum {
    LISTED_GROUPS = 6,
};

static ConfigPlace top(const char *key)
{
    return (ConfigPlace){.key = key};
}

/* In this and the next two, `shape` is the one that has the keys, or NULL for the top of the
 * config. */
static void comment_on_client(const Diagnosis *diagnosis, const GroupConfig *made,
                              const char *shape, ConfigComments *comments)
{
    const Client *client = deployment_client(&diagnosis->deployment);
    if (made->needs_toolchain) {
        config_comment_above(
            comments, (ConfigPlace){shape, "client", NULL},
            "Assumed: the Java client's %s stands in for this client's, though it may place\n"
            "partitions otherwise. With %s installed, write %s below to run the real one.",
            made->today->algorithm, client->toolchain, client->name);
    } else if (!diagnosis->deployment.client && !made->config->is_streams) {
        config_comment_above(comments, (ConfigPlace){shape, "client", NULL},
                             "Assumed: the Java client. If it is another, name it here.");
    }
    if (made->left_out->len > 0) {
        g_autoptr(GString) names = g_string_new(NULL);
        for (guint a = 0; a < made->left_out->len; a++) {
            say(names, "%s%s", a ? ", " : "",
                ((const Descriptor *)made->left_out->pdata[a])->algorithm);
        }
        config_comment_above(comments, (ConfigPlace){shape, "assignors", NULL},
                             "With %s installed%s, you can list: %s.", client->toolchain,
                             made->needs_toolchain ? " and `client` set" : "", names->str);
    }
}

static void comment_on_today(const Diagnosis *diagnosis, const GroupConfig *made, const char *shape,
                             ConfigComments *comments)
{
    const RealGroup *group = diagnosis->group;
    const Deployment *deployment = &diagnosis->deployment;
    ConfigPlace place = (ConfigPlace){shape, "current", NULL};
    if (deployment->processes == 0) {
        return;
    }
    config_comment_above(
        comments, place, "Today: %s%s%s%s. Assumed: each %s is one process, such as a pod.",
        real_group_may_hide_members(group) ? "at least " : "",
        amount_of(group->member_count, "member").text, deployment->hosts > 0 ? " on " : "",
        deployment->hosts > 0 ? amount_of(deployment->hosts, "host").text : "",
        deployment->threads > 1 ? "host" : "member");
    if (deployment->assigns_itself) {
        config_comment_above(comments, place, "Assumed: %s stands in for the assignor of %s.",
                             made->today->algorithm, deployment->library);
    } else if (!deployment->reported) {
        config_comment_above(
            comments, place,
            "Assumed: the assignor is %s, the likeliest for this client and layout.",
            made->today->algorithm);
    }
    if (!g_array_index(made->config->memberships, bool, 0)) {
        config_comment_above(comments, place, "Assumed: members have no group.instance.id.");
    }
}

static void comment_on_sweep(const GroupConfig *made, ConfigComments *comments)
{
    const GArray *counts = made->config->consumers;
    bool in_steps = counts->len > 1 && index_at(counts, 1) > index_at(counts, 0) + 1;
    if (!made->has_listeners && made->config->groups->len == 0) {
        config_comment_above(comments, top("concurrency"),
                             "The members (threads) in each process.");
    }
    if (made->config->groups->len == 0) {
        config_comment_above(comments, top("consumers"), "The numbers of processes to try%s.",
                             in_steps ? ", in steps to keep the sweep short" : "");
    }
    if (made->sets->len > 1) {
        config_comment_above(
            comments, top("shapes"),
            "These sets of members share no topic and no process, so each is sized apart.");
    }
}

static void comment_on_throughput(const RealGroup *group, const GroupConfig *made,
                                  const char *shape, ConfigComments *comments)
{
    ConfigPlace place = {shape, "throughput", NULL};
    if (!made->throughput) {
        config_comment_above(
            comments, place,
            "For a recommendation, give the records/s that one member can process. No\n"
            "ordinary member was seen working on a backlog, so the input does not show it.");
        if (best_consumer_rate(group) > 0) {
            config_comment_above(comments, place, "It is at least %.12g.",
                                 round_throughput(best_consumer_rate(group)));
        }
        config_comment_above(comments, place, "throughput: RECORDS_PER_SECOND");
    } else if (made->config->throughput > 0) {
        config_comment_above(
            comments, place,
            "Records/s that the fastest member processed, where members had a backlog. Assumed:\n"
            "every record costs the same.");
    }
}

static ConfigComments *comments_on_goal(bool has_traffic)
{
    ConfigComments *comments = config_comments_new();
    config_comment_above(comments, top(NULL),
                         "Written by assignbench inspect. Run it with: assignbench run FILE");
    config_comment_above(
        comments, top("events"),
        "At rest, with one process lost, and with the history that a sticky assignor keeps.");
    config_comment_above(comments, top("target_utilisation"),
                         "Keep the busiest member below this share of its throughput.");
    if (has_traffic) {
        config_comment_above(comments, top("traffic_scale"),
                             "The answer is for today's traffic. To plan for growth too:\n"
                             "traffic_scale: [1, 1.5, %g]",
                             LARGEST_TRAFFIC_SCALE);
    }
    return comments;
}

static void comment_on_unread_topics(const RealGroup *group, const Shape *shape,
                                     ConfigComments *comments)
{
    ConfigPlace place = {shape->name, "topics",
                         shape_topic_count(shape) > 0 ? shape_topic(shape, 0)->name : NULL};
    for (int32_t t = 0; t < group->topic_count; t++) {
        if (!group->topics[t].consumed) {
            g_autoptr(GString) name = g_string_new(NULL);
            text_append_yaml_quoted(name, group->topics[t].name);
            config_comment_above(
                comments, place, "%s: %d  (left out: %s)", name->str, group->topics[t].size,
                group->topics_assumed ? "Kafka's own" : "no member holds any of it");
        }
    }
}

static void comment_on_rates(const Diagnosis *diagnosis, const GroupConfig *made,
                             const MemberSet *set, const Shape *shape, ConfigComments *comments)
{
    const RealGroup *group = diagnosis->group;
    ConfigPlace traffic = {shape->name, "traffic", NULL};
    if (made->has_history) {
        const Finding *peak = findings_find(diagnosis->findings, KIND_PAST_PEAK);
        config_comment_above(comments, traffic, "%s. %s", peak->title, peak->evidence->str);
        g_autofree char *since = history_time(group, made->history.first);
        config_comment_above(comments, traffic, "%s since %s, by steps of %s.%s",
                             shape->keeps_traffic_yaml ? "Records/s on each partition"
                                                       : "Each partition's most records/s",
                             since, amount_duration(group->history.step_s).text,
                             shape->keeps_traffic_yaml
                                 ? "\nEvery moment is judged. To play it through, set events: "
                                   "replay and settings: default."
                                 : "");
    } else if (shape->has_traffic) {
        config_comment_above(
            comments, traffic,
            "Records/s on each partition, measured over %.12g s. Assumed: that was a peak.",
            round_rate(group->seconds));
    } else {
        config_comment_above(
            comments, traffic,
            "%s\nGive the records/s that the group receives:\ntraffic: RECORDS_PER_SECOND",
            isnan(group->produced)
                ? "Traffic was not measured: that takes two snapshots and --interval."
                : "Nothing was produced between the snapshots.");
    }
    if (shape->has_throughput) {
        config_comment_above(comments, (ConfigPlace){shape->name, "throughput", NULL},
                             "Records/s of each topic that fill one member.");
    }
    for (guint t = 0; t < set->topics->len; t++) {
        const RealTopic *topic = &group->topics[index_at(set->topics, t)];
        const TopicPace *pace = &diagnosis->pace->topics[index_at(set->topics, t)];
        int32_t measured = partitions_with_rates(group, topic);
        if (measured < topic->size && !made->has_history) {
            config_comment_above(comments, (ConfigPlace){shape->name, "traffic", topic->name},
                                 "Assumed: %s, for want of a rate on %d of its %d partitions.",
                                 measured ? "the mean of the others" : "no traffic",
                                 topic->size - measured, topic->size);
        }
        if (!pace->measured) {
            config_comment_beside(
                comments, (ConfigPlace){shape->name, "throughput", topic->name},
                "Assumed: its readers keep up, and show only that it is %.12g or more.",
                round_throughput(pace->fastest));
        }
    }
}

static void comment_on_shape(const Diagnosis *diagnosis, const GroupConfig *made, guint index,
                             ConfigComments *comments)
{
    const RealGroup *group = diagnosis->group;
    const MemberSet *set = member_set_at(made->sets, index);
    const Shape *shape = made->config->shapes->pdata[index];
    ConfigPlace topics = {shape->name, "topics", NULL};
    if (group->topics_assumed) {
        config_comment_above(comments, topics,
                             "Assumed: the group reads every topic that was described.");
    }
    if (index == 0) {
        comment_on_unread_topics(group, shape, comments);
    }
    if (!diagnosis->fits->stated) {
        config_comment_above(comments, (ConfigPlace){shape->name, "subscriptions", NULL},
                             "Assumed: %s",
                             diagnosis->fits->subscriptions->len > 1
                                 ? "members subscribe to these topics, as their layout suggests."
                                 : "every member subscribes to every topic.");
    }
    comment_on_rates(diagnosis, made, set, shape, comments);
    if (shape->rack_count > 0) {
        config_comment_above(
            comments, (ConfigPlace){shape->name, "racks", NULL},
            "Its partitions are led from %d racks. Assumed: the replicas, and that the\n"
            "consumers are spread over those racks. Add zone-loss to events to survive one.",
            shape->rack_count);
    }
}

static char *series_csv(const RealGroup *group, const GArray *topics, HistoryRange range)
{
    GString *csv = g_string_new(NULL);
    for (int32_t step = range.first - 1; step < range.end; step++) {
        g_autofree char *time = step < range.first ? g_strdup("Time") : history_time(group, step);
        csv_add_text(csv, time);
        for (guint t = 0; t < topics->len; t++) {
            const RealTopic *topic = &group->topics[index_at(topics, t)];
            for (int32_t p = 0; p < topic->size && step < range.first; p++) {
                g_autofree char *name = g_strdup_printf("%s-%d", topic->name, p);
                csv_add_text(csv, name);
            }
            for (int32_t p = 0; p < topic->size && step >= range.first; p++) {
                csv_add_number(csv, history_rate(group, topic, p, step));
            }
        }
        csv_end_row(csv);
    }
    return g_string_free(csv, FALSE);
}

/* Has each shape name a file of its past traffic, and adds those to `series`. */
static void name_series(const Diagnosis *diagnosis, const GroupConfig *made, Shape **shapes,
                        const SeriesFiles *series)
{
    for (guint s = 0; made->has_history && series->stem && s < made->sets->len; s++) {
        char *name = g_strdup_printf("%s-%s.csv", series->stem, shapes[s]->name);
        g_autoptr(GString) yaml = g_string_new(NULL);
        text_append_yaml_quoted(yaml, name);
        shapes[s]->traffic_yaml = g_intern_string(yaml->str);
        shapes[s]->keeps_traffic_yaml = true;
        ((Shape *)made->config->shapes->pdata[s])->keeps_traffic_yaml = true;
        g_hash_table_insert(
            series->texts, name,
            series_csv(diagnosis->group, member_set_at(made->sets, s)->topics, made->history));
    }
}

static char *config_for(const Diagnosis *diagnosis, const SeriesFiles *series)
{
    g_autoptr(GroupConfig) made = group_config_new(diagnosis);
    name_series(diagnosis, made, (Shape **)made->config->shapes->pdata, series);
    g_autoptr(ConfigComments) comments = comments_on_goal(diagnosis->group->produced > 0);
    const char *first = made->config->groups->len > 0
                            ? ((const Shape *)made->config->shapes->pdata[0])->name
                            : NULL;
    comment_on_client(diagnosis, made, first, comments);
    comment_on_today(diagnosis, made, first, comments);
    comment_on_throughput(diagnosis->group, made, NULL, comments);
    comment_on_sweep(made, comments);
    for (guint s = 0; s < made->sets->len; s++) {
        comment_on_shape(diagnosis, made, s, comments);
    }
    return config_write(made->config, comments);
}

/* Why the group cannot be written as a config, or NULL. */
static const char *obstacle_to_config(const RealGroup *group)
{
    if (group->topic_count == 0) {
        return "needs the group's topics, which this output does not name; add the output of "
               "kafka-consumer-groups --describe or kafka-topics --describe for its topics alone";
    }
    return snapshots_look_reversed(group)
               ? "has no rates, as every log end that moved went backwards; name the older "
                 "snapshot first, or give only one"
               : NULL;
}

static void add_to_fleet(const Diagnosis *diagnosis, Config *fleet, GHashTable *names,
                         ConfigComments *comments, const SeriesFiles *series)
{
    g_autoptr(GroupConfig) made = group_config_new(diagnosis);
    group_config_join_fleet(diagnosis, made, fleet, names);
    name_series(diagnosis, made,
                (Shape **)fleet->shapes->pdata + fleet->shapes->len - made->sets->len, series);
    for (guint s = 0; s < made->sets->len; s++) {
        const char *shape = ((const Shape *)made->config->shapes->pdata[s])->name;
        comment_on_client(diagnosis, made, shape, comments);
        comment_on_today(diagnosis, made, shape, comments);
        comment_on_throughput(diagnosis->group, made, shape, comments);
        comment_on_shape(diagnosis, made, s, comments);
    }
}

/* NULL if no group can be written. */
static char *config_for_fleet(const GPtrArray *diagnoses, const SeriesFiles *series)
{
    g_autoptr(Config) fleet = group_config_start("Capacity of all groups");
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(ConfigComments) comments = comments_on_goal(true);
    config_comment_above(comments, top("prices"),
                         "For each group's cost and the total:\nprices: {pod_month: 50}");
    for (guint i = 0; i < diagnoses->len; i++) {
        const Diagnosis *diagnosis = diagnoses->pdata[i];
        if (obstacle_to_config(diagnosis->group)) {
            g_autoptr(GString) name = g_string_new(NULL);
            text_append_yaml_quoted(name, group_name(diagnosis->group));
            config_comment_above(comments, top("shapes"),
                                 "Left out, for want of topics or rates: %s", name->str);
        } else {
            add_to_fleet(diagnosis, fleet, names, comments, series);
        }
    }
    return fleet->shapes->len > 0 ? config_write(fleet, comments) : NULL;
}

const Diagnosis *diagnoses_only_one(const GPtrArray *diagnoses, const char *flag, GError **error)
{
    if (diagnoses->len > 1) {
        g_autoptr(GString) list = g_string_new(NULL);
        for (guint i = 0; i < MIN(diagnoses->len, LISTED_GROUPS); i++) {
            say(list, "%s%s", i ? ", " : "",
                group_name(((const Diagnosis *)diagnoses->pdata[i])->group));
        }
        say(list, "%s", diagnoses->len > LISTED_GROUPS ? " and others" : "");
        (void)fail_input(error, "%s is for one group; add --group with one of %s", flag, list->str);
        return NULL;
    }
    return diagnoses->pdata[0];
}

char *diagnoses_to_config(const GPtrArray *diagnoses, const SeriesFiles *series, GError **error)
{
    const Diagnosis *first = diagnoses->pdata[0];
    if (diagnoses->len == 1 && real_group_is_only_logged(first->group)) {
        return incident_config(first, error);
    }
    if (real_group_is_only_logged(first->group) &&
        !diagnoses_only_one(diagnoses, "From logs, --write-config", error)) {
        return NULL;
    }
    const char *obstacle = obstacle_to_config(first->group);
    char *text = diagnoses->len > 1 ? config_for_fleet(diagnoses, series)
                 : obstacle         ? NULL
                                    : config_for(first, series);
    if (!text) {
        (void)fail_input(error, "--write-config %s",
                         obstacle ? obstacle : "found no group with topics");
    }
    return text;
}
