/* Why a group lags, or that it does not; docs/inspect.md gives the rules. */
#ifndef INSPECT_DIAGNOSE_CAUSE_H
#define INSPECT_DIAGNOSE_CAUSE_H

#include "inspect/diagnose/inspection.h"

/* Fills in `causes`. */
void find_causes(Diagnosis *diagnosis, AbWorkspace *workspace);

/* Whether that is the first cause. */
bool cause_is(const Diagnosis *diagnosis, FindingId cause);

/* The rest is for the files that find causes. */

/* One set of members under examination. */
typedef struct {
    Diagnosis *diagnosis;
    const RealGroup *group;
    const MemberSet *set;
    char *topics;       /* In words. */
    GPtrArray *rows;    /* RealPartition */
    GPtrArray *members; /* RealMember */
    AbWorkspace *workspace;
} Examination;

/* Those of the set's rows, in an array that does not own them. */
GPtrArray *rows_where(const Examination *exam, bool (*applies)(const RealPartition *row));

/* Adds a problem to the causes, with the set's topics, members and lag as facts. */
Finding *cause_add(const Examination *exam, FindingId cause, const char *title, ...)
    G_GNUC_PRINTF(3, 4);

/* For a set in which members run flat out and fall behind. */
void find_overload_causes(const Examination *exam);

/* For a backlog that nothing else explains. Says what to collect. */
void add_unknown_cause(const Examination *exam);
void say_how_to_collect(const RealGroup *group, GString *text);

/* Whether the partition is in use and shows no lag, so that its set cannot be called healthy. */
bool hides_lag(const RealPartition *row);

/* Why a broker gave only part of the group, or NULL if it gave all or was not the source. */
const InputNote *reason_for_gaps(const RealGroup *group);

#endif
