/* Timers, rung in order of time, and then of setting. */
#ifndef SIM_CLOCK_WORLD_AGENDA_H
#define SIM_CLOCK_WORLD_AGENDA_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct World World;
typedef void Alarm(World *world, void *subject);

/* All zero is a timer that is not set. It must stay where it is while its agenda lasts. */
typedef struct {
    Alarm *ring;
    void *subject;
    uint64_t serial;
} Timer;

/* All zero is an empty agenda. */
typedef struct {
    struct Appointment *heap;
    size_t count;
    size_t room;
    uint64_t serial;
} Agenda;

void agenda_clear(Agenda *agenda);

/* In place of whatever the timer was set for. */
void agenda_set(Agenda *agenda, Timer *timer, double at, Alarm *ring, void *subject);

/* The timer due next, now unset; or NULL if none is set. */
const Timer *agenda_next(Agenda *agenda, double *at);

static inline void timer_cancel(Timer *timer)
{
    timer->serial = 0;
}

static inline bool timer_is_set(const Timer *timer)
{
    return timer->serial != 0;
}

#endif
