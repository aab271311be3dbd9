#include "protocol/program.h"

#include <assignbench/metrics.h>
#include <math.h>

#include "model/workspace.h"
#include "protocol/calling.h"
#include "protocol/child.h"
#include "protocol/descriptor.h"
#include "protocol/warm_up.h"

#define MILLISECOND INT64_C(1000000)
#define TIMING_VARIABLE "ASSIGNBENCH_TIMING"

/* A warm-up ends when the speed has held for this long, and at the latest after the limit. */
static const double WARM_UP_WINDOW_NS = 200e6;
static const int64_t WARM_UP_LIMIT_NS = 20000 * MILLISECOND;
/* A call this long has warmed itself. */
static const int64_t SELF_WARMING_NS = 2000 * MILLISECOND;
/* Beyond the timeout, for loading code on a first call and for the repeats of a warm-up. */
static const int64_t GRACE_NS = 3000 * MILLISECOND;

enum {
    MOST_FURTHER_TIMEOUTS = 9,
    PATIENCE = 3, /* Failures after which more of the same are made cheap. */
    STDERR_ALLOWANCE = 1 << 18,
    ANSWER_ALLOWANCE = 1 << 24,
    ANSWER_BYTES_PER_NUMBER = 32,
};

struct Program {
    GStrv argv;
    bool skips_warm_up;
    int64_t deadline_ns;
    int32_t repeat; /* Of the call under way. */
    GPtrArray *remotes;
    Child *child; /* NULL until needed. */
    size_t stderr_allowance;
    int faults;        /* Processes replaced, other than for a timeout. */
    int failed_starts; /* In a row. */
    AbStatus start_status;
    bool expects_faults;
    AbWorkspace *workspace; /* For validating while the caller's is in use. */
    GString *request;
    GString *answer;
    GString *reason;
    Reply reply;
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
    bool is_protocol_assumed;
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
                         .repeat = 1,
                         .remotes = g_ptr_array_new_with_free_func(remote_free),
                         .stderr_allowance = STDERR_ALLOWANCE,
                         .workspace = ab_workspace_new(),
                         .request = g_string_new(NULL),
                         .answer = g_string_new(NULL),
                         .reason = g_string_new(NULL)};
    program->reply = (Reply){.nanos = g_array_new(false, false, sizeof(double)),
                             .bytes = g_array_new(false, false, sizeof(double)),
                             .version = g_string_new(NULL),
                             .reason = program->reason};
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
    g_array_unref(program->reply.nanos);
    g_array_unref(program->reply.bytes);
    g_string_free(program->reply.version, true);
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
    return program->reply.refused;
}

void program_expect_faults(Program *program)
{
    program->expects_faults = true;
    program->stderr_allowance = 0;
}

void program_set_deadline(Program *program, int64_t deadline_ns)
{
    program->deadline_ns = deadline_ns;
}

void program_skip_warm_up(Program *program)
{
    program->skips_warm_up = true;
}

void programs_announce_timing(void)
{
    g_setenv(TIMING_VARIABLE, "1", TRUE);
}

static bool times_matter(void)
{
    return g_getenv(TIMING_VARIABLE) != NULL;
}

const GString *program_request(const Program *program)
{
    return program->request;
}

const char *program_version(const Program *program)
{
    return program->reply.version->len > 0 ? program->reply.version->str : NULL;
}

double program_take_peak_rss(const Program *program)
{
    return program->child ? child_take_peak_rss(program->child) : NAN;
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
    program->reply.owner = call->owner;
    AbStatus status = answer_parse(program->answer->str, program->answer->len, call->group, repeat,
                                   &program->reply);
    if (status != AB_OK) {
        return status;
    }
    int said = program->reply.protocol;
    if (remote->is_protocol_assumed && said >= 0 && said != (int)remote->assignor.protocol) {
        g_string_printf(program->reason, "the program says that it is %s, so call it %s@%s",
                        protocol_name(said), remote->label, protocol_name(said));
        program->reply.refused = true;
        return AB_ERROR;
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
    size_t numbers =
        (size_t)call->group->partition_count + call->group->member_count + 2 * (size_t)repeat;
    request_set_repeat(program->request, repeat);
    program->reply.refused = false;
    Exchange exchange = {.request = program->request,
                         .timeout_ns = call->timeout_ns,
                         .grace_ns = grace_ns,
                         .deadline_ns = program->deadline_ns,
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
    bool in_step = status == AB_INVALID || program->reply.refused;
    bool is_kept = in_step && (program->expects_faults || remote->failures >= PATIENCE);
    if (status != AB_OK && !is_kept) {
        replace_process(program, status);
    }
    return status;
}

/* One bit, which tells apart the requests that take different paths through an assignor: with or
 * without claims, mixed subscriptions and racks, and each order of magnitude. A JIT compiles the
 * paths that it has seen run, so each kind gets a warm-up. */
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

static CallCost last_cost(const Program *program)
{
    CallCost cost = cost_of_repeats(program->reply.nanos, program->reply.bytes);
    cost.bytes_vary = program->reply.bytes_vary;
    return cost;
}

/* The limit is halved for each fault beyond the first few, so that the warm-ups of a program that
 * keeps failing have a bounded sum. */
static AbStatus warm_up(Remote *remote, const AbCall *call, int64_t call_ns)
{
    const Program *program = remote->program;
    int64_t limit_ns = WARM_UP_LIMIT_NS >> CLAMP(program->faults - PATIENCE, 0, 62);
    WarmUp progress = warm_up_start(WARM_UP_WINDOW_NS, limit_ns, (double)call_ns);
    for (int32_t calls = 0; (calls = warm_up_next(&progress)) > 0;) {
        AbStatus status = ask(remote, call, calls, GRACE_NS);
        if (status != AB_OK) {
            return status;
        }
        warm_up_record(&progress, calls, last_cost(program).typical_ns);
    }
    return AB_OK;
}

/* Many repeats are asked only of short calls, so they do not all need a timeout of their own. */
static AbStatus measure(Remote *remote, const AbCall *call, int64_t grace_ns)
{
    int32_t repeat = remote->program->repeat;
    double further_repeats_ns = (double)call->timeout_ns * MIN(repeat - 1, MOST_FURTHER_TIMEOUTS);
    return ask(remote, call, repeat, grace_ns + (int64_t)fmin(further_repeats_ns, 1e18));
}

static AbStatus warm_up_and_measure(Remote *remote, const AbCall *call)
{
    const Program *program = remote->program;
    AbStatus status = ask(remote, call, 1, GRACE_NS);
    if (status != AB_OK) {
        return status;
    }
    int64_t cold_ns = (int64_t)last_cost(program).typical_ns;
    bool in_time = call->timeout_ns == 0 || cold_ns <= call->timeout_ns;
    if (cold_ns >= SELF_WARMING_NS && in_time && program->repeat == 1 && !times_matter()) {
        return AB_OK;
    }
    /* A cold call can be slow from loading code alone, so the next one is what sets the pace. */
    int64_t start = ab_now_ns();
    status = ask(remote, call, 1, in_time ? GRACE_NS : 0);
    if (status == AB_OK) {
        status = warm_up(remote, call, ab_now_ns() - start);
    }
    return status == AB_OK ? measure(remote, call, 0) : status;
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
    AbStatus status = !program->skips_warm_up && !(remote->kinds_seen & kind)
                          ? warm_up_and_measure(remote, call)
                          : measure(remote, call, remote->kinds_seen ? 0 : GRACE_NS);
    if (status != AB_OK) {
        remote->failures = MIN(remote->failures + 1, PATIENCE);
        ab_fail(call->workspace, status, "%s", program->reason->str);
    }
    remote->failures = 0;
    remote->kinds_seen |= kind;
    call->nanos = (int64_t)last_cost(program).typical_ns;
}

Program *program_of(const AbAssignor *assignor)
{
    return assignor->assign == assign ? ((Remote *)assignor->context)->program : NULL;
}

AbStatus program_repeat(const AbAssignor *assignor, AbCall *call, int32_t repeat, CallCost *cost)
{
    Program *program = program_of(assignor);
    program->repeat = repeat;
    AbStatus status = ab_assign(assignor, call);
    program->repeat = 1;
    if (status == AB_OK) {
        *cost = last_cost(program);
    }
    return status;
}

int program_ask_protocol(const AbAssignor *assignor)
{
    Remote *remote = assignor->context;
    Program *program = remote->program;
    int32_t claimant = AB_NOBODY;
    int32_t owner = AB_NOBODY;
    const AbGroup smallest = {
        .topics = &(AbTopic){"t", 1, 0},
        .topic_count = 1,
        .partition_count = 1,
        .subscriptions = &(AbSet){(int32_t[]){0}, 1},
        .subscription_count = 1,
        .members = &(AbMember){.id = "a", .rack = AB_NO_RACK, .generation = AB_NO_GENERATION},
        .member_count = 1,
        .claimant = &claimant};
    request_write(program->request, remote->name, &smallest);
    program->reply.protocol = -1;
    remote->is_protocol_assumed = false;
    /* If this fails, so will the runs, which say why. */
    ask(remote, &(AbCall){.group = &smallest, .owner = &owner, .timeout_ns = GRACE_NS}, 1,
        GRACE_NS);
    return program->reply.protocol;
}

void program_set_protocol(const AbAssignor *assignor, AbProtocol protocol)
{
    ((Remote *)assignor->context)->assignor.protocol = protocol;
}

const AbAssignor *program_assignor(Program *program, const char *label, const char *name,
                                   AbProtocol protocol)
{
    Remote *remote = g_new(Remote, 1);
    *remote = (Remote){.label = g_strdup(label),
                       .name = g_strdup(name),
                       .program = program,
                       .wants_loads = assignor_has(label, TRAIT_WANTS_LOADS),
                       .is_protocol_assumed = descriptor_of(label)->is_protocol_assumed};
    remote->assignor = (AbAssignor){
        .name = remote->label, .protocol = protocol, .assign = assign, .context = remote};
    g_ptr_array_add(program->remotes, remote);
    return &remote->assignor;
}
