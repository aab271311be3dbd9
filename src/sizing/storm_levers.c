#include "sizing/storm_levers.h"

#include <math.h>

#include "protocol/client_choice.h"
#include "sim/events/event_name.h"

/* A static member must be back within its session, even on a slow day. */
#define SESSIONS_PER_RESTART 1.5
#define EFFORT_OF_A_NOTCH 0.02
#define EFFORT_OF_MORE_SURGE 0.6 /* It takes room in the cluster. */
#define DISCOUNT_IF_LISTED 0.75

enum {
    MOST_NOTCHES = 6,
};

/* The values are in the units of Settings, mildest first, and end at the first 0. */
static const struct {
    double effort;
    const char *key;
    double values[MOST_NOTCHES + 1];
} LEVERS[LEVER_COUNT] = {
    [LEVER_LISTED_SETTINGS] = {0.9, NULL, {0}},
    [LEVER_LONGER_SESSION] = {1, "session.timeout.ms", {45, 60, 120, 300, 600, 1800}},
    [LEVER_SHORTER_SESSION] = {2.5, "session.timeout.ms", {20, 10}},
    [LEVER_HEARTBEAT] = {1.6, "heartbeat.interval.ms", {1}},
    [LEVER_POLL_INTERVAL] = {1.4, "max.poll.interval.ms", {120, 300, 600, 1200, 3600}},
    [LEVER_POLL_RECORDS] = {1.2, "max.poll.records", {100, 20, 5, 1}},
    [LEVER_METADATA] = {1, "metadata.max.age.ms", {30}},
    [LEVER_GRACE] = {1, "grace_s", {60, 120, 300, 600, 1800}},
    [LEVER_MIN_READY] = {1, "min_ready_s", {30, 60, 120, 300}},
    [LEVER_SURGE] = {1.4, NULL, {25, 50, 100}},
    [LEVER_STATIC] = {3, NULL, {1}},
    [LEVER_ASSIGNOR] = {4, NULL, {0}},
};

static bool surges(const Phase *phase)
{
    return phase->kind == EVENT_ROLLOUT || phase->kind == EVENT_SURGE_RESTART;
}

static const Phase *last_phase(const Event *event)
{
    return &event->phases[event->phase_count - 1];
}

static bool is_listed(const LeverBoard *board, const AssignorSpec *spec)
{
    const GArray *listed = board->search->config->assignors;
    bool found = false;
    for (guint i = 0; i < listed->len; i++) {
        found |= g_array_index(listed, AssignorSpec, i).label == spec->label;
    }
    return found;
}

/* Unless the config says otherwise, topics that today's assignor keeps together may be joined. */
static bool may_move_to(const LeverBoard *board, const Descriptor *choice)
{
    const Descriptor *today = descriptor_of(board->today.spec->label);
    const Config *config = board->search->config;
    bool may_join = config->joins == JOINS_TRUE ||
                    (config->joins == JOINS_UNSAID && shape_topic_count(board->today.shape) > 1 &&
                     (today->traits & TRAIT_COPARTITIONS));
    g_autofree char *selection = client_selection(board->search->client, choice);
    return selection && choice != today && choice->protocol > today->protocol &&
           !is_plug_in(choice->label) && (!may_join || (choice->traits & TRAIT_COPARTITIONS));
}

/* Besides the config's own, only those that need no client's toolchain to run. */
static void list_assignors(LeverBoard *board)
{
    const GArray *listed = board->search->config->assignors;
    for (guint i = 0; i < listed->len; i++) {
        const Descriptor *choice = descriptor_of(g_array_index(listed, AssignorSpec, i).label);
        if (may_move_to(board, choice)) {
            assignor_specs_add(board->assignors, choice);
        }
    }
    g_autoptr(GPtrArray) choices = client_choices(board->search->client);
    for (guint i = 0; i < choices->len; i++) {
        const Descriptor *choice = choices->pdata[i];
        if (choice->built_in && may_move_to(board, choice)) {
            assignor_specs_add(board->assignors, choice);
        }
    }
}

LeverBoard lever_board_open(Search *search, Setup today, const GArray *events)
{
    LeverBoard board = {.search = search,
                        .today = today,
                        .assignors = g_array_new(FALSE, FALSE, sizeof(AssignorSpec))};
    list_assignors(&board);
    for (guint e = 0; e < events->len; e++) {
        const Event *event = &g_array_index(events, Event, e);
        board.has_crashes |=
            event_has(event, EVENT_CRASH) || event_has(event, EVENT_CRASH_RESTART) ||
            event_has(event, EVENT_CRASH_LOOP) || event_has(event, EVENT_ZONE_LOSS);
        board.has_growth |=
            event_has(event, EVENT_ADD_PARTITIONS) || event_has(event, EVENT_ADD_TOPIC);
        board.has_deploy |= event_is_deploy(event);
        board.has_surge |= surges(last_phase(event));
    }
    return board;
}

void lever_board_close(LeverBoard *board)
{
    g_array_unref(board->assignors);
}

int lever_reach(const LeverBoard *board, Lever lever)
{
    int notches = 0;
    while (LEVERS[lever].values[notches] > 0) {
        notches++;
    }
    return lever == LEVER_ASSIGNOR          ? (int)board->assignors->len
           : lever == LEVER_LISTED_SETTINGS ? (int)board->search->config->settings->len
                                            : notches;
}

static double *field_of(Settings *settings, Lever lever)
{
    return G_STRUCT_MEMBER_P(settings, setting_named(LEVERS[lever].key)->offset);
}

static const AssignorSpec *spec_at(const LeverBoard *board, Levers levers)
{
    int position = levers.at[LEVER_ASSIGNOR];
    return position > 0 ? &g_array_index(board->assignors, AssignorSpec, position - 1)
                        : board->today.spec;
}

static bool is_classic(const LeverBoard *board, Levers levers)
{
    return descriptor_of(spec_at(board, levers)->label)->protocol != AB_KIP848;
}

static Settings settings_at(const LeverBoard *board, Levers levers)
{
    int listed = levers.at[LEVER_LISTED_SETTINGS];
    Settings settings = listed > 0
                            ? g_array_index(board->search->config->settings, Settings, listed - 1)
                            : *board->today.settings;
    for (Lever lever = 0; lever < LEVER_COUNT; lever++) {
        if (levers.at[lever] > 0 && LEVERS[lever].key) {
            *field_of(&settings, lever) = LEVERS[lever].values[levers.at[lever] - 1];
        }
    }
    const double *longer = LEVERS[LEVER_LONGER_SESSION].values;
    for (; levers.at[LEVER_STATIC] && is_classic(board, levers) && *longer > 0 &&
           settings.classic.session < SESSIONS_PER_RESTART * settings.restart;
         longer++) {
        settings.classic.session = fmax(settings.classic.session, *longer);
    }
    settings_fit_client(&settings);
    return settings;
}

static bool bears_on(const LeverBoard *board, Levers levers, Lever lever, const PauseResult *seen)
{
    bool is_static = board->today.is_static || levers.at[LEVER_STATIC];
    bool classic = is_classic(board, levers);
    switch (lever) {
    case LEVER_LONGER_SESSION:
        return classic && !levers.at[LEVER_SHORTER_SESSION] && (seen->expiries > 0 || is_static);
    case LEVER_SHORTER_SESSION:
        return classic && !levers.at[LEVER_LONGER_SESSION] && board->has_crashes && !is_static;
    case LEVER_HEARTBEAT:
        return classic;
    case LEVER_POLL_INTERVAL:
        return seen->evictions > seen->expiries;
    case LEVER_METADATA:
        return board->has_growth;
    case LEVER_GRACE:
        return seen->kills > 0;
    case LEVER_MIN_READY:
        return board->has_deploy && !board->today.settings->has_probe;
    case LEVER_SURGE:
        return board->has_deploy && !is_static;
    case LEVER_STATIC:
        return board->search->client->select_static && !levers.at[LEVER_SURGE] &&
               !levers.at[LEVER_SHORTER_SESSION] && (!board->today.is_static || board->has_surge);
    default:
        return true;
    }
}

bool lever_is_of_use(const LeverBoard *board, Levers levers, Lever lever, int position,
                     const PauseResult *seen)
{
    if (!bears_on(board, levers, lever, seen)) {
        return false;
    }
    Settings before = settings_at(board, levers);
    levers.at[lever] = position;
    Settings after = settings_at(board, levers);
    const char *key = LEVERS[lever].key;
    if (!key) {
        return lever != LEVER_LISTED_SETTINGS || after.name != before.name;
    }
    bool lowers = lever == LEVER_SHORTER_SESSION || lever == LEVER_HEARTBEAT ||
                  lever == LEVER_POLL_RECORDS || lever == LEVER_METADATA;
    bool can_be_set = lever == LEVER_GRACE || lever == LEVER_MIN_READY ||
                      lever == LEVER_POLL_RECORDS || client_has_option(board->search->client, key);
    double change = *field_of(&after, lever) - *field_of(&before, lever);
    return can_be_set && (lowers ? change < 0 : change > 0) &&
           !settings_clash(&after, &(SettingClash){0});
}

static bool lever_is_listed(const LeverBoard *board, Levers levers, Lever lever)
{
    return lever == LEVER_LISTED_SETTINGS ||
           (lever == LEVER_ASSIGNOR && is_listed(board, spec_at(board, levers))) ||
           (lever == LEVER_STATIC && board->search->config->memberships->len > 1);
}

double levers_effort(const LeverBoard *board, Levers levers)
{
    const Client *client = board->search->client;
    double total = 0;
    for (Lever lever = 0; lever < LEVER_COUNT; lever++) {
        double notch = lever == LEVER_SURGE ? EFFORT_OF_MORE_SURGE : EFFORT_OF_A_NOTCH;
        double effort = LEVERS[lever].effort + notch * levers.at[lever];
        /* These take new code, another kind of workload, or a newer broker. */
        bool is_harder =
            (lever == LEVER_POLL_RECORDS && !client_has_option(client, LEVERS[lever].key)) ||
            (lever == LEVER_SURGE && !board->has_surge) ||
            (lever == LEVER_ASSIGNOR && !is_classic(board, levers));
        total += levers.at[lever] > 0
                     ? (effort + 2 * is_harder) *
                           (lever_is_listed(board, levers, lever) ? DISCOUNT_IF_LISTED : 1)
                     : 0;
    }
    return total;
}

bool levers_are_listed(const LeverBoard *board, Levers levers)
{
    bool listed = true;
    for (Lever lever = 0; lever < LEVER_COUNT; lever++) {
        listed &= levers.at[lever] == 0 || lever_is_listed(board, levers, lever);
    }
    Levers dynamic = levers;
    dynamic.at[LEVER_STATIC] = 0;
    return listed && !(levers.at[LEVER_STATIC] && board->has_surge) &&
           settings_at(board, levers).classic.session ==
               settings_at(board, dynamic).classic.session;
}

Setup levers_apply(const LeverBoard *board, Levers levers)
{
    Setup setup = board->today;
    Settings settings = settings_at(board, levers);
    setup.settings = search_keep(board->search, &settings, sizeof settings);
    setup.spec = search_keep(board->search, spec_at(board, levers), sizeof *setup.spec);
    setup.is_static |= levers.at[LEVER_STATIC] > 0;
    return setup;
}

Event levers_adapt(Levers levers, const Event *event)
{
    Event adapted = *event;
    Phase *deploy = &adapted.phases[adapted.phase_count - 1];
    if (levers.at[LEVER_STATIC] && surges(deploy)) {
        *deploy = (Phase){.kind = EVENT_ROLLING_RESTART, .amount = 1};
    } else if (levers.at[LEVER_SURGE] && event_is_deploy(event)) {
        *deploy = (Phase){.kind = EVENT_ROLLOUT,
                          .amount = LEVERS[LEVER_SURGE].values[levers.at[LEVER_SURGE] - 1],
                          .percent = true,
                          .has_argument = true};
    }
    adapted.name = event_name_of(adapted.phases, adapted.phase_count);
    return adapted;
}
