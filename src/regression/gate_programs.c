#include "regression/gate_programs.h"

#include "config/grid.h"
#include "results/key.h"
#include "sim/events/event_name.h"

static void append_renamed_list(GString *renamed, Side side, const char *list)
{
    g_string_append(renamed, descriptor_label_in(descriptor_of(list), SIDE_NAMES[side]));
}

static void append_renamed_event(GString *renamed, Side side, const char *name)
{
    const Event *known = event_named(name);
    if (!known) {
        g_string_append(renamed, name);
        return;
    }
    Event event = *known;
    for (Phase *phase = event.phases; phase < event.phases + event.phase_count; phase++) {
        if (phase->list) {
            phase->list = descriptor_label_in(descriptor_of(phase->list), SIDE_NAMES[side]);
        }
    }
    g_string_append(renamed, event_name_of(event.phases, event.phase_count));
}

const char *side_rename(Side side, Key column, const char *text)
{
    g_autoptr(GString) renamed = g_string_new(NULL);
    if (column == KEY_ASSIGNOR) {
        append_renamed_list(renamed, side, text);
    } else if (column == KEY_EVENT) {
        append_renamed_event(renamed, side, text);
    } else {
        g_string_append(renamed, text);
    }
    return g_intern_string(renamed->str);
}

const AbAssignor *gate_programs_assignor(const GatePrograms *programs, Side side, const char *name)
{
    return externals_assignor(programs->externals, side_rename(side, KEY_ASSIGNOR, name), NULL);
}

static Config *config_for(const Config *config, Side side, GError **error)
{
    for (guint g = 0; g < config->groups->len; g++) {
        const GArray *own = config_group(config, g)->assignors;
        bool is_alike = own->len == config->assignors->len;
        for (guint i = 0; is_alike && i < own->len; i++) {
            is_alike = g_array_index(own, AssignorSpec, i).label ==
                       g_array_index(config->assignors, AssignorSpec, i).label;
        }
        if (!is_alike) {
            (void)fail_input(error, "%s: a gate needs the same assignors for every shape",
                             config->path);
            return NULL;
        }
    }
    g_autoptr(GString) assignors = g_string_new(NULL);
    g_autoptr(GString) events = g_string_new(NULL);
    for (guint i = 0; i < config->assignors->len; i++) {
        g_string_append(assignors, i ? ", " : "");
        append_renamed_list(assignors, side,
                            g_array_index(config->assignors, AssignorSpec, i).label);
    }
    for (guint i = 0; i < config->events->len; i++) {
        g_string_append(events, i ? ", " : "");
        append_renamed_event(events, side, grid_event(config, i)->name);
    }
    const Override overrides[] = {
        {"assignors", "assignors", assignors->str}, {"events", "events", events->str}, {0}};
    g_autoptr(Config) renamed = config_parse(config->path, config->text, overrides, error);
    if (renamed && (renamed->assignors->len != config->assignors->len ||
                    renamed->events->len != config->events->len)) {
        (void)fail_input(error,
                         "%s: --old and --new stand in for every program, so NAME/sticky and "
                         "sticky are one assignor here; list each once",
                         config->path);
        return NULL;
    }
    return g_steal_pointer(&renamed);
}

static bool check_command(Side side, const char *command, GError **error)
{
    g_autoptr(Program) program = program_new(command, error);
    if (!program) {
        g_prefix_error(error, "--%s: ", SIDE_NAMES[side]);
        return false;
    }
    return g_utf8_validate(command, -1, NULL) ||
           fail_input(error, "--%s: this is not UTF-8 text", SIDE_NAMES[side]);
}

static bool start_side(GatePrograms *programs, Side side, GError **error)
{
    programs->configs[side] = config_for(programs->config, side, error);
    if (!programs->configs[side]) {
        return false;
    }
    /* Any name leads to the side's program. */
    const AbAssignor *any = gate_programs_assignor(programs, side, ab_assignors()[0]->name);
    programs->by_side[side] = program_of(any);
    program_skip_warm_up(programs->by_side[side]);
    if (!program_start(programs->by_side[side], error)) {
        g_prefix_error(error, "--%s: ", SIDE_NAMES[side]);
        return false;
    }
    return assignor_specs_look_up(programs->configs[side]->assignors, programs->externals, error) &&
           externals_learn_protocols(programs->externals, error);
}

GatePrograms *gate_programs_start(const Config *config, const char *const commands[SIDE_COUNT],
                                  GError **error)
{
    g_autoptr(GatePrograms) programs = g_new0(GatePrograms, 1);
    g_auto(GStrv) definitions = g_new0(char *, SIDE_COUNT + 1);
    programs->config = config;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (!check_command(side, commands[side], error)) {
            return NULL;
        }
        programs->commands[side] = commands[side];
        definitions[side] = g_strjoin("=", SIDE_NAMES[side], commands[side], NULL);
    }
    programs->externals = externals_new(definitions, error);
    return programs->externals && start_side(programs, OLD, error) &&
                   start_side(programs, NEW, error)
               ? g_steal_pointer(&programs)
               : NULL;
}

void gate_programs_free(GatePrograms *programs)
{
    g_clear_pointer(&programs->externals, externals_free);
    g_clear_pointer(&programs->configs[OLD], config_free);
    g_clear_pointer(&programs->configs[NEW], config_free);
    g_free(programs);
}
