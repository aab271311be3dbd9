/* The files that gnuplot draws. */
#ifndef CHART_PICTURE_H
#define CHART_PICTURE_H

#include "chart/chart.h"
#include "io/fault.h"

/* Each is also its file's ending. They end in NULL. */
extern const char *const PICTURE_FORMATS[];

bool picture_is_whole(const char *path, const char *format);

/* gnuplot gives an SVG and a PNG only a size in pixels. This adds their size on paper, if they have
 * one, so that a document places them at that size. */
bool picture_set_size(const char *path, const char *format, PaperSize paper, GError **error);

#endif
