#include "protocol/clients.h"

#include <glib.h>

#include "assignors/registry.h"

enum {
    LIKE_RANGE = TRAIT_COPARTITIONS | TRAIT_SPREADS_TOPICS,
    LIKE_ROUNDROBIN = TRAIT_SPREADS_TOPICS | TRAIT_EVENS_TOTALS,
    LIKE_STICKY = TRAIT_EVENS_TOTALS | TRAIT_KEEPS_CLAIMS,
};

#define SELECTS_BY_PROPERTIES                                                                      \
    .select_before = "partition.assignment.strategy=", .select_between = ",", .select_after = "",  \
    .select_uniform = "group.protocol=consumer\ngroup.remote.assignor=uniform",                    \
    .select_server_range = "group.protocol=consumer\ngroup.remote.assignor=range",                 \
    .select_static = "group.instance.id=${POD_NAME}"

#define SELECTS_BY_PYTHON_ARGUMENT                                                                 \
    .select_before = "partition_assignment_strategy=[", .select_between = ", ",                    \
    .select_after = "]", .select_static = "group_instance_id=pod_name"

/* Each row is true of the release that the client's adapter builds by default. */
const Client CLIENTS[] = {
    {
        .name = "java",
        .stepping = STEPS_AS_JAVA,
        .checked_on_broker = true,
        .adapter = "kafka",
        .toolchain = "JDK 17 or later and Maven",
        .id_pattern = "^consumer-(.+-)?\\d+(-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})?$",
        .default_assignors = "range+cooperative-sticky",
        SELECTS_BY_PROPERTIES,
        .has_static_members = true,
        .has_max_poll_records = true,
        .has_max_poll_interval = true,
    },
    {
        .name = "librdkafka",
        .stepping = STEPS_AS_LIBRDKAFKA,
        .checked_on_broker = true,
        .adapter = "librdkafka",
        .toolchain = "a C compiler, make, cargo and Jansson's headers",
        .id_pattern = "^rdkafka\\b",
        .assignors =
            {
                {.name = "range",
                 .spelling = "range",
                 .traits = LIKE_RANGE | TRAIT_USES_RACKS,
                 .same_owners = true,
                 .variant = ab_range_of_librdkafka},
                {.name = "roundrobin",
                 .spelling = "roundrobin",
                 .traits = LIKE_ROUNDROBIN,
                 .same_owners = true},
                {.name = "cooperative-sticky",
                 .spelling = "cooperative-sticky",
                 .traits = LIKE_STICKY | TRAIT_USES_RACKS},
            },
        .default_assignors = "range+roundrobin",
        SELECTS_BY_PROPERTIES,
        .has_static_members = true,
        .has_max_poll_interval = true,
        .refuses_mixed_lists = true,
    },
    {
        .name = "sarama",
        .stepping = STEPS_AS_SARAMA,
        .adapter = "sarama",
        .toolchain = "Go",
        .id_pattern = "^sarama\\b",
        .assignors =
            {
                {.name = "range",
                 .spelling = "sarama.NewBalanceStrategyRange()",
                 .traits = LIKE_RANGE,
                 .same_owners = true,
                 .ignores_instances = true},
                {.name = "roundrobin",
                 .spelling = "sarama.NewBalanceStrategyRoundRobin()",
                 .traits = LIKE_ROUNDROBIN},
                {.name = "sticky",
                 .spelling = "sarama.NewBalanceStrategySticky()",
                 .traits = LIKE_STICKY},
                {.name = "cooperative-sticky",
                 .spelling = "sarama.NewBalanceStrategyCooperativeSticky()",
                 .traits = LIKE_STICKY},
            },
        .defaults = {{"session.timeout.ms", 10000},
                     {"max.poll.interval.ms", 60000},
                     {"auto.commit.interval.ms", 1000},
                     {"metadata.max.age.ms", 600000}},
        .default_assignors = "range",
        .select_before =
            "config.Consumer.Group.Rebalance.GroupStrategies = []sarama.BalanceStrategy{",
        .select_between = ", ",
        .select_after = "}",
        .select_static = "config.Consumer.Group.InstanceId = podName",
        .has_static_members = true,
    },
    {
        .name = "franz-go",
        .stepping = STEPS_AS_FRANZ_GO,
        .adapter = "franz-go",
        .toolchain = "Go",
        .id_pattern = "^kgo\\b",
        .assignors =
            {
                {.name = "range",
                 .spelling = "kgo.RangeBalancer()",
                 .traits = LIKE_RANGE,
                 .same_owners = true},
                {.name = "roundrobin",
                 .spelling = "kgo.RoundRobinBalancer()",
                 .traits = LIKE_ROUNDROBIN,
                 .same_owners = true},
                {.name = "sticky", .spelling = "kgo.StickyBalancer()", .traits = LIKE_STICKY},
                {.name = "cooperative-sticky",
                 .spelling = "kgo.CooperativeStickyBalancer()",
                 .traits = LIKE_STICKY},
            },
        .defaults = {{"max.poll.interval.ms", 60000}},
        .default_assignors = "cooperative-sticky",
        .select_before = "kgo.Balancers(",
        .select_between = ", ",
        .select_after = ")",
        .select_uniform = "kgo.ServerSideBalancer(), kgo.Balancers(kgo.StickyBalancer())",
        .select_server_range = "kgo.ServerSideBalancer(), kgo.Balancers(kgo.RangeBalancer())",
        .select_static = "kgo.InstanceID(podName)",
        .has_static_members = true,
    },
    {
        .name = "kafka-go",
        .adapter = "kafka-go",
        .toolchain = "Go",
        .id_pattern = "github\\.com/segmentio/kafka-go",
        .assignors =
            {
                {.name = "range", .spelling = "kafka.RangeGroupBalancer{}", .traits = LIKE_RANGE},
                /* It starts again from the first member for each topic. */
                {.name = "roundrobin",
                 .spelling = "kafka.RoundRobinGroupBalancer{}",
                 .traits = LIKE_RANGE},
                {.name = "rack-affinity",
                 .spelling = "kafka.RackAffinityGroupBalancer{Rack: rack}",
                 .traits = TRAIT_SPREADS_TOPICS | TRAIT_USES_RACKS},
            },
        .defaults = {{"session.timeout.ms", 30000},
                     {"max.poll.interval.ms", 30000},
                     {"enable.auto.commit", false}}, /* CommitInterval is 0. */
        .default_assignors = "range+roundrobin",
        .select_before = "GroupBalancers: []kafka.GroupBalancer{",
        .select_between = ", ",
        .select_after = "}",
    },
    {
        .name = "kafka-python",
        .adapter = "kafka-python",
        .toolchain = "Python 3 with pip",
        .id_pattern = "^kafka-python-\\d",
        .assignors =
            {
                {.name = "range",
                 .spelling = "RangePartitionAssignor",
                 .traits = LIKE_RANGE,
                 .same_owners = true},
                {.name = "roundrobin",
                 .spelling = "RoundRobinPartitionAssignor",
                 .traits = LIKE_ROUNDROBIN},
                {.name = "sticky", .spelling = "StickyPartitionAssignor", .traits = LIKE_STICKY},
                {.name = "cooperative-sticky",
                 .spelling = "CooperativeStickyAssignor",
                 .traits = LIKE_STICKY},
            },
        .default_assignors = "range+roundrobin",
        SELECTS_BY_PYTHON_ARGUMENT,
        .has_static_members = true,
        .has_max_poll_records = true,
        .has_max_poll_interval = true,
    },
    {
        .name = "aiokafka",
        .adapter = "aiokafka",
        .toolchain = "Python 3 with pip",
        .id_pattern = "^aiokafka-\\d",
        .assignors =
            {
                {.name = "range",
                 .spelling = "RangePartitionAssignor",
                 .traits = LIKE_RANGE,
                 .same_owners = true,
                 .ignores_instances = true},
                {.name = "roundrobin",
                 .spelling = "RoundRobinPartitionAssignor",
                 .traits = LIKE_ROUNDROBIN,
                 .same_owners = true,
                 .ignores_instances = true},
                {.name = "sticky", .spelling = "StickyPartitionAssignor", .traits = LIKE_STICKY},
            },
        .defaults = {{"session.timeout.ms", 10000}},
        .default_assignors = "roundrobin",
        SELECTS_BY_PYTHON_ARGUMENT,
        .has_static_members = true,
        .has_max_poll_records = true,
        .has_max_poll_interval = true,
    },
    {
        .name = "kafkajs",
        .adapter = "kafkajs",
        .toolchain = "Node.js and npm",
        .id_pattern = "^kafkajs\\b",
        .assignors =
            {
                {.name = "roundrobin",
                 .spelling = "PartitionAssigners.roundRobin",
                 .traits = LIKE_ROUNDROBIN},
            },
        .defaults = {{"session.timeout.ms", 30000},
                     {"max.poll.interval.ms", 60000},
                     {"enable.auto.commit", false}}, /* It commits after each batch. */
        .default_assignors = "roundrobin",
        .select_before = "partitionAssigners: [",
        .select_between = ", ",
        .select_after = "]",
    },
    {0},
};

const Client *client_named(const char *name)
{
    for (const Client *client = CLIENTS; name && client->name; client++) {
        if (g_str_equal(name, client->name)) {
            return client;
        }
    }
    return NULL;
}

const Client *client_of_id(const char *id)
{
    for (const Client *client = CLIENTS; id && client->name; client++) {
        if (g_regex_match_simple(client->id_pattern, id, G_REGEX_RAW, 0)) {
            return client;
        }
    }
    return NULL;
}

const ClientAssignor *client_assignor_named(const Client *client, const char *name)
{
    for (const ClientAssignor *assignor = client->assignors; assignor->name; assignor++) {
        if (g_str_equal(name, assignor->name)) {
            return assignor;
        }
    }
    return NULL;
}
