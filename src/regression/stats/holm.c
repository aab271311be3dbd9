#include "regression/stats/holm.h"

#include <glib.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>

void holm_adjust(double *p, const double *least, size_t count)
{
    g_autofree size_t *order = g_new(size_t, count);
    g_autofree double *floors = g_memdup2(least, count * sizeof(double));
    gsl_sort_index(order, p, 1, count);
    gsl_sort(floors, 1, count);
    double adjusted = 0;
    for (size_t passed = 0, able = 0; passed < count; passed++) {
        double *value = &p[order[passed]];
        while (able < count && floors[able] <= *value) {
            able++;
        }
        /* The tests already passed are among the able, as none is below its own least. */
        adjusted = fmax(adjusted, fmin(1, *value * (double)(able - passed)));
        *value = adjusted;
    }
}

int pairs_needed(double tests)
{
    return (int)ceil(log2(tests / FALSE_ALARM_LEVEL));
}
