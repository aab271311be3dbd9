#include "sim/workload/divisors.h"

#include <stdbool.h>

static const int32_t HANDY_SIZES[] = {2,  4,   6,   12,  18,  24,  30,  36,  48,  60,  72,
                                      96, 120, 144, 180, 240, 300, 360, 480, 600, 720, 840};
static const int32_t LARGE_STEP = 240;

/* A multiple of today's size may be this much larger, and have this share of the divisors. */
static const double MOST_ROUNDING = 1.25;
static const double FEWEST_DIVISORS = 0.7;

GArray *divisors_of(int32_t number)
{
    GArray *divisors = g_array_new(FALSE, FALSE, sizeof(int32_t));
    guint small = 0;
    for (int32_t divisor = 1; divisor <= number / divisor; divisor++) {
        if (number % divisor == 0) {
            int32_t pair[] = {divisor, number / divisor};
            g_array_insert_vals(divisors, small++, pair, pair[0] == pair[1] ? 1 : 2);
        }
    }
    return divisors;
}

int32_t handy_topic_size(int32_t today, int32_t needed)
{
    int32_t size = (needed + LARGE_STEP - 1) / LARGE_STEP * LARGE_STEP;
    for (size_t i = G_N_ELEMENTS(HANDY_SIZES); i-- > 0 && HANDY_SIZES[i] >= needed;) {
        size = HANDY_SIZES[i];
    }
    int32_t multiple = today > 1 ? (needed + today - 1) / today * today : size;
    g_autoptr(GArray) of_size = divisors_of(size);
    g_autoptr(GArray) of_multiple = divisors_of(multiple);
    bool is_handy =
        multiple <= MOST_ROUNDING * size && of_multiple->len >= FEWEST_DIVISORS * of_size->len;
    return is_handy ? multiple : size;
}
