/* What the input lacks when it cannot tell the cause, and how to get that. */
#ifndef INSPECT_DIAGNOSE_CAUSE_UNKNOWN_H
#define INSPECT_DIAGNOSE_CAUSE_UNKNOWN_H

#include "inspect/diagnose/examination.h"

/* Adds the cause for a backlog that nothing else explains. Its remedy says what to collect. */
void add_unknown_cause(const Examination *exam);

/* Whether the partition is in use and shows no lag, so that its set cannot be called healthy. */
bool hides_lag(const RealPartition *row);

#endif
