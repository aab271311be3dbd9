/* What stands out on the clock. */

#include "review/common/clock_error.h"
#include "review/rows/rule.h"

static void add_share(GString *text, const Cell *cell, uint32_t runs)
{
    say(text, ", in %u of %u runs", runs, cell->runs[RUN_OK] + cell_failed_runs(cell));
}

static double refused(const Case *c)
{
    return c->cell->runs[RUN_INCONSISTENT_PROTOCOL];
}

static void describe_refused(GString *text, const Case *c)
{
    say(text, "refuses a restarted consumer that shares no strategy with the group");
    add_share(text, c->cell, c->cell->runs[RUN_INCONSISTENT_PROTOCOL]);
}

static const char *remedy_for_refusal(const Case *c)
{
    const Descriptor *today = descriptor_of(cell_key(c->table, c->cell, KEY_ASSIGNOR));
    const Client *client = today->client;
    if (descriptor_blocks_kip848(today)) {
        return "A group with this assignor can move neither to an eager one nor to KIP-848 while "
               "it runs. Stop every pod, then start them all with the new one.";
    }
    return client && client->refuses_mixed_lists
               ? "Between two eager strategies, first deploy a list that has both. This client "
                 "cannot list a cooperative one beside an eager one: for that move, stop every "
                 "pod, then start them all with the new strategy."
               : "First deploy a list that has both the new strategy and the old one.";
}

static double unsettled(const Case *c)
{
    return cell_table_is_clocked(c->table) ? c->cell->runs[RUN_UNSETTLED] : 0;
}

static void describe_unsettled(GString *text, const Case *c)
{
    say(text, "is still rebalancing when the model gives up");
    add_share(text, c->cell, c->cell->runs[RUN_UNSETTLED]);
}

static const char *remedy_for_storm(const Case *c)
{
    return descriptor_of(cell_key(c->table, c->cell, KEY_ASSIGNOR))->protocol == AB_KIP848
               ? "The usual cause is a batch that takes a large part of max.poll.interval.ms: "
                 "under KIP-848, giving up a partition takes several polls, and a Java client from "
                 "4.2 counts only every other one. Sweep settings with a lower max.poll.records "
                 "or a longer max.poll.interval.ms, and give your client_version."
               : "The usual cause is a batch that outlasts max.poll.interval.ms or, in a "
                 "cooperative rebalance, session.timeout.ms. Sweep settings with a lower "
                 "max.poll.records, or with longer timeouts.";
}

static double undrained(const Case *c)
{
    return c->cell->undrained;
}

static void describe_undrained(GString *text, const Case *c)
{
    say(text, "leaves a member with more traffic than its batches can clear");
    add_share(text, c->cell, c->cell->undrained);
}

static double evicted(const Case *c)
{
    return case_own(c, METRIC_EVICTIONS);
}

static bool is_by_session(const Case *c)
{
    return 2 * case_own(c, METRIC_SESSION_EVICTIONS) >= case_own(c, METRIC_EVICTIONS);
}

static const char *remedy_for_evictions(const Case *c)
{
    return is_by_session(c)
               ? "Raise session.timeout.ms above the longest batch, or lower max.poll.records."
               : "Lower max.poll.records, or raise max.poll.interval.ms above the longest batch.";
}

static void describe_evicted(GString *text, const Case *c)
{
    say(text, "has %s of a member whose batch outlasted %s",
        cell_count(c->cell, METRIC_EVICTIONS, "eviction").text,
        is_by_session(c) ? "its session" : "the poll interval");
    if (case_own(c, METRIC_REPROCESSED) > 0) {
        say(text, ", and processes %s twice",
            cell_count(c->cell, METRIC_REPROCESSED, "record").text);
    }
}

static double rebalances_for_broker(const Case *c)
{
    const Event *event = cell_event(c->table, c->cell);
    bool is_alone =
        event_ends_in(event, EVENT_BROKER_RESTART) && !event->phases[event->phase_count - 2].during;
    return is_alone ? case_own(c, METRIC_REBALANCES) : 0;
}

static void describe_broker_restart(GString *text, const Case *c)
{
    say(text,
        "goes through %s, since the racks of the replicas change when a broker goes and "
        "again when it returns",
        cell_count(c->cell, METRIC_REBALANCES, "rebalance").text);
}

/* What the rival saves, weighted by the share of the pause that it is. The peers of a switch are
 * other starting points, which nobody can choose between. */
static double avoidable_pause(const Case *c)
{
    if (c->key != KEY_SETTINGS && event_has(cell_event(c->table, c->cell), EVENT_SWITCH)) {
        return 0;
    }
    double own = cell_pause_s(c->cell);
    double least = cell_pause_s(c->rival);
    return pause_is_clearly_less(least, own) ? (own - least) * (1 - least / own) : 0;
}

static void describe_pause(GString *text, const Case *c)
{
    g_autofree char *rival = cell_label(c->table, c->rival, c->key);
    say(text, "leaves the average partition unread for %s; with %s%s it is %s",
        amount_duration(cell_pause_s(c->cell)).text, rival,
        c->key == KEY_MEMBERSHIP ? " members" : "", amount_duration(cell_pause_s(c->rival)).text);
}

#define PAUSE_RULE(rule_kind, rule_title, rule_key)                                                \
    {                                                                                              \
        .kind = (rule_kind), .title = (rule_title), .key = (rule_key),                             \
        .metric = METRIC_PAUSED_PARTITION_S, .severity = avoidable_pause,                          \
        .describe = describe_pause, .matters_if = "the pause in that event matters most",          \
        .remedy =                                                                                  \
            "No one choice is best everywhere, so weigh each event by how often it happens.",      \
    }

const Rule CLOCK_RULES[] = {
    {
        .kind = KIND_MEMBERS_REFUSED,
        .title = "The group refuses its new members",
        .is_problem = true,
        .of_failures = true,
        .key = KEY_ASSIGNOR,
        .metric = METRIC_PAUSED_PARTITION_S,
        .severity = refused,
        .describe = describe_refused,
        .remedy_of = remedy_for_refusal,
    },
    {
        .kind = KIND_NEVER_SETTLES,
        .title = "The group never settles",
        .is_problem = true,
        .of_failures = true,
        .key = KEY_ASSIGNOR,
        .metric = METRIC_PAUSED_PARTITION_S,
        .severity = unsettled,
        .describe = describe_unsettled,
        .remedy_of = remedy_for_storm,
    },
    {
        .kind = KIND_LAG_NEVER_DRAINS,
        .title = "Lag never drains",
        .weighed_by_advice = true,
        .is_problem = true,
        .key = KEY_ASSIGNOR,
        .metric = METRIC_PEAK_LAG,
        .severity = undrained,
        .describe = describe_undrained,
        .remedy = "Such a group is short of capacity. The report says how many consumers it needs.",
    },
    {
        .kind = KIND_EVICTIONS,
        .title = "Members are evicted",
        .key = KEY_ASSIGNOR,
        .metric = METRIC_EVICTIONS,
        .severity = evicted,
        .describe = describe_evicted,
        .remedy_of = remedy_for_evictions,
    },
    {
        .kind = KIND_BROKER_RESTART_REBALANCES,
        .title = "Each broker restart rebalances the group",
        .key = KEY_ASSIGNOR,
        .metric = METRIC_REBALANCES,
        .severity = rebalances_for_broker,
        .describe = describe_broker_restart,
        .remedy = "It is the price of client.rack in a classic group. KIP-848 groups do not pay "
                  "it, and nor do Java clients from 4.4. With settings: default, the sweep shows "
                  "the pause.",
    },
    PAUSE_RULE(KIND_ASSIGNOR_PAUSE, "The pause is longer than with another assignor", KEY_ASSIGNOR),
    PAUSE_RULE(KIND_MEMBERSHIP_PAUSE, "Static membership changes the pause", KEY_MEMBERSHIP),
    PAUSE_RULE(KIND_SETTINGS_PAUSE, "Other settings pause less", KEY_SETTINGS),
    {0},
};
