/* What stands around a phrase in a line of a log: its time, its pod, its client and its group. */
#ifndef INSPECT_LOGS_LOG_LINE_H
#define INSPECT_LOGS_LOG_LINE_H

#include <glib.h>

/* Seconds since 1970, taking a time without a zone for UTC. A time without a date is put on the day
 * that brings it nearest to `previous`, which may be NaN. NaN if the line has no time. */
double log_line_time(const char *line, double previous);

/* Each of these is NULL if the line does not tell. */
char *log_line_pod(const char *line);
char *log_line_client(const char *line);
char *log_line_group(const char *line);

/* A group of the match, or NULL if it took no part. */
char *match_named(const GMatchInfo *match, const char *name);

#endif
