/* The remedies that both a cause and a finding may give. A reader is told each only once. */
#ifndef INSPECT_DIAGNOSE_COMMON_REMEDY_H
#define INSPECT_DIAGNOSE_COMMON_REMEDY_H

#include "inspect/diagnose/diagnosis.h"

typedef enum {
    REMEDY_OF_FIRST_CAUSE, /* Whatever that is. It is for findings that are evidence of the cause.
                            */
    REMEDY_OF_FIRST_NOTE,  /* That of the first note on how the input was read. */
    REMEDY_COLLECT_SNAPSHOTS,
    REMEDY_ADD_INTERVAL,
    REMEDY_GET_OWNERS,
    REMEDY_ABANDONED_TOPIC,
} CommonRemedy;

/* Appends it to the remedy of a cause or a finding. A finding that has nothing else to advise
 * counts as covered if a cause gave the same. */
void give_common_remedy(Diagnosis *diagnosis, CommonRemedy remedy, Finding *finding);

/* Why a broker gave only part of the group, or NULL if it gave all or was not the source. */
const InputNote *reason_for_gaps(const RealGroup *group);

#endif
