/* `assignbench hunt`: the smallest requests on which an assignor goes wrong. */
#include "hunt/hunt.h"

#include <math.h>
#include <string.h>

#include "cli/call_options.h"
#include "cli/commands.h"
#include "config/yaml/values.h"
#include "hunt/story.h"
#include "io/files.h"
#include "io/junit.h"
#include "io/text.h"
#include "protocol/externals.h"
#include "report/hunt/hunt_report.h"
#include "results/output_folder.h"

#define MAX_SEED 999999999999999
#define MAX_SECONDS 1e6

enum {
    MAX_GIVEN_BYTES = 256 << 20,
};

typedef struct {
    char *against;
    char *from;
    char *seconds;
    char *groups;
    char *seed;
    char *without;
    GStrv required;
    char *folder;
    CallOptions calls;
} HuntFlags;

static void hunt_flags_clear(HuntFlags *flags)
{
    g_free(flags->against);
    g_free(flags->from);
    g_free(flags->seconds);
    g_free(flags->groups);
    g_free(flags->seed);
    g_free(flags->without);
    g_strfreev(flags->required);
    g_free(flags->folder);
    call_options_clear(&flags->calls);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HuntFlags, hunt_flags_clear)

static GStrv parse_flags(char **arguments, HuntFlags *flags, GError **error)
{
    const GOptionEntry options[] = {
        EXTERNAL_OPTION(&flags->calls.externals),
        {"against", 0, 0, G_OPTION_ARG_STRING, &flags->against,
         "Also look for owners that differ from this assignor's", "ASSIGNOR"},
        {"from", 0, 0, G_OPTION_ARG_FILENAME, &flags->from,
         "Shrink the requests in this file, and search no further", "FILE"},
        {"seconds", 0, 0, G_OPTION_ARG_STRING, &flags->seconds, "Search for this long (default 30)",
         "SECONDS"},
        {"groups", 0, 0, G_OPTION_ARG_STRING, &flags->groups,
         "Search this many groups, however long it takes", "N"},
        {"seed", 0, 0, G_OPTION_ARG_STRING, &flags->seed, "Choose the random groups (default 1)",
         "N"},
        {"without", 0, 0, G_OPTION_ARG_STRING, &flags->without,
         "Leave out any of static,racks,mixed,empty,stale,partial,large", "LIST"},
        {"require", 0, 0, G_OPTION_ARG_STRING_ARRAY, &flags->required,
         "Also require any of balanced,stable,inherits", "LIST"},
        {"timeout", 0, 0, G_OPTION_ARG_STRING, &flags->calls.timeout,
         "A call that takes this long hangs (default 2)", "SECONDS"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &flags->folder,
         "Where the requests go (default out/hunt)", "DIR"},
        {0},
    };
    const Usage usage = {
        .operands = "ASSIGNOR",
        .min_operands = 1,
        .max_operands = 1,
        .summary =
            "Searches random groups for crashes, hangs, invalid answers and other faults of an\n"
            "assignor, and shrinks each to a minimal request. Exits 1 if it finds a fault or\n"
            "a difference. See docs/external.md.",
        .example = "assignbench hunt librdkafka/cooperative-sticky",
        .options = options,
    };
    return parse_command_line(arguments, &usage, error);
}

static bool remove_twist(const Node *node, const char *text, void *twists, GError **error)
{
    /* In the order of the twists' bits. */
    static const char *const NAMES[] = {"static", "racks",   "mixed", "empty",
                                        "stale",  "partial", "large", NULL};
    int bit = 0;
    bool known = value_choice(node, text, "feature", NAMES, &bit, error);
    *(unsigned *)twists &= ~(1U << bit);
    return known;
}

static bool add_property(const Node *node, const char *text, void *required, GError **error)
{
    /* In the order of their symptoms. */
    static const char *const NAMES[] = {"balanced", "stable", "inherits", NULL};
    int nth = 0;
    bool known = value_choice(node, text, "property", NAMES, &nth, error);
    *(unsigned *)required |= SYMPTOM_BIT(SYMPTOM_UNBALANCED + nth);
    return known;
}

static bool read_required(GStrv lists, unsigned *required, GError **error)
{
    for (char **list = lists; list && *list; list++) {
        Node flag = node_from_flag("--require", *list);
        if (!value_each(&flag, add_property, required, error)) {
            return false;
        }
    }
    return true;
}

static bool choose_limits(HuntFlags *flags, HuntPlan *plan, GError **error)
{
    if (flags->from && (flags->without || flags->groups)) {
        return fail_input(error,
                          "--without and --groups choose random groups, which --from replaces");
    }
    Node seconds = node_from_flag("--seconds", flags->seconds ? flags->seconds : "30");
    Node groups = node_from_flag("--groups", flags->groups);
    Node seed = node_from_flag("--seed", flags->seed ? flags->seed : "1");
    Node without = node_from_flag("--without", flags->without);
    flags->calls.timeout = flags->calls.timeout ? flags->calls.timeout : g_strdup("2");
    double search_s = 0;
    int64_t number = 0;
    *plan = (HuntPlan){.twists = ALL_TWISTS, .max_groups = INT64_MAX};
    bool read = value_positive(&seconds, seconds.text, MAX_SECONDS, &search_s, error) &&
                value_whole(&seed, seed.text, 0, MAX_SEED, &number, error) &&
                (!flags->groups ||
                 value_whole(&groups, groups.text, 1, INT32_MAX, &plan->max_groups, error)) &&
                (!flags->without || value_each(&without, remove_twist, &plan->twists, error)) &&
                read_required(flags->required, &plan->required, error) &&
                call_options_timeout(&flags->calls, &plan->timeout_ns, error);
    plan->seed = number;
    plan->search_ns = llround((flags->groups && !flags->seconds ? MAX_SECONDS : search_s) * 1e9);
    return read;
}

static bool choose_subject(const char *name, Externals *externals, HuntPlan *plan, Subject *subject,
                           GError **error)
{
    const Descriptor *descriptor = descriptor_parse(name, error);
    if (!descriptor) {
        return false;
    }
    if (descriptor->strategy_count > 1) {
        return fail_input(error, "%s is a list; hunt one of its assignors at a time",
                          descriptor->label);
    }
    plan->twists |= descriptor->traits & TRAIT_WANTS_LOADS ? TWIST_LOADS : 0;
    subject->assignor = externals_real_assignor(externals, descriptor->label, error);
    subject->program = subject->assignor ? program_of(subject->assignor) : NULL;
    if (subject->program) {
        program_skip_warm_up(subject->program);
    }
    /* Under KIP-848 the coordinator keeps the assignment, so no member brings an old one. */
    if (descriptor->protocol == AB_KIP848) {
        plan->twists &= ~TWIST_STALE;
    }
    return subject->assignor != NULL;
}

static Specimen *read_request(const char *line, unsigned twists, GError **error)
{
    Request *request = request_parse_group(line, strlen(line), error);
    g_autoptr(Specimen) specimen = request ? specimen_of_request(request) : NULL;
    if (specimen && (specimen->group->member_count == 0 || specimen->group->partition_count == 0)) {
        (void)fail_input(
            error, "the group has no members or no partitions, so there is nothing to shrink");
        return NULL;
    }
    if (specimen && !story_could_tell(specimen, twists)) {
        (void)fail_input(error,
                         "two members claim one partition, which cannot happen under KIP-848");
        return NULL;
    }
    return g_steal_pointer(&specimen);
}

static GPtrArray *read_given(const char *path, unsigned twists, GError **error)
{
    g_autofree char *text = file_read_text(path, MAX_GIVEN_BYTES, error);
    if (!text) {
        return NULL;
    }
    g_autoptr(GPtrArray) given = g_ptr_array_new_with_free_func((GDestroyNotify)specimen_unref);
    /* A request that was laid out for reading, as jq does, has its first brace on a line alone. */
    bool is_laid_out = g_regex_match_simple("\\A\\s*\\{[ \\t]*[\\r\\n]", text, 0, 0);
    g_auto(GStrv) lines = g_strsplit(text, "\n", is_laid_out ? 1 : -1);
    for (int i = 0; lines[i]; i++) {
        if (!*g_strstrip(lines[i])) {
            continue;
        }
        Specimen *specimen = read_request(lines[i], twists, error);
        if (!specimen) {
            g_prefix_error(error, "%s:%d: ", path, i + 1);
            return NULL;
        }
        g_ptr_array_add(given, specimen);
    }
    if (given->len == 0) {
        (void)fail_input(error, "%s holds no request", path);
        return NULL;
    }
    return g_steal_pointer(&given);
}

/* Publishing would otherwise take the place of a sweep's results, or of the gate's. A hunt through
 * given requests says nothing of the faults that an earlier one saved, so it leaves them. */
static OutputFolder *open_folder(const char *folder, const char *from, GError **error)
{
    g_autoptr(OutputFolder) output =
        output_folder_open(folder, from ? OUTPUT_REPORT : OUTPUT_WHOLE, error);
    if (output && g_hash_table_size(output->ledger) > 0 &&
        !g_hash_table_contains(output->ledger, "hunt.json")) {
        (void)fail_input(error, "%s holds another command's results; give -o another folder",
                         folder);
        return NULL;
    }
    /* A hunt that cannot finish must not leave an earlier one's pass for CI to read. */
    return output && output_folder_withdraw(output, JUNIT_NAME, error) ? g_steal_pointer(&output)
                                                                       : NULL;
}

static bool hunt_into(const char *folder, const char *from, const HuntPlan *plan, GError **error)
{
    g_autoptr(OutputFolder) output = open_folder(folder, from, error);
    g_autoptr(Hunt) hunt = output ? hunt_run(plan, error) : NULL;
    if (!hunt) {
        return false;
    }
    output->input = from;
    hunt_print(hunt, plan, folder, stdout);
    if (!hunt_write(hunt, plan, output->stage, error) || !output_folder_publish(output, error)) {
        return false;
    }
    if (hunt->faults > 0) {
        g_set_error(error, FAULT_DOMAIN, FAULT_REGRESSION, "saved %d failing request%s in %s",
                    hunt->faults, text_plural(hunt->faults), folder);
    }
    return hunt->faults == 0;
}

bool command_hunt(char **arguments, GError **error)
{
    g_auto(HuntFlags) flags = {0};
    g_auto(GStrv) operands = parse_flags(arguments, &flags, error);
    HuntPlan plan;
    g_autoptr(Externals) externals = operands && choose_limits(&flags, &plan, error)
                                         ? externals_new(flags.calls.externals, error)
                                         : NULL;
    if (!externals || !choose_subject(operands[0], externals, &plan, &plan.subject, error) ||
        (flags.against && !choose_subject(flags.against, externals, &plan, &plan.rival, error))) {
        return false;
    }
    /* A client's assignor against itself checks the built-in that stands in for it in sweeps. */
    const AbAssignor *stand_in = descriptor_of(plan.subject.assignor->name)->stand_in;
    AbAssignor renamed;
    if (stand_in && plan.rival.assignor == plan.subject.assignor) {
        renamed = *stand_in;
        renamed.name = "its stand-in";
        plan.rival = (Subject){.assignor = &renamed};
    }
    g_autoptr(GPtrArray) given = flags.from ? read_given(flags.from, plan.twists, error) : NULL;
    plan.given = given;
    return (!flags.from || given) && externals_start(externals, error) &&
           hunt_into(flags.folder ? flags.folder : "out/hunt", flags.from, &plan, error);
}
