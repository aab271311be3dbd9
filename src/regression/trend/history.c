#include "regression/trend/history.h"

#include <string.h>

#include "io/text.h"
#include "regression/compare.h"

static void snapshot_free(void *data)
{
    StoredResult *snapshot = data;
    g_free(snapshot->folder);
    g_free(snapshot->label);
    manifest_free(snapshot->manifest);
    g_date_time_unref(snapshot->started);
    g_free(snapshot);
}

static void cell_history_free(void *data)
{
    CellHistory *cell = data;
    for (Metric m = 0; m <= METRIC_STATUS; m++) {
        g_free(cell->tracks[m].values);
    }
    g_free(cell->timed_runs);
    g_free(cell);
}

void history_free(History *history)
{
    g_ptr_array_unref(history->snapshots);
    g_ptr_array_unref(history->cells);
    g_array_unref(history->shifts);
    g_ptr_array_unref(history->warnings);
    g_free(history);
}

static bool add_snapshot(History *history, const char *given, GError **error)
{
    g_autofree char *folder = g_canonicalize_filename(given, NULL);
    for (guint i = 0; i < history->snapshots->len; i++) {
        g_autofree char *other =
            g_canonicalize_filename(history_snapshot(history, i)->folder, NULL);
        if (strcmp(folder, other) == 0) {
            return fail_input(error, "%s is given twice", given);
        }
    }
    g_autoptr(Manifest) manifest = manifest_read(given, error);
    if (!manifest) {
        return false;
    }
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    GDateTime *started = g_date_time_new_from_iso8601(manifest->started, utc);
    if (!started) {
        return fail_input(error,
                          "%s/manifest.json: started: \"%s\" is not a time such as "
                          "2025-03-01T09:30:00Z",
                          given, manifest->started);
    }
    StoredResult *snapshot = g_new(StoredResult, 1);
    char *label =
        *manifest->label ? g_strdup(manifest->label) : g_filename_display_basename(folder);
    *snapshot = (StoredResult){g_strdup(given), label, g_steal_pointer(&manifest), started, 0};
    g_ptr_array_add(history->snapshots, snapshot);
    return true;
}

/* These make steps that no assignor caused. */
static void warn_of_other_changes(History *history)
{
    for (guint i = 1; i < history->snapshots->len; i++) {
        const Manifest *before = history_snapshot(history, i - 1)->manifest;
        const StoredResult *snapshot = history_snapshot(history, i);
        g_autofree char *place = g_strdup_printf("at %s, ", snapshot->label);
        g_autofree char *mismatch = timing_mismatch(before, snapshot->manifest);
        if (mismatch) {
            g_ptr_array_add(history->warnings, g_strconcat(place, mismatch, NULL));
        }
        warn_of_changed_meaning(history->warnings, place, before, snapshot->manifest);
    }
}

/* Otherwise "0 lasting steps" would read as a clean bill. */
static void warn_of_lasting_failures(History *history)
{
    guint count = history->snapshots->len;
    guint failing = 0;
    for (guint c = 0; c < history->cells->len; c++) {
        const CellHistory *cell = history->cells->pdata[c];
        failing += cell->tracks[METRIC_STATUS].values[count - 1] > 0;
    }
    if (failing > 0) {
        g_ptr_array_add(history->warnings,
                        g_strdup_printf("the latest result, %s, has failing runs in %u cell%s",
                                        history_snapshot(history, count - 1)->label, failing,
                                        text_plural(failing)));
    }
}

History *history_read(char **folders, HistoryOrder order, StepRule rule, GError **error)
{
    g_autoptr(History) history = g_new(History, 1);
    *history = (History){.snapshots = g_ptr_array_new_with_free_func(snapshot_free),
                         .cells = g_ptr_array_new_with_free_func(cell_history_free),
                         .shifts = g_array_new(FALSE, FALSE, sizeof(Shift)),
                         .warnings = g_ptr_array_new_with_free_func(g_free)};
    for (char **folder = folders; *folder; folder++) {
        if (!add_snapshot(history, *folder, error)) {
            return NULL;
        }
    }
    if (!history_sort(history, order, error) || !history_read_tracks(history, error)) {
        return NULL;
    }
    history_find_shifts(history, rule);
    warn_of_other_changes(history);
    warn_of_lasting_failures(history);
    return g_steal_pointer(&history);
}

static Finding *verdict_of(const History *history)
{
    const GArray *shifts = history->shifts;
    guint losses = 0;
    guint undone = 0;
    for (guint i = 0; i < shifts->len; i++) {
        losses += shift_is_loss(&g_array_index(shifts, Shift, i));
        undone += g_array_index(shifts, Shift, i).is_undone;
    }
    Finding *verdict = NULL;
    if (losses > undone) {
        const Shift *worst = &g_array_index(shifts, Shift, 0);
        verdict = finding_new(
            KIND_STEPS_FOR_THE_WORSE, FINDING_PROBLEM,
            "%s for the worse, the largest in %s from %s", amount_of(losses - undone, "step").text,
            metric_column(worst->metric)->name, history_snapshot(history, worst->at)->label);
        const StoredResult *before = history_snapshot(history, worst->at - 1);
        const StoredResult *after = history_snapshot(history, worst->at);
        g_autofree char *old_folder = g_shell_quote(before->folder);
        g_autofree char *new_folder = g_shell_quote(after->folder);
        say(verdict->remedy,
            "Look at what changed between %s and %s. To see which runs got worse:\n"
            "  assignbench compare %s %s",
            before->label, after->label, old_folder, new_folder);
    } else {
        verdict = finding_new(KIND_NO_STEP_FOR_THE_WORSE,
                              history->warnings->len > 0 ? FINDING_NOTE : FINDING_FINE,
                              "No step for the worse%s", undone > 0 ? " remains" : "");
        say(verdict->remedy, "Nothing.");
    }
    static const char *const ORDERS[] = {[ORDER_STARTED] = "in the order in which they were run",
                                         [ORDER_GIVEN] = "in the order given",
                                         [ORDER_GIT] = "in the order of their commits"};
    say(verdict->evidence, "%s in %s over %s, %s; %u for the better.",
        amount_of(shifts->len, "lasting step").text, amount_of(history->cells->len, "cell").text,
        amount_of(history->snapshots->len, "result").text, ORDERS[history->order],
        shifts->len - losses);
    if (undone > 0) {
        say(verdict->evidence, " Later results undid %s for the worse.",
            amount_of(undone, "step").text);
    }
    return verdict;
}

Answer *history_answer(const History *history)
{
    Answer *answer =
        answer_new(history_snapshot(history, history->snapshots->len - 1)->manifest->title);
    answer_decide(answer, verdict_of(history));
    words_add(answer->assumptions, "A change in time must last to count, so one in the latest "
                                   "results may not show yet.");
    words_add(answer->assumptions,
              "Times can be compared only between results from the same kind of machine.");
    return answer;
}
