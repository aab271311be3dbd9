/* The checks that find what else stands out in a group, once its cause is known. */
#ifndef INSPECT_DIAGNOSE_FINDINGS_H
#define INSPECT_DIAGNOSE_FINDINGS_H

#include "inspect/diagnose/cause.h"
#include "io/words.h"

void find_input_faults(Diagnosis *diagnosis);
void find_membership(Diagnosis *diagnosis);
void find_lag(Diagnosis *diagnosis);
void find_offsets(Diagnosis *diagnosis);
void find_layout(Diagnosis *diagnosis);
void find_coordinator(Diagnosis *diagnosis);

/* Some causes are findings too. Copies that cause to them, and returns whether the group has it. */
bool repeat_cause(Diagnosis *diagnosis, FindingId cause);

/* An uneven layout is a problem only where it may be why the group lags. */
FindingLevel layout_level(const Diagnosis *diagnosis);

/* "orders-5", as Kafka's logs have it. */
char *partition_words(const RealGroup *group, const RealPartition *row);

/* Appends "partitions orders-0 and orders-3". */
void say_partitions(const RealGroup *group, const GPtrArray *rows, GString *text);

/* As counts_words(), for the whole group. */
char *member_counts_words(const RealGroup *group);

/* Appends a sentence if most members keep up with some of their partitions and neglect others.
 * Returns how many do, or 0. */
int32_t say_starvation(const RealGroup *group, const GPtrArray *rows, GString *text);

void say_how_to_get_owners(const Diagnosis *diagnosis, GString *text);

extern const char ABANDONED_TOPIC_REMEDY[];

#endif
