/* Writes a Config as YAML that reads back as the same sweep and needs no other file. */
#ifndef CONFIG_CONFIG_WRITE_H
#define CONFIG_CONFIG_WRITE_H

#include "config/config.h"
#include "config/config_comments.h"

/* Traffic that changes over time is written as at its busiest. An autoscaler and charts are left
 * out. `comments` may be NULL. */
char *config_write(const Config *config, const ConfigComments *comments);

#endif
