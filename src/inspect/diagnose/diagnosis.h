/* What inspect concludes about one real group, and how several such groups rank. */
#ifndef INSPECT_DIAGNOSE_DIAGNOSIS_H
#define INSPECT_DIAGNOSE_DIAGNOSIS_H

#include "answer/answer.h"
#include "inspect/diagnose/assignor_fit.h"
#include "inspect/group/pace.h"
#include "sim/workload/scaling.h"

typedef struct {
    RealGroup *group;
    Deployment deployment;
    AssignorFits *fits;
    GArray *sets; /* MemberSets that share no topic. Each is judged apart. */
    Pace *pace;
    double lag_seconds; /* It may be NaN. */

    /* Findings of the kinds that are GIVEN_AS_CAUSE, worst first. There is always one, and there
     * are more only if the group has several troubles at once. */
    GPtrArray *causes;
    GPtrArray *findings; /* All else that stands out, with the problems first. */

    GArray *measurements; /* Those that show a shared limit; or NULL. */
    /* For how many seconds the group must be watched before its causes are plain; may be infinite.
     */
    double plain_after_s;
    bool is_glance;          /* Only the causes are wanted, and no search for their remedies. */
    unsigned remedies_given; /* The set of CommonRemedies that the causes give. */
    GPtrArray *covered;      /* The findings whose remedy is a cause's. It does not own them. */

    /* What a reader is told. The verdict is the first cause, and the findings are only those that
     * add something to the causes. */
    Answer *answer;
} Diagnosis;

void diagnosis_free(Diagnosis *diagnosis);

static inline const Finding *diagnosis_cause(const Diagnosis *diagnosis)
{
    return diagnosis->causes->pdata[0];
}

/* Whether the first cause is of that kind. */
static inline bool cause_is(const Diagnosis *diagnosis, FindingId kind)
{
    return diagnosis_cause(diagnosis)->kind == kind;
}

/* Whether a member showed its limit, which a written config needs to give a count. */
bool diagnosis_has_throughput(const Diagnosis *diagnosis);

bool diagnosis_has_problem(const Diagnosis *diagnosis);
guint diagnoses_count_problems(const GPtrArray *diagnoses);

/* Returns the same Diagnoses, worst first, in an array that does not own them. */
GPtrArray *diagnoses_rank(const GPtrArray *diagnoses);

#endif
