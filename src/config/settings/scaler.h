/* The `scaler` in a set of settings: KEDA's own keys, or the path of a ScaledObject. */
#ifndef CONFIG_SETTINGS_SCALER_H
#define CONFIG_SETTINGS_SCALER_H

#include "config/yaml/node.h"
#include "sim/workload/settings.h"

/* Sets the settings' scaler, and notes in them which of its keys are not modelled. */
bool config_read_scaler(const Node *node, Settings *settings, GError **error);

#endif
