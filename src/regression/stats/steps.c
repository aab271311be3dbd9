#include "regression/stats/steps.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdbool.h>

#include "regression/stats/paired.h"

enum {
    LOOK_BACK = 7,
};

/* How many of the values lie more than `margin` from `level`, on the side that `sign` gives. */
static guint count_beyond(const double *values, guint count, double level, double sign,
                          double margin)
{
    guint beyond = 0;
    for (guint i = 0; i < count; i++) {
        beyond += (values[i] - level) * sign > margin;
    }
    return beyond;
}

GArray *find_level_shifts(const double *values, guint count, double margin, guint hold)
{
    g_autofree double *known = g_new0(double, count);
    g_autofree guint *places = g_new(guint, count);
    guint known_count = 0;
    for (guint i = 0; i < count; i++) {
        if (!isnan(values[i])) {
            known[known_count] = values[i];
            places[known_count++] = i;
        }
    }
    GArray *shifts = g_array_new(FALSE, FALSE, sizeof(LevelShift));
    for (guint i = 1, level_start = 0; i + hold <= known_count; i++) {
        guint back = MIN(i - level_start, LOOK_BACK);
        const double *earlier = known + i - back;
        LevelShift shift = {places[i], median_of(earlier, back), median_of(known + i, hold)};
        double sign = copysign(1, shift.after - shift.before);
        if (count_beyond(known + i, hold, shift.before, sign, margin) == hold &&
            count_beyond(earlier, back, shift.after, -sign, margin) >= STEP_LEAST_BEFORE) {
            g_array_append_val(shifts, shift);
            level_start = i;
        }
    }
    return shifts;
}

GArray *find_exact_shifts(const double *values, guint count, double margin)
{
    GArray *shifts = g_array_new(FALSE, FALSE, sizeof(LevelShift));
    double level = NAN;
    for (guint i = 0; i < count; i++) {
        bool shifted = fabs(values[i] - level) > margin;
        if (shifted) {
            g_array_append_vals(shifts, &(LevelShift){i, level, values[i]}, 1);
        }
        level = shifted || isnan(level) ? values[i] : level;
    }
    return shifts;
}

void add_jumps(GArray *jumps, const double *values, guint count)
{
    double last = NAN;
    for (guint i = 0; i < count; i++) {
        double jump = fabs(values[i] - last);
        if (!isnan(jump)) {
            g_array_append_val(jumps, jump);
        }
        last = isnan(values[i]) ? last : values[i];
    }
}

double noise_of_jumps(GArray *jumps)
{
    double *sorted = (double *)jumps->data;
    gsl_sort(sorted, 1, jumps->len);
    /* A jump is the size of a normal variable with twice the noise's variance. */
    return gsl_stats_quantile_from_sorted_data(sorted, 1, jumps->len, 0.25) /
           gsl_cdf_gaussian_Pinv(0.625, M_SQRT2);
}
