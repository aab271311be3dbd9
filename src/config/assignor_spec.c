#include "config/assignor_spec.h"

#include "config/yaml/values.h"
#include "protocol/client_choice.h"

enum {
    MAX_ASSIGNORS = 1000,
};

void assignor_specs_add(GArray *assignors, const Descriptor *descriptor)
{
    for (guint i = 0; i < assignors->len; i++) {
        if (g_array_index(assignors, AssignorSpec, i).label == descriptor->label) {
            return;
        }
    }
    AssignorSpec spec = {.label = descriptor->label,
                         .assignor = descriptor->strategy_count == 1 ? descriptor->built_in : NULL};
    g_array_append_val(assignors, spec);
}

typedef struct {
    const Client *client;
    GArray *assignors;
} SpecReading;

static bool read_spec(const Node *node, const char *text, void *data, GError **error)
{
    const SpecReading *reading = data;
    if (!node_check_name(node, text, error)) {
        return false;
    }
    const Descriptor *choice = client_parse_choice(reading->client, text, error);
    if (!choice) {
        return node_locate(node, error);
    }
    assignor_specs_add(reading->assignors, choice);
    return reading->assignors->len <= MAX_ASSIGNORS ||
           node_fail(node, error, "a config may have %d assignors", MAX_ASSIGNORS);
}

bool assignor_specs_read(const Node *node, const Client *client, GArray *assignors, GError **error)
{
    return value_each(node, read_spec, &(SpecReading){client, assignors}, error);
}

void assignor_specs_add_all(const Client *client, GArray *assignors)
{
    g_autoptr(GPtrArray) choices = client_choices(client);
    for (guint i = 0; i < choices->len; i++) {
        assignor_specs_add(assignors, choices->pdata[i]);
    }
    for (const AbAssignor *const *built_in = ab_assignors(); *built_in; built_in++) {
        if (assignor_has((*built_in)->name, TRAIT_YARDSTICK)) {
            assignor_specs_add(assignors, descriptor_of((*built_in)->name));
        }
    }
}

bool assignor_specs_look_up(const GArray *assignors, Externals *externals, GError **error)
{
    for (guint i = 0; i < assignors->len; i++) {
        const AssignorSpec *spec = &g_array_index(assignors, AssignorSpec, i);
        g_autofree char *all = g_strconcat(spec->label, spec->later, NULL);
        g_auto(GStrv) names = g_strsplit(all, STRATEGY_SEPARATOR, -1);
        for (char **name = names; *name; name++) {
            if (!externals_assignor(externals, *name, error)) {
                return false;
            }
        }
    }
    return true;
}

Externals *assignor_specs_connect(const GArray *assignors, char *const *definitions, GError **error)
{
    g_autoptr(Externals) externals = externals_new(definitions, error);
    return externals && assignor_specs_look_up(assignors, externals, error)
               ? g_steal_pointer(&externals)
               : NULL;
}

static const AbAssignor *find_external(const char *name, void *externals)
{
    return externals_assignor(externals, name, NULL);
}

void assignor_spec_load(const AssignorSpec *spec, Externals *externals, const Scenario *scenario,
                        Simulator *simulator)
{
    if (spec->assignor && !scenario->settings) {
        simulator_load(simulator, scenario, spec->assignor);
    } else {
        simulator_load_list(simulator, scenario, spec->label,
                            (Directory){find_external, externals});
    }
}
