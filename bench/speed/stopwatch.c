#include "stopwatch.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "sim/events/member_order.h"

enum {
    WARM_UP_CALLS = 3,
    FEWEST_CALLS = 7,
    MOST_CALLS = 1001,
    BUILTIN_BUDGET_NS = 50000000,
    PROGRAM_BUDGET_NS = 1000000000,
};

static const double NS_PER_US = 1e3;

/* In nanoseconds; negative after a timeout. Only a program's assignor can be repeated. */
static int64_t time_calls(const Trial *trial, const AbAssignor *assignor, int32_t repeat)
{
    AbCall call = {.group = &trial->group,
                   .owner = trial->owner,
                   .workspace = trial->workspace,
                   .timeout_ns = PATIENCE_S * INT64_C(1000000000),
                   .shortest_ns = AB_SHORTEST_TIMEABLE_NS};
    CallCost cost;
    AbStatus status =
        repeat > 1 ? program_repeat(assignor, &call, repeat, &cost) : ab_assign(assignor, &call);
    if (status != AB_OK && status != AB_TIMEOUT) {
        g_error("%s: %s", assignor->name, ab_failure(trial->workspace));
    }
    return status == AB_OK ? call.nanos : -1;
}

static double median_time(const Trial *trial, const AbAssignor *assignor)
{
    for (int i = 0; i < WARM_UP_CALLS; i++) {
        time_calls(trial, assignor, 1);
    }
    double times[MOST_CALLS];
    size_t count = 0;
    for (double spent = 0;
         count < FEWEST_CALLS || (count < MOST_CALLS && spent < BUILTIN_BUDGET_NS);
         spent += times[count++]) {
        times[count] = (double)time_calls(trial, assignor, 1);
        if (times[count] < 0) {
            g_error("%s: %s", assignor->name, ab_failure(trial->workspace));
        }
    }
    return gsl_stats_median(times, 1, count) / NS_PER_US;
}

/* As in a sweep, the broker's assignors are handed their members in order. */
double time_builtin(const Trial *trial, const AbAssignor *assignor)
{
    Trial kept = *trial;
    MemberOrder order = {0};
    member_order_attach(&order, assignor, kept.workspace, &kept.group);
    double time = median_time(&kept, assignor);
    member_order_clear(&order);
    return time;
}

/* The lower of two medians counts, so that a JIT that is still at work cannot flatter the ratio. */
double time_program(const Trial *trial, Program *program, const AbAssignor *builtin)
{
    const AbAssignor *assignor =
        program_assignor(program, builtin->name, builtin->name, builtin->protocol);
    int64_t best = time_calls(trial, assignor, 1);
    if (best < 0) {
        return NAN;
    }
    int64_t repeat = MIN(MOST_CALLS, PROGRAM_BUDGET_NS / MAX(best, 1));
    if (repeat > 0) {
        int64_t first = time_calls(trial, assignor, (int32_t)repeat | 1);
        int64_t second = time_calls(trial, assignor, (int32_t)repeat | 1);
        best = MIN(first, second);
    }
    return best < 0 ? NAN : (double)best / NS_PER_US;
}
