#include "inspect/diagnose/cause_overload.h"

#include <math.h>

#include "inspect/diagnose/names.h"
#include "inspect/diagnose/remedy.h"
#include "inspect/diagnose/set_load.h"
#include "inspect/group/rates.h"
#include "sim/workload/traffic.h"
#include "sizing/search.h"

/* Hot partitions are no more than this many, or fewer than one in this many. */
enum {
    FEW = 3,
};

/* A member's trouble is one partition if that is this share of all that it receives. */
static const double NEARLY_ALL = 0.95;

/* The members that fall behind, of one kind: the slow ones, or the ordinary ones. */
typedef struct {
    int32_t count;
    double produced;
    double consumed;
    const RealMember *worst; /* Its lag grows fastest. */
} LaggingMembers;

static const MemberPace *pace_of(const Examination *exam, const RealMember *member)
{
    return &exam->diagnosis->pace->members[member - exam->group->members];
}

static double deficit(const RealMember *member)
{
    return member->produced - member->consumed;
}

static LaggingMembers find_lagging_members(const Examination *exam, bool slow)
{
    LaggingMembers lagging = {0};
    for (guint m = 0; m < exam->members->len; m++) {
        const RealMember *member = exam->members->pdata[m];
        if (is_falling_behind(member) && pace_of(exam, member)->slow == slow) {
            lagging.count++;
            lagging.produced += member->produced;
            lagging.consumed += member->consumed;
            bool is_worst = !lagging.worst || deficit(member) > deficit(lagging.worst);
            lagging.worst = is_worst ? member : lagging.worst;
        }
    }
    return lagging;
}

static void record_member(Finding *cause, const RealMember *member)
{
    finding_set_subject(cause, SUBJECT_MEMBER, member->id);
    finding_set_figure(cause, "produce_rate", member->produced);
    finding_set_figure(cause, "consume_rate", member->consumed);
}

static void add_slow_member(const Examination *exam, const LaggingMembers *slow)
{
    const RealMember *worst = slow->worst;
    const MemberPace *pace = pace_of(exam, worst);
    g_autoptr(GPtrArray) names = words_new();
    bool one_host = *worst->host && exam->diagnosis->deployment.hosts > 1;
    for (guint m = 0; m < exam->members->len; m++) {
        const RealMember *member = exam->members->pdata[m];
        if (pace_of(exam, member)->slow) {
            g_ptr_array_add(names, member_words(member));
            one_host &= member->host == worst->host;
        }
    }
    g_autofree char *list = words_list(names, 4);
    Finding *cause = cause_add(exam, KIND_SLOW_MEMBER, "%s %s slower than %s peers", list,
                               slow->count == 1 ? "is" : "are", slow->count == 1 ? "its" : "their");
    say(cause->evidence,
        "%s gets through %s of the %s records/s that it receives, where its peers do %s.",
        slow->count == 1 ? "It" : worst->label, amount_plain(worst->consumed).text,
        amount_plain(worst->produced).text, amount_plain(pace->peers).text);
    if (pace->other_topics) {
        say(cause->evidence, " They read other topics, whose records may cost less.");
    }
    record_member(cause, worst);
    finding_set_figure(cause, "peer_rate", pace->peers);
    finding_set_figure(cause, "slow_members", slow->count);
    const char *them = slow->count == 1 ? "it" : "them";
    say(cause->remedy, "Replace %s, and check %s for throttled CPU, GC pauses or a bad link.", them,
        one_host || slow->count == 1 ? "that host" : "their hosts");
    if (worst->produced > (1 + rate_doubt(exam->group)) * pace->peers) {
        say(cause->remedy, " No peer was seen to take that much, so look again afterwards.");
    } else {
        say(cause->remedy, " At %s would keep up.",
            slow->count == 1 ? "its peers' speed it" : "their peers' speed they");
    }
    say(cause->remedy, " If the next owner is as slow, the records on those partitions cost more.");
}

/* The partitions of one topic that are each more than a member can take. */
typedef struct {
    GPtrArray *rows;
    double excess; /* In members' worth of work. */
    double median;
    double limit;
    const RealPartition *busiest;
} OversizedPartitions;

static bool is_oversized(const Examination *exam, const RealPartition *row, double margin)
{
    if (row->owner == AB_NOBODY || !row->backlog) {
        return false;
    }
    const RealMember *owner = &exam->group->members[row->owner];
    return is_falling_behind(owner) && !pace_of(exam, owner)->slow &&
           (row->produced > margin * exam->diagnosis->pace->topics[row->topic].limit ||
            row->produced >= NEARLY_ALL * owner->produced);
}

static int quietest_first(gconstpointer left, gconstpointer right)
{
    double a = fmax((*(const RealPartition *const *)left)->produced, 0);
    double b = fmax((*(const RealPartition *const *)right)->produced, 0);
    return (a > b) - (a < b);
}

static OversizedPartitions find_oversized_in(const Examination *exam, guint place, double margin)
{
    int32_t index = index_at(exam->set->topics, place);
    const RealTopic *topic = &exam->group->topics[index];
    OversizedPartitions over = {g_ptr_array_new(),
                                .limit = exam->diagnosis->pace->topics[index].limit};
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (int32_t r = topic->first_row; r < topic->first_row + topic->row_count; r++) {
        RealPartition *row = &exam->group->rows[r];
        g_ptr_array_add(all, row);
        if (is_oversized(exam, row, margin)) {
            g_ptr_array_add(over.rows, row);
            over.excess += fmax(row->produced / over.limit - 1, rate_doubt(exam->group));
            over.busiest =
                !over.busiest || row->produced > over.busiest->produced ? row : over.busiest;
        }
    }
    g_ptr_array_sort(all, quietest_first);
    over.median =
        all->len ? fmax(((const RealPartition *)all->pdata[(all->len - 1) / 2])->produced, 0) : 0;
    return over;
}

static void add_too_few_partitions(const Examination *exam, const OversizedPartitions *over)
{
    const RealTopic *topic = &exam->group->topics[over->busiest->topic];
    Finding *cause =
        cause_add(exam, KIND_TOO_FEW_PARTITIONS,
                  "%s has too few partitions: more consumers alone will not help", topic->name);
    say(cause->evidence, "A member gets through %s records/s, and ",
        amount_plain(over->limit).text);
    if (topic->size == 1) {
        say(cause->evidence, "the topic's only partition receives %s.",
            amount_plain(over->busiest->produced).text);
    } else {
        say(cause->evidence,
            "%u of the topic's %s receive%s more. The median one receives %s, and the busiest %s.",
            over->rows->len, amount_of(topic->size, "partition").text,
            over->rows->len == 1 ? "s" : "", amount_plain(over->median).text,
            amount_plain(over->busiest->produced).text);
    }
    finding_set_subject(cause, SUBJECT_TOPIC, topic->name);
    finding_set_figure(cause, "throughput", over->limit);
    advise_on_overload(exam, cause);
}

static void add_hot_partition(const Examination *exam, const SetLoad *load,
                              const OversizedPartitions *over)
{
    const RealGroup *group = exam->group;
    g_autoptr(GPtrArray) names = words_new();
    for (guint r = 0; r < over->rows->len; r++) {
        words_add(names, "%d", ((const RealPartition *)over->rows->pdata[r])->number);
    }
    g_autofree char *numbers = words_list(names, 6);
    bool one = names->len == 1;
    const char *topic = group->topics[over->busiest->topic].name;
    Finding *cause = cause_add(
        exam, KIND_HOT_PARTITION,
        "Partition%s %s of %s %s too hot for one consumer: more consumers alone will not help",
        one ? "" : "s", numbers, topic, one ? "is" : "are");
    say(cause->evidence,
        "%s receives %s records/s, where a member gets through %s and the topic's median partition "
        "receives %s. Its lag is %s.",
        one ? "It" : "The hottest", amount_plain(over->busiest->produced).text,
        amount_plain(over->limit).text, amount_plain(over->median).text,
        amount_whole(over->busiest->lag).text);
    finding_set_subject(cause, SUBJECT_TOPIC, topic);
    finding_set_figure(cause, "partition", over->busiest->number);
    finding_set_figure(cause, "produce_rate", over->busiest->produced);
    finding_set_figure(cause, "throughput", over->limit);
    say(cause->remedy,
        "Find the busy key and spread its records over more keys, or make the consumer at least "
        "%s times as fast. No assignor helps, as one member reads a partition, and more partitions "
        "do not split a key.%s",
        speed_up_to_keep_up(exam, cause).text,
        load->total > STOPGAP_LOAD * load->members ? " Spreading it takes more members too." : "");
    advise_on_overload(exam, cause);
}

/* Returns whether single partitions are the trouble. In a group that is short of members anyway, a
 * partition must be over the limit by more than the limit is in doubt. */
static bool judge_partitions(const Examination *exam, const SetLoad *load)
{
    bool is_short = load->total > load->members;
    double margin = is_short ? 1 + rate_doubt(exam->group) : 1;
    OversizedPartitions worst = {.rows = g_ptr_array_new()};
    for (guint t = 0; t < exam->set->topics->len; t++) {
        OversizedPartitions over = find_oversized_in(exam, t, margin);
        g_ptr_array_unref(over.excess > worst.excess ? worst.rows : over.rows);
        worst = over.excess > worst.excess ? over : worst;
    }
    g_autoptr(GPtrArray) rows = worst.rows;
    if (!worst.busiest) {
        return false;
    }
    int32_t size = exam->group->topics[worst.busiest->topic].size;
    bool are_many = rows->len > FEW && FEW * (int32_t)rows->len >= size;
    bool ordinary = are_many || worst.median > worst.limit ||
                    !traffic_is_hot(worst.busiest->produced, worst.median);
    if (ordinary) {
        add_too_few_partitions(exam, &worst);
    } else {
        add_hot_partition(exam, load, &worst);
    }
    return true;
}

static void add_stacked(const Examination *exam, const SetLoad *load, const LaggingMembers *behind)
{
    const RealGroup *group = exam->group;
    const RealMember *worst = behind->worst;
    g_autofree char *name = member_words(worst);
    Finding *cause =
        cause_add(exam, KIND_STACKED_PARTITIONS, "Too much of the traffic is placed on %s%s",
                  behind->count == 1 ? "" : amount_of(behind->count, "member").text,
                  behind->count == 1 ? name : "");
    g_autoptr(GPtrArray) held = g_ptr_array_new();
    for (guint r = 0; r < exam->rows->len; r++) {
        if (((const RealPartition *)exam->rows->pdata[r])->owner == worst - group->members) {
            g_ptr_array_add(held, exam->rows->pdata[r]);
        }
    }
    g_ptr_array_sort(held, quietest_first);
    g_autoptr(GPtrArray) names = words_new();
    for (guint r = held->len; r-- > 0;) {
        const RealPartition *row = held->pdata[r];
        g_autofree char *partition = partition_words(group, row);
        words_add(names, "%s (%s/s)", partition, amount_plain(row->produced).text);
    }
    g_autofree char *list = words_list(names, 3);
    double share = load->total / load->members;
    say(cause->evidence,
        "%s is not slow: it gets through %s records/s. But it receives %s, from %s. Shared evenly, "
        "the work would fill %s of each of the %d members.",
        behind->count == 1 ? "It" : name, amount_plain(worst->consumed).text,
        amount_plain(worst->produced).text, list, amount_percent(share).text, load->members);
    record_member(cause, worst);
    finding_set_figure(cause, "mean_load", share);
    const AssignorFits *fits = exam->diagnosis->fits;
    if (!fits->stated && exam->set->topics->len > 1 && fits->widest.most > 0 &&
        fits->widest.fewest == 0) {
        say(cause->evidence, " That assumes that they all subscribe to %s.", exam->topics);
    }
    advise_on_overload(exam, cause);
}

/* Offsets do not show how a member's time is shared among its topics. */
static void say_lag_is_on_minor_topics(const Examination *exam, GString *text)
{
    g_autoptr(GPtrArray) lagging = g_ptr_array_new();
    for (guint r = 0; r < exam->rows->len; r++) {
        const RealPartition *row = exam->rows->pdata[r];
        const char *topic = exam->group->topics[row->topic].name;
        if (row->backlog && (!lagging->len || lagging->pdata[lagging->len - 1] != topic)) {
            g_ptr_array_add(lagging, (gpointer)topic);
        }
    }
    say(text, " But they lag only on ");
    words_append(text, lagging);
    say(text, ". If those records cost more than the others, it takes more members than that.");
}

static void add_short_of_consumers(const Examination *exam, const SetLoad *load,
                                   const LaggingMembers *behind)
{
    Finding *cause = cause_add(exam, KIND_SHORT_OF_CONSUMERS, "There are too few consumers for %s",
                               exam->topics);
    bool one = behind->count == 1;
    double demand = load->total;
    if (load->members == 1) {
        say(cause->evidence, "The only member");
    } else {
        say(cause->evidence, "%d of %d members", behind->count, load->members);
    }
    say(cause->evidence,
        " %s through %s of the %s records/s that %s. Shared evenly, the work would fill %s "
        "members%s.",
        one ? "runs flat out, and gets" : "run flat out, and get",
        amount_plain(behind->consumed).text, amount_plain(behind->produced).text,
        one ? "it receives" : "they receive", amount_plain(ceil(10 * demand) / 10).text,
        demand < STOPGAP_LOAD * load->members && behind->count < load->members
            ? ", but whole partitions cannot be shared that evenly"
            : "");
    if (!load->knows_cost_of_backlog) {
        say_lag_is_on_minor_topics(exam, cause->evidence);
    }
    finding_set_figure(cause, "members", load->members);
    finding_set_figure(cause, "mean_load", demand / load->members);
    advise_on_overload(exam, cause);
    say(cause->remedy,
        "\nMore members will not help if all wait on one thing, such as a database. To see whether "
        "they did, give inspect a reading from before the change and one from after.");
}

static void judge_capacity(const Examination *exam, const LaggingMembers *behind)
{
    SetLoad load = set_load_measure(exam);
    if (judge_partitions(exam, &load)) {
        return;
    }
    /* Where all fall behind, any room that the figures show is only their error. */
    bool has_room = behind->count < load.members && load.total < STOPGAP_LOAD * load.members;
    if (has_room && set_load_if_packed(exam) < 1) {
        add_stacked(exam, &load, behind);
    } else {
        add_short_of_consumers(exam, &load, behind);
    }
}

void find_overload_causes(const Examination *exam)
{
    LaggingMembers slow = find_lagging_members(exam, true);
    LaggingMembers ordinary = find_lagging_members(exam, false);
    bool slow_first = slow.produced - slow.consumed > ordinary.produced - ordinary.consumed;
    if (slow.worst && slow_first) {
        add_slow_member(exam, &slow);
    }
    if (ordinary.worst) {
        judge_capacity(exam, &ordinary);
    }
    if (slow.worst && !slow_first) {
        add_slow_member(exam, &slow);
    }
}
