/* The `explain` commands that show a comparison's worst seed on each side. */
#ifndef REGRESSION_REPLAY_H
#define REGRESSION_REPLAY_H

#include "regression/verdicts.h"

/* Where one side's runs came from. */
typedef struct {
    const char *config_path;
    const char *config_text;
    const GPtrArray *externals; /* Notes (results/manifest.h): a program's name and command. */
    bool by_side;               /* The assignors ran as old/NAME or new/NAME. */
} Origin;
#include "results/output_folder.h"

typedef struct {
    const char *tool;           /* How this program was called. */
    const OutputFolder *output; /* For a copy of a config that is no longer at its path. */
    const char *timeout;        /* As given to --timeout, or NULL. */
} Replaying;

/* The verdicts must be sorted. Commands that come out the same are given once. */
bool replay_add_commands(Verdicts *verdicts, const Origin origins[SIDE_COUNT],
                         const Replaying *replaying, GError **error);

#endif
