/* A folder of charts: each one's .gp and .csv, and the pictures that gnuplot draws from them. */
#ifndef CHART_CHART_FOLDER_H
#define CHART_CHART_FOLDER_H

#include "chart/chart.h"
#include "io/fault.h"

typedef struct ChartFolder ChartFolder;

/* The folder belongs in a stage (results/output_folder.h), and is made when the first chart is
 * added. `png` and `pdf` ask for those beside SVG. */
ChartFolder *chart_folder_new(const char *folder, bool png, bool pdf);
void chart_folder_free(ChartFolder *charts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ChartFolder, chart_folder_free)

/* Writes the chart's script and data as SUBJECT-TOPIC.gp and .csv, with the name made safe and
 * unique. Returns the path that its SVG will have, which lasts as long as the chart folder. A
 * failure to write is kept for chart_folder_draw() to report, so a caller adds charts without
 * checking each. */
const char *chart_folder_add(ChartFolder *charts, const Chart *chart, const char *subject,
                             const char *topic);

/* The same under exactly this name, which is safe and not yet taken. */
const char *chart_folder_add_as(ChartFolder *charts, const Chart *chart, const char *name);

guint chart_folder_size(const ChartFolder *charts);

/* Whether gnuplot is installed. Without it, chart_folder_draw() succeeds and draws nothing. */
bool chart_folder_can_draw(void);

/* Draws every chart, and succeeds only if all are whole. */
bool chart_folder_draw(ChartFolder *charts, GError **error);

#endif
