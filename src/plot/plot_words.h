/* What a chart or a table says of itself: its title, its axes, and what its figures are. */
#ifndef PLOT_PLOT_WORDS_H
#define PLOT_PLOT_WORDS_H

#include "plot/plot_data.h"

/* "Partitions moved". */
const char *plot_words_metric(Metric metric);

/* The same, with the shape if there is only one. */
char *plot_words_title(const PlotData *data);

/* "moved (partitions)", and "consumers before the event". Both are interned. */
const char *plot_words_y(const PlotData *data);
const char *plot_words_axis(const PlotData *data, PlotAxis axis);

/* What follows a bare value of the axis, as in "24 partitions a topic"; or "". Interned. */
const char *plot_words_unit(const PlotData *data, PlotAxis axis);

/* The bin's place on these axes: "crash · topics of 24". */
char *plot_words_place(const PlotData *data, const Bin *bin, AxisSet axes);

/* A sentence on what all of the figures share, apart from the axes that are `shown`; or "". */
char *plot_words_scope(const PlotData *data, AxisSet shown);

/* "Mean over 30 seeds; bands: 95% confidence interval." `bands` is what they are called here. */
char *plot_words_method(const PlotData *data, const char *bands);

/* A manifest's description of a shape. A swept topic_size takes the place of the sizes that it
 * gives, so those are then left out. */
char *plot_words_shape(const char *description, bool is_resized);

/* Appends a sentence, after a space if need be. */
void plot_words_append(GString *text, const char *sentence);

#endif
