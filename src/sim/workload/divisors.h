/* Topic sizes, and the counts of consumers that divide them. */
#ifndef SIM_WORKLOAD_DIVISORS_H
#define SIM_WORKLOAD_DIVISORS_H

#include <glib.h>
#include <stdint.h>

static inline int64_t common_divisor(int64_t a, int64_t b)
{
    return b == 0 ? a : common_divisor(b, a % b);
}

/* As ascending int32_ts. */
GArray *divisors_of(int32_t number);

/* A size of at least `needed` that many counts divide. A multiple of today's size is preferred,
 * since it sends fewer keys to another partition. `today` is 0 for a new topic. */
int32_t handy_topic_size(int32_t today, int32_t needed);

#endif
