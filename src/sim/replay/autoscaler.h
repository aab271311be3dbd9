/* The decisions of KEDA and of Kubernetes' horizontal pod autoscaler (HPA). KEDA
 * polls, and moves between zero pods and some; the HPA syncs, and does all the rest. */
#ifndef SIM_REPLAY_AUTOSCALER_H
#define SIM_REPLAY_AUTOSCALER_H

#include "sim/replay/gauge.h"

typedef struct Autoscaler Autoscaler;

/* It borrows the policy. The group need only have its topics, among them each trigger's.
 * `start` is the Unix time of time 0. */
Autoscaler *autoscaler_new(const ScalerPolicy *policy, const AbGroup *group, int32_t pods,
                           double start);
void autoscaler_free(Autoscaler *scaler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Autoscaler, autoscaler_free)

/* Whether KEDA's polling can make any difference under this policy. */
bool autoscaler_needs_polls(const ScalerPolicy *policy);

/* Each returns the number of pods that there should now be. */
int32_t autoscaler_poll(Autoscaler *scaler, const ScalerView *view);
int32_t autoscaler_sync(Autoscaler *scaler, const ScalerView *view);

#endif
