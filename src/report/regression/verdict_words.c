#include "report/regression/verdict_words.h"

#include <math.h>
#include <string.h>

Amount percent_change(double ratio)
{
    if (ratio == 1 || !isfinite(ratio)) {
        return ratio == 1 ? (Amount){"0%"} : amount(NAN, UNIT_NUMBER);
    }
    double percent = 100 * (ratio - 1);
    double size = fabs(percent);
    Amount words = {"~0%"};
    if (size >= 0.005) {
        g_snprintf(words.text, sizeof words.text, "%+.*f%%",
                   size < 0.05    ? 2
                   : size < 99.95 ? 1
                                  : 0,
                   percent);
    }
    return words;
}

Amount judgement_change(const Judgement *judgement, double change)
{
    if (judgement->old > 0 && !metric_lacks_ratio(judgement->metric)) {
        return percent_change(judgement_ratio(judgement, change));
    }
    Amount words;
    g_snprintf(words.text, sizeof words.text, "%s%s", change > 0 && isfinite(change) ? "+" : "",
               amount(change + 0.0, UNIT_NUMBER).text);
    return words;
}

KeySet verdicts_naming_keys(const Verdicts *verdicts)
{
    KeySet keys = ALWAYS_NAMED;
    const Judgement *first = NULL;
    for (guint i = 0; i < verdicts->judgements->len; i++) {
        const Judgement *judgement = verdicts_at(verdicts, i);
        if (judgement_is_of_cell(judgement)) {
            first = first ? first : judgement;
            keys |= differing_keys(judgement->key, first->key);
        }
    }
    return keys;
}

char *cell_words(const char *const key[KEY_COUNT], KeySet keys)
{
    static const char *const PREFIXES[KEY_COUNT] = {
        [KEY_TOPIC_SIZE] = "size ", [KEY_TRAFFIC_SCALE] = "traffic ×"};
    if (strcmp(key[KEY_EVENT], ALL_CELLS) == 0) {
        return strcmp(key[KEY_ASSIGNOR], ALL_CELLS) == 0
                   ? g_strdup("the whole program")
                   : g_strconcat("all cells of ", key[KEY_ASSIGNOR], NULL);
    }
    GString *words = g_string_new(NULL);
    for (int k = 0; k < KEY_COUNT; k++) {
        if (strcmp(key[k], ALL_CELLS) == 0 && k != KEY_SHAPE) {
            g_string_append_printf(words, "%sby %s", words->len ? ", " : "", KEY_NAMES[k]);
        } else if (keys & KEY_BIT(k) && *key[k]) {
            g_string_append_printf(words, "%s%s%s", words->len ? ", " : "",
                                   PREFIXES[k] ? PREFIXES[k] : "", key[k]);
            if (k == KEY_CONSUMERS) {
                g_string_append(words, strcmp(key[k], "1") == 0 ? " consumer" : " consumers");
            }
        }
    }
    return g_string_free(words, FALSE);
}

char *verdicts_headline(const Verdicts *verdicts)
{
    g_autoptr(GError) fault = NULL;
    if (!verdicts_pass(verdicts, &fault)) {
        return g_strdup_printf("%c%s", g_ascii_toupper(fault->message[0]), fault->message + 1);
    }
    long long undecided = verdicts_undecided(verdicts);
    bool judged_time = verdicts_judged(verdicts) & metrics_of_timing();
    const char *scope = verdicts->criteria.named ? " in the chosen metrics"
                        : judged_time            ? ""
                                                 : " in quality";
    return undecided > 0
               ? g_strdup_printf("No regression found%s, with %lld undecided", scope, undecided)
               : g_strconcat("No regression", scope, NULL);
}

char *verdicts_tally(const Verdicts *verdicts)
{
    GString *tally = g_string_new(NULL);
    g_string_printf(tally, "%s in %s", amount_of(verdicts->judgements->len, "finding").text,
                    amount_of((double)verdicts->cells, "cell").text);
    const char *separator = ":";
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        double count = (double)verdicts_count(verdicts, verdict);
        if (count > 0) {
            g_string_append_printf(tally, "%s %s %s", separator, amount(count, UNIT_COUNT).text,
                                   VERDICT_NAMES[verdict]);
            separator = ",";
        }
    }
    return g_string_free(tally, FALSE);
}

char *metric_names(MetricSet metrics)
{
    GString *names = g_string_new(NULL);
    for (Metric m = 0; m <= METRIC_GROWTH; m++) {
        if (metrics & METRIC_BIT(m)) {
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", metric_column(m)->name);
        }
    }
    return g_string_free(names, FALSE);
}

guint verdicts_changed(const Verdicts *verdicts)
{
    return verdicts->judgements->len - (guint)verdicts_count(verdicts, VERDICT_SAME);
}
