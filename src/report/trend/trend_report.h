/* A history as history.csv, charts, trend.html and Google Benchmark files. */
#ifndef REPORT_TREND_TREND_REPORT_H
#define REPORT_TREND_TREND_REPORT_H

#include "chart/chart.h"
#include "io/words.h"
#include "regression/trend/history.h"
#include "report/page/derived_output.h"
#include "results/key.h"

/* Also prints the lasting steps and the paths to `out`; `all` lifts the limit on the steps. */
bool trend_report_write(const History *history, OutputFolder *output, const ReportOptions *options,
                        bool all, FILE *out, GError **error);

/* A line per assignor, with the results at which its cells step; NULL if there is nothing to show.
 * `labels` names the results, and must outlast the chart. */
Chart *trend_overview(const History *history, Metric metric, const GPtrArray *labels);

/* A panel for each of the cells that step the most; NULL if none does. */
Chart *trend_details(const History *history, Metric metric, const GPtrArray *labels);

/* For the first screen: the largest step, or else the runtimes. May be NULL. */
Chart *trend_key_chart(const History *history, const GPtrArray *labels);

/* The key columns that are needed to name the cells; see cell_words(). */
KeySet history_naming_keys(const History *history);

Amount shift_change(const Shift *shift);

#endif
