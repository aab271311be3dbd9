/* A sweep in its output folder: begun or resumed, and carried to the point of its report. */
#ifndef SWEEP_SWEEP_FOLDER_H
#define SWEEP_SWEEP_FOLDER_H

#include "sweep/sweep.h"

/* Readies the stage. With `resume` it keeps what an earlier process did, and takes that one's start
 * time and failures into the manifest; FAULT_INPUT if it ran another sweep. `finished` says that
 * the folder holds this very sweep, whole. */
bool sweep_folder_begin(const OutputFolder *output, Manifest *manifest, bool resume, bool *finished,
                        GError **error);

/* Writes the rest of the rows, and all else that comes from the config. */
bool sweep_folder_fill(const OutputFolder *output, Manifest *manifest, const Config *config,
                       const Census *census, const SweepOptions *options,
                       int64_t counts[RUN_STATUS_COUNT], GError **error);

/* Writes the manifest that vouches for the stage, so call it once the advice is there too. */
bool sweep_folder_seal(const OutputFolder *output, Manifest *manifest, GError **error);

#endif
