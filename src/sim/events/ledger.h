/* The worker that last owned each partition: what `moved` and `moved_min` are counted against. */
#ifndef SIM_EVENTS_LEDGER_H
#define SIM_EVENTS_LEDGER_H

#include "sim/workload/identity.h"

typedef struct {
    int32_t *last_worker; /* Per partition; AB_NOBODY before its first owner. */
    int32_t partition_count;
    GArray *owned; /* Per worker, an int32_t: how many partitions it was the last to own. */
    int32_t ever_owned;
} Ledger;

/* All zero is a ledger to reset or copy into. */
void ledger_clear(Ledger *ledger);
void ledger_reset(Ledger *ledger, int32_t partition_count);
void ledger_copy(Ledger *to, const Ledger *from);

/* Makes room for workers 0 to `count` - 1. */
void ledger_expect_workers(Ledger *ledger, int32_t count);

void ledger_carry_over(Ledger *ledger, const Workload *from, const Workload *to);

/* Notes a partition's owner, and tells whether that is a move. */
static inline bool ledger_record(Ledger *ledger, int32_t partition, int32_t worker)
{
    int32_t last = ledger->last_worker[partition];
    int32_t *owned = (int32_t *)ledger->owned->data;
    ledger->last_worker[partition] = worker;
    owned[worker]++;
    if (last == AB_NOBODY) {
        ledger->ever_owned++;
        return false;
    }
    owned[last]--;
    return last != worker;
}

/* How many of the marked partitions would move if they got these owners. */
int32_t ledger_moves_among(const Ledger *ledger, const bool *marked, const Seat *seats,
                           const int32_t *owner);

typedef struct {
    int32_t held;  /* Partitions that had a holder. */
    int32_t taken; /* Those of them that their holder loses. */
    int32_t moved;
} HandOver;

/* Notes the owner of each partition that changes hands. Holders and owners are members, each of
 * which has a seat, or AB_NOBODY. */
HandOver ledger_hand_over(Ledger *ledger, const Seat *seats, int32_t member_count,
                          const int32_t *holder, const int32_t *owner);

#endif
