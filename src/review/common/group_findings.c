#include "review/common/group_findings.h"

#include "io/words.h"

Finding *findings_add_cross_zone(GPtrArray *findings, double from_leaders, double from_nearest)
{
    if (!(from_leaders > 0)) {
        return NULL;
    }
    Finding *finding = findings_add(findings, KIND_CROSS_ZONE_READS, FINDING_NOTE,
                                    "%s of the traffic is read from another zone",
                                    amount_percent(from_leaders).text);
    finding_set_figure(finding, "remote_share_leader", from_leaders);
    finding_set_figure(finding, "remote_share_nearest", from_nearest);
    say(finding->evidence, "By default a consumer reads from each partition's leader, even if its "
                           "own zone has a replica.");
    if (from_nearest < from_leaders - 0.01) {
        say(finding->remedy,
            "Reading from the nearest replica brings that to %s. Set client.rack on the consumers, "
            "and replica.selector.class=org.apache.kafka.common.replica.RackAwareReplicaSelector "
            "on the brokers.",
            amount_percent(from_nearest).text);
    } else {
        say(finding->remedy, "Reading from the nearest replica would not help, since those zones "
                             "have no replica either.");
    }
    return finding;
}

Finding *findings_add_idle_pods(GPtrArray *findings, double idle_pods, const char *place)
{
    Finding *finding = findings_add(findings, KIND_IDLE_PODS, FINDING_NOTE,
                                    "Whole pods stand idle while others do the work");
    finding_set_figure(finding, "idle_pods", idle_pods);
    say(finding->evidence,
        "On average %s %s no partition on any of %s threads %s. Assignors deal partitions to "
        "consumer threads, and do not know which pod each is in.",
        amount_of(idle_pods, "pod").text, idle_pods == 1 ? "holds" : "hold",
        idle_pods == 1 ? "its" : "their", place);
    return finding;
}

static bool has_advice(const CellTable *table, const Cell *cell, const Demand *demand)
{
    const char *shape = cell_key(table, cell, KEY_SHAPE);
    for (guint i = 0; demand && i < demand->loads->len; i++) {
        if (g_array_index(demand->loads, Load, i).shape == shape) {
            return true;
        }
    }
    return false;
}

static double centre(const Cell *cell, Metric metric)
{
    return cell_figure(cell, metric).centre;
}

/* Pods beyond the partitions are idle whatever is done; that is no news. */
static double needlessly_idle_pods(const Cell *cell)
{
    bool enough_partitions = centre(cell, METRIC_PARTITIONS) >= cell->at[KEY_CONSUMERS];
    return enough_partitions ? centre(cell, METRIC_IDLE_WORKERS) : 0;
}

/* Over the cells of that cell's shape. The highest cell alone would mostly show the seeds' luck. */
static double mean_of_shape(const CellTable *table, const Cell *one, Metric metric)
{
    double sum = 0;
    double count = 0;
    for (guint i = 0; i < table->cells->len; i++) {
        const Cell *cell = table->cells->pdata[i];
        if (cell->at[KEY_SHAPE] == one->at[KEY_SHAPE] && !cell_is_yardstick(table, cell) &&
            centre(cell, metric) >= 0) {
            sum += centre(cell, metric);
            count++;
        }
    }
    return sum / count;
}

void group_findings_add(GPtrArray *findings, const CellTable *table, const Demand *demand)
{
    const Cell *idlest = NULL;
    const Cell *remotest = NULL;
    for (guint i = 0; i < table->cells->len; i++) {
        const Cell *cell = table->cells->pdata[i];
        if (cell_is_yardstick(table, cell) || has_advice(table, cell, demand)) {
            continue;
        }
        if (needlessly_idle_pods(cell) > (idlest ? needlessly_idle_pods(idlest) : 0.5)) {
            idlest = cell;
        }
        if (centre(cell, METRIC_REMOTE_SHARE_LEADER) >
            (remotest ? centre(remotest, METRIC_REMOTE_SHARE_LEADER) : 0)) {
            remotest = cell;
        }
    }
    if (idlest) {
        g_autofree char *place = cell_place(table, idlest);
        g_autofree char *where =
            g_strconcat("under ", cell_key(table, idlest, KEY_ASSIGNOR), " ", place, NULL);
        say(findings_add_idle_pods(findings, centre(idlest, METRIC_IDLE_WORKERS), where)->remedy,
            "Try a lower concurrency, so that the group has no more threads than partitions. With "
            "traffic and throughput in the config, that is tried for you.");
    }
    if (remotest) {
        Finding *finding = findings_add_cross_zone(
            findings, mean_of_shape(table, remotest, METRIC_REMOTE_SHARE_LEADER),
            mean_of_shape(table, remotest, METRIC_REMOTE_SHARE_NEAREST));
        say(finding->evidence, " The figure is the mean for %s.",
            cell_key(table, remotest, KEY_SHAPE));
    }
}
