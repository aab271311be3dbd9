#include "sim/workload/scaling.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_multifit.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>

#include "sim/workload/random.h"

enum {
    TERMS = 3,
    REFITS = 200,
};

static const double LEAST_ERROR = 0.05;
static const double CLEARLY_MORE = 1.3;
static const double LEAST_GAIN = 0.3;
static const double NEARLY_ALL = 0.97;

/* N / X(N) is linear in 1, N - 1 and N(N - 1). Each row is divided by its value, so that errors
 * count in proportion. `free_terms` has a bit for each of the last two that may differ from 0.
 * Returns the sum of squares, which is infinite if a term comes out negative. */
static double fit_terms(const GArray *measurements, unsigned free_terms, ScalingCurve *curve)
{
    /* GSL needs as many rows as terms, and a row of zeros changes nothing. */
    size_t rows = MAX(measurements->len, TERMS);
    gsl_matrix *design = gsl_matrix_calloc(rows, TERMS);
    gsl_vector *ones = gsl_vector_calloc(rows);
    for (guint i = 0; i < measurements->len; i++) {
        Measurement point = g_array_index(measurements, Measurement, i);
        double n = point.members;
        gsl_vector_set(ones, i, 1);
        double row[TERMS] = {1, free_terms & 1 ? n - 1 : 0, free_terms & 2 ? n * (n - 1) : 0};
        for (int term = 0; term < TERMS; term++) {
            gsl_matrix_set(design, i, term, row[term] * point.throughput / n);
        }
    }
    double terms[TERMS];
    double covariances[TERMS * TERMS];
    gsl_vector_view fitted = gsl_vector_view_array(terms, TERMS);
    gsl_matrix_view covariance = gsl_matrix_view_array(covariances, TERMS, TERMS);
    gsl_multifit_linear_workspace *workspace = gsl_multifit_linear_alloc(rows, TERMS);
    double squares = 0;
    gsl_multifit_linear(design, ones, &fitted.vector, &covariance.matrix, &squares, workspace);
    /* The sum that it gives is too low where a column is all zero. */
    gsl_blas_dgemv(CblasNoTrans, -1, design, &fitted.vector, 1, ones);
    gsl_blas_ddot(ones, ones, &squares);
    gsl_multifit_linear_free(workspace);
    gsl_vector_free(ones);
    gsl_matrix_free(design);
    *curve = (ScalingCurve){1 / terms[0], free_terms & 1 ? terms[1] / terms[0] : 0,
                            free_terms & 2 ? terms[2] / terms[0] : 0};
    return terms[0] > 0 && curve->contention >= 0 && curve->crosstalk >= 0 ? squares : INFINITY;
}

/* The best fit with no negative term is the best of those with some terms held at 0. A further term
 * must gain more than rounding does. */
static double fit_best(const GArray *measurements, ScalingCurve *best)
{
    double least = INFINITY;
    for (unsigned free_terms = 0; free_terms < 4; free_terms++) {
        ScalingCurve curve;
        double squares = fit_terms(measurements, free_terms, &curve);
        if (squares < least - 1e-12) {
            least = squares;
            *best = curve;
        }
    }
    return least;
}

ScalingCurve scaling_fit(const GArray *measurements)
{
    ScalingCurve curve = {0};
    fit_best(measurements, &curve);
    return curve;
}

int measurement_compare(const void *left, const void *right)
{
    double a = ((const Measurement *)left)->members;
    double b = ((const Measurement *)right)->members;
    return (a > b) - (a < b);
}

bool scaling_is_flat(Measurement few, Measurement many)
{
    double more = many.members / few.members;
    double gain = many.throughput / few.throughput - 1;
    return more >= CLEARLY_MORE && gain < fmin(LEAST_GAIN * (more - 1), LEAST_GAIN);
}

double scaling_efficiency(ScalingCurve curve, double members)
{
    double others = fmax(members, 1) - 1;
    return 1 / (1 + curve.contention * others + curve.crosstalk * members * others);
}

double scaling_throughput(ScalingCurve curve, double members)
{
    return curve.alone * members * scaling_efficiency(curve, members);
}

static double members_at_peak(ScalingCurve curve)
{
    return curve.contention >= 1 ? 1 : fmax(1, sqrt((1 - curve.contention) / curve.crosstalk));
}

double scaling_ceiling(ScalingCurve curve)
{
    double peak = members_at_peak(curve);
    return isfinite(peak) ? scaling_throughput(curve, peak) : curve.alone / curve.contention;
}

double scaling_useful_members(ScalingCurve curve)
{
    double a = curve.contention;
    double peak = members_at_peak(curve);
    return isfinite(peak) ? round(peak) : ceil(NEARLY_ALL * (1 - a) / (a * (1 - NEARLY_ALL)));
}

void scaling_ceiling_range(const GArray *measurements, double *low, double *high)
{
    ScalingCurve curve = {0};
    double squares = fit_best(measurements, &curve);
    double error = fmax(LEAST_ERROR, sqrt(squares / fmax(1, (double)measurements->len - TERMS)));
    Random storage;
    gsl_rng *stream = random_stream(&storage, 1);
    g_autoptr(GArray) redrawn = g_array_copy((GArray *)measurements);
    double ceilings[REFITS];
    for (int refit = 0; refit < REFITS; refit++) {
        for (guint i = 0; i < redrawn->len; i++) {
            Measurement *point = &g_array_index(redrawn, Measurement, i);
            point->throughput =
                scaling_throughput(curve, point->members) * gsl_ran_lognormal(stream, 0, error);
        }
        ceilings[refit] = scaling_ceiling(scaling_fit(redrawn));
    }
    gsl_sort(ceilings, 1, REFITS);
    *low = fmin(ceilings[REFITS / 20], scaling_ceiling(curve));
    *high = fmax(ceilings[REFITS - 1 - REFITS / 20], scaling_ceiling(curve));
}
