/* YAML text into a tree of nodes, within limits. */
#ifndef CONFIG_YAML_DOCUMENT_H
#define CONFIG_YAML_DOCUMENT_H

#include "config/yaml/node.h"

enum {
    DOCUMENT_MAX_BYTES = 32 << 20,
    DOCUMENT_MAX_DEPTH = 16,
    DOCUMENT_MAX_VALUES = 2000000, /* With every alias written out. */
};

typedef struct {
    const Node *root;
    GPtrArray *nodes;
    GStringChunk *texts;
} Document;

/* The nodes borrow `file`, which is only named in messages. */
Document *document_parse(const char *file, const char *text, GError **error);

/* The same for a file of several documents, whose root is a list of them. As in Kubernetes, a key
 * with a null value counts as left out. */
Document *document_parse_all(const char *file, const char *text, GError **error);
/* As document_parse_all(), for a file that may hold secrets: no message quotes from it. */
Document *document_parse_secret(const char *file, const char *text, GError **error);
void document_free(Document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_free)

#endif
