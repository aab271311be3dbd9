/* The scalers that a search may try, as the settings of a few knobs on today's. */
#ifndef SIZING_POLICY_SPACE_H
#define SIZING_POLICY_SPACE_H

#include "sizing/policy_trial.h"

/* The maximum is not among them: a pod that is not running costs nothing. */
typedef enum {
    KNOB_MIN,
    KNOB_LEVEL, /* Of the thresholds on lag, or else of the others. At 0 they are today's. */
    KNOB_DOWN_PACE,
    KNOB_DOWN_WINDOW,
    KNOB_UP_PACE,
    KNOB_UP_WINDOW,
    KNOB_COUNT,
} Knob;

typedef struct {
    int at[KNOB_COUNT];
} Knobs;

typedef struct {
    ScalerPolicy base; /* What the knobs leave alone. */
    Knobs lowest;
    Knobs highest;
    GArray *starts; /* Knobs that are worth trying first. */
} PolicySpace;

/* `fixed` is the fewest pods that meet the target with no scaler. */
PolicySpace policy_space_open(const ReplayCase *day, const PolicyOption *today, int32_t fixed);
void policy_space_close(PolicySpace *space);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PolicySpace, policy_space_close)

bool policy_space_has(const PolicySpace *space, Knobs knobs);
ScalerPolicy policy_space_at(const PolicySpace *space, Knobs knobs);

/* The committed lag that a pod shows while it keeps up with that many records a second. */
double steady_lag(const Settings *settings, double records_per_second);

#endif
