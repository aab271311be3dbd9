/* A file of the runs that a project knows to fail, so that they do not keep its gate shut.
 *
 * It is CSV with any of the key columns of runs.csv, `seed`, `status` and `note`. A field that is
 * empty or "*", or a column that is left out, matches anything. */
#ifndef REGRESSION_KNOWN_FAILURES_H
#define REGRESSION_KNOWN_FAILURES_H

#include "io/fault.h"
#include "results/columns.h"

typedef struct KnownFailures KnownFailures;

KnownFailures *known_failures_read(const char *path, GError **error);
void known_failures_free(KnownFailures *known);

/* Whether a row lists this failure. `known` may be NULL. */
bool known_failures_match(KnownFailures *known, const char *const key[KEY_COUNT], int64_t seed,
                          RunStatus status);

/* Adds a warning if some rows have matched nothing. */
void known_failures_warn_of_unused(const KnownFailures *known, GPtrArray *warnings);

/* Appends a row to the text of such a file, after the header if the text is empty. */
void known_failures_add_row(GString *text, const char *const key[KEY_COUNT], int64_t seed,
                            RunStatus status);

#endif
