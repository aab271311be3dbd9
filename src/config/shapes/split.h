/* Dividing a number of partitions among topics, as Kafka's ConsumerAssignorBenchmark does. */
#ifndef CONFIG_SHAPES_SPLIT_H
#define CONFIG_SHAPES_SPLIT_H

#include <stdbool.h>
#include <stdint.h>

/* Returns the topics' sizes, largest first, which add up to `partitions`. They are equal, or in
 * tiers: two thirds of the topics are small, and each tier above has a third as many of twice the
 * size. NULL if there are too few partitions for the smallest to have one. */
int32_t *split_partitions(int32_t partitions, int32_t topics, bool is_tiered);

#endif
