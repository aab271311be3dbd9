#include "protocol/externals.h"

#include <string.h>

#include "io/data_folder.h"
#include "protocol/client_choice.h"

typedef struct {
    char *name;
    Program *program;
    const Client *client; /* If the program is its adapter, and not a command of the user's. */
    GPtrArray *assignors; /* Those asked for; the program owns them. */
} External;

struct Externals {
    GPtrArray *all;
};

static void external_free(void *data)
{
    External *external = data;
    g_free(external->name);
    program_free(external->program);
    g_ptr_array_unref(external->assignors);
    g_free(external);
}

static External *find_external(const Externals *externals, const char *name)
{
    for (guint i = 0; i < externals->all->len; i++) {
        External *external = externals->all->pdata[i];
        if (strcmp(external->name, name) == 0) {
            return external;
        }
    }
    return NULL;
}

static External *add_external(Externals *externals, const char *name, Program *program)
{
    External *external = g_new(External, 1);
    *external =
        (External){.name = g_strdup(name), .program = program, .assignors = g_ptr_array_new()};
    g_ptr_array_add(externals->all, external);
    return external;
}

static bool define(Externals *externals, const char *definition, GError **error)
{
    if (!g_utf8_validate(definition, -1, NULL) ||
        !g_regex_match_simple("^[\\w.+-]+=\\s*\\S", definition, 0, 0)) {
        return fail_input(error,
                          "--external \"%s\": expected NAME=COMMAND, as in "
                          "kafka='bench/kafka/serve'; a name has letters, digits and . _ + -",
                          definition);
    }
    g_auto(GStrv) parts = g_strsplit(definition, "=", 2);
    if (find_external(externals, parts[0])) {
        return fail_input(error, "--external defines %s twice", parts[0]);
    }
    Program *program = program_new(parts[1], error);
    if (!program) {
        g_prefix_error(error, "--external %s: ", parts[0]);
        return false;
    }
    add_external(externals, parts[0], program);
    return true;
}

Externals *externals_new(char *const *definitions, GError **error)
{
    g_autoptr(Externals) externals = g_new(Externals, 1);
    externals->all = g_ptr_array_new_with_free_func(external_free);
    for (size_t i = 0; definitions && definitions[i]; i++) {
        if (!define(externals, definitions[i], error)) {
            return NULL;
        }
    }
    return g_steal_pointer(&externals);
}

void externals_free(Externals *externals)
{
    g_ptr_array_unref(externals->all);
    g_free(externals);
}

static void complain_undefined(const Externals *externals, const char *name, const char *program,
                               GError **error)
{
    g_autoptr(GString) defined = g_string_new(NULL);
    for (guint i = 0; i < externals->all->len; i++) {
        const External *external = externals->all->pdata[i];
        g_string_append_printf(defined, "%s%s", i ? ", " : "; defined so far: ", external->name);
    }
    (void)fail_input(error, "%s needs --external %s=COMMAND%s", name, program, defined->str);
}

static char *adapter_path(const Client *client)
{
    g_autofree char *bench = data_folder("bench");
    return g_build_filename(bench, client->adapter, "serve", NULL);
}

static External *add_adapter(Externals *externals, const Client *client)
{
    g_autofree char *path = adapter_path(client);
    g_autofree char *command = g_shell_quote(path);
    External *external = add_external(externals, client->name, program_new(command, NULL));
    external->client = client;
    return external;
}

/* Java's adapter also takes class names, so only it can tell what it has. */
static bool check_adapter_has(const Descriptor *descriptor, GError **error)
{
    const Client *client = descriptor->client;
    if (client == JAVA_CLIENT || client_assignor_named(client, descriptor->requested)) {
        return true;
    }
    g_autofree char *choices = client_describe_choices(client);
    return descriptor->protocol == AB_KIP848 && client->select_uniform
               ? fail_input(error, "%s runs on the broker, so write it without %s/",
                            descriptor->requested, client->name)
               : fail_input(error, "there is no %s; %s", descriptor->label, choices);
}

/* The user's command for the name if there is one, and else the adapter of the client so named. */
static External *external_for(Externals *externals, const Descriptor *descriptor, GError **error)
{
    External *external = find_external(externals, descriptor->program);
    if (external && !external->client) {
        return external;
    }
    if (!descriptor->client) {
        complain_undefined(externals, descriptor->label, descriptor->program, error);
        return NULL;
    }
    if (!check_adapter_has(descriptor, error)) {
        return NULL;
    }
    return external ? external : add_adapter(externals, descriptor->client);
}

const AbAssignor *externals_assignor(Externals *externals, const char *name, GError **error)
{
    const Descriptor *descriptor = descriptor_of(name);
    const External *defined =
        descriptor->stand_in ? find_external(externals, descriptor->program) : NULL;
    if (descriptor->stand_in && (!defined || defined->client)) {
        return descriptor->stand_in;
    }
    return externals_real_assignor(externals, name, error);
}

const AbAssignor *externals_real_assignor(Externals *externals, const char *name, GError **error)
{
    const Descriptor *descriptor = descriptor_of(name);
    if (descriptor->built_in) {
        return descriptor->built_in;
    }
    External *external = external_for(externals, descriptor, error);
    if (!external) {
        return NULL;
    }
    for (guint i = 0; i < external->assignors->len; i++) {
        const AbAssignor *known = external->assignors->pdata[i];
        if (strcmp(known->name, name) == 0) {
            /* Another thread's set may have learnt it since. */
            program_set_protocol(known, descriptor->protocol);
            return known;
        }
    }
    const AbAssignor *assignor =
        program_assignor(external->program, name, descriptor->requested, descriptor->protocol);
    g_ptr_array_add(external->assignors, (void *)assignor);
    return assignor;
}

/* With no input, an adapter builds itself if it must, and ends. It says on stderr what it lacks. */
static bool build_adapter(const Client *client, GError **error)
{
    g_autofree char *path = adapter_path(client);
    g_autoptr(GError) cause = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, (char *[]){path, NULL}, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL,
                      NULL, NULL, &status, &cause)) {
        return fail_input(error, "cannot run the adapter for %s: %s", client->name, cause->message);
    }
    return status == 0 ||
           fail_input(
               error,
               "cannot build the adapter for %s; install %s, and let it download the client once",
               client->name, client->toolchain);
}

static bool names_java_class(const Descriptor *descriptor)
{
    const char *dot = strrchr(descriptor->requested, '.');
    return g_ascii_isupper(dot ? dot[1] : descriptor->requested[0]);
}

static bool learn_protocol(const AbAssignor *assignor, GError **error)
{
    const Descriptor *descriptor = descriptor_of(assignor->name);
    int protocol = descriptor->is_protocol_assumed && names_java_class(descriptor)
                       ? program_ask_protocol(assignor)
                       : -1;
    if (protocol < 0) {
        return true;
    }
    program_set_protocol(assignor, protocol);
    return descriptor_learn_protocol(assignor->name, protocol, error);
}

bool externals_learn_protocols(Externals *externals, GError **error)
{
    for (guint i = 0; i < externals->all->len; i++) {
        const GPtrArray *assignors = ((const External *)externals->all->pdata[i])->assignors;
        for (guint a = 0; a < assignors->len; a++) {
            if (!learn_protocol(assignors->pdata[a], error)) {
                return false;
            }
        }
    }
    return true;
}

bool externals_start(Externals *externals, GError **error)
{
    for (guint i = 0; i < externals->all->len; i++) {
        const External *external = externals->all->pdata[i];
        if (external->client && !build_adapter(external->client, error)) {
            return false;
        }
        if (external->assignors->len > 0 && !program_start(external->program, error)) {
            g_prefix_error(error, "--external %s: ", external->name);
            return false;
        }
    }
    return externals_learn_protocols(externals, error);
}
