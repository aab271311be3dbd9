#include "report/regression/verdict_junit.h"

#include <math.h>

#include "io/junit.h"
#include "report/regression/verdict_words.h"

typedef struct {
    char *name;
    const char *assignor;
    TestResult result;
    GString *details; /* A line for each judgement that is worth reading, worst first. */
} CellTest;

static void cell_test_free(void *data)
{
    CellTest *test = data;
    g_free(test->name);
    g_string_free(test->details, TRUE);
    g_free(test);
}

static TestResult result_of(const Verdicts *verdicts, const Judgement *judgement)
{
    switch (judgement->verdict) {
    case VERDICT_WORSE:
        return TEST_FAILED;
    case VERDICT_BROKEN:
    case VERDICT_MISSING:
    case VERDICT_TOO_FEW:
        return TEST_NOT_JUDGED;
    default:
        return verdicts->strict && judgement_is_undecided(verdicts, judgement) ? TEST_NOT_JUDGED
                                                                               : TEST_PASSED;
    }
}

static void describe(GString *details, const Judgement *judgement)
{
    const MetricColumn *column = metric_column(judgement->metric);
    g_string_append_printf(details, "%s %s", column->name, VERDICT_NAMES[judgement->verdict]);
    if (isfinite(judgement->old) || isfinite(judgement->new)) {
        g_string_append_printf(details, ", from %s to %s",
                               amount(judgement->old, column->unit).text,
                               amount(judgement->new, column->unit).text);
    }
    if (judgement->note) {
        g_string_append_printf(details, " (%s)", judgement->note);
    }
    g_string_append_c(details, '\n');
}

static GPtrArray *tests_of_cells(const Verdicts *verdicts)
{
    GPtrArray *tests = g_ptr_array_new_with_free_func(cell_test_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    KeySet keys = verdicts_naming_keys(verdicts);
    for (guint i = 0; i < verdicts->judgements->len; i++) {
        const Judgement *judgement = verdicts_at(verdicts, i);
        g_autofree char *name = cell_words(judgement->key, keys);
        CellTest *test = g_hash_table_lookup(by_name, name);
        if (!test) {
            test = g_new(CellTest, 1);
            *test = (CellTest){g_steal_pointer(&name), judgement->key[KEY_ASSIGNOR], TEST_PASSED,
                               g_string_new(NULL)};
            g_ptr_array_add(tests, test);
            g_hash_table_insert(by_name, test->name, test);
        }
        test->result = MAX(test->result, result_of(verdicts, judgement));
        if (judgement->verdict < VERDICT_OK) {
            describe(test->details, judgement);
        }
    }
    return tests;
}

char *verdicts_to_junit(const Verdicts *verdicts)
{
    g_autoptr(JUnit) junit = junit_new("assignbench comparison");
    /* Some reasons not to pass, such as a metric that no cell has, belong to no cell. */
    g_autoptr(GError) fault = NULL;
    TestResult whole = verdicts_pass(verdicts, &fault)   ? TEST_PASSED
                       : fault->code == FAULT_REGRESSION ? TEST_FAILED
                                                         : TEST_NOT_JUDGED;
    junit_add(junit, "assignbench", "verdict", whole, fault ? fault->message : "");
    g_autoptr(GPtrArray) tests = tests_of_cells(verdicts);
    for (guint i = 0; i < tests->len; i++) {
        const CellTest *test = tests->pdata[i];
        junit_add(junit, test->assignor, test->name, test->result, test->details->str);
    }
    return junit_to_xml(junit);
}
