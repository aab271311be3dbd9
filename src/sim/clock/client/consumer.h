/* The consumer in one seat, through all the restarts of its worker. */
#ifndef SIM_CLOCK_CLIENT_CONSUMER_H
#define SIM_CLOCK_CLIENT_CONSUMER_H

#include "sim/clock/coordinator/members.h"

/* When a client that rebalances on a thread of its own hands partitions over. */
typedef enum {
    HANDOVER_AT_ONCE,
    HANDOVER_AFTER_BATCH,  /* It revokes when the batch is done, and takes up at once. */
    HANDOVER_AFTER_RECORD, /* It has no such thread, but attends to the group between records. */
    HANDOVER_BY_CALLBACK,  /* Each half suspends all its partitions until a poll has served it. */
} Handover;

/* How one kind of client steps through a rebalance. Each keeps its own state in the consumer's
 * `habit_state`, which is all zero while the consumer is outside the group. */
typedef struct {
    size_t state_size;
    /* Does whatever the consumer does between two batches. That may be to join. */
    void (*poll)(World *world, Consumer *consumer);
    void (*heartbeat)(World *world, Consumer *consumer);

    /* Only the classic protocol needs these; see MemberLink. Each answer is a round trip old. */
    void (*rouse)(World *world, Consumer *consumer);
    Alarm *joined;
    Alarm *synced; /* The assignment is in `offered`. */
    Alarm *voided;

    Handover handover;
    double early_heartbeat; /* The time from a sync to the next heartbeat, if that is sooner than
                               usual. */
    bool prefetches;        /* It fetches one batch ahead, rather than all the time. */
    /* While records are waiting, only every other poll reaches the client's network thread. */
    bool skips_polls;
    /* So many of its fetches go without a partition that it has just gained. */
    int fetches_missed;
    bool commits_batch_in_hand;
    bool closes_without_leaving;
    bool watches_racks;        /* A leader rebalances when a partition's racks change. */
    double missing_topic_wait; /* Between looks for a topic that it names; 0 for a whole refresh. */
} Habits;

typedef enum {
    WORK_NONE, /* Waiting inside a poll. */
    WORK_BATCH,
    WORK_CALLBACK,
    WORK_CRUISE, /* Batch after batch, taken as one steady flow. */
} WorkKind;

typedef struct {
    WorkKind kind;
    double since;
    double rate;    /* Of a cruise, in records per second. */
    double outflow; /* The same, without repeats. */
    double in_hand; /* Records of a cruise that await the end of their batch, on average. */
    bool parked;    /* Its latest fetch found nothing, and waits at the broker. */
    bool called_back;
    double committed_at;
    bool rejoining;  /* It can neither commit nor look up an offset. */
    int streak;      /* Batches since the group last needed this consumer. */
    bool behind;     /* No poll has emptied its partitions since it gained some or stalled. */
    bool unheard;    /* The client's network thread knows nothing of the latest poll. */
    double heard_at; /* The poll from which max.poll.interval.ms runs. */
    Timer end;
    Timer overrun;
    Timer fetcher; /* While it is set, nothing is fetched, and so no batch begins. */
} Work;

struct Consumer {
    Seat seat;
    int32_t role;
    int64_t life; /* See identity_new_member(). */
    Applicant application;
    const Habits *habits;
    void *habit_state;
    bool running;
    bool stalled;
    bool suspended; /* It polls nothing until a rebalance callback has run. */
    bool idle;      /* Its assignment was empty. */
    Member *member; /* NULL while it is outside the group. */

    GArray *held;
    int32_t active;             /* How many of those count as being consumed. */
    GArray *offered;            /* The assignment that it is in the course of adopting. */
    GArray *history;            /* What it held when it last gave up everything. */
    const AbAssignor *given_by; /* The source of the latest assignment that it adopted. */
    int32_t generation;         /* And the generation of that. */

    Alarm *on_closed; /* Unless NULL, it closes at its next poll, and then rings this. */
    void *closed_subject;
    double must_stall; /* The seconds that its next batch is to take, or 0. */

    double beat_origin; /* Of some earlier heartbeat. */
    Timer heartbeat;
    Timer reply; /* For what its client does next by itself. */
    Timer retry;
    Work work;
};

static inline AbProtocol consumer_protocol(const Consumer *consumer)
{
    return strategies_protocol(consumer->application.strategies);
}

static inline Consumer *consumer_in(const World *world, Seat seat)
{
    return &world->consumers[world_seat_number(world, seat)];
}

#endif
