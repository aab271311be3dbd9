/* The metrics, in the order of their columns: METRIC(id, column, fields of MetricColumn).
 *
 * To add one, append a row here and write a function named as its column in columns.c. Results that
 * were stored before then lack the column, so a new row goes last and is never `required`.
 *
 * This file has no guard, because columns.h and columns.c each expand it in their own way. */

/* clang-format off */
#define LOWER_IS_BETTER .better = BETTER_LOWER, .gated = true
#define HIGHER_IS_BETTER .better = BETTER_HIGHER, .gated = true
#define COST .is_cost = true, .average = AVERAGE_MEDIAN, LOWER_IS_BETTER, .trended = true

METRIC(METRIC_MEMBERS, members, .label = "members", .unit_name = "members", .unit = UNIT_COUNT,
       .required = true,
       .meaning = "Consumers in the group: pods times `concurrency`")
METRIC(METRIC_PARTITIONS, partitions, .label = "owned", .unit_name = "partitions",
       .unit = UNIT_COUNT, .required = true,
       .meaning = "Partitions that have an owner")
METRIC(METRIC_MIN, min, .label = "fewest on a member", .unit_name = "partitions",
       .unit = UNIT_COUNT, HIGHER_IS_BETTER, .required = true,
       .meaning = "The fewest partitions on a member")
METRIC(METRIC_MAX, max, .label = "most on a member", .unit_name = "partitions", .unit = UNIT_COUNT,
       LOWER_IS_BETTER, .required = true,
       .meaning = "The most partitions on a member")
METRIC(METRIC_IDLE, idle, .label = "idle", .unit_name = "members", .unit = UNIT_COUNT,
       LOWER_IS_BETTER, .trended = true, .required = true,
       .meaning = "Members with no partition")
METRIC(METRIC_IMBALANCE, imbalance, .label = "busiest member ÷ mean", .base = 1, LOWER_IS_BETTER,
       .trended = true, .required = true,
       .meaning = "`max` over the mean: 1.2 for 6, 6 and 3")
METRIC(METRIC_TOPIC_SPREAD, topic_spread, .label = "largest gap in a topic",
       .unit_name = "partitions", .unit = UNIT_COUNT, LOWER_IS_BETTER, .trended = true,
       .required = true,
       .meaning = "The largest gap between two subscribers' shares of one topic")
METRIC(METRIC_COPARTITIONED, copartitioned, .label = "co-partitioned", .is_share = true,
       HIGHER_IS_BETTER, .trended = true, .required = true,
       .meaning = "1 if topics of equal size and subscribers give each partition number to one "
                  "member, else 0; empty without such topics")
METRIC(METRIC_MOVED, moved, .label = "moved", .unit_name = "partitions", .unit = UNIT_COUNT,
       .of_event = true, LOWER_IS_BETTER, .trended = true, .required = true,
       .meaning = "Times that a partition passed from one pod to another")
METRIC(METRIC_MOVED_MIN, moved_min, .label = "fewest moves possible", .unit_name = "partitions",
       .unit = UNIT_COUNT, .of_event = true, .required = true,
       .meaning = "The fewest moves that would have given the best balance at each step; empty if "
                  "finding them outlasts `--timeout`")
METRIC(METRIC_REVOKED, revoked, .label = "revoked", .unit_name = "partitions", .unit = UNIT_COUNT,
       .of_event = true, LOWER_IS_BETTER, .trended = true, .required = true,
       .meaning = "Partitions taken from live members, even if given back")
METRIC(METRIC_REBALANCES, rebalances, .label = "rebalances", .unit = UNIT_COUNT, .of_event = true,
       LOWER_IS_BETTER, .trended = true, .required = true,
       .meaning = "Generations or target assignments; a second cooperative round counts")
METRIC(METRIC_CROSS_RACK, cross_rack, .label = "cross-rack", .unit_name = "partitions",
       .unit = UNIT_COUNT, LOWER_IS_BETTER, .trended = true, .required = true,
       .meaning = "Partitions with no replica in their owner's rack")
METRIC(METRIC_LOAD_IMBALANCE, load_imbalance, .label = "busiest member's traffic ÷ mean", .base = 1,
       LOWER_IS_BETTER, .trended = true, .required = true,
       .meaning = "The busiest member's traffic over the mean")
METRIC(METRIC_UTILISATION, utilisation, .label = "busiest member's utilisation", .is_share = true,
       LOWER_IS_BETTER, .trended = true, .required = true,
       .meaning = "The busiest member's traffic over what it can process")
METRIC(METRIC_REST_UTILISATION, rest_utilisation, .label = "busiest member's utilisation at rest",
       .is_share = true, LOWER_IS_BETTER, .trended = true,
       .meaning = "The same before the event; empty if some traffic had no reader then")
METRIC(METRIC_UNREAD, unread, .label = "unread", .unit_name = "records/s", LOWER_IS_BETTER,
       .trended = true,
       .meaning = "Records/s into partitions that nobody owns")
METRIC(METRIC_DURATION_S, duration_s, .label = "duration", .unit_name = "s", .of_event = true,
       LOWER_IS_BETTER, .trended = true, .required = true,
       .meaning = "The time from the first step until every partition is consumed by its final "
                  "owner")
METRIC(METRIC_PAUSED_PARTITION_S, paused_partition_s, .label = "pause",
       .unit_name = "partition-seconds", .of_event = true, LOWER_IS_BETTER, .trended = true,
       .required = true,
       .meaning = "Seconds for which nobody could consume a partition, summed over partitions. A "
                  "stall counts; an ordinary batch does not.")
METRIC(METRIC_PEAK_LAG, peak_lag, .label = "peak lag", .unit_name = "records", .of_event = true,
       LOWER_IS_BETTER, .trended = true, .required = true,
       .meaning = "The most unprocessed records in the group at one time, up to 16 batches after "
                  "the last change")
METRIC(METRIC_DRAIN_S, drain_s, .label = "drain", .unit_name = "s", .of_event = true,
       .may_be_endless = true, LOWER_IS_BETTER, .trended = true, .required = true,
       .meaning = "The time from the end of `duration_s` until the members that gained partitions "
                  "have caught up. Empty beside a `peak_lag` means never.")
METRIC(METRIC_EVICTIONS, evictions, .label = "evictions", .unit = UNIT_COUNT, .of_event = true,
       LOWER_IS_BETTER, .trended = true, .required = true,
       .meaning = "Times that a running member lost its partitions because its batches took too "
                  "long")
METRIC(METRIC_REPROCESSED, reprocessed, .label = "reprocessed", .unit_name = "records",
       .of_event = true, LOWER_IS_BETTER, .trended = true, .required = true,
       .meaning = "Records processed twice, because they were uncommitted when their partition "
                  "moved")
METRIC(METRIC_ASSIGN_NS, assign_ns, .label = "time per assignment", .unit = UNIT_NANOSECONDS,
       COST, .required = true,
       .meaning = "Nanoseconds inside the assignor, as the mean over the event's calls. With "
                  "`--timing`, each call is the median of its repeats.")
METRIC(METRIC_PEAK_UTILISATION, peak_utilisation,
       .label = "busiest member's utilisation at the worst step", .is_share = true,
       .of_event = true, LOWER_IS_BETTER, .trended = true,
       .meaning = "The highest `utilisation` after any step of the event")
METRIC(METRIC_REMOTE_SHARE_LEADER, remote_share_leader, .label = "read across zones, from leaders",
       .is_share = true, LOWER_IS_BETTER, .trended = true,
       .meaning = "The share of traffic that crosses racks when members read from leaders, as "
                  "they do by default")
METRIC(METRIC_REMOTE_SHARE_NEAREST, remote_share_nearest,
       .label = "read across zones, from the nearest replica", .is_share = true, LOWER_IS_BETTER,
       .trended = true,
       .meaning = "The same when they read from the nearest replica, which takes `client.rack` "
                  "and the brokers' `replica.selector.class`")
METRIC(METRIC_IDLE_WORKERS, idle_workers, .label = "idle processes", .unit = UNIT_COUNT,
       LOWER_IS_BETTER, .trended = true,
       .meaning = "Pods with no partition, where a pod has several members")
METRIC(METRIC_WORKER_IMBALANCE, worker_imbalance, .label = "busiest process ÷ mean", .base = 1,
       LOWER_IS_BETTER, .trended = true,
       .meaning = "The most partitions on such a pod over the mean")
METRIC(METRIC_WORKER_UTILISATION, worker_utilisation, .label = "busiest process's utilisation",
       .is_share = true, LOWER_IS_BETTER, .trended = true,
       .meaning = "The mean utilisation of the busiest such pod's members")
/* Only a run that was skipped has this figure; see runs.c. */
METRIC(METRIC_SKIPPED, skipped, .label = "skipped", .unit = UNIT_COUNT,
       .meaning = "1 if the run was skipped after earlier timeouts")
METRIC(METRIC_POD_HOURS, pod_hours, .label = "pod-hours", .of_event = true, LOWER_IS_BETTER,
       .meaning = "Pods times hours in a `replay`, from asking for each pod until it has closed")
METRIC(METRIC_WORST_DELAY_S, worst_delay_s, .label = "longest wait", .unit_name = "s",
       .of_event = true, LOWER_IS_BETTER,
       .meaning = "The longest that a record waited to be polled, or was still waiting at the end "
                  "of a `replay`. Other events have it only with `delay_target_s`.")
METRIC(METRIC_OVER_TARGET_S, over_target_s, .label = "time over the delay target", .unit_name = "s",
       .of_event = true, LOWER_IS_BETTER,
       .meaning = "The time for which some record had waited longer than `delay_target_s`")
METRIC(METRIC_SCALINGS, scalings, .label = "scalings", .unit = UNIT_COUNT, .of_event = true,
       LOWER_IS_BETTER,
       .meaning = "How often the autoscaler changed the number of pods")
METRIC(METRIC_TOPICS, topics, .label = "topics", .unit_name = "topics", .unit = UNIT_COUNT,
       .meaning = "Topics in the shape, with any that the event added")
METRIC(METRIC_P99_DELAY_S, p99_delay_s, .label = "p99 delay", .unit_name = "s", LOWER_IS_BETTER,
       .meaning = "At rest, on the member where it is longest: the time from a record's arrival "
                  "until it is processed, which 99% stay within. Empty if the member falls behind.")
METRIC(METRIC_LOST_RECORDS, lost_records, .label = "records lost", .unit = UNIT_COUNT,
       .of_event = true, LOWER_IS_BETTER,
       .meaning = "With `retention_h`: records that retention deleted unread")
METRIC(METRIC_SESSION_EVICTIONS, session_evictions, .label = "evictions by the session",
       .unit = UNIT_COUNT, .of_event = true, LOWER_IS_BETTER,
       .meaning = "Those `evictions` that `session.timeout.ms` caused. The rest are by "
                  "`max.poll.interval.ms`.")
METRIC(METRIC_STATEFUL_SPREAD, stateful_spread, .label = "spread of stateful tasks",
       .unit_name = "tasks", .unit = UNIT_COUNT, LOWER_IS_BETTER,
       .meaning = "Kafka Streams: the most stateful tasks on a member, less the fewest")
METRIC(METRIC_STATEFUL_MOVED, stateful_moved, .label = "stateful tasks moved", .unit = UNIT_COUNT,
       .of_event = true, LOWER_IS_BETTER,
       .meaning = "Kafka Streams: stateful tasks that changed pod, and so had to restore their "
                  "state. Empty on the clock.")
METRIC(METRIC_ASSIGN_CALLS, assign_calls, .label = "calls of the assignor", .unit = UNIT_COUNT,
       .of_event = true, LOWER_IS_BETTER,
       .meaning = "Calls of the assignor in the event: one for each of `rebalances`")
METRIC(METRIC_ASSIGN_BYTES, assign_bytes, .label = "allocated per assignment", .unit = UNIT_BYTES,
       COST, .least_margin = 0.1,
       .meaning = "Bytes that one call allocates; empty if a program reports none. The JVM's and "
                  "Go's counts vary, so they need `--timing`.")
METRIC(METRIC_ASSIGN_TOTAL_NS, assign_total_ns, .label = "time in all assignments",
       .unit = UNIT_NANOSECONDS, .of_event = true, COST, .least_margin = 0.1, .is_erratic = true,
       .meaning = "With `--timing`: the sum over the event's calls. Each is the mean of its "
                  "repeats, so slow ones count.")
METRIC(METRIC_ASSIGN_MAX_NS, assign_max_ns, .label = "slowest assignment",
       .unit = UNIT_NANOSECONDS, .of_event = true, COST, .least_margin = 1, .is_erratic = true,
       .meaning = "With `--timing`: the slowest repeat of any of the event's calls")
METRIC(METRIC_PEAK_RSS_BYTES, peak_rss_bytes, .label = "peak resident size", .unit = UNIT_BYTES,
       .of_event = true, COST, .least_margin = 0.25, .is_erratic = true,
       .meaning = "With `--timing`: the most RAM that the program held during those calls, with "
                  "what it kept from earlier ones. For a built-in, it is assignbench's own.")

#undef COST
#undef LOWER_IS_BETTER
#undef HIGHER_IS_BETTER
/* clang-format on */
