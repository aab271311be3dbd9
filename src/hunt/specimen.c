#include "hunt/specimen.h"

GArray *facts_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Fact));
}

static void add_claim(GArray *facts, const AbGroup *group, int32_t member, int32_t partition)
{
    facts_add(facts, .kind = FACT_CLAIM, .member = member, .partition = partition,
              .generation = group->members[member].generation);
}

static void add_topic(GArray *facts, const AbGroup *group, int32_t t)
{
    const AbTopic *topic = &group->topics[t];
    facts_add(facts, .kind = FACT_TOPIC, .topic = t, .text = g_intern_string(topic->name));
    for (int32_t p = topic->first; p < topic->first + topic->partitions; p++) {
        facts_add(facts, .kind = FACT_PARTITION, .topic = t, .partition = p,
                  .load = group->loads ? group->loads[p] : 0);
        if (group->claimant[p] != AB_NOBODY) {
            add_claim(facts, group, group->claimant[p], p);
        }
        AbSet racks = group->replicas ? group->rack_sets[group->replicas[p]] : (AbSet){0};
        for (int32_t i = 0; i < racks.count; i++) {
            facts_add(facts, .kind = FACT_REPLICA, .partition = p,
                      .text = g_intern_string(group->rack_names[racks.ids[i]]));
        }
    }
}

static void add_member(GArray *facts, const AbGroup *group, int32_t m)
{
    const AbMember *member = &group->members[m];
    facts_add(facts, .kind = FACT_MEMBER, .member = m, .text = g_intern_string(member->id));
    AbSet topics = group->subscriptions[member->subscription];
    for (int32_t i = 0; i < topics.count; i++) {
        facts_add(facts, .kind = FACT_SUBSCRIPTION, .member = m, .topic = topics.ids[i]);
    }
    if (member->instance) {
        facts_add(facts, .kind = FACT_INSTANCE, .member = m,
                  .text = g_intern_string(member->instance));
    }
    if (member->rack != AB_NO_RACK) {
        facts_add(facts, .kind = FACT_RACK, .member = m,
                  .text = g_intern_string(group->rack_names[member->rack]));
    }
    if (member->generation != AB_NO_GENERATION) {
        facts_add(facts, .kind = FACT_GENERATION, .member = m, .generation = member->generation);
    }
}

GArray *facts_of_group(const AbGroup *group)
{
    GArray *facts = facts_new();
    for (int32_t t = 0; t < group->topic_count; t++) {
        add_topic(facts, group, t);
    }
    for (int32_t i = 0; i < group->losing_claim_count; i++) {
        add_claim(facts, group, group->losing_claims[i].member, group->losing_claims[i].partition);
    }
    for (int32_t m = 0; m < group->member_count; m++) {
        add_member(facts, group, m);
    }
    return facts;
}

/* What one key stands for in the request that is being written. The pointers are NULL for a
 * member, topic or partition that is not there. */
typedef struct {
    json_t *member;
    json_t *topic;
    int32_t topic_size;
    int32_t topic_position;
    int32_t topic_first;
    int32_t topic_filled;
    json_t *partition_topic;
    int32_t partition_in_topic;
    int32_t partition_in_group;
} KeyPlaces;

static KeyPlaces *places_new(const GArray *facts)
{
    int32_t highest = 0;
    for (guint i = 0; i < facts->len; i++) {
        const Fact *fact = fact_at(facts, i);
        highest = MAX(MAX(highest, fact->member), MAX(fact->topic, fact->partition));
    }
    KeyPlaces *places = g_new0(KeyPlaces, highest + 1);
    for (guint i = 0; i < facts->len; i++) {
        places[fact_at(facts, i)->topic].topic_size += fact_at(facts, i)->kind == FACT_PARTITION;
    }
    return places;
}

static void list_members_and_topics(const GArray *facts, KeyPlaces *places, json_t *members,
                                    json_t *topics)
{
    int32_t partitions = 0;
    for (guint i = 0; i < facts->len; i++) {
        const Fact *fact = fact_at(facts, i);
        KeyPlaces *topic = &places[fact->topic];
        if (fact->kind == FACT_MEMBER) {
            places[fact->member].member =
                json_pack("{ss s[] s[]}", "id", fact->text, "owned", "subscription");
            json_array_append_new(members, places[fact->member].member);
        } else if (fact->kind == FACT_TOPIC && topic->topic_size > 0) {
            topic->topic =
                json_pack("{ss si}", "name", fact->text, "partitions", topic->topic_size);
            topic->topic_position = (int32_t)json_array_size(topics);
            topic->topic_first = partitions;
            partitions += topic->topic_size;
            json_array_append_new(topics, topic->topic);
        }
    }
}

static void number_partitions(const GArray *facts, KeyPlaces *places)
{
    for (guint i = 0; i < facts->len; i++) {
        const Fact *fact = fact_at(facts, i);
        if (fact->kind == FACT_PARTITION) {
            KeyPlaces *topic = &places[fact->topic];
            KeyPlaces *partition = &places[fact->partition];
            partition->partition_topic = topic->topic;
            partition->partition_in_topic = topic->topic_filled++;
            partition->partition_in_group = topic->topic_first + partition->partition_in_topic;
        }
    }
}

static void write_replica(const KeyPlaces *partition, const char *rack)
{
    json_t *racks = json_object_get(partition->partition_topic, "racks");
    if (!racks) {
        racks = json_array();
        json_int_t size =
            json_integer_value(json_object_get(partition->partition_topic, "partitions"));
        for (json_int_t i = 0; i < size; i++) {
            json_array_append_new(racks, json_array());
        }
        json_object_set_new(partition->partition_topic, "racks", racks);
    }
    json_array_append_new(json_array_get(racks, partition->partition_in_topic), json_string(rack));
}

/* A request has loads for all of its partitions, or for none. */
static void write_loads(const GArray *facts, const KeyPlaces *places)
{
    bool any = false;
    for (guint i = 0; i < facts->len; i++) {
        any |= fact_at(facts, i)->load > 0;
    }
    for (guint i = 0; any && i < facts->len; i++) {
        const Fact *fact = fact_at(facts, i);
        json_t *topic = fact->kind == FACT_PARTITION ? places[fact->topic].topic : NULL;
        if (topic && !json_object_get(topic, "loads")) {
            json_object_set_new(topic, "loads", json_array());
        }
        if (topic) {
            json_array_append_new(json_object_get(topic, "loads"), json_real(fact->load));
        }
    }
}

static void write_member_fact(json_t *member, const Fact *fact, const KeyPlaces *places)
{
    const KeyPlaces *partition = &places[fact->partition];
    const KeyPlaces *topic = &places[fact->topic];
    if (fact->kind == FACT_CLAIM && partition->partition_topic) {
        json_array_append_new(json_object_get(member, "owned"),
                              json_integer(partition->partition_in_group));
        if (!json_object_get(member, "generation")) {
            json_object_set_new(member, "generation", json_integer(fact->generation));
        }
    } else if (fact->kind == FACT_SUBSCRIPTION && topic->topic) {
        json_array_append_new(json_object_get(member, "subscription"),
                              json_integer(topic->topic_position));
    } else if (fact->kind == FACT_RACK) {
        json_object_set_new(member, "rack", json_string(fact->text));
    } else if (fact->kind == FACT_INSTANCE) {
        json_object_set_new(member, "instance", json_string(fact->text));
    } else if (fact->kind == FACT_GENERATION) {
        json_object_set_new(member, "generation", json_integer(fact->generation));
    }
}

/* Replaces each member's list of topics with its position among the distinct lists. */
static json_t *share_subscriptions(const json_t *members)
{
    json_t *lists = json_array();
    for (size_t m = 0; m < json_array_size(members); m++) {
        json_t *member = json_array_get(members, m);
        json_t *own = json_object_get(member, "subscription");
        size_t position = 0;
        while (position < json_array_size(lists) &&
               !json_equal(own, json_array_get(lists, position))) {
            position++;
        }
        if (position == json_array_size(lists)) {
            json_array_append(lists, own);
        }
        json_object_set_new(member, "subscription", json_integer((json_int_t)position));
    }
    return lists;
}

Specimen *specimen_new(const GArray *facts)
{
    g_autofree KeyPlaces *places = places_new(facts);
    json_auto_t *members = json_array();
    json_auto_t *topics = json_array();
    list_members_and_topics(facts, places, members, topics);
    if (json_array_size(members) == 0 || json_array_size(topics) == 0) {
        return NULL;
    }
    number_partitions(facts, places);
    write_loads(facts, places);
    for (guint i = 0; i < facts->len; i++) {
        const Fact *fact = fact_at(facts, i);
        if (fact->kind == FACT_REPLICA && places[fact->partition].partition_topic) {
            write_replica(&places[fact->partition], fact->text);
        } else if (places[fact->member].member) {
            write_member_fact(places[fact->member].member, fact, places);
        }
    }
    json_auto_t *json = json_pack("{sO so sO}", "topics", topics, "subscriptions",
                                  share_subscriptions(members), "members", members);
    Request *request = request_read_group(json, NULL);
    return request ? specimen_of_request(request) : NULL;
}

Specimen *specimen_of_request(Request *request)
{
    Specimen *specimen = g_rc_box_new(Specimen);
    *specimen = (Specimen){&request->group, facts_of_group(&request->group), request};
    return specimen;
}

Specimen *specimen_after(const Specimen *specimen, const int32_t *owner)
{
    const AbGroup *group = specimen->group;
    g_autoptr(GArray) facts = facts_new();
    int32_t last = 0;
    for (guint i = 0; i < specimen->facts->len; i++) {
        const Fact *fact = fact_at(specimen->facts, i);
        last = MAX(last, fact->generation);
        if (fact->kind != FACT_CLAIM && fact->kind != FACT_GENERATION) {
            g_array_append_vals(facts, fact, 1);
        }
    }
    for (int32_t m = 0; m < group->member_count; m++) {
        facts_add(facts, .kind = FACT_GENERATION, .member = m,
                  .generation = MIN(last, INT32_MAX - 1) + 1);
    }
    for (int32_t p = 0; p < group->partition_count; p++) {
        if (owner[p] != AB_NOBODY) {
            facts_add(facts, .kind = FACT_CLAIM, .member = owner[p], .partition = p);
        }
    }
    return specimen_new(facts);
}

Specimen *specimen_replacing(const Specimen *specimen, int32_t member, const char *id,
                             bool keeps_claims)
{
    g_autoptr(GArray) facts = facts_new();
    for (guint i = 0; i < specimen->facts->len; i++) {
        Fact fact = *fact_at(specimen->facts, i);
        bool is_past = fact.kind == FACT_CLAIM || fact.kind == FACT_GENERATION;
        if (fact.kind == FACT_MEMBER && fact.member == member) {
            fact.text = g_intern_string(id);
        }
        if (keeps_claims || !is_past || fact.member != member) {
            g_array_append_val(facts, fact);
        }
    }
    return specimen_new(facts);
}

Specimen *specimen_ref(const Specimen *specimen)
{
    return g_rc_box_acquire((Specimen *)specimen);
}

static void specimen_clear(void *data)
{
    Specimen *specimen = data;
    g_array_unref(specimen->facts);
    request_free(specimen->request);
}

void specimen_unref(Specimen *specimen)
{
    g_rc_box_release_full(specimen, specimen_clear);
}

/* A member that reads nothing, or claims what it does not read. Both happen, but an example that
 * needs neither is more convincing, and shrinking would otherwise tend toward them. */
static bool is_unusual(const Specimen *specimen)
{
    const AbGroup *group = specimen->group;
    for (guint i = 0; i < specimen->facts->len; i++) {
        const Fact *fact = fact_at(specimen->facts, i);
        if (fact->kind == FACT_MEMBER &&
            group->subscriptions[group->members[fact->member].subscription].count == 0) {
            return true;
        }
        if (fact->kind == FACT_CLAIM &&
            !ab_subscribes(group, fact->member, ab_topic_of(group, fact->partition))) {
            return true;
        }
    }
    return false;
}

int32_t specimen_bulk(const Specimen *specimen)
{
    const AbGroup *group = specimen->group;
    return 3 * group->member_count + 2 * group->topic_count + group->partition_count;
}

int specimen_compare(const Specimen *a, const Specimen *b)
{
    int by_rarity = is_unusual(a) - is_unusual(b);
    if (by_rarity != 0) {
        return by_rarity;
    }
    int by_bulk = specimen_bulk(a) - specimen_bulk(b);
    return by_bulk != 0 ? by_bulk : (int)a->facts->len - (int)b->facts->len;
}
