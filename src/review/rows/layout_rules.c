/* What stands out in where the partitions go, and in how many of them move. */
#include <math.h>

#include "review/rows/rule.h"

enum {
    SLOW_NS = 100000000,
};

static void add_rival(GString *text, const Case *c, Metric metric, const char *verb)
{
    if (case_rivals(c, metric) < case_own(c, metric)) {
        say(text, "; %s %s %s", cell_key(c->table, c->rival, KEY_ASSIGNOR), verb,
            cell_count(c->rival, metric, "").text);
    }
}

/* An example is easiest to follow where the event leaves the group at its stated size. */
static double plainness(const Case *c)
{
    return case_own(c, METRIC_MEMBERS) == c->cell->at[KEY_CONSUMERS] ? 1 : 0.5;
}

static double idle_severity(const Case *c)
{
    double avoidable = case_own(c, METRIC_IDLE) - case_rivals(c, METRIC_IDLE);
    return avoidable >= 0.5 ? plainness(c) * avoidable / case_own(c, METRIC_MEMBERS) : 0;
}

static void describe_idle(GString *text, const Case *c)
{
    say(text, "leaves %s of %s idle", cell_count(c->cell, METRIC_IDLE, "").text,
        cell_count(c->cell, METRIC_MEMBERS, "member").text);
    add_rival(text, c, METRIC_IDLE, "leaves");
}

static bool assigns_tasks(const Case *c)
{
    return assignor_has(cell_key(c->table, c->cell, KEY_ASSIGNOR), TRAIT_ASSIGNS_TASKS);
}

static double stateful_severity(const Case *c)
{
    double spread = case_own(c, METRIC_STATEFUL_SPREAD);
    return spread > 1 ? spread * plainness(c) : 0;
}

static void describe_stateful(GString *text, const Case *c)
{
    say(text, "gives one member %s more than another",
        cell_count(c->cell, METRIC_STATEFUL_SPREAD, "stateful task").text);
    if (case_own(c, METRIC_STATEFUL_MOVED) > 0) {
        say(text, ", and moves %s", cell_count(c->cell, METRIC_STATEFUL_MOVED, "").text);
    }
}

static double lopsided_severity(const Case *c)
{
    if (assigns_tasks(c)) {
        return 0;
    }
    double best_imbalance = NAN;
    for (size_t i = 0; i < c->peers.count; i++) {
        best_imbalance = fmin(best_imbalance, cell_mean(c->peers.cells[i], METRIC_IMBALANCE));
    }
    double spread = case_own(c, METRIC_TOPIC_SPREAD);
    double imbalance = case_own(c, METRIC_IMBALANCE);
    bool even = case_own(c, METRIC_MAX) - case_own(c, METRIC_MIN) <= 1 || imbalance <= 1.05;
    bool near_best =
        imbalance <= 1.02 * best_imbalance && spread >= 2 * case_rivals(c, METRIC_TOPIC_SPREAD);
    return spread >= 2 && (even || near_best) ? spread * plainness(c) : 0;
}

static void describe_lopsided(GString *text, const Case *c)
{
    say(text, "balances the totals, but one member has %s more of one topic than another",
        cell_count(c->cell, METRIC_TOPIC_SPREAD, "partition").text);
    if (case_rivals(c, METRIC_TOPIC_SPREAD) < case_own(c, METRIC_TOPIC_SPREAD)) {
        say(text, "; with %s the gap is %s", cell_key(c->table, c->rival, KEY_ASSIGNOR),
            cell_count(c->rival, METRIC_TOPIC_SPREAD, "partition").text);
    }
}

static double imbalance_severity(const Case *c)
{
    double excess = case_own(c, METRIC_IMBALANCE) / case_rivals(c, METRIC_IMBALANCE) - 1;
    return excess >= 0.1 ? excess * plainness(c) : 0;
}

static void describe_imbalance(GString *text, const Case *c)
{
    say(text, "gives its busiest member %s", cell_count(c->cell, METRIC_MAX, "partition").text);
    add_rival(text, c, METRIC_MAX, "gives its busiest");
}

static double copartition_severity(const Case *c)
{
    if (assigns_tasks(c)) {
        return 0; /* A task holds all the partitions that it joins. */
    }
    return (1 - case_own(c, METRIC_COPARTITIONED)) * plainness(c);
}

static void describe_copartition(GString *text, const Case *c)
{
    double lost = 1 - case_own(c, METRIC_COPARTITIONED);
    say(text, "gives the same partition number of equal topics to different members");
    if (lost < 1) {
        say(text, " in %s%% of the runs that have such topics", amount_plain(100 * lost).text);
    }
    if (case_rivals(c, METRIC_COPARTITIONED) == 1) {
        say(text, "; %s keeps them together", cell_key(c->table, c->rival, KEY_ASSIGNOR));
    }
}

/* Moves that a rival avoids count for far more than moves that every assignor makes. */
static double moved_severity(const Case *c)
{
    double moved = case_own(c, METRIC_MOVED);
    double least = case_own(c, METRIC_MOVED_MIN);
    double avoidable = moved - fmax(least, case_rivals(c, METRIC_MOVED));
    bool wasteful = moved >= 1.25 * least && moved >= least + 1;
    double chances = case_own(c, METRIC_PARTITIONS) * fmax(1, case_own(c, METRIC_REBALANCES));
    return wasteful ? (avoidable + (moved - least) / 1000) / chances : 0;
}

static void describe_moved(GString *text, const Case *c)
{
    say(text, "moves %s, where %s would reach the best balance",
        cell_count(c->cell, METRIC_MOVED, "partition").text,
        cell_count(c->cell, METRIC_MOVED_MIN, "").text);
    add_rival(text, c, METRIC_MOVED, "moves");
}

/* On the clock, a rule about the pause itself judges membership. */
static double dynamic_severity(const Case *c)
{
    double moves = case_own(c, METRIC_MOVED) - case_rivals(c, METRIC_MOVED);
    double rebalances = case_own(c, METRIC_REBALANCES) - case_rivals(c, METRIC_REBALANCES);
    bool saves = g_str_equal(cell_key(c->table, c->rival, KEY_MEMBERSHIP), "static") &&
                 rebalances >= 1 && moves >= 0 && !cell_table_is_clocked(c->table);
    return saves ? rebalances + moves / case_own(c, METRIC_PARTITIONS) : 0;
}

static void describe_dynamic(GString *text, const Case *c)
{
    say(text, "takes %s and moves %s; with static members it takes %s and moves %s",
        cell_count(c->cell, METRIC_REBALANCES, "rebalance").text,
        cell_count(c->cell, METRIC_MOVED, "partition").text,
        cell_count(c->rival, METRIC_REBALANCES, "").text,
        cell_count(c->rival, METRIC_MOVED, "").text);
}

static double rack_severity(const Case *c)
{
    double own = case_own(c, METRIC_CROSS_RACK);
    return (own - case_rivals(c, METRIC_CROSS_RACK) + own / 1000) / case_own(c, METRIC_PARTITIONS);
}

static void describe_racks(GString *text, const Case *c)
{
    say(text, "gives %s, out of %s, to a member whose rack has no replica",
        cell_count(c->cell, METRIC_CROSS_RACK, "partition").text,
        cell_count(c->cell, METRIC_PARTITIONS, "").text);
    add_rival(text, c, METRIC_CROSS_RACK, "gives");
}

static double slow_severity(const Case *c)
{
    double time = case_own(c, METRIC_ASSIGN_NS);
    return time >= SLOW_NS ? time : 0;
}

/* No rival is quoted, since it may be written in another language. */
static void describe_slow(GString *text, const Case *c)
{
    say(text, "takes a median of %s per call",
        amount(case_own(c, METRIC_ASSIGN_NS), UNIT_NANOSECONDS).text);
}

const Rule LAYOUT_RULES[] = {
    {
        .kind = KIND_UNEVEN_STATE,
        .of_layout = true,
        .title = "Stateful tasks lie unevenly",
        .key = KEY_ASSIGNOR,
        .metric = METRIC_STATEFUL_SPREAD,
        .severity = stateful_severity,
        .describe = describe_stateful,
        .remedy = "The assignor evens out all tasks, and does not tell the stateful from the rest. "
                  "Size each pod's disk and memory for the most that one can get.",
    },
    {
        .kind = KIND_IDLE_MEMBERS,
        .of_layout = true,
        .weighed_by_advice = true,
        .title = "Members sit idle that could have work",
        .key = KEY_ASSIGNOR,
        .metric = METRIC_IDLE,
        .severity = idle_severity,
        .describe = describe_idle,
        .matters_if = "every member should have work",
        .remedy = "No assignor here avoids it at every size. The chart of idle members shows "
                  "which sizes suit each.",
    },
    {
        .kind = KIND_LOPSIDED_TOPIC,
        .of_layout = true,
        .weighed_by_advice = true,
        .title = "Even totals hide a lopsided topic",
        .key = KEY_ASSIGNOR,
        .metric = METRIC_TOPIC_SPREAD,
        .severity = lopsided_severity,
        .describe = describe_lopsided,
        .matters_if = "one topic is much busier than the others",
        .remedy = "It matters if one topic is much busier than the others. If so, add range and "
                  "roundrobin to the sweep: they share out each topic evenly.",
    },
    {
        .kind = KIND_OVERLOADED_MEMBER,
        .of_layout = true,
        .weighed_by_advice = true,
        .title = "One member carries more than its share",
        .key = KEY_ASSIGNOR,
        .metric = METRIC_IMBALANCE,
        .cutoff = 0.25,
        .severity = imbalance_severity,
        .describe = describe_imbalance,
        .matters_if = "the busiest member limits your throughput",
        .remedy = "No assignor here avoids it at every size. The chart of imbalance shows which "
                  "sizes suit each.",
    },
    {
        .kind = KIND_COPARTITIONING_LOST,
        .of_layout = true,
        .weighed_by_advice = true,
        .title = "Topics cannot be joined by partition",
        .key = KEY_ASSIGNOR,
        .metric = METRIC_COPARTITIONED,
        .severity = copartition_severity,
        .describe = describe_copartition,
        .matters_if = "a consumer joins topics by partition number",
        .remedy = "It matters only if a consumer joins topics by partition number. That needs "
                  "range, with every member subscribed to all of the joined topics.",
    },
    {
        .kind = KIND_NEEDLESS_MOVES,
        .of_layout = true,
        .weighed_by_advice = true,
        .title = "More partitions move than balance requires",
        .key = KEY_ASSIGNOR,
        .metric = METRIC_MOVED,
        .cutoff = 0.25,
        .severity = moved_severity,
        .describe = describe_moved,
        .matters_if = "a move is costly, as it is with local state",
        .remedy = "If a move is costly, try membership: static for restarts. If the client lets "
                  "you choose, as Kafka Streams does not, compare cooperative-sticky and uniform.",
    },
    {
        .kind = KIND_STATIC_SAVES_REBALANCES,
        .of_layout = true,
        .title = "Static membership saves rebalances",
        .key = KEY_MEMBERSHIP,
        .metric = METRIC_REBALANCES,
        .severity = dynamic_severity,
        .describe = describe_dynamic,
        .remedy = "Give each member a group.instance.id that outlives a restart, and a session "
                  "timeout longer than the restart. A crash then takes that long to be noticed.",
    },
    {
        .kind = KIND_CROSS_RACK,
        .of_layout = true,
        .title = "Partitions have no replica in their reader's rack",
        .key = KEY_ASSIGNOR,
        .metric = METRIC_CROSS_RACK,
        .cutoff = 0.25,
        .severity = rack_severity,
        .describe = describe_racks,
        .matters_if = "you fetch from the nearest replica to save traffic between zones",
        .remedy = "No assignor here avoids it. It takes a replica in every rack that has members.",
    },
    {
        .kind = KIND_SLOW_ASSIGNMENT,
        .of_layout = true,
        .title = "An assignment can take over 100 ms",
        .key = KEY_ASSIGNOR,
        .metric = METRIC_ASSIGN_NS,
        .severity = slow_severity,
        .describe = describe_slow,
        .remedy = "Every rebalance waits that long. The chart of runtime shows the group size at "
                  "which it starts, and which assignors are faster there.",
    },
    {0},
};
