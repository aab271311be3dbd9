/* Why members that run flat out fall behind all the same. */
#ifndef INSPECT_DIAGNOSE_CAUSE_OVERLOAD_H
#define INSPECT_DIAGNOSE_CAUSE_OVERLOAD_H

#include "inspect/diagnose/examination.h"

/* Adds a cause for the slow members that fall behind, if any do, and one for the ordinary ones. */
void find_overload_causes(const Examination *exam);

#endif
