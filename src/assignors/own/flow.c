#include "assignors/own/flow.h"

/* A minimum-cost flow whose graph is never built: the subscriptions and the owners are its arcs.
 *
 * What flows is the need for a partition, from a member below its quota to a member above it, or to
 * nobody, who holds the free partitions. The arcs, with their cost in claims lost:
 *
 *     member -> subscription -> topic   0        it takes a partition of that topic,
 *     topic -> owner                    1 or 0   from an owner that does or does not claim it;
 *     member -> owner                   -1       it takes back a claim that it lost;
 *     member -> spare -> member         0        it passes on its quota's extra partition.
 *
 * Each node has a price, and an arc is tight when its cost is the rise in price along it. No arc
 * costs less than that, so moving need along tight arcs keeps the cost at its lowest. Each round
 * layers the tight arcs breadth first and drains the paths through the layers, as in Dinic's
 * algorithm. When no path is left, the nodes that were reached get cheaper. */

enum {
    NO_NODE = -2, /* Nodes start at AB_NOBODY. */
};

/* The depths of nodes that are in no layer. */
enum {
    UNREACHED = -1,
    CLOSED = -2, /* Outside the block, or a dead end. */
};

/* A member's cursor is first TO_SUBSCRIPTION, then TO_SPARE, and then each partition in its chain
 * of lost claims up to END. NEVER_LOST marks a partition that is in no chain. */
enum {
    TO_SUBSCRIPTION = -4,
    TO_SPARE = -3,
    NEVER_LOST = -2,
    END = -1,
};

typedef struct {
    int32_t depth;
    int32_t price;
} Label;

struct AbFlow {
    const AbGroup *group;
    int32_t *owner;
    AbWorkspace *workspace;
    AbBlock block;

    /* The nodes are nobody, the members, and then these. */
    int32_t first_subscription;
    int32_t first_topic;
    int32_t spare;

    Label *label;    /* Per node. */
    int32_t *cursor; /* Per node, the first arc that may still be of use. */
    int32_t *reached;
    int32_t reached_count;
    int32_t unreached_topics;
    int32_t *path;

    int32_t *need; /* Per member and for nobody: quota less count. */
    int32_t total_need;
    bool *has_spare;
    int32_t *last_lost;   /* Per member, a chain of the claims that it has lost at some time. */
    int32_t *lost_before; /* Per partition. */
};

static inline int32_t subscription_node(const AbFlow *flow, int32_t member)
{
    return flow->first_subscription + flow->group->members[member].subscription;
}

static inline int32_t first_arc(const AbFlow *flow, int32_t node)
{
    if (node < flow->first_subscription) {
        return TO_SUBSCRIPTION;
    }
    bool is_topic = node >= flow->first_topic && node < flow->spare;
    return is_topic ? flow->group->topics[node - flow->first_topic].first : 0;
}

/* What a search wants at the far end of an arc. */
typedef struct {
    int32_t depth;
    int32_t price; /* Of the near end. */
    bool any_cost; /* If false, the arc must be tight. */
} Wanted;

static inline bool leads_to(const AbFlow *flow, int32_t node, int32_t cost, Wanted wanted)
{
    Label label = flow->label[node];
    return label.depth == wanted.depth && (label.price == wanted.price + cost || wanted.any_cost);
}

static inline int32_t step_from_member(const AbFlow *flow, int32_t member, Wanted wanted)
{
    int32_t *cursor = &flow->cursor[member];
    if (*cursor == TO_SUBSCRIPTION) {
        if (leads_to(flow, subscription_node(flow, member), 0, wanted)) {
            return subscription_node(flow, member);
        }
        *cursor = TO_SPARE;
    }
    if (*cursor == TO_SPARE) {
        if (flow->has_spare[member] && leads_to(flow, flow->spare, 0, wanted)) {
            return flow->spare;
        }
        *cursor = flow->last_lost[member];
    }
    for (; *cursor != END; *cursor = flow->lost_before[*cursor]) {
        int32_t owner = flow->owner[*cursor];
        if (owner != member && leads_to(flow, owner, -1, wanted)) {
            return owner;
        }
    }
    return NO_NODE;
}

static inline int32_t step_from_subscription(const AbFlow *flow, int32_t node, Wanted wanted)
{
    if (wanted.depth == UNREACHED && flow->unreached_topics == 0) {
        return NO_NODE;
    }
    AbSet topics = flow->group->subscriptions[node - flow->first_subscription];
    int32_t i = flow->cursor[node];
    while (i < topics.count && !leads_to(flow, flow->first_topic + topics.ids[i], 0, wanted)) {
        i++;
    }
    flow->cursor[node] = i;
    return i < topics.count ? flow->first_topic + topics.ids[i] : NO_NODE;
}

static inline bool owner_claims(const AbFlow *flow, int32_t partition)
{
    int32_t owner = flow->owner[partition];
    return (owner == flow->group->claimant[partition]) & (owner != AB_NOBODY);
}

static inline int32_t step_from_topic(const AbFlow *flow, int32_t node, Wanted wanted)
{
    const AbTopic *topic = &flow->group->topics[node - flow->first_topic];
    int32_t end = topic->first + topic->partitions;
    int32_t p = flow->cursor[node];
    while (p < end && !leads_to(flow, flow->owner[p], owner_claims(flow, p), wanted)) {
        p++;
    }
    flow->cursor[node] = p;
    return p < end ? flow->owner[p] : NO_NODE;
}

static inline int32_t step_from_spare(const AbFlow *flow, Wanted wanted)
{
    for (int32_t *i = &flow->cursor[flow->spare]; *i < flow->block.member_count; ++*i) {
        int32_t member = flow->block.members[*i];
        if (!flow->has_spare[member] && leads_to(flow, member, 0, wanted)) {
            return member;
        }
    }
    return NO_NODE;
}

/* Moves a node's cursor to its first arc to a node at `depth`. Returns that node, or NO_NODE. */
static inline int32_t step(const AbFlow *flow, int32_t node, int32_t depth, bool any_cost)
{
    Wanted wanted = {depth, flow->label[node].price, any_cost};
    if (node < flow->first_subscription) {
        return node == AB_NOBODY ? NO_NODE : step_from_member(flow, node, wanted);
    }
    if (node < flow->first_topic) {
        return step_from_subscription(flow, node, wanted);
    }
    return node < flow->spare ? step_from_topic(flow, node, wanted) : step_from_spare(flow, wanted);
}

static int32_t surplus_at(const AbFlow *flow, int32_t node)
{
    return node < flow->first_subscription ? ab_max(0, -flow->need[node]) : 0;
}

static void reach(AbFlow *flow, int32_t node, int32_t depth)
{
    flow->label[node].depth = depth;
    flow->cursor[node] = first_arc(flow, node);
    flow->reached[flow->reached_count++] = node;
    flow->unreached_topics -= node >= flow->first_topic && node < flow->spare;
}

/* Layers the nodes by their distance from a member in need. Returns whether that finds surplus. */
static bool make_layers(AbFlow *flow)
{
    while (flow->reached_count > 0) {
        flow->label[flow->reached[--flow->reached_count]].depth = UNREACHED;
    }
    flow->unreached_topics = flow->block.topic_count;
    for (int32_t i = 0; i < flow->block.member_count; i++) {
        if (flow->need[flow->block.members[i]] > 0) {
            reach(flow, flow->block.members[i], 0);
        }
    }
    int32_t surplus = 0;
    for (int32_t i = 0; i < flow->reached_count && surplus < flow->total_need; i++) {
        int32_t node = flow->reached[i];
        for (int32_t next; (next = step(flow, node, UNREACHED, false)) != NO_NODE;) {
            reach(flow, next, flow->label[node].depth + 1);
            surplus += surplus_at(flow, next);
        }
        flow->cursor[node] = first_arc(flow, node);
    }
    return surplus > 0;
}

/* Makes more arcs out of the reached nodes tight. False if no arc leaves them at all. */
static bool lower_prices(const AbFlow *flow)
{
    bool way_out = false;
    for (int32_t i = 0; i < flow->reached_count; i++) {
        way_out = way_out || step(flow, flow->reached[i], UNREACHED, true) != NO_NODE;
        flow->label[flow->reached[i]].price--;
    }
    return way_out;
}

static void hand_over(const AbFlow *flow, int32_t partition, int32_t taker)
{
    if (owner_claims(flow, partition) && flow->lost_before[partition] == NEVER_LOST) {
        flow->lost_before[partition] = flow->last_lost[flow->owner[partition]];
        flow->last_lost[flow->owner[partition]] = partition;
    }
    flow->owner[partition] = taker;
}

/* Makes the moves along the path, whose arcs are those under the cursors. */
static void follow_path(AbFlow *flow, int32_t last)
{
    const int32_t *path = flow->path;
    for (int32_t i = 0; i < last;) {
        int32_t member = path[i];
        int32_t arc = flow->cursor[member];
        if (arc == TO_SUBSCRIPTION) {
            hand_over(flow, flow->cursor[path[i + 2]], member);
            i += 3;
        } else if (arc == TO_SPARE) {
            flow->has_spare[member] = false;
            flow->has_spare[path[i + 2]] = true;
            i += 2;
        } else {
            flow->owner[arc] = member;
            i++;
        }
    }
    flow->need[path[0]]--;
    flow->need[path[last]]++;
    flow->total_need--;
}

/* Meets as much of a member's need as the layers allow. */
static void drain(AbFlow *flow, int32_t member)
{
    flow->path[0] = member;
    for (int32_t depth = 0; depth >= 0 && flow->need[member] > 0;) {
        int32_t next = step(flow, flow->path[depth], depth + 1, false);
        if (next == NO_NODE) {
            flow->label[flow->path[depth--]].depth = CLOSED;
            continue;
        }
        flow->path[++depth] = next;
        if (surplus_at(flow, next) > 0) {
            follow_path(flow, depth);
            depth = 0;
        }
    }
}

/* Returns false if some need cannot be met. The nodes that can be reached from the members in need
 * are then those with a depth of 0 or more. */
static bool meet_needs(AbFlow *flow)
{
    while (flow->total_need > 0) {
        ab_check_deadline(flow->workspace);
        if (make_layers(flow)) {
            for (int32_t i = 0; i < flow->block.member_count; i++) {
                drain(flow, flow->block.members[i]);
            }
        } else if (!lower_prices(flow)) {
            return false;
        }
    }
    return true;
}

AbFlow *ab_flow_new(const AbCall *call)
{
    const AbGroup *group = call->group;
    AbWorkspace *workspace = call->workspace;
    int32_t first_topic = group->member_count + group->subscription_count;
    int32_t spare = first_topic + group->topic_count;
    int32_t nodes = spare + 2;
    AbFlow *flow = AB_NEW(workspace, AbFlow, 1);
    *flow = (AbFlow){
        .group = group,
        .owner = call->owner,
        .workspace = workspace,
        .first_subscription = group->member_count,
        .first_topic = first_topic,
        .spare = spare,
        .label = AB_NEW(workspace, Label, nodes) + 1,
        .cursor = AB_NEW(workspace, int32_t, nodes) + 1,
        .reached = AB_NEW(workspace, int32_t, nodes),
        .path = AB_NEW(workspace, int32_t, nodes),
        .need = ab_new_counts(call),
        .has_spare = AB_NEW(workspace, bool, group->member_count),
        .last_lost = AB_NEW(workspace, int32_t, group->member_count),
        .lost_before = AB_NEW(workspace, int32_t, group->partition_count),
    };
    for (int32_t node = AB_NOBODY; node <= spare; node++) {
        flow->label[node] = (Label){CLOSED, 0};
    }
    return flow;
}

/* Labels every node of the block, and rewinds the cursors that take_free_partitions() uses. */
static void label_block(AbFlow *flow, int32_t depth)
{
    Label label = {depth, 0};
    flow->label[AB_NOBODY] = flow->label[flow->spare] = label;
    for (int32_t i = 0; i < flow->block.member_count; i++) {
        int32_t member = flow->block.members[i];
        flow->label[member] = flow->label[subscription_node(flow, member)] = label;
        flow->cursor[subscription_node(flow, member)] = 0;
    }
    for (int32_t i = 0; i < flow->block.topic_count; i++) {
        int32_t node = flow->first_topic + flow->block.topics[i];
        flow->label[node] = label;
        flow->cursor[node] = first_arc(flow, node);
    }
    flow->reached_count = 0;
}

static void set_needs(AbFlow *flow, const int32_t *held)
{
    AbBlock block = flow->block;
    int32_t partitions = 0;
    for (int32_t i = 0; i < block.topic_count; i++) {
        const AbTopic *topic = &flow->group->topics[block.topics[i]];
        ab_fill(flow->lost_before + topic->first, topic->partitions, NEVER_LOST);
        partitions += topic->partitions;
    }
    int32_t share = partitions / block.member_count;
    int32_t spares = partitions % block.member_count;
    flow->need[AB_NOBODY] = -partitions;
    flow->total_need = 0;
    for (int32_t i = 0; i < block.member_count; i++) {
        int32_t member = block.members[i];
        /* The search can pass spares on, so this is only a first guess that saves it work. */
        bool spare = ab_gets_spare(held[member] > share, spares, block.member_count - i);
        spares -= spare;
        flow->has_spare[member] = spare;
        flow->last_lost[member] = END;
        flow->need[member] = share + spare - held[member];
        flow->need[AB_NOBODY] += held[member];
        flow->total_need += ab_max(0, flow->need[member]);
    }
}

/* Taking a free partition never costs a claim, and meets most needs, so it is done before the
 * search. */
static void take_free_partitions(AbFlow *flow, int32_t member)
{
    AbSet topics = flow->group->subscriptions[flow->group->members[member].subscription];
    int32_t *i = &flow->cursor[subscription_node(flow, member)];
    int32_t wanted = flow->need[member];
    while (wanted > 0 && *i < topics.count) {
        const AbTopic *topic = &flow->group->topics[topics.ids[*i]];
        int32_t node = flow->first_topic + topics.ids[*i];
        int32_t end = topic->first + topic->partitions;
        int32_t p = flow->label[node].depth == CLOSED ? end : flow->cursor[node];
        for (; p < end && wanted > 0; p++) {
            if (flow->owner[p] == AB_NOBODY) {
                flow->owner[p] = member;
                wanted--;
            }
        }
        flow->cursor[node] = p;
        if (p == end) {
            ++*i;
        }
    }
    flow->need[AB_NOBODY] += flow->need[member] - wanted;
    flow->total_need -= flow->need[member] - wanted;
    flow->need[member] = wanted;
}

bool ab_flow_even_out(AbFlow *flow, AbBlock block, const int32_t *held)
{
    label_block(flow, CLOSED);
    flow->block = block;
    label_block(flow, UNREACHED);
    set_needs(flow, held);
    for (int32_t i = 0; i < block.member_count && flow->need[AB_NOBODY] < 0; i++) {
        take_free_partitions(flow, block.members[i]);
    }
    return meet_needs(flow);
}

static int32_t move_reached_to_front(const Label *label, int32_t *ids, int32_t count)
{
    int32_t front = 0;
    for (int32_t i = 0; i < count; i++) {
        int32_t id = ids[i];
        if (label[id].depth >= 0) {
            ids[i] = ids[front];
            ids[front++] = id;
        }
    }
    return front;
}

/* The members that the failed search reached already hold every partition that they subscribe to,
 * so they can never catch up with the others. */
AbBlock ab_flow_lighter_part(const AbFlow *flow, AbBlock block)
{
    block.member_count = move_reached_to_front(flow->label, block.members, block.member_count);
    block.topic_count =
        move_reached_to_front(flow->label + flow->first_topic, block.topics, block.topic_count);
    return block;
}
