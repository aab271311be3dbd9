#include "sim/clock/client/heartbeats.h"
#include "sim/clock/client/pace.h"

#include <gsl/gsl_randist.h>
#include <math.h>

static double interval_of(const Consumer *consumer)
{
    return consumer->application.liveness->heartbeat;
}

/* The last classic rebalance, stable_s ago, put the members' heartbeats in step. */
void heartbeats_resume(World *world)
{
    double shared = gsl_rng_uniform(world->random);
    for (int32_t m = 0; m < world->coordinator->size; m++) {
        Consumer *consumer = members_at(world, m)->who.consumer;
        double phase =
            consumer_protocol(consumer) == AB_KIP848 ? gsl_rng_uniform(world->random) : shared;
        consumer->beat_origin = -world->settings->stable - phase * interval_of(consumer);
    }
}

/* A client with no thread for heartbeats sends one with the first record after it is due. */
static double drift_of(const World *world, const Consumer *consumer)
{
    if (consumer->habits->handover != HANDOVER_AFTER_RECORD) {
        return world->settings->heartbeat_drift;
    }
    return world->settings->heartbeat_drift +
           fmin(interval_of(consumer), 1 / pace_load(world, consumer).inflow);
}

/* Each interval is timed from the last heartbeat, so the errors add up as a random walk. */
double heartbeats_last(World *world, Consumer *consumer)
{
    double interval = interval_of(consumer);
    double beats = floor((world->now - consumer->beat_origin) / interval);
    if (beats >= 1) {
        double spread = drift_of(world, consumer) * sqrt(beats);
        double origin = consumer->beat_origin + gsl_ran_gaussian_ziggurat(world->random, spread);
        consumer->beat_origin = origin + interval * floor((world->now - origin) / interval);
    }
    return consumer->beat_origin;
}

static void beat(World *world, void *subject)
{
    Consumer *consumer = subject;
    consumer->beat_origin = world->now;
    consumer->habits->heartbeat(world, consumer);
}

void heartbeats_await(World *world, Consumer *consumer)
{
    if (!timer_is_set(&consumer->heartbeat)) {
        double next = heartbeats_last(world, consumer) + interval_of(consumer);
        next = MAX(next, MAX(world->now, world->coordinator->away_until));
        agenda_set(&world->agenda, &consumer->heartbeat, next, beat, consumer);
    }
}

void heartbeats_restart(World *world, Consumer *consumer)
{
    double early = consumer->habits->early_heartbeat;
    consumer->beat_origin = world->now - (early > 0 ? MAX(0, interval_of(consumer) - early) : 0);
    timer_cancel(&consumer->heartbeat);
}
