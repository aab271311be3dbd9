#include "chart/gnuplot.h"

#include <gio/gio.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "chart/picture.h"
#include "io/text.h"

enum {
    CHARTS_PER_PROCESS = 4, /* Fewer would not repay gnuplot's start-up. */
    MAX_PROCESSES = 8,
};

typedef struct {
    const char *folder;
    const GPtrArray *names;
    const char *const *formats;
} Drawings;

bool gnuplot_is_installed(void)
{
    g_autofree char *program = g_find_program_in_path("gnuplot");
    return program != NULL;
}

/* A gnuplot that outlived a killed run would go on writing into the folder that --resume clears.
 * This runs between fork and exec, by which time the parent may be dead already. */
static void die_with_parent(void *parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != GPOINTER_TO_INT(parent)) {
        _exit(127);
    }
}

/* Starts a gnuplot on every `stride`th chart from `first`. */
static GSubprocess *start_gnuplot(const Drawings *drawings, guint first, guint stride,
                                  GError **error)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(words, g_find_program_in_path("gnuplot"));
    g_ptr_array_add(words, g_strdup("--default-settings"));
    for (const char *const *format = drawings->formats; *format; format++) {
        g_ptr_array_add(words, g_strdup("-e"));
        g_ptr_array_add(words, g_strdup_printf("format='%s'", *format));
        for (guint i = first; i < drawings->names->len; i += stride) {
            g_ptr_array_add(words, g_strconcat("./", drawings->names->pdata[i], ".gp", NULL));
        }
    }
    g_ptr_array_add(words, NULL);
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE);
    g_subprocess_launcher_set_cwd(launcher, drawings->folder);
    g_subprocess_launcher_set_child_setup(launcher, die_with_parent, GINT_TO_POINTER(getpid()),
                                          NULL);
    return g_subprocess_launcher_spawnv(launcher, (const char *const *)words->pdata, error);
}

/* Waits for a gnuplot. The first to fail gives `cause` its status and last words. */
static void finish_gnuplot(GSubprocess *gnuplot, GError **cause)
{
    g_autoptr(GBytes) output = NULL;
    g_autoptr(GError) failure = NULL;
    bool succeeded = g_subprocess_communicate(gnuplot, NULL, NULL, &output, NULL, &failure) &&
                     g_subprocess_wait_check(gnuplot, NULL, &failure);
    if (succeeded || *cause) {
        return;
    }
    gsize size = 0;
    const char *bytes = output ? g_bytes_get_data(output, &size) : NULL;
    g_autofree char *said = g_strstrip(g_strndup(size ? bytes : "", size));
    const char *last_line = text_last_line(said);
    (void)fail_unfinished(cause, "%s%s%s", failure->message, *last_line ? ": " : "", last_line);
}

/* gnuplot exits 0 when a write fails, so only the pictures themselves can tell. */
static bool check_pictures(const Drawings *drawings, GError **error)
{
    for (guint i = 0; i < drawings->names->len; i++) {
        for (const char *const *format = drawings->formats; *format; format++) {
            g_autofree char *file = g_strjoin(".", drawings->names->pdata[i], *format, NULL);
            g_autofree char *path = g_build_filename(drawings->folder, file, NULL);
            if (!picture_is_whole(path, *format)) {
                return fail_unfinished(error, "gnuplot left %s incomplete; is the disk full?",
                                       file);
            }
        }
    }
    return true;
}

bool gnuplot_draw(const char *folder, const GPtrArray *names, const char *const *formats,
                  GError **error)
{
    Drawings drawings = {folder, names, formats};
    guint count = (names->len + CHARTS_PER_PROCESS - 1) / CHARTS_PER_PROCESS;
    count = MIN(count, MIN(g_get_num_processors(), MAX_PROCESSES));
    g_autoptr(GError) cause = NULL;
    g_autoptr(GPtrArray) running = g_ptr_array_new_with_free_func(g_object_unref);
    for (guint i = 0; i < count && !cause; i++) {
        GSubprocess *gnuplot = start_gnuplot(&drawings, i, count, &cause);
        if (gnuplot) {
            g_ptr_array_add(running, gnuplot);
        }
    }
    for (guint i = 0; i < running->len; i++) {
        finish_gnuplot(running->pdata[i], &cause);
    }
    return cause ? fail_unfinished(error, "gnuplot could not draw the charts: %s", cause->message)
                 : check_pictures(&drawings, error);
}
