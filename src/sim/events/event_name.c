#include "sim/events/event_name.h"

#include <string.h>

#include "io/scalars.h"
#include "io/words.h"
#include "protocol/client_choice.h"

enum {
    MAX_STALL_S = 1000000,
};

static bool read_count(const char *text, int32_t max, Phase *phase, GError **error)
{
    int64_t count = 0;
    bool read = scalar_whole(text, 1, max, &count, error);
    phase->amount = (double)count;
    return read;
}

static bool read_workers(const char *text, Phase *phase, GError **error)
{
    phase->percent = g_str_has_suffix(text, "%");
    if (!phase->percent) {
        return read_count(text, AB_MAX_MEMBERS, phase, error);
    }
    return scalar_percent(text, phase->kind == EVENT_JOIN ? 1e7 : 100, &phase->amount, error);
}

/* Reads a count or a percentage, either of which may be 0. */
static bool read_pods(char *text, double *amount, bool *percent, GError **error)
{
    *percent = g_str_has_suffix(g_strstrip(text), "%");
    if (*percent) {
        text[strlen(text) - 1] = '\0';
    }
    int64_t whole = 0;
    bool read = scalar_whole(text, 0, *percent ? 100 : AB_MAX_MEMBERS, &whole, error);
    *amount = (double)whole;
    return read;
}

static bool read_rollout(const char *text, Phase *phase, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, "/", -1);
    if (g_strv_length(parts) != 2) {
        return fail_input(
            error, "rollout needs maxSurge/maxUnavailable, as in rollout:25%%/25%% or rollout:1/0");
    }
    return read_pods(parts[0], &phase->amount, &phase->percent, error) &&
           read_pods(parts[1], &phase->unavailable, &phase->unavailable_percent, error) &&
           (phase->amount + phase->unavailable > 0 ||
            fail_input(error, "a rollout needs a surge or an unavailable count above 0"));
}

static bool read_switch(const Client *client, const char *text, Phase *phase, GError **error)
{
    phase->to_static = g_ascii_strcasecmp(text, "static") == 0;
    if (phase->to_static) {
        return client->select_static || fail_input(error, "%s has no static members", client->name);
    }
    const Descriptor *choice = client_parse_choice(client, text, error);
    phase->list = choice ? choice->label : NULL;
    return choice != NULL;
}

/* `argument` is NULL where there is no colon. */
static bool read_argument(const Client *client, const char *argument, Phase *phase, GError **error)
{
    const EventType *type = &EVENT_TYPES[phase->kind];
    phase->amount = 1;
    switch (type->argument) {
    case TAKES_WORKERS:
        return !argument || read_workers(argument, phase, error);
    case TAKES_PARTITIONS:
        return argument ? read_count(argument, AB_MAX_PARTITIONS, phase, error)
                        : fail_input(error, "%s needs a number of partitions, as in %s:6",
                                     type->name, type->name);
    case TAKES_SECONDS:
        return argument ? scalar_positive(argument, MAX_STALL_S, &phase->amount, error)
                        : fail_input(error, "%s needs a number of seconds, as in %s:60", type->name,
                                     type->name);
    case TAKES_STEPS:
        return argument
                   ? read_count(argument, MAX_CHURN_STEPS, phase, error)
                   : fail_input(error, "churn needs a number of joins and leaves, as in churn:200");
    case TAKES_SURGE_AND_UNAVAILABLE:
        return read_rollout(argument ? argument : "25%/25%", phase, error);
    case TAKES_STRATEGIES:
        return argument ? read_switch(client, argument, phase, error)
                        : fail_input(error, "switch needs the strategies to move to, as in "
                                            "switch:cooperative-sticky+range");
    default:
        return !argument || fail_input(error, "%s takes nothing after a colon", type->name);
    }
}

static bool read_phase(const Client *client, const char *text, Phase *phase, GError **error)
{
    const char *names[EVENT_KIND_COUNT + 1] = {NULL};
    for (int kind = 0; kind < EVENT_KIND_COUNT; kind++) {
        names[kind] = EVENT_TYPES[kind].name;
    }
    const char *argument = NULL;
    g_autofree char *word = scalar_split_argument(text, &argument);
    if (g_regex_match_simple("deploy", word, G_REGEX_CASELESS, 0)) {
        return fail_input(error, "write a deploy as rolling-restart, or as rollout:25%%/25%% for a "
                                 "Kubernetes Deployment");
    }
    int kind = 0;
    if (!scalar_choice(word, "event", names, &kind, error)) {
        return false;
    }
    *phase = (Phase){.kind = kind, .has_argument = argument != NULL};
    return read_argument(client, argument, phase, error);
}

/* "outage:300 at 15:00". An incident strikes at the peak anyway, so "at peak" adds nothing. */
static bool read_timed_phase(const Client *client, const char *text, Phase *phase, GError **error)
{
    g_auto(GStrv) parts = g_regex_split_simple("\\s+at\\s+", text, G_REGEX_CASELESS, 0);
    if (g_strv_length(parts) != 2) {
        return read_phase(client, text, phase, error);
    }
    if (!read_phase(client, parts[0], phase, error)) {
        return false;
    }
    phase->has_time = !g_regex_match_simple("^(the )?peak$", parts[1], G_REGEX_CASELESS, 0);
    return !phase->has_time || scalar_time_of_day(parts[1], &phase->minute, error);
}

static bool check_incident(const Phase *incident, GError **error)
{
    static const EventKind KINDS[] = {EVENT_OUTAGE,          EVENT_ROLLOUT,     EVENT_ZONE_LOSS,
                                      EVENT_ROLLING_RESTART, EVENT_RESTART_ALL, EVENT_SURGE_RESTART,
                                      EVENT_CRASH_RESTART,   EVENT_CRASH,       EVENT_STALL};
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++) {
        if (KINDS[i] == incident->kind) {
            return true;
        }
        g_ptr_array_add(names, (char *)EVENT_TYPES[KINDS[i]].name);
    }
    g_autofree char *list = words_list(names, names->len);
    return fail_input(error, "the events that can happen during a replay are %s", list);
}

/* The events that are over in a step or two, and so can strike as another begins. */
static bool can_strike(EventKind kind)
{
    static const EventKind KINDS[] = {EVENT_STALL,          EVENT_CRASH,     EVENT_CRASH_RESTART,
                                      EVENT_JOIN,           EVENT_LEAVE,     EVENT_REBALANCE,
                                      EVENT_BROKER_RESTART, EVENT_ZONE_LOSS, EVENT_ADD_PARTITIONS,
                                      EVENT_ADD_TOPIC,      EVENT_OUTAGE};
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++) {
        if (KINDS[i] == kind) {
            return true;
        }
    }
    return false;
}

static bool check_during(const Phase *first, const Phase *second, GError **error)
{
    const char *name = EVENT_TYPES[second->kind].name;
    if (second->kind == EVENT_REPLAY) {
        return check_incident(first, error);
    }
    if (!can_strike(first->kind) || second->during) {
        return fail_input(error,
                          "before \"during\" comes one brief event, such as a stall or a crash, as "
                          "in \"stall:60 during rolling-restart\"");
    }
    bool reshapes = second->kind == EVENT_ZONE_LOSS || second->kind == EVENT_ADD_PARTITIONS ||
                    second->kind == EVENT_ADD_TOPIC;
    if (first->kind == second->kind) {
        return fail_input(error, "%s cannot happen during itself", name);
    }
    if (second->kind == EVENT_CHURN) {
        return fail_input(error, "the group settles after each step of churn, so nothing happens "
                                 "during it; write \"then\"");
    }
    return !reshapes || fail_input(error, "%s is over at once, so put it before \"during\"", name);
}

static bool read_phases(const Client *client, const char *text, Event *event, GError **error)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_auto(GStrv) parts = g_regex_split_simple("\\s+(then|during)\\s+", valid, G_REGEX_CASELESS, 0);
    if (!parts[0] || g_strv_length(parts) > 2 * MAX_PHASES) {
        return fail_input(error, "an event has from 1 to %d parts", MAX_PHASES);
    }
    /* Every other part is the word between two phases. */
    for (char **part = parts; *part; part += part[1] ? 2 : 1) {
        Phase phase;
        if (!read_timed_phase(client, *part, &phase, error)) {
            return false;
        }
        phase.during = part[1] && g_ascii_strcasecmp(part[1], "during") == 0;
        if (phase.has_time && !(phase.during && g_ascii_strcasecmp(part[2], "replay") == 0)) {
            return fail_input(error, "only a replay has a time of day; write an event in one as "
                                     "\"outage:300 at 15:00 during replay\"");
        }
        const Phase *previous = part > parts ? &event->phases[event->phase_count - 1] : NULL;
        if (previous && previous->during && !check_during(previous, &phase, error)) {
            return false;
        }
        bool forms_group = EVENT_TYPES[phase.kind].forms_group;
        if (forms_group && part > parts) {
            return fail_input(error,
                              "%s forms the group, so it must come first; "
                              "cold-restart empties a group and starts it again",
                              EVENT_TYPES[phase.kind].name);
        }
        if (!forms_group && part == parts) {
            event->phases[event->phase_count++] = (Phase){.kind = EVENT_START, .implied = true};
        }
        event->phases[event->phase_count++] = phase;
    }
    return true;
}

static void append_phase(GString *name, const Phase *phase)
{
    g_string_append(name, EVENT_TYPES[phase->kind].name);
    if (phase->kind == EVENT_SWITCH) {
        g_string_append_printf(name, ":%s", phase->list ? phase->list : "static");
    } else if (phase->kind == EVENT_ROLLOUT) {
        g_string_append_printf(name, ":%.15g%s/%.15g%s", phase->amount, phase->percent ? "%" : "",
                               phase->unavailable, phase->unavailable_percent ? "%" : "");
    } else if (phase->has_argument) {
        g_string_append_printf(name, ":%.15g%s", phase->amount, phase->percent ? "%" : "");
    }
    if (phase->has_time) {
        g_string_append_printf(name, " at %02d:%02d", phase->minute / 60, phase->minute % 60);
    }
}

const char *event_name_of(const Phase *phases, int count)
{
    g_autoptr(GString) name = g_string_new(NULL);
    for (int i = 0; i < count; i++) {
        if (name->len > 0) {
            g_string_append(name, phases[i - 1].during ? " during " : " then ");
        }
        if (!phases[i].implied) {
            append_phase(name, &phases[i]);
        }
    }
    return g_intern_string(name->str);
}

bool event_parse(const Client *client, const char *text, Event *event, GError **error)
{
    *event = (Event){0};
    if (!read_phases(client, text, event, error)) {
        return false;
    }
    event->name = event_name_of(event->phases, event->phase_count);
    return true;
}

/* A stored name spells out whose assignors it switches to, so it can be read as the Java client's.
 */
static Event *parse_stored(const char *name)
{
    Event event;
    return event_parse(JAVA_CLIENT, name, &event, NULL) ? g_memdup2(&event, sizeof event) : NULL;
}

const Event *event_named(const char *name)
{
    static GMutex lock;
    static GHashTable *by_name;
    g_mutex_lock(&lock);
    if (!by_name) {
        by_name = g_hash_table_new(g_str_hash, g_str_equal);
    }
    void *event = NULL;
    if (!g_hash_table_lookup_extended(by_name, name, NULL, &event)) {
        event = parse_stored(name);
        g_hash_table_insert(by_name, g_strdup(name), event);
    }
    g_mutex_unlock(&lock);
    return event;
}
