/* The requests on which a cell is timed. */
#ifndef REGRESSION_PROBES_H
#define REGRESSION_PROBES_H

#include "config/grid.h"
#include "protocol/request.h"

typedef struct {
    const char *assignor; /* Interned. */
    Request *request;     /* For its group alone. */
} Probe;

/* An array that owns its Probes. */
GArray *probes_new(void);

/* Runs the event, and appends at most three of its calls, spread evenly over the measured part;
 * none if the run fails. */
void probes_record(GArray *probes, const Family *family, const Event *event, Externals *externals,
                   int64_t timeout_ns);

#endif
