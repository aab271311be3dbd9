/* Which assignors are best at each group size of one shape, by balance, by moves and by runtime. */
#ifndef REVIEW_ROWS_BEST_BY_SIZE_H
#define REVIEW_ROWS_BEST_BY_SIZE_H

#include "review/rows/ranking.h"
#include "review/rows/review_data.h"

/* How one assignor did by one measure at one size. */
typedef enum {
    PLACING_NONE,       /* It has no figure there, or no rival that was tried. */
    PLACING_BEST,       /* Every other assignor is clearly worse, or failed. */
    PLACING_JOINT_BEST, /* Some are as good, and some are clearly worse or failed. */
    PLACING_ALL_TIE,    /* Nothing sets the assignors apart. */
    PLACING_BEATEN,
    PLACING_FAILED, /* A run failed, so the mean of the others proves nothing. */
} Placing;

typedef struct {
    Metric metric;
    Margin margin;     /* Figures that are closer than this tie. */
    Placing *placings; /* See best_by_size_placing(). */
} SizeMeasure;

typedef struct {
    GArray *sizes;        /* The consumer counts, as ascending guints. */
    GPtrArray *assignors; /* The names of those that can be deployed, which `optimal` cannot. */
    GArray *measures;     /* SizeMeasures. Runtime is one only if each call was timed alone. */
} BestBySize;

/* NULL unless the shape compares several assignors at several sizes. */
BestBySize *best_by_size_new(const Review *review, const ShapeReview *shape);
void best_by_size_free(BestBySize *best);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BestBySize, best_by_size_free)

/* True if the two assignors are placed the same by every measure at every size. */
bool best_by_size_alike(const BestBySize *best, guint assignor, guint other);

/* The last two are indexes into `assignors` and `sizes`. */
static inline Placing best_by_size_placing(const BestBySize *best, const SizeMeasure *measure,
                                           guint assignor, guint size)
{
    return measure->placings[(size_t)size * best->assignors->len + assignor];
}

#endif
