#include "chart/overlap.h"

#include <math.h>

enum {
    SAME_COLUMN = 7, /* Markers closer than this and SAME_HEIGHT would hide each other. */
    CROWDED_PITCH =
        6, /* The least room for each point of a series that is marked at all of them. */
    THINNED_PITCH = 24, /* Between the markers of any other. */
    LINE_WIDTH = 2,
    SAME_HEIGHT = 3,
};

static int compare_positions(const void *left, const void *right)
{
    const Spot *a = left;
    const Spot *b = right;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->y > b->y) - (a->y < b->y);
}

/* `latest` has the last marker of each series, at an x of minus infinity if there is none. */
static int compare_waits(const void *left, const void *right, void *latest)
{
    const Spot *a = left;
    const Spot *b = right;
    double a_since = ((const Spot *)latest)[a->series].x;
    double b_since = ((const Spot *)latest)[b->series].x;
    return a_since != b_since ? (a_since > b_since) - (a_since < b_since)
                              : (int)a->series - (int)b->series;
}

static bool is_clear(const Spot *spot, const Spot *latest, guint series_count, double pitch)
{
    for (guint s = 0; s < series_count; s++) {
        double gap = spot->x - latest[s].x;
        bool is_near =
            gap < fmax(SAME_COLUMN, pitch / 3) && fabs(spot->y - latest[s].y) < SAME_HEIGHT;
        if (is_near || (s == spot->series && gap < pitch)) {
            return false;
        }
    }
    return true;
}

void overlap_arrange(GArray *spots, guint series_count, double panel_width)
{
    g_array_sort(spots, compare_positions);
    Spot *all = (Spot *)(void *)spots->data;
    g_autofree Spot *latest = g_new0(Spot, series_count);
    g_autofree guint *points = g_new0(guint, series_count);
    for (guint i = 0; i < spots->len; i++) {
        points[all[i].series]++;
    }
    for (guint s = 0; s < series_count; s++) {
        latest[s].x = -INFINITY;
    }
    for (guint start = 0, end = 0; start < spots->len; start = end) {
        while (end < spots->len && all[end].x == all[start].x) {
            end++;
        }
        /* The series that has waited longest for a marker chooses first. */
        g_qsort_with_data(all + start, (int)(end - start), sizeof *all, compare_waits, latest);
        for (Spot *spot = all + start; spot < all + end; spot++) {
            bool crowded = points[spot->series] * CROWDED_PITCH > panel_width;
            spot->shown =
                spot->needed || is_clear(spot, latest, series_count, crowded ? THINNED_PITCH : 0);
            latest[spot->series] = spot->shown ? *spot : latest[spot->series];
        }
    }
}

static bool mostly_coincide(const Series *a, const Series *b, const Scale *y)
{
    guint compared = 0;
    guint equal = 0;
    for (guint i = 0; i < MIN(a->points->len, b->points->len); i++) {
        const Point *p = series_point(a, i);
        const Point *q = series_point(b, i);
        compared += !isnan(p->y) && !isnan(q->y);
        equal += p->x == q->x && fabs(scale_pixel(y, p->y) - scale_pixel(y, q->y)) < LINE_WIDTH;
    }
    return !a->style.guide && !b->style.guide && equal * 2 > compared;
}

Stripe *overlap_stripes(const Panel *panel, const Scale *y)
{
    const GPtrArray *series = panel->series;
    Stripe *stripes = g_new0(Stripe, series->len);
    for (guint s = 0; s < series->len; s++) {
        guint leader = 0;
        while (leader < s && !(stripes[leader].rank == 0 &&
                               mostly_coincide(series->pdata[leader], series->pdata[s], y))) {
            leader++;
        }
        stripes[s].leader = leader;
        stripes[s].rank = stripes[leader].count++;
    }
    for (guint s = 0; s < series->len; s++) {
        stripes[s].count = stripes[stripes[s].leader].count;
    }
    return stripes;
}
