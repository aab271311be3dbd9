#include "inspect/diagnose/starvation.h"

#include <math.h>

#include "answer/finding.h"
#include "io/words.h"

/* A partition is neglected if another with like traffic has less than this share of its lag. */
static const double NEGLECTED = 0.4;
static const double LIKE_TRAFFIC = 0.1;

/* Without rates, logs of like length have had like traffic. */
static bool have_like_traffic(const RealPartition *a, const RealPartition *b)
{
    bool rates = !isnan(a->produced + b->produced);
    double first = rates ? a->produced : (double)a->now.end;
    double second = rates ? b->produced : (double)b->now.end;
    return a->topic == b->topic && first > 0 && fabs(first - second) <= LIKE_TRAFFIC * first;
}

int32_t say_starvation(const RealGroup *group, const GPtrArray *rows, GString *text)
{
    g_autofree const RealPartition **worst =
        g_new0(const RealPartition *, group->named_members + 1);
    g_autofree const RealPartition **best = g_new0(const RealPartition *, group->named_members + 1);
    for (guint r = 0; r < rows->len; r++) {
        const RealPartition *row = rows->pdata[r];
        if (row->owner != AB_NOBODY && row->backlog &&
            (!worst[row->owner] || row->lag > worst[row->owner]->lag)) {
            worst[row->owner] = row;
        }
    }
    int32_t starving = 0;
    const RealPartition *example = NULL;
    for (guint r = 0; r < rows->len; r++) {
        const RealPartition *row = rows->pdata[r];
        const RealPartition *most = row->owner == AB_NOBODY ? NULL : worst[row->owner];
        if (most && !best[row->owner] && row->lag != NO_NUMBER && have_like_traffic(most, row) &&
            (double)row->lag < NEGLECTED * (double)most->lag) {
            best[row->owner] = row;
            example = example ? example : row;
            starving++;
        }
    }
    int32_t lagging = 0;
    for (int32_t m = 0; m < group->named_members; m++) {
        lagging += worst[m] != NULL;
    }
    /* On one member of several, a single stuck partition is the likelier story. */
    if (!example || 2 * starving <= lagging || (starving < 2 && group->named_members > 1)) {
        return 0;
    }
    say(text, "%s", text->len > 0 ? " " : "");
    say(text,
        "%s some of its partitions and neglects others with the same traffic: %s has a lag of %s "
        "on partition %d of %s, and %s on partition %d.",
        starving == lagging ? "Each member that lags reads" : "Nearly every member that lags reads",
        group->members[example->owner].label, amount_whole(example->lag).text, example->number,
        group->topics[example->topic].name, amount_whole(worst[example->owner]->lag).text,
        worst[example->owner]->number);
    return starving;
}
