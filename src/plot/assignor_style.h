/* One colour and marker per assignor, the same on every chart. */
#ifndef PLOT_ASSIGNOR_STYLE_H
#define PLOT_ASSIGNOR_STYLE_H

#include <glib.h>

#include "chart/chart.h"

/* A style for each name. `kafka/sticky` looks like `sticky`, in a variant for its program. Where
 * all are versions of one algorithm, each has a colour of its own. */
Style *styles_of_assignors(const GPtrArray *names);

#endif
