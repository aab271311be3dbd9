/* streams-sticky: the active tasks of a Kafka Streams group, as the broker places them (KIP-1071).
 *
 * Members keep their tasks up to an even share, lowest partition numbers first. Each task that is
 * left goes to the process with the fewest tasks for each thread, and there to the thread with the
 * fewest. Ties fall as they do in a binary heap that was filled in the order of a Java HashMap. */
#include <assignbench/hash.h>
#include <stdio.h>

#include "assignors/common/builtin.h"
#include "assignors/common/order.h"
#include "assignors/common/sort.h"

enum {
    NAME_SIZE = 12,
};

/* Tasks are numbered through the sub-topologies in the order of their names, where 10 is before 2.
 */
typedef struct {
    int32_t count;
    int32_t *first;  /* Per sub-topology. */
    int32_t *number; /* Per task, its partition. */
    int32_t widest;
    int32_t *previous; /* Per task, a member or AB_NOBODY. */
    int32_t *owner;
} Tasks;

/* Holds items by ascending tasks[item] / shares[item]; NULL shares are all 1. */
typedef struct {
    int32_t *items;
    int32_t count;
    const int32_t *tasks;
    const int32_t *shares;
} Heap;

static bool is_lighter(const Heap *heap, int32_t item, int32_t other)
{
    return heap->shares ? (int64_t)heap->tasks[item] * heap->shares[other] <
                              (int64_t)heap->tasks[other] * heap->shares[item]
                        : heap->tasks[item] < heap->tasks[other];
}

static void heap_push(Heap *heap, int32_t item)
{
    int32_t at = heap->count++;
    for (; at > 0 && is_lighter(heap, item, heap->items[(at - 1) / 2]); at = (at - 1) / 2) {
        heap->items[at] = heap->items[(at - 1) / 2];
    }
    heap->items[at] = item;
}

static int32_t heap_pop(Heap *heap)
{
    int32_t lightest = heap->items[0];
    int32_t last = heap->items[--heap->count];
    int32_t at = 0;
    for (int32_t child = 1; child < heap->count; child = 2 * at + 1) {
        child +=
            child + 1 < heap->count && is_lighter(heap, heap->items[child + 1], heap->items[child]);
        if (!is_lighter(heap, heap->items[child], last)) {
            break;
        }
        heap->items[at] = heap->items[child];
        at = child;
    }
    heap->items[at] = last;
    return lightest;
}

/* Orders the items where they stand, as if they were pushed one by one. */
static Heap heap_of(int32_t *items, int32_t count, const int32_t *tasks, const int32_t *shares)
{
    Heap heap = {items, 0, tasks, shares};
    while (heap.count < count) {
        heap_push(&heap, items[heap.count]);
    }
    return heap;
}

static int32_t subtopology_of(const AbGroup *group, int32_t topic)
{
    return group->subtopology_count > 0 ? group->subtopology_of[topic] : 0;
}

static AbSet common_topics(const AbCall *call)
{
    const AbGroup *group = call->group;
    AbSet topics = group->subscriptions[group->members[0].subscription];
    for (int32_t m = 1; m < group->member_count; m++) {
        if (!ab_sets_equal(topics, group->subscriptions[group->members[m].subscription])) {
            ab_fail(call->workspace, AB_ERROR,
                    "every member of a Kafka Streams application reads the same topics");
        }
    }
    return topics;
}

static Tasks list_tasks(const AbCall *call, AbSet topics)
{
    const AbGroup *group = call->group;
    AbWorkspace *workspace = call->workspace;
    int32_t count = ab_max(1, group->subtopology_count);
    int32_t *width = AB_NEW(workspace, int32_t, count);
    int32_t *order = AB_NEW(workspace, int32_t, count);
    AbNamed *names = AB_NEW(workspace, AbNamed, count);
    for (int32_t s = 0; s < count; s++) {
        char *name = AB_NEW(workspace, char, NAME_SIZE);
        snprintf(name, NAME_SIZE, "%d", s);
        names[s] = (AbNamed){name, s, 0};
        width[s] = 0;
    }
    ab_sort_by_name(workspace, names, count, order);
    for (int32_t i = 0; i < topics.count; i++) {
        int32_t *widest = &width[subtopology_of(group, topics.ids[i])];
        *widest = ab_max(*widest, group->topics[topics.ids[i]].partitions);
    }
    Tasks tasks = {.first = AB_NEW(workspace, int32_t, count),
                   .number = AB_NEW(workspace, int32_t, group->partition_count)};
    for (int32_t i = 0; i < count; i++) {
        tasks.first[order[i]] = tasks.count;
        tasks.widest = ab_max(tasks.widest, width[order[i]]);
        for (int32_t number = 0; number < width[order[i]]; number++) {
            tasks.number[tasks.count++] = number;
        }
    }
    tasks.previous = AB_NEW(workspace, int32_t, tasks.count);
    tasks.owner = AB_NEW(workspace, int32_t, tasks.count);
    ab_fill(tasks.previous, tasks.count, AB_NOBODY);
    ab_fill(tasks.owner, tasks.count, AB_NOBODY);
    return tasks;
}

/* Where members held different topics of one task, it counts as the last one's in hash order. */
static void note_previous_owners(const AbCall *call, AbSet topics, const int32_t *order,
                                 Tasks *tasks)
{
    const AbGroup *group = call->group;
    int32_t *rank = AB_NEW(call->workspace, int32_t, group->member_count);
    for (int32_t i = 0; i < group->member_count; i++) {
        rank[order[i]] = i;
    }
    for (int32_t i = 0; i < topics.count; i++) {
        const AbTopic *topic = &group->topics[topics.ids[i]];
        int32_t *previous = tasks->previous + tasks->first[subtopology_of(group, topics.ids[i])];
        for (int32_t number = 0; number < topic->partitions; number++) {
            int32_t claimant = group->claimant[topic->first + number];
            if (claimant != AB_NOBODY &&
                (previous[number] == AB_NOBODY || rank[claimant] > rank[previous[number]])) {
                previous[number] = claimant;
            }
        }
    }
}

/* Each time that a member fills its share, the rest is shared out afresh among the others. */
static void keep_previous(const AbCall *call, const Tasks *tasks, int32_t *held)
{
    const int32_t *order =
        ab_sort_by_key(call->workspace, NULL, tasks->number, tasks->count, ab_max(1, tasks->widest))
            .items;
    int32_t members = call->group->member_count;
    int32_t left = tasks->count;
    int32_t share = (left + members - 1) / members;
    for (int32_t i = 0; i < tasks->count; i++) {
        int32_t member = tasks->previous[order[i]];
        if (member == AB_NOBODY || held[member] >= share) {
            continue;
        }
        tasks->owner[order[i]] = member;
        if (++held[member] == share) {
            left -= share;
            members--;
            share = members > 0 ? (left + members - 1) / members : 0;
        }
    }
}

static void sort_as_hashed(const AbCall *call, int32_t *members, int32_t count, int32_t size)
{
    int32_t *buckets = AB_NEW(call->workspace, int32_t, count);
    for (int32_t i = 0; i < count; i++) {
        buckets[i] = ab_java_bucket(ab_java_hash(call->group->members[members[i]].id), size);
    }
    ab_copy(members, ab_sort_by_key(call->workspace, members, buckets, count, size).items, count);
}

/* The table of processes starts with a bucket for each member. It grows only when a further member
 * finds it three quarters full, and within a bucket the later process comes first. */
static void order_processes(const AbCall *call, int32_t *firsts, int32_t count,
                            int32_t before_last_member)
{
    int32_t size = 1 << ab_bit_length(call->group->member_count - 1);
    for (int32_t i = 0; i < count / 2; i++) {
        int32_t early = firsts[i];
        firsts[i] = firsts[count - 1 - i];
        firsts[count - 1 - i] = early;
    }
    sort_as_hashed(call, firsts, count, before_last_member > 3 * size / 4 ? 2 * size : size);
}

/* A process goes by its first member. Returns that one for each member. */
static int32_t *find_processes(const AbCall *call)
{
    const AbGroup *group = call->group;
    int32_t *process = ab_identity(call->workspace, group->member_count);
    int32_t size = 2 * ab_java_table_size(group->member_count);
    int32_t *slots = AB_NEW(call->workspace, int32_t, size);
    ab_fill(slots, size, AB_NOBODY);
    for (int32_t m = 0; m < group->member_count; m++) {
        int32_t number = group->members[m].process;
        int32_t slot = number & (size - 1);
        while (number > 0 && slots[slot] != AB_NOBODY &&
               group->members[slots[slot]].process != number) {
            slot = (slot + 1) & (size - 1);
        }
        if (number > 0) {
            process[m] = slots[slot] = slots[slot] == AB_NOBODY ? m : slots[slot];
        }
    }
    return process;
}

static void deal_the_rest(const AbCall *call, const int32_t *order, const Tasks *tasks,
                          int32_t *held)
{
    AbWorkspace *workspace = call->workspace;
    int32_t members = call->group->member_count;
    const int32_t *process_of = find_processes(call);
    int32_t *keys = AB_NEW(workspace, int32_t, members);
    int32_t *firsts = AB_NEW(workspace, int32_t, members);
    int32_t *threads = AB_NEW(workspace, int32_t, members);
    int32_t *totals = AB_NEW(workspace, int32_t, members);
    ab_fill(threads, members, 0);
    ab_fill(totals, members, 0);
    int32_t count = 0;
    for (int32_t i = 0; i < members; i++) {
        int32_t process = keys[i] = process_of[order[i]];
        totals[process] += held[order[i]];
        if (threads[process]++ == 0) {
            firsts[count++] = process;
        }
    }
    AbBuckets by_process = ab_sort_by_key(workspace, order, keys, members, members);
    Heap *inside = AB_NEW(workspace, Heap, members);
    for (int32_t i = 0; i < count; i++) {
        int32_t *own = by_process.items + by_process.start[firsts[i]];
        if (threads[firsts[i]] > 1) {
            sort_as_hashed(call, own, threads[firsts[i]], ab_java_table_size(threads[firsts[i]]));
        }
        inside[firsts[i]] = heap_of(own, threads[firsts[i]], held, NULL);
    }
    order_processes(call, firsts, count, count - (threads[keys[members - 1]] == 1));
    Heap processes = heap_of(firsts, count, totals, threads);
    for (int32_t task = 0; task < tasks->count; task++) {
        if (tasks->owner[task] == AB_NOBODY) {
            int32_t process = heap_pop(&processes);
            int32_t member = tasks->owner[task] = heap_pop(&inside[process]);
            held[member]++;
            totals[process]++;
            heap_push(&inside[process], member);
            heap_push(&processes, process);
        }
    }
}

static void assign(AbCall *call, void *context)
{
    (void)context;
    const AbGroup *group = call->group;
    ab_fill(call->owner, group->partition_count, AB_NOBODY);
    if (group->member_count == 0) {
        return;
    }
    AbSet topics = common_topics(call);
    Tasks tasks = list_tasks(call, topics);
    const int32_t *order = ab_hash_order(call);
    int32_t *held = AB_NEW(call->workspace, int32_t, group->member_count);
    ab_fill(held, group->member_count, 0);
    note_previous_owners(call, topics, order, &tasks);
    keep_previous(call, &tasks, held);
    deal_the_rest(call, order, &tasks, held);
    for (int32_t i = 0; i < topics.count; i++) {
        const AbTopic *topic = &group->topics[topics.ids[i]];
        ab_copy(call->owner + topic->first,
                tasks.owner + tasks.first[subtopology_of(group, topics.ids[i])], topic->partitions);
    }
}

const BuiltIn AB_STREAMS_STICKY = {
    .assignor.name = "streams-sticky",
    .assignor.kafka_class =
        "org.apache.kafka.coordinator.group.streams.assignor.StickyTaskAssignor",
    .assignor.protocol = AB_KIP848,
    .assignor.assign = assign,
    .traits = TRAIT_ASSIGNS_TASKS | TRAIT_COPARTITIONS | TRAIT_KEEPS_CLAIMS | TRAIT_READS_TARGET,
};
