/* A program that speaks the assignor protocol, and its assignors; see docs/external.md.
 * It serves one thread at a time, with one process, which is replaced after a failure. */
#ifndef PROTOCOL_PROGRAM_H
#define PROTOCOL_PROGRAM_H

#include <assignbench/assignor.h>

#include "io/fault.h"

typedef struct Program Program;

/* Splits the command into words as a shell would, and starts nothing. NULL, with FAULT_INPUT, if
 * it cannot be split. */
Program *program_new(const char *command, GError **error);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

/* Starts the process unless it runs. A call does so too; this tells of a bad command sooner. */
bool program_start(Program *program, GError **error);

/* Ends the process, so that the next call gets a fresh one. */
void program_stop(Program *program);

bool program_is_running(const Program *program);

/* Whether the process of the last call got as far as reading its input. */
bool program_came_up(const Program *program);

/* Whether the last call failed because the program answered {"error"}, and not by crashing. */
bool program_refused(const Program *program);

/* For a caller that provokes faults. From now on the program's stderr is not passed on, and a
 * process that refuses a request or answers it wrongly is kept. */
void program_expect_faults(Program *program);

typedef struct {
    bool warm_up;   /* Before the first call of each kind in a process. */
    int32_t repeat; /* Each has the call's timeout. call->nanos is their median. */
} ProgramTiming;

/* For the calls from now on. At first, there is a warm-up and `repeat` is 1. */
void program_set_timing(Program *program, ProgramTiming timing);

/* An assignor called `label` here and `name` in requests. The program owns it. Its answers have
 * been validated by the rules of `protocol`. */
const AbAssignor *program_assignor(Program *program, const char *label, const char *name,
                                   AbProtocol protocol);

/* Of the last call: the line last sent, with its newline; and, if the call went well, the int64_t
 * time of each repeat, of which there is at least one. */
const GString *program_request(const Program *program);
const GArray *program_times(const Program *program);

#endif
