#include "protocol/warm_up.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>

#include "model/workspace.h"

/* A batch is a gain if its calls take less than this share of the best time so far. */
static const double GAIN = 0.95;

/* Batches are kept this short, so that they end well within a request's timeout. */
static const double BATCH_NS = 250e6;

/* A program that spends most of its time outside the assignor is not kept waiting for a window. */
static const int64_t LONGEST_WAIT_NS = 2000000000;

enum {
    FIRST_BATCH = 5,
    WINDOW_CALLS = 10000, /* HotSpot's last tier takes up a method within about this many. */
};

WarmUp warm_up_start(double window_ns, int64_t limit_ns, double pace_ns)
{
    return (WarmUp){.window_ns = window_ns,
                    .deadline_ns = ab_now_ns() + limit_ns,
                    .best_ns = INFINITY,
                    .pace_ns = pace_ns};
}

/* A compiler's steps come further and further apart, so the wait grows with the calls so far. */
static bool is_steady(const WarmUp *warm_up, int64_t now)
{
    int64_t calls = warm_up->calls - warm_up->calls_at_gain;
    return calls > 0 && calls >= warm_up->calls_at_gain / 2 &&
           (warm_up->ns_since_gain >= warm_up->window_ns || calls >= WINDOW_CALLS ||
            now - warm_up->gained_at_ns >= LONGEST_WAIT_NS);
}

int32_t warm_up_next(WarmUp *warm_up)
{
    int64_t now = warm_up->batch_began_ns = ab_now_ns();
    if (now >= warm_up->deadline_ns || is_steady(warm_up, now)) {
        return 0;
    }
    double wanted = (double)CLAMP(warm_up->calls / 2, FIRST_BATCH, WINDOW_CALLS);
    return (int32_t)fmax(1, fmin(wanted, BATCH_NS / fmax(warm_up->pace_ns, 1)));
}

void warm_up_record(WarmUp *warm_up, int32_t calls, double typical_ns)
{
    int64_t now = ab_now_ns();
    warm_up->pace_ns = (double)(now - warm_up->batch_began_ns) / calls;
    warm_up->first_ns = warm_up->calls == 0 ? typical_ns : warm_up->first_ns;
    warm_up->calls += calls;
    warm_up->ns_since_gain += calls * typical_ns;
    if (typical_ns < GAIN * warm_up->best_ns) {
        warm_up->best_ns = typical_ns;
        warm_up->calls_at_gain = warm_up->calls;
        warm_up->gained_at_ns = now;
        warm_up->ns_since_gain = 0;
    }
}
