/* One set of members while the cause of its lag is being looked for. */
#ifndef INSPECT_DIAGNOSE_EXAMINATION_H
#define INSPECT_DIAGNOSE_EXAMINATION_H

#include "inspect/diagnose/diagnosis.h"

typedef struct {
    Diagnosis *diagnosis;
    const RealGroup *group;
    const MemberSet *set;
    char *topics;       /* In words, such as "orders and payments". */
    GPtrArray *rows;    /* RealPartition */
    GPtrArray *members; /* RealMember */
    AbWorkspace *workspace;
} Examination;

Examination examination_of(Diagnosis *diagnosis, const MemberSet *set, AbWorkspace *workspace);
void examination_clear(Examination *exam);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Examination, examination_clear)

/* Returns the set's rows that pass the test, in an array that does not own them. */
GPtrArray *rows_where(const Examination *exam, bool (*applies)(const RealPartition *row));

static inline bool has_backlog(const RealPartition *row)
{
    return row->backlog;
}

/* The total lag of these RealPartitions. */
int64_t lag_of(const GPtrArray *rows);

/* Says that more watching could change the cause, until the group has been watched this long. */
void watch_for(const Examination *exam, double seconds);

/* Adds a problem to the causes, with the set's topics and lag as facts. */
Finding *cause_add(const Examination *exam, FindingId cause, const char *title, ...)
    G_GNUC_PRINTF(3, 4);

#endif
