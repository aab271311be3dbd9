/* A diagnosis of each real group: one cause, and the findings behind and beside it. */
#ifndef INSPECT_DIAGNOSE_INSPECTION_H
#define INSPECT_DIAGNOSE_INSPECTION_H

#include "answer/finding.h"
#include "inspect/diagnose/assignor_fit.h"
#include "inspect/group/pace.h"
#include "io/fault.h"

typedef struct {
    RealGroup *group;
    Deployment deployment;
    AssignorFits *fits;
    GArray *sets; /* MemberSets that share no topic. Each is judged apart. */
    Pace *pace;
    double lag_seconds; /* May be NaN. */
    /* Findings of the kinds that are GIVEN_AS_CAUSE, worst first. There is always one, and there
     * are more only if the group has several troubles at once. */
    GPtrArray *causes;
    GPtrArray *findings; /* Problems first. */
} Diagnosis;

/* Measures each RealGroup's rates, and gives a Diagnosis that must not outlive it. */
GPtrArray *diagnose_groups(const GPtrArray *groups, GError **error);

static inline const Finding *diagnosis_cause(const Diagnosis *diagnosis)
{
    return diagnosis->causes->pdata[0];
}

/* Whether a member showed its limit, which a written config needs to give a count. */
bool diagnosis_has_throughput(const Diagnosis *diagnosis);

bool diagnosis_has_problem(const Diagnosis *diagnosis);
guint diagnoses_count_problems(const GPtrArray *diagnoses);

/* The same Diagnoses, worst first, in an array that does not own them. */
GPtrArray *diagnoses_rank(const GPtrArray *diagnoses);

/* "consumer-1-47715c45 at 192.0.2.23". */
char *member_words(const RealMember *member);

/* Without the slash that Java puts before an address. */
const char *plain_host(const char *host);

/* Partitions per member, most first: "6, 6, 3", or for a long list "4 to 9". */
char *counts_words(const int32_t *counts, int32_t length);

#endif
