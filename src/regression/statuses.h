/* Judging the runs of a cell that failed, on either side. */
#ifndef REGRESSION_STATUSES_H
#define REGRESSION_STATUSES_H

#include "regression/quality.h"

/* One seed's run on each side. */
typedef struct {
    const SeedRun *old;
    const SeedRun *new;
} Match;

static inline bool match_is_ok(const Match *match)
{
    return match->old->status == RUN_OK && match->new->status == RUN_OK;
}

/* What passes without a verdict of its own, over all cells. */
typedef struct {
    int64_t harmless; /* Runs that failed alike on both sides, through no fault of the assignor. */
    int64_t mended;   /* Runs that had an error on the old side only, which no list excuses. */
    int64_t skipped[SIDE_COUNT];
} StatusTally;

/* The judgement counts the runs that failed, without those that were skipped. */
Judgement statuses_compare(Verdicts *verdicts, const char *const key[KEY_COUNT],
                           const GArray *matches, StatusTally *tally);

void statuses_warn(Verdicts *verdicts, const StatusTally *tally);

#endif
