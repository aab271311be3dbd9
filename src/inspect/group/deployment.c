#include "inspect/group/deployment.h"

#include <string.h>

/* Kafka's default for auto.commit.interval.ms. None in the table of clients is longer. */
static const double COMMIT_SECONDS = 5;

/* What a client id shows beyond the table of clients. A framework commits at its own pace. */
typedef struct {
    const char *id_pattern;
    const char *strategy; /* That only it reports, or NULL. */
    const char *library;
    const char *client;
    double commit_seconds;
    bool assigns_itself;
    const char *count_setting;
    const char *override_prefix;
} Framework;

static const Framework FRAMEWORKS[] = {
    {"*-StreamThread-*", "stream", "Kafka Streams", "java", 30, true, NULL, NULL},
    {"connector-consumer-*", NULL, "Kafka Connect", "java", 60, false, "tasks.max",
     "consumer.override."},
    {"karafka", NULL, "librdkafka", "librdkafka", 5, false, NULL, NULL},
    {"ruby-kafka", NULL, "ruby-kafka", NULL, 10, true, NULL, NULL},
};

bool has_trait(const AbAssignor *built_in, Trait trait)
{
    return ab_built_in(built_in)->traits & trait;
}

static void find_client(const RealGroup *group, Deployment *deployment)
{
    const char *id = group->named_members > 0 ? group->members[0].client : "";
    for (size_t f = 0; f < G_N_ELEMENTS(FRAMEWORKS); f++) {
        const Framework *framework = &FRAMEWORKS[f];
        if (g_pattern_match_simple(framework->id_pattern, id) ||
            (framework->strategy && g_strcmp0(framework->strategy, group->strategy) == 0)) {
            deployment->client = client_named(framework->client);
            deployment->library = framework->library;
            deployment->commit_seconds = framework->commit_seconds;
            deployment->assigns_itself = framework->assigns_itself;
            deployment->count_setting = framework->count_setting;
            deployment->override_prefix = framework->override_prefix;
            return;
        }
    }
    /* A few members are enough to ask, since a group seldom mixes clients. */
    for (int32_t m = 0; !deployment->client && m < MIN(group->named_members, 3); m++) {
        const RealMember *member = &group->members[m];
        deployment->client = client_of_id(*member->client ? member->client : member->id);
    }
    if (!deployment->client && group->log) {
        deployment->client = group->log->client   ? client_named(group->log->client)
                             : group->log->member ? client_of_id(group->log->member)
                                                  : NULL;
    }
    deployment->library = deployment->client ? deployment->client->name : NULL;
}

static StatedProtocol protocol_of(const RealMember *member)
{
    if (member->protocol != STATED_NOTHING) {
        return member->protocol;
    }
    IdKind kind = member_id_kind(member->id);
    /* Early KIP-848 clients used a bare UUID. */
    bool unclear = kind == ID_REDACTED || strlen(member->id) == UUID_LENGTH;
    return unclear ? STATED_NOTHING : kind == ID_KIP848 ? STATED_KIP848 : STATED_CLASSIC;
}

/* One KIP-848 member is enough to make the coordinator assign for all. */
static void find_protocol(const RealGroup *group, Deployment *deployment)
{
    int32_t counts[STATED_KIP848 + 1] = {0};
    for (int32_t m = 0; m < group->named_members; m++) {
        counts[protocol_of(&group->members[m])]++;
    }
    const AbAssignor *named = group->strategy ? ab_find_assignor(group->strategy) : NULL;
    deployment->protocol = group->protocol;
    if (counts[STATED_KIP848] || group->has_targets || (named && named->protocol == AB_KIP848)) {
        deployment->protocol = group->protocol ? group->protocol : STATED_KIP848;
    } else if (!group->protocol && counts[STATED_CLASSIC] && !counts[STATED_NOTHING]) {
        deployment->protocol = STATED_CLASSIC;
    }
    deployment->reported = named && named->kafka_class ? named : NULL;
    if (deployment->protocol != STATED_KIP848) {
        const Descriptor *list = client_default_choice(deployment_client(deployment));
        deployment->by_default = &list->strategies[0]->namesake->assignor;
        return;
    }
    deployment->classic_members = counts[STATED_CLASSIC];
    deployment->by_default = ab_find_assignor("uniform");
    /* The coordinator reports its own range under the name of the client's. */
    if (named && has_trait(named, TRAIT_COPARTITIONS)) {
        deployment->reported = ab_find_assignor("server-range");
    }
}

/* Members on one host are taken for threads of one process if every host has as many, or as many
 * as can be seen. The Java client numbers its threads, so there a repeated id is another process.
 */
static void count_processes(const RealGroup *group, Deployment *deployment)
{
    g_autoptr(GHashTable) per_host = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    int32_t most = 0;
    bool repeats = false;
    for (int32_t m = 0; m < group->named_members; m++) {
        const RealMember *member = &group->members[m];
        int32_t count = GPOINTER_TO_INT(g_hash_table_lookup(per_host, member->host)) + 1;
        g_hash_table_insert(per_host, (gpointer)member->host, GINT_TO_POINTER(count));
        most = MAX(most, count);
        repeats |= !g_hash_table_add(names, g_strconcat(member->host, " ", member->client, NULL));
        deployment->static_members += member->instance != NULL;
    }
    int32_t hosts = g_hash_table_contains(per_host, "") ? 0 : (int32_t)g_hash_table_size(per_host);
    bool numbered = deployment->client == JAVA_CLIENT;
    bool equal = hosts * most == group->member_count;
    bool rest_hidden = hosts > 1 && numbered && real_group_may_hide_members(group);
    bool threads = repeats ? equal && hosts > 1 && !numbered
                           : (equal && (hosts > 1 || numbered)) || rest_hidden;
    deployment->hosts = hosts;
    deployment->threads = threads && most > 0 ? most : 1;
    deployment->processes = threads ? hosts : MAX(group->member_count, 0);
}

Deployment deployment_of(const RealGroup *group)
{
    Deployment deployment = {.commit_seconds = COMMIT_SECONDS,
                             .has_one_topic = group->topic_count == 1};
    find_client(group, &deployment);
    find_protocol(group, &deployment);
    count_processes(group, &deployment);
    return deployment;
}

int32_t deployment_processes_in(const Deployment *deployment, const RealGroup *group,
                                const MemberSet *set)
{
    if (deployment->threads == 1) {
        return (int32_t)set->members->len;
    }
    g_autoptr(GPtrArray) members = member_set_named(group, set);
    g_autoptr(GHashTable) hosts = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint m = 0; m < members->len; m++) {
        g_hash_table_add(hosts, (gpointer)((const RealMember *)members->pdata[m])->host);
    }
    return MAX(1, (int32_t)g_hash_table_size(hosts));
}

const Client *deployment_client(const Deployment *deployment)
{
    const Client *client = deployment->client;
    bool contradicted = client && deployment->protocol == STATED_KIP848 && !client->select_uniform;
    return client && !contradicted ? client : JAVA_CLIENT;
}

const Descriptor *deployment_choice(const Deployment *deployment, const AbAssignor *assignor)
{
    g_autoptr(GPtrArray) choices = client_choices(deployment_client(deployment));
    for (guint c = 0; c < choices->len; c++) {
        const Descriptor *choice = choices->pdata[c];
        if (choice->namesake == ab_built_in(assignor)) {
            return choice;
        }
    }
    return NULL;
}

bool deployment_may_run(const Deployment *deployment, const AbAssignor *assignor)
{
    bool on_its_protocol =
        deployment->protocol == STATED_NOTHING ||
        (deployment->protocol == STATED_KIP848) == (assignor->protocol == AB_KIP848);
    return on_its_protocol && !deployment->assigns_itself &&
           (assignor == deployment->reported || deployment_choice(deployment, assignor));
}

bool deployment_can_use(const Deployment *deployment, const AbAssignor *assignor)
{
    const Descriptor *choice = deployment_choice(deployment, assignor);
    if (!choice || !deployment_may_run(deployment, assignor) ||
        (deployment->protocol == STATED_NOTHING && assignor->protocol == AB_KIP848)) {
        return false;
    }
    unsigned differences = choice->traits ^ ab_built_in(assignor)->traits;
    return deployment->has_one_topic || !(differences & (TRAIT_COPARTITIONS | TRAIT_EVENS_TOTALS));
}

bool deployment_is_modelled(const Deployment *deployment, const AbAssignor *assignor)
{
    const Descriptor *choice = deployment_choice(deployment, assignor);
    return !choice || choice->built_in || choice->stand_in;
}

char *deployment_setting(const Deployment *deployment, const AbAssignor *assignor)
{
    g_autofree char *lines =
        client_selection(deployment_client(deployment), deployment_choice(deployment, assignor));
    /* Any line before the last selects the protocol, which the group is on already. */
    const char *last = strrchr(lines, '\n');
    return g_strconcat(deployment->override_prefix ? deployment->override_prefix : "",
                       last ? last + 1 : lines, NULL);
}
