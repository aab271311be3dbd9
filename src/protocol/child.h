/* A child process that answers a line with a line, and is not trusted to.
 *
 * It runs in a process group of its own. The group is killed when the child is freed, or when this
 * process ends in any way, kill -9 included. */
#ifndef PROTOCOL_CHILD_H
#define PROTOCOL_CHILD_H

#include <assignbench/workspace.h>

#include "io/fault.h"

typedef struct Child Child;

/* NULL, with FAULT_INPUT, if it cannot be started. What the child writes to stderr is passed on,
 * and taken off `*stderr_allowance`, until that is used up. */
Child *child_start(char **argv, size_t *stderr_allowance, GError **error);

/* Ends the child's input and gives it a moment to leave by itself. Free it next. */
void child_dismiss(Child *child);
void child_free(Child *child);

typedef struct {
    const GString *request; /* With its newline. */
    int64_t timeout_ns;     /* 0 for no limit. It runs once the child has begun to read. */
    int64_t grace_ns;       /* Added to the timeout. */
    int64_t deadline_ns;    /* By ab_now_ns(), whatever the timeout; 0 for none. */
    size_t max_answer;
    GString *answer; /* Out: the line, without its newline. */
    GString *reason; /* Out, after a failure. */
} Exchange;

/* After anything but AB_OK, the child is fit only to be freed. */
AbStatus child_exchange(Child *child, const Exchange *exchange);

/* The peak resident size of its process group since this was last asked, in bytes; or NaN. */
double child_take_peak_rss(const Child *child);

/* Whether it has read any of its input, which is what ends its start-up. */
bool child_is_up(const Child *child);

#endif
