/* `assignbench explain`: one run in the terminal. */
#include <assignbench/hash.h>
#include <stdio.h>
#include <string.h>

#include "cli/call_options.h"
#include "cli/commands.h"
#include "cli/explanation.h"
#include "cli/shipped.h"
#include "config/grid.h"
#include "config/yaml/values.h"
#include "io/csv_file.h"
#include "io/text.h"

/* The flags that stand for a config's key. */
enum {
    TOPICS,
    TOPIC_SIZE,
    TRAFFIC_SCALE,
    CONSUMERS,
    MEMBERSHIP,
    SETTINGS,
    ASSIGNOR,
    EVENT,
    CONCURRENCY,
    AXIS_FLAG_COUNT,
};

static const struct {
    Override override; /* Its text is the default. */
    const char *help;
    const char *value;
} AXIS_FLAGS[AXIS_FLAG_COUNT] = {
    [TOPICS] = {{"shapes", "--topics", NULL}, "Topics, as 3x5 or 24,24,96", "FORM"},
    [TOPIC_SIZE] = {{"topic_size", "--topic-size", NULL}, "Partitions in every topic", "N"},
    [TRAFFIC_SCALE] = {{"traffic_scale", "--traffic-scale", NULL}, "Multiply the traffic", "X"},
    [CONSUMERS] = {{"consumers", "--consumers", NULL}, "Workers when the group forms", "N"},
    [MEMBERSHIP] = {{"membership", "--membership", "dynamic"},
                    "dynamic (default) or static",
                    "KIND"},
    [SETTINGS] = {{"settings", "--settings", NULL},
                  "On the clock: a name from the config, \"default\", a file, or KEY=VALUE,...",
                  "SETTINGS"},
    [ASSIGNOR] = {{"assignors", "--assignor", NULL}, "Such as range or sticky", "NAME"},
    [EVENT] = {{"events", "--event", "start"}, "Such as crash or join:2 (default start)", "EVENT"},
    [CONCURRENCY] = {{"concurrency", "--concurrency", NULL}, "Members per worker", "N"},
};

typedef struct {
    char *axes[AXIS_FLAG_COUNT];
    char *config;
    char *shape;
    char *seed;
    char *group_id;
    gboolean is_static;
    gboolean full;
    CallOptions calls;
} ExplainFlags;

static void explain_flags_clear(ExplainFlags *flags)
{
    for (int i = 0; i < AXIS_FLAG_COUNT; i++) {
        g_free(flags->axes[i]);
    }
    g_free(flags->config);
    g_free(flags->shape);
    g_free(flags->seed);
    g_free(flags->group_id);
    call_options_clear(&flags->calls);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ExplainFlags, explain_flags_clear)

/* Text is taken as a file name is, byte for byte, so that it does not depend on the locale. */
static bool parse_flags(char **arguments, ExplainFlags *flags, GError **error)
{
    const GOptionEntry others[] = {
        {"static", 0, 0, G_OPTION_ARG_NONE, &flags->is_static, "Short for --membership static",
         NULL},
        {"seed", 0, 0, G_OPTION_ARG_FILENAME, &flags->seed, "Which draw (default 1)", "N"},
        {"config", 0, 0, G_OPTION_ARG_FILENAME, &flags->config, "Take the shape from here",
         "CONFIG"},
        {"shape", 0, 0, G_OPTION_ARG_FILENAME, &flags->shape, "Which of the config's", "NAME"},
        {"group-id", 0, 0, G_OPTION_ARG_FILENAME, &flags->group_id,
         "Also find this group's coordinator", "ID"},
        {"full", 0, 0, G_OPTION_ARG_NONE, &flags->full, "Show member ids, and cut nothing", NULL},
        CALL_OPTION_ENTRIES(flags->calls),
        EXTERNAL_OPTION(&flags->calls.externals),
        {0}};
    GOptionEntry options[AXIS_FLAG_COUNT + G_N_ELEMENTS(others)];
    for (int i = 0; i < AXIS_FLAG_COUNT; i++) {
        options[i] = (GOptionEntry){.long_name = AXIS_FLAGS[i].override.flag + strlen("--"),
                                    .arg = G_OPTION_ARG_FILENAME,
                                    .arg_data = &flags->axes[i],
                                    .description = AXIS_FLAGS[i].help,
                                    .arg_description = AXIS_FLAGS[i].value};
    }
    memcpy(options + AXIS_FLAG_COUNT, others, sizeof others);
    const Usage usage = {
        .operands = "",
        .summary = "Shows one run: who holds what before and after, and what moved. With --config\n"
                   "and a flag for each key column, it replays a row of runs.csv.",
        .example = "assignbench explain --topics 3x5 --consumers 3 --assignor range --event crash",
        .options = options};
    g_auto(GStrv) operands = parse_command_line(arguments, &usage, error);
    return operands != NULL;
}

static bool check_flags(const ExplainFlags *flags, GError **error)
{
    if (!flags->config == !flags->axes[TOPICS] || (flags->shape && !flags->config)) {
        return fail_input(error, "explain needs either --topics, as in --topics 3x5, or --config "
                                 "and --shape");
    }
    if (!flags->config && !flags->axes[CONSUMERS]) {
        return fail_input(error, "explain needs --consumers");
    }
    if (flags->is_static && flags->axes[MEMBERSHIP]) {
        return fail_input(error, "give --static or --membership, not both");
    }
    return !flags->group_id || g_utf8_validate(flags->group_id, -1, NULL) ||
           fail_input(error, "--group-id: this is not UTF-8 text");
}

/* Whether --settings picks one of the config's. */
static bool names_settings(const ExplainFlags *flags)
{
    const char *text = flags->axes[SETTINGS];
    bool is_file = text && strpbrk(text, "./") && g_file_test(text, G_FILE_TEST_EXISTS);
    return flags->config && text && *text && !strchr(text, '=') && !is_file;
}

static bool keep_named_settings(Config *config, const char *name, GError **error)
{
    Node flag = node_from_flag("--settings", name);
    g_autofree const char **names = g_new0(const char *, config->settings->len + 1);
    for (guint i = 0; i < config->settings->len; i++) {
        names[i] = g_array_index(config->settings, Settings, i).name;
        if (strcmp(names[i], name) == 0) {
            g_array_remove_range(g_array_set_size(config->settings, i + 1), 0, i);
            return true;
        }
    }
    return names[0] ? node_fail_unknown(&flag, "settings", name, names, error)
                    : node_fail(&flag, error,
                                "the config has no settings; give some, as in "
                                "--settings restart_s=20");
}

/* An empty flag is an empty column of the row being replayed, and so is no flag. */
static Config *read_config(const ExplainFlags *flags, GError **error)
{
    Override overrides[AXIS_FLAG_COUNT + 2] = {[AXIS_FLAG_COUNT] = {"seeds", "--seed", "1"}};
    for (int i = 0; i < AXIS_FLAG_COUNT; i++) {
        overrides[i] = AXIS_FLAGS[i].override;
        if (flags->axes[i] && (*flags->axes[i] || i == TOPICS)) {
            overrides[i].text = flags->axes[i];
        } else {
            overrides[i].flag = NULL;
        }
    }
    if (flags->is_static) {
        overrides[MEMBERSHIP] = (Override){"membership", "--static", "static"};
    }
    if (names_settings(flags)) {
        overrides[SETTINGS].text = NULL;
    }
    g_autoptr(Config) config = config_read_named(flags->config, overrides, error);
    Node seed = node_from_flag("--seed", flags->seed ? flags->seed : "1");
    return config && value_whole(&seed, seed.text, 0, INT64_MAX, &config->first_seed, error)
               ? g_steal_pointer(&config)
               : NULL;
}

/* Returns the config with only that shape. The name may be as runs.csv has it, guarded against
 * spreadsheets. */
static Config *keep_named_shape(Config *config, const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < config->shapes->len; i++) {
        const Shape *shape = config->shapes->pdata[i];
        if (strcmp(shape->name, name) == 0 || strcmp(shape->name, csv_plain_text(name)) == 0) {
            Config *group = (Config *)config_group(config, i);
            group->first_seed = config->first_seed;
            g_ptr_array_set_size(config->shapes, (int)i + 1);
            g_ptr_array_remove_range(config->shapes, 0, i);
            return group;
        }
        g_ptr_array_add(names, shape->name);
    }
    g_ptr_array_add(names, NULL);
    Node flag = node_from_flag("--shape", name);
    (void)node_fail_unknown(&flag, "shape", name, (const char *const *)names->pdata, error);
    return NULL;
}

static bool check_one_cell(const Config *config, GError **error)
{
    const struct {
        guint count;
        const char *flag;
    } axes[] = {
        {config->shapes->len, "--shape"},
        {config->topic_sizes->len, "--topic-size"},
        {config->traffic_scales->len, "--traffic-scale"},
        {config->consumers->len, "--consumers"},
        {config->memberships->len, "--membership"},
        {config->settings->len, "--settings"},
        {config->assignors->len, "--assignor"},
        {config->events->len, "--event"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(axes); i++) {
        if (axes[i].count > 1) {
            return fail_input(error, "explain shows one run, so it needs %s with a single value",
                              axes[i].flag);
        }
    }
    return true;
}

static void print_heading(const Family *family, const Event *event, const char *group_id)
{
    const Scenario *scenario = &family->scenario;
    g_autofree char *shape = shape_describe(scenario->shape);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s: %s", scenario->shape->name, shape);
    if (scenario->topic_size > 0) {
        g_string_append_printf(text, "; every topic resized to %d", scenario->topic_size);
    }
    g_string_append_printf(text, "\n%d %s consumer%s, %s, %s, seed %lld", scenario->consumers,
                           scenario->is_static ? "static" : "dynamic",
                           text_plural(scenario->consumers), family->spec->label, event->name,
                           (long long)scenario->seed);
    if (scenario->settings) {
        g_autofree char *changes = settings_describe(scenario->settings, scenario->settings, 1);
        g_string_append_printf(text, "\nSettings: %s", changes);
    }
    if (group_id) {
        g_string_append_printf(
            text, "\nThe coordinator of %s leads partition %d of __consumer_offsets (of %d)",
            group_id, ab_coordinator_partition(group_id, AB_DEFAULT_OFFSETS_PARTITIONS),
            AB_DEFAULT_OFFSETS_PARTITIONS);
    }
    text_print(stdout, "%s\n", text->str);
}

static void print_failure(G_GNUC_UNUSED const AbAssignor *assignor,
                          G_GNUC_UNUSED const AbCall *call, G_GNUC_UNUSED RunStatus status,
                          const char *reason, G_GNUC_UNUSED void *data)
{
    if (reason) {
        text_print(stdout, "\nThe run failed: %s\n", reason);
    }
}

static bool explain(const Config *config, const ExplainFlags *flags, GError **error)
{
    Family family = grid_family(config, 0);
    const Event *event = grid_event(config, 0);
    const char *obstacle = grid_obstacle(&family.scenario, event);
    if (obstacle) {
        return fail_input(error, "%s with %d consumer%s makes no sense: %s", event->name,
                          family.scenario.consumers, text_plural(family.scenario.consumers),
                          obstacle);
    }
    Leader leader = {.watch = print_failure};
    if (!call_options_timeout(&flags->calls, &leader.timeout_ns, error)) {
        return false;
    }
    g_autoptr(Externals) externals =
        assignor_specs_connect(config->assignors, flags->calls.externals, error);
    if (!externals || !externals_start(externals, error)) {
        return false;
    }
    print_heading(&family, event, flags->group_id);
    g_auto(Explanation) explanation = {.full = flags->full, .step_rows = event_step_rows(event)};
    Observer observer = explanation_observer(&explanation);
    ClockLog log = {.concurrency = family.scenario.concurrency, .full = flags->full};
    observer.tracer = clock_log_tracer(&log);
    g_autoptr(Simulator) simulator = simulator_new(&leader);
    assignor_spec_load(family.spec, externals, &family.scenario, simulator);
    Outcome outcome = simulator_run(simulator, event, &observer);
    if (outcome.status == RUN_OK) {
        explanation_print_figures(&outcome);
    } else {
        printf("status  %s\n", STATUS_NAMES[outcome.status]);
    }
    return true;
}

bool command_explain(char **arguments, GError **error)
{
    g_auto(ExplainFlags) flags = {0};
    if (!parse_flags(arguments, &flags, error) || !check_flags(&flags, error)) {
        return false;
    }
    g_autoptr(Config) whole = read_config(&flags, error);
    const char *name = whole && !flags.shape && whole->shapes->len == 1
                           ? ((const Shape *)whole->shapes->pdata[0])->name
                           : flags.shape;
    Config *config = whole && name ? keep_named_shape(whole, name, error) : whole;
    return config &&
           (!names_settings(&flags) || keep_named_settings(config, flags.axes[SETTINGS], error)) &&
           check_one_cell(config, error) && explain(config, &flags, error);
}
