/* A program that speaks the assignor protocol, and its assignors; see docs/external.md.
 * It serves one thread at a time, with one process, which is replaced after a failure. */
#ifndef PROTOCOL_PROGRAM_H
#define PROTOCOL_PROGRAM_H

#include <assignbench/assignor.h>

#include "io/fault.h"
#include "protocol/cost.h"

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

/* A call that is under way at this time, by ab_now_ns(), times out. So does every later one. */
void program_set_deadline(Program *program, int64_t deadline_ns);

/* At first, a process is warmed up before the first call of each kind. */
void program_skip_warm_up(Program *program);

/* Tells every program that starts from now on, through its environment, that its times matter more
 * than its first answers' speed. Call it before there are other threads. */
void programs_announce_timing(void);

/* An assignor called `label` here and `name` in requests. The program owns it. Its answers have
 * been validated by the rules of `protocol`. */
const AbAssignor *program_assignor(Program *program, const char *label, const char *name,
                                   AbProtocol protocol);

/* The AbProtocol that the answer to a tiny request names, or -1 if it names none. */
int program_ask_protocol(const AbAssignor *assignor);
void program_set_protocol(const AbAssignor *assignor, AbProtocol protocol);

/* The program behind an assignor from program_assignor(); NULL for any other. */
Program *program_of(const AbAssignor *assignor);

/* As ab_assign() for such an assignor, but the program runs it that many times. */
AbStatus program_repeat(const AbAssignor *assignor, AbCall *call, int32_t repeat, CallCost *cost);

/* The line last sent, with its newline. */
const GString *program_request(const Program *program);

/* What the program last said that it is, or NULL. */
const char *program_version(const Program *program);

/* The most bytes that its processes have held in RAM since this was last asked; or NaN. */
double program_take_peak_rss(const Program *program);

#endif
