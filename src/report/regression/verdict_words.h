/* Judgements in words, the same in the terminal, in Markdown and on the chart. */
#ifndef REPORT_REGRESSION_VERDICT_WORDS_H
#define REPORT_REGRESSION_VERDICT_WORDS_H

#include "io/words.h"
#include "regression/verdicts.h"
#include "results/key.h"

/* "+12.5%", "-0.03%" or "0%". A change too small to show is "~0%". */
Amount percent_change(double ratio);

/* A change in percent, or in the metric's unit where the old figure is 0 or counts failures. */
Amount judgement_change(const Judgement *judgement, double change);

/* A cell is named by these and by whichever others are swept. */
#define ALWAYS_NAMED                                                                               \
    (KEY_BIT(KEY_SHAPE) | KEY_BIT(KEY_CONSUMERS) | KEY_BIT(KEY_ASSIGNOR) | KEY_BIT(KEY_EVENT))
KeySet verdicts_naming_keys(const Verdicts *verdicts);

/* "even, 3 consumers, range, crash", from the key columns whose bits are set. */
char *cell_words(const char *const key[KEY_COUNT], KeySet keys);

/* "Found 2 regressions", "No regression". */
char *verdicts_headline(const Verdicts *verdicts);

/* "72 judgements in 12 cells: 2 worse, 70 same". */
char *verdicts_tally(const Verdicts *verdicts);

/* "idle, imbalance, moved", in the order of the columns. */
char *metric_names(MetricSet metrics);

/* How many of the sorted judgements there are before those that are the same on both sides. */
guint verdicts_changed(const Verdicts *verdicts);

#endif
