/* The file behind --command-config: librdkafka's properties, and the Java client's for security. */
#ifndef INSPECT_SOURCES_LIVE_CLIENT_PROPERTIES_H
#define INSPECT_SOURCES_LIVE_CLIENT_PROPERTIES_H

#include <librdkafka/rdkafka.h>

#include "io/fault.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(rd_kafka_conf_t, rd_kafka_conf_destroy)

/* Sets the file's properties, and adds a line to `warnings` for each that is not used. No message
 * holds a value, since any may be a secret. */
bool client_properties_load(const char *path, rd_kafka_conf_t *conf, GString *warnings,
                            GError **error);

#endif
