/* Putting stored results in order. */
#include <gio/gio.h>
#include <signal.h>
#include <string.h>

#include "regression/trend/history.h"

#define OBJECT_ID "^[0-9a-f]{40,64}$"
#define SHORT_OBJECT_ID "^[0-9a-f]{7,64}$"

/* The lines that git prints. NULL if it fails, as it does outside a repository. */
static GStrv ask_git(const char *const *command, const char *input)
{
    g_autoptr(GSubprocess) git =
        g_subprocess_newv(command,
                          G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE |
                              G_SUBPROCESS_FLAGS_STDERR_SILENCE,
                          NULL);
    g_autofree char *output = NULL;
    /* It may have failed and gone before it is sent its input. */
    void (*on_broken_pipe)(int) = signal(SIGPIPE, SIG_IGN);
    bool answered = git && g_subprocess_communicate_utf8(git, input, NULL, &output, NULL, NULL) &&
                    g_subprocess_get_successful(git);
    signal(SIGPIPE, on_broken_pipe);
    return answered ? g_strsplit(g_strchomp(output), "\n", -1) : NULL;
}

/* A line for each result, which is an object id if its label names a commit; or NULL. The labels go
 * to git's stdin, where none can act as an option. */
static GStrv resolve_labels(const History *history)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < history->snapshots->len; i++) {
        g_autofree char *label =
            g_strdelimit(g_strdup(history_snapshot(history, i)->label), "\r\n", ' ');
        g_string_append_printf(names, "%s^{commit}\n", label);
    }
    g_auto(GStrv) ids = ask_git(
        (const char *[]){"git", "cat-file", "--batch-check=%(objectname)", NULL}, names->str);
    return ids && g_strv_length(ids) == history->snapshots->len ? g_steal_pointer(&ids) : NULL;
}

/* A commit comes after its ancestors whatever the dates say, and otherwise goes by its date. */
static bool rank_commits(History *history, GStrv ids)
{
    g_autofree char *tips = g_strjoinv("\n", ids);
    g_auto(GStrv) all = ask_git(
        (const char *[]){"git", "rev-list", "--date-order", "--reverse", "--stdin", NULL}, tips);
    g_autoptr(GHashTable) ranks = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; all && all[i]; i++) {
        g_hash_table_insert(ranks, all[i], GUINT_TO_POINTER(i + 1));
    }
    for (guint i = 0; i < history->snapshots->len; i++) {
        StoredResult *snapshot = history->snapshots->pdata[i];
        snapshot->commit_rank = GPOINTER_TO_UINT(g_hash_table_lookup(ranks, ids[i]));
    }
    return all != NULL;
}

/* NULL once the commits are ranked, and otherwise the reason why they cannot be. `seems_meant` is
 * set if some label is a commit, or looks like one. */
static char *try_commits(History *history, bool *seems_meant)
{
    g_auto(GStrv) ids = resolve_labels(history);
    const char *stranger = NULL;
    for (guint i = 0; i < history->snapshots->len; i++) {
        const char *label = history_snapshot(history, i)->label;
        bool is_commit = ids && g_regex_match_simple(OBJECT_ID, ids[i], 0, 0);
        *seems_meant |= is_commit || g_regex_match_simple(SHORT_OBJECT_ID, label, 0, 0);
        stranger = stranger || is_commit ? stranger : label;
    }
    if (ids && stranger) {
        return g_strdup_printf("the label \"%s\" is no commit of this repository (a shallow clone "
                               "needs git fetch --unshallow)",
                               stranger);
    }
    return ids && rank_commits(history, ids)
               ? NULL
               : g_strdup("git is missing, or finds no repository here");
}

static int compare_snapshots(const void *left, const void *right)
{
    const StoredResult *a = *(StoredResult *const *)left;
    const StoredResult *b = *(StoredResult *const *)right;
    int by_commit = (a->commit_rank > b->commit_rank) - (a->commit_rank < b->commit_rank);
    return by_commit != 0 ? by_commit : g_date_time_compare(a->started, b->started);
}

bool history_sort(History *history, HistoryOrder order, GError **error)
{
    history->order = order;
    if (order == ORDER_GIT || order == ORDER_CHOSEN) {
        bool seems_meant = false;
        g_autofree char *obstacle = try_commits(history, &seems_meant);
        if (obstacle && order == ORDER_GIT) {
            return fail_input(error, "--order git: %s", obstacle);
        }
        if (obstacle && seems_meant) {
            g_ptr_array_add(history->warnings,
                            g_strdup_printf("the results are in the order in which they were run, "
                                            "and not by commit, because %s; --order chooses",
                                            obstacle));
        }
        history->order = obstacle ? ORDER_STARTED : ORDER_GIT;
    }
    if (order != ORDER_GIVEN) {
        g_ptr_array_sort(history->snapshots, compare_snapshots);
    }
    return true;
}
