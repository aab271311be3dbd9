/* Writes a scaler back as YAML. */
#ifndef CONFIG_SETTINGS_SCALER_WRITE_H
#define CONFIG_SETTINGS_SCALER_WRITE_H

#include "sim/workload/scaler_policy.h"

/* The `spec` of a ScaledObject, less its target. Every list is whole, since Helm and kubectl
 * replace a list and do not merge it. If `today` is enabled it has the same triggers, and comments
 * mark what differs. Triggers that hold a secret are left out, so they must not differ. */
char *scaler_to_yaml(const ScalerPolicy *policy, const ScalerPolicy *today);

/* Appends the keys of a config's `scaler`, a line each, with nothing on how to reach a server. */
void scaler_append_as_setting(GString *yaml, const ScalerPolicy *policy, int indent);

#endif
