/* Test results in JUnit's XML, which CI systems show as a list of passes and failures. */
#ifndef IO_JUNIT_H
#define IO_JUNIT_H

#include <glib.h>

#define JUNIT_NAME "junit.xml"

/* Best first. */
typedef enum {
    TEST_PASSED,
    TEST_NOT_JUDGED, /* An "error" to JUnit. */
    TEST_FAILED,
    TEST_RESULT_COUNT,
} TestResult;

typedef struct JUnit JUnit;

JUnit *junit_new(const char *suite);
void junit_free(JUnit *junit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JUnit, junit_free)

/* The texts may be any bytes. The first line of `details` is the test's message. */
void junit_add(JUnit *junit, const char *group, const char *name, TestResult result,
               const char *details);

char *junit_to_xml(const JUnit *junit);

#endif
