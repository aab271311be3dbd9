/* Clients that join, sync and heartbeat on a thread of their own, under either protocol. Only the
 * handing over of partitions can wait for the application; see Handover. */
#include <math.h>

#include "sim/clock/client/habits.h"
#include "sim/clock/client/heartbeats.h"
#include "sim/clock/client/holdings.h"
#include "sim/clock/client/lifecycle.h"
#include "sim/clock/client/offsets.h"
#include "sim/clock/client/pace.h"
#include "sim/clock/client/work.h"
#include "sim/clock/coordinator/kip848.h"

#define FETCHER_SLEEP_S 1.0 /* librdkafka's, when it finds every partition paused. */
#define LONGEST_FETCH_S 0.5 /* Its fetch.wait.max.ms. */

typedef enum {
    STAGE_STEADY,
    STAGE_JOINING,
    STAGE_REVOKING,
    STAGE_COMMITTING,
    STAGE_ASSIGNING,
} Stage;

typedef struct {
    Stage stage;
    double began_at;
    bool awaits_poll;
    bool clears;   /* It is eager, and revokes everything in order to rejoin. */
    bool gave_up;  /* The assignment in hand takes partitions from it. */
    bool has_news; /* Another came while it was acting on that. */
} Rebalancing;

static Alarm perform;

static Rebalancing *rebalancing_of(const Consumer *consumer)
{
    return consumer->habit_state;
}

static void begin(World *world, Consumer *consumer, Stage stage)
{
    Rebalancing *rebalancing = rebalancing_of(consumer);
    Handover handover = consumer->habits->handover;
    rebalancing->stage = stage;
    rebalancing->began_at = world->now;
    bool ends_batch = handover == HANDOVER_AFTER_BATCH ||
                      (handover == HANDOVER_AFTER_RECORD && consumer->stalled);
    rebalancing->awaits_poll =
        handover == HANDOVER_BY_CALLBACK || (ends_batch && stage == STAGE_REVOKING);
    if (!rebalancing->awaits_poll) {
        world_after(world, &consumer->reply, settings_callback(world->settings), perform, consumer);
        return;
    }
    work_summon(world, consumer);
    holdings_set_suspended(world, consumer, handover == HANDOVER_BY_CALLBACK);
}

static void take_offer(World *world, void *subject)
{
    Consumer *consumer = subject;
    bool revokes = rebalancing_of(consumer)->gave_up =
        holdings_exceed(world, consumer, consumer->offered);
    begin(world, consumer, revokes ? STAGE_REVOKING : STAGE_ASSIGNING);
}

static void send_join(World *world, Consumer *consumer, const char *cause)
{
    *rebalancing_of(consumer) = (Rebalancing){.stage = STAGE_JOINING};
    world->coordinator->rules->join(world, consumer->member, cause);
}

static void rejoin(World *world, void *consumer)
{
    send_join(world, consumer, "the leader rejoined");
}

static void act_on_news(World *world, Consumer *consumer)
{
    Rebalancing *rebalancing = rebalancing_of(consumer);
    rebalancing->has_news = rebalancing->stage != STAGE_STEADY;
    if (rebalancing->has_news) {
        return;
    }
    if (consumer_protocol(consumer) == AB_KIP848) {
        list_copy(consumer->offered, kip848_granted(world, consumer->member));
        take_offer(world, consumer);
    } else if (consumer_protocol(consumer) == AB_EAGER && consumer->held->len > 0) {
        rebalancing->clears = true;
        begin(world, consumer, STAGE_REVOKING);
    } else {
        rejoin(world, consumer);
    }
}

static void heartbeat(World *world, Consumer *consumer)
{
    if (rebalancing_of(consumer)->stage == STAGE_JOINING) {
        return;
    }
    HeartbeatAnswer answer = world->coordinator->rules->heartbeat(world, consumer->member);
    if (answer.changed || (answer.left_idle && !consumer->idle)) {
        act_on_news(world, consumer);
    }
    if (answer.unfinished) {
        heartbeats_await(world, consumer);
    }
}

static void acknowledged(World *world, void *consumer)
{
    heartbeat(world, consumer);
}

/* The answer may bring more partitions. By then the poll has returned, so they wait for a batch. */
static void acknowledge(World *world, Consumer *consumer)
{
    kip848_acknowledge(world, consumer->member);
    heartbeats_restart(world, consumer);
    lifecycle_await_reply(world, consumer, 0, acknowledged);
}

static void committed(World *world, void *consumer)
{
    if (rebalancing_of(consumer)->clears) {
        rejoin(world, consumer);
    } else {
        begin(world, consumer, STAGE_ASSIGNING);
    }
}

static void give_up(World *world, Consumer *consumer)
{
    offsets_commit(world, consumer);
    if (rebalancing_of(consumer)->clears) {
        holdings_revoke_all(world, consumer);
    } else {
        holdings_revoke_others(world, consumer, consumer->offered);
    }
    rebalancing_of(consumer)->stage = STAGE_COMMITTING;
    lifecycle_await_reply(world, consumer, 0, committed);
}

static void assign(World *world, Consumer *consumer)
{
    Rebalancing *rebalancing = rebalancing_of(consumer);
    if (consumer->offered->len > consumer->held->len) {
        timer_cancel(&consumer->work.fetcher);
    }
    holdings_set_suspended(world, consumer, false);
    holdings_adopt(world, consumer, consumer->offered);
    rebalancing->stage = STAGE_STEADY;
    bool kip848 = consumer_protocol(consumer) == AB_KIP848;
    if (kip848 && rebalancing->has_news) {
        act_on_news(world, consumer);
    } else if (kip848) {
        acknowledge(world, consumer);
    } else if (rebalancing->gave_up) {
        send_join(world, consumer, "a member gave up partitions");
    } else if (members_has_news(world, consumer->member)) {
        heartbeats_await(world, consumer);
    }
}

/* A pause throws away what librdkafka has fetched. The next record answers the fetch that was under
 * way. If the pause has not ended by then, the fetching thread goes to sleep, and only a new
 * partition wakes it early. */
static void let_fetcher_sleep(World *world, Consumer *consumer)
{
    double inflow = pace_load(world, consumer).inflow;
    double answered = inflow > 0 ? MIN(1 / inflow, LONGEST_FETCH_S) : 0;
    double asleep = world->now - rebalancing_of(consumer)->began_at - answered;
    if (consumer->suspended && asleep > 0 && !timer_is_set(&consumer->work.fetcher)) {
        double left = FETCHER_SLEEP_S - fmod(asleep, FETCHER_SLEEP_S);
        work_delay_fetching(world, consumer, left + world->settings->round_trip);
    }
}

static void perform(World *world, void *subject)
{
    Consumer *consumer = subject;
    let_fetcher_sleep(world, consumer);
    rebalancing_of(consumer)->awaits_poll = false;
    work_summon(world, consumer);
    (rebalancing_of(consumer)->stage == STAGE_REVOKING ? give_up : assign)(world, consumer);
}

static void send_sync(World *world, void *subject)
{
    world->coordinator->rules->sync(world, ((Consumer *)subject)->member);
}

static void joined(World *world, void *subject)
{
    Consumer *consumer = subject;
    world_after(world, &consumer->reply, members_assigning_seconds(world, consumer->member),
                send_sync, consumer);
}

static void synced(World *world, void *consumer)
{
    heartbeats_restart(world, consumer);
    take_offer(world, consumer);
}

static void enter(World *world, Consumer *consumer)
{
    Admission admission = lifecycle_enter(world, consumer);
    if (admission.refused) {
        return;
    }
    if (consumer_protocol(consumer) == AB_KIP848) {
        kip848_acknowledge(world, consumer->member);
        heartbeats_restart(world, consumer);
        heartbeat(world, consumer);
        if (admission.returning && rebalancing_of(consumer)->stage == STAGE_STEADY) {
            act_on_news(world, consumer);
        }
    } else if (admission.cause) {
        send_join(world, consumer, admission.cause);
    } else {
        rebalancing_of(consumer)->stage = STAGE_JOINING;
        lifecycle_await_reply(world, consumer, 0, joined);
    }
}

static void poll_group(World *world, Consumer *consumer)
{
    const Rebalancing *rebalancing = rebalancing_of(consumer);
    if (!consumer->member) {
        enter(world, consumer);
    } else if (rebalancing->awaits_poll) {
        bool has_partitions =
            rebalancing->stage == STAGE_REVOKING || consumer->offered->len > consumer->held->len;
        if (!work_run_callbacks(world, consumer, has_partitions)) {
            perform(world, consumer);
        }
    }
}

const Habits BACKGROUND_HABITS = {
    .state_size = sizeof(Rebalancing),
    .poll = poll_group,
    .heartbeat = heartbeat,
    .rouse = act_on_news,
    .joined = joined,
    .synced = synced,
    .voided = rejoin,
    .fetches_missed = 1, /* While it looks up the committed offset. */
};
