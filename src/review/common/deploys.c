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

void deploys_add_settings(GArray *steps, const Client *client, const char *assignor,
                          const char *name, const GPtrArray *changes)
{
    g_autoptr(GPtrArray) figures = g_ptr_array_new();
    g_autoptr(GString) for_brokers = g_string_new(NULL);
    g_autoptr(GString) for_consumers = g_string_new(NULL);
    for (guint i = 0; i < changes->len; i++) {
        const char *change = changes->pdata[i];
        bool is_kafkas = strcspn(change, ".") < strcspn(change, "=");
        if (!is_kafkas) {
            g_ptr_array_add(figures, (void *)change);
        } else if (suits_protocol(change, assignor)) {
            say(g_str_has_prefix(change, "group.") ? for_brokers : for_consumers, "%s\n", change);
        }
    }
    if (figures->len > 0) {
        g_autofree char *list = words_list(figures, figures->len);
        steps_add(steps, "behaviour", NULL,
                  "Make the application behave as the settings \"%s\" describe: %s.", name, list);
    }
    if (for_brokers->len > 0) {
        steps_add(steps, "broker-settings", for_brokers->str, "Set this on the brokers.");
    }
    if (for_consumers->len > 0) {
        bool has_no_batches =
            !client->has_max_poll_records && strstr(for_consumers->str, "max.poll.records");
        steps_add(steps, "settings", for_consumers->str, "Deploy the consumers with this.%s%s",
                  client_takes_properties(client)
                      ? ""
                      : " The names are the Java client's; set your client's options for the same.",
                  has_no_batches
                      ? " Your client has no max.poll.records: it stands for the records that "
                        "your code takes at a time."
                      : "");
    }
}

void deploys_add_membership(GArray *steps, const Client *client, bool is_static)
{
    steps_add(steps, "membership", is_static ? client->select_static : NULL, "%s",
              is_static ? "Give each consumer an id of its own that outlasts a restart, "
                          "such as the name of a StatefulSet's pod."
                        : "Deploy without group.instance.id.");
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
            "Move to the KIP-848 protocol with %s in one rolling deploy. It needs Kafka 4.0 or "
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
