/* The log that `explain` prints of a run on the clock. */
#include <math.h>
#include <stdio.h>

#include "cli/explanation.h"
#include "io/text.h"

enum {
    MAX_LINES = 200,
};

/* `partitions` leads up to the number of them, where there are any. */
static const struct {
    const char *text;
    const char *partitions;
} PHRASES[TRACE_KIND_COUNT] = {
    [TRACE_JOIN] = {"joined", NULL},
    [TRACE_RECLAIM] = {"came back by instance id", NULL},
    [TRACE_REFUSED] = {"refused", NULL},
    [TRACE_ASSIGNED] = {"took up", ""},
    [TRACE_REVOKED] = {"gave up", ""},
    [TRACE_STALL] = {"stalled", NULL},
    [TRACE_RESUME] = {"finished the stalled batch", NULL},
    [TRACE_EVICTED] = {"evicted", ", losing"},
    [TRACE_CLOSE] = {"closed", " with"},
    [TRACE_CRASH] = {"crashed", " with"},
    [TRACE_EXPIRED] = {"timed out of the group", NULL},
    [TRACE_SUSPEND] = {"paused all partitions for a rebalance callback", NULL},
    [TRACE_CONTINUE] = {"served the callback", NULL},
    [TRACE_BROKER_DOWN] = {"the coordinator's broker stopped", NULL},
    [TRACE_BROKER_UP] = {"the broker came back", NULL},
    [TRACE_GROWTH] = {"new partitions appeared", NULL},
    [TRACE_REBALANCE] = {"rebalance called for", NULL},
    [TRACE_ASSIGNMENT] = {"assignment", NULL},
    [TRACE_END] = {"end", NULL},
};

static char *describe(ClockLog *log)
{
    const TraceEntry *entry = &log->last;
    GString *text = g_string_new(NULL);
    int consumers = (int)g_hash_table_size(log->seats);
    bool idles = entry->kind == TRACE_ASSIGNED && log->partitions == 0;
    if (consumers > 1) {
        g_string_append_printf(text, "%d consumers ", consumers);
    } else if (entry->of_consumer) {
        g_string_append_printf(text, "%s ", seat_name(entry->seat, log->concurrency).text);
    }
    g_string_append(text, idles ? "assigned no partitions" : PHRASES[entry->kind].text);
    if (entry->kind == TRACE_ASSIGNMENT) {
        g_string_append_printf(text, " %d", log->assignments);
    }
    if (PHRASES[entry->kind].partitions && !idles) {
        g_string_append_printf(text, "%s %lld partition%s", PHRASES[entry->kind].partitions,
                               (long long)log->partitions, text_plural((double)log->partitions));
    }
    if (log->entries > consumers) {
        g_string_append_printf(text, " %d times", log->entries);
    }
    if (entry->time - log->first.time >= 0.05) {
        g_string_append_printf(text, " over the last %.1f s", entry->time - log->first.time);
    }
    if (entry->detail) {
        g_string_append_printf(text, ": %s", entry->detail);
    }
    return g_string_free(text, FALSE);
}

static void flush(ClockLog *log)
{
    const TraceEntry *entry = &log->last;
    if (log->entries == 0) {
        return;
    }
    if (log->lines++ == 0) {
        printf("\nTimeline\n%9s %7s%s\n", "seconds", "active",
               isnan(entry->lag) ? "" : "        lag");
    }
    log->assignments += entry->kind == TRACE_ASSIGNMENT;
    if (entry->kind == TRACE_END && log->lines > MAX_LINES + 1 && !log->full) {
        printf("and %lld more lines; --full shows them\n", (long long)log->lines - MAX_LINES - 1);
    }
    if (log->lines <= MAX_LINES || log->full || entry->kind == TRACE_END) {
        g_autofree char *text = describe(log);
        printf("%9.2f %7d", entry->time, entry->active);
        if (!isnan(entry->lag)) {
            printf(" %10.0f", entry->lag);
        }
        text_print(stdout, "  %s\n", text);
    }
    log->entries = 0;
    g_clear_pointer(&log->seats, g_hash_table_unref);
}

static void see(const TraceEntry *entry, void *data)
{
    ClockLog *log = data;
    if (!PHRASES[entry->kind].text) {
        return;
    }
    void *seat = GINT_TO_POINTER(entry->seat.worker * log->concurrency + entry->seat.thread);
    bool alike = !log->full && log->entries > 0 && entry->kind == log->last.kind &&
                 entry->detail == log->last.detail &&
                 (entry->partition_count > 0) == (log->last.partition_count > 0) &&
                 (entry->kind == TRACE_REFUSED || !g_hash_table_contains(log->seats, seat));
    if (!alike) {
        flush(log);
        log->first = *entry;
        log->partitions = 0;
        log->seats = g_hash_table_new(NULL, NULL);
    }
    g_hash_table_add(log->seats, seat);
    log->last = *entry;
    log->entries++;
    log->partitions += entry->partition_count;
    if (!entry->of_consumer) {
        flush(log);
    }
}

Tracer clock_log_tracer(ClockLog *log)
{
    return (Tracer){see, log};
}
