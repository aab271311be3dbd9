/* Findings about offsets that are amiss, and about what the rates show of one consumer. */
#include <math.h>

#include "inspect/diagnose/findings.h"
#include "inspect/diagnose/names.h"
#include "inspect/group/history.h"
#include "inspect/group/rates.h"

static bool is_stalled(const RealPartition *row)
{
    return row->stalled;
}

static bool is_ahead_of_log(const RealPartition *row)
{
    return row->lag != NO_NUMBER && row->lag < 0;
}

static bool is_uncommitted(const RealPartition *row)
{
    return row->never_committed && row->now.end != 0;
}

static bool only_commit_went_back(const RealPartition *row)
{
    return commit_went_back(row) && !log_end_went_back(row);
}

static void show_lag(const RealPartition *row, GString *text)
{
    say(text, " (lag %s)", amount_whole(row->lag).text);
}

static void show_log_end(const RealPartition *row, GString *text)
{
    say(text, " (%" G_GINT64_FORMAT " to %" G_GINT64_FORMAT ")", row->before.end, row->now.end);
}

static void show_commit(const RealPartition *row, GString *text)
{
    say(text, " (%" G_GINT64_FORMAT " to %" G_GINT64_FORMAT ")", row->before.committed,
        row->now.committed);
}

/* Findings that are a list of the partitions with some symptom. */
static const struct {
    FindingId kind;
    FindingLevel level;
    bool (*applies)(const RealPartition *row);
    void (*show)(const RealPartition *row, GString *text);
    const char *title;
    const char *lead;
    const char *remedy;
} SYMPTOMS[] = {
    {KIND_LOG_END_WENT_BACKWARDS, FINDING_PROBLEM, log_end_went_back, show_log_end,
     "Log-end offsets went backwards", "No rate is given for ",
     "Give the older snapshot first. If it was, the topic was recreated or truncated, or the "
     "snapshots are from different clusters."},
    {KIND_COMMIT_WENT_BACKWARDS, FINDING_PROBLEM, only_commit_went_back, show_commit,
     "Committed offsets went backwards", "No consume rate is given for ",
     "The offsets were reset, or a consumer rewound, so those records are processed again. Take "
     "two new snapshots."},
    {KIND_STALLED, FINDING_PROBLEM, is_stalled, show_lag, "Consumption has stopped",
     "Records were waiting, yet nothing was committed between the snapshots on ",
     "Look for a consumer that is stuck, paused or not committing. If it commits less often than "
     "the snapshots were taken, take them further apart."},
    {KIND_NEGATIVE_LAG, FINDING_NOTE, is_ahead_of_log, show_lag, "Some lag is negative",
     "The committed offset is past the log's end on ",
     "A little is harmless on a busy topic, since the two are read at different moments. If it "
     "stays, the topic was recreated or truncated: reset the offsets."},
    {KIND_NEVER_COMMITTED, FINDING_NOTE, is_uncommitted, NULL, "Some lag cannot be seen",
     "No offset is committed on ",
     "If that lasts, check that the owner commits: after a restart, auto.offset.reset decides "
     "where it begins."},
};

static void find_symptoms(Diagnosis *diagnosis)
{
    const RealGroup *group = diagnosis->group;
    for (size_t s = 0; s < G_N_ELEMENTS(SYMPTOMS); s++) {
        g_autoptr(GPtrArray) partitions = words_new();
        for (int32_t r = 0; r < group->row_count; r++) {
            const RealPartition *row = &group->rows[r];
            if (SYMPTOMS[s].applies(row)) {
                g_autofree char *name = partition_words(group, row);
                GString *text = g_string_new(name);
                if (SYMPTOMS[s].show) {
                    SYMPTOMS[s].show(row, text);
                }
                g_ptr_array_add(partitions, g_string_free(text, FALSE));
            }
        }
        if (partitions->len > 0) {
            Finding *finding = findings_add(diagnosis->findings, SYMPTOMS[s].kind,
                                            SYMPTOMS[s].level, "%s", SYMPTOMS[s].title);
            words_append(g_string_assign(finding->evidence, SYMPTOMS[s].lead), partitions);
            say(finding->evidence, ".");
            g_string_assign(finding->remedy, SYMPTOMS[s].remedy);
            finding_set_figure(finding, "partitions", partitions->len);
        }
    }
}

static void report_throughput(Diagnosis *diagnosis, const GPtrArray *by_topic)
{
    double throughput = diagnosis->pace->throughput;
    Finding *finding = isnan(throughput)
                           ? findings_add(diagnosis->findings, KIND_THROUGHPUT, FINDING_NOTE,
                                          "What one consumer processes depends on the topic")
                           : findings_add(diagnosis->findings, KIND_THROUGHPUT, FINDING_NOTE,
                                          "One consumer processes about %s records/s",
                                          amount_plain(throughput).text);
    say(finding->evidence, "A member with a backlog runs flat out. The fastest get through ");
    words_append(finding->evidence, by_topic);
    say(finding->evidence, ".");
    say(finding->remedy, "--write-config uses this as throughput.");
    finding_set_figure(finding, "throughput", throughput);
}

static void find_throughput(Diagnosis *diagnosis)
{
    const RealGroup *group = diagnosis->group;
    g_autoptr(GPtrArray) by_topic = words_new();
    for (int32_t t = 0; t < group->topic_count; t++) {
        if (diagnosis->pace->topics[t].measured) {
            words_add(by_topic, "%s records/s of %s",
                      amount_plain(diagnosis->pace->topics[t].fastest).text, group->topics[t].name);
        }
    }
    if (by_topic->len > 0) {
        report_throughput(diagnosis, by_topic);
    } else if (!isnan(group->produced)) {
        Finding *finding = findings_add(diagnosis->findings, KIND_THROUGHPUT_UNKNOWN, FINDING_NOTE,
                                        "What one consumer can process is not known");
        say(finding->evidence, "Only an ordinary member that works on a backlog, on the same "
                               "partitions in both snapshots, shows its limit, and none is seen.");
        if (best_consumer_rate(group) > 0) {
            say(finding->evidence, " It is at least %s records/s.",
                amount_plain(best_consumer_rate(group)).text);
        }
        finding_set_figure(finding, "at_least", best_consumer_rate(group));
        say(finding->remedy, "Measure it, as by timing one consumer on a backlog, and set "
                             "throughput in the config.");
    }
}

static void say_of_topics(const GPtrArray *topics, const char *before, const char *after,
                          GString *text)
{
    if (topics->len > 0) {
        say(text, " %s ", before);
        words_append(text, topics);
        say(text, " %s", after);
    }
}

static void say_limits_of_history(const RealGroup *group, GString *text)
{
    g_autoptr(GPtrArray) cut = words_new();
    g_autoptr(GPtrArray) odd = words_new();
    g_autoptr(GPtrArray) spread = words_new();
    for (int32_t t = 0; t < group->topic_count; t++) {
        const RealTopic *topic = &group->topics[t];
        int32_t first = history_first_step(group, topic);
        if (topic->has_odd_timestamps) {
            words_add(odd, "%s", topic->name);
        } else if (topic->consumed && first > 0) {
            words_add(cut, "%s (%s)", topic->name,
                      amount_duration((group->history.steps - first) * group->history.step_s).text);
        }
        if (topic->has_spread_spike) {
            words_add(spread, "%s", topic->name);
        }
    }
    say_of_topics(cut, "Retention, or the topic's age, cuts short the history of",
                  "and today's rates stand in for the rest.", text);
    say_of_topics(odd, "The records of",
                  "are not stamped with the time at which they were written, so today's rates "
                  "stand in for them.",
                  text);
    say_of_topics(spread, "A silence on",
                  "ended in a spike of just the records that were missed. A wrong timestamp does "
                  "that, so they were spread back over the silence.",
                  text);
}

static void find_past_peak(Diagnosis *diagnosis)
{
    const RealGroup *group = diagnosis->group;
    HistoryRange range = history_range(group);
    Finding *finding = NULL;
    if (history_is_usable(group, range)) {
        double seconds = (group->history.steps - range.first) * group->history.step_s;
        g_autofree char *time = history_time(group, range.peak);
        finding = findings_add(diagnosis->findings, KIND_PAST_PEAK, FINDING_NOTE,
                               "Traffic peaked at %s records/s in the last %s",
                               amount_plain(range.peak_rate).text, amount_duration(seconds).text);
        say(finding->evidence, "That is the mean over %s from %s.",
            amount_duration(group->history.step_s).text, time);
        say(finding->remedy, "--write-config plans for it, and writes the series.");
        finding_set_figure(finding, "peak_rate", range.peak_rate);
        finding_set_name(finding, "peak_at", time);
        finding_set_figure(finding, "history_s", seconds);
        finding_set_figure(finding, "step_s", group->history.step_s);
    } else {
        finding = findings_add(diagnosis->findings, KIND_PAST_PEAK, FINDING_NOTE,
                               "Its past traffic could not be rebuilt");
        say(finding->evidence, "Too few of its records are kept with a usable time.");
        say(finding->remedy, "Inspect it at its peak, or take the traffic from your monitoring.");
    }
    say_limits_of_history(group, finding->evidence);
}

void find_offsets(Diagnosis *diagnosis)
{
    find_symptoms(diagnosis);
    find_throughput(diagnosis);
    if (diagnosis->group->history.steps > 0) {
        find_past_peak(diagnosis);
    }
}
