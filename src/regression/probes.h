/* The requests on which a cell is timed. */
#ifndef REGRESSION_PROBES_H
#define REGRESSION_PROBES_H

#include "config/grid.h"
#include "protocol/request.h"
#include "regression/quality.h"

typedef struct {
    const char *assignor; /* Interned. */
    Request *request;     /* For its group alone. */
    double share;         /* Of the cell's calls, which it stands for. */
} Probe;

/* An array that owns its Probes. */
GArray *probes_new(void);

typedef struct {
    GArray *usual; /* The places, among a cell's runs, of those that both sides could time, with the
                      most usual first. */
    GArray *odd;   /* Those of a few more, whose time changed by far more than the others' did. */
} ProbeSeeds;

/* One call's time may be chance, so an odd seed is no finding until it has been timed again. */
ProbeSeeds probe_seeds_choose(GArray *const runs[SIDE_COUNT]);
void probe_seeds_clear(ProbeSeeds *seeds);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProbeSeeds, probe_seeds_clear)

/* Divides the share evenly among the probes from `first` on. */
void probes_share_out(GArray *probes, guint first, double share);

/* Runs the event, and appends at most three of its calls, spread evenly over the measured part;
 * none if the run fails. */
void probes_record(GArray *probes, const Family *family, const Event *event, Externals *externals,
                   int64_t timeout_ns);

#endif
