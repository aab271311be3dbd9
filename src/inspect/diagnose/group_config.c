#include "inspect/diagnose/group_config.h"

#include <math.h>
#include <string.h>

#include "config/shapes/subtopologies.h"
#include "inspect/group/history.h"
#include "io/words.h"
#include "sim/events/event_name.h"

enum {
    FEW_CONSUMERS = 24, /* Every count up to here is worth a look. */
    FEW_COUNTS = 64,
    MANY_COUNTS = 320,
    LARGE_GROUP_PARTITIONS = 2000,
    MAX_NAME_CHARACTERS = 100,
    USUAL_REPLICAS = 3,
};

/* What a rate must be multiplied by for the last digit that is kept to be its units. */
static double rounding_scale(double rate)
{
    return rate >= 100 || rate <= 0 ? 1 : pow(10, 2 - floor(log10(rate)));
}

double round_rate(double rate)
{
    double scale = rounding_scale(rate);
    return nearbyint(rate * scale) / scale;
}

double round_throughput(double rate)
{
    double scale = rounding_scale(rate);
    return fabs(ceil(rate * scale - 1e-9)) / scale;
}

static bool runs_listeners(const Diagnosis *diagnosis)
{
    const GArray *subscriptions = diagnosis->fits->subscriptions;
    const Deployment *deployment = &diagnosis->deployment;
    bool everywhere = subscriptions->len > 1 && deployment->threads > 1;
    for (guint s = 0; everywhere && s < subscriptions->len; s++) {
        const MemberSet *set = member_set_at(subscriptions, s);
        everywhere = set->topics->len > 0 && deployment_processes_in(deployment, diagnosis->group,
                                                                     set) == deployment->processes;
    }
    return everywhere;
}

/* A topic that no member was seen to struggle with is taken to be no dearer than the dearest that
 * one was, and to leave its readers within the target today. */
static double *choose_throughput(const Diagnosis *diagnosis)
{
    const Pace *pace = diagnosis->pace;
    int32_t count = diagnosis->group->topic_count;
    double lowest = NAN;
    for (int32_t t = 0; t < count; t++) {
        lowest = pace->topics[t].measured ? fmin(lowest, pace->topics[t].fastest) : lowest;
    }
    if (isnan(lowest)) {
        return NULL;
    }
    double *throughput = g_new(double, count);
    for (int32_t t = 0; t < count; t++) {
        const TopicPace *topic = &pace->topics[t];
        throughput[t] = !isnan(pace->throughput) ? pace->throughput
                        : topic->measured
                            ? topic->fastest
                            : fmax(lowest, topic->fastest / DEFAULT_TARGET_UTILISATION);
    }
    return throughput;
}

static char *shape_name(const RealGroup *group, const GroupConfig *made, guint index)
{
    const GArray *topics = member_set_at(made->sets, index)->topics;
    bool by_topic = made->sets->len > 1 && topics->len > 0;
    const char *whole = by_topic      ? group->topics[index_at(topics, 0)].name
                        : group->name ? group->name
                                      : "group";
    g_autofree char *name = g_strcanon(g_strndup(whole, MAX_NAME_CHARACTERS),
                                       G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-", '_');
    /* Another topic's name may have been altered to the same. */
    return by_topic && strcmp(name, whole) != 0 ? g_strdup_printf("%s.%u", name, index + 1)
                                                : g_steal_pointer(&name);
}

/* Gives the shape a share or a listener for each subscription within it, if it has several. */
static void add_subscriptions(const Diagnosis *diagnosis, bool as_listeners, Shape *shape)
{
    const RealTopic *topics = diagnosis->group->topics;
    const GArray *all = diagnosis->fits->subscriptions;
    int32_t pods = diagnosis->deployment.processes;
    for (guint s = 0; s < all->len; s++) {
        const MemberSet *set = member_set_at(all, s);
        if (set->topics->len == 0 ||
            shape_find_topic(shape, topics[index_at(set->topics, 0)].name) < 0) {
            continue;
        }
        double members = set->members->len;
        Share share = {g_array_new(FALSE, FALSE, sizeof(int32_t)),
                       as_listeners ? ceil(members / pods) : members};
        for (guint t = 0; t < set->topics->len; t++) {
            int32_t position = shape_find_topic(shape, topics[index_at(set->topics, t)].name);
            g_array_append_vals(share.topics, &position, position >= 0);
        }
        g_array_append_val(shape->shares, share);
    }
    if (shape->shares->len > 1) {
        shape->subscriptions = as_listeners ? SUBSCRIBE_LISTENERS : SUBSCRIBE_SHARES;
    } else {
        g_array_set_size(shape->shares, 0);
    }
}

int32_t partitions_with_rates(const RealGroup *group, const RealTopic *topic)
{
    int32_t count = 0;
    for (int32_t r = topic->first_row; r < topic->first_row + topic->row_count; r++) {
        count += !isnan(group->rows[r].produced);
    }
    return count;
}

static double total_rate(const RealGroup *group, const RealTopic *topic)
{
    double total = 0;
    for (int32_t r = topic->first_row; r < topic->first_row + topic->row_count; r++) {
        total += fmax(group->rows[r].produced, 0);
    }
    return total;
}

/* A topic whose rates are mostly unknown gets only a total. */
static Traffic topic_traffic(const RealGroup *group, const RealTopic *topic)
{
    int32_t measured = partitions_with_rates(group, topic);
    double mean = measured ? total_rate(group, topic) / measured : 0;
    if (2 * measured < topic->size) {
        return (Traffic){.rate = round_rate(mean * topic->size)};
    }
    GArray *rates = g_array_sized_new(FALSE, FALSE, sizeof(double), topic->size);
    const RealPartition *row = &group->rows[topic->first_row];
    const RealPartition *end = row + topic->row_count;
    for (int32_t p = 0; p < topic->size; p++) {
        double rate = row < end && row->number == p ? row++->produced : NAN;
        rate = round_rate(isnan(rate) ? mean : rate);
        g_array_append_val(rates, rate);
    }
    return (Traffic){.per_partition = rates};
}

/* Each partition at its own peak, which a config without the series has to assume. */
static Traffic peak_traffic(const RealGroup *group, const RealTopic *topic, HistoryRange range)
{
    GArray *rates = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(double)), topic->size);
    for (int32_t p = 0; p < topic->size; p++) {
        double *most = &g_array_index(rates, double, p);
        for (int32_t step = range.first; step < range.end; step++) {
            *most = fmax(*most, round_rate(history_rate(group, topic, p, step)));
        }
    }
    return (Traffic){.per_partition = rates};
}

static int32_t count_racks(const RealGroup *group)
{
    g_autoptr(GHashTable) racks = g_hash_table_new(g_str_hash, g_str_equal);
    for (int32_t r = 0; r < group->row_count; r++) {
        if (group->rows[r].leader_rack) {
            g_hash_table_add(racks, (gpointer)group->rows[r].leader_rack);
        }
    }
    return (int32_t)g_hash_table_size(racks);
}

static Shape *make_shape(const Diagnosis *diagnosis, const GroupConfig *made, guint index)
{
    const RealGroup *group = diagnosis->group;
    const GArray *topics = member_set_at(made->sets, index)->topics;
    g_autofree char *name = shape_name(group, made, index);
    Shape *shape = shape_new(name);
    shape->has_throughput = made->throughput && isnan(diagnosis->pace->throughput);
    for (guint t = 0; t < topics->len; t++) {
        const RealTopic *topic = &group->topics[index_at(topics, t)];
        shape_add_topic(shape, topic->name, topic->size, topic->size);
        shape->has_traffic |=
            made->has_history || (!isnan(group->produced) && total_rate(group, topic) > 0);
    }
    for (guint t = 0; t < topics->len; t++) {
        TopicPlan *plan = shape_topic(shape, (int32_t)t);
        if (shape->has_traffic) {
            const RealTopic *topic = &group->topics[index_at(topics, t)];
            plan->traffic = made->has_history ? peak_traffic(group, topic, made->history)
                                              : topic_traffic(group, topic);
        }
        if (shape->has_throughput) {
            plan->throughput = round_throughput(made->throughput[index_at(topics, t)]);
        }
    }
    if (diagnosis->measurements) {
        shape->measurements = g_array_copy(diagnosis->measurements);
    }
    if (made->config->is_streams) {
        shape_assume_subtopologies(shape);
    } else {
        add_subscriptions(diagnosis, made->has_listeners, shape);
    }
    return shape;
}

static bool needs_toolchain(const Descriptor *choice)
{
    return !choice->built_in && !choice->stand_in;
}

/* A group may go on to KIP-848, but is not offered the way back. */
static void choose_assignors(const Diagnosis *diagnosis, GroupConfig *made)
{
    const Deployment *deployment = &diagnosis->deployment;
    const AssignorFit *in_use = diagnosis->fits->in_use;
    const Descriptor *own = in_use ? deployment_choice(deployment, in_use->assignor) : NULL;
    own = own ? own : deployment_choice(deployment, deployment->by_default);
    made->config->is_streams = deployment_is_streams(deployment);
    own = made->config->is_streams ? descriptor_of(STREAMS_ASSIGNOR) : own;
    made->needs_toolchain = needs_toolchain(own);
    made->today = made->needs_toolchain ? descriptor_of(own->namesake->assignor.name) : own;
    g_autoptr(GPtrArray) choices = client_choices(deployment_client(deployment));
    for (guint c = 0; c < choices->len; c++) {
        const Descriptor *choice = choices->pdata[c];
        bool goes_back = deployment->protocol == STATED_KIP848 && choice->protocol != AB_KIP848;
        if (choice != own && (!choice->namesake || deployment->assigns_itself || goes_back)) {
            continue;
        }
        if (made->needs_toolchain || needs_toolchain(choice)) {
            g_ptr_array_add(made->left_out, (gpointer)choice);
        } else {
            assignor_specs_add(made->config->assignors, choice);
        }
    }
    assignor_specs_add(made->config->assignors, made->today);
    made->config->client = made->needs_toolchain ? JAVA_CLIENT : deployment_client(deployment);
}

static void describe_pods(const Diagnosis *diagnosis, GroupConfig *made)
{
    const Deployment *deployment = &diagnosis->deployment;
    bool is_static = 2 * deployment->static_members > diagnosis->group->named_members &&
                     deployment_client(deployment)->select_static;
    g_array_append_val(made->config->memberships, is_static);
    made->config->concurrency = made->has_listeners ? 1 : deployment->threads;
}

static Current current_of(const Diagnosis *diagnosis, const GroupConfig *made, guint set)
{
    return (Current){.consumers = deployment_processes_in(&diagnosis->deployment, diagnosis->group,
                                                          member_set_at(made->sets, set)),
                     .assignor = made->today->label,
                     .is_static = g_array_index(made->config->memberships, bool, 0)};
}

/* Adds the shapes of the sets from `first` up to `end`. `current` is the first one's. */
static void add_shapes(const Diagnosis *diagnosis, GroupConfig *made, guint first, guint end)
{
    int32_t racks = count_racks(diagnosis->group);
    for (guint s = first; s < end; s++) {
        Shape *shape = make_shape(diagnosis, made, s);
        if (racks > 1) {
            shape->rack_count = racks;
            shape->replicas = MIN(racks, USUAL_REPLICAS);
        }
        g_ptr_array_add(made->config->shapes, shape);
    }
    if (first < end) {
        made->config->current = current_of(diagnosis, made, first);
    }
}

/* Gives the next shape of `config` the client and the axes that `made` has for that set. */
static Config *add_group(Config *config, const Diagnosis *diagnosis, const GroupConfig *made,
                         guint set)
{
    const Config *own = made->config;
    Config *group = config_add_group(config);
    group->client = own->client;
    group->is_streams = own->is_streams;
    group->concurrency = own->concurrency;
    group->current = current_of(diagnosis, made, set);
    g_array_append_vals(group->memberships, own->memberships->data, own->memberships->len);
    g_array_append_vals(group->assignors, own->assignors->data, own->assignors->len);
    g_array_append_vals(group->consumers, own->consumers->data,
                        group->current.consumers == 0 ? own->consumers->len : 0);
    return group;
}

static int32_t consumed_partitions(const RealGroup *group)
{
    int32_t partitions = 0;
    for (int32_t t = 0; t < group->topic_count; t++) {
        partitions += group->topics[t].consumed ? group->topics[t].size : 0;
    }
    return partitions;
}

/* Enough for the largest traffic with room for skew, but no more than one spare beyond a member for
 * each partition. */
static int32_t most_pods_to_try(const Diagnosis *diagnosis, const GroupConfig *made)
{
    const RealGroup *group = diagnosis->group;
    double demand = 0;
    for (int32_t t = 0; made->throughput && t < group->topic_count; t++) {
        if (group->topics[t].consumed) {
            demand += total_rate(group, &group->topics[t]) / made->throughput[t];
        }
    }
    demand *= made->has_history && group->produced > 0
                  ? fmax(1, made->history.peak_rate / group->produced)
                  : 1;
    int32_t today = diagnosis->deployment.processes;
    double threads = made->config->concurrency;
    double needed = LARGEST_TRAFFIC_SCALE * demand / DEFAULT_TARGET_UTILISATION / threads;
    double wanted = fmax(fmax(FEW_CONSUMERS, 2.0 * today), ceil(2 * needed));
    return MAX((int32_t)fmin(wanted, ceil(consumed_partitions(group) / threads) + 1), today);
}

static void add_event(Config *config, const char *name)
{
    g_array_append_vals(config->events, event_named(name), 1);
}

static void choose_counts_and_events(const Diagnosis *diagnosis, GroupConfig *made)
{
    Config *config = made->config;
    int32_t limit = AB_MAX_MEMBERS / diagnosis->deployment.threads;
    int32_t most = MIN(most_pods_to_try(diagnosis, made), limit);
    bool has_many_partitions = consumed_partitions(diagnosis->group) > LARGE_GROUP_PARTITIONS;
    int32_t counts = has_many_partitions ? FEW_COUNTS : MANY_COUNTS;
    int32_t step = (most + counts - 1) / counts;
    /* The steps pass through today's count. */
    int32_t first = (MAX(diagnosis->deployment.processes, 1) - 1) % step + 1;
    int32_t last = MIN(most + step - 1, limit);
    /* One pod cannot survive the loss of one, so it is tried only if it is today's setup. */
    if (first == 1 && config->current.consumers != 1 && last > step) {
        first += step;
    }
    for (int32_t count = first; count <= last; count += step) {
        g_array_append_val(config->consumers, count);
    }
    add_event(config, "start");
    add_event(config, "crash");
    /* A large group would take too long to start or restart one pod at a time. */
    if (has_many_partitions || most > FEW_COUNTS) {
        add_event(config, "surge-restart:25%");
    } else {
        add_event(config, "staggered-start");
        add_event(config, "rolling-restart");
    }
}

Config *group_config_start(const char *title)
{
    Config *config = config_new(NULL, NULL);
    config->title = g_strdup(title);
    config->first_seed = 1;
    config->seed_count = DEFAULT_SEED_COUNT;
    config->target_utilisation = DEFAULT_TARGET_UTILISATION;
    return config;
}

/* Fills in all but the shapes, the counts and the events. */
static GroupConfig *start_config(const Diagnosis *diagnosis)
{
    const RealGroup *group = diagnosis->group;
    GroupConfig *made = g_new(GroupConfig, 1);
    g_autofree char *name = words_shorten(group->name ? group->name : "group", MAX_NAME_CHARACTERS);
    g_autofree char *title = g_strconcat("Capacity of ", name, NULL);
    *made = (GroupConfig){.config = group_config_start(title),
                          .has_listeners = runs_listeners(diagnosis),
                          .left_out = g_ptr_array_new(),
                          .throughput = choose_throughput(diagnosis)};
    made->sets = made->has_listeners ? member_sets_alike(group) : g_array_ref(diagnosis->sets);
    Config *config = made->config;
    if (made->throughput && !isnan(diagnosis->pace->throughput)) {
        config->throughput = round_throughput(diagnosis->pace->throughput);
    }
    choose_assignors(diagnosis, made);
    describe_pods(diagnosis, made);
    return made;
}

GroupConfig *group_config_new(const Diagnosis *diagnosis)
{
    GroupConfig *made = start_config(diagnosis);
    made->history = history_range(diagnosis->group);
    made->has_history = history_is_usable(diagnosis->group, made->history);
    add_shapes(diagnosis, made, 0, made->sets->len);
    choose_counts_and_events(diagnosis, made);
    bool pods_differ = false;
    for (guint s = 1; s < made->sets->len; s++) {
        pods_differ |= current_of(diagnosis, made, s).consumers != made->config->current.consumers;
    }
    for (guint s = 0; pods_differ && s < made->sets->len; s++) {
        add_group(made->config, diagnosis, made, s);
    }
    return made;
}

/* Two groups' names may have been altered to the same, and so may their topics'. */
static void name_in_fleet(Shape *shape, const RealGroup *group, bool is_one_of_several,
                          GHashTable *taken)
{
    g_autofree char *whole = is_one_of_several ? g_strconcat(group->name, ".", shape->name, NULL)
                                               : g_strdup(shape->name);
    g_strcanon(whole, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-", '_');
    g_free(shape->name);
    shape->name = g_strdup(whole);
    for (int number = 2; g_hash_table_contains(taken, shape->name); number++) {
        g_free(shape->name);
        shape->name = g_strdup_printf("%s.%d", whole, number);
    }
    g_hash_table_add(taken, g_strdup(shape->name));
}

void group_config_join_fleet(const Diagnosis *diagnosis, GroupConfig *made, Config *fleet,
                             GHashTable *names)
{
    const Config *own = made->config;
    for (guint s = 0; s < own->shapes->len; s++) {
        Shape *shape = own->shapes->pdata[s];
        name_in_fleet(shape, diagnosis->group, own->shapes->len > 1, names);
        for (int32_t t = 0; own->throughput > 0 && t < shape_topic_count(shape); t++) {
            shape_topic(shape, t)->throughput = own->throughput;
        }
        g_ptr_array_add(fleet->shapes, shape_copy(shape));
        add_group(fleet, diagnosis, made, s);
    }
    /* A large group has fewer events, which are then all that the fleet can afford. */
    if (fleet->events->len == 0 || own->events->len < fleet->events->len) {
        g_array_append_vals(g_array_set_size(fleet->events, 0), own->events->data,
                            own->events->len);
    }
}

/* Nothing shows that the brokers offer another protocol, so the group keeps its own. No program is
 * started: each assignor runs as the built-in that stands in for it, or has its name. */
static void keep_to_usable_built_ins(const Deployment *deployment, GroupConfig *made)
{
    GArray *specs = made->config->assignors;
    for (guint a = 0; made->needs_toolchain && a < made->left_out->len; a++) {
        const Descriptor *choice = made->left_out->pdata[a];
        assignor_specs_add(specs, descriptor_of(choice->namesake->assignor.name));
    }
    for (guint a = specs->len; a-- > 0;) {
        AssignorSpec *spec = &g_array_index(specs, AssignorSpec, a);
        const Descriptor *choice = descriptor_of(spec->label);
        spec->assignor = choice->built_in ? choice->built_in : choice->stand_in;
        if (choice != made->today && !deployment_can_use(deployment, &choice->namesake->assignor)) {
            g_array_remove_index(specs, a);
        }
    }
}

GroupConfig *group_config_for_remedy(const Diagnosis *diagnosis, const MemberSet *set)
{
    GroupConfig *made = start_config(diagnosis);
    guint index = made->has_listeners ? 0 : (guint)(set - member_set_at(made->sets, 0));
    add_shapes(diagnosis, made, index, index + 1);
    /* A backlog takes work even where nothing arrives. */
    ((Shape *)made->config->shapes->pdata[0])->has_traffic = true;
    choose_counts_and_events(diagnosis, made);
    keep_to_usable_built_ins(&diagnosis->deployment, made);
    return made;
}

void group_config_free(GroupConfig *made)
{
    config_free(made->config);
    g_array_unref(made->sets);
    g_ptr_array_unref(made->left_out);
    g_free(made->throughput);
    g_free(made);
}
