/* A consumer's life, whatever its habits: starting, entering the group, polling and going. */
#ifndef SIM_CLOCK_CLIENT_LIFECYCLE_H
#define SIM_CLOCK_CLIENT_LIFECYCLE_H

#include "sim/clock/client/consumer.h"

extern const MemberLink CONSUMER_LINK;

void lifecycle_start(World *world, Consumer *consumer);

typedef struct {
    bool refused;      /* It has exited, and will be started again. */
    bool returning;    /* It is static, and has taken its predecessor's place. */
    const char *cause; /* See RebalanceRules' welcome(). */
} Admission;

Admission lifecycle_enter(World *world, Consumer *consumer);

/* Rings `next` for the consumer when a request that it sends after `delay` has been answered. */
void lifecycle_await_reply(World *world, Consumer *consumer, double delay, Alarm *next);

void lifecycle_poll(World *world, Consumer *consumer);
/* As on SIGTERM: it finishes its batch and closes. Then `closed` is rung. */
void lifecycle_stop(World *world, Consumer *consumer, Alarm *closed, void *subject);
void lifecycle_crash(World *world, Consumer *consumer);
/* It has overrun a timeout, and no longer speaks for its member. */
void lifecycle_evict(World *world, Consumer *consumer, Eviction eviction);

#endif
