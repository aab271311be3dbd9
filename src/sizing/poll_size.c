#include "sizing/poll_size.h"

#include <math.h>

#include "sizing/topic_changes.h"

/* Batches vary, so a full poll is too slow once it takes the first of these shares of
 * max.poll.interval.ms. It is then cut to the second. */
static const double POLL_SHARE_TOLERATED = 0.8;
static const double POLL_SHARE_ADVISED = 0.5;

static bool topic_has_traffic(const Shape *shape, int32_t position)
{
    const Traffic *own = &shape_topic(shape, position)->traffic;
    return shape->traffic.rate > 0 || own->rate > 0 || own->per_partition;
}

int32_t slowest_topic(const Config *config, const Shape *shape)
{
    int32_t slowest = 0;
    double least = INFINITY;
    for (int32_t t = 0; t < shape_topic_count(shape); t++) {
        double throughput = topic_throughput(config, shape, t);
        if (topic_has_traffic(shape, t) && throughput > 0 && throughput < least) {
            slowest = t;
            least = throughput;
        }
    }
    return slowest;
}

static double record_s(const Config *config, const Shape *shape)
{
    double throughput = topic_throughput(config, shape, slowest_topic(config, shape));
    return throughput > 0 ? 1 / throughput : 0;
}

double full_poll_s(const Config *config, const Shape *shape, const Settings *settings)
{
    return settings->max_poll_records * record_s(config, shape) + settings->batch_overhead;
}

bool full_poll_fits(const Config *config, const Shape *shape, const Settings *settings)
{
    return full_poll_s(config, shape, settings) <=
           POLL_SHARE_TOLERATED * settings->max_poll_interval;
}

Settings settings_with_fitting_poll(const Config *config, const Shape *shape,
                                    const Settings *settings)
{
    Settings fitted = *settings;
    double room = POLL_SHARE_ADVISED * settings->max_poll_interval - settings->batch_overhead;
    fitted.max_poll_records =
        CLAMP(floor(room / record_s(config, shape)), 1, settings->max_poll_records);
    double needed = ceil(full_poll_s(config, shape, &fitted) / POLL_SHARE_ADVISED);
    fitted.max_poll_interval = CLAMP(needed, settings->max_poll_interval, INT32_MAX / 1000.0);
    return fitted;
}
