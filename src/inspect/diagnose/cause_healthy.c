/* Why a group that has no backlog shows some lag all the same. */
#include <math.h>

#include "inspect/diagnose/cause_rules.h"
#include "inspect/diagnose/common_remedy.h"
#include "inspect/diagnose/names.h"
#include "inspect/group/rates.h"
#include "inspect/group/timeline.h"
#include "io/words.h"

enum {
    /* A consumer that is stuck on a quiet topic shows it within this time. */
    QUIET_WATCH_S = 180,
    /* Members that go once may go again. */
    AFTER_TURNOVER_S = 120,
    LONGER_THAN_A_DELAY_S = 90,
    /* A member that has died is still listed for this long. */
    USUAL_SESSION_S = 45,
};

static void say_why_lag_remains(const Examination *exam, Finding *cause)
{
    const RealGroup *group = exam->group;
    HarmlessLag pattern = LAG_PLAIN;
    bool only_markers = true;
    for (guint r = 0; r < exam->rows->len; r++) {
        const RealPartition *row = exam->rows->pdata[r];
        pattern = MAX(pattern, row->pattern);
        only_markers &=
            row->lag <= MARKER_RECORDS && (row->lag <= 0 || row->before.lag == row->lag);
    }
    if (runs_now_and_then(group)) {
        say(cause->evidence,
            " Its consumers run now and then, as under cron, and clear what has gathered.");
    } else if (pattern == LAG_DELAYED) {
        say(cause->evidence,
            " That wait stays the same on each partition, as when records are delayed on purpose.");
        finding_set_figure(cause, "steady_delay_s", exam->diagnosis->lag_seconds);
    } else if (pattern == LAG_RECURS) {
        say(cause->evidence, " Such a lag came before and cleared: the traffic comes in bursts, or "
                             "commits are rare.");
    } else if (only_markers && lag_of(exam->rows) > 0) {
        say(cause->evidence, " The last offset or two may stay for good: a transaction's marker "
                             "takes one and is never delivered, and some code commits the last "
                             "record's offset in place of the next.");
    }
    watch_for(exam, pattern == LAG_TRAILS ? LONGER_THAN_A_DELAY_S
                    : group->produced > 0 ? USUAL_SESSION_S
                                          : 0);
}

static bool is_unused(const RealPartition *row)
{
    return row->never_committed && row->now.end > 0;
}

void add_healthy(const Examination *exam)
{
    const RealGroup *group = exam->group;
    Finding *cause = cause_add(exam, KIND_HEALTHY, "There is no backlog%s",
                               group->rows_left_out ? " in the rows shown" : "");
    cause->level = FINDING_FINE;
    say(cause->evidence, "The lag is %s in all",
        amount_of((double)lag_of(exam->rows), "record").text);
    if (lag_of(exam->rows) == 0) {
        say(cause->evidence, ".");
        say(cause->remedy, "None needed.");
    } else if (isnan(exam->diagnosis->lag_seconds)) {
        say(cause->evidence, ", which polling and committing in batches can account for.");
        say(cause->remedy, "None needed, unless the topics are so quiet that this is a long wait.");
    } else {
        say(cause->evidence, ", and at most %s of traffic on any partition.",
            amount_duration(exam->diagnosis->lag_seconds).text);
        say(cause->remedy, "None needed.");
    }
    g_autoptr(GPtrArray) untouched = rows_where(exam, stayed_uncommitted);
    if (untouched->len > 0) {
        say(cause->remedy, " But a few records stayed uncommitted on ");
        say_partitions(group, untouched, cause->remedy);
        say(cause->remedy, ". Transactions or infrequent commits can do that; so can a stuck "
                           "consumer, so look again in a few minutes.");
    }
    say_why_lag_remains(exam, cause);
    g_autoptr(GPtrArray) unused = rows_where(exam, is_unused);
    if (unused->len > 0) {
        say(cause->remedy,
            " But KEDA may count all the old records of a partition without a commit as lag, if "
            "its offsetResetPolicy is earliest, and of those there are %u.",
            unused->len);
    }
    for (guint r = 0; r < exam->rows->len; r++) {
        watch_for(exam, has_yet_to_commit(group, exam->rows->pdata[r]) ? QUIET_WATCH_S : 0);
    }
    watch_for(exam, seconds_since_turnover(group) < AFTER_TURNOVER_S && !runs_now_and_then(group)
                        ? INFINITY
                        : 0);
    finding_set_figure(cause, "untouched_partitions", untouched->len);
}
