/* Consumers that use assign() are no members, and an old librdkafka cannot see those of KIP-848.
 * Which partitions fall behind still says much. */
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "inspect/diagnose/cause_rules.h"
#include "inspect/diagnose/common_remedy.h"
#include "inspect/diagnose/names.h"
#include "inspect/group/rates.h"
#include "io/words.h"
#include "sim/workload/traffic.h"

#define MOST_OF_THEM 0.6

static double median_traffic(const Examination *exam)
{
    g_autofree double *rates = g_new(double, exam->rows->len);
    for (guint r = 0; r < exam->rows->len; r++) {
        rates[r] = fmax(0, ((const RealPartition *)exam->rows->pdata[r])->produced);
    }
    return gsl_stats_select(rates, 1, exam->rows->len, (exam->rows->len - 1) / 2);
}

static Finding *name_overload(const Examination *exam, const GPtrArray *behind,
                              const RealPartition *worst, double speed_up)
{
    g_autofree char *name = partition_words(exam->group, worst);
    bool is_widespread = behind->len >= MOST_OF_THEM * exam->rows->len;
    Finding *cause = NULL;
    if (is_widespread) {
        cause = cause_add(exam, KIND_SHORT_OF_CONSUMERS,
                          "The consumers of %s are too few or too slow", exam->topics);
        say(cause->remedy,
            "Run %s times as many, up to one for each partition, or make them that much faster. "
            "More will not help if all wait on one thing, such as a database.",
            amount_plain(speed_up).text);
    } else if (traffic_is_hot(worst->produced, median_traffic(exam))) {
        cause = cause_add(exam, KIND_HOT_PARTITION,
                          "Partition %s has more traffic than its consumer can take", name);
        say(cause->remedy,
            "Give it a consumer to itself. If it has one, spread its busy key, or make the "
            "consumer %s times as fast.",
            amount_plain(speed_up).text);
    } else {
        cause = cause_add(
            exam, KIND_SLOW_MEMBER,
            "The reader of %s falls behind, while others with as much traffic keep up", name);
        say(cause->remedy, "Find that reader. If it holds more partitions than the others, add "
                           "consumers; if not, replace it, and check its host.");
    }
    return cause;
}

bool rule_ownerless_overload(const Examination *exam)
{
    const RealGroup *group = exam->group;
    g_autoptr(GPtrArray) behind = g_ptr_array_new();
    const RealPartition *worst = NULL;
    double produced = 0;
    double consumed = 0;
    for (guint r = 0; group->named_members == 0 && !group->had_owners && !group->rows_left_out &&
                      r < exam->rows->len;
         r++) {
        const RealPartition *row = exam->rows->pdata[r];
        if (row->backlog && !isnan(row->produced + row->consumed)) {
            g_ptr_array_add(behind, (gpointer)row);
            worst = !worst || row->produced > worst->produced ? row : worst;
            produced += row->produced;
            consumed += row->consumed;
        }
    }
    if (!worst || consumed == 0 || !(consumed < (1 - rate_doubt(group)) * produced)) {
        return false;
    }
    double speed_up = ceil(10 * produced / consumed / 0.9) / 10;
    Finding *cause = name_overload(exam, behind, worst, speed_up);
    say(cause->evidence, "%s records/s arrive, and %s are committed, on ",
        amount_plain(produced).text, amount_plain(consumed).text);
    say_partitions(group, behind, cause->evidence);
    say(cause->evidence, ". This goes by offsets alone, since %s.",
        group->member_count == 0 ? "the consumers use assign(), and so are not members"
                                 : "the input does not show the members");
    finding_set_figure(cause, "speed_up", speed_up);
    finding_set_figure(cause, "partition", worst->number);
    return true;
}
