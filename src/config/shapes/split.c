#include "config/shapes/split.h"

#include <glib.h>
#include <math.h>

/* How many times the size of the smallest each topic is. */
static int32_t *multiples_of(int32_t topics, bool is_tiered)
{
    int32_t *multiples = g_new0(int32_t, topics);
    double in_tier = is_tiered ? topics * 2.0 / 3 : topics;
    for (int32_t left = topics, multiple = 1; left > 0; multiple *= 2) {
        for (long count = MAX(1, lround(in_tier)); count > 0 && left > 0; count--) {
            multiples[--left] = multiple;
        }
        in_tier /= 3;
    }
    return multiples;
}

int32_t *split_partitions(int32_t partitions, int32_t topics, bool is_tiered)
{
    g_autofree int32_t *sizes = multiples_of(topics, is_tiered);
    int32_t units = 0;
    for (int32_t t = 0; t < topics; t++) {
        units += sizes[t];
    }
    if (units == 0 || partitions < units) {
        return NULL;
    }
    int32_t spare = partitions % units;
    for (int32_t t = 0; t < topics; t++) {
        sizes[t] = sizes[t] * (partitions / units) + spare / topics + (t < spare % topics);
    }
    return g_steal_pointer(&sizes);
}
