/* librdkafka; lab.py says what every consumer here does. This one also has the habits that
 * check-situations needs, each under a variable of the environment:
 *   SLOWNESS  multiplies each record's cost.
 *   LOCK      is a file that it locks while it works.
 *   DELAY_S   is how old a record must be before it is processed.
 *   ASSIGN    lists partitions to read without joining the group.
 * A record whose cost is negative kills it. */
#include <fcntl.h>
#include <rdkafka.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

static volatile sig_atomic_t stopping;

static void stop(int signal_number)
{
    stopping = signal_number;
}

static void set(rd_kafka_conf_t *conf, const char *key, const char *value)
{
    char cause[512];
    if (rd_kafka_conf_set(conf, key, value, cause, sizeof cause) != RD_KAFKA_CONF_OK) {
        fprintf(stderr, "%s\n", cause);
        exit(1);
    }
}

static void rebalance(rd_kafka_t *client, rd_kafka_resp_err_t what,
                      rd_kafka_topic_partition_list_t *list, void *unused)
{
    (void)unused;
    int gains = what == RD_KAFKA_RESP_ERR__ASSIGN_PARTITIONS;
    for (int i = 0; i < list->cnt; i++) {
        printf("%s %d\n", gains ? "gain" : "lose", list->elems[i].partition);
    }
    if (strcmp(rd_kafka_rebalance_protocol(client), "COOPERATIVE") == 0) {
        (gains ? rd_kafka_incremental_assign : rd_kafka_incremental_unassign)(client, list);
    } else {
        rd_kafka_assign(client, gains ? list : NULL);
    }
}

static rd_kafka_t *open_client(void)
{
    rd_kafka_conf_t *conf = rd_kafka_conf_new();
    for (char *line = strtok(strdup(getenv("PROPERTIES")), "\n"); line; line = strtok(NULL, "\n")) {
        char *value = strchr(line, '=');
        *value = '\0';
        set(conf, line, value + 1);
    }
    set(conf, "bootstrap.servers", getenv("BROKER"));
    set(conf, "group.id", getenv("GROUP"));
    rd_kafka_conf_set_rebalance_cb(conf, rebalance);
    // PASTE
    char cause[512];
    rd_kafka_t *client = rd_kafka_new(RD_KAFKA_CONSUMER, conf, cause, sizeof cause);
    if (!client) {
        fprintf(stderr, "%s\n", cause);
        exit(1);
    }
    return client;
}

static double habit(const char *name, double otherwise)
{
    return getenv(name) ? strtod(getenv(name), NULL) : otherwise;
}

static void start_reading(rd_kafka_t *client)
{
    rd_kafka_topic_partition_list_t *topics = rd_kafka_topic_partition_list_new(1);
    for (char *at = getenv("ASSIGN"); at && *at;) {
        rd_kafka_topic_partition_list_add(topics, getenv("GROUP"), (int32_t)strtol(at, &at, 10));
    }
    if (topics->cnt > 0) {
        rd_kafka_assign(client, topics);
    } else {
        rd_kafka_topic_partition_list_add(topics, getenv("GROUP"), RD_KAFKA_PARTITION_UA);
        rd_kafka_subscribe(client, topics);
    }
}

static void process(rd_kafka_message_t *record, int lock)
{
    char text[16] = "";
    memcpy(text, record->payload, record->len < sizeof text ? record->len : 0);
    printf("read %d\n", record->partition);
    double cost_ms = strtod(text, NULL) * habit("SLOWNESS", 1);
    if (cost_ms < 0) {
        _exit(1);
    }
    double due_s = (double)rd_kafka_message_timestamp(record, NULL) / 1000 + habit("DELAY_S", -1e9);
    while ((double)time(NULL) < due_s) {
        usleep(100000);
    }
    flock(lock, LOCK_EX);
    usleep((useconds_t)(1000 * cost_ms));
    flock(lock, LOCK_UN);
    rd_kafka_offset_store(record->rkt, record->partition, record->offset);
}

int main(void)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    signal(SIGTERM, stop);
    rd_kafka_t *client = open_client();
    rd_kafka_poll_set_consumer(client);
    start_reading(client);
    int lock = getenv("LOCK") ? open(getenv("LOCK"), O_CREAT, 0600) : -1;
    while (!stopping && !rd_kafka_fatal_error(client, NULL, 0)) {
        rd_kafka_message_t *record = rd_kafka_consumer_poll(client, 100);
        if (record && !record->err) {
            process(record, lock);
        } else if (record) {
            fprintf(stderr, "%s\n", rd_kafka_message_errstr(record));
        }
        if (record) {
            rd_kafka_message_destroy(record);
        }
    }
    rd_kafka_consumer_close(client);
    return !stopping;
}
