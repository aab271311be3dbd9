#include "protocol/descriptor.h"

#include <assignbench/assignor.h>
#include <glib.h>
#include <string.h>

#include "assignors/registry.h"
#include "io/text.h"
#include "model/workspace.h"
#include "protocol/clients.h"
#include "protocol/out_of_scope.h"
#include "protocol/request.h"

/* In the order of the traits' bits. */
static const char *const TRAIT_NAMES[] = {
    "copartitions", "spreads-topics", "evens-totals", "keeps-claims",  "uses-racks",
    "reads-target", "yardstick",      "wants-loads",  "assigns-tasks", NULL};

static GRecMutex lock;
static GHashTable *by_label;

/* -1 if the text is not among the names. */
static int position_of(const char *text, const char *const *names)
{
    for (int i = 0; text && names[i]; i++) {
        if (g_ascii_strcasecmp(text, names[i]) == 0) {
            return i;
        }
    }
    return -1;
}

static const char *intern_start(const char *text, size_t length)
{
    g_autofree char *start = g_strndup(text, length);
    return g_intern_string(start);
}

#define WANTS_LOADS "@loads"

static bool declares_loads(const Descriptor *descriptor)
{
    return g_str_has_suffix(descriptor->algorithm, WANTS_LOADS);
}

/* The protocol of NAME/assignor@protocol@loads, or NULL. Interned. */
static const char *declared_protocol(const Descriptor *descriptor)
{
    const char *at = strchr(descriptor->algorithm, '@');
    size_t length = at ? strlen(at) - (declares_loads(descriptor) ? strlen(WANTS_LOADS) : 0) : 0;
    return length > 0 ? intern_start(at + 1, length - 1) : NULL;
}

/* A user's own program may well have an unrelated `even` or `weighted`. It is taken for the one in
 * this project's plug-in only if it is declared to be cooperative too. */
static const BuiltIn *find_namesake(const Descriptor *descriptor)
{
    const BuiltIn *namesake = ab_built_in(ab_find_assignor(descriptor->requested));
    bool cooperative = position_of(declared_protocol(descriptor), PROTOCOL_NAMES) == AB_COOPERATIVE;
    return namesake && namesake->plug_in_class && !cooperative ? NULL : namesake;
}

static void describe_built_in(Descriptor *descriptor, const BuiltIn *built_in)
{
    bool is_javas = built_in->plug_in_class ||
                    (built_in->assignor.kafka_class && built_in->assignor.protocol != AB_KIP848);
    descriptor->client = is_javas ? JAVA_CLIENT : NULL;
    descriptor->protocol = built_in->assignor.protocol;
    descriptor->traits = built_in->traits;
    descriptor->built_in = &built_in->assignor;
    descriptor->namesake = built_in;
}

typedef struct {
    AbAssignor assignor;
    AbAssignor built_in;
    const ClientAssignor *row;
} StandIn;

static void assign(AbCall *call, void *context)
{
    const StandIn *stand_in = context;
    AbGroup group = *call->group;
    if (!(stand_in->row->traits & TRAIT_USES_RACKS)) {
        group.replicas = NULL;
    }
    if (stand_in->row->ignores_instances) {
        AbMember *members = AB_NEW(call->workspace, AbMember, group.member_count);
        for (int32_t m = 0; m < group.member_count; m++) {
            members[m] = group.members[m];
            members[m].instance = NULL;
        }
        group.members = members;
    }
    AbCall inner = *call;
    inner.group = &group;
    stand_in->built_in.assign(&inner, stand_in->built_in.context);
}

/* Makes a built-in answer for a client's assignor, so that a sweep needs no adapter. It runs the
 * built-in of the row's name, which is not shown the racks or instance ids that the client ignores.
 * It lasts as long as the process, and so must `label`. */
static const AbAssignor *stand_in_new(const char *label, const ClientAssignor *row)
{
    const AbAssignor *built_in = ab_find_assignor(row->name);
    StandIn *stand_in = g_new(StandIn, 1);
    *stand_in = (StandIn){.assignor = {.name = label,
                                       .protocol = built_in->protocol,
                                       .assign = assign,
                                       .context = stand_in},
                          .built_in = *built_in,
                          .row = row};
    if (row->variant) {
        stand_in->built_in.assign = row->variant;
    }
    return &stand_in->assignor;
}

/* A program's assignor is taken to behave as the built-in of its name does, unless the table of
 * clients knows better. It is somebody's real code, so it is never the yardstick. */
static void describe_external(Descriptor *descriptor, const char *slash)
{
    descriptor->program = intern_start(descriptor->label, slash - descriptor->label);
    descriptor->algorithm = g_intern_string(slash + 1);
    descriptor->requested = intern_start(slash + 1, strcspn(slash + 1, "@"));
    const BuiltIn *namesake = find_namesake(descriptor);
    if (namesake) {
        descriptor->protocol = namesake->assignor.protocol;
        descriptor->traits = namesake->traits & ~(TRAIT_YARDSTICK | TRAIT_WANTS_LOADS);
        descriptor->namesake = namesake;
    }
    descriptor->client = client_named(descriptor->program);
    const ClientAssignor *row =
        descriptor->client ? client_assignor_named(descriptor->client, descriptor->requested)
                           : NULL;
    if (row) {
        descriptor->traits = row->traits;
        descriptor->stand_in = row->same_owners ? stand_in_new(descriptor->label, row) : NULL;
    }
    descriptor->traits |= declares_loads(descriptor) ? TRAIT_WANTS_LOADS : 0;
    int declared = position_of(declared_protocol(descriptor), PROTOCOL_NAMES);
    if (declared >= 0) {
        descriptor->protocol = declared;
    }
    descriptor->is_protocol_assumed = !namesake && !row && declared < 0;
}

static void describe_list(Descriptor *list)
{
    g_auto(GStrv) names = g_strsplit(list->label, STRATEGY_SEPARATOR, -1);
    const char *label = list->label;
    const Descriptor *first = descriptor_of(names[0]);
    *list = *first;
    list->label = label;
    list->namesake = NULL;
    g_autoptr(GString) algorithm = g_string_new(first->algorithm);
    for (int i = 1; i < MAX_STRATEGIES && names[i]; i++) {
        const Descriptor *next = descriptor_of(names[i]);
        list->strategies[list->strategy_count++] = next;
        list->protocol = next->protocol == AB_EAGER ? AB_EAGER : list->protocol;
        list->is_protocol_assumed |= next->is_protocol_assumed;
        g_string_append_printf(algorithm, STRATEGY_SEPARATOR "%s", next->algorithm);
    }
    list->algorithm = g_intern_string(algorithm->str);
    /* A cooperative assignor knows only what members still own, and eager ones own nothing. */
    if (list->protocol != first->protocol) {
        list->traits &= ~TRAIT_KEEPS_CLAIMS;
    }
}

static Descriptor *describe(const char *text)
{
    const char *label = g_intern_string(text);
    Descriptor *descriptor = g_new(Descriptor, 1);
    *descriptor = (Descriptor){.label = label,
                               .algorithm = label,
                               .requested = label,
                               .strategy_count = 1,
                               .strategies = {descriptor}};
    const BuiltIn *built_in = ab_built_in(ab_find_assignor(label));
    const char *slash = strchr(label, '/');
    if (built_in) {
        describe_built_in(descriptor, built_in);
    } else if (strstr(label, STRATEGY_SEPARATOR)) {
        describe_list(descriptor);
    } else if (slash) {
        describe_external(descriptor, slash);
    }
    return descriptor;
}

static Descriptor *find_or_describe(const char *label)
{
    g_rec_mutex_lock(&lock);
    if (!by_label) {
        by_label = g_hash_table_new(g_str_hash, g_str_equal);
    }
    Descriptor *descriptor = g_hash_table_lookup(by_label, label);
    if (!descriptor) {
        descriptor = describe(label);
        g_hash_table_insert(by_label, (char *)descriptor->label, descriptor);
    }
    g_rec_mutex_unlock(&lock);
    return descriptor;
}

const Descriptor *descriptor_of(const char *label)
{
    return find_or_describe(label);
}

bool assignor_has(const char *label, Trait trait)
{
    return (descriptor_of(label)->traits & trait) != 0;
}

const char *protocol_name(AbProtocol protocol)
{
    return PROTOCOL_NAMES[protocol];
}

int protocol_named(const char *text)
{
    return position_of(text, PROTOCOL_NAMES);
}

static bool fail_broker_side_in_list(const char *label, GError **error)
{
    return fail_input(error, "%s runs on the broker (KIP-848), so it cannot be in a list", label);
}

bool descriptor_learn_protocol(const char *label, AbProtocol protocol, GError **error)
{
    Descriptor *learnt = find_or_describe(label);
    learnt->protocol = protocol;
    g_autoptr(GList) all = g_hash_table_get_values(by_label);
    for (const GList *each = all; each; each = each->next) {
        Descriptor *list = each->data;
        for (int i = 0; list->strategy_count > 1 && i < list->strategy_count; i++) {
            if (list->strategies[i] != learnt) {
                continue;
            }
            if (protocol == AB_KIP848) {
                return fail_broker_side_in_list(label, error);
            }
            describe_list(list);
        }
    }
    return true;
}

static bool check_external(const Descriptor *descriptor, GError **error)
{
    const char *protocol = declared_protocol(descriptor);
    if (!*descriptor->program || !*descriptor->requested) {
        return fail_input(error, "expected NAME/assignor, as in kafka/sticky, not \"%s\"",
                          descriptor->label);
    }
    if (protocol && position_of(protocol, PROTOCOL_NAMES) < 0) {
        g_autofree char *hint = text_hint(protocol, PROTOCOL_NAMES);
        return fail_input(error, "unknown protocol \"%s\"; %s", protocol, hint);
    }
    return true;
}

static const Descriptor *parse_strategy(const char *text, GError **error)
{
    const Descriptor *typed = descriptor_of(text);
    if (typed->program) {
        return check_external(typed, error) ? typed : NULL;
    }
    if (typed->built_in) {
        return descriptor_of(typed->built_in->name);
    }
    g_autofree const char **names = built_in_names();
    g_autofree char *hint =
        out_of_scope(text) ? g_strdup(out_of_scope(text)) : text_hint(text, names);
    (void)fail_input(error, "unknown assignor \"%s\"; %s", text, hint);
    return NULL;
}

static bool parse_strategies(const char *text, const char *labels[MAX_STRATEGIES + 1],
                             GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, STRATEGY_SEPARATOR, -1);
    guint count = g_strv_length(parts);
    if (count > MAX_STRATEGIES || count == 0) {
        return fail_input(error, "expected from 1 to %d assignors, joined by +", MAX_STRATEGIES);
    }
    for (guint i = 0; i < count; i++) {
        const Descriptor *strategy = parse_strategy(g_strstrip(parts[i]), error);
        if (!strategy) {
            return false;
        }
        if (g_strv_contains(labels, strategy->label)) {
            return fail_input(error, "%s lists %s twice", text, strategy->label);
        }
        if (count > 1 && strategy->protocol == AB_KIP848) {
            return fail_broker_side_in_list(strategy->label, error);
        }
        labels[i] = strategy->label;
    }
    return true;
}

const Descriptor *descriptor_parse(const char *text, GError **error)
{
    const char *labels[MAX_STRATEGIES + 1] = {NULL};
    if (!parse_strategies(text, labels, error)) {
        return NULL;
    }
    g_autofree char *label = g_strjoinv(STRATEGY_SEPARATOR, (char **)labels);
    return descriptor_of(label);
}

const char *descriptor_label_in(const Descriptor *descriptor, const char *program)
{
    g_autoptr(GString) label = g_string_new(NULL);
    for (int i = 0; i < descriptor->strategy_count; i++) {
        const Descriptor *strategy = descriptor->strategies[i];
        g_string_append_printf(label, "%s%s/%s", i > 0 ? STRATEGY_SEPARATOR : "", program,
                               strategy->algorithm);
        if (strategy->built_in && strategy->namesake->plug_in_class) {
            g_string_append_printf(label, "@%s%s", PROTOCOL_NAMES[strategy->protocol],
                                   strategy->traits & TRAIT_WANTS_LOADS ? WANTS_LOADS : "");
        }
    }
    return g_intern_string(label->str);
}

json_t *descriptor_to_json(const Descriptor *descriptor)
{
    json_t *traits = json_array();
    for (int bit = 0; TRAIT_NAMES[bit]; bit++) {
        if (descriptor->traits & (1U << bit)) {
            json_array_append_new(traits, json_string(TRAIT_NAMES[bit]));
        }
    }
    return json_pack("{ss ss? ss so}", "name", descriptor->label, "client",
                     descriptor->client ? descriptor->client->name : NULL, "protocol",
                     PROTOCOL_NAMES[descriptor->protocol], "traits", traits);
}

const Descriptor *descriptor_from_json(const json_t *object)
{
    const char *label = json_string_value(json_object_get(object, "name"));
    Descriptor *descriptor = label ? find_or_describe(label) : NULL;
    if (!descriptor || descriptor->built_in ||
        (descriptor->program && !descriptor->is_protocol_assumed)) {
        return descriptor;
    }
    const char *protocol = json_string_value(json_object_get(object, "protocol"));
    descriptor->protocol = MAX(AB_EAGER, protocol_named(protocol));
    if (descriptor->program) {
        return descriptor;
    }
    descriptor->client = client_named(json_string_value(json_object_get(object, "client")));
    const json_t *traits = json_object_get(object, "traits");
    for (size_t i = 0; i < json_array_size(traits); i++) {
        int bit = position_of(json_string_value(json_array_get(traits, i)), TRAIT_NAMES);
        descriptor->traits |= bit >= 0 ? 1U << bit : 0;
    }
    return descriptor;
}

const char **built_in_names(void)
{
    GPtrArray *names = g_ptr_array_new();
    for (const AbAssignor *const *assignor = ab_assignors(); *assignor; assignor++) {
        g_ptr_array_add(names, (char *)(*assignor)->name);
    }
    g_ptr_array_add(names, NULL);
    return (const char **)g_ptr_array_free(names, FALSE);
}
bool descriptor_blocks_kip848(const Descriptor *descriptor)
{
    const Descriptor *first = descriptor->strategies[0];
    const ClientAssignor *row =
        first->client ? client_assignor_named(first->client, first->requested) : NULL;
    return row && row->blocks_kip848;
}