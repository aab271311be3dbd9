/* The checks that find what else stands out in a group, once its cause is known. */
#ifndef INSPECT_DIAGNOSE_FINDINGS_H
#define INSPECT_DIAGNOSE_FINDINGS_H

#include "inspect/diagnose/diagnosis.h"

void find_input_faults(Diagnosis *diagnosis);
void find_membership(Diagnosis *diagnosis);
void find_lag(Diagnosis *diagnosis);
void find_offsets(Diagnosis *diagnosis);
void find_layout(Diagnosis *diagnosis);
void find_coordinator(Diagnosis *diagnosis);

/* Some causes are findings too. Copies that cause to them, and returns whether the group has it. */
bool repeat_cause(Diagnosis *diagnosis, FindingId cause);

/* An uneven layout is a problem only where it may be why the group lags. */
FindingLevel layout_level(const Diagnosis *diagnosis);

#endif
