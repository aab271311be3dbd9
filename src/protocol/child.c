#include "protocol/child.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "io/fault.h"
#include "io/text.h"
#include "model/workspace.h"
#include "protocol/resident.h"

/* A command in a process group that cannot outlive this process. */
typedef struct {
    GPid leader;
    GPid guard;   /* Kills the group when the lifeline closes. */
    int lifeline; /* A pipe that only this process holds open. */
    int output;   /* The leader's stdout; does not block. */
    int errors;   /* Its stderr; does not block. */
} ProcessGroup;

/* No signal handler runs after kill -9, but the kernel still closes the lifeline. The guard reads
 * the group's number from it, and then waits for its end. */
static const char GUARD_SCRIPT[] = "read -r group || exit; read -r _; kill -s KILL -- \"-$group\"";

/* This also keeps Ctrl-C from reaching the guard. */
static void leave_our_group(G_GNUC_UNUSED void *unused)
{
    setpgid(0, 0);
}

/* The leader names itself before it runs the command, so that it is never unguarded. This runs
 * between fork and exec, where printf is not safe. */
static void report_to_guard(void *lifeline)
{
    setpgid(0, 0);
    char line[24];
    size_t start = sizeof line;
    line[--start] = '\n';
    for (pid_t rest = getpid(); rest > 0; rest /= 10) {
        line[--start] = (char)('0' + rest % 10);
    }
    if (write(*(int *)lifeline, line + start, sizeof line - start) < 0) {
        _exit(127);
    }
}

static void reap(GPid pid)
{
    kill(pid, SIGKILL);
    while (waitpid(pid, NULL, 0) < 0 && errno == EINTR) {
    }
}

static void release_guard(const ProcessGroup *group)
{
    reap(group->guard);
    close(group->lifeline);
}

static bool start_guard(ProcessGroup *group, GError **error)
{
    const char *argv[] = {"/bin/sh", "-c", GUARD_SCRIPT, NULL};
    GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES |
                        G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL;
    return g_spawn_async_with_pipes(NULL, (char **)argv, NULL, flags, leave_our_group, NULL,
                                    &group->guard, &group->lifeline, NULL, NULL, error);
}

static bool start_leader(ProcessGroup *group, char **argv, int input, GError **error)
{
    GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES | G_SPAWN_SEARCH_PATH;
    return g_spawn_async_with_pipes_and_fds(
        NULL, (const char *const *)argv, NULL, flags, report_to_guard, &group->lifeline, input, -1,
        -1, NULL, NULL, 0, &group->leader, NULL, &group->output, &group->errors, error);
}

/* Starts `argv`, found through PATH, with `input` as its stdin. Fails with FAULT_INPUT. */
static bool process_group_start(ProcessGroup *group, char **argv, int input, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (!start_guard(group, &cause)) {
        return fail_unfinished(error, "%s", cause->message);
    }
    if (!start_leader(group, argv, input, &cause)) {
        release_guard(group);
        return fail_input(error, "%s", cause->message);
    }
    g_unix_set_fd_nonblocking(group->output, true, NULL);
    g_unix_set_fd_nonblocking(group->errors, true, NULL);
    return true;
}

/* How the leader ended, as in "exited with status 3"; NULL while it runs. */
static char *process_group_ending(const ProcessGroup *group)
{
    /* Left unreaped, the leader keeps the group's number from being reused. */
    siginfo_t info = {0};
    if (waitid(P_PID, group->leader, &info, WEXITED | WNOHANG | WNOWAIT) != 0) {
        return g_strdup("ended");
    }
    if (info.si_pid == 0) {
        return NULL;
    }
    return info.si_code == CLD_EXITED
               ? g_strdup_printf("exited with status %d", info.si_status)
               : g_strdup_printf("was killed by signal %d (%s)", info.si_status,
                                 g_strsignal(info.si_status));
}

static void process_group_kill(ProcessGroup *group)
{
    kill(-group->leader, SIGKILL);
    release_guard(group);
    reap(group->leader);
    close(group->output);
    close(group->errors);
}

#define SECOND INT64_C(1000000000)

/* Until it first reads, a child is starting up. One that is silent may as well be hung; one that
 * has said something on stderr, such as "building", is taken at its word. */
static const int64_t SILENT_START_NS = 5 * SECOND;
static const int64_t ANNOUNCED_START_NS = 300 * SECOND;
static const int64_t FAREWELL_NS = SECOND;

enum {
    CHUNK = 1 << 16,
    STDERR_TAIL = 200,
    TICK_MS = 20, /* Neither an exit nor a first read wakes poll(). */
};

struct Child {
    ProcessGroup group;
    int input;
    /* Holding the child's end of its stdin rules out SIGPIPE, and shows what it has yet to read. */
    int unread;
    bool is_up;
    bool has_answered;
    bool output_ended;
    bool errors_ended;
    size_t *stderr_allowance;
    GString *stderr_tail;
};

/* The state of one exchange. */
typedef struct {
    Child *child;
    const Exchange *exchange;
    size_t sent;
    int64_t since_ns; /* When the exchange began or, if later, the child came up. */
    bool has_line;
} ExchangeProgress;

Child *child_start(char **argv, size_t *stderr_allowance, GError **error)
{
    int ends[2];
    ProcessGroup group;
    if (!g_unix_open_pipe(ends, FD_CLOEXEC, error)) {
        return NULL;
    }
    if (!process_group_start(&group, argv, ends[0], error)) {
        close(ends[0]);
        close(ends[1]);
        return NULL;
    }
    g_unix_set_fd_nonblocking(ends[1], true, NULL);
    Child *child = g_new(Child, 1);
    *child = (Child){.group = group,
                     .input = ends[1],
                     .unread = ends[0],
                     .stderr_allowance = stderr_allowance,
                     .stderr_tail = g_string_new(NULL)};
    return child;
}

/* Reads what is there without waiting, and returns its length, which may be 0. */
static size_t read_chunk(int descriptor, char chunk[CHUNK], bool *ended)
{
    ssize_t length = read(descriptor, chunk, CHUNK);
    *ended = length == 0 || (length < 0 && errno != EAGAIN && errno != EINTR);
    return MAX(length, 0);
}

static void relay_stderr(Child *child)
{
    char chunk[CHUNK];
    size_t length = read_chunk(child->group.errors, chunk, &child->errors_ended);
    size_t shown = MIN(length, *child->stderr_allowance);
    if (shown > 0) {
        fwrite(chunk, 1, shown, stderr);
        *child->stderr_allowance -= shown;
        if (*child->stderr_allowance == 0) {
            fputs("\nassignbench: the rest of this program's stderr is left out\n", stderr);
        }
    }
    GString *tail = g_string_append_len(child->stderr_tail, chunk, (gssize)length);
    if (tail->len > STDERR_TAIL) {
        g_string_erase(tail, 0, (gssize)(tail->len - STDERR_TAIL));
    }
}

/* How the child ended, or NULL if it is still running after a moment. */
static char *await_ending(Child *child)
{
    int64_t deadline = ab_now_ns() + FAREWELL_NS;
    char *ending = NULL;
    while (!(ending = process_group_ending(&child->group)) && ab_now_ns() < deadline) {
        relay_stderr(child);
        g_usleep(500);
    }
    relay_stderr(child);
    return ending;
}

void child_dismiss(Child *child)
{
    close(child->input);
    child->input = -1;
    if (child->is_up) {
        g_free(await_ending(child));
    }
}

void child_free(Child *child)
{
    process_group_kill(&child->group);
    if (child->input >= 0) {
        close(child->input);
    }
    close(child->unread);
    g_string_free(child->stderr_tail, true);
    g_free(child);
}

double child_take_peak_rss(const Child *child)
{
    return resident_take_peak_of_group(child->group.leader);
}

bool child_is_up(const Child *child)
{
    return child->is_up;
}

static void notice_first_read(ExchangeProgress *progress)
{
    Child *child = progress->child;
    int unread = 0;
    if (!child->is_up && ioctl(child->unread, FIONREAD, &unread) == 0 &&
        (size_t)unread < progress->sent) {
        child->is_up = true;
        progress->since_ns = ab_now_ns();
    }
}

static void send_more(ExchangeProgress *progress)
{
    const GString *request = progress->exchange->request;
    ssize_t length =
        write(progress->child->input, request->str + progress->sent, request->len - progress->sent);
    progress->sent += MAX(length, 0);
}

static size_t count_blanks(const char *text, size_t length)
{
    size_t count = 0;
    while (count < length && g_ascii_isspace(text[count])) {
        count++;
    }
    return count;
}

/* Reads more of the answer, skipping blank lines. Returns false if nothing came. */
static bool receive_more(ExchangeProgress *progress)
{
    Child *child = progress->child;
    GString *answer = progress->exchange->answer;
    char chunk[CHUNK];
    size_t length = read_chunk(child->group.output, chunk, &child->output_ended);
    size_t start = answer->len == 0 ? count_blanks(chunk, length) : 0;
    g_string_append_len(answer, chunk + start, (gssize)(length - start));
    progress->has_line = memchr(chunk + start, '\n', length - start) != NULL;
    return length > 0;
}

/* Waits a tick at most, and serves each pipe that is ready. False if none was. */
static bool pump(ExchangeProgress *progress)
{
    Child *child = progress->child;
    bool has_more = progress->sent < progress->exchange->request->len;
    struct pollfd pipes[] = {
        {.fd = has_more ? child->input : -1, .events = POLLOUT},
        {.fd = child->errors_ended ? -1 : child->group.errors, .events = POLLIN},
        {.fd = child->group.output, .events = POLLIN},
    };
    int ready = poll(pipes, G_N_ELEMENTS(pipes), TICK_MS);
    if (pipes[0].revents) {
        send_more(progress);
    }
    if (pipes[1].revents) {
        relay_stderr(child);
    }
    if (pipes[2].revents) {
        receive_more(progress);
    }
    notice_first_read(progress);
    return ready > 0;
}

static AbStatus refuse(const Exchange *exchange, const char *what, const char *text, size_t length)
{
    g_autofree char *excerpt = text_excerpt(text, length);
    g_string_printf(exchange->reason, "%s: %s", what, excerpt);
    return AB_ERROR;
}

/* Anything beyond one line per request would be taken for the answer to the next. */
static AbStatus finish_line(const ExchangeProgress *progress)
{
    const Exchange *exchange = progress->exchange;
    GString *answer = exchange->answer;
    size_t length = (char *)memchr(answer->str, '\n', answer->len) - answer->str;
    if (length + count_blanks(answer->str + length, answer->len - length) < answer->len) {
        return refuse(exchange, "wrote more than one line", answer->str, answer->len);
    }
    if (!progress->child->is_up || progress->sent < exchange->request->len) {
        return refuse(exchange, "wrote before reading the request", answer->str, length);
    }
    g_string_truncate(answer, length);
    return AB_OK;
}

static AbStatus report_ending(const ExchangeProgress *progress)
{
    GString *reason = progress->exchange->reason;
    g_autofree char *ending = await_ending(progress->child);
    g_string_printf(reason, "%s without answering", ending ? ending : "closed its stdout");
    g_autofree char *tail = g_strchomp(g_strdup(progress->child->stderr_tail->str));
    const char *last_line = text_last_line(tail);
    if (*last_line) {
        g_autofree char *printable = text_printable(last_line);
        g_string_append_printf(reason, "; its last words: %s", printable);
    }
    return AB_ERROR;
}

/* The usual slips in a first program look like a hang. */
static const char *likely_cause(const ExchangeProgress *progress)
{
    if (progress->exchange->answer->len > 0) {
        return "; it wrote something, but no newline";
    }
    return progress->child->has_answered ? ""
                                         : " to its first request; if it is not slow, does it read "
                                           "line by line, and flush each answer?";
}

static bool is_overdue(const ExchangeProgress *progress)
{
    const Exchange *exchange = progress->exchange;
    int64_t waited = ab_now_ns() - progress->since_ns;
    if (exchange->deadline_ns > 0 && ab_now_ns() > exchange->deadline_ns) {
        g_string_printf(exchange->reason, "no answer in %.1f s, when --budget ran out",
                        (double)waited / (double)SECOND);
        return true;
    }
    if (exchange->timeout_ns == 0 || waited <= exchange->timeout_ns) {
        return false;
    }
    if (progress->child->is_up) {
        g_string_printf(exchange->reason, "no answer in %g s%s",
                        (double)exchange->timeout_ns / (double)SECOND, likely_cause(progress));
        return waited - exchange->timeout_ns > exchange->grace_ns;
    }
    g_string_printf(exchange->reason, "had not begun to read its input after %.0f s",
                    (double)waited / (double)SECOND);
    return waited > (progress->child->stderr_tail->len ? ANNOUNCED_START_NS : SILENT_START_NS);
}

/* A grandchild may hold the pipes open after the child has gone. */
static bool has_ended(ExchangeProgress *progress)
{
    g_autofree char *ending = process_group_ending(&progress->child->group);
    return ending && !receive_more(progress);
}

AbStatus child_exchange(Child *child, const Exchange *exchange)
{
    ExchangeProgress progress = {.child = child, .exchange = exchange, .since_ns = ab_now_ns()};
    GString *answer = g_string_truncate(exchange->answer, 0);
    receive_more(&progress);
    if (answer->len > 0) {
        return refuse(exchange, "wrote without being asked", answer->str, answer->len);
    }
    for (;;) {
        bool ended = !pump(&progress) && has_ended(&progress);
        if (progress.has_line) {
            child->has_answered = true;
            notice_first_read(&progress);
            return finish_line(&progress);
        }
        if (answer->len > exchange->max_answer) {
            g_autofree char *what =
                g_strdup_printf("wrote %zu MiB without ending the line", answer->len >> 20);
            return refuse(exchange, what, answer->str, answer->len);
        }
        if (ended || child->output_ended) {
            return report_ending(&progress);
        }
        if (is_overdue(&progress)) {
            return AB_TIMEOUT;
        }
    }
}
