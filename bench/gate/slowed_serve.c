/* The built-in assignors over the protocol, with a regression injected for bench/gate/rates.
 *
 * The arguments ASSIGNOR MEMBERS FAULT give that assignor a fault in groups of that size:
 *   slower   every call takes a tenth longer
 *   spikes   one call in five takes eight times as long
 *   memory   every call allocates twice as much, and the process holds twice as much
 * The time is really spent. What the wait overshoots by is not reported, as it would add several
 * percent to the shortest calls and so flatter the gate. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "model/workspace.h"
#include "protocol/request.h"
#include "protocol/resident.h"

typedef struct {
    const AbAssignor *assignor;
    const char *fault; /* "" for none. */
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
    double factor = time_factor(slowed);
    int64_t start = ab_now_ns();
    slowed->assignor->assign(call, slowed->assignor->context);
    int64_t now = ab_now_ns();
    int64_t end = start + (int64_t)((double)(now - start) * factor);
    while (now < end) {
        now = ab_now_ns();
    }
    call->nanos = end - start;
    if (g_str_equal(slowed->fault, "memory")) {
        double_memory(slowed, call->workspace);
    }
}

static char *answer_slowly(const Request *request, Slowed *slowed, AbWorkspace *workspace)
{
    AbAssignor assignor = {.assign = assign_slowly, .context = slowed};
    g_autofree int64_t *nanos = g_new(int64_t, request->repeat);
    g_autofree int64_t *bytes = g_new(int64_t, request->repeat);
    g_autofree int32_t *owner = g_new(int32_t, request->group.partition_count + 1);
    for (int32_t i = 0; i < request->repeat; i++) {
        AbCall call = {.group = &request->group, .owner = owner, .workspace = workspace};
        if (ab_assign(&assignor, &call) != AB_OK) {
            return answer_error(ab_failure(workspace));
        }
        nanos[i] = call.nanos;
        bytes[i] = (int64_t)ab_workspace_used(workspace);
    }
    return answer_assignment(&request->group, owner,
                             (Measurements){request->repeat, nanos, .bytes = bytes});
}

int main(int argc, char **argv)
{
    static const char *const FAULTS[] = {"slower", "spikes", "memory", NULL};
    if (argc != 1 && !(argc == 4 && g_strv_contains(FAULTS, argv[3]))) {
        fputs("usage: slowed-serve [ASSIGNOR MEMBERS slower|spikes|memory]\n", stderr);
        return FAULT_INPUT;
    }
    AbWorkspace *workspace = ab_workspace_new();
    Slowed slowed = {0};
    char *line = NULL;
    size_t room = 0;
    for (ssize_t length = 0; (length = getline(&line, &room, stdin)) > 0;) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Request) request = request_parse(line, length, &error);
        bool is_chosen = request && argc > 1 && g_str_equal(argv[1], request->assignor->name) &&
                         strtol(argv[2], NULL, 10) == request->group.member_count;
        slowed.assignor = request ? request->assignor : NULL;
        slowed.fault = is_chosen ? argv[3] : "";
        g_autofree char *answer =
            request ? answer_slowly(request, &slowed, workspace) : answer_error(error->message);
        puts(answer);
        fflush(stdout);
    }
    free(line);
    g_free(slowed.ballast);
    ab_workspace_free(workspace);
    return EXIT_SUCCESS;
}
