/* manifest.json: how a folder of results came to be. */
#ifndef RESULTS_MANIFEST_H
#define RESULTS_MANIFEST_H

#include "io/fault.h"
#include "protocol/descriptor.h"
#include "results/demand.h"

#define DEPLOYS_NAME "deploys.json"
#define AUTOSCALING_NAME "autoscaling.json"

enum {
    RESULTS_FORMAT_VERSION = 1,
    CLOCK_REVISION = 2, /* Raise it when a release changes the clock's figures. */
    MAX_SHARDS = 1000,  /* Merge has a file of each open, and the usual limit is 1,024. */
};

/* One of the parts of a sweep, from 1. All zero for a whole sweep. */
typedef struct {
    int index;
    int count;
} Shard;

/* Today's deployment. Each of its values is also on its axis. Texts are interned. */
typedef struct {
    int32_t consumers;    /* 0 if the config has no `current`. */
    const char *assignor; /* A label, as in the results. */
    bool is_static;
    const char *settings; /* The name of a set; NULL without the clock. */
} Current;

/* A name with a line about it. */
typedef struct {
    char *name;
    char *text;
} Note;

typedef struct {
    char *tool_version;
    char *title;
    char *label; /* Such as a commit; may be empty. */
    char *config_path;
    char *config;  /* The file's whole text. */
    char *started; /* ISO 8601, UTC. */
    char *cpu;
    char *system;
    int cores;
    int jobs;
    int64_t runs; /* These two are of the whole sweep. */
    int64_t cells;
    double timeout_s;
    int clock_revision; /* 0 in the first release, which did not record it. */
    Shard shard;
    GPtrArray *digests; /* Notes: each CSV file of a shard, and its SHA-256. */
    char
        *timing; /* "sweep": once, beside other jobs. "alone": one job, with warm-up and repeats. */
    const Client *client;
    Current current;
    GPtrArray *assignors; /* Descriptors. Older results have none; descriptor_of() serves both. */
    GPtrArray *shapes;    /* Notes: "even", "3 topics of 5 partitions". */
    GPtrArray *skipped;   /* Notes: which cells made no sense, and why. */
    GPtrArray *externals; /* Notes: a program's name, and its command. */
    GPtrArray *versions; /* Notes: a program's name, and the client and runtime that it reported. */
    GPtrArray *failures; /* Notes: a saved request's path in the folder, and what went wrong. */
    GPtrArray *
        unrepeatable; /* Notes: an assignor that answers at random, and words to follow its name. */
    GPtrArray *inputs;   /* Notes: a shape, and the digest of its traffic file. */
    GPtrArray *settings; /* Notes: each set's name, and the values that matter. */
    Demand *demand;      /* NULL without both traffic and throughput. */
} Manifest;

/* A manifest of this tool, this machine and this moment, with no notes yet. */
Manifest *manifest_new(void);
void manifest_free(Manifest *manifest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Manifest, manifest_free)

void notes_add(GPtrArray *notes, const char *name, const char *text);

/* The text of the note with that name, or NULL. */
const char *notes_find(const GPtrArray *notes, const char *name);

bool manifest_write(const Manifest *manifest, const char *folder, GError **error);

/* The first refuses a shard, which is only a part of a result. */
Manifest *manifest_read(const char *folder, GError **error);
Manifest *manifest_read_any(const char *folder, GError **error);

#endif
