/* How a diagnosis names groups, members and partitions. */
#ifndef INSPECT_DIAGNOSE_NAMES_H
#define INSPECT_DIAGNOSE_NAMES_H

#include "answer/finding.h"
#include "inspect/group/real_group.h"
#include "io/words.h"

/* Its name, or words that say that the input gives none. */
const char *group_name(const RealGroup *group);

/* "consumer-1-47715c45 at 192.0.2.23". */
char *member_words(const RealMember *member);

/* The host without the slash that Java puts before an address. */
const char *plain_host(const char *host);

/* "orders-5", as Kafka's logs have it. */
char *partition_words(const RealGroup *group, const RealPartition *row);

/* Appends "partitions orders-0 and orders-3". */
void say_partitions(const RealGroup *group, const GPtrArray *rows, GString *text);

/* Partitions per member, most first: "6, 6, 3", or for a long list "4 to 9". */
char *counts_words(const int32_t *counts, int32_t length);

/* The same for the members of the whole group. */
char *member_counts_words(const RealGroup *group);

#endif
