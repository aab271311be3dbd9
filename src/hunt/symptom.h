/* Something wrong with what an assignor did with one request. */
#ifndef HUNT_SYMPTOM_H
#define HUNT_SYMPTOM_H

#include "hunt/specimen.h"

typedef enum {
    SYMPTOM_CRASH, /* The program ended, or wrote something that is no answer. */
    SYMPTOM_ERROR, /* It answered {"error"}, as an adapter does for an exception. */
    SYMPTOM_HANG,
    SYMPTOM_INVALID,
    SYMPTOM_UNSETTLED,
    SYMPTOM_STALE_CLAIM,
    SYMPTOM_DIFFERENCE,
    /* Faults only where the user requires the property. */
    SYMPTOM_UNBALANCED,
    SYMPTOM_UNSTABLE,
    SYMPTOM_NOT_INHERITED,
    /* The rest are gaps from the best, which are not faults. */
    SYMPTOM_BALANCE_GAP,
    SYMPTOM_SPREAD_GAP,
    SYMPTOM_MOVES_GAP,
    SYMPTOM_KIND_COUNT,
} SymptomKind;

#define SYMPTOM_BIT(kind) (1U << (kind))
#define SYMPTOM_GAPS (SYMPTOM_BIT(SYMPTOM_KIND_COUNT) - SYMPTOM_BIT(SYMPTOM_BALANCE_GAP))

/* It never changes once it has been returned, and is shared by counting references. */
typedef struct {
    SymptomKind kind;
    char *reason;
    /* The reason without its names and numbers, which tells two faults of a kind apart. Interned.
     */
    const char *signature;
    int32_t gap; /* In partitions; 0 for a fault. */
    Specimen *specimen;
    int32_t *owner;            /* The assignor's answer, or NULL if it gave no valid one. */
    int32_t *other_owner;      /* An answer to show beside it, or NULL. */
    const char *other_heading; /* Whose that is, as in "optimal gives". Interned. */
} Symptom;

/* Copies the two answers, either of which may be NULL. */
Symptom *symptom_new(SymptomKind kind, const Specimen *specimen, const char *reason,
                     const int32_t *owner, const int32_t *other_owner);

/* Sets `other_heading` of a symptom that has not been returned yet. */
void symptom_name_other(Symptom *symptom, const char *format, ...) G_GNUC_PRINTF(2, 3);

Symptom *symptom_ref(const Symptom *symptom);
void symptom_unref(Symptom *symptom);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Symptom, symptom_unref)

bool symptom_is_gap(const Symptom *symptom);
bool symptom_is_like(const Symptom *symptom, const Symptom *other);

#endif
