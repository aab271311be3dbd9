/* Recognises the queries of a prometheus trigger that a replay can answer. */
#ifndef CONFIG_SETTINGS_PROMQL_H
#define CONFIG_SETTINGS_PROMQL_H

#include "sim/workload/scaler_policy.h"

/* Sets the trigger's kind, topic, window and period. False unless the query is plainly a group's
 * committed lag, or a rate of records: a guess would replay a scaler that nobody has. */
bool promql_recognise(const char *query, Trigger *trigger);

#endif
