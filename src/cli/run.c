/* `assignbench run`: from a config to results, charts and a report. */
#include "cli/call_options.h"
#include "cli/commands.h"
#include "cli/run_notices.h"
#include "cli/shipped.h"
#include "cli/stages.h"
#include "config/yaml/values.h"
#include "io/text.h"
#include "results/folder.h"
#include "sweep/shard.h"
#include "sweep/sweep_folder.h"
#include "sweep/traffic_record.h"

enum {
    MAX_JOBS = 1024,
};

typedef struct {
    char *folder;
    char *jobs;
    char *label;
    char *shard;
    gboolean resume;
    gboolean dry_run;
    gboolean timing;
    ReportFlags charts;
    ReportOptions report;
    CallOptions calls;
} RunFlags;

static void run_flags_clear(RunFlags *flags)
{
    g_free(flags->folder);
    g_free(flags->jobs);
    g_free(flags->label);
    g_free(flags->shard);
    call_options_clear(&flags->calls);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunFlags, run_flags_clear)

static GStrv parse_flags(char **arguments, RunFlags *flags, GError **error)
{
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &flags->folder,
         "Where the results go (default out/NAME, for NAME.yaml)", "DIR"},
        {"jobs", 'j', 0, G_OPTION_ARG_STRING, &flags->jobs, "Threads (default: every core)", "N"},
        {"dry-run", 0, 0, G_OPTION_ARG_NONE, &flags->dry_run, "Check the config and count its runs",
         NULL},
        {"resume", 0, 0, G_OPTION_ARG_NONE, &flags->resume, "Carry on where a run was stopped",
         NULL},
        {"shard", 0, 0, G_OPTION_ARG_STRING, &flags->shard,
         "Run the Ith of N equal parts, for merge to join", "I/N"},
        {"timing", 0, 0, G_OPTION_ARG_NONE, &flags->timing,
         "For runtime studies: one job, with warm-up and repeats", NULL},
        {"label", 0, 0, G_OPTION_ARG_FILENAME, &flags->label,
         "Name these results, as with a commit", "TEXT"},
        CALL_OPTION_ENTRIES(flags->calls),
        EXTERNAL_OPTION(&flags->calls.externals),
        REPORT_OPTION_ENTRIES(flags->charts),
        {0}};
    const Usage usage = {.operands = "CONFIG",
                         .min_operands = 1,
                         .max_operands = 1,
                         .summary = "Runs a sweep, and writes its results, charts and report.",
                         .example = "assignbench run quickstart -o out/first",
                         .options = options};
    return parse_command_line(arguments, &usage, error);
}

static bool choose_options(const RunFlags *flags, SweepOptions *options, GError **error)
{
    *options = (SweepOptions){.jobs = flags->timing ? 1 : (int)g_get_num_processors(),
                              .careful_timing = flags->timing};
    Node jobs = node_from_flag("--jobs", flags->jobs);
    if (flags->jobs && !value_count(&jobs, jobs.text, MAX_JOBS, &options->jobs, error)) {
        return false;
    }
    if (flags->timing && options->jobs > 1) {
        return fail_input(error, "--timing times each call alone, so it cannot have --jobs %d",
                          options->jobs);
    }
    if (flags->shard && !shard_parse(flags->shard, &options->shard, error)) {
        return false;
    }
    return call_options_timeout(&flags->calls, &options->timeout_ns, error);
}

/* A set of programs per job. The first job's start now, so that a bad command is refused before
 * anything is written; the others start when they are needed. */
static GPtrArray *connect_jobs(const Config *config, const RunFlags *flags, int jobs,
                               GError **error)
{
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func((GDestroyNotify)externals_free);
    for (int job = 0; job < jobs; job++) {
        Externals *set = assignor_specs_connect(config->assignors, flags->calls.externals, error);
        if (!set) {
            return NULL;
        }
        g_ptr_array_add(sets, set);
    }
    return flags->dry_run || externals_start(sets->pdata[0], error) ? g_steal_pointer(&sets) : NULL;
}

static Manifest *describe_sweep(const Config *config, const RunFlags *flags,
                                const SweepOptions *options)
{
    Manifest *manifest = manifest_new();
    manifest->title = g_strdup(config->title);
    manifest->label = g_utf8_make_valid(flags->label ? flags->label : "", -1);
    manifest->config_path = g_utf8_make_valid(config->path, -1);
    manifest->config = g_strdup(config->text);
    manifest->client = config->client;
    manifest->current = config->current;
    manifest->jobs = options->jobs;
    manifest->timeout_s = (double)options->timeout_ns / 1e9;
    manifest->shard = options->shard;
    manifest->timing = g_strdup(options->careful_timing ? "alone" : "sweep");
    for (guint i = 0; i < config->assignors->len; i++) {
        const char *label = g_array_index(config->assignors, AssignorSpec, i).label;
        g_ptr_array_add(manifest->assignors, (void *)descriptor_of(label));
    }
    for (guint i = 0; i < config->shapes->len; i++) {
        const Shape *shape = config->shapes->pdata[i];
        g_autofree char *description = shape_describe(shape);
        notes_add(manifest->shapes, shape->name, description);
    }
    for (guint i = 0; i < config->settings->len; i++) {
        const Settings *settings = &g_array_index(config->settings, Settings, i);
        g_autofree char *description = settings_describe(
            settings, (const Settings *)config->settings->data, config->settings->len);
        notes_add(manifest->settings, settings->name, description);
    }
    for (char **definition = flags->calls.externals; definition && *definition; definition++) {
        g_auto(GStrv) parts = g_strsplit(*definition, "=", 2);
        notes_add(manifest->externals, parts[0], parts[1]);
    }
    traffic_record(config, manifest);
    return manifest;
}

static void print_census(const Config *config, const Census *census, Shard shard)
{
    printf("%lld run%s: %lld cell%s of %lld seed%s; %lld skipped\n", (long long)census->runs,
           text_plural((double)census->runs), (long long)census->cells,
           text_plural((double)census->cells), (long long)config->seed_count,
           text_plural((double)config->seed_count), (long long)census->skipped_cells);
    if (census->step_rows > 0) {
        printf("%lld rows in " CHURN_NAME ", one for each step\n", (long long)census->step_rows);
    }
    if (shard.count > 0) {
        Census part = *census;
        shard_census(config, shard, &part);
        printf("shard %d/%d: %lld run%s, %.1f%% of the cost\n", shard.index, shard.count,
               (long long)part.runs, text_plural((double)part.runs),
               100 * part.cost / census->cost);
    }
}

static char *choose_folder(const RunFlags *flags, const Config *config, Shard shard)
{
    g_autofree char *name = config_name(config);
    g_autofree char *part = shard.count > 0 ? g_strdup_printf("shard-%d", shard.index) : NULL;
    return flags->folder ? g_strdup(flags->folder) : g_build_filename("out", name, part, NULL);
}

/* A shard gets no report, which would pass a part off as the whole. */
static bool publish_shard(OutputFolder *output, Shard shard, GError **error)
{
    if (!output_folder_publish(output, error)) {
        return false;
    }
    text_print(stdout, "%s holds shard %d/%d; assignbench merge joins the shards\n", output->folder,
               shard.index, shard.count);
    return true;
}

static bool sweep_into(OutputFolder *output, const RunFlags *flags, const Config *config,
                       Census census, const SweepOptions *options, Manifest *manifest,
                       GError **error)
{
    bool finished = false;
    if (!sweep_folder_begin(output, manifest, flags->resume, &finished, error)) {
        return false;
    }
    if (finished) {
        text_print(stderr, "assignbench: %s is finished already; there is nothing to resume\n",
                   output->folder);
        return true;
    }
    if (options->shard.count > 0) {
        shard_census(config, options->shard, &census);
    }
    int64_t counts[RUN_STATUS_COUNT] = {0};
    advise_on_interrupt(true);
    bool done = sweep_folder_fill(output, manifest, config, &census, options, counts, error) &&
                (options->shard.index > 1 || stage_advise(config, options, output->stage, error)) &&
                sweep_folder_seal(output, manifest, error) &&
                (options->shard.count > 0 ? publish_shard(output, options->shard, error)
                                          : stage_review_and_report(output->stage, output,
                                                                    &flags->report, stdout, error));
    advise_on_interrupt(false);
    if (done) {
        print_failures(counts);
    } else if ((*error)->code == FAULT_UNFINISHED) {
        g_autoptr(GError) cause = g_steal_pointer(error);
        return fail_unfinished(error, "%s; " RESUME_ADVICE, cause->message);
    }
    return done;
}

bool command_run(char **arguments, GError **error)
{
    g_auto(RunFlags) flags = {0};
    g_auto(GStrv) operands = parse_flags(arguments, &flags, error);
    SweepOptions options;
    g_autoptr(Config) config = operands && report_flags_read(&flags.charts, &flags.report, error) &&
                                       choose_options(&flags, &options, error)
                                   ? config_read_named(operands[0], NULL, error)
                                   : NULL;
    if (config && options.careful_timing) {
        programs_announce_timing();
    }
    g_autoptr(GPtrArray) externals =
        config ? connect_jobs(config, &flags, options.jobs, error) : NULL;
    if (!externals) {
        return false;
    }
    options.externals = externals;
    g_autoptr(Manifest) manifest = describe_sweep(config, &flags, &options);
    Census census = grid_census(config, manifest->skipped);
    manifest->runs = census.runs;
    manifest->cells = census.cells;
    print_skipped(manifest->skipped);
    print_missing_for_capacity(config);
    if (census.runs == 0) {
        return fail_input(error, "%s: every cell is skipped, so there is nothing to run",
                          config->path);
    }
    if (flags.dry_run) {
        print_census(config, &census, options.shard);
        return true;
    }
    g_autofree char *folder = choose_folder(&flags, config, options.shard);
    g_autoptr(OutputFolder) output = results_folder_open(folder, OUTPUT_SWEEP, error);
    if (output) {
        output->input = config->path;
    }
    return output && sweep_into(output, &flags, config, census, &options, manifest, error);
}
