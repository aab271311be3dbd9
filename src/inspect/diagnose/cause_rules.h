/* The rules of the table in cause.c that stand in other files. Each adds its cause and returns true
 * if the evidence bears it out. */
#ifndef INSPECT_DIAGNOSE_CAUSE_RULES_H
#define INSPECT_DIAGNOSE_CAUSE_RULES_H

#include "inspect/diagnose/examination.h"

typedef bool CauseRule(const Examination *exam);

/* cause_offsets.c: what the offsets did that consuming does not explain. */
CauseRule rule_data_loss, rule_offsets_reset, rule_not_committing, rule_open_transaction,
    rule_poison_record;

/* cause_stopped.c: nobody reads. */
CauseRule rule_stalled, rule_unowned, rule_no_members;

/* cause_backlog.c: how a backlog that is being read moves. */
CauseRule rule_rebalancing, rule_burst, rule_draining, rule_rebalanced, rule_new_backlog,
    rule_steady_backlog, rule_overload;

/* cause_unknown.c: what the input lacks. The last always holds. */
CauseRule rule_wrong_order, rule_unseen, rule_hidden_lag, rule_unexplained;

/* cause_logged.c: what its logs say. */
CauseRule rule_logged;

/* cause_turnover.c: members that come and go. */
CauseRule rule_turnover;

/* cause_compared.c: this layout against an earlier one. */
CauseRule rule_shared_limit, rule_costly_records;

/* cause_ownerless.c: a growing backlog whose readers the input does not show. */
CauseRule rule_ownerless_overload;

/* For a group in which no rule holds. */
void add_healthy(const Examination *exam);

/* Adds a cause for the topics on which the group has a backlog, and which no member reads. */
void find_abandoned_topics(Diagnosis *diagnosis);

/* Records waited and nothing was committed, though it does not count as stalled. */
bool stayed_uncommitted(const RealPartition *row);

bool is_read_without_members(const RealGroup *group);

/* Adds a finding if retention will reach the backlog. */
void find_retention_risk(Diagnosis *diagnosis);

/* The seconds since a member last came or went; infinite if none did. */
double seconds_since_turnover(const RealGroup *group);

/* Whether members come only to clear the backlog, and then all go, as under cron. */
bool runs_now_and_then(const RealGroup *group);

#endif
