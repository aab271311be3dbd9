#include "regression/replay.h"

#include <string.h>

#include "io/files.h"
#include "protocol/descriptor.h"
#include "regression/gate_programs.h"
#include "results/manifest.h"
#include "sim/events/event_name.h"

static void add_word(GString *command, const char *word)
{
    g_autofree char *quoted = g_shell_quote(word);
    bool plain = g_regex_match_simple("^[A-Za-z0-9_./:=+@%-]+\\z", word, G_REGEX_RAW, 0);
    g_string_append_printf(command, "%s%s", command->len ? " " : "", plain ? word : quoted);
}

static void add_option(GString *command, const char *name, const char *value)
{
    g_autofree char *flag = g_strconcat("--", name, NULL);
    add_word(command, g_strdelimit(flag, "_", '-'));
    add_word(command, value);
}

/* A path at which the config can be read as it was. */
static char *find_config(const Origin *origin, Side side, const OutputFolder *output,
                         GError **error)
{
    bool lasting = g_file_test(origin->config_path, G_FILE_TEST_IS_REGULAR) &&
                   !g_str_has_prefix(origin->config_path, "/dev/");
    /* No encoding takes more than twice the bytes, and a BOM. */
    g_autofree char *now =
        lasting ? file_read_text(origin->config_path, 2 * strlen(origin->config_text) + 4, NULL)
                : NULL;
    if (g_strcmp0(now, origin->config_text) == 0) {
        return g_strdup(origin->config_path);
    }
    g_autofree char *name = g_strconcat(SIDE_NAMES[side], "-config.yaml", NULL);
    g_autofree char *copy = g_build_filename(output->stage, name, NULL);
    return file_write(copy, origin->config_text, error)
               ? g_build_filename(output->folder, name, NULL)
               : NULL;
}

static bool list_uses(const char *label, const char *program)
{
    const Descriptor *list = descriptor_of(label);
    for (int i = 0; i < list->strategy_count; i++) {
        if (g_strcmp0(list->strategies[i]->program, program) == 0) {
            return true;
        }
    }
    return false;
}

static bool cell_uses(const char *const key[KEY_COUNT], const char *program)
{
    const Event *event = event_named(key[KEY_EVENT]);
    for (int i = 0; event && i < event->phase_count; i++) {
        if (event->phases[i].list && list_uses(event->phases[i].list, program)) {
            return true;
        }
    }
    return list_uses(key[KEY_ASSIGNOR], program);
}

/* Defines the programs that the cell's assignors, or those that it switches to, belong to. */
static void add_programs(GString *command, const char *const key[KEY_COUNT],
                         const GPtrArray *externals)
{
    for (guint i = 0; i < externals->len; i++) {
        const Note *external = externals->pdata[i];
        if (cell_uses(key, external->name)) {
            g_autofree char *definition = g_strjoin("=", external->name, external->text, NULL);
            add_option(command, "external", definition);
        }
    }
}

static char *command_for(const Judgement *judgement, Side side, const Origin *origin,
                         const char *config, const Replaying *replaying)
{
    const char *key[KEY_COUNT];
    GString *command = g_string_new(NULL);
    add_word(command, replaying->tool);
    add_word(command, "explain");
    add_option(command, "config", config);
    for (Key k = 0; k < KEY_COUNT; k++) {
        key[k] = origin->by_side ? side_rename(side, k, judgement->key[k]) : judgement->key[k];
        if (*key[k]) {
            add_option(command, KEY_NAMES[k], key[k]);
        }
    }
    g_string_append_printf(command, " --seed %lld", (long long)judgement->worst_seed);
    if (replaying->timeout) {
        add_option(command, "timeout", replaying->timeout);
    }
    add_programs(command, key, origin->externals);
    return g_string_free(command, FALSE);
}

bool replay_add_commands(Verdicts *verdicts, const Origin origins[SIDE_COUNT],
                         const Replaying *replaying, GError **error)
{
    const Judgement *worst = verdicts_worst_run(verdicts);
    for (Side side = 0; worst && side < SIDE_COUNT; side++) {
        g_autofree char *config = find_config(&origins[side], side, replaying->output, error);
        if (!config) {
            return false;
        }
        g_autofree char *command = command_for(worst, side, &origins[side], config, replaying);
        if (!g_ptr_array_find_with_equal_func(verdicts->replays, command, g_str_equal, NULL)) {
            g_ptr_array_add(verdicts->replays, g_steal_pointer(&command));
        }
    }
    return true;
}
