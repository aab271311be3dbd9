/* The words for each reason why a group keeps rebalancing, whether logs or snapshots showed it. */
#ifndef INSPECT_DIAGNOSE_REBALANCE_CAUSES_H
#define INSPECT_DIAGNOSE_REBALANCE_CAUSES_H

#include "inspect/diagnose/examination.h"

Finding *add_rebalance_cause(const Examination *exam, FindingId kind);

#endif
