/* Finds a ScaledObject among Kubernetes manifests, as kubectl and Helm print them. */
#ifndef CONFIG_SETTINGS_SCALED_OBJECT_H
#define CONFIG_SETTINGS_SCALED_OBJECT_H

#include "config/yaml/node.h"

/* Blanks the manifests of other kinds, which Kubernetes takes with slips that our parser would
 * refuse, such as a label given twice. Lines keep their numbers. */
char *scaled_object_blank_others(const char *text);

/* `documents` is the root that document_parse_all() gave. `name` chooses among several, and may be
 * NULL if only one watches Kafka. A document that has a `spec` and no `kind`, as advice has, counts
 * as one. */
const Node *scaled_object_find(const Node *documents, const Node *name, GError **error);

#endif
