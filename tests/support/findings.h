/* Checks on a result's findings.json, by id and figure. */
#ifndef TESTS_FINDINGS_H
#define TESTS_FINDINGS_H

#include <jansson.h>

#include "support/harness.h"

typedef json_t Findings;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Findings, json_decref)

Findings *findings_read(const char *folder);

/* Fails unless the id is in the table of kinds. A misspelt or retired one would always be absent.
 */
void assert_known_finding(const char *id);

/* The verdict or the finding with that id, or NULL. */
const json_t *finding_with_id(const Findings *findings, const char *id);

/* Its title, evidence or remedy. It must be there. */
const char *finding_text(const Findings *findings, const char *id, const char *part);

/* Fails unless it is there with these facts, as in "assignor=range|value=3". A list of names is
 * joined with commas. */
void assert_facts(const Findings *findings, const char *id, const char *facts);

#endif
