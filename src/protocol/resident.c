#include "protocol/resident.h"

#include <glib.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

/* 0 for a process that has ended. */
static double peak_of(const char *process)
{
    static const char FIELD[] = "\nVmHWM:";
    g_autofree char *path = g_build_filename("/proc", process, "status", NULL);
    g_autofree char *status = NULL;
    const char *line =
        g_file_get_contents(path, &status, NULL, NULL) ? strstr(status, FIELD) : NULL;
    return line ? 1024 * g_ascii_strtod(line + strlen(FIELD), NULL) : 0;
}

/* If this is not allowed, the peak simply stays that of the process's whole life. */
static void reset_peak(const char *process)
{
    g_autofree char *path = g_build_filename("/proc", process, "clear_refs", NULL);
    g_file_set_contents_full(path, "5", 1, G_FILE_SET_CONTENTS_NONE, 0, NULL);
}

double resident_peak_of_self(void)
{
    return peak_of("self");
}

double resident_take_peak_of_group(pid_t group)
{
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    double sum = 0;
    for (const char *name = NULL; processes && (name = g_dir_read_name(processes));) {
        if (g_ascii_isdigit(*name) && getpgid((pid_t)g_ascii_strtoll(name, NULL, 10)) == group) {
            sum += peak_of(name);
            reset_peak(name);
        }
    }
    return sum > 0 ? sum : NAN;
}
