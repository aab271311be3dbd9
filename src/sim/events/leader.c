#include "sim/events/leader.h"

#include "model/workspace.h"
#include "protocol/program.h"
#include "protocol/resident.h"

enum {
    WARM_UP_CALLS = 2,
    TIMED_CALLS = 20,
    BUDGET_NS = 1000000000,
    /* Repeating a short call to time it costs several times the call. In a long event the clock's
     * ticks average out, so only careful timing repeats calls after this many rebalances. */
    BATCHED_REBALANCES = 2,
};

static void tell(const Leader *leader, const AbAssignor *assignor, const AbCall *call,
                 RunStatus status, const char *reason)
{
    if (leader->watch) {
        leader->watch(assignor, call, status, reason, leader->watch_data);
    }
}

static AbStatus repeat_built_in(const AbAssignor *assignor, AbCall *call, int repeat,
                                CallCost *cost)
{
    g_autoptr(GArray) nanos = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) bytes = g_array_new(FALSE, FALSE, sizeof(double));
    for (int i = 0; i < repeat; i++) {
        AbStatus status = ab_assign(assignor, call);
        if (status != AB_OK) {
            return status;
        }
        g_array_append_vals(nanos, &(double){(double)call->nanos}, 1);
        g_array_append_vals(bytes, &(double){(double)ab_workspace_used(call->workspace)}, 1);
    }
    *cost = cost_of_repeats(nanos, bytes);
    return AB_OK;
}

/* The call has been made once, at `*cost`. Slow calls get fewer repeats, and the slowest none. A
 * program warms itself up; a built-in needs a few calls for its workspace to grow. */
static AbStatus time_carefully(const AbAssignor *assignor, AbCall *call, CallCost *cost)
{
    int repeat = (int)fmin(TIMED_CALLS, BUDGET_NS / fmax(cost->typical_ns, 1));
    if (repeat == 0) {
        return AB_OK;
    }
    if (program_of(assignor)) {
        return program_repeat(assignor, call, repeat, cost);
    }
    AbStatus status = repeat_built_in(assignor, call, MIN(WARM_UP_CALLS, repeat), cost);
    return status == AB_OK ? repeat_built_in(assignor, call, repeat, cost) : status;
}

static AbStatus call_once(const AbAssignor *assignor, AbCall *call, CallCost *cost)
{
    if (program_of(assignor)) {
        return program_repeat(assignor, call, 1, cost);
    }
    AbStatus status = ab_assign(assignor, call);
    double nanos = (double)call->nanos;
    *cost = (CallCost){nanos, nanos, nanos, .bytes = (double)ab_workspace_used(call->workspace)};
    return status;
}

/* Without careful timing, the totals hold only what the same run would give again. */
static AbStatus call_and_measure(const Leader *leader, const AbAssignor *assignor, AbCall *call,
                                 Outcome *outcome)
{
    CallCost cost = {0};
    AbStatus status = call_once(assignor, call, &cost);
    CallTotals totals = {.bytes = cost.bytes_vary ? NAN : cost.bytes};
    if (status == AB_OK && leader->careful_timing) {
        status = time_carefully(assignor, call, &cost);
        const Program *program = program_of(assignor);
        totals = (CallTotals){cost.bytes, cost.mean_ns, cost.max_ns,
                              program ? program_take_peak_rss(program) : resident_peak_of_self()};
    }
    call->nanos = (int64_t)cost.typical_ns;
    outcome->assign_ns += call->nanos;
    call_totals_add(&outcome->calls, totals);
    return status;
}

bool leader_assign(const Leader *leader, const AbAssignor *assignor, AbProtocol protocol,
                   const AbGroup *group, int32_t *owner, Outcome *outcome)
{
    bool batched = leader->careful_timing || outcome->rebalances < BATCHED_REBALANCES;
    AbCall call = {.group = group,
                   .owner = owner,
                   .workspace = leader->workspace,
                   .timeout_ns = leader->timeout_ns,
                   .shortest_ns = batched ? AB_SHORTEST_TIMEABLE_NS : 0};
    AbStatus status = call_and_measure(leader, assignor, &call, outcome);
    if (status == AB_OK) {
        status =
            ab_validate(group, owner, protocol == AB_COOPERATIVE ? AB_MAY_WITHHOLD : AB_COMPLETE,
                        leader->workspace);
    }
    outcome->status = (RunStatus)status;
    outcome->rebalances++;
    tell(leader, assignor, &call, outcome->status,
         status == AB_OK ? NULL : ab_failure(leader->workspace));
    return status == AB_OK;
}

void leader_give_up(const Leader *leader, const AbAssignor *assignor, const AbGroup *group,
                    Outcome *outcome)
{
    outcome->status = RUN_UNSETTLED;
    tell(leader, assignor, &(AbCall){.group = group}, RUN_UNSETTLED, "the group keeps rebalancing");
}
