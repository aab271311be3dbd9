/* Who the coordinator counts as being in the group, and for how long after they fall silent. The
 * coordinator knows nothing of polls or batches: it reaches a consumer only through a MemberLink.
 */
#ifndef SIM_CLOCK_COORDINATOR_MEMBERS_H
#define SIM_CLOCK_COORDINATOR_MEMBERS_H

#include "sim/clock/world/world.h"

/* What a consumer says of itself when it joins. */
typedef struct {
    Consumer *consumer;
    Seat seat;
    const Strategies *strategies;
    const Liveness *liveness;
    bool is_static;
} Applicant;

/* The coordinator's record of a consumer, which can outlast it. */
typedef struct {
    Applicant who;
    int32_t index;  /* In the roster. */
    int32_t number; /* Among all the members of the run. A protocol keeps its own state by this. */
    uint64_t hash;  /* Of its id. A new leader is the first in the order of these. */
    bool silent;    /* Nobody sends its heartbeats any more. */
    bool crashed;   /* It fell silent without a word. */
    bool removed;
    Timer session;
    double deadline;  /* For its next answer to the coordinator, or infinity. */
    Eviction overdue; /* Why it is evicted then. */
    GArray *assigned; /* By the assignor's latest answer. */
} Member;

/* How the coordinator's answers reach a consumer. */
typedef struct {
    void (*alert)(World *world, Consumer *consumer); /* Its next heartbeat will bring news. */
    void (*rouse)(World *world, Consumer *consumer); /* It leads, and should rejoin. */
    void (*joined)(World *world, Consumer *consumer);
    /* The assignment is NULL if a rebalance has voided it. */
    void (*synced)(World *world, Consumer *consumer, const GArray *assignment);
    void (*evict)(World *world, Consumer *consumer, Eviction eviction);
    void (*trace)(World *world, Consumer *consumer, TraceKind kind, const char *detail);
    /* What it tells this assignor that it owns, or NULL; and from which generation. */
    const GArray *(*claims)(const Consumer *consumer, const AbAssignor *assignor,
                            int32_t *generation);
} MemberLink;

typedef struct {
    bool changed;    /* A classic member must rejoin. Any other is to hold other partitions. */
    bool left_idle;  /* Its KIP-848 target is empty. */
    bool unfinished; /* A later heartbeat will bring more. */
} HeartbeatAnswer;

/* The rules of one rebalance protocol. Each keeps its own state in the coordinator's `state`. */
typedef struct {
    void (*open)(World *world);
    void (*close)(void *state);
    /* The error with which the applicant is turned away, or NULL. */
    const char *(*refusal)(World *world, const Applicant *applicant);
    /* The member is new, or static and `returning`. Gives the reason why a classic member must go
     * on to join a rebalance, or NULL if it may take its stored assignment. */
    const char *(*welcome)(World *world, Member *member, bool returning);
    /* A classic member's requests, which are answered through the MemberLink. */
    void (*join)(World *world, Member *member, const char *cause);
    void (*sync)(World *world, Member *member);
    HeartbeatAnswer (*heartbeat)(World *world, Member *member);
    void (*removed)(World *world, Member *member, const char *cause);
    /* Whether the member's session stands still, since it awaits an answer. */
    bool (*holds)(const World *world, const Member *member);
    void (*request_rebalance)(World *world, const char *cause);
    bool assigns_itself; /* If not, a leader assigns, and must notice any change in the topics. */
} RebalanceRules;

/* `moved_min` for the latest change of members. */
typedef struct {
    int64_t moves;
    int64_t moved_before;
    uint64_t seats; /* A digest. */
    bool complete;  /* The group finished moving before the next change came. */
} Yardstick;

struct Coordinator {
    const RebalanceRules *rules;
    void *state;
    void *classic_state; /* After an upgrade to KIP-848, since the agenda may point into it. */
    const MemberLink *link;
    double away_until; /* While the group moves to another broker. */

    GPtrArray *members; /* As in the roster, which keeps removed ones until the assignor runs. */
    GPtrArray *all_members;
    Member **by_seat; /* Each seat's latest member, silent or not, until that is removed. */
    int32_t size;
    int32_t switched; /* Members that list the play's `after`. */

    const AbAssignor *assignor;
    const Member *leader;     /* Of a classic group. */
    double assigning_seconds; /* What the latest call of the assignor took. */
    bool rebalancing;
    int rounds; /* Assignments since a member came or went. */
    Yardstick yardstick;

    Alarm *on_empty; /* Rung when the last member goes, unless NULL. */
    void *empty_subject;
};

static inline Member *members_at(const World *world, guint index)
{
    return world->coordinator->members->pdata[index];
}

/* How long a classic member works on the assignment before it syncs. */
static inline double members_assigning_seconds(const World *world, const Member *member)
{
    return member == world->coordinator->leader ? world->coordinator->assigning_seconds : 0;
}

/* Whether a classic member's next heartbeat is worth playing. */
static inline bool members_has_news(World *world, Member *member)
{
    HeartbeatAnswer answer = world->coordinator->rules->heartbeat(world, member);
    return answer.changed || answer.unfinished;
}

/* The member whose place a static applicant would take, or NULL. */
Member *members_predecessor(const World *world, const Applicant *applicant);

/* The roster must have the member already. */
Member *members_add(World *world, const Applicant *applicant);
void members_replace(World *world, Member *member, const Applicant *applicant);
void members_remove(World *world, Member *member, const char *cause);
/* Drops the removed members from the roster. */
void members_purge(World *world);

/* Tells every living member that its next heartbeat will bring news. */
void members_alert(World *world);

/* The member's consumer has gone, and its session runs from that heartbeat. */
void members_fall_silent(World *world, Member *member, bool crashed, double last_heartbeat);
void members_leave(World *world, Member *member, const char *cause);
void members_expire_at(World *world, Member *member, double time);
/* Even a living member is removed if it has not met the deadline after so many seconds. */
void members_set_deadline(World *world, Member *member, double seconds, Eviction overdue);
void members_meet_deadline(Member *member);

#endif
