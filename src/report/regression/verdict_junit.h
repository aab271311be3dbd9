/* A comparison as a list of tests. */
#ifndef REPORT_REGRESSION_VERDICT_JUNIT_H
#define REPORT_REGRESSION_VERDICT_JUNIT_H

#include "regression/verdicts.h"

/* The text of junit.xml, with a test for each cell and one for the whole. It has a failure if the
 * command exits 1, only errors if it exits 3, and neither if it exits 0. */
char *verdicts_to_junit(const Verdicts *verdicts);

#endif
