/* From all that was read to a description of each group. */
#ifndef INSPECT_SOURCES_GROUPS_H
#define INSPECT_SOURCES_GROUPS_H

#include "inspect/sources/paste.h"

typedef struct {
    char **groups;   /* The names of those wanted, ending in NULL; or NULL for all. */
    char **ignored;  /* Globs of names to leave out, likewise. */
    double interval; /* Seconds from one snapshot to the next, or NaN. */
} InspectOptions;

/* Whether the name matches one of the globs, which may be NULL. */
bool group_is_ignored(char **globs, const char *name);

/* A RealGroup for each group, by name. They may outlive the paste. */
GPtrArray *paste_groups(const Paste *paste, const InspectOptions *options, GError **error);

#endif
