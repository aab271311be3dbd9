#include "sim/clock/client/offsets.h"

static Partition *held_at(const World *world, const Consumer *consumer, guint index)
{
    return &world->partitions[list_at(consumer->held, index)];
}

static double buffered(const World *world, const Consumer *consumer)
{
    double records = 0;
    for (guint i = 0; i < consumer->held->len; i++) {
        const Partition *partition = held_at(world, consumer, i);
        records += partition->fetched - partition->position;
    }
    return records;
}

/* A fetch that the poll waits for covers every partition. Returns what is then buffered. */
static double fetch(World *world, const Consumer *consumer, double time, bool awaited)
{
    double records = 0;
    for (guint i = 0; i < consumer->held->len; i++) {
        Partition *partition = held_at(world, consumer, i);
        if (awaited || partition->fetches_to_miss == 0) {
            partition->fetches_to_miss = 0;
            partition->fetched =
                MAX(partition->position, supply_produced(&partition->supply, time));
        } else if (!consumer->work.rejoining) {
            partition->fetches_to_miss--;
        }
        records += partition->fetched - partition->position;
    }
    return records;
}

/* Each partition gives in proportion to what is buffered for it. */
static double take(World *world, const Consumer *consumer, double most, double available)
{
    double share = available > 0 ? MIN(1, most / available) : 0;
    for (guint i = 0; i < consumer->held->len; i++) {
        Partition *partition = held_at(world, consumer, i);
        partition->position += share * (partition->fetched - partition->position);
    }
    return share * available;
}

void offsets_poll_at(World *world, Consumer *consumer, double time, double records)
{
    take(world, consumer, records, fetch(world, consumer, time, true));
    consumer->work.parked = false;
}

/* A prefetching client asks for more as the poll that empties its buffer returns, so its next batch
 * is already a batch old. If that fetch finds nothing, the broker answers it with the first record
 * to come. */
double offsets_poll(World *world, Consumer *consumer)
{
    Work *work = &consumer->work;
    bool prefetches = consumer->habits->prefetches;
    double most = world->settings->max_poll_records;
    double available =
        prefetches ? buffered(world, consumer) : fetch(world, consumer, world->now, false);
    if (available < 1) {
        available = fetch(world, consumer, world->now, true);
        most = work->parked ? 1 : most;
    }
    double taken = take(world, consumer, most, available);
    work->parked =
        prefetches && available - taken < 1 && fetch(world, consumer, world->now, false) < 1;
    return taken;
}

static void finish(World *world, Partition *partition)
{
    partition->finished = partition->position;
    if (partition->position > partition->reached) {
        world->meter.consumed += partition->position - partition->reached;
        partition->reached = partition->position;
    }
}

void offsets_finish(World *world, Consumer *consumer)
{
    for (guint i = 0; i < consumer->held->len; i++) {
        finish(world, held_at(world, consumer, i));
    }
}

/* Outside a replay the rates are steady, so a count of records is also an age. */
void offsets_meet_oldest(World *world, Consumer *consumer)
{
    for (guint i = 0; i < consumer->held->len; i++) {
        Partition *partition = held_at(world, consumer, i);
        double rate = partition->supply.rate;
        double unread = MAX(partition->position, partition->reached);
        double waiting = supply_produced(&partition->supply, world->now) - unread;
        if (waiting <= 1) {
            continue;
        }
        world->meter.worst_delay = MAX(world->meter.worst_delay, (waiting - 1) / rate);
        double deleted = waiting - rate * partition->retention;
        if (deleted > 0) {
            world->meter.lost += deleted;
            partition->committed = partition->fetched = partition->position = unread + deleted;
            finish(world, partition);
        }
    }
}

void offsets_commit(World *world, Consumer *consumer)
{
    for (guint i = 0; i < consumer->held->len; i++) {
        Partition *partition = held_at(world, consumer, i);
        partition->committed =
            consumer->habits->commits_batch_in_hand ? partition->position : partition->finished;
    }
    consumer->work.committed_at = world->now;
}

/* Records that are committed count as consumed, although their batch may not have ended. */
void offsets_release(World *world, Partition *partition, bool finishes)
{
    double processed = finishes ? partition->position : partition->finished;
    world->meter.reprocessed += MAX(0, processed - partition->committed);
    partition->position = partition->fetched = partition->committed;
    partition->holder = NULL;
    finish(world, partition);
}
