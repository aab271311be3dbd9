/* The JSON in which snapshots of a cluster are saved. A live run reads them in this form too, so
 * the saved file gives the same diagnosis. docs/inspect.md describes it. */
#ifndef INSPECT_SOURCES_LIVE_SAVED_SNAPSHOTS_H
#define INSPECT_SOURCES_LIVE_SAVED_SNAPSHOTS_H

#include "inspect/sources/paste.h"
#include <jansson.h>

#define SAVED_SNAPSHOTS_KEY "assignbench_snapshots"
#define SAVED_SNAPSHOTS_VERSION 1

/* Why a group was not read whole. Any other reason is librdkafka's own text. */

/* It may point to `reason`. */
InputNote unread_note(const char *reason);

bool is_saved_snapshots(const char *text);

/* Adds, for each group in each snapshot, the tables that Kafka's own tool would have printed. */
bool saved_snapshots_read(Paste *paste, const char *file, const char *text, GError **error);
bool saved_snapshots_add(Paste *paste, const char *file, const json_t *document, GError **error);

#endif
