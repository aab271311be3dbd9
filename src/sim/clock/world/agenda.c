/* A binary heap. An appointment whose timer was cancelled or set again stays until its turn. */
#include "sim/clock/world/agenda.h"

typedef struct Appointment {
    double at;
    uint64_t serial;
    Timer *timer;
} Appointment;

void agenda_clear(Agenda *agenda)
{
    g_free(agenda->heap);
}

/* The operators are bitwise since the outcome is too random for a branch to be cheap. */
static bool precedes(const Appointment *a, const Appointment *b)
{
    return (a->at < b->at) | ((a->at == b->at) & (a->serial < b->serial));
}

void agenda_set(Agenda *agenda, Timer *timer, double at, Alarm *ring, void *subject)
{
    *timer = (Timer){ring, subject, ++agenda->serial};
    if (agenda->count == agenda->room) {
        agenda->room = 2 * agenda->room + 64;
        agenda->heap = g_renew(Appointment, agenda->heap, agenda->room);
    }
    Appointment added = {at, timer->serial, timer};
    size_t hole = agenda->count++;
    for (; hole > 0 && precedes(&added, &agenda->heap[(hole - 1) / 2]); hole = (hole - 1) / 2) {
        agenda->heap[hole] = agenda->heap[(hole - 1) / 2];
    }
    agenda->heap[hole] = added;
}

static Appointment take_first(Agenda *agenda)
{
    Appointment *heap = agenda->heap;
    Appointment first = heap[0];
    Appointment last = heap[--agenda->count];
    size_t hole = 0;
    for (size_t child = 1; child < agenda->count; hole = child, child = 2 * hole + 1) {
        child += child + 1 < agenda->count && precedes(&heap[child + 1], &heap[child]);
        if (precedes(&last, &heap[child])) {
            break;
        }
        heap[hole] = heap[child];
    }
    heap[hole] = last;
    return first;
}

const Timer *agenda_next(Agenda *agenda, double *at)
{
    while (agenda->count > 0) {
        Appointment first = take_first(agenda);
        if (first.timer->serial == first.serial) {
            timer_cancel(first.timer);
            *at = first.at;
            return first.timer;
        }
    }
    return NULL;
}
