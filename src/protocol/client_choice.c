#include "protocol/client_choice.h"

#include "assignors/registry.h"
#include "io/words.h"

static bool runs_on_broker(const AbAssignor *built_in)
{
    return built_in && built_in->kafka_class && built_in->protocol == AB_KIP848 &&
           !assignor_has(built_in->name, TRAIT_ASSIGNS_TASKS);
}

static const Descriptor *own_choice(const Client *client, const ClientAssignor *assignor)
{
    return descriptor_of(descriptor_label_in(descriptor_of(assignor->name), client->name));
}

GPtrArray *client_choices(const Client *client)
{
    GPtrArray *choices = g_ptr_array_new();
    for (const ClientAssignor *assignor = client->assignors; assignor->name; assignor++) {
        g_ptr_array_add(choices, (void *)own_choice(client, assignor));
    }
    for (const AbAssignor *const *built_in = ab_consumer_assignors(); *built_in; built_in++) {
        bool is_its_own = client == JAVA_CLIENT && (*built_in)->kafka_class;
        if (is_its_own || (client->select_uniform && runs_on_broker(*built_in))) {
            g_ptr_array_add(choices, (void *)descriptor_of((*built_in)->name));
        }
    }
    return choices;
}

const Descriptor *client_default_choice(const Client *client)
{
    return client_parse_choice(client, client->default_assignors, NULL);
}

char *client_describe_choices(const Client *client)
{
    g_autoptr(GPtrArray) names = client_choices(client);
    for (guint i = 0; i < names->len; i++) {
        names->pdata[i] = (char *)((const Descriptor *)names->pdata[i])->algorithm;
    }
    g_autofree char *list = words_list(names, names->len);
    return g_strdup_printf("%s has %s", client->name, list);
}

/* The client's row for a name, which may be in any letter case, or be the Java class's. */
static const ClientAssignor *find_row(const Client *client, const char *name)
{
    const AbAssignor *built_in = ab_find_assignor(name);
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return client_assignor_named(client, built_in ? built_in->name : lower);
}

static const Descriptor *parse_strategy(const Client *client, const char *text, GError **error)
{
    const Descriptor *typed = descriptor_of(text);
    if (typed->program || (typed->traits & TRAIT_YARDSTICK) ||
        (client->select_uniform && runs_on_broker(typed->built_in))) {
        return typed;
    }
    const ClientAssignor *own = find_row(client, text);
    if (own) {
        return own_choice(client, own);
    }
    g_autofree char *choices = client_describe_choices(client);
    (void)fail_input(error, "this client has no assignor \"%s\"; %s", text, choices);
    return NULL;
}

static bool mixes_protocols(const Descriptor *list)
{
    for (int i = 0; i < list->strategy_count; i++) {
        if (list->strategies[i]->protocol != list->protocol) {
            return true;
        }
    }
    return false;
}

const Descriptor *client_parse_choice(const Client *client, const char *text, GError **error)
{
    if (client == JAVA_CLIENT) {
        return descriptor_parse(text, error);
    }
    g_auto(GStrv) names = g_strsplit(text, STRATEGY_SEPARATOR, -1);
    g_autoptr(GString) label = g_string_new(NULL);
    for (char **name = names; *name; name++) {
        const Descriptor *strategy = parse_strategy(client, g_strstrip(*name), error);
        if (!strategy) {
            return NULL;
        }
        g_string_append_printf(label, "%s%s", name == names ? "" : STRATEGY_SEPARATOR,
                               strategy->label);
    }
    const Descriptor *choice = descriptor_parse(label->str, error);
    if (choice && client->refuses_mixed_lists && mixes_protocols(choice)) {
        (void)fail_input(error,
                         "%s refuses a list of both eager and cooperative assignors, as %s is",
                         client->name, text);
        return NULL;
    }
    return choice;
}

static const char *spelling_of(const Client *client, const Descriptor *strategy)
{
    if (strategy->client && strategy->client != client && strategy->program) {
        return NULL;
    }
    if (client == JAVA_CLIENT) {
        const BuiltIn *namesake = strategy->namesake;
        if (!namesake) {
            return NULL;
        }
        return namesake->plug_in_class ? namesake->plug_in_class : namesake->assignor.kafka_class;
    }
    const ClientAssignor *own = find_row(client, strategy->requested);
    return own ? own->spelling : NULL;
}

bool client_takes_properties(const Client *client)
{
    return g_str_equal(client->select_before, JAVA_CLIENT->select_before);
}

char *client_selection(const Client *client, const Descriptor *choice)
{
    if (choice->protocol == AB_KIP848) {
        if (!choice->namesake || !runs_on_broker(&choice->namesake->assignor)) {
            return NULL;
        }
        return g_strdup(choice->traits & TRAIT_COPARTITIONS ? client->select_server_range
                                                            : client->select_uniform);
    }
    if (client->refuses_mixed_lists && mixes_protocols(choice)) {
        return NULL;
    }
    const char *spellings[MAX_STRATEGIES + 1] = {NULL};
    for (int i = 0; i < choice->strategy_count; i++) {
        spellings[i] = spelling_of(client, choice->strategies[i]);
        if (!spellings[i]) {
            return NULL;
        }
    }
    g_autofree char *joined = g_strjoinv(client->select_between, (char **)spellings);
    return g_strconcat(client->select_before, joined, client->select_after, NULL);
}
