#include "regression/statuses.h"

static Verdict verdict_on_match(const Match *match, bool known, bool cell_has_figures, bool clocked)
{
    RunStatus old = match->old->status;
    RunStatus new = match->new->status;
    if (known && (new == RUN_OK || new == old)) {
        return new == RUN_OK ? VERDICT_BETTER : VERDICT_KNOWN;
    }
    /* Nothing is known of a skipped run. The timeouts behind it have their own verdict. */
    if (new == RUN_SKIPPED || (old == RUN_SKIPPED && new != RUN_OK)) {
        return VERDICT_MISSING;
    }
    if (new != RUN_OK &&new != old) {
        return VERDICT_WORSE;
    }
    /* On the clock, the settings alone can keep a group from settling. */
    bool old_is_at_fault = status_is_malfunction(old) || (old == RUN_UNSETTLED && !clocked);
    if (status_is_malfunction(new) || old == RUN_ERROR || (old_is_at_fault && !cell_has_figures)) {
        return VERDICT_BROKEN;
    }
    return new != old ? VERDICT_BETTER : VERDICT_SAME;
}

static bool has_failed(const SeedRun *run)
{
    return run->status != RUN_OK && run->status != RUN_SKIPPED;
}

Judgement statuses_compare(Verdicts *verdicts, const char *const key[KEY_COUNT],
                           const GArray *matches, StatusTally *tally)
{
    bool has_figures = false;
    for (guint i = 0; i < matches->len; i++) {
        has_figures |= match_is_ok(&g_array_index(matches, Match, i));
    }
    Judgement judgement = judgement_new(key, METRIC_STATUS, VERDICT_SAME);
    judgement.pairs = matches->len;
    judgement.old = judgement.new = 0;
    for (guint i = 0; i < matches->len; i++) {
        const Match *match = &g_array_index(matches, Match, i);
        if (match_is_ok(match)) {
            continue;
        }
        const SeedRun *old = match->old;
        bool known = old->status != RUN_OK &&
                     known_failures_match(verdicts->criteria.known, key, old->seed, old->status);
        Verdict verdict = verdict_on_match(match, known, has_figures, *key[KEY_SETTINGS] != '\0');
        judgement.old += has_failed(old);
        judgement.new += has_failed(match->new);
        tally->harmless += verdict == VERDICT_SAME;
        tally->mended += verdict == VERDICT_BROKEN && match->new->status == RUN_OK;
        tally->skipped[OLD] += old->status == RUN_SKIPPED;
        tally->skipped[NEW] += match->new->status == RUN_SKIPPED;
        if (old->status == match->new->status && verdict != VERDICT_SAME) {
            known_failures_add_row(verdicts->shared_failures, key, old->seed, old->status);
        }
        if (verdict < judgement.verdict) {
            judgement.verdict = verdict;
            judgement.worst_seed = old->seed;
            judgement_set_note(&judgement, "seed %lld: %s, then %s", (long long)old->seed,
                               STATUS_NAMES[old->status], STATUS_NAMES[match->new->status]);
        }
    }
    judgement.change.value = judgement.new - judgement.old;
    return judgement;
}

void statuses_warn(Verdicts *verdicts, const StatusTally *tally)
{
    if (tally->harmless > 0) {
        words_add(verdicts->warnings, "%s failed in the same way on both sides",
                  amount_of((double)tally->harmless, "run").text);
    }
    if (tally->mended > 0) {
        words_add(verdicts->warnings,
                  "%s failed on the old side only. If this change mends them, give "
                  "--known-failures a file that lists them, such as the two lines \"status\" and "
                  "\"error\"",
                  amount_of((double)tally->mended, "run").text);
    }
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (tally->skipped[side] > 0) {
            g_ptr_array_add(verdicts->warnings,
                            g_strdup_printf("%s skipped %s, after timing out on the first seeds of "
                                            "that size or a smaller one",
                                            SIDE_NAMES[side],
                                            amount_of((double)tally->skipped[side], "run").text));
        }
    }
    known_failures_warn_of_unused(verdicts->criteria.known, verdicts->warnings);
}
