/* What a request costs an assignor, whether it is built in or a program's. */
#ifndef PROTOCOL_COST_H
#define PROTOCOL_COST_H

#include <assignbench/assignor.h>
#include <glib.h>
#include <stdbool.h>

/* Over the repeats of one request. */
typedef struct {
    double typical_ns; /* The median, which pauses and other processes leave alone. */
    double mean_ns;    /* This counts a cost that only some calls pay. */
    double max_ns;
    double bytes;    /* The mean that a call allocates; NaN if the program does not say. */
    bool bytes_vary; /* The program says that the same request need not give the same count. */
} CallCost;

/* Both are arrays of doubles. There is at least one time, and `bytes` may be empty. */
CallCost cost_of_repeats(const GArray *nanos, const GArray *bytes);

#endif
