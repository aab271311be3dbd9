/* A file of rates, as Prometheus, Grafana or a spreadsheet saves it (docs/capacity.md). */
#ifndef CONFIG_TRAFFIC_TRAFFIC_FILE_H
#define CONFIG_TRAFFIC_TRAFFIC_FILE_H

#include "io/fault.h"
#include "sim/workload/shape.h"

#define TRAFFIC_FILE_MAX_BYTES ((size_t)32 << 20)

/* Gives a shape whose topics have fixed sizes its series. `path` only names the UTF-8 text. */
bool traffic_file_parse(const char *path, const char *text, Shape *shape, GError **error);

/* Lists, for each topic, the rates of the moment that asks the most of the group. A series of one
 * moment is then dropped. `throughput` is for topics without their own, and may be 0. */
void traffic_file_use_busiest(Shape *shape, double throughput);

#endif
