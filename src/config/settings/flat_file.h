/* Any file that may hold a consumer's settings, as one flat list of names and values. */
#ifndef CONFIG_SETTINGS_FLAT_FILE_H
#define CONFIG_SETTINGS_FLAT_FILE_H

#include "io/properties.h"

bool flat_file_is_yaml(const char *name);

/* Returns Properties, or NULL. In YAML or JSON, a name is the path to a value, a {name, value} pair
 * is a variable, and a text under a file's name is that file. A Kubernetes container also gives the
 * clock's own readiness_probe and pre_stop_s. */
GArray *flat_file_parse(const char *path, const char *text, GError **error);

/* The value with each ${NAME} or ${NAME:default} that the file itself defines filled in. */
char *flat_file_fill(const GArray *properties, const char *value);

#endif
