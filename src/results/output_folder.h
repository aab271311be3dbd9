/* An output folder that changes all at once or not at all (docs/long-runs.md).
 *
 * A command locks the folder, writes its files into a hidden stage inside it, and publishes them.
 * A ledger has the digest of each published file, and only a file that still matches it is ever
 * removed or replaced. Any other is renamed, as stderr is told.
 *
 * Results travel by tar and git, which carry links. So nothing is written or removed through a link
 * inside the folder. The folder itself may be one. */
#ifndef RESULTS_OUTPUT_FOLDER_H
#define RESULTS_OUTPUT_FOLDER_H

#include "io/fault.h"

typedef enum {
    OUTPUT_WHOLE,  /* Takes the place of all that was published before. */
    OUTPUT_SWEEP,  /* The same, but it outlasts a failure, and opens as it was left. */
    OUTPUT_REPORT, /* Takes the place of the charts, and of files with the same names. */
} OutputKind;

typedef struct {
    char *folder;
    char *stage;       /* Where the new files go, laid out as they will be in the folder. */
    const char *input; /* The caller may name a file that the command read, which is then kept. */

    OutputKind kind;
    char *home;
    int lock;
    GHashTable *ledger; /* From paths within the folder to their digests. */
    bool adopted;
    char *unverified; /* The subfolder for replaced files that had no digest, once there is one. */
} OutputFolder;

/* Makes the folder if need be, and completes a publication that was cut short. FAULT_INPUT if
 * another process has the folder. */
OutputFolder *output_folder_open(const char *folder, OutputKind kind, GError **error);
void output_folder_free(OutputFolder *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OutputFolder, output_folder_free)

/* Whether a stage has ever been opened in the folder. */
bool output_folder_is_known(const char *folder);

/* For our own output that was copied without its ledger: these files count as published, and so
 * does any other that is in the way. */
void output_folder_adopt(OutputFolder *output, const char *const *files);

/* Empties the stage but for the named files and subfolders; NULL keeps nothing. */
bool output_folder_clear(const OutputFolder *output, const char *const *kept, GError **error);

/* Removes a published file from the folder now, if the ledger has it. */
bool output_folder_withdraw(OutputFolder *output, const char *file, GError **error);

/* A file that is in the way and is not ours, or that the user changed, is renamed NAME.kept-N.
 * Files of ours that have no digest go to a subfolder kept-N, unless the new file is the same. */
bool output_folder_publish(OutputFolder *output, GError **error);

#endif
