#include "review/common/deploys.h"

#include <string.h>

#include "protocol/client_choice.h"
#include "review/common/phrases.h"
#include "sizing/search.h"

/* A KIP-848 consumer refuses to start with the classic protocol's timeouts. */
static bool suits_protocol(const char *change, const char *assignor)
{
    return descriptor_of(assignor)->protocol == AB_KIP848
               ? !g_str_has_prefix(change, "session.") && !g_str_has_prefix(change, "heartbeat.")
               : !g_str_has_prefix(change, "group.consumer.");
}

void deploys_keep_suited(GPtrArray *changes, const char *assignor)
{
    for (guint i = changes->len; i-- > 0;) {
        if (!suits_protocol(changes->pdata[i], assignor)) {
            g_ptr_array_remove_index(changes, i);
        }
    }
}

/* The settings that are a pod's, and how a manifest has each. */
static char *manifest_lines(const char *key, const char *value)
{
    if (g_str_equal(key, "grace_s")) {
        return g_strdup_printf("  template:\n    spec:\n      terminationGracePeriodSeconds: %s\n",
                               value);
    }
    return g_str_equal(key, "min_ready_s") ? g_strdup_printf("  minReadySeconds: %s\n", value)
                                           : NULL;
}

typedef struct {
    GPtrArray *behaviour; /* What no line can set. */
    GString *brokers;
    GString *manifest;
    GString *consumers;
} SortedChanges;

static void sort_change(SortedChanges *sorted, const Client *client, const char *change)
{
    g_auto(GStrv) parts = g_strsplit(change, "=", 2);
    const char *value = parts[1] ? parts[1] : "";
    g_autofree char *own = client_option_lines(client, parts[0], value);
    g_autofree char *manifest = manifest_lines(parts[0], value);
    if (own || (client_takes_properties(client) && g_str_equal(parts[0], "enable.auto.commit"))) {
        say(sorted->consumers, "%s\n", own ? own : change);
    } else if (manifest) {
        say(sorted->manifest, "%s%s", sorted->manifest->len > 0 ? "" : "spec:\n", manifest);
    } else if (g_str_has_prefix(change, "group.")) {
        say(sorted->brokers, "%s\n", change);
    } else if (g_str_equal(parts[0], "max.poll.records")) {
        words_add(sorted->behaviour, "take at most %s records at a time", value);
    } else {
        words_add(sorted->behaviour, "%s", change);
    }
}

void deploys_add_settings(GArray *steps, const Client *client, const char *assignor,
                          const GPtrArray *changes)
{
    g_autoptr(GPtrArray) behaviour = words_new();
    g_autoptr(GString) brokers = g_string_new(NULL);
    g_autoptr(GString) manifest = g_string_new(NULL);
    g_autoptr(GString) consumers = g_string_new(NULL);
    for (guint i = 0; i < changes->len; i++) {
        if (suits_protocol(changes->pdata[i], assignor)) {
            sort_change(&(SortedChanges){behaviour, brokers, manifest, consumers}, client,
                        changes->pdata[i]);
        }
    }
    if (behaviour->len > 0) {
        g_autofree char *list = words_list(behaviour, behaviour->len);
        steps_add(steps, "behaviour", NULL,
                  "Change the application, since %s has no option for this: %s.", client->name,
                  list);
    }
    if (brokers->len > 0) {
        steps_add(steps, "broker-settings", brokers->str, "Set this on the brokers.");
    }
    if (manifest->len > 0) {
        steps_add(steps, "pod-settings", manifest->str, "Set this in the workload's manifest.");
    }
    if (consumers->len > 0) {
        steps_add(steps, "settings", consumers->str, "Deploy with this %s.", client->where);
    }
}

void deploys_add_membership(GArray *steps, const Client *client, bool is_static)
{
    if (!is_static) {
        steps_add(steps, "membership", NULL, "Deploy without group.instance.id.");
        return;
    }
    steps_add(steps, "membership", client->select_static,
              "Run the pods as a StatefulSet, whose names outlast a restart, and give each "
              "consumer its pod's name as "
              "its id. %sWith several consumers in a pod, add each one's number.",
              client_takes_properties(client) ? "Set that key from code, in any binding: the "
                                                "client expands no variable in its properties. "
                                              : "");
}

void deploys_say_growth_hazards(GString *text, const Client *client, const Settings *settings)
{
    if (!client_notices_partitions(client, settings->metadata_max_age)) {
        say(text, " Then restart one pod: until a rebalance, %s does not read the new partitions.",
            client->name);
    }
    say(text, " A consumer that starts from the latest offset (auto.offset.reset=latest, the "
              "default of most clients) skips whatever reaches a new partition before the group "
              "notices it, so first make it start from the earliest.");
}

static int count_shared(const Descriptor *list, const Descriptor *other)
{
    int shared = 0;
    for (int i = 0; i < list->strategy_count; i++) {
        for (int j = 0; j < other->strategy_count; j++) {
            shared += list->strategies[i] == other->strategies[j];
        }
    }
    return shared;
}

/* A classic group refuses a member that has no strategy in common with the others. */
SwitchWay deploys_switch_way(const Client *client, const char *in_use, const char *label)
{
    const Descriptor *from = descriptor_of(in_use);
    const Descriptor *to = descriptor_of(label);
    if (to->protocol == AB_KIP848 && descriptor_blocks_kip848(from)) {
        return SWITCH_STOPPED;
    }
    if (from->protocol == AB_KIP848 || to->protocol == AB_KIP848 || count_shared(from, to) > 0) {
        return SWITCH_ROLLING;
    }
    bool cannot_list_both = (client->refuses_mixed_lists && from->protocol != to->protocol) ||
                            from->strategy_count + to->strategy_count > MAX_STRATEGIES;
    return cannot_list_both ? SWITCH_STOPPED : SWITCH_BRIDGED;
}

static void add_plug_in(GArray *steps, const Descriptor *choice)
{
    bool wants_loads = choice->traits & TRAIT_WANTS_LOADS;
    steps_add(
        steps, "plug-in", wants_loads ? "assignbench.loads.file=/etc/kafka/loads.csv" : NULL,
        "Put assignbench's plug-in jar on the consumers' class path; see docs/assignors.md.%s",
        wants_loads ? " Give each pod this shape's loads-*.csv from the results." : "");
}

static void say_kip848(GString *text, const Client *client, const Descriptor *from,
                       const Descriptor *to)
{
    const char *name = words_assignor(to->label);
    if (!from) {
        say(text, "Use %s, which needs Kafka 4.0 or later.", name);
    } else if (from->protocol == AB_KIP848) {
        say(text, "Switch to %s in one rolling deploy.", name);
    } else {
        say(text,
            descriptor_blocks_kip848(from)
                ? "Stop every pod, then start them all on the KIP-848 protocol with %s: a broker "
                  "cannot convert this group while it runs. It needs Kafka 4.0 or later%s.%s"
                : "Move to the KIP-848 protocol with %s in one rolling deploy. It needs Kafka 4.0 "
                  "or "
                  "later%s.%s",
            name, client->stepping == STEPS_AS_LIBRDKAFKA ? ", and librdkafka 2.12 or later" : "",
            client_takes_properties(client)
                ? " Remove partition.assignment.strategy, session.timeout.ms and "
                  "heartbeat.interval.ms, which it refuses."
                : "");
    }
    say(text, " " REMOTE_ASSIGNOR_WARNING);
}

static void say_classic(GString *text, const Client *client, const Descriptor *from,
                        const Descriptor *to)
{
    const char *name = words_assignor(to->label);
    if (!from) {
        say(text, "Use %s.", name);
    } else if (from->protocol == AB_KIP848) {
        say(text,
            "Go back to the classic protocol with %s in one rolling deploy, and remove "
            "group.protocol and group.remote.assignor.",
            name);
    } else if (deploys_switch_way(client, from->label, to->label) == SWITCH_STOPPED) {
        say(text, "Stop every pod, then start them all with %s: %s cannot list it beside %s.", name,
            client->name, words_assignor(from->label));
    } else if (count_shared(from, to) == to->strategy_count &&
               to->strategy_count < from->strategy_count) {
        say(text, "Once every pod lists %s, deploy with %s alone.", words_assignor(from->label),
            name);
    } else {
        say(text, "Switch to %s in one rolling deploy.", name);
    }
}

static void add_switch(GArray *steps, const Client *client, const Descriptor *from,
                       const Descriptor *to)
{
    g_autofree char *lines = client_selection(client, to);
    if (from && to->strategy_count > from->strategy_count &&
        count_shared(from, to) == from->strategy_count) {
        steps_add(steps, "assignor-bridge", lines,
                  "Deploy with the new assignor listed beside the old, so that new and old "
                  "pods agree.");
        return;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    (to->protocol == AB_KIP848 ? say_kip848 : say_classic)(text, client, from, to);
    steps_add(steps, "assignor", lines, "%s", text->str);
}

void deploys_add_assignor(GArray *steps, const Client *client, const char *in_use,
                          const char *label)
{
    const Descriptor *from = in_use ? descriptor_of(in_use) : NULL;
    const Descriptor *to = descriptor_of(label);
    if (from == to) {
        return;
    }
    if (is_plug_in(label) && !(from && from->strategies[0] == to->strategies[0])) {
        add_plug_in(steps, to);
    }
    if (from && deploys_switch_way(client, in_use, label) == SWITCH_BRIDGED) {
        g_autofree char *both = g_strconcat(to->label, STRATEGY_SEPARATOR, from->label, NULL);
        add_switch(steps, client, from, descriptor_of(both));
        from = descriptor_of(both);
    }
    add_switch(steps, client, from, to);
}
