/* Plants a cause in a random group. The group is built from its members' true speeds, which inspect
 * never sees: it gets two tables of offsets, with uneven rates and commits that trail. */
#ifndef TESTS_PLANTING_H
#define TESTS_PLANTING_H

#include "answer/finding.h"
#include "inspect/inspecting.h"

enum {
    MAX_MEMBERS = 12,
    MAX_PARTITIONS = 256,
    COMMIT_SECONDS = 5,
    LATE_COMMIT_SECONDS = 15, /* In half of the healthy groups. */
};

typedef struct {
    int topic;
    int number;
    int owner;
    double rate;
    double lag;      /* At the first snapshot. */
    double progress; /* Records/s consumed. */
    bool stuck;
} PlantedPartition;

typedef struct {
    GRand *rand;
    FindingId cause;
    double seconds;
    double capacity; /* Of an average member. */
    int members;
    double speed[MAX_MEMBERS];
    int count;
    PlantedPartition partitions[MAX_PARTITIONS];
} Incident;

static inline double between(const Incident *incident, double low, double high)
{
    return g_rand_double_range(incident->rand, low, high);
}

static inline int one_of(const Incident *incident, int low, int high)
{
    return g_rand_int_range(incident->rand, low, high + 1);
}

static inline double load_of(const Incident *incident, int member)
{
    double load = 0;
    for (int p = 0; p < incident->count; p++) {
        load += incident->partitions[p].owner == member ? incident->partitions[p].rate : 0;
    }
    return load;
}

/* Topics of at least `each` partitions a member, laid out as range or as roundrobin does it. */
static inline void lay_out(Incident *incident, int topics, int each, double unevenness)
{
    bool range = g_rand_boolean(incident->rand);
    int members = incident->members;
    for (int t = 0; t < topics; t++) {
        int size = members * one_of(incident, each, each + 1) +
                   one_of(incident, 0, members - 1) * one_of(incident, 0, 1);
        int longer = size % members * (size / members + 1);
        double rate = between(incident, 0.4, 1);
        for (int p = 0; p < size; p++) {
            int in_range = p < longer ? p / (size / members + 1)
                                      : size % members + (p - longer) / (size / members);
            incident->partitions[incident->count] = (PlantedPartition){
                t, p, range ? in_range : incident->count % members,
                .rate = rate * between(incident, 1 - unevenness, 1 + unevenness)};
            incident->count++;
        }
    }
}

static inline void scale(Incident *incident, double from, double share_of_capacity)
{
    for (int p = 0; p < incident->count; p++) {
        incident->partitions[p].rate *= share_of_capacity * incident->capacity / from;
    }
}

static inline void scale_busiest_to(Incident *incident, double low, double high)
{
    double busiest = 0;
    for (int m = 0; m < incident->members; m++) {
        busiest = fmax(busiest, load_of(incident, m));
    }
    scale(incident, busiest, between(incident, low, high));
}

static inline double total_rate(const Incident *incident)
{
    double total = 0;
    for (int p = 0; p < incident->count; p++) {
        total += incident->partitions[p].rate;
    }
    return total;
}

static inline void plant_stack(Incident *incident, int victim)
{
    for (int p = 0, busy = 0; busy < 2; p++) {
        if (incident->partitions[p].owner == victim) {
            incident->partitions[p].rate = between(incident, 0.62, 0.75) * incident->capacity;
            busy++;
        }
    }
}

static inline void plant_stall(Incident *incident, int victim)
{
    int extent = one_of(incident, 0, 2); /* One partition, one member, or all. */
    for (int p = 0; p < incident->count; p++) {
        PlantedPartition *partition = &incident->partitions[p];
        partition->stuck = extent == 2 || (extent == 1 ? partition->owner == victim : p == victim);
    }
}

static inline void plant(Incident *incident)
{
    int victim = one_of(incident, 0, incident->members - 1);
    int topics = one_of(incident, 1, 3);
    switch (incident->cause) {
    case KIND_SHORT_OF_CONSUMERS:
        lay_out(incident, topics, topics == 1 ? 3 : 2, 0.3);
        scale(incident, total_rate(incident) / incident->members, between(incident, 1.12, 1.9));
        break;
    case KIND_TOO_FEW_PARTITIONS:
        lay_out(incident, 1, 1, 0.15);
        scale(incident, total_rate(incident) / incident->count, between(incident, 1.25, 3));
        break;
    case KIND_HOT_PARTITION:
        lay_out(incident, topics, 2, 0.3);
        scale_busiest_to(incident, 0.2, 0.8);
        for (int hot = one_of(incident, 1, 2); hot > 0; hot--) {
            incident->partitions[one_of(incident, 0, incident->count - 1)].rate =
                between(incident, 1.25, 4) * incident->capacity;
        }
        break;
    case KIND_STACKED_PARTITIONS:
        lay_out(incident, topics, 2, 0.3);
        scale_busiest_to(incident, 0.15, 0.4);
        plant_stack(incident, victim);
        break;
    default:
        lay_out(incident, topics, 1, 0.3);
        scale_busiest_to(incident, 0.2, incident->cause == KIND_DRAINING ? 0.75 : 0.9);
    }
    if (incident->cause == KIND_SLOW_MEMBER) {
        double peer = load_of(incident, (victim + 1) % incident->members);
        incident->speed[victim] =
            between(incident, 0.1, 0.7) * fmin(load_of(incident, victim), peer);
    }
    if (incident->cause == KIND_STALLED) {
        plant_stall(incident, victim);
    }
}

/* A member with a backlog works flat out, and shares its time among its partitions unevenly. */
static inline void run_member(Incident *incident, int member, double age, bool had_outage)
{
    double load = load_of(incident, member);
    double speed = incident->speed[member];
    bool absent = incident->cause == KIND_NO_MEMBERS || incident->cause == KIND_REBALANCING;
    double backlog = had_outage ? speed * (incident->seconds + age) : fmax(0, load - speed) * age;
    double weights[MAX_PARTITIONS];
    double all = 0;
    for (int p = 0; p < incident->count; p++) {
        const PlantedPartition *partition = &incident->partitions[p];
        weights[p] = partition->owner == member ? partition->rate * between(incident, 0.9, 1.1) : 0;
        all += weights[p];
    }
    for (int p = 0; p < incident->count; p++) {
        PlantedPartition *partition = &incident->partitions[p];
        if (partition->owner == member && (partition->stuck || absent)) {
            partition->lag = partition->rate * age;
        } else if (partition->owner == member) {
            partition->lag = backlog * weights[p] / all;
            partition->progress = fmin(backlog > 0 ? speed * weights[p] / all : partition->rate,
                                       partition->rate + partition->lag / incident->seconds);
        }
    }
}

static inline void write_snapshot(const Incident *incident, const char *name, int snapshot,
                                  bool with_listener, GString *text)
{
    bool churns = incident->cause == KIND_REBALANCING && incident->count % 2 == 0;
    bool ownerless =
        incident->cause == KIND_NO_MEMBERS || (incident->cause == KIND_REBALANCING && !churns);
    if (ownerless) {
        say(text,
            incident->cause == KIND_NO_MEMBERS ? "Consumer group '%s' has no active members.\n"
                                               : "Warning: Consumer group '%s' is rebalancing.\n",
            name);
    }
    g_string_append(text, OFFSETS_HEADER);
    bool late = incident->cause == KIND_HEALTHY && incident->count % 2 == 0;
    double trail[MAX_MEMBERS];
    for (int m = 0; m < incident->members; m++) {
        trail[m] = between(incident, 0, late ? LATE_COMMIT_SECONDS : COMMIT_SECONDS);
    }
    double now = snapshot * incident->seconds;
    for (int p = 0; p < incident->count; p++) {
        const PlantedPartition *partition = &incident->partitions[p];
        double end = round(1e9 + partition->rate * now);
        double committed =
            round(1e9 - partition->lag + partition->progress * (now - trail[partition->owner]));
        say(text, "%s %s.t%d %d %.0f %.0f %.0f ", name, name, partition->topic, partition->number,
            committed, end, end - committed);
        if (ownerless) {
            say(text, "- - -\n");
        } else {
            say(text, "app-%04d%04d-2514-4893-8dee-2cedbd3a1177 /192.0.2.%d app\n",
                churns * snapshot, partition->owner, partition->owner);
        }
    }
    /* A second listener, whose cheap records make it look far faster. */
    for (int p = 0; with_listener && !ownerless && p < 8; p++) {
        double end = round(1e9 + 5 * incident->capacity * now);
        say(text, "%s %s.u %d %.0f %.0f 3 other%d" UUID " /192.0.2.%d other%d\n", name, name, p,
            end - 3, end, p / 4, 100 + p / 4, p / 4);
    }
}

/* Returns the fewest members whose true speeds could keep up. */
static inline double add_incident(GRand *rand, FindingId cause, double seconds, const char *name,
                                  GString *text)
{
    Incident incident = {rand, cause, seconds,
                         .capacity = exp(g_rand_double_range(rand, log(50), log(20000)))};
    bool needs_peers = cause == KIND_SLOW_MEMBER || cause == KIND_STACKED_PARTITIONS ||
                       cause == KIND_HOT_PARTITION;
    incident.members = one_of(&incident, needs_peers ? 3 : 1, MAX_MEMBERS);
    for (int m = 0; m < incident.members; m++) {
        incident.speed[m] = incident.capacity * between(&incident, 0.95, 1.05);
    }
    plant(&incident);
    double age = between(&incident, 300, 3000);
    for (int m = 0; m < incident.members; m++) {
        bool had_outage =
            cause == KIND_UNKNOWN || (cause == KIND_DRAINING && (m == 0 || g_rand_boolean(rand)));
        run_member(&incident, m, age, had_outage);
    }
    bool with_listener = one_of(&incident, 0, 3) == 0;
    for (int snapshot = cause == KIND_UNKNOWN; snapshot < 2; snapshot++) {
        write_snapshot(&incident, name, snapshot, with_listener, text);
    }
    return total_rate(&incident) / incident.capacity;
}

/* INCIDENTS=N in the environment sets how many of each cause a test plants. */
static inline int incidents_of_each_cause(int usually)
{
    const char *wanted = g_getenv("INCIDENTS");
    return wanted ? (int)g_ascii_strtoll(wanted, NULL, 10) : usually;
}

#endif
