/* What the parts of a sweep's report share. A new part needs a row in the table in report.c. */
#ifndef REPORT_SWEEP_SECTIONS_H
#define REPORT_SWEEP_SECTIONS_H

#include <stdio.h>

#include "chart/chart_folder.h"
#include "plot/assignor_style.h"
#include "report/page/derived_output.h"
#include "report/page/page.h"
#include "results/cell_table.h"
#include "results/manifest.h"
#include "review/capacity/capacity.h"
#include "review/review.h"

#define TODAY_SUFFIX " (today)"

enum {
    MAX_SHAPES_SHOWN = 100,
};

typedef struct {
    const Manifest *manifest;
    const CellTable *table;
    const Review *review;
    const Style *styles; /* By assignor, in the order of the table's levels. */
    Page *page;
    ChartFolder *charts;         /* NULL if no charts are wanted. */
    const Capacity *capacity;    /* NULL without both traffic and throughput. */
    const GPtrArray *timelines;  /* See results/timeline.h. */
    const GPtrArray *row_charts; /* See row_charts.h. NULL if no charts are wanted. */
    const ReportOptions *options;
} Report;

/* Starts its own page_section(), or writes nothing if it has nothing to say. */
typedef void Section(const Report *report);

Section clock_costs_write;
Section failures_write;

/* Writes about the cells of one shape, under that shape's heading. It needs a chart folder. */
void timeline_charts_write(const Report *report, Span shape);

/* A replay's figures on balance are only of its last moment, and not worth a table or a chart. */
bool report_has_only_replays(const Report *report);

/* "3 topics of 5 partitions", or "" if the manifest does not say. */
const char *report_shape_text(const Report *report, Span shape);

Style report_style(const Report *report, const char *assignor);

/* "range (today)". `assignor` must be interned. */
char *report_assignor_name(const Report *report, const char *assignor);

const ShapeReview *report_shape(const Report *report, const Cell *cell);

/* Runtime is left out of a report on capacity or pauses, unless the sweep ran with --timing. */
bool report_shows_runtime(const Report *report);

/* `optimal` is left out of a report on capacity, since nobody can deploy it, unless it is the only
 * assignor. */
bool report_shows_assignor(const Report *report, const char *assignor);

/* Tables of means over the span: a row per assignor, then partitions moved by event. */
void comparison_write(const Report *report, Span span);

/* Says what the columns of those tables mean. */
void comparison_write_legend(const Report *report);

#endif
