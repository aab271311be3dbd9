#include "protocol/request.h"

#include <jansson.h>
#include <stdlib.h>

#include "assignors/registry.h"
#include "io/json_fields.h"
#include "io/json_parse.h"
#include "io/text.h"
#include "protocol/out_of_scope.h"

/* By partition, and then with the highest generation first. */
static int compare_claims(const void *left, const void *right, void *data)
{
    const AbMember *members = data;
    const AbClaim *a = left;
    const AbClaim *b = right;
    int32_t first = members[a->member].generation;
    int32_t second = members[b->member].generation;
    return a->partition != b->partition ? a->partition - b->partition
                                        : (first < second) - (first > second);
}

static bool check_rivals(const Request *request, AbClaim a, AbClaim b, GError **error)
{
    const AbAssignor *assignor = request->assignor;
    int32_t generation = request->group.members[a.member].generation;
    const BuiltIn *namesake = assignor ? ab_built_in(ab_find_assignor(assignor->name)) : NULL;
    if (namesake && (namesake->traits & TRAIT_READS_TARGET)) {
        return fail_input(error,
                          "members[%d].owned: members[%d] also owns partition %d, but %s takes the "
                          "previous target assignment, which has no overlaps",
                          b.member, a.member, a.partition, assignor->name);
    }
    return generation != request->group.members[b.member].generation ||
           fail_input(error,
                      "members[%d].owned: members[%d] also owns partition %d in generation %d",
                      b.member, a.member, a.partition, generation);
}

/* Sets the group's winning and losing claims from `all`, an array of AbClaim that it reorders.
 * False, with FAULT_INPUT, if two rival claims cannot be ranked. */
static bool settle_claims(Request *request, GArray *all, GError **error)
{
    AbGroup *group = &request->group;
    g_array_sort_with_data(all, compare_claims, (void *)group->members);
    const AbClaim *claims = (const AbClaim *)all->data;
    int32_t *claimant = g_new(int32_t, group->partition_count + 1);
    AbClaim *losing = g_new(AbClaim, all->len + 1);
    g_ptr_array_add(request->storage, claimant);
    g_ptr_array_add(request->storage, losing);
    for (int32_t p = 0; p < group->partition_count; p++) {
        claimant[p] = AB_NOBODY;
    }
    for (guint i = 0; i < all->len; i++) {
        if (claimant[claims[i].partition] == AB_NOBODY) {
            claimant[claims[i].partition] = claims[i].member;
        } else if (check_rivals(request, claims[i - 1], claims[i], error)) {
            losing[group->losing_claim_count++] = claims[i];
        } else {
            return false;
        }
    }
    group->claimant = claimant;
    group->losing_claims = losing;
    return true;
}

typedef struct {
    Request *request;
    AbGroup *group;
    GHashTable *rack_ids;     /* Name to index. */
    GHashTable *rack_set_ids; /* GBytes of ids to index. */
    GArray *claims;           /* Of AbClaim. */
    GError **error;
} RequestReader;

#define NEW(reader, Type, count) ((Type *)keep(reader, g_new0(Type, (count) + 1)))

static void *keep(const RequestReader *reader, void *memory)
{
    g_ptr_array_add(reader->request->storage, memory);
    return memory;
}

static int compare_ids(const void *a, const void *b)
{
    return *(const int32_t *)a - *(const int32_t *)b;
}

/* Sorts ids in place and drops the repeats. */
static AbSet make_set(int32_t *ids, size_t count)
{
    qsort(ids, count, sizeof *ids, compare_ids);
    int32_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        if (distinct == 0 || ids[i] != ids[distinct - 1]) {
            ids[distinct++] = ids[i];
        }
    }
    return (AbSet){ids, distinct};
}

/* A list of indexes into `limit` things. */
static bool read_set(const RequestReader *reader, Field list, int32_t limit, AbSet *set)
{
    if (!field_list(list, INT32_MAX, reader->error)) {
        return false;
    }
    int32_t *ids = NEW(reader, int32_t, field_size(list));
    for (size_t i = 0; i < field_size(list); i++) {
        if (!field_integer(field_item(&list, i), 0, limit - 1, &ids[i], reader->error)) {
            return false;
        }
    }
    *set = make_set(ids, field_size(list));
    return true;
}

/* Reads text that no other entry of `seen` has. */
static bool read_unique(const RequestReader *reader, Field field, GHashTable *seen,
                        const char **text)
{
    if (!field_text(field, text, reader->error)) {
        return false;
    }
    *text = keep(reader, g_strdup(*text));
    return g_hash_table_add(seen, (char *)*text) ||
           field_fail(field, reader->error, "\"%s\" is given twice", *text);
}

static bool read_rack(const RequestReader *reader, Field field, int32_t *rack)
{
    const char *name = NULL;
    if (!field_text(field, &name, reader->error)) {
        return false;
    }
    void *id = NULL;
    if (!g_hash_table_lookup_extended(reader->rack_ids, name, NULL, &id)) {
        id = GUINT_TO_POINTER(g_hash_table_size(reader->rack_ids));
        g_hash_table_insert(reader->rack_ids, keep(reader, g_strdup(name)), id);
    }
    *rack = GPOINTER_TO_INT(id);
    return *rack < REQUEST_MAX_RACKS ||
           field_fail(field, reader->error, "a request can name at most %d racks",
                      REQUEST_MAX_RACKS);
}

static bool read_rack_set(const RequestReader *reader, Field list, int32_t *index)
{
    if (!field_list(list, REQUEST_MAX_RACKS, reader->error)) {
        return false;
    }
    g_autofree int32_t *racks = g_new(int32_t, field_size(list) + 1);
    for (size_t i = 0; i < field_size(list); i++) {
        if (!read_rack(reader, field_item(&list, i), &racks[i])) {
            return false;
        }
    }
    g_autoptr(GBytes) key =
        g_bytes_new(racks, make_set(racks, field_size(list)).count * sizeof *racks);
    void *id = NULL;
    if (!g_hash_table_lookup_extended(reader->rack_set_ids, key, NULL, &id)) {
        id = GUINT_TO_POINTER(g_hash_table_size(reader->rack_set_ids));
        g_hash_table_insert(reader->rack_set_ids, g_bytes_ref(key), id);
    }
    *index = GPOINTER_TO_INT(id);
    return true;
}

static bool check_one_per_partition(const RequestReader *reader, Field list, const char *noun,
                                    const AbTopic *topic)
{
    return field_list(list, INT32_MAX, reader->error) &&
           (field_size(list) == (size_t)topic->partitions ||
            field_fail(list, reader->error, "expected a %s per partition: %d, not %zu", noun,
                       topic->partitions, field_size(list)));
}

static bool read_replicas(const RequestReader *reader, Field topics)
{
    AbGroup *group = reader->group;
    int32_t *replicas = NULL;
    for (int32_t t = 0; t < group->topic_count; t++) {
        Field topic = field_item(&topics, t);
        Field racks = field_key(&topic, "racks");
        if (!field_given(racks)) {
            continue;
        }
        if (!check_one_per_partition(reader, racks, "list", &group->topics[t])) {
            return false;
        }
        replicas = replicas ? replicas : NEW(reader, int32_t, group->partition_count);
        for (int32_t i = 0; i < group->topics[t].partitions; i++) {
            if (!read_rack_set(reader, field_item(&racks, i),
                               &replicas[group->topics[t].first + i])) {
                return false;
            }
        }
    }
    group->replicas = replicas;
    return true;
}

/* Where some topic has loads, the others are taken to be idle. */
static bool read_loads(const RequestReader *reader, Field topics)
{
    AbGroup *group = reader->group;
    double *loads = NULL;
    for (int32_t t = 0; t < group->topic_count; t++) {
        Field topic = field_item(&topics, t);
        Field list = field_key(&topic, "loads");
        if (!field_given(list)) {
            continue;
        }
        if (!check_one_per_partition(reader, list, "number", &group->topics[t])) {
            return false;
        }
        loads = loads ? loads : NEW(reader, double, group->partition_count);
        for (int32_t i = 0; i < group->topics[t].partitions; i++) {
            Field load = field_item(&list, i);
            if (!json_is_number(load.value) || json_number_value(load.value) < 0) {
                return field_fail(load, reader->error, "expected a number that is not negative");
            }
            loads[group->topics[t].first + i] = json_number_value(load.value);
        }
    }
    group->loads = loads;
    return true;
}

/* Where some topic names its sub-topology, the others are in the first. */
static bool read_subtopologies(const RequestReader *reader, Field topics)
{
    AbGroup *group = reader->group;
    int32_t *subtopology_of = NEW(reader, int32_t, group->topic_count);
    bool *stateful = NEW(reader, bool, group->topic_count);
    for (int32_t t = 0; t < group->topic_count; t++) {
        Field topic = field_item(&topics, t);
        Field number = field_key(&topic, "subtopology");
        if (!field_given(number)) {
            continue;
        }
        if (!field_integer(number, 0, group->topic_count - 1, &subtopology_of[t], reader->error)) {
            return false;
        }
        stateful[subtopology_of[t]] |= json_is_true(field_key(&topic, "stateful").value);
        group->subtopology_count = MAX(group->subtopology_count, subtopology_of[t] + 1);
    }
    group->subtopology_of = subtopology_of;
    group->stateful = stateful;
    return true;
}

static bool read_topics(const RequestReader *reader, Field list)
{
    if (!field_list(list, AB_MAX_TOPICS, reader->error)) {
        return false;
    }
    AbTopic *topics = NEW(reader, AbTopic, field_size(list));
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    int32_t total = 0;
    for (size_t t = 0; t < field_size(list); t++) {
        Field topic = field_item(&list, t);
        Field partitions = field_key(&topic, "partitions");
        if (!field_object(topic, reader->error) ||
            !read_unique(reader, field_key(&topic, "name"), names, &topics[t].name) ||
            !field_integer(partitions, 0, AB_MAX_PARTITIONS, &topics[t].partitions,
                           reader->error)) {
            return false;
        }
        total += topics[t].partitions;
        if (total > AB_MAX_PARTITIONS) {
            return field_fail(partitions, reader->error,
                              "a group can have at most %d partitions in all", AB_MAX_PARTITIONS);
        }
    }
    reader->group->topics = topics;
    reader->group->topic_count = (int32_t)field_size(list);
    reader->group->partition_count = ab_number_partitions(topics, reader->group->topic_count);
    return read_replicas(reader, list) && read_loads(reader, list) &&
           read_subtopologies(reader, list);
}

static bool read_subscriptions(const RequestReader *reader, Field list)
{
    if (!field_list(list, AB_MAX_MEMBERS, reader->error)) {
        return false;
    }
    AbSet *subscriptions = NEW(reader, AbSet, field_size(list));
    for (size_t s = 0; s < field_size(list); s++) {
        if (!read_set(reader, field_item(&list, s), reader->group->topic_count,
                      &subscriptions[s])) {
            return false;
        }
    }
    reader->group->subscriptions = subscriptions;
    reader->group->subscription_count = (int32_t)field_size(list);
    return true;
}

static bool read_claims(const RequestReader *reader, Field owned, int32_t member)
{
    AbSet partitions = {NULL, 0};
    if (field_given(owned) &&
        !read_set(reader, owned, reader->group->partition_count, &partitions)) {
        return false;
    }
    for (int32_t i = 0; i < partitions.count; i++) {
        AbClaim claim = {partitions.ids[i], member};
        g_array_append_val(reader->claims, claim);
    }
    return true;
}

/* All of a member but its names and claims. */
static bool read_details(const RequestReader *reader, const Field *entry, AbMember *member)
{
    Field rack = field_key(entry, "rack");
    Field subscription = field_key(entry, "subscription");
    Field generation = field_key(entry, "generation");
    Field process = field_key(entry, "process");
    Field standby = field_key(entry, "standby");
    int32_t subscriptions = reader->group->subscription_count;
    member->rack = AB_NO_RACK;
    member->generation = AB_NO_GENERATION;
    if (subscriptions == 0) {
        return field_fail(subscription, reader->error, "\"subscriptions\" has none to choose from");
    }
    if (field_given(standby)) {
        return field_fail(standby, reader->error, "%s", out_of_scope("standby"));
    }
    return (!field_given(process) ||
            field_integer(process, 0, INT32_MAX, &member->process, reader->error)) &&
           (!field_given(rack) || read_rack(reader, rack, &member->rack)) &&
           (!field_given(subscription) || field_integer(subscription, 0, subscriptions - 1,
                                                        &member->subscription, reader->error)) &&
           (!field_given(generation) || field_integer(generation, AB_NO_GENERATION, INT32_MAX,
                                                      &member->generation, reader->error));
}

static bool read_members(const RequestReader *reader, Field list)
{
    if (!field_list(list, AB_MAX_MEMBERS, reader->error)) {
        return false;
    }
    AbMember *members = NEW(reader, AbMember, field_size(list));
    reader->group->members = members;
    reader->group->member_count = (int32_t)field_size(list);
    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) instances = g_hash_table_new(g_str_hash, g_str_equal);
    for (int32_t m = 0; m < reader->group->member_count; m++) {
        Field entry = field_item(&list, m);
        Field instance = field_key(&entry, "instance");
        if (!field_object(entry, reader->error) ||
            !read_unique(reader, field_key(&entry, "id"), ids, &members[m].id) ||
            (field_given(instance) &&
             !read_unique(reader, instance, instances, &members[m].instance)) ||
            !read_details(reader, &entry, &members[m]) ||
            !read_claims(reader, field_key(&entry, "owned"), m)) {
            return false;
        }
    }
    return true;
}

static void list_racks(const RequestReader *reader)
{
    AbGroup *group = reader->group;
    group->rack_count = (int32_t)g_hash_table_size(reader->rack_ids);
    group->rack_set_count = (int32_t)g_hash_table_size(reader->rack_set_ids);
    const char **names = NEW(reader, const char *, group->rack_count);
    AbSet *sets = NEW(reader, AbSet, group->rack_set_count);
    GHashTableIter each;
    void *key = NULL;
    void *id = NULL;
    for (g_hash_table_iter_init(&each, reader->rack_ids);
         g_hash_table_iter_next(&each, &key, &id);) {
        names[GPOINTER_TO_INT(id)] = key;
    }
    for (g_hash_table_iter_init(&each, reader->rack_set_ids);
         g_hash_table_iter_next(&each, &key, &id);) {
        size_t size = 0;
        const int32_t *ids = g_bytes_get_data(key, &size);
        sets[GPOINTER_TO_INT(id)] =
            (AbSet){keep(reader, g_memdup2(ids, size)), (int32_t)(size / sizeof *ids)};
    }
    group->rack_names = names;
    group->rack_sets = sets;
}

/* A built-in's class, or its name in any letter case, stands for its name. */
static bool read_assignor(const RequestReader *reader, Field field,
                          const AbAssignor *const *offered)
{
    const char *name = NULL;
    if (!field_text(field, &name, reader->error)) {
        return false;
    }
    const AbAssignor *built_in = ab_find_assignor(name);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (; *offered; offered++) {
        if (g_str_equal((*offered)->name, name) ||
            (built_in && g_str_equal((*offered)->name, built_in->name))) {
            reader->request->assignor = *offered;
            return true;
        }
        g_ptr_array_add(names, (char *)(*offered)->name);
    }
    g_ptr_array_add(names, NULL);
    g_autofree char *hint = text_hint(name, (const char *const *)names->pdata);
    return field_fail(field, reader->error, "unknown assignor \"%s\"; %s", name, hint);
}

static bool read_request(Request *request, Field root, const AbAssignor *const *offered,
                         GError **error)
{
    g_autoptr(GHashTable) rack_ids = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) rack_set_ids =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    g_autoptr(GArray) claims = g_array_new(false, false, sizeof(AbClaim));
    /* Set 0 is empty: it is what a partition has when its topic gives no racks. */
    g_hash_table_insert(rack_set_ids, g_bytes_new(NULL, 0), GINT_TO_POINTER(0));
    RequestReader reader = {request, &request->group, rack_ids, rack_set_ids, claims, error};
    Field repeat = field_key(&root, "repeat");
    if (!field_object(root, error) ||
        (offered && !read_assignor(&reader, field_key(&root, "assignor"), offered)) ||
        (field_given(repeat) &&
         !field_integer(repeat, 1, REQUEST_MAX_REPEAT, &request->repeat, error)) ||
        !read_topics(&reader, field_key(&root, "topics")) ||
        !read_subscriptions(&reader, field_key(&root, "subscriptions")) ||
        !read_members(&reader, field_key(&root, "members"))) {
        return false;
    }
    list_racks(&reader);
    return settle_claims(request, claims, error);
}

static json_t *parse_json(const char *text, size_t length, size_t max_bytes, GError **error)
{
    json_error_t problem;
    json_t *json = json_parse_within(text, length, max_bytes, &problem);
    if (!json && problem.position == JSON_TOO_LARGE) {
        (void)fail_input(error, "the line holds too many values to parse in %zu MiB",
                         max_bytes >> 20);
    } else if (!json) {
        (void)fail_input(error, "not JSON at byte %d: %s", problem.position, problem.text);
    }
    return json;
}

static Request *request_from_json(json_t *json, const AbAssignor *const *offered, GError **error)
{
    g_autoptr(Request) request = g_new0(Request, 1);
    request->repeat = 1;
    request->storage = g_ptr_array_new_with_free_func(g_free);
    Field root = {.value = json, .key = "the request"};
    return read_request(request, root, offered, error) ? g_steal_pointer(&request) : NULL;
}

Request *request_parse_within(const char *text, size_t length, size_t max_bytes,
                              const AbAssignor *const *offered, GError **error)
{
    json_auto_t *json = parse_json(text, length, max_bytes, error);
    return json ? request_from_json(json, offered, error) : NULL;
}

Request *request_parse(const char *text, size_t length, GError **error)
{
    return request_parse_within(text, length, SIZE_MAX, ab_assignors(), error);
}

Request *request_parse_group(const char *text, size_t length, GError **error)
{
    json_auto_t *json = parse_json(text, length, (size_t)REQUEST_PARSED_MIB << 20, error);
    return json ? request_read_group(json, error) : NULL;
}

Request *request_read_group(json_t *json, GError **error)
{
    return request_from_json(json, NULL, error);
}

void request_free(Request *request)
{
    g_ptr_array_unref(request->storage);
    g_free(request);
}
