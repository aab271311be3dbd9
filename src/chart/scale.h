/* The range and ticks of an axis, and where values fall along it. */
#ifndef CHART_SCALE_H
#define CHART_SCALE_H

#include "chart/chart.h"

enum {
    NAME_COLUMNS = 12, /* Of an axis's names. */
    MAX_TICKS = 24,
};

typedef struct {
    Axis axis;
    double from, to;
    double pixels; /* The axis's length. */
    int tick_count;
    double ticks[MAX_TICKS];
} Scale;

/* Scales that fit the panel's data and marks, or the whole chart's if the axis is shared. */
Scale scale_of_x(const Chart *chart, const Panel *panel, double pixels);
Scale scale_of_y(const Chart *chart, const Panel *panel, double pixels);

/* The width of the widest of its ticks' labels. */
double scale_label_width(const Scale *scale);

bool scale_can_show(const Scale *scale, double value);

/* Between values and pixels from the axis's start. */
double scale_pixel(const Scale *scale, double value);
double scale_value(const Scale *scale, double pixel);

/* The smallest of 1, 2 and 5 times a power of ten that is at least `least`. */
double scale_round_up(double least);

#endif
