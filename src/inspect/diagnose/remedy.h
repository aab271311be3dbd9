/* Remedies for a set of members that is overloaded. Each is searched for in the model, among what
 * the group's client and protocol offer, and is appended to the cause's remedy and facts. */
#ifndef INSPECT_DIAGNOSE_REMEDY_H
#define INSPECT_DIAGNOSE_REMEDY_H

#include "inspect/diagnose/examination.h"
#include "inspect/diagnose/what_if.h"

/* The best that another assignor does with today's members. */
Tried best_placement(const Examination *exam, const WhatIf *what_if);

void advise_assignor(const Examination *exam, const WhatIf *what_if, const Tried *tried,
                     Finding *cause);
/* Offers this project's plug-in as another way, if the group can run it and it would do. */
void advise_weighted(const Examination *exam, const WhatIf *what_if, Finding *cause);
void advise_more_members(const Examination *exam, const WhatIf *what_if, Finding *cause);

/* For a backlog that takes `seconds` to clear. Every topic of the set must have a limit. */
void advise_faster_drain(const Examination *exam, double seconds, Finding *cause);

/* These two change `what_if`. `topic` is a place in the set. */
void advise_more_partitions(const Examination *exam, WhatIf *what_if, guint topic, Finding *cause);
void advise_cooling(const Examination *exam, WhatIf *what_if, guint topic, Finding *cause);

#endif
