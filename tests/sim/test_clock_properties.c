/* What must hold of every run on the clock, checked from its trace. */
#include "support/simulating.h"

enum {
    MAX_PARTITIONS = 128,
    NO_SEAT = -1,
    THREADS_PER_WORKER = 4, /* At most. */
};

typedef struct {
    int owner[MAX_PARTITIONS];
    TraceEntry last;
    double peak_lag;
    double last_gain;
    int assignments;
    int evictions;
} Audit;

static void audit_owners(Audit *audit, const TraceEntry *entry)
{
    int seat = entry->seat.worker * THREADS_PER_WORKER + entry->seat.thread;
    bool gains = entry->kind == TRACE_PRESENT || entry->kind == TRACE_ASSIGNED;
    for (int32_t i = 0; i < entry->partition_count; i++) {
        assert_in_range(entry->partitions[i], 0, MAX_PARTITIONS - 1);
        int *owner = &audit->owner[entry->partitions[i]];
        assert_int_equal(*owner, gains ? NO_SEAT : seat);
        *owner = gains ? seat : NO_SEAT;
    }
}

static void audit_entry(const TraceEntry *entry, void *data)
{
    Audit *audit = data;
    assert_true(entry->time >= audit->last.time);
    audit_owners(audit, entry);
    if ((entry->kind == TRACE_ASSIGNED && entry->partition_count > 0) ||
        ((entry->kind == TRACE_RESUME || entry->kind == TRACE_CONTINUE) &&
         entry->state == LANE_CONSUMING)) {
        audit->last_gain = entry->time;
    }
    if (entry->kind == TRACE_SAMPLE || entry->kind == TRACE_END) {
        audit->peak_lag = fmax(audit->peak_lag, entry->lag);
    }
    audit->assignments += entry->kind == TRACE_ASSIGNMENT;
    audit->evictions += entry->kind == TRACE_EVICTED;
    audit->last = *entry;
}

static void audit_final_owners(const Layout *layout, void *data)
{
    const Audit *audit = data;
    for (int32_t p = 0; p < layout->group.partition_count; p++) {
        int32_t member = layout->group.claimant[p];
        Seat seat = member == AB_NOBODY ? (Seat){0, NO_SEAT} : layout->seats[member];
        assert_int_equal(audit->owner[p], seat.worker * THREADS_PER_WORKER + seat.thread);
    }
}

/* The trace's last lag is counted from the partitions' offsets, apart from the other two. */
static Outcome run_and_audit(Simulator *simulator, const Event *event)
{
    Audit audit = {0};
    memset(audit.owner, NO_SEAT, sizeof audit.owner);
    Observer observer = {
        .after = audit_final_owners, .data = &audit, .tracer = {audit_entry, &audit}};
    Outcome outcome = simulator_run(simulator, event, &observer);
    if (audit.last.kind == TRACE_END && !isnan(audit.last.lag)) {
        assert_near(audit.last.produced, audit.last.consumed + audit.last.lag, 0.01);
        assert_near(outcome.timing.peak_lag, audit.peak_lag, 0.51);
    }
    if (outcome.status == RUN_OK) {
        assert_int_equal(audit.last.kind, TRACE_END);
        assert_int_equal(outcome.rebalances, audit.assignments);
        assert_int_equal(outcome.timing.evictions, audit.evictions);
        assert_near(outcome.timing.duration_s, audit.last_gain, 0);
    }
    return outcome;
}

typedef struct {
    int runs[RUN_STATUS_COUNT];
    int with_evictions;
} Tally;

static Tally audit_sweep(const Config *config)
{
    Tally tally = {0};
    g_autoptr(Simulator) simulator = simulator_new(&(Leader){0});
    for (int64_t number = 0; number < (int64_t)config_family_count(config); number++) {
        Family family = grid_family(config, number);
        for (int64_t seed = 0; seed < config->seed_count; seed++) {
            family.scenario.seed = number * config->seed_count + seed;
            assignor_spec_load(family.spec, NULL, &family.scenario, simulator);
            for (guint e = 0; e < config->events->len; e++) {
                if (!grid_obstacle(&family.scenario, grid_event(config, e))) {
                    Outcome outcome = run_and_audit(simulator, grid_event(config, e));
                    tally.runs[outcome.status]++;
                    tally.with_evictions +=
                        outcome.status == RUN_OK && outcome.timing.evictions > 0;
                }
            }
        }
    }
    return tally;
}

#define SHAPES                                                                                     \
    "shapes:\n"                                                                                    \
    "  same: {topics: 2x3..9, traffic: {rate: 60, skew: 0.8}}\n"                                   \
    "  mixed: {topics: 4x2..6, subscriptions: 'random:50%%', traffic: 50}\n"                       \
    "  silent: 1x4\n"                                                                              \
    "throughput: 60\n"                                                                             \
    "membership: [dynamic, static]\n"

#define EVERY_EVENT                                                                                \
    "events: [start, staggered-start, rebalance, 'join:2', leave, 'crash:2', 'crash-restart:2', "  \
    "restart-all, cold-restart, 'rolling-restart:2', surge-restart, 'add-partitions:2', "          \
    "'add-topic:3', 'stall:400', 'stall:70 then crash', 'rollout:2/1', broker-restart, 'stall:70 " \
    "during rollout', 'crash-restart during rolling-restart:2']\n"

static void calm_groups_settle_with_one_owner_and_no_lost_record(G_GNUC_UNUSED void **state)
{
    for (int threads = 1; threads <= 2; threads++) {
        g_autoptr(Config) config = config_of(
            SHAPES EVERY_EVENT
            "consumers: [1, 5]\nseeds: 1\nconcurrency: %d\n"
            "settings:\n"
            "  usual: {}\n"
            "  hurried: {restart_s: 0, deploy_gap_s: 0.5, batch_overhead_s: 2, "
            "group.consumer.assignment.interval.ms: 0}\n"
            "  slow: {restart_s: 70, deploy_gap_s: 0, batch_jitter: 0, batch_overhead_s: 0}\n",
            threads);
        Tally tally = audit_sweep(config);
        assert_in_range(tally.runs[RUN_OK], 3000, 6000);
        for (RunStatus status = RUN_OK + 1; status < RUN_STATUS_COUNT; status++) {
            assert_int_equal(tally.runs[status], 0);
        }
    }
}

static void storms_keep_one_owner_and_lose_no_record(G_GNUC_UNUSED void **state)
{
    g_autoptr(Config) config = config_of(
        SHAPES EVERY_EVENT
        "consumers: 5\nseeds: 1\nsettings:\n"
        "  tight: {max.poll.interval.ms: 9000, batch_jitter: 0.4, session.timeout.ms: 6000}\n"
        "  wild: {max.poll.interval.ms: 2500, batch_jitter: 1, batch_overhead_s: 0.5, "
        "max.poll.records: 60, deploy_gap_s: 2}\n");
    Tally tally = audit_sweep(config);
    assert_true(tally.with_evictions > 200);
    assert_true(tally.runs[RUN_UNSETTLED] > 0);
    assert_int_equal(tally.runs[RUN_INVALID] + tally.runs[RUN_ERROR], 0);
}

static void mixed_strategies_keep_one_owner_and_lose_no_record(G_GNUC_UNUSED void **state)
{
    g_autoptr(Config) config = config_of(
        SHAPES
        "consumers: [1, 2, 5]\nseeds: 2\n"
        "assignors: [range, range+cooperative-sticky, cooperative-sticky, sticky+range]\n"
        "events: ['switch:cooperative-sticky', 'switch:cooperative-sticky+range', "
        "'switch:range+sticky then crash']\n"
        "settings: {usual: {}, hurried: {restart_s: 1, deploy_gap_s: 1, batch_overhead_s: 2}}\n");
    Tally tally = audit_sweep(config);
    assert_true(tally.runs[RUN_OK] > 300);
    assert_true(tally.runs[RUN_INCONSISTENT_PROTOCOL] > 50);
    assert_int_equal(tally.runs[RUN_INVALID] + tally.runs[RUN_ERROR] + tally.runs[RUN_UNSETTLED],
                     0);
}

/* Every client's steps, with slow callbacks, through upgrades that overlap with other trouble. */
static void every_client_keeps_one_owner_and_loses_no_record(G_GNUC_UNUSED void **state)
{
    g_autoptr(Config) config = config_of(
        SHAPES "consumers: [1, 4]\nseeds: 1\nassignors: [range, cooperative-sticky, uniform]\n"
               "events: [start, 'join:2', crash-restart, 'rollout:1/1', broker-restart, "
               "'add-topic:3', 'stall:400', "
               "'switch:uniform', 'crash-restart during switch:server-range', 'switch:static then "
               "rolling-restart', "
               "'broker-restart during restart-all']\n"
               "settings:\n  usual: {callback_s: 1, assignor_s: 0.5}\n"
               "  hurried: {restart_s: 1, deploy_gap_s: 1, batch_overhead_s: 2, grace_s: 1, "
               "enable.auto.commit: false}\n"
               "  bare: {rebalance_callback: false, restart_s: 0, deploy_gap_s: 0, client_version: "
               "4.1, on_close: remain}\n");
    for (const char *const *name =
             (const char *[]){"java", "librdkafka", "sarama", "franz-go", NULL};
         *name; name++) {
        for (guint s = 0; s < config->settings->len; s++) {
            g_array_index(config->settings, Settings, s).client = client_named(*name);
        }
        Tally tally = audit_sweep(config);
        assert_true(tally.runs[RUN_OK] > 1000);
        for (RunStatus status = RUN_OK + 1; status < RUN_STATUS_COUNT; status++) {
            assert_int_equal(tally.runs[status], 0);
        }
    }
}

static void list_owners(const Layout *layout, void *text)
{
    for (int32_t p = 0; p < layout->group.partition_count; p++) {
        int32_t member = layout->group.claimant[p];
        g_string_append_printf(text, " %.13s",
                               member == AB_NOBODY ? "-" : layout->group.members[member].id);
    }
}

static char *summarise_run(Simulator *simulator, const Family *family, const Event *event)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s %s %s:", family->scenario.shape->name, family->spec->label,
                    event->name);
    assignor_spec_load(family->spec, NULL, &family->scenario, simulator);
    Outcome outcome =
        simulator_run(simulator, event, &(Observer){.after = list_owners, .data = text});
    assert_int_equal(outcome.status, RUN_OK);
    g_string_append_printf(text, " moved %lld of %lld, revoked %lld, rebalances %lld",
                           (long long)outcome.moved, (long long)outcome.moved_min,
                           (long long)outcome.revoked, (long long)outcome.rebalances);
    return g_string_free(text, FALSE);
}

/* The settings keep the parts of a step apart: the group settles before a worker is back, and that
 * is inside its session. With no traffic and no overhead, nobody is ever busy. */
static void the_drivers_agree_on_one_workers_step(G_GNUC_UNUSED void **state)
{
    g_autoptr(Config) config = config_of(
        "shapes:\n  same: 3x2..9\n"
        "  mixed: {topics: 4x2..6, subscriptions: 'random:60%%', racks: {count: 2, replicas: 1}}\n"
        "consumers: [2, 3, 7]\nmembership: [dynamic, static]\n"
        "assignors: [range, roundrobin, sticky, cooperative-sticky, uniform, server-range, "
        "optimal, "
        "cooperative-sticky+range]\n"
        "events: [rebalance, join, leave, crash, crash-restart, 'add-partitions:2', 'add-topic:3', "
        "rolling-restart, staggered-start then crash]\n"
        "settings: {restart_s: 33, deploy_gap_s: 60, batch_overhead_s: 0}\n");
    g_autoptr(Simulator) simulator = simulator_new(&(Leader){0});
    for (int64_t number = 0; number < 3 * (int64_t)config_family_count(config); number++) {
        Family clocked = grid_family(config, number / 3);
        clocked.scenario.seed = number;
        Family settled = clocked;
        settled.scenario.settings = NULL;
        for (guint e = 0; e < config->events->len; e++) {
            g_autofree char *on_clock = summarise_run(simulator, &clocked, grid_event(config, e));
            g_autofree char *without = summarise_run(simulator, &settled, grid_event(config, e));
            assert_string_equal(on_clock, without);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calm_groups_settle_with_one_owner_and_no_lost_record),
        cmocka_unit_test(storms_keep_one_owner_and_lose_no_record),
        cmocka_unit_test(mixed_strategies_keep_one_owner_and_lose_no_record),
        cmocka_unit_test(every_client_keeps_one_owner_and_loses_no_record),
        cmocka_unit_test(the_drivers_agree_on_one_workers_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
