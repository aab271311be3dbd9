/* `moved_min`: the fewest moves that would have balanced the group. */
#ifndef SIM_EVENTS_FEWEST_MOVES_H
#define SIM_EVENTS_FEWEST_MOVES_H

#include "sim/events/leader.h"
#include "sim/events/ledger.h"

/* Adds to `moves` the fewest that bring the group from the last owners to the best balance. There
 * is a seat for each member, and a worker's seats stand together. The group's claims are not read.
 * A search that outlasts the leader's timeout is no fault of the assignor under test: `moves`
 * becomes AB_NOT_APPLICABLE, and stays so. */
AbStatus fewest_moves_add(const Ledger *ledger, const AbGroup *group, const Seat *seats,
                          const Leader *leader, int64_t *moves);

/* A short cut that fewest_moves_add() tries before it runs the `optimal` assignor. No way to
 * even out a group takes fewer moves than one in which every partition goes straight from a member
 * with too many to a member with too few. A greedy search finds such a way for most rebalances, and
 * then the count follows from the members' totals.
 *
 * Returns true if such moves can bring all members within one of each other. False proves nothing:
 * it is also the answer without `topic_bits`, and when a worker has several seats. */
bool direct_moves_suffice(const Ledger *ledger, const AbGroup *group, const Seat *seats);

#endif
