/* Telling a lasting step in a history from a spike and from noise. */
#ifndef REGRESSION_STATS_STEPS_H
#define REGRESSION_STATS_STEPS_H

#include <glib.h>

enum {
    STEP_LEAST_BEFORE = 2,
};

typedef struct {
    guint at; /* The first value on the new level. */
    double before;
    double after;
} LevelShift;

/* Returns LevelShifts. One is where `hold` values in a row lie more than `margin` to one side of
 * the level before them, and at least two values stood on that level. NaNs are passed over. */
GArray *find_level_shifts(const double *values, guint count, double margin, guint hold);

/* The same for values without noise: a shift is wherever one lies more than `margin` from the first
 * of its level. So a slow drift shows too, once it has added up. */
GArray *find_exact_shifts(const double *values, guint count, double margin);

/* Appends how far each value is from the last, passing over NaNs. */
void add_jumps(GArray *jumps, const double *values, guint count);

/* The standard deviation of the noise behind such jumps, which it sorts. It comes from their lower
 * quartile, which steps and spikes leave alone. */
double noise_of_jumps(GArray *jumps);

#endif
