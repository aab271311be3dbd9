/* Why a group lags, or that it does not; docs/inspect.md gives the rules. */
#ifndef INSPECT_DIAGNOSE_CAUSE_H
#define INSPECT_DIAGNOSE_CAUSE_H

#include "inspect/diagnose/diagnosis.h"

/* Fills in `causes`. */
void find_causes(Diagnosis *diagnosis, AbWorkspace *workspace);

#endif
