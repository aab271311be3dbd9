/* `assignbench inspect`: a diagnosis of a real group, from its cluster or from pasted output. */
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/commands.h"
#include "inspect/diagnose/diagnose.h"
#include "inspect/sources/groups.h"
#include "inspect/sources/live/live.h"
#include "io/files.h"
#include "io/text.h"
#include "report/inspect/inspection_report.h"

static const double MIN_INTERVAL = 0.001;
static const double MAX_INTERVAL = 1e9;
static const double LEAST_WAIT = 30;
static const double MAX_WAIT = 240;
static const double MAX_HISTORY = 366 * 86400;

/* The strings are file names to GLib, so that they are taken as they are, whatever the locale. */
typedef struct {
    char **groups;
    char **ignored;
    char *interval;
    char *max_wait;
    char *history;
    char *bootstrap_server;
    char *command_config;
    char *save_path;
    char *config_path;
    char *loads_path;
    char *folder;
    gboolean json;
    gboolean check;
    gboolean no_charts;
    gboolean png;
    gboolean pdf;
} InspectFlags;

static void inspect_flags_clear(InspectFlags *flags)
{
    g_strfreev(flags->groups);
    g_strfreev(flags->ignored);
    g_free(flags->interval);
    g_free(flags->max_wait);
    g_free(flags->history);
    g_free(flags->bootstrap_server);
    g_free(flags->command_config);
    g_free(flags->save_path);
    g_free(flags->config_path);
    g_free(flags->loads_path);
    g_free(flags->folder);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(InspectFlags, inspect_flags_clear)

/* Leaves `seconds` as it is if the flag is not given. */
static bool parse_seconds(const char *flag, const char *text, double least, double most,
                          double *seconds, GError **error)
{
    if (!text) {
        return true;
    }
    static const char UNITS[] = "smhd";
    static const double UNIT_SECONDS[] = {1, 60, 3600, 86400};
    char *end = NULL;
    *seconds = g_ascii_strtod(text, &end);
    const char *unit = *end ? strchr(UNITS, *end) : NULL;
    *seconds *= unit ? UNIT_SECONDS[unit - UNITS] : 1;
    return (end > text && end[unit != NULL] == '\0' && *seconds >= least && *seconds <= most) ||
           fail_input(error, "%s must be %s, not \"%s\"", flag,
                      least > 1 ? "from a minute to a year, such as 12h or 7d"
                                : "a positive number of seconds, such as 60",
                      text);
}

/* --interval alone is the whole wait, and with --max-wait it is the least. */
static bool parse_waits(const InspectFlags *flags, double *interval, LiveOptions *live,
                        GError **error)
{
    *interval = NAN;
    live->max_wait = NAN;
    if (!parse_seconds("--interval", flags->interval, flags->bootstrap_server ? 0 : MIN_INTERVAL,
                       MAX_INTERVAL, interval, error) ||
        !parse_seconds("--max-wait", flags->max_wait, 0, MAX_INTERVAL, &live->max_wait, error) ||
        !parse_seconds("--history", flags->history, 60, MAX_HISTORY, &live->history, error)) {
        return false;
    }
    live->max_wait = flags->max_wait ? live->max_wait : flags->interval ? *interval : MAX_WAIT;
    live->least_wait = flags->interval ? *interval : fmin(LEAST_WAIT, live->max_wait);
    return live->least_wait <= live->max_wait ||
           fail_input(error, "--max-wait must be at least --interval");
}

static bool check_flags(const InspectFlags *flags, char **paths, GError **error)
{
    for (char **name = flags->groups; name && *name; name++) {
        if (!**name || !g_utf8_validate(*name, -1, NULL)) {
            return fail_input(error, "--group needs a name, in UTF-8");
        }
    }
    if (flags->bootstrap_server) {
        return (!*paths ||
                fail_input(error, "give either --bootstrap-server or files, not both")) &&
               (*flags->bootstrap_server ||
                fail_input(error, "--bootstrap-server needs HOST:PORT"));
    }
    const char *live_only = flags->save_path        ? "save"
                            : flags->command_config ? "command-config"
                            : flags->max_wait       ? "max-wait"
                            : flags->history        ? "history"
                                                    : NULL;
    if (live_only) {
        return fail_input(error, "--%s needs --bootstrap-server", live_only);
    }
    return *paths || fail_input(error, "inspect needs FILE... or --bootstrap-server HOST:PORT; see "
                                       "assignbench inspect --help");
}

/* An output takes the place of whatever has its name, which only a plain file survives. */
static bool check_output(const char *flag, const char *output, char **inputs, GError **error)
{
    if (!output || strcmp(output, "-") == 0) {
        return true;
    }
    for (char **input = inputs; *input; input++) {
        if (file_is_same(*input, output)) {
            return fail_input(error, "%s would overwrite the input %s", flag, *input);
        }
    }
    struct stat status;
    return lstat(output, &status) != 0 || S_ISREG(status.st_mode) ||
           fail_input(error, "%s would replace %s, which is not a plain file", flag, output);
}

/* A file that cannot be saved should be found before the wait, not after it. */
static bool check_own_file(const char *flag, const char *path, const InspectFlags *flags,
                           char **inputs, GError **error)
{
    if (!path) {
        return true;
    }
    if (strcmp(path, "-") == 0 || g_strcmp0(path, flags->config_path) == 0 ||
        g_strcmp0(flags->save_path, flags->loads_path) == 0) {
        return fail_input(error, "%s needs a file of its own", flag);
    }
    g_autoptr(PendingFile) trial =
        check_output(flag, path, inputs, error) ? pending_file_open(path, error) : NULL;
    return trial;
}

static void tell_user(const char *lines)
{
    text_print(stderr, "%s", lines);
}

static bool read_cluster(Paste *paste, const InspectFlags *flags, const LiveOptions *options,
                         GError **error)
{
    g_autofree char *text = live_take_snapshots(options, error);
    return text && (!flags->save_path || file_write(flags->save_path, text, error)) &&
           paste_read(paste, flags->bootstrap_server, text, strlen(text), error);
}

static bool read_files(Paste *paste, char **paths, GError **error)
{
    for (char **path = paths; *path; path++) {
        /* As two snapshots, it would show a group that has stopped. */
        if (path > paths && file_is_same(path[-1], *path)) {
            return fail_input(error, "%s is given twice", *path);
        }
        if (!paste_read_file(paste, *path, error)) {
            return false;
        }
    }
    return true;
}

/* A file that differs may hold the user's edits, so it is first copied to a name that is free. */
static bool save_config(const char *path, const char *config, char **backup, GError **error)
{
    g_autofree char *old = file_read_text(path, strlen(config), NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS) && g_strcmp0(old, config) != 0) {
        struct stat status;
        *backup = g_strconcat(path, ".bak", NULL);
        for (int number = 2; lstat(*backup, &status) == 0; number++) {
            g_free(*backup);
            *backup = g_strdup_printf("%s.bak%d", path, number);
        }
        if (!file_copy(path, *backup, error)) {
            return false;
        }
    }
    return file_write(path, config, error);
}

static char *stem_of(const char *path)
{
    char *stem = g_filename_display_basename(path);
    char *dot = strrchr(stem, '.');
    if (dot && dot > stem) {
        *dot = '\0';
    }
    return stem;
}

static bool save_series(const char *config_path, GHashTable *texts, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(config_path);
    GHashTableIter each;
    gpointer name = NULL;
    gpointer text = NULL;
    for (g_hash_table_iter_init(&each, texts); g_hash_table_iter_next(&each, &name, &text);) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *backup = NULL;
        if (!check_output("--write-config", path, (char *[]){NULL}, error) ||
            !save_config(path, text, &backup, error)) {
            return false;
        }
    }
    return true;
}

static void say_what_is_next(const Diagnosis *diagnosis, const char *config_path,
                             const char *backup)
{
    fflush(stdout);
    text_print(stderr, "\nWrote %s, for assignbench run. Its comments say what it assumes.\n",
               config_path);
    if (backup) {
        text_print(stderr, "The file that was there differed, and is kept as %s.\n", backup);
    }
    if (real_group_is_only_logged(diagnosis->group)) {
        return;
    }
    bool has_traffic = diagnosis->group->produced > 0 || diagnosis->group->history.steps > 0;
    if (!has_traffic || !diagnosis_has_throughput(diagnosis)) {
        fprintf(stderr, "For a number of consumers, first fill in its %sthroughput.\n",
                has_traffic ? "" : "traffic and ");
    } else {
        fputs("It allows for a lost pod and for deploys, so run may advise more than the plan "
              "above.\n",
              stderr);
    }
}

static bool write_results(const GPtrArray *diagnoses, bool json, const char *config_path,
                          GError **error)
{
    g_autofree char *stem =
        config_path && strcmp(config_path, "-") != 0 ? stem_of(config_path) : NULL;
    g_autoptr(GHashTable) texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree char *config =
        config_path ? diagnoses_to_config(diagnoses, &(SeriesFiles){stem, texts}, error) : NULL;
    if (config_path && !config) {
        return false;
    }
    if (config && strcmp(config_path, "-") == 0) {
        fputs(config, stdout);
        return true;
    }
    g_autofree char *backup = NULL;
    if (config && (!save_series(config_path, texts, error) ||
                   !save_config(config_path, config, &backup, error))) {
        return false;
    }
    (json ? diagnoses_print_json : diagnoses_print)(diagnoses, stdout);
    if (config) {
        say_what_is_next(diagnoses->pdata[0], config_path, backup);
    }
    return true;
}

/* The paths go to stderr, so that stdout holds only the diagnosis, in whichever form. */
static bool write_folder(const GPtrArray *diagnoses, const InspectFlags *flags, GError **error)
{
    ReportOptions options = {flags->no_charts, flags->png, .pdf = flags->pdf};
    fflush(stdout);
    return !flags->folder ||
           diagnoses_write_folder(diagnoses, flags->folder, &options, stderr, error);
}

static bool write_loads(const GPtrArray *diagnoses, const char *path, GError **error)
{
    g_autofree char *loads = path ? diagnoses_to_loads(diagnoses, error) : NULL;
    return !path || (loads && file_write(path, loads, error));
}

static bool check_health(const GPtrArray *diagnoses, bool lacks_groups, GError **error)
{
    guint problems = diagnoses_count_problems(diagnoses);
    if (problems > 0) {
        g_set_error(error, FAULT_DOMAIN, FAULT_REGRESSION, "%u group%s a problem", problems,
                    problems == 1 ? " has" : "s have");
    }
    return problems == 0 &&
           (!lacks_groups ||
            fail_unfinished(error, "a broker did not list its groups, so those were not checked"));
}

static GStrv parse_flags(char **arguments, InspectFlags *flags, GError **error)
{
    const GOptionEntry options[] = {
        {"bootstrap-server", 0, 0, G_OPTION_ARG_FILENAME, &flags->bootstrap_server,
         "Read the groups from this cluster", "HOST:PORT"},
        {"command-config", 0, 0, G_OPTION_ARG_FILENAME, &flags->command_config,
         "Properties for TLS and SASL, librdkafka's or Java's", "FILE"},
        {"group", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->groups,
         "Only this group (repeatable); also names one whose output does not", "NAME"},
        {"interval", 0, 0, G_OPTION_ARG_STRING, &flags->interval,
         "The time between pasted snapshots; live, watch this long (0 looks once)", "SECONDS"},
        {"max-wait", 0, 0, G_OPTION_ARG_STRING, &flags->max_wait,
         "Watch a group whose cause is not plain for up to this long (default 240)", "SECONDS"},
        {"history", 0, 0, G_OPTION_ARG_STRING, &flags->history,
         "Rebuild the traffic of the last 12h, 7d or the like", "TIME"},
        {"ignore", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->ignored,
         "Leave out groups whose names match, as in 'console-*' (repeatable)", "GLOB"},
        {"save", 0, 0, G_OPTION_ARG_FILENAME, &flags->save_path,
         "Keep what was read from the cluster, to inspect it again", "FILE"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &flags->json, "Print JSON for scripts", NULL},
        {"write-config", 0, 0, G_OPTION_ARG_FILENAME, &flags->config_path,
         "Write a sweep of this group, for run; - is stdout", "FILE"},
        {"write-loads", 0, 0, G_OPTION_ARG_FILENAME, &flags->loads_path,
         "Write each partition's load, for the weighted assignor", "FILE"},
        {"check", 0, 0, G_OPTION_ARG_NONE, &flags->check, "Exit 1 if a group has a problem", NULL},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &flags->folder,
         "Also write a page, a CSV and charts here", "DIR"},
        CHART_OPTION_ENTRIES(flags->no_charts, flags->png, flags->pdf),
        {0},
    };
    const Usage usage = {
        .operands = "[FILE...]",
        .max_operands = G_MAXINT,
        .summary =
            "Diagnoses consumer groups, from a cluster, which it only reads, or from files:\n"
            "the output of kafka-consumer-groups --describe or rpk, an exporter's metrics,\n"
            "what --save wrote, or the logs of brokers and consumers. Name older\n"
            "tables first; - is stdin.\n"
            "See docs/inspect.md.",
        .example = "assignbench inspect --bootstrap-server localhost:9092 --group checkout",
        .options = options,
    };
    return parse_command_line(arguments, &usage, error);
}

static GPtrArray *read_groups(const InspectFlags *flags, char **paths, bool *lacks_groups,
                              GError **error)
{
    InspectOptions wanted = {.groups = flags->groups, .ignored = flags->ignored};
    LiveOptions live = {flags->bootstrap_server, flags->command_config,       flags->groups,
                        flags->ignored,          .to_watch = groups_to_watch, .tell = tell_user};
    char **inputs = flags->bootstrap_server ? (char *[]){flags->command_config, NULL} : paths;
    if (!check_flags(flags, paths, error) || !parse_waits(flags, &wanted.interval, &live, error) ||
        !check_output("--write-config", flags->config_path, inputs, error) ||
        !check_own_file("--save", flags->save_path, flags, inputs, error) ||
        !check_own_file("--write-loads", flags->loads_path, flags, inputs, error)) {
        return NULL;
    }
    g_autoptr(Paste) paste = paste_new();
    bool read = flags->bootstrap_server ? read_cluster(paste, flags, &live, error)
                                        : read_files(paste, paths, error);
    *lacks_groups = paste->lacks_groups && !flags->groups;
    return read ? paste_groups(paste, &wanted, error) : NULL;
}

bool command_inspect(char **arguments, GError **error)
{
    g_auto(InspectFlags) flags = {0};
    g_auto(GStrv) paths = parse_flags(arguments, &flags, error);
    bool lacks_groups = false;
    g_autoptr(GPtrArray) groups = paths ? read_groups(&flags, paths, &lacks_groups, error) : NULL;
    g_autoptr(GPtrArray) diagnoses = groups ? diagnose_groups(groups, error) : NULL;
    return diagnoses && write_loads(diagnoses, flags.loads_path, error) &&
           write_results(diagnoses, flags.json, flags.config_path, error) &&
           write_folder(diagnoses, &flags, error) &&
           (!flags.check || check_health(diagnoses, lacks_groups, error));
}
