/* The "ConsumerConfig values:" that a Java consumer logs when it starts. */
#ifndef CONFIG_SETTINGS_LOGGED_CONFIG_H
#define CONFIG_SETTINGS_LOGGED_CONFIG_H

#include "io/properties.h"

/* Whether the text has such values, with or without their heading. */
bool logged_config_is_in(const char *text);

/* An array of Properties for each consumer in the log. Those that are in no group are left out, if
 * any is in one. The client's release, if it was logged, is added as client_version. */
GPtrArray *logged_config_parse(const char *text);

#endif
