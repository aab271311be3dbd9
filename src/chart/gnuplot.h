/* Running gnuplot, and checking what it leaves. */
#ifndef CHART_GNUPLOT_H
#define CHART_GNUPLOT_H

#include "io/fault.h"

bool gnuplot_is_installed(void);

/* Draws NAME.FORMAT from each NAME.gp in the folder. The formats, which end in NULL, are among
 * PICTURE_FORMATS. Succeeds only if every picture is whole. */
bool gnuplot_draw(const char *folder, const GPtrArray *names, const char *const *formats,
                  GError **error);

#endif
