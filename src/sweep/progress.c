#include "sweep/progress.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum {
    REDRAW_US = 200000,
    LOG_US = 10000000,
    LINE_WIDTH = 70,
};

Progress progress_start(void)
{
    int64_t now = g_get_monotonic_time();
    return (Progress){
        .noun = "runs", .on_terminal = isatty(STDERR_FILENO), .started_us = now, .due_us = now};
}

static char *time_left(double seconds)
{
    if (!isfinite(seconds)) {
        return g_strdup("estimating the time left");
    }
    if (seconds < 100) {
        return g_strdup_printf("about %.0f s left", ceil(seconds));
    }
    return seconds < 6000 ? g_strdup_printf("about %.0f min left", seconds / 60)
                          : g_strdup_printf("about %.1f h left", seconds / 3600);
}

static bool is_due(const Progress *progress)
{
    int64_t now = g_get_monotonic_time();
    return now >= progress->due_us &&
           (progress->on_terminal || (progress->in_logs && now >= progress->started_us + LOG_US));
}

void progress_tell(Progress *progress, const char *doing, double seconds_left)
{
    if (!is_due(progress)) {
        return;
    }
    g_autofree char *left = time_left(seconds_left);
    g_autofree char *line =
        seconds_left < 0 ? g_strdup(doing) : g_strdup_printf("%s, %s", doing, left);
    if (progress->on_terminal) {
        fprintf(stderr, "\r%-*s", LINE_WIDTH, line);
        progress->shown = true;
    } else {
        fprintf(stderr, "assignbench: %s\n", g_strchug(line));
    }
    progress->due_us = g_get_monotonic_time() + (progress->on_terminal ? REDRAW_US : LOG_US);
}

void progress_show(Progress *progress, double fraction, int64_t runs_done, int64_t runs)
{
    if (!is_due(progress)) {
        return;
    }
    double elapsed = (double)(g_get_monotonic_time() - progress->started_us) / G_USEC_PER_SEC;
    g_autofree char *done = g_strdup_printf("%3.0f%%  %lld of %lld %s", floor(100 * fraction),
                                            (long long)runs_done, (long long)runs, progress->noun);
    progress_tell(progress, done, fraction > 0 ? elapsed * MAX(0, 1 - fraction) / fraction : NAN);
}

void progress_make_room(void)
{
    if (isatty(STDERR_FILENO)) {
        fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
    }
}

void progress_erase(Progress *progress)
{
    if (progress->shown) {
        progress_make_room();
        progress->shown = false;
    }
}
