/* What changed between two sides: a judgement for each metric of each cell. */
#ifndef REGRESSION_VERDICTS_H
#define REGRESSION_VERDICTS_H

#include "io/fault.h"
#include "regression/known_failures.h"
#include "regression/stats/paired.h"
#include "results/columns.h"
#include "results/growth.h"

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
    VERDICT_LARGER,    /* The same for a resident size. */
    VERDICT_UNDECIDED, /* Neither shown to be worse nor cleared. */
    VERDICT_BETTER,
    VERDICT_FASTER,
    VERDICT_SMALLER,
    VERDICT_KNOWN, /* Runs failed on both sides, as the file of known failures expects. */
    VERDICT_OK,
    VERDICT_SAME, /* On every seed. */
    VERDICT_COUNT,
} Verdict;

extern const char *const VERDICT_NAMES[VERDICT_COUNT];

/* In place of a metric. The old and new figures then count failed runs. */
#define METRIC_STATUS METRIC_COUNT

/* The same for the power of the size to which assign_ns is proportional. */
#define METRIC_GROWTH (METRIC_COUNT + 1)

/* Where the change in a cost lies, against the margin that is let through. */
typedef enum {
    LEAN_BETTER,  /* It fell by more than the margin. */
    LEAN_CLEARED, /* Its interval ends within the margin. */
    LEAN_UNSURE,
    LEAN_SUSPECT,      /* Its estimate is past half the margin. */
    LEAN_PAST,         /* Its estimate is past the margin. */
    LEAN_PLAINLY_PAST, /* So is its whole interval. */
} Lean;

enum {
    NO_SEED = -1,
};

typedef struct {
    const char *key[KEY_COUNT]; /* Interned. A column is ALL_CELLS if the judgement spans it. */
    Metric metric;
    int64_t pairs; /* Seeds, or rounds. */
    double old;
    double new;
    Estimate change;   /* In the metric's unit. Infinite from or to "never". */
    bool tested;       /* If so, verdicts_decide() sets the verdict from the evidence. */
    PValues evidence;  /* Here `above` is for worse, whichever way the metric runs. */
    double adjusted_p; /* For "worse". */
    Lean lean;         /* Of a cost that is tested. */
    Verdict verdict;
    int64_t worst_seed; /* Or NO_SEED. */
    const char *note;   /* Interned, or NULL. */
} Judgement;

/* What the user asks of a comparison. */
typedef struct {
    MetricSet metrics;    /* To judge. Statuses are always judged. */
    bool named;           /* The user listed them, so each must have figures. */
    bool no_time;         /* The gate runs no rounds. */
    double threshold;     /* The slowdown that is let through, as a fraction. */
    KnownFailures *known; /* Or NULL. */
} Criteria;

typedef struct {
    char *old_name;
    char *new_name;
    char *versions[SIDE_COUNT]; /* What each side's programs say that they are, or NULL. */
    Criteria criteria;
    MetricSet absent; /* A side was stored without these columns, so they are not judged. */
    bool time_is_advice;
    bool strict; /* An undecided judgement is no pass. */
    int rounds;  /* Of timing, for the cells that had the most. */
    bool warmed_up;
    double spent_budget;               /* The gate's budget in seconds, if it ran out; or else 0. */
    bool is_cut_short;                 /* It ran out before every cell could have a verdict. */
    int64_t without_bytes[SIDE_COUNT]; /* The cells in which that side reports none. */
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

/* The metric's row, or one like it for METRIC_STATUS or METRIC_GROWTH. */
const MetricColumn *metric_column(Metric metric);

/* Whether a stopwatch measures it, so that it is noisy even on the same seeds. */
static inline bool metric_is_timed(Metric metric)
{
    return metric_column(metric)->unit == UNIT_NANOSECONDS;
}

/* Every metric that can be judged, and those among them that are costs. */
MetricSet metrics_gated(void);
MetricSet metrics_of_cost(void);

/* The costs that depend on the machine and the moment, which is all but the bytes. */
static inline MetricSet metrics_of_timing(void)
{
    return metrics_of_cost() & ~METRIC_BIT(METRIC_ASSIGN_BYTES);
}

/* The rise in a cost that is let through, as a fraction. */
static inline double metric_margin(Metric metric, double threshold)
{
    return MAX(threshold, metric_column(metric)->least_margin);
}

/* Whether its change is a difference, of which no ratio makes sense. */
static inline bool metric_lacks_ratio(Metric metric)
{
    return metric >= METRIC_COUNT;
}

/* Whether it is of one cell, and not of a curve or of all cells. */
bool judgement_is_of_cell(const Judgement *judgement);

/* Whether it is worse, and more rounds would not bring it within the margin. */
bool judgement_is_plainly_worse(const Judgement *judgement);

/* What new over old comes to with that change: 1 from 0 to 0, and infinite from 0 to more. */
double judgement_ratio(const Judgement *judgement, double change);

static inline Judgement *verdicts_at(const Verdicts *verdicts, guint index)
{
    return &g_array_index(verdicts->judgements, Judgement, index);
}

/* Corrects the tests of quality together, and those of cost together, and sets their verdicts. */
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
