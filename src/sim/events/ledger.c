#include "sim/events/ledger.h"

#include <string.h>

#include "assignors/common/arrays.h"
#include "model/vectorised.h"

enum {
    BLOCK = 16,      /* Most partitions stay put, so they are compared this many at a time. */
    MANY_ONE_IN = 6, /* Once this share changes hands, it is faster to go through them all. */
};

void ledger_clear(Ledger *ledger)
{
    g_free(ledger->last_worker);
    g_clear_pointer(&ledger->owned, g_array_unref);
    *ledger = (Ledger){0};
}

static void resize(Ledger *ledger, int32_t partition_count)
{
    ledger->last_worker = g_renew(int32_t, ledger->last_worker, partition_count);
    ledger->partition_count = partition_count;
    ledger->owned = ledger->owned ? g_array_set_size(ledger->owned, 0)
                                  : g_array_new(FALSE, TRUE, sizeof(int32_t));
}

void ledger_reset(Ledger *ledger, int32_t partition_count)
{
    resize(ledger, partition_count);
    memset(ledger->last_worker, AB_NOBODY, partition_count * sizeof(int32_t));
    ledger->ever_owned = 0;
}

void ledger_copy(Ledger *to, const Ledger *from)
{
    resize(to, from->partition_count);
    memcpy(to->last_worker, from->last_worker, from->partition_count * sizeof(int32_t));
    g_array_append_vals(to->owned, from->owned->data, from->owned->len);
    to->ever_owned = from->ever_owned;
}

void ledger_expect_workers(Ledger *ledger, int32_t count)
{
    g_array_set_size(ledger->owned, MAX(ledger->owned->len, (guint)count));
}

void ledger_carry_over(Ledger *ledger, const Workload *from, const Workload *to)
{
    g_autofree int32_t *old = ledger->last_worker;
    ledger->last_worker = workload_carry_over(from, to, old, &(int32_t){AB_NOBODY}, sizeof *old);
    ledger->partition_count = to->group.partition_count;
}

/* Leaves `moved` at 0, and counts the partitions that are given to a member in `given`. */
AB_VECTORISED static HandOver survey(const int32_t *holder, const int32_t *owner, int32_t count,
                                     int32_t *given)
{
    int32_t held = 0;
    int32_t taken = 0;
    int32_t new_owners = 0;
    for (int32_t p = 0; p < count; p++) {
        held += holder[p] != AB_NOBODY;
        taken += (holder[p] != owner[p]) & (holder[p] != AB_NOBODY);
        new_owners += (holder[p] != owner[p]) & (owner[p] != AB_NOBODY);
    }
    *given = new_owners;
    return (HandOver){held, taken, 0};
}

static int32_t record_few(Ledger *ledger, const Seat *seats, const int32_t *holder,
                          const int32_t *owner, int32_t given)
{
    int32_t moved = 0;
    for (int32_t begin = 0; given > 0; begin += BLOCK) {
        int32_t end = MIN(begin + BLOCK, ledger->partition_count);
        if (memcmp(owner + begin, holder + begin, (end - begin) * sizeof *owner) == 0) {
            continue;
        }
        for (int32_t p = begin; p < end; p++) {
            if (owner[p] != holder[p] && owner[p] != AB_NOBODY) {
                moved += ledger_record(ledger, p, seats[owner[p]].worker);
                given--;
            }
        }
    }
    return moved;
}

/* `worker_of` is per member, and AB_NOBODY at AB_NOBODY. Returns the moves. */
AB_VECTORISED static int32_t replace_last_workers(int32_t *restrict last_worker, int32_t count,
                                                  const int32_t *worker_of, const int32_t *holder,
                                                  const int32_t *owner)
{
    int32_t moved = 0;
    for (int32_t p = 0; p < count; p++) {
        int32_t last = last_worker[p];
        int32_t worker = worker_of[owner[p]];
        int32_t next = ((owner[p] != holder[p]) & (worker != AB_NOBODY)) ? worker : last;
        moved += (next != last) & (last != AB_NOBODY);
        last_worker[p] = next;
    }
    return moved;
}

static int32_t record_many(Ledger *ledger, const Seat *seats, int32_t member_count,
                           const int32_t *holder, const int32_t *owner)
{
    g_autofree int32_t *workers = g_new(int32_t, member_count + 1);
    workers[0] = AB_NOBODY;
    for (int32_t m = 0; m < member_count; m++) {
        workers[m + 1] = seats[m].worker;
    }
    int32_t count = ledger->partition_count;
    int32_t moved = replace_last_workers(ledger->last_worker, count, workers + 1, holder, owner);

    g_autofree int32_t *counts = g_new0(int32_t, ledger->owned->len + 1);
    ab_count_ids(counts + 1, ledger->last_worker, count);
    ab_copy((int32_t *)ledger->owned->data, counts + 1, (int32_t)ledger->owned->len);
    ledger->ever_owned = count - counts[0];
    return moved;
}

HandOver ledger_hand_over(Ledger *ledger, const Seat *seats, int32_t member_count,
                          const int32_t *holder, const int32_t *owner)
{
    int32_t given = 0;
    HandOver cost = survey(holder, owner, ledger->partition_count, &given);
    cost.moved = given > ledger->partition_count / MANY_ONE_IN
                     ? record_many(ledger, seats, member_count, holder, owner)
                     : record_few(ledger, seats, holder, owner, given);
    return cost;
}
int32_t ledger_moves_among(const Ledger *ledger, const bool *marked, const Seat *seats,
                           const int32_t *owner)
{
    int32_t moves = 0;
    for (int32_t p = 0; marked && p < ledger->partition_count; p++) {
        int32_t last = ledger->last_worker[p];
        moves += marked[p] && owner[p] != AB_NOBODY && last != AB_NOBODY &&
                 last != seats[owner[p]].worker;
    }
    return moves;
}