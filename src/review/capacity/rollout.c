#include "review/capacity/rollout.h"

#include <string.h>

#include "review/common/deploys.h"
#include "review/common/phrases.h"
#include "sim/workload/divisors.h"

enum {
    DIVISORS_NAMED = 7,
};

typedef struct {
    const Search *search;
    const Setup *today; /* It has no pods without `current`. */
    const Setup *setup;
    GArray *steps;
    GString *text; /* Of the step being written. */
    GString *paste;
} Rollout;

/* Keeps what has been written, if anything, as a step. */
static void end_step(Rollout *rollout, const char *id)
{
    if (rollout->text->len > 0) {
        steps_add(rollout->steps, id, rollout->paste->str, "%s", rollout->text->str);
    }
    g_string_truncate(rollout->text, 0);
    g_string_truncate(rollout->paste, 0);
}

static int32_t changed_topic_count(const Setup *setup)
{
    return setup->changes ? shape_topic_count(setup->shape) : 0;
}

static const char *topic_name(const Setup *setup, int32_t topic)
{
    return shape_topic(setup->shape, topic)->name;
}

static bool all_sped_up_alike(const Setup *setup)
{
    bool alike = setup->changes && setup->changes[0].throughput > 0;
    for (int32_t t = 0; t < changed_topic_count(setup); t++) {
        alike &= setup->changes[t].throughput == setup->changes[0].throughput;
    }
    return alike;
}

static GPtrArray *list_speed_ups(const Setup *setup)
{
    GPtrArray *names = words_new();
    bool alike = all_sped_up_alike(setup);
    for (int32_t t = 0; t < (alike ? 1 : changed_topic_count(setup)); t++) {
        if (setup->changes[t].throughput > 0) {
            words_add(names, "%s records/s%s%s",
                      amount_exact(setup->changes[t].throughput, UNIT_NUMBER).text,
                      alike ? "" : " of ", alike ? "" : topic_name(setup, t));
        }
    }
    return names;
}

static GPtrArray *list_rekeyed(const Setup *setup)
{
    GPtrArray *names = words_new();
    for (int32_t t = 0; t < changed_topic_count(setup); t++) {
        if (setup->changes[t].rekeyed) {
            words_add(names, "%s", topic_name(setup, t));
        }
    }
    return names;
}

static void change_code(Rollout *rollout)
{
    g_autoptr(GPtrArray) speed_ups = list_speed_ups(rollout->setup);
    if (speed_ups->len > 0) {
        g_autofree char *list = words_list(speed_ups, speed_ups->len);
        say(rollout->text, "Make the code faster, so that one consumer can process %s.", list);
    }
    end_step(rollout, "speed-up");
    g_autoptr(GPtrArray) rekeyed = list_rekeyed(rollout->setup);
    if (rekeyed->len > 0) {
        g_autofree char *list = words_list(rekeyed, rekeyed->len);
        say(rollout->text,
            "Have the producers spread %s evenly over the partitions, by a finer key or by none. "
            "Records that now share a key will no longer arrive in order.",
            list);
    }
    end_step(rollout, "rekey");
}

static void change_pods(Rollout *rollout)
{
    int32_t pods = rollout->setup->pods;
    int32_t members = setup_scenario(rollout->search->config, rollout->setup).concurrency;
    if (pods == rollout->today->pods) {
        return;
    }
    if (rollout->today->pods > 0) {
        say(rollout->text, "Scale from %d to %s", rollout->today->pods,
            amount_of(pods, "pod").text);
    } else {
        say(rollout->text, "Run %s", amount_of(pods, "pod").text);
    }
    if (members > 1) {
        say(rollout->text, ", which is %s consumer threads in all",
            amount_whole((int64_t)pods * members).text);
    }
    say(rollout->text, ".");
    say(rollout->paste, "replicas: %d", pods);
    end_step(rollout, "pods");
}

/* As "key=value", the settings that differ from today's. Without `current`, a config's first set of
 * settings is taken to be in use. */
static GPtrArray *list_settings(const Search *search, const Setup *setup)
{
    const Settings *today = setup->settings ? search->base.settings : &search->default_settings;
    const Settings *advised = setup->settings ? setup->settings : search->mended_defaults;
    return settings_changes(today, advised ? advised : today);
}

static bool changes_membership(const Search *search, const Setup *setup)
{
    bool is_a_choice = search->base.pods == 0 && search->config->memberships->len > 1;
    return setup->is_static != search->base.is_static || (is_a_choice && setup->is_static);
}

static void change_configuration(const Search *search, const Setup *setup, GArray *steps)
{
    const char *label = setup->spec->label;
    g_autoptr(GPtrArray) settings = list_settings(search, setup);
    deploys_add_settings(steps, search->client, label, settings);
    if (changes_membership(search, setup)) {
        deploys_add_membership(steps, search->client, setup->is_static);
    }
    bool is_known = search->base.pods > 0 || search->config->is_streams;
    deploys_add_assignor(steps, search->client, is_known ? search->base.spec->label : NULL, label);
}

static bool is_plain_name(const char *topic)
{
    return strspn(topic, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-") == strlen(topic);
}

/* kafka-topics takes --topic for a regular expression, in which a dot would match other topics. */
static void paste_alter(GString *paste, const char *topic, int32_t partitions)
{
    g_autofree char *pattern = g_regex_escape_string(topic, -1);
    g_autofree char *quoted = g_shell_quote(pattern);
    say(paste,
        "kafka-topics.sh --bootstrap-server \"$BROKER\" --alter --topic %s --partitions %d\n",
        is_plain_name(topic) ? topic : quoted, partitions);
}

/* Appends a sentence on the largest few counts that give every consumer the same share. */
static void say_divisors(GString *text, int32_t size)
{
    g_autoptr(GArray) divisors = divisors_of(size);
    g_autoptr(GPtrArray) counts = words_new();
    for (guint i = divisors->len > DIVISORS_NAMED ? divisors->len - DIVISORS_NAMED : 1;
         i < divisors->len; i++) {
        words_add(counts, "%d", g_array_index(divisors, int32_t, i));
    }
    g_autofree char *list = words_list(counts, DIVISORS_NAMED);
    say(text, " The counts of consumers that divide %d evenly %s %s.", size,
        divisors->len > DIVISORS_NAMED + 1 ? "include" : "are", list);
}

static void create_topics(Rollout *rollout)
{
    const Shape *shape = rollout->setup->shape;
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        const TopicPlan *topic = shape_topic(shape, t);
        if (topic->is_new) {
            g_autofree char *quoted = g_shell_quote(topic->name);
            say(rollout->text, "Create %s with %d partitions.", topic->name, topic->least);
            say_divisors(rollout->text, topic->least);
            say(rollout->paste,
                "kafka-topics.sh --bootstrap-server \"$BROKER\" --create --topic %s --partitions "
                "%d",
                is_plain_name(topic->name) ? topic->name : quoted, topic->least);
            end_step(rollout, "create-topic");
        }
    }
}

static int32_t grown_size(const Setup *setup, int32_t topic)
{
    return shape_topic(setup->shape, topic)->is_new ? 0 : setup->changes[topic].size;
}

static void grow_topics(Rollout *rollout)
{
    const Setup *setup = rollout->setup;
    g_autoptr(GPtrArray) names = words_new();
    g_autoptr(GString) divisors = g_string_new(NULL);
    g_autoptr(GHashTable) sizes = g_hash_table_new(NULL, NULL);
    for (int32_t t = 0; t < changed_topic_count(setup); t++) {
        const TopicPlan *before = shape_topic(rollout->today->shape, t);
        int32_t size = grown_size(setup, t);
        if (size > 0) {
            words_add(names, "%s from %d to %d partitions (%s of its keys move)", before->name,
                      before->least, size,
                      amount_percent(topic_keys_moved(before->least, size)).text);
            paste_alter(rollout->paste, before->name, size);
        }
        if (size > 0 && g_hash_table_size(sizes) < MAX_NAMED_IN_BRIEF &&
            g_hash_table_add(sizes, GINT_TO_POINTER(size))) {
            say_divisors(divisors, size);
        }
    }
    if (names->len == 0) {
        return;
    }
    say(rollout->text, "Grow ");
    words_append(rollout->text, names);
    say(rollout->text,
        ".%s This is irreversible: Kafka cannot shrink a topic, and a key that moves "
        "may be read out of order until its old records are done.",
        divisors->str);
    const Search *search = rollout->search;
    if (!search->config->is_streams) {
        deploys_say_growth_hazards(rollout->text, search->client,
                                   setup->settings ? setup->settings : &search->default_settings);
    } else {
        say(rollout->text, " An application with state stores will not start on the new sizes: "
                           "reset it, and let it rebuild them.");
    }
    if (search_may_break_join(rollout->search, setup)) {
        say(rollout->text, " It also parts topics that are of one size today, which a consumer "
                           "that joins them by key cannot bear.");
    }
    end_step(rollout, "grow-topics");
}

/* What takes longest to build comes first, then pods to carry the deploys, and last what cannot be
 * undone. */
void rollout_list_steps(const Search *search, const Setup *setup, GArray *steps)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) paste = g_string_new(NULL);
    Rollout rollout = {search, &search->base, setup, steps, text, paste};
    create_topics(&rollout);
    change_code(&rollout);
    change_pods(&rollout);
    change_configuration(search, setup, steps);
    grow_topics(&rollout);
}

void rollout_list_topic_steps(const Search *search, const Setup *setup, GArray *steps)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) paste = g_string_new(NULL);
    Rollout rollout = {search, &search->base, setup, steps, text, paste};
    change_code(&rollout);
    grow_topics(&rollout);
}

static void add_clause(GPtrArray *clauses, const char *before, const GPtrArray *names,
                       const char *after)
{
    if (names->len > 0) {
        g_autofree char *list = words_list(names, MAX_NAMED_IN_FULL);
        words_add(clauses, "%s%s%s", before, list, after);
    }
}

static void summarise_growth(const Setup *setup, guint most_named, GPtrArray *clauses)
{
    g_autoptr(GPtrArray) names = words_new();
    g_autoptr(GPtrArray) sized = words_new();
    int32_t common = 0;
    for (int32_t t = 0; t < changed_topic_count(setup); t++) {
        int32_t size = grown_size(setup, t);
        if (size > 0) {
            common = names->len == 0 || size == common ? size : 0;
            words_add(names, "%s", topic_name(setup, t));
            words_add(sized, "%s to %d", topic_name(setup, t), size);
        }
    }
    if (names->len > most_named && common == 0) {
        words_add(clauses, "grow %u topics", names->len);
    } else if (names->len > most_named) {
        words_add(clauses, "grow %u topics to %d partitions each", names->len, common);
    } else {
        add_clause(clauses, "grow ", sized, " partitions");
    }
}

void rollout_summarise(const Search *search, const Setup *setup, guint most_named, GString *text)
{
    const Setup *today = &search->base;
    const char *assignor = words_assignor(setup->spec->label);
    g_autoptr(GPtrArray) clauses = words_new();
    g_autoptr(GPtrArray) created = words_new();
    for (int32_t t = 0; t < shape_topic_count(setup->shape); t++) {
        if (shape_topic(setup->shape, t)->is_new) {
            words_add(created, "%s with %d", topic_name(setup, t),
                      shape_topic(setup->shape, t)->least);
        }
    }
    add_clause(clauses, "create ", created, " partitions");
    if (today->pods == 0 && !search->config->is_streams) {
        words_add(clauses, "run %s with %s", amount_of(setup->pods, "pod").text, assignor);
    } else {
        words_add(clauses, "%s %s", setup->pods == today->pods ? "keep" : "run",
                  amount_of(setup->pods, "pod").text);
        if (setup->spec != today->spec) {
            words_add(clauses, "switch to %s", assignor);
        }
    }
    if (changes_membership(search, setup)) {
        words_add(clauses, "use %s membership", setup->is_static ? "static" : "dynamic");
    }
    g_autoptr(GPtrArray) settings = list_settings(search, setup);
    g_autoptr(GPtrArray) speed_ups = list_speed_ups(setup);
    g_autoptr(GPtrArray) rekeyed = list_rekeyed(setup);
    if (setup->settings && setup->settings->name != today->settings->name) {
        words_add(clauses, "use the settings \"%s\"", setup->settings->name);
    } else {
        add_clause(clauses, "set ", settings, "");
    }
    add_clause(clauses, "speed each consumer up to ", speed_ups, "");
    add_clause(clauses, "spread the keys of ", rekeyed, "");
    summarise_growth(setup, most_named, clauses);
    for (guint i = 0; i < clauses->len; i++) {
        const char *separator = i + 1 < clauses->len ? ", " : i > 1 ? ", and " : " and ";
        say(text, "%s%s", i > 0 ? separator : "", (const char *)clauses->pdata[i]);
    }
}
