#include "inspect/diagnose/findings.h"

#include "inspect/group/rates.h"

bool repeat_cause(Diagnosis *diagnosis, FindingId cause)
{
    const Finding *found = findings_find(diagnosis->causes, cause);
    if (found) {
        findings_add_copy(diagnosis->findings, found);
    }
    return found;
}

FindingLevel layout_level(const Diagnosis *diagnosis)
{
    bool may_matter = cause_is(diagnosis, KIND_STACKED_PARTITIONS) ||
                      cause_is(diagnosis, KIND_UNKNOWN) || !shows_offsets(diagnosis->group);
    return may_matter ? FINDING_PROBLEM : FINDING_NOTE;
}
