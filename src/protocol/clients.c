#include "protocol/clients.h"

#include <glib.h>

#include "assignors/registry.h"

enum {
    USUAL_METADATA_AGE_S = 300,
};

enum {
    LIKE_RANGE = TRAIT_COPARTITIONS | TRAIT_SPREADS_TOPICS,
    LIKE_ROUNDROBIN = TRAIT_SPREADS_TOPICS | TRAIT_EVENS_TOTALS,
    LIKE_STICKY = TRAIT_EVENS_TOTALS | TRAIT_KEEPS_CLAIMS,
};

#define SELECTS_BY_PROPERTIES                                                                      \
    .select_before = "partition.assignment.strategy=", .select_between = ",", .select_after = "",  \
    .select_uniform = "group.protocol=consumer\ngroup.remote.assignor=uniform",                    \
    .select_server_range = "group.protocol=consumer\ngroup.remote.assignor=range",                 \
    .where = "in the consumer's properties"

#define PROPERTY(key)                                                                              \
    {                                                                                              \
        key, key "=#"                                                                              \
    }
#define COMMON_PROPERTIES                                                                          \
    PROPERTY("session.timeout.ms"), PROPERTY("heartbeat.interval.ms"),                             \
        PROPERTY("max.poll.interval.ms"), PROPERTY("auto.commit.interval.ms")

#define SELECTS_BY_PYTHON_ARGUMENT                                                                 \
    .select_before = "partition_assignment_strategy=[", .select_between = ", ",                    \
    .select_after = "],", .select_static = "group_instance_id=os.environ[\"HOSTNAME\"],",          \
    .where = "among the consumer's arguments"

#define PYTHON_OPTIONS                                                                             \
    {"session.timeout.ms", "session_timeout_ms=#,"},                                               \
        {"heartbeat.interval.ms", "heartbeat_interval_ms=#,"},                                     \
        {"max.poll.interval.ms", "max_poll_interval_ms=#,"},                                       \
        {"max.poll.records", "max_poll_records=#,"},                                               \
        {"auto.commit.interval.ms", "auto_commit_interval_ms=#,"},                                 \
    {                                                                                              \
        "metadata.max.age.ms", "metadata_max_age_ms=#,"                                            \
    }

#define GO_MS "# * time.Millisecond"
#define SARAMA_WAITS                                                                               \
    "config.Net.ReadTimeout = max(config.Net.ReadTimeout, (# + 5000) * time.Millisecond)"

/* Each row is true of the release that the client's adapter builds by default. */
const Client CLIENTS[] = {
    {
        .name = "java",
        .stepping = STEPS_AS_JAVA,
        .checked_on_broker = true,
        .adapter = "kafka",
        .toolchain = "JDK 17 or later and Maven",
        .id_pattern = "^consumer-(.+-)?\\d+(-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})?$",
        .options = {COMMON_PROPERTIES, PROPERTY("max.poll.records"),
                    PROPERTY("metadata.max.age.ms")},
        .default_assignors = "range+cooperative-sticky",
        .select_static = "props.put(\"group.instance.id\", System.getenv(\"HOSTNAME\"));",
        SELECTS_BY_PROPERTIES,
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
                 .traits = LIKE_STICKY | TRAIT_USES_RACKS,
                 .blocks_kip848 = true},
            },
        .defaults = {{"heartbeat_drift_s", 0.002}},
        /* Its own metadata.max.age.ms only says when its cache expires. */
        .options = {COMMON_PROPERTIES,
                    {"metadata.max.age.ms", "topic.metadata.refresh.interval.ms=#"}},
        .default_assignors = "range+roundrobin",
        SELECTS_BY_PROPERTIES,
        .select_static =
            "rd_kafka_conf_set(conf, \"group.instance.id\", getenv(\"HOSTNAME\"), NULL, 0);",
        .session_within_poll_interval = true,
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
        .select_static = "config.Consumer.Group.InstanceId = os.Getenv(\"HOSTNAME\")",
        /* A join can take as long as either timeout, and must not run into that of the connection.
         */
        .options = {{"session.timeout.ms",
                     "config.Consumer.Group.Session.Timeout = " GO_MS "\n" SARAMA_WAITS},
                    {"heartbeat.interval.ms", "config.Consumer.Group.Heartbeat.Interval = " GO_MS},
                    {"max.poll.interval.ms",
                     "config.Consumer.Group.Rebalance.Timeout = " GO_MS "\n" SARAMA_WAITS},
                    {"auto.commit.interval.ms",
                     "config.Consumer.Offsets.AutoCommit.Interval = " GO_MS},
                    {"metadata.max.age.ms", "config.Metadata.RefreshFrequency = " GO_MS}},
        .where = "after sarama.NewConfig()",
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
        .select_after = "),",
        .select_uniform = "kgo.ServerSideBalancer(), kgo.Balancers(kgo.StickyBalancer()),",
        .select_server_range = "kgo.ServerSideBalancer(), kgo.Balancers(kgo.RangeBalancer()),",
        .select_static = "kgo.InstanceID(os.Getenv(\"HOSTNAME\")),",
        .options = {{"session.timeout.ms", "kgo.SessionTimeout(" GO_MS "),"},
                    {"heartbeat.interval.ms", "kgo.HeartbeatInterval(" GO_MS "),"},
                    {"max.poll.interval.ms", "kgo.RebalanceTimeout(" GO_MS "),"},
                    {"auto.commit.interval.ms", "kgo.AutoCommitInterval(" GO_MS "),"},
                    {"metadata.max.age.ms",
                     "kgo.MetadataMaxAge(" GO_MS
                     "),\nkgo.MetadataMinAge(min(5000, #) * time.Millisecond),"}},
        .where = "among the options of kgo.NewClient",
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
        .select_after = "},",
        .options = {{"session.timeout.ms", "SessionTimeout: " GO_MS ","},
                    {"heartbeat.interval.ms", "HeartbeatInterval: " GO_MS ","},
                    {"max.poll.interval.ms", "RebalanceTimeout: " GO_MS ","},
                    {"auto.commit.interval.ms", "CommitInterval: " GO_MS ","},
                    {"metadata.max.age.ms",
                     "WatchPartitionChanges: true,\nPartitionWatchInterval: " GO_MS ","}},
        .where = "in the ReaderConfig",
        .growth = GROWTH_NOTICED_IF_ASKED,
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
        .options = {PYTHON_OPTIONS},
        .refuses_mixed_lists = true,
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
        .options = {PYTHON_OPTIONS},
        .has_max_poll_interval = true,
    },
    {
        .name = "kafkajs",
        .stepping = STEPS_AS_KAFKAJS,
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
        .select_after = "],",
        .options = {{"session.timeout.ms", "sessionTimeout: #,"},
                    {"heartbeat.interval.ms", "heartbeatInterval: #,"},
                    {"max.poll.interval.ms", "rebalanceTimeout: #,"}},
        .where = "in the options of kafka.consumer()",
        .growth = GROWTH_NEEDS_REBALANCE,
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
static const ClientOption *find_option(const Client *client, const char *key)
{
    const ClientOption *option = client->options;
    while (option->key && !g_str_equal(option->key, key)) {
        option++;
    }
    return option;
}

bool client_has_option(const Client *client, const char *key)
{
    return find_option(client, key)->key != NULL;
}

char *client_option_lines(const Client *client, const char *key, const char *value)
{
    if (!client_has_option(client, key)) {
        return NULL;
    }
    GString *lines = g_string_new(find_option(client, key)->lines);
    g_string_replace(lines, "#", value, 0);
    return g_string_free(lines, FALSE);
}

bool client_notices_partitions(const Client *client, double metadata_max_age)
{
    return client->growth == GROWTH_NOTICED ||
           (client->growth == GROWTH_NOTICED_IF_ASKED && metadata_max_age < USUAL_METADATA_AGE_S);
}