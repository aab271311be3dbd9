#include "sim/workload/scaler_policy.h"

#include "io/text.h"

const ScalerPolicy DEFAULT_SCALER = {
    .enabled = true,
    .max = 100,
    .polling_interval = 30,
    .cooldown = 300,
    .sync_period = 15,
    .up = {0, 0.1, PACE_FASTEST, {{false, 4, 15}, {true, 100, 15}}, 2},
    .down = {300, 0.1, PACE_FASTEST, {{true, 100, 15}}, 1},
};

const Trigger DEFAULT_KAFKA_TRIGGER = {.kind = TRIGGER_KAFKA, .type = "kafka", .threshold = 10};

GStrv trigger_topics(const Trigger *trigger)
{
    return g_regex_split_simple("\\s*,\\s*", trigger->topic ? trigger->topic : "", G_REGEX_RAW, 0);
}

const Trigger *scaler_find_trigger(const ScalerPolicy *policy, TriggerKind kind)
{
    for (int t = 0; t < policy->trigger_count; t++) {
        if (policy->triggers[t].kind == kind) {
            return &policy->triggers[t];
        }
    }
    return NULL;
}

bool scaler_reads_lag(const ScalerPolicy *policy)
{
    bool reads = false;
    for (int t = 0; t < policy->trigger_count; t++) {
        reads |= trigger_reads_lag(&policy->triggers[t]);
    }
    return reads;
}

bool rules_have_same_pace(const ScalingRules *a, const ScalingRules *b)
{
    bool same = a->limit_count == b->limit_count && a->choice == b->choice;
    for (int i = 0; same && i < a->limit_count; i++) {
        same = a->limits[i].is_percent == b->limits[i].is_percent &&
               a->limits[i].value == b->limits[i].value &&
               a->limits[i].period == b->limits[i].period;
    }
    return same;
}

char *rules_describe_pace(const ScalingRules *rules)
{
    if (rules->choice == PACE_DISABLED) {
        return g_strdup("never");
    }
    GString *text = g_string_new(rules->choice == PACE_SLOWEST ? "by the lesser of " : "by ");
    for (int i = 0; i < rules->limit_count; i++) {
        const PaceLimit *limit = &rules->limits[i];
        bool is_last = i + 1 == rules->limit_count;
        g_string_append_printf(text, "%.0f%s%s", limit->value, limit->is_percent ? "%" : " pod",
                               limit->is_percent ? "" : text_plural(limit->value));
        if (is_last || limit[1].period != limit->period) {
            g_string_append_printf(text, " in %.0f s", limit->period);
        }
        g_string_append(text, is_last ? "" : rules->choice == PACE_SLOWEST ? " and " : " or ");
    }
    return g_string_free(text, FALSE);
}

static void describe_trigger(GString *text, const Trigger *trigger)
{
    static const char *const WORDS[][2] = {
        [TRIGGER_KAFKA] = {"lagThreshold ", ""},
        [TRIGGER_LAG] = {"lag of ", ""},
        [TRIGGER_WORST_LAG] = {"lag of ", " in one partition"},
        [TRIGGER_PRODUCED] = {"", " records written"},
        [TRIGGER_CONSUMED] = {"", " records read"},
        [TRIGGER_CPU] = {"", "% utilisation"},
        [TRIGGER_CRON] = {"", " pods by cron"},
    };
    g_string_append_printf(text, "%s%.12g%s", WORDS[trigger->kind][0], trigger->threshold,
                           WORDS[trigger->kind][1]);
    if (trigger->period > 0) {
        g_string_append_printf(text, trigger->period == 1 ? " a second" : " in %.0f s",
                               trigger->period);
    }
    g_string_append(text, ", ");
}

static void describe_pace(GString *text, const char *way, const ScalingRules *rules,
                          const ScalingRules *usual)
{
    if (!rules_have_same_pace(rules, usual)) {
        g_autofree char *pace = rules_describe_pace(rules);
        g_string_append_printf(text, ", %s %s", way, pace);
    }
}

char *scaler_describe(const ScalerPolicy *policy)
{
    GString *text = g_string_new(NULL);
    for (int t = 0; t < policy->trigger_count; t++) {
        describe_trigger(text, &policy->triggers[t]);
    }
    g_string_append_printf(text, "%.0f to %.0f pods", policy->min, policy->max);
    if (policy->has_behavior) {
        g_string_append_printf(text, ", windows of %.0f s up and %.0f s down", policy->up.window,
                               policy->down.window);
        describe_pace(text, "up", &policy->up, &DEFAULT_SCALER.up);
        describe_pace(text, "down", &policy->down, &DEFAULT_SCALER.down);
    }
    return g_string_free(text, FALSE);
}
