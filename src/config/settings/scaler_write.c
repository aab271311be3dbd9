#include "config/settings/scaler_write.h"

#include <math.h>

#include "config/settings/triggers.h"
#include "io/text.h"

typedef struct {
    GString *yaml;
    const ScalerPolicy *policy;
    const ScalerPolicy *today; /* To mark the changes against; or NULL. */
    bool for_cluster;
    int indent;
} ScalerWriter;

G_GNUC_PRINTF(3, 4)
static void start_line(const ScalerWriter *writer, int depth, const char *format, ...)
{
    g_string_append_printf(writer->yaml, "%*s", writer->indent + 2 * depth, "");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(writer->yaml, format, arguments);
    va_end(arguments);
}

/* Ends a line whose value is `now`, and today is `before`, or NaN if that is not set. */
static void end_line(const ScalerWriter *writer, double now, double before)
{
    if (writer->today && isnan(before)) {
        g_string_append(writer->yaml, "  # was not set");
    } else if (writer->today && now != before) {
        g_string_append_printf(writer->yaml, "  # was %.12g", before);
    }
    g_string_append_c(writer->yaml, '\n');
}

static void add_lines(const ScalerWriter *writer, int depth, const char *lines)
{
    g_auto(GStrv) each = g_strsplit(lines ? lines : "", "\n", -1);
    for (char **line = each; *line && **line; line++) {
        start_line(writer, depth, "%s\n", *line);
    }
}

/* Whatever today's sets is written, even if it is the default, so that it is overwritten. */
static void add_pace(const ScalerWriter *writer, const ScalingRules *rules,
                     const ScalingRules *before, const ScalingRules *usual)
{
    static const char *const CHOICES[] = {"Max", "Min", "Disabled"};
    if (rules_have_same_pace(rules, usual) && rules_have_same_pace(before, usual)) {
        return;
    }
    if (rules->choice != usual->choice || before->choice != usual->choice) {
        start_line(writer, 4, "selectPolicy: %s%s%s\n", CHOICES[rules->choice],
                   rules->choice != before->choice ? "  # was " : "",
                   rules->choice != before->choice ? CHOICES[before->choice] : "");
    }
    g_autofree char *pace = rules_describe_pace(before);
    bool is_changed = writer->today && !rules_have_same_pace(rules, before);
    start_line(writer, 4, "policies:%s%s\n", is_changed ? "  # was " : "",
               !is_changed                           ? ""
               : rules_have_same_pace(before, usual) ? "not set"
                                                     : pace);
    for (const PaceLimit *limit = rules->limits; limit < rules->limits + rules->limit_count;
         limit++) {
        start_line(writer, 5, "- {type: %s, value: %.0f, periodSeconds: %.0f}\n",
                   limit->is_percent ? "Percent" : "Pods", limit->value, limit->period);
    }
}

static void add_rules(const ScalerWriter *writer, bool is_up)
{
    const ScalerPolicy *today = writer->today ? writer->today : writer->policy;
    const ScalingRules *rules = is_up ? &writer->policy->up : &writer->policy->down;
    const ScalingRules *before = is_up ? &today->up : &today->down;
    const ScalingRules *usual = is_up ? &DEFAULT_SCALER.up : &DEFAULT_SCALER.down;
    start_line(writer, 3, "%s:\n", is_up ? "scaleUp" : "scaleDown");
    start_line(writer, 4, "stabilizationWindowSeconds: %.0f", rules->window);
    end_line(writer, rules->window, today->has_behavior ? before->window : NAN);
    if (rules->tolerance != usual->tolerance) {
        start_line(writer, 4, "tolerance: %g\n", rules->tolerance);
    }
    add_pace(writer, rules, before, usual);
}

static void add_kafka_keys(const ScalerWriter *writer, const Trigger *trigger)
{
    if (trigger->topic) {
        start_line(writer, 3, "topic: ");
        text_append_yaml_quoted(writer->yaml, trigger->topic);
        g_string_append_c(writer->yaml, '\n');
    }
    for (const ScalerKey *key = KAFKA_TRIGGER_KEYS; key->key; key++) {
        if (key->max == 0 && G_STRUCT_MEMBER(const bool, trigger, key->offset)) {
            start_line(writer, 3, "%s: \"true\"\n", key->key);
        }
    }
}

static void add_trigger(const ScalerWriter *writer, int index)
{
    const Trigger *trigger = &writer->policy->triggers[index];
    bool is_kafka = trigger->kind == TRIGGER_KAFKA;
    start_line(writer, 1, "- type: %s\n", trigger->type);
    add_lines(writer, 2, writer->for_cluster ? trigger->outer_lines : NULL);
    add_lines(writer, 2,
              trigger->kind == TRIGGER_CPU ? "metricType: Utilization"
              : trigger->is_total          ? "metricType: Value"
                                           : NULL);
    add_lines(writer, 2, trigger->is_cached ? "useCachedMetrics: true" : NULL);
    add_lines(writer, 2, "metadata:");
    if (writer->for_cluster) {
        add_lines(writer, 3,
                  trigger->connection_lines || !is_kafka
                      ? trigger->connection_lines
                      : "# add your bootstrapServers and consumerGroup");
    }
    add_lines(writer, 3, trigger->meaning_lines);
    if (is_kafka) {
        add_kafka_keys(writer, trigger);
    }
    if (trigger->activation > 0) {
        start_line(writer, 3, "%s: \"%.15g\"\n",
                   is_kafka ? "activationLagThreshold" : "activationThreshold",
                   trigger->activation);
    }
    start_line(writer, 3, "%s: \"%.15g\"",
               is_kafka                        ? "lagThreshold"
               : trigger->kind == TRIGGER_CPU  ? "value"
               : trigger->kind == TRIGGER_CRON ? "desiredReplicas"
                                               : "threshold",
               trigger->threshold);
    end_line(writer, trigger->threshold,
             writer->today ? writer->today->triggers[index].threshold : 0);
}

static void add_unless_default(const ScalerWriter *writer, const char *key, double value,
                               double usual)
{
    if (value != usual) {
        start_line(writer, 0, "%s: %.15g\n", key, value);
    }
}

static void add_spec(const ScalerWriter *writer)
{
    const ScalerPolicy *policy = writer->policy;
    const ScalerPolicy *today = writer->today ? writer->today : policy;
    start_line(writer, 0, "minReplicaCount: %.0f", policy->min);
    end_line(writer, policy->min, today->min);
    start_line(writer, 0, "maxReplicaCount: %.0f", policy->max);
    end_line(writer, policy->max, today->max);
    add_lines(writer, 0, policy->idles_at_zero ? "idleReplicaCount: 0" : NULL);
    add_unless_default(writer, "pollingInterval", policy->polling_interval,
                       DEFAULT_SCALER.polling_interval);
    add_unless_default(writer, "cooldownPeriod", policy->cooldown, DEFAULT_SCALER.cooldown);
    add_unless_default(writer, "initialCooldownPeriod", policy->initial_cooldown, 0);
    if (policy->has_behavior) {
        add_lines(writer, 0, "advanced:\n  horizontalPodAutoscalerConfig:\n    behavior:");
        add_rules(writer, true);
        add_rules(writer, false);
    }
    if (writer->for_cluster && policy->holds_secret) {
        add_lines(writer, 0,
                  "# Keep your triggers as they are. They hold a secret, so are not repeated.");
        return;
    }
    add_lines(writer, 0, "triggers:");
    for (int t = 0; t < policy->trigger_count; t++) {
        add_trigger(writer, t);
    }
}

char *scaler_to_yaml(const ScalerPolicy *policy, const ScalerPolicy *today)
{
    ScalerWriter writer = {g_string_new("spec:\n"), policy, today->enabled ? today : NULL, true, 2};
    add_spec(&writer);
    return g_string_free(writer.yaml, FALSE);
}

void scaler_append_as_setting(GString *yaml, const ScalerPolicy *policy, int indent)
{
    ScalerWriter writer = {yaml, policy, NULL, false, indent};
    add_unless_default(&writer, "syncPeriod", policy->sync_period, DEFAULT_SCALER.sync_period);
    if (!policy->has_behavior) {
        add_unless_default(&writer, "tolerance", policy->up.tolerance, DEFAULT_SCALER.up.tolerance);
    }
    add_spec(&writer);
}
