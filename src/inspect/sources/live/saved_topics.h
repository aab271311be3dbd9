/* What a saved reading says of topics, apart from any group: their settings and their history. */
#ifndef INSPECT_SOURCES_LIVE_SAVED_TOPICS_H
#define INSPECT_SOURCES_LIVE_SAVED_TOPICS_H

#include "inspect/sources/paste.h"
#include "io/json_fields.h"

bool saved_topics_read(Paste *paste, const Field *root, GError **error);

#endif
