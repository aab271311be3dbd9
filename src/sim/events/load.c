#include "sim/events/load.h"
#include "sim/workload/queueing.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

typedef struct {
    double busiest; /* In the units of the workload's `work`. */
    double total;
    double unread; /* Records per second. */
    /* The most that a member has at any moment, and which member that is. The moment is a place
     * among the workload's peaks, or -1 for the group's busiest. */
    double highest;
    int32_t highest_member;
    int32_t highest_at;
} MemberLoads;

/* Only a member that would be the busiest if all its partitions peaked together is looked at. */
static void search_other_peaks(const Roster *roster, MemberLoads *sums)
{
    const Workload *workload = roster->workload;
    int32_t partitions = workload->group.partition_count;
    g_autofree double *bounds = g_new0(double, roster->members->len);
    g_autofree int32_t *last_held = g_new0(int32_t, roster->members->len); /* These count from 1. */
    g_autofree int32_t *held_before = g_new(int32_t, partitions);
    for (int32_t p = 0; p < partitions; p++) {
        if (roster->holder[p] != AB_NOBODY) {
            bounds[roster->holder[p]] += workload_highest_work(workload, p);
            held_before[p] = last_held[roster->holder[p]];
            last_held[roster->holder[p]] = p + 1;
        }
    }
    g_autofree WeighedColumn *columns = g_new(WeighedColumn, partitions);
    for (int32_t m = 0; m < (int32_t)roster->members->len; m++) {
        int32_t count = 0;
        for (int32_t p = last_held[m]; p > 0 && bounds[m] > sums->highest; p = held_before[p - 1]) {
            columns[count++] = workload->columns[p - 1];
        }
        int32_t place =
            count > 0 ? peaks_raise(workload->peaks, columns, count, &sums->highest) : -1;
        if (place >= 0) {
            sums->highest_member = m;
            sums->highest_at = place;
        }
    }
}

static MemberLoads sum_by_member(const Roster *roster)
{
    const Workload *workload = roster->workload;
    if (!workload->rates || roster->members->len == 0) {
        return (MemberLoads){.busiest = NAN, .total = NAN, .unread = NAN, .highest = NAN};
    }
    g_autofree double *loads = g_new0(double, roster->members->len);
    MemberLoads sums = {0};
    for (int32_t p = 0; p < workload->group.partition_count; p++) {
        if (roster->holder[p] == AB_NOBODY) {
            sums.unread += workload->rates[p];
        } else {
            loads[roster->holder[p]] += workload->work[p];
            sums.total += workload->work[p];
        }
    }
    sums.highest_member = (int32_t)gsl_stats_max_index(loads, 1, roster->members->len);
    sums.highest = sums.busiest = loads[sums.highest_member];
    sums.highest_at = -1;
    if (workload->peaks) {
        search_other_peaks(roster, &sums);
    }
    return sums;
}

/* The work was weighed for the group as it formed, and members may have come or gone since. */
static double slowdown_since_forming(const Roster *roster)
{
    const Scenario *scenario = &roster->workload->scenario;
    return scenario_efficiency(scenario, (int64_t)scenario->consumers * scenario->concurrency) /
           scenario_efficiency(scenario, roster->members->len);
}

static double utilisation_of(const Roster *roster, double work)
{
    return roster->workload->full_load > 0
               ? work / roster->workload->full_load * slowdown_since_forming(roster)
               : NAN;
}

double load_utilisation(const Roster *roster)
{
    return roster->workload->full_load > 0 ? utilisation_of(roster, sum_by_member(roster).highest)
                                           : NAN;
}

/* `place` is a moment among the workload's peaks, or -1 for its own rates. */
static double p99_of_member(const Roster *roster, int32_t member, int32_t place)
{
    const Workload *workload = roster->workload;
    const Scenario *scenario = &workload->scenario;
    g_autofree RecordFlow *flows = g_new(RecordFlow, workload->group.topic_count);
    int32_t count = 0;
    for (int32_t id = 0; id < shape_topic_count(scenario->shape); id++) {
        const AbTopic *topic = workload_topic(workload, id);
        RecordFlow flow = {0, 1 / scenario_throughput(scenario, id)};
        for (int32_t p = topic->first; p < topic->first + topic->partitions; p++) {
            if (roster->holder[p] == member) {
                flow.rate +=
                    place < 0 ? workload->rates[p]
                              : scenario->traffic_scale *
                                    peaks_rate(workload->peaks, workload->columns[p].column, place);
            }
        }
        if (flow.rate > 0 && count > 0 && flows[count - 1].seconds == flow.seconds) {
            flows[count - 1].rate += flow.rate;
        } else if (flow.rate > 0) {
            flows[count++] = flow;
        }
    }
    return queue_p99(flows, count, scenario->cost_cv,
                     scenario->settings ? settings_batch_overhead(scenario->settings) : 0);
}

/* Where topics differ in cost, a member with dearer records can be slower than a busier one. Its
 * delays go roughly by the mean cost of a second's work, over its spare time. */
static int32_t find_slowest_member(const Roster *roster)
{
    const Workload *workload = roster->workload;
    guint members = roster->members->len;
    g_autofree double *loads = g_new0(double, members);
    g_autofree double *delays = g_new0(double, members);
    for (int32_t p = 0; p < workload->group.partition_count; p++) {
        if (roster->holder[p] != AB_NOBODY && workload->rates[p] > 0) {
            loads[roster->holder[p]] += workload->work[p];
            delays[roster->holder[p]] += workload->work[p] * workload->work[p] / workload->rates[p];
        }
    }
    for (guint m = 0; m < members; m++) {
        delays[m] = loads[m] > 0 ? delays[m] / loads[m] / (1 - loads[m]) : 0;
    }
    return (int32_t)gsl_stats_max_index(delays, 1, members);
}

RestLoad load_at_rest(const Roster *roster, bool wants_p99)
{
    MemberLoads loads = sum_by_member(roster);
    RestLoad rest = {loads.unread > 0 ? NAN : utilisation_of(roster, loads.highest), NAN};
    if (!wants_p99 || !(rest.utilisation < 1)) {
        return rest;
    }
    rest.p99_s = p99_of_member(roster, loads.highest_member, loads.highest_at);
    int32_t slowest = roster->workload->scenario.shape->has_throughput ? find_slowest_member(roster)
                                                                       : loads.highest_member;
    if (slowest != loads.highest_member) {
        rest.p99_s = fmax(rest.p99_s, p99_of_member(roster, slowest, -1));
    }
    return rest;
}

static void measure_workers(const Roster *roster, Outcome *outcome)
{
    const Workload *workload = roster->workload;
    int32_t threads = workload->scenario.concurrency;
    outcome->idle_workers = outcome->worker_imbalance = outcome->worker_utilisation = NAN;
    if (threads == 1 || roster->members->len == 0) {
        return;
    }
    const Seat *seats = roster_seats(roster);
    guint ever_created = roster->ledger.owned->len;
    g_autofree double *held = g_new0(double, ever_created);
    g_autofree double *work = g_new0(double, ever_created);
    double all_held = 0;
    double busy_workers = 0;
    for (int32_t p = 0; p < workload->group.partition_count; p++) {
        if (roster->holder[p] != AB_NOBODY) {
            int32_t worker = seats[roster->holder[p]].worker;
            busy_workers += held[worker]++ == 0;
            work[worker] += workload->work ? workload->work[p] : 0;
            all_held++;
        }
    }
    double workers = ceil((double)roster->members->len / threads);
    outcome->idle_workers = workers - busy_workers;
    outcome->worker_imbalance = gsl_stats_max(held, 1, ever_created) * workers / all_held;
    outcome->worker_utilisation =
        utilisation_of(roster, gsl_stats_max(work, 1, ever_created) / threads);
}

/* A partition counts by its bytes where those are known, else by its records, else as one. */
static double record_weight(const Workload *workload, int32_t topic)
{
    const Shape *shape = workload->scenario.shape;
    int32_t id = workload->topic_id[topic];
    double bytes = id < shape_topic_count(shape) ? shape_topic(shape, id)->record_bytes : 0;
    return bytes > 0 ? bytes : 1;
}

/* A row for each set of racks, with a flag for each rack that is in it. */
static bool *tabulate_rack_sets(const AbGroup *group)
{
    bool *table = g_new0(bool, group->rack_set_count * group->rack_count);
    for (int32_t s = 0; s < group->rack_set_count; s++) {
        for (int32_t i = 0; i < group->rack_sets[s].count; i++) {
            table[s * group->rack_count + group->rack_sets[s].ids[i]] = true;
        }
    }
    return table;
}

/* Where the replicas have racks, so does every member. */
static void measure_racks(const Roster *roster, Outcome *outcome)
{
    AbGroup group = roster_group(roster);
    const double *rates = roster->workload->rates;
    g_autofree bool *has_replica = tabulate_rack_sets(&group);
    double total = 0;
    double from_leaders = 0;
    double from_nearest = 0;
    for (int32_t t = 0; group.replicas && t < group.topic_count; t++) {
        const AbTopic *topic = &group.topics[t];
        double per_record = record_weight(roster->workload, t);
        for (int32_t p = topic->first; p < topic->first + topic->partitions; p++) {
            if (roster->holder[p] == AB_NOBODY) {
                continue;
            }
            int32_t rack = group.members[roster->holder[p]].rack;
            double weight = rates ? rates[p] * per_record : 1;
            /* These are too random for a branch to be cheap, so they multiply the weight. */
            int32_t far_leader = workload_leader_rack(roster->workload, p) != rack;
            int32_t far_replicas = !has_replica[group.replicas[p] * group.rack_count + rack];
            total += weight;
            from_leaders += weight * far_leader;
            from_nearest += weight * (far_leader & far_replicas);
        }
    }
    outcome->remote_share_leader = total > 0 ? from_leaders / total : NAN;
    outcome->remote_share_nearest = total > 0 ? from_nearest / total : NAN;
}

static double stateful_spread(const Roster *roster)
{
    const Workload *workload = roster->workload;
    if (!workload->stateful_task || roster->members->len == 0) {
        return NAN;
    }
    g_autofree double *held = g_new0(double, roster->members->len);
    for (int32_t p = 0; p < workload->group.partition_count; p++) {
        if (workload->stateful_task[p] && roster->holder[p] != AB_NOBODY) {
            held[roster->holder[p]]++;
        }
    }
    return gsl_stats_max(held, 1, roster->members->len) -
           gsl_stats_min(held, 1, roster->members->len);
}

void load_measure(const Roster *roster, Outcome *outcome)
{
    MemberLoads loads = sum_by_member(roster);
    outcome->unread = loads.unread;
    outcome->load_imbalance =
        loads.total > 0 ? loads.busiest * roster->members->len / loads.total : NAN;
    outcome->utilisation = utilisation_of(roster, loads.highest);
    outcome->peak_utilisation =
        isnan(outcome->utilisation) ? NAN : fmax(outcome->peak_utilisation, outcome->utilisation);
    outcome->stateful_spread = stateful_spread(roster);
    measure_workers(roster, outcome);
    measure_racks(roster, outcome);
}
