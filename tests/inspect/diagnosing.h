/* Looking at the causes and findings in inspect's JSON. */
#ifndef TESTS_DIAGNOSING_H
#define TESTS_DIAGNOSING_H

#include "inspect/inspecting.h"
#include "support/findings.h"

#define RATES SAMPLE("offsets-3x-rates-t0") SAMPLE("offsets-3x-rates-t60")
#define CASE(name) "'" SOURCE_DIR "/tests/inspect/incidents/" name ".txt' "

static inline json_t *find_finding(json_t *group, const char *id)
{
    assert_known_finding(id);
    size_t i = 0;
    json_t *finding = NULL;
    json_array_foreach(json_object_get(group, "findings"), i, finding)
    {
        if (strcmp(json_string_value(json_object_get(finding, "id")), id) == 0) {
            return finding;
        }
    }
    return NULL;
}

/* `facts` is JSON with single quotes, as for assert_covers(). */
static inline void assert_finding(json_t *group, const char *id, const char *facts)
{
    json_t *finding = find_finding(group, id);
    if (!finding) {
        fail_msg("no finding %s", id);
    }
    assert_covers(json_object_get(finding, "facts"), facts);
}

static inline json_t *first_cause(json_t *group)
{
    return json_array_get(json_object_get(group, "causes"), 0);
}

static inline void assert_cause(json_t *group, const char *cause, const char *facts)
{
    assert_string_equal(json_string_value(json_object_get(group, "cause")), cause);
    assert_covers(json_object_get(first_cause(group), "facts"), facts);
}

static inline double cause_figure(json_t *group, const char *key)
{
    json_t *figure = json_object_get(json_object_get(first_cause(group), "facts"), key);
    return json_is_number(figure) ? json_number_value(figure) : NAN;
}

/* The ids of all the problems, in order, with a space after each. */
static inline void assert_problems(json_t *group, const char *expected)
{
    g_autoptr(GString) ids = g_string_new(NULL);
    size_t i = 0;
    json_t *finding = NULL;
    json_array_foreach(json_object_get(group, "findings"), i, finding)
    {
        assert_true(json_string_length(json_object_get(finding, "evidence")) > 0);
        assert_true(json_string_length(json_object_get(finding, "remedy")) > 0);
        if (strcmp(json_string_value(json_object_get(finding, "level")), "problem") == 0) {
            g_string_append_printf(ids, "%s ", json_string_value(json_object_get(finding, "id")));
        }
    }
    assert_string_equal(ids->str, expected);
}

#endif
