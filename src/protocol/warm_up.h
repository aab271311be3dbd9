/* Deciding how long to repeat a request before it is timed: until it has stopped getting faster. */
#ifndef PROTOCOL_WARM_UP_H
#define PROTOCOL_WARM_UP_H

#include <stdint.h>

typedef struct {
    double window_ns; /* The time in calls for which the speed must hold. */
    int64_t deadline_ns;
    int64_t calls;
    double first_ns; /* A call's time in the first batch. */
    double best_ns;  /* The same in the last batch that was a gain. */
    int64_t calls_at_gain;
    int64_t gained_at_ns;
    double ns_since_gain; /* In calls, and so without pauses for compiling. */
    int64_t batch_began_ns;
    double pace_ns; /* What a call took by the caller's clock, in the last batch. */
} WarmUp;

/* `pace_ns` is a guess at one call, which sizes the first batch. */
WarmUp warm_up_start(double window_ns, int64_t limit_ns, double pace_ns);

/* The number of calls to make next. It is 0 once times are steady, or the limit is reached. */
int32_t warm_up_next(WarmUp *warm_up);

/* Takes the batch that was just run, and the median time of its calls. */
void warm_up_record(WarmUp *warm_up, int32_t calls, double typical_ns);

#endif
