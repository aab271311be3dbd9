/* What every part of the clock shares: the time, the partitions and the figures so far.
 *
 * The parts stand in this order, and each calls only those before it: world/, coordinator/,
 * client/, the fleet of workers, and the sources of steps. News travels the other way through a
 * timer or a table of functions.
 *
 * Only what can change the course of things is on the agenda: a heartbeat that will bring news, the
 * session of a member that has fallen silent, a batch that somebody waits for. So a group at rest
 * costs nothing, and a run is over when the agenda is empty. */
#ifndef SIM_CLOCK_WORLD_WORLD_H
#define SIM_CLOCK_WORLD_WORLD_H

#include "sim/clock/world/agenda.h"
#include "sim/clock/world/trace.h"
#include "sim/events/leader.h"
#include "sim/events/roster.h"
#include "sim/events/script.h"
#include "sim/events/strategies.h"
#include "sim/replay/day_log.h"
#include "sim/workload/random.h"

typedef struct Batching Batching;
typedef struct Consumer Consumer;
typedef struct Coordinator Coordinator;
typedef struct Worker Worker;

/* The steps of one phase of an event, or of the two in `A during B`. */
typedef struct {
    const Script *script;
    int32_t from;
    int32_t to;
    Strategies before; /* What the roster's members list. */
    Strategies after;  /* What a consumer lists that starts during the phase. */
    bool static_before;
    bool static_after;
    const Leader *leader;
    Tracer tracer;
    DayLog *day; /* For a replay; may be NULL. */
} Play;

/* How many records a partition has had by a given time. Records are a fluid, and their rate is
 * steady only from one change to the next. All zero is a partition without traffic. */
typedef struct {
    double rate;      /* Records per second, at present. */
    double intercept; /* What the present rate implies for time 0. */
} Supply;

/* The time must not be before the latest change. */
static inline double supply_produced(const Supply *supply, double time)
{
    return supply->intercept + supply->rate * time;
}

static inline void supply_change(Supply *supply, double time, double rate)
{
    *supply = (Supply){rate, supply_produced(supply, time) - rate * time};
}

typedef struct {
    bool wanted; /* Somebody subscribes to it when the event is over. */
    Supply supply;
    double throughput; /* Its records per second that would fill a member. */
    double retention;  /* In seconds; infinite if it is not known. */
    /* Offsets, in the order in which a record passes them. */
    double fetched;
    double position; /* Records up to here have been polled. */
    double finished; /* And up to here their batches have ended. */
    double committed;
    double reached;      /* The furthest that any owner has finished. Lag counts from here. */
    int fetches_to_miss; /* While its owner looks up where to start. */
    Consumer *holder;
    uint64_t mark;
} Partition;

typedef struct {
    int32_t wanted;   /* Partitions. */
    int32_t assigned; /* Of those, by the latest assignment. */
    int32_t active;   /* Of those, how many are being consumed. */
    double inflow;    /* Records per second. */
    double outflow;
    double produced;
    double consumed; /* Each record once. */
    double reprocessed;
    double lost;
    double worst_delay;
    double peak_lag;
    double caught_up_at;
} Meter;

/* Why a running member loses its place. */
typedef struct {
    bool by_session; /* Or else it is by max.poll.interval.ms. */
    const char *detail;
} Eviction;

/* Hears that a list of partitions went evenly, between two times, to their present positions. */
typedef struct {
    void (*see)(void *data, const GArray *partitions, double begin, double end);
    void *data;
} PollWatcher;

struct World {
    const Play *play;
    Roster *roster;
    const Scenario *scenario;
    const Settings *settings;
    gsl_rng *random;

    double now;
    Agenda agenda;
    Partition *partitions;
    int32_t partition_count;
    Meter meter;
    PollWatcher polls; /* All zero for none. */
    bool replaying;    /* Traffic changes over time, and a scaler may be reading the commits. */
    bool has_retention;
    bool stopped; /* A source has ended the run, settled or not. */
    Timer outage; /* While it is set, no batch begins. */
    Outcome outcome;

    Coordinator *coordinator;
    const Batching *batching;
    struct Builds *builds; /* The fleet's. */
    Consumer *consumers;   /* By worker, then thread. */
    int32_t consumer_count;
    Worker *workers;

    int busy_sources;         /* Sources of steps that have steps left to take. */
    int64_t evictions_before; /* The count at the latest step. */
    bool refused;             /* Some join shared no strategy with the group. */

    uint64_t mark; /* Raise it to clear every partition's mark. */
    GArray *scratch;
};

static inline void world_after(World *world, Timer *timer, double delay, Alarm *ring, void *subject)
{
    agenda_set(&world->agenda, timer, world->now + delay, ring, subject);
}

static inline bool world_has_traffic(const World *world)
{
    return world->roster->workload->rates != NULL;
}

/* Seats are numbered by worker, then thread. */
static inline int32_t world_seat_number(const World *world, Seat seat)
{
    return seat.worker * world->scenario->concurrency + seat.thread;
}

/* A list is an array of int32_t partitions. */
static inline GArray *list_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(int32_t));
}

static inline int32_t list_at(const GArray *list, guint index)
{
    return g_array_index(list, int32_t, index);
}

static inline void list_copy(GArray *to, const GArray *from)
{
    g_array_append_vals(g_array_set_size(to, 0), from->data, from->len);
}

#endif
