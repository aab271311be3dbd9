#include "review/capacity/from_rows.h"

#include <math.h>

#include "review/capacity/shape_capacity.h"
#include "review/common/phrases.h"

static LoadResult load_result_of(const Demand *demand, const Sizing *sizing,
                                 const SweptCount *swept)
{
    return (LoadResult){swept->consumers,
                        sizing->key[KEY_ASSIGNOR],
                        swept_count_holds(demand, swept),
                        swept->at_rest,
                        swept->worst,
                        .peak = swept->peak};
}

static char *summarise(const Sizing *sizing)
{
    static const char *const OBSTACLES[CAPACITY_VERDICT_COUNT] = {
        [CAPACITY_OK] = "Kafka lacks the only assignor that does",
        [CAPACITY_HOT_PARTITION] = "a partition is too busy for one consumer",
        [CAPACITY_TOO_FEW_PARTITIONS] = "the partitions are too few",
        [CAPACITY_STACKED] = "busy partitions share a consumer",
        [CAPACITY_RUNS_FAILED] = "runs failed",
        [CAPACITY_UNREAD] = "some traffic has no reader",
        [CAPACITY_SWEEP_TOO_SHORT] = "the sweep stops too soon",
    };
    if (sizing->needed && !sizing_is_yardstick(sizing)) {
        return g_strdup_printf("Run %s with %s", amount_of(sizing->needed->consumers, "pod").text,
                               sizing->key[KEY_ASSIGNOR]);
    }
    return g_strdup_printf("No count in the sweep holds%s%s: %s", sizing->topic ? " for " : "",
                           sizing->topic ? sizing->topic->name : "", OBSTACLES[sizing->verdict]);
}

/* Returns the headline's situation. */
static const Situation *add_plans(const ShapeCapacity *answers, Advice *advice)
{
    g_autoptr(GPtrArray) situations = shape_capacity_along(answers, KEY_TRAFFIC_SCALE);
    for (guint i = 0; i < situations->len; i++) {
        const Sizing *best = ((const Situation *)situations->pdata[i])->best;
        Plan *plan = advice_add_plan(advice, best->scale);
        plan->summary = summarise(best);
        if (best->needed && !sizing_is_yardstick(best)) {
            plan->advised = load_result_of(answers->demand, best, best->needed);
            advice->headline = i;
        }
    }
    return situations->pdata[advice->headline];
}

static Advice *advice_of(const ShapeCapacity *answers)
{
    const Demand *demand = answers->demand;
    Advice *advice = advice_new(answers->shape);
    advice->target = demand->target_utilisation;
    advice->pod_members = answers->today->best->load->pod_members;
    const Situation *situation = add_plans(answers, advice);
    const Sizing *best = situation->best;
    for (guint i = 0; i < best->counts->len; i++) {
        LoadResult result = load_result_of(demand, best, sizing_count_at(best, i));
        g_array_append_val(advice->advised_curve, result);
    }
    const Plan *plan = advice_plan(advice, advice->headline);
    g_autofree char *label =
        shape_capacity_label(answers, situation, SCENARIO_KEYS & ~KEY_BIT(KEY_TRAFFIC_SCALE));
    g_autoptr(GPtrArray) sentences = words_new();
    words_add(sentences, "For %s%s%s%s, %c%s.", words_traffic(plan->scale).text, *label ? " (" : "",
              label, *label ? ")" : "", g_ascii_tolower(*plan->summary), plan->summary + 1);
    bool alarming = advice_plan(advice, advice->plans->len - 1)->advised.pods == 0;
    const SweptCount *quoted = best->needed ? best->needed : sizing_last_count(best);
    g_autofree char *reason =
        isfinite(quoted->worst)
            ? g_strdup_printf("With %s, the busiest consumer runs at up to %s of its capacity. The "
                              "target is %s.",
                              amount_of(quoted->consumers, "pod").text,
                              words_load(quoted->worst).text, words_load(advice->target).text)
            : g_strdup("Even the largest count in the sweep did not get through every event.");
    words_add(advice->answer->assumptions, "Counts are pods (processes), with %s in each.",
              amount_of(advice->pod_members, "consumer").text);
    Finding *finding = findings_add(advice->answer->findings, KIND_ADVICE_NOT_STORED, FINDING_NOTE,
                                    "This answer comes from the sweep's counts alone");
    say(finding->evidence,
        "The results have no advice.json, so no other count or remedy was tried.");
    say(finding->remedy, "Run the config again for advice with the steps to take.");
    advice_conclude(advice, sentences, reason, alarming);
    return advice;
}

void advice_from_rows(const Capacity *capacity, GPtrArray *advices)
{
    for (ShapeCapacity answers = {0}; shape_capacity_next(capacity, &answers);) {
        g_ptr_array_add(advices, advice_of(&answers));
    }
}
