/* Whether a member gets through a full poll before the group gives up on it. */
#ifndef SIZING_POLL_SIZE_H
#define SIZING_POLL_SIZE_H

#include "config/config.h"

/* The topic with traffic whose records take longest. */
int32_t slowest_topic(const Config *config, const Shape *shape);

/* How long a member takes over max.poll.records of that topic's records. */
double full_poll_s(const Config *config, const Shape *shape, const Settings *settings);

/* Whether that leaves room within max.poll.interval.ms for a batch that is slower than most. */
bool full_poll_fits(const Config *config, const Shape *shape, const Settings *settings);

/* The settings under which a full poll takes no more than half of the limit. */
Settings settings_with_fitting_poll(const Config *config, const Shape *shape,
                                    const Settings *settings);

#endif
