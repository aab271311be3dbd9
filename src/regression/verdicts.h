/* What changed between two sides: a judgement for each metric of each cell. */
#ifndef REGRESSION_VERDICTS_H
#define REGRESSION_VERDICTS_H

#include "io/fault.h"
#include "regression/known_failures.h"
#include "regression/stats/paired.h"
#include "results/columns.h"

typedef enum {
    OLD,
    NEW,
    SIDE_COUNT,
} Side;

extern const char *const SIDE_NAMES[SIDE_COUNT];

/* Worst first. */
typedef enum {
    VERDICT_WORSE,
    VERDICT_BROKEN,    /* Runs failed, and left nothing to trust. */
    VERDICT_MISSING,   /* One side lacks the cell, or the new side some of its figures. */
    VERDICT_TOO_FEW,   /* It looks worse, and it takes more seeds to prove it. */
    VERDICT_SLOWER,    /* A time that would be worse, but is only advice. */
    VERDICT_UNDECIDED, /* Neither shown to be worse nor cleared. */
    VERDICT_BETTER,
    VERDICT_FASTER,
    VERDICT_KNOWN, /* Runs failed on both sides, as the file of known failures expects. */
    VERDICT_OK,
    VERDICT_SAME, /* On every seed. */
    VERDICT_COUNT,
} Verdict;

extern const char *const VERDICT_NAMES[VERDICT_COUNT];

/* In place of a metric. The old and new figures then count failed runs. */
#define METRIC_STATUS METRIC_COUNT

/* In each key column but the assignor, for a judgement over all of an assignor's cells. */
#define ALL_CELLS "*"

enum {
    NO_SEED = -1,
};

typedef struct {
    const char *key[KEY_COUNT]; /* Interned. */
    Metric metric;
    int64_t pairs; /* Seeds, or rounds. */
    double old;
    double new;
    Estimate change;   /* In the metric's unit. Infinite from or to "never". */
    bool tested;       /* If so, verdicts_decide() sets the verdict from the evidence. */
    PValues evidence;  /* Here `above` is for worse, whichever way the metric runs. */
    double adjusted_p; /* For "worse". */
    Verdict verdict;
    int64_t worst_seed; /* Or NO_SEED. */
    const char *note;   /* Interned, or NULL. */
} Judgement;

/* What the user asks of a comparison. */
typedef struct {
    MetricSet metrics;    /* To judge. Statuses are always judged. */
    bool named;           /* The user listed them, so each must have figures. */
    double threshold;     /* The slowdown that is let through, as a fraction. */
    KnownFailures *known; /* Or NULL. */
} Criteria;

typedef struct {
    char *old_name;
    char *new_name;
    Criteria criteria;
    MetricSet absent; /* A side was stored without these columns, so they are not judged. */
    bool time_is_advice;
    bool strict; /* An undecided judgement is no pass. */
    int rounds;  /* Of timing, for the cells that had the most. */
    bool warmed_up;
    GArray *judgements;
    int64_t cells;
    int seeds_needed;         /* To settle the judgements that have too few. */
    GPtrArray *warnings;      /* Strings. */
    GPtrArray *replays;       /* Commands that show the worst seed. */
    GString *shared_failures; /* The runs that failed alike on both sides, as a file of known
                                 failures. */
} Verdicts;

Verdicts *verdicts_new(const char *old_name, const char *new_name, Criteria criteria);
void verdicts_free(Verdicts *verdicts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verdicts, verdicts_free)

/* An untested judgement without figures. */
Judgement judgement_new(const char *const key[KEY_COUNT], Metric metric, Verdict verdict);
void judgement_set_note(Judgement *judgement, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The metric's row, or one like it for METRIC_STATUS. */
const MetricColumn *metric_column(Metric metric);

/* Whether a stopwatch measures it, so that it is noisy even on the same seeds. */
static inline bool metric_is_timed(Metric metric)
{
    return metric_column(metric)->unit == UNIT_NANOSECONDS;
}

/* Every metric that can be judged. */
MetricSet metrics_gated(void);

/* What new over old comes to with that change: 1 from 0 to 0, and infinite from 0 to more. */
double judgement_ratio(const Judgement *judgement, double change);

/* Tests paired times against the threshold. A time below a nanosecond counts as one. */
Judgement judgement_of_times(const char *const key[KEY_COUNT], const double *old, const double *new,
                             size_t count, double threshold);

static inline Judgement *verdicts_at(const Verdicts *verdicts, guint index)
{
    return &g_array_index(verdicts->judgements, Judgement, index);
}

/* Corrects the tests of quality together, and those of time together, and sets their verdicts. */
void verdicts_decide(Verdicts *verdicts);
void verdicts_sort(Verdicts *verdicts);

int64_t verdicts_count(const Verdicts *verdicts, Verdict verdict);

/* The metrics that had figures to compare, but for times that are only advice. */
MetricSet verdicts_judged(const Verdicts *verdicts);

/* These leave out times that are only advice. */
bool judgement_is_undecided(const Verdicts *verdicts, const Judgement *judgement);
int64_t verdicts_undecided(const Verdicts *verdicts);

/* The geometric mean of a metric's ratios. It leaves out cells that went from or to zero. */
typedef struct {
    double ratio;
    int64_t cells;
    int64_t left_out;
} Overall;

Overall verdicts_overall(const Verdicts *verdicts, Metric metric);

/* The worst judgement that names a seed, or NULL. The judgements must be sorted. */
const Judgement *verdicts_worst_run(const Verdicts *verdicts);

/* True for a pass. Otherwise FAULT_REGRESSION, or failing that FAULT_UNFINISHED, says why not. */
bool verdicts_pass(const Verdicts *verdicts, GError **error);

#endif
