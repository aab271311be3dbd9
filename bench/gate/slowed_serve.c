/* The built-in assignors over the protocol, with a regression injected for bench/gate/rates.
 *
 * The arguments ASSIGNOR MEMBERS FAULT give that assignor a fault in groups of that size:
 *   slower   every call takes a tenth longer
 *   spikes   one call in five takes eight times as long
 *   memory   every call allocates twice as much, and the process holds twice as much
 * The time is really spent. What the wait overshoots by is not reported, as it would add several
 * percent to the shortest calls and so flatter the gate. */
#include <assignbench/serve.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "model/workspace.h"
#include "protocol/request.h"
#include "protocol/resident.h"

enum {
    MOST_ASSIGNORS = 32,
};

typedef struct {
    AbAssignor wrapper;
    const AbAssignor *assignor;
    long members; /* The size of group that has the fault, or 0. */
    const char *fault;
    int64_t calls;
    char *ballast;
} Slowed;

static double time_factor(Slowed *slowed)
{
    if (g_str_equal(slowed->fault, "spikes")) {
        return ++slowed->calls % 5 == 0 ? 8 : 1;
    }
    return g_str_equal(slowed->fault, "slower") ? 1.1 : 1;
}

static void double_memory(Slowed *slowed, AbWorkspace *workspace)
{
    ab_alloc(workspace, ab_workspace_used(workspace), 1);
    if (!slowed->ballast) {
        size_t size = (size_t)resident_peak_of_self();
        slowed->ballast = memset(g_malloc(size), 1, size);
    }
}

static void assign_slowly(AbCall *call, void *context)
{
    Slowed *slowed = context;
    bool is_faulty = slowed->fault && slowed->members == call->group->member_count;
    double factor = is_faulty ? time_factor(slowed) : 1;
    int64_t start = ab_now_ns();
    slowed->assignor->assign(call, slowed->assignor->context);
    int64_t now = ab_now_ns();
    int64_t end = start + (int64_t)((double)(now - start) * factor);
    while (now < end) {
        now = ab_now_ns();
    }
    call->nanos = end - start;
    if (is_faulty && g_str_equal(slowed->fault, "memory")) {
        double_memory(slowed, call->workspace);
    }
}

int main(int argc, char **argv)
{
    static const char *const FAULTS[] = {"slower", "spikes", "memory", NULL};
    if (argc != 1 && !(argc == 4 && g_strv_contains(FAULTS, argv[3]))) {
        fputs("usage: slowed-serve [ASSIGNOR MEMBERS slower|spikes|memory]\n", stderr);
        return FAULT_INPUT;
    }
    static Slowed all[MOST_ASSIGNORS];
    const AbAssignor *offered[MOST_ASSIGNORS + 1] = {NULL};
    for (int i = 0; i < MOST_ASSIGNORS && ab_assignors()[i]; i++) {
        const AbAssignor *real = ab_assignors()[i];
        all[i] =
            (Slowed){{real->name, .assign = assign_slowly, .context = &all[i]}, .assignor = real};
        if (argc > 1 && g_str_equal(argv[1], real->name)) {
            all[i].members = strtol(argv[2], NULL, 10);
            all[i].fault = argv[3];
        }
        offered[i] = &all[i].wrapper;
    }
    return ab_serve(offered, NULL);
}
