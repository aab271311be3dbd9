/* Findings about idle pods and zones. They need no throughput, so any sweep can have them. */
#ifndef REVIEW_COMMON_GROUP_FINDINGS_H
#define REVIEW_COMMON_GROUP_FINDINGS_H

#include "answer/finding.h"
#include "results/cell_table.h"
#include "results/demand.h"

/* Adds `idle-pods` and `cross-zone-reads` from the cells, for the worst cell and shape. It leaves
 * out the shapes that `demand`, which may be NULL, has: their advice has its own. */
void group_findings_add(GPtrArray *findings, const CellTable *table, const Demand *demand);

/* The shares of the traffic that cross zones, as the columns remote_share_* have them. The caller
 * may add to the evidence. NULL, with nothing added, if no traffic does. */
Finding *findings_add_cross_zone(GPtrArray *findings, double from_leaders, double from_nearest);

/* `place` says where, as in "with 2 pods and range". */
Finding *findings_add_idle_pods(GPtrArray *findings, double idle_pods, const char *place);

#endif
