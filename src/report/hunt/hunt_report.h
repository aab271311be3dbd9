/* What a hunt found, as files and for a terminal. */
#ifndef REPORT_HUNT_HUNT_REPORT_H
#define REPORT_HUNT_HUNT_REPORT_H

#include <stdio.h>

#include "hunt/hunt.h"

/* Writes hunt.json, junit.xml, and each finding's request as ID.jsonl. */
bool hunt_write(const Hunt *hunt, const HuntPlan *plan, const char *folder, GError **error);

/* `folder` is where those files now are. */
void hunt_print(const Hunt *hunt, const HuntPlan *plan, const char *folder, FILE *out);

#endif
