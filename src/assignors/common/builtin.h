/* The parts of one built-in assignor that another is built on. */
#ifndef ASSIGNORS_COMMON_BUILTIN_H
#define ASSIGNORS_COMMON_BUILTIN_H

#include "assignors/common/subscribers.h"
#include "assignors/registry.h"

/* Cuts every live topic into consecutive ranges, one per subscriber. */
void ab_deal_ranges(const AbCall *call, const AbSubscribers *subscribers);

/* For a group in which all subscribe to `topics`: the best balance with the fewest moves. Ties go
 * by `order`. */
void ab_fill_quotas(const AbCall *call, AbSet topics, const int32_t *order);

/* Whether sticky takes all members to subscribe alike, and to what. It keeps a fault of Kafka's:
 * members that subscribe to nothing and come first in hash order count as alike too. */
bool ab_sticky_sees_same(const AbCall *call, AbSet *topics);

/* sticky, for a group in which all subscribe to `topics` and for any other. */
void ab_sticky_same(const AbCall *call, AbSet topics);
void ab_sticky_mixed(const AbCall *call);

/* One round of even, which weighted falls back on. */
void ab_assign_even(AbCall *call);

/* As a cooperative round must, leaves out the partitions that another member still claims. */
void ab_withhold_moves(const AbCall *call);

#endif
