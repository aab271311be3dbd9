/* A source of steps: a script's, paced as an orchestrator paces them. It goes by restart_s and
 * deploy_gap_s, and not by what the group is doing. */
#ifndef SIM_CLOCK_DEPLOY_H
#define SIM_CLOCK_DEPLOY_H

#include "sim/clock/world/world.h"

typedef struct Deploy Deploy;

/* Takes the first of these steps at once. The deploy must outlast the agenda's last use. */
Deploy *deploy_begin(World *world, const Script *script, int32_t from, int32_t to);
void deploy_free(Deploy *deploy);

#endif
