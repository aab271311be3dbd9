/* Putting one request to an assignor, and telling what is wrong with the outcome. */
#ifndef HUNT_EXAMINE_H
#define HUNT_EXAMINE_H

#include "hunt/symptom.h"
#include "protocol/program.h"

typedef struct {
    const AbAssignor *assignor;
    Program *program; /* NULL for a built-in. */
} Subject;

typedef struct {
    Subject subject;
    Subject rival;      /* Its assignor is NULL without --against. */
    unsigned sought;    /* The SYMPTOM_BITs of the kinds to look for. */
    int64_t timeout_ns; /* A call that takes this long hangs. */
    int64_t
        patience_ns; /* The subject's calls are cut off here, which is sooner while searching. */
    /* A group whose rounds go in a circle is played to the last round only if this is set. */
    bool is_thorough;
    AbWorkspace *workspace;
    /* What the calls have cost, counted in requests. Unlike time, it is the same in every run. */
    int64_t effort;
    int64_t requests;  /* Put to the subject so far. */
    int64_t answered;  /* Those that it did not refuse. */
    bool unrepeatable; /* It has given one request two answers. */
} Examiner;

/* Starts a subject's program afresh, and waits until it is ready for requests. Fails with
 * FAULT_UNFINISHED if the program never reads one. */
bool examiner_restart(Examiner *examiner, const Subject *subject, GError **error);

/* Returns every Symptom. One from a later cooperative round has that round's specimen. If the group
 * settles, `settled` is set to it, with what its members then own. */
GPtrArray *examine(Examiner *examiner, const Specimen *specimen, Specimen **settled);

/* The specimen's symptom that is like this one, with at least its gap; or NULL. This makes only the
 * calls that it needs. */
Symptom *examine_for(Examiner *examiner, const Specimen *specimen, const Symptom *wanted);

#endif
