#include "results/runs.h"

#include <math.h>

#include "io/csv_file.h"

const char *runs_column_name(int column)
{
    if (column < KEY_COUNT) {
        return KEY_NAMES[column];
    }
    if (column >= COLUMN_FIRST_METRIC) {
        return METRIC_COLUMNS[column - COLUMN_FIRST_METRIC].name;
    }
    return column == COLUMN_SEED ? "seed" : "status";
}

void runs_add_header(GString *text, RowFile file, int metrics)
{
    for (int column = 0; column < COLUMN_FIRST_METRIC + metrics; column++) {
        csv_add_text(text, runs_column_name(column));
        if (column == COLUMN_SEED && file == ROWS_OF_STEPS) {
            csv_add_text(text, "step");
        }
    }
    csv_end_row(text);
}

int runs_header_metrics(const char *header, RowFile file)
{
    for (int metrics = METRIC_COUNT; metrics > 0; metrics--) {
        g_autoptr(GString) expected = g_string_new(NULL);
        runs_add_header(expected, file, metrics);
        if (g_str_equal(header, expected->str)) {
            return metrics;
        }
    }
    return -1;
}

void runs_add_key(GString *text, const char *const key[KEY_COUNT])
{
    for (int k = 0; k < KEY_COUNT; k++) {
        csv_add_text(text, key[k]);
    }
}

/* The format has no status for a skipped run, so it is a timeout that its own column marks. */
static void add_status(GString *text, RunStatus status)
{
    csv_add_text(text, STATUS_NAMES[status == RUN_SKIPPED ? RUN_TIMEOUT : status]);
}

static double figure_of_failure(Metric metric, RunStatus status)
{
    return metric == METRIC_SKIPPED ? METRIC_COLUMNS[metric].value(&(Outcome){.status = status})
                                    : NAN;
}

static void add_figures(GString *text, RowFile file, const Outcome *outcome, int metrics)
{
    add_status(text, outcome->status);
    for (int m = 0; m < metrics; m++) {
        double figure = outcome->status == RUN_OK ? METRIC_COLUMNS[m].value(outcome)
                                                  : figure_of_failure(m, outcome->status);
        csv_add_number(text, file == ROWS_OF_STEPS && m == METRIC_ASSIGN_NS ? NAN : figure);
    }
    csv_end_row(text);
}

void runs_add_outcome(GString *text, int64_t seed, const Outcome *outcome, int metrics)
{
    csv_add_number(text, (double)seed);
    add_figures(text, ROWS_OF_RUNS, outcome, metrics);
}

void runs_add_step(GString *text, int64_t seed, int64_t step, const Outcome *outcome, int metrics)
{
    csv_add_number(text, (double)seed);
    csv_add_number(text, (double)step);
    add_figures(text, ROWS_OF_STEPS, outcome, metrics);
}

void runs_add_run(GString *text, const Run *run)
{
    runs_add_key(text, run->key);
    csv_add_number(text, (double)run->seed);
    add_status(text, run->status);
    for (Metric m = 0; m < METRIC_COUNT; m++) {
        if (!(run->absent & METRIC_BIT(m))) {
            csv_add_number(text, run->status == RUN_OK ? run->metrics[m]
                                                       : figure_of_failure(m, run->status));
        }
    }
    csv_end_row(text);
}
