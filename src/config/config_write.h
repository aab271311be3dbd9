/* Writes a Config as YAML that reads back as the same sweep. */
#ifndef CONFIG_CONFIG_WRITE_H
#define CONFIG_CONFIG_WRITE_H

#include "config/config.h"
#include "config/config_comments.h"

/* Unless the config has a replay, traffic that changes over time is written as at its busiest, and
 * an autoscaler is left out. A replay names its file of traffic. Charts are left out. `comments`
 * may be NULL. */
char *config_write(const Config *config, const ConfigComments *comments);

#endif
