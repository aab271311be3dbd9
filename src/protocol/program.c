#include "protocol/program.h"

#include <assignbench/metrics.h>
#include <math.h>

#include "model/workspace.h"
#include "protocol/calling.h"
#include "protocol/child.h"
#include "protocol/descriptor.h"

#define MILLISECOND INT64_C(1000000)

/* A JIT compiles the paths that it has seen run, so each kind of request gets a warm-up. */
static const int64_t FIRST_WARM_UP_NS = 1000 * MILLISECOND;
static const int64_t LATER_WARM_UP_NS = 250 * MILLISECOND;
/* A call this long has warmed itself. */
static const int64_t SELF_WARMING_NS = 2000 * MILLISECOND;
/* Beyond the timeout, for loading code on a first call and for the repeats of a warm-up. */
static const int64_t GRACE_NS = 3000 * MILLISECOND;

enum {
    WARM_UP_CALLS = 20000, /* HotSpot's last tier takes up a method by 15,000. */
    WARM_UP_GROWTH = 4,
    PATIENCE = 3, /* Failures after which more of the same are made cheap. */
    STDERR_ALLOWANCE = 1 << 18,
    ANSWER_ALLOWANCE = 1 << 24,
    ANSWER_BYTES_PER_NUMBER = 32,
};

struct Program {
    GStrv argv;
    ProgramTiming timing;
    GPtrArray *remotes;
    Child *child; /* NULL until needed. */
    size_t stderr_allowance;
    int faults;        /* Processes replaced, other than for a timeout. */
    int failed_starts; /* In a row. */
    AbStatus start_status;
    bool expects_faults;
    bool refused;           /* The latest request was answered with {"error"}. */
    AbWorkspace *workspace; /* For validating while the caller's is in use. */
    GString *request;
    GString *answer;
    GString *reason;
    GArray *times;
};

/* One of a program's assignors. */
typedef struct {
    AbAssignor assignor;
    char *label;
    char *name;
    Program *program;
    uint64_t kinds_seen; /* By the present process; a bit per kind_of(). */
    int failures;        /* In a row. */
    bool wants_loads;
} Remote;

static void remote_free(void *data)
{
    Remote *remote = data;
    g_free(remote->label);
    g_free(remote->name);
    g_free(remote);
}

Program *program_new(const char *command, GError **error)
{
    GStrv argv = NULL;
    g_autoptr(GError) cause = NULL;
    if (!g_shell_parse_argv(command, NULL, &argv, &cause)) {
        (void)fail_input(error, "cannot split the command into words: %s", cause->message);
        return NULL;
    }
    Program *program = g_new(Program, 1);
    *program = (Program){.argv = argv,
                         .timing = {.warm_up = true, .repeat = 1},
                         .remotes = g_ptr_array_new_with_free_func(remote_free),
                         .stderr_allowance = STDERR_ALLOWANCE,
                         .workspace = ab_workspace_new(),
                         .request = g_string_new(NULL),
                         .answer = g_string_new(NULL),
                         .reason = g_string_new(NULL),
                         .times = g_array_new(false, false, sizeof(int64_t))};
    return program;
}

void program_free(Program *program)
{
    program_stop(program);
    g_strfreev(program->argv);
    g_ptr_array_unref(program->remotes);
    ab_workspace_free(program->workspace);
    g_string_free(program->request, true);
    g_string_free(program->answer, true);
    g_string_free(program->reason, true);
    g_array_unref(program->times);
    g_free(program);
}

bool program_start(Program *program, GError **error)
{
    if (!program->child) {
        program->child = child_start(program->argv, &program->stderr_allowance, error);
    }
    return program->child != NULL;
}

static void kill_process(Program *program)
{
    g_clear_pointer(&program->child, child_free);
    for (guint i = 0; i < program->remotes->len; i++) {
        Remote *remote = program->remotes->pdata[i];
        remote->kinds_seen = 0;
    }
}

void program_stop(Program *program)
{
    if (program->child) {
        child_dismiss(program->child);
        kill_process(program);
    }
}

bool program_is_running(const Program *program)
{
    return program->child != NULL;
}

bool program_came_up(const Program *program)
{
    return program->failed_starts == 0;
}

bool program_refused(const Program *program)
{
    return program->refused;
}

void program_expect_faults(Program *program)
{
    program->expects_faults = true;
    program->stderr_allowance = 0;
}

void program_set_timing(Program *program, ProgramTiming timing)
{
    program->timing = timing;
}

const GString *program_request(const Program *program)
{
    return program->request;
}

const GArray *program_times(const Program *program)
{
    return program->times;
}

static void replace_process(Program *program, AbStatus status)
{
    program->faults += status != AB_TIMEOUT;
    kill_process(program);
}

/* Sends the request and receives a line. A program that never gets as far as reading cannot be
 * failing because of the request, so it is soon left alone, and its last reason stands. */
static AbStatus converse(Program *program, const Exchange *exchange)
{
    if (program->failed_starts >= PATIENCE) {
        return program->start_status;
    }
    g_autoptr(GError) error = NULL;
    if (!program_start(program, &error)) {
        g_string_assign(program->reason, error->message);
        return AB_ERROR;
    }
    AbStatus status = child_exchange(program->child, exchange);
    program->failed_starts = child_is_up(program->child) ? 0 : program->failed_starts + 1;
    program->start_status = status;
    if (status != AB_OK) {
        replace_process(program, status);
    }
    return status;
}

static AbStatus read_answer(const Remote *remote, const AbCall *call, int32_t repeat)
{
    Program *program = remote->program;
    Reply answer = {.owner = call->owner, .nanos = program->times, .reason = program->reason};
    AbStatus status =
        answer_parse(program->answer->str, program->answer->len, call->group, repeat, &answer);
    program->refused = answer.refused;
    if (status != AB_OK) {
        return status;
    }
    bool may_withhold = remote->assignor.protocol == AB_COOPERATIVE;
    status = ab_validate(call->group, call->owner, may_withhold ? AB_MAY_WITHHOLD : AB_COMPLETE,
                         program->workspace);
    if (status != AB_OK) {
        g_string_assign(program->reason, ab_failure(program->workspace));
    }
    return status;
}

static AbStatus ask(Remote *remote, const AbCall *call, int32_t repeat, int64_t grace_ns)
{
    Program *program = remote->program;
    size_t numbers = (size_t)call->group->partition_count + call->group->member_count + repeat;
    request_set_repeat(program->request, repeat);
    program->refused = false;
    Exchange exchange = {.request = program->request,
                         .timeout_ns = call->timeout_ns,
                         .grace_ns = grace_ns,
                         .max_answer = ANSWER_ALLOWANCE + ANSWER_BYTES_PER_NUMBER * numbers,
                         .answer = program->answer,
                         .reason = program->reason};
    AbStatus status = converse(program, &exchange);
    if (status != AB_OK) {
        return status;
    }
    status = read_answer(remote, call, repeat);
    /* When fresh processes keep failing, as for a name that they do not know, more will not help.
     * Garbage is different: the real answer may follow it, and be taken for the next. */
    bool in_step = status == AB_INVALID || program->refused;
    bool is_kept = in_step && (program->expects_faults || remote->failures >= PATIENCE);
    if (status != AB_OK && !is_kept) {
        replace_process(program, status);
    }
    return status;
}

/* One bit, which tells apart the requests that take different paths through an assignor: with or
 * without claims, mixed subscriptions and racks, and each order of magnitude. */
static uint64_t kind_of(const AbGroup *group)
{
    bool claims = false;
    bool mixed = false;
    for (int32_t m = 0; m < group->member_count; m++) {
        claims |= group->members[m].generation != AB_NO_GENERATION;
        mixed |= group->members[m].subscription != group->members[0].subscription;
    }
    int magnitude = (int)log10(MAX(group->partition_count, 1));
    return UINT64_C(1) << (magnitude * 8 + claims * 4 + mixed * 2 + (group->replicas != NULL));
}

/* Halved for each fault beyond the first few, so that the warm-ups of a program that keeps
 * failing have a bounded sum. */
static int64_t warm_up_budget(const Remote *remote)
{
    int64_t budget = remote->kinds_seen ? LATER_WARM_UP_NS : FIRST_WARM_UP_NS;
    return budget >> CLAMP(remote->program->faults - PATIENCE, 0, 62);
}

/* Repeats the request in growing batches, each sized by the last to fit the time that is left. */
static AbStatus warm_up(Remote *remote, const AbCall *call, int64_t budget_ns, int64_t call_ns)
{
    int64_t deadline = ab_now_ns() + budget_ns;
    int64_t repeat = 1;
    for (int64_t calls = 0; calls < WARM_UP_CALLS; calls += remote->program->times->len) {
        int64_t start = ab_now_ns();
        int64_t affordable = (deadline - start) / MAX(call_ns, 1);
        repeat = MIN(MIN(repeat * WARM_UP_GROWTH, affordable), WARM_UP_CALLS - calls);
        if (repeat < 1) {
            break;
        }
        AbStatus status = ask(remote, call, (int32_t)repeat, GRACE_NS);
        if (status != AB_OK) {
            return status;
        }
        call_ns = (ab_now_ns() - start) / repeat;
    }
    return AB_OK;
}

static AbStatus measure(Remote *remote, const AbCall *call, int64_t grace_ns)
{
    int32_t repeat = remote->program->timing.repeat;
    double further_repeats_ns = (double)call->timeout_ns * (repeat - 1);
    return ask(remote, call, repeat, grace_ns + (int64_t)fmin(further_repeats_ns, 1e18));
}

static AbStatus warm_up_and_measure(Remote *remote, const AbCall *call)
{
    const Program *program = remote->program;
    AbStatus status = ask(remote, call, 1, GRACE_NS);
    if (status != AB_OK) {
        return status;
    }
    int64_t cold_ns = g_array_index(program->times, int64_t, 0);
    bool in_time = call->timeout_ns == 0 || cold_ns <= call->timeout_ns;
    if (cold_ns >= SELF_WARMING_NS && in_time && program->timing.repeat == 1) {
        return AB_OK;
    }
    /* A cold call can be slow from loading code alone, so the next one is what sets the pace. */
    int64_t start = ab_now_ns();
    status = measure(remote, call, in_time ? GRACE_NS : 0);
    if (status == AB_OK) {
        int64_t call_ns = (ab_now_ns() - start) / program->timing.repeat;
        status = warm_up(remote, call, warm_up_budget(remote), call_ns);
    }
    return status == AB_OK ? measure(remote, call, 0) : status;
}

static int compare_times(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left;
    int64_t b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

static int64_t median(GArray *times)
{
    g_autoptr(GArray) sorted = g_array_copy(times);
    g_array_sort(sorted, compare_times);
    return g_array_index(sorted, int64_t, (sorted->len - 1) / 2);
}

/* ab_fail() does not return, so whatever needs freeing belongs to the program. */
static void assign(AbCall *call, void *context)
{
    Remote *remote = context;
    Program *program = remote->program;
    AbGroup shown = *call->group;
    shown.loads = remote->wants_loads ? shown.loads : NULL;
    request_write(program->request, remote->name, &shown);
    uint64_t kind = kind_of(call->group);
    AbStatus status = program->timing.warm_up && !(remote->kinds_seen & kind)
                          ? warm_up_and_measure(remote, call)
                          : measure(remote, call, remote->kinds_seen ? 0 : GRACE_NS);
    if (status != AB_OK) {
        remote->failures = MIN(remote->failures + 1, PATIENCE);
        ab_fail(call->workspace, status, "%s", program->reason->str);
    }
    remote->failures = 0;
    remote->kinds_seen |= kind;
    call->nanos = median(program->times);
}

const AbAssignor *program_assignor(Program *program, const char *label, const char *name,
                                   AbProtocol protocol)
{
    Remote *remote = g_new(Remote, 1);
    *remote = (Remote){.label = g_strdup(label),
                       .name = g_strdup(name),
                       .program = program,
                       .wants_loads = assignor_has(label, TRAIT_WANTS_LOADS)};
    remote->assignor = (AbAssignor){
        .name = remote->label, .protocol = protocol, .assign = assign, .context = remote};
    g_ptr_array_add(program->remotes, remote);
    return &remote->assignor;
}
