#include "sim/workload/queueing.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdbool.h>

#define TAIL 0.01
#define LIGHT_LOAD 0.45      /* Below it, a record's own cost may matter more than its wait. */
#define ROUND_DEVIATIONS 1.8 /* Fitted to a simulation of each record. */
#define LEAST_VARIANCE 1e-6

enum {
    MOST_STEPS = 100,
};

/* The moment-generating function of the work that arrives in a second, and its slope. */
typedef struct {
    double value;
    double slope;
} Generating;

static Generating generating_at(const RecordFlow *flows, int32_t count, double variance, double x)
{
    Generating sum = {0};
    for (const RecordFlow *flow = flows; flow < flows + count; flow++) {
        double spread = x * variance * flow->seconds;
        double growth = spread < 1 ? expm1(-log1p(-spread) / variance) : INFINITY;
        sum.value += flow->rate * growth;
        sum.slope += flow->rate * (growth + 1) * flow->seconds / fabs(1 - spread);
    }
    return sum;
}

/* Long waits become rarer as exp(-x t), where x is the root of value(x) = x. Newton's method falls
 * to it from above, and a step that goes astray is replaced by a bisection. */
static double decay_rate(const RecordFlow *flows, int32_t count, double variance, double above)
{
    double below = 0;
    double x = above;
    for (int step = 0; step < MOST_STEPS; step++) {
        Generating at = generating_at(flows, count, variance, x);
        double excess = log(at.value / x);
        if (fabs(excess) < 1e-7) {
            break;
        }
        *(excess > 0 ? &above : &below) = x;
        double next = x - excess / (at.slope / at.value - 1 / x);
        x = next > below && next < above ? next : (below + above) / 2;
    }
    return x;
}

/* The cost that one record in a hundred exceeds is at least that of any one flow's share of them.
 */
static double costly_record(const RecordFlow *flows, int32_t count, double variance, double rate)
{
    double cost = 0;
    for (const RecordFlow *flow = flows; flow < flows + count; flow++) {
        double tail = TAIL * rate / flow->rate;
        if (tail < 1) {
            cost = fmax(
                cost, flow->seconds *
                          (variance < TAIL ? 1 : gsl_cdf_gamma_Qinv(tail, 1 / variance, variance)));
        }
    }
    return cost;
}

/* The tail is the Cramér-Lundberg approximation, which is exact for exponential costs. */
static double p99_without_polls(const RecordFlow *flows, int32_t count, double variance,
                                double rate, double load, double squares)
{
    double x = decay_rate(flows, count, variance, 2 * (1 - load) / squares);
    Generating at = generating_at(flows, count, variance, x);
    double share = (1 - load) / (at.slope - 1) * (1 + x / rate);
    double tail = fmax(0, log(share / TAIL) / x);
    bool may_fall_short = count > 1 || (variance > 1 && load < LIGHT_LOAD);
    return may_fall_short
               ? fmax(tail, costly_record(flows, count, variance, rate) + squares / 2 / (1 - load))
               : tail;
}

double queue_p99(const RecordFlow *flows, int32_t count, double cost_cv, double batch_overhead)
{
    double variance = fmax(cost_cv * cost_cv, LEAST_VARIANCE);
    double rate = 0;
    double load = 0;
    double squares = 0;
    for (const RecordFlow *flow = flows; flow < flows + count; flow++) {
        rate += flow->rate;
        load += flow->rate * flow->seconds;
        squares += flow->rate * flow->seconds * flow->seconds * (1 + variance);
    }
    if (load <= 0 || load >= 1) {
        return load <= 0 ? 0 : INFINITY;
    }
    /* A record that just misses a poll waits for a whole round, and rounds vary in length. */
    double round = batch_overhead / (1 - load);
    double round_deviation = sqrt(squares * round / (1 - load * load));
    return batch_overhead + round +
           hypot(ROUND_DEVIATIONS * round_deviation,
                 p99_without_polls(flows, count, variance, rate, load, squares));
}

double queue_load_for_p99(double seconds, double cost_cv, double batch_overhead, double target)
{
    double meets = 0;
    double misses = 1;
    while (misses - meets > 1e-4) {
        double load = (meets + misses) / 2;
        double p99 = queue_p99(&(RecordFlow){load / seconds, seconds}, 1, cost_cv, batch_overhead);
        *(p99 <= target ? &meets : &misses) = load;
    }
    return meets;
}
