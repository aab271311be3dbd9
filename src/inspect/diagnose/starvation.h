/* Members that keep up with some of their partitions and neglect others. */
#ifndef INSPECT_DIAGNOSE_STARVATION_H
#define INSPECT_DIAGNOSE_STARVATION_H

#include "inspect/group/real_group.h"

/* Appends a sentence if most of the members that lag on these rows do so. Returns how many do, or
 * 0 if it appended nothing. */
int32_t say_starvation(const RealGroup *group, const GPtrArray *rows, GString *text);

#endif
