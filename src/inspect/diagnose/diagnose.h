/* Diagnoses real groups: first the cause of their lag, and then what else stands out. */
#ifndef INSPECT_DIAGNOSE_DIAGNOSE_H
#define INSPECT_DIAGNOSE_DIAGNOSE_H

#include "inspect/diagnose/diagnosis.h"
#include "io/fault.h"

/* Measures each RealGroup's rates, and gives a Diagnosis that must not outlive it. */
GPtrArray *diagnose_groups(const GPtrArray *groups, GError **error);

/* The names of those whose cause more watching could change. */
GStrv groups_to_watch(const GPtrArray *groups, GError **error);

#endif
