/* Putting assignors of your own before `run`, `gate` and `hunt`. Link with assignbench-serve. */
#ifndef ASSIGNBENCH_SERVE_H
#define ASSIGNBENCH_SERVE_H

#include <assignbench/assignor.h>

/* Answers requests from stdin on stdout until the input ends, and returns a status for main() to
 * return. A request names one of `assignors`, which ends in NULL. Each call is timed, and the bytes
 * that it takes from its workspace are counted. `version` says what is measured, and may be NULL.
 */
int ab_serve(const AbAssignor *const *assignors, const char *version);

#endif
