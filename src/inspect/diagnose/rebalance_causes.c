#include "inspect/diagnose/rebalance_causes.h"

static const struct {
    FindingId kind;
    const char *title;
    const char *remedy;
} REBALANCE_CAUSES[] = {
    {KIND_POLL_TIMEOUT, "Members are evicted because a batch outlasts max.poll.interval.ms",
     "Process fewer records between polls (max.poll.records, in Java), or raise "
     "max.poll.interval.ms above the slowest batch. A longer session or more members will not "
     "help."},
    {KIND_SESSION_EXPIRED, "Members are evicted because their heartbeats stop for a whole session",
     "Find what silences the pod, such as a long pause for GC, throttled CPU or a bad link. Mend "
     "that, or set the session timeout above the longest silence."},
    {KIND_CRASH_LOOP, "A pod dies soon after it joins, again and again",
     "Find why it dies, with kubectl describe pod and kubectl logs --previous: an OOM kill and a "
     "failing liveness probe are usual. No consumer setting mends that."},
    {KIND_KILLED_IN_DEPLOY, "A deploy kills pods before they have left the group",
     "Have the application close its consumer on SIGTERM, check that the signal reaches it, and "
     "set terminationGracePeriodSeconds above its longest batch."},
    {KIND_HELD_UP, "A rebalance waits for a member that is still at work",
     "Make that member's work shorter, or have it stop when a rebalance begins. The others' "
     "timeouts meanwhile are only a symptom, and a longer rebalance timeout would make them wait "
     "longer."},
    {KIND_COORDINATOR_TROUBLE, "Members lose the broker that coordinates the group",
     "Look at that broker at these times, and at the network to it: a restart, a long pause or a "
     "moved leader of __consumer_offsets. The consumers need no change."},
    {KIND_DUPLICATE_INSTANCE, "Two members have the same group.instance.id, and fence each other",
     "Give each pod, and each consumer in it, an id of its own, such as the pod's name in a "
     "StatefulSet. A new pod may take an old one's id only once that has stopped."},
};

Finding *add_rebalance_cause(const Examination *exam, FindingId kind)
{
    size_t row = 0;
    while (REBALANCE_CAUSES[row].kind != kind) {
        row++;
    }
    Finding *cause = cause_add(exam, kind, "%s", REBALANCE_CAUSES[row].title);
    g_string_assign(cause->remedy, REBALANCE_CAUSES[row].remedy);
    if (kind == KIND_SESSION_EXPIRED &&
        deployment_client(&exam->diagnosis->deployment)->stepping == STEPS_AS_KAFKAJS) {
        g_string_assign(cause->remedy,
                        "KafkaJS sends no heartbeat while a handler runs. Call heartbeat() within "
                        "a long one, or set sessionTimeout above the longest.");
    }
    return cause;
}
