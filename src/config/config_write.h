/* Writes a Config as YAML that reads back as the same sweep and needs no other file. */
#ifndef CONFIG_CONFIG_WRITE_H
#define CONFIG_CONFIG_WRITE_H

#include "config/config.h"
#include "config/config_comments.h"

/* Traffic that changes over time is written as at its busiest, and an autoscaler is left out.
 * `source` is the document that the config was read from, or NULL. Any keys of it that do not
 * describe the sweep, and so have no writer, are copied from there. `comments` may be NULL. */
char *config_write(const Config *config, const Node *source, const ConfigComments *comments);

#endif
