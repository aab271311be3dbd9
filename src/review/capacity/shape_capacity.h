/* The capacity answers for one shape: today's, and those for growth, other sizes and the like. */
#ifndef REVIEW_CAPACITY_SHAPE_CAPACITY_H
#define REVIEW_CAPACITY_SHAPE_CAPACITY_H

#include "results/cell_table.h"
#include "review/capacity/capacity.h"

typedef struct {
    const Demand *demand;
    const char *shape;
    const Situation *const *situations;
    guint count;
    const Situation *today; /* The nearest to the shape's own sizes and traffic. */
    KeySet varied;          /* The keys in which the situations differ. */
} ShapeCapacity;

/* Moves on to the next shape, and returns false when none is left. Zero `*answers` before the first
 * call. */
bool shape_capacity_next(const Capacity *capacity, ShapeCapacity *answers);

/* Makes `answers->today` the situation that advice for that traffic scale is about. `today` has
 * today's membership and settings, interned, or NULL for each. */
void shape_capacity_focus(ShapeCapacity *answers, double scale, const char *const today[KEY_COUNT]);

/* "topics of 48 · traffic ×2", from the keys of the set that vary or depart from the shape. */
char *shape_capacity_label(const ShapeCapacity *answers, const Situation *situation, KeySet keys);

/* The same after the shape's name. */
char *shape_capacity_title(const ShapeCapacity *answers, const Situation *situation, KeySet keys);

/* Today's situation at each traffic scale, or at each topic size, in ascending order. */
GPtrArray *shape_capacity_along(const ShapeCapacity *answers, Key key);

/* NULL if the assignor, whose name is interned, has no runs there. */
const Sizing *situation_sizing(const Situation *situation, const char *assignor);

#endif
