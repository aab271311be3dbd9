#include "inspect/logs/log_reader.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#include "assignbench/group.h"
#include "inspect/logs/log_line.h"
#include "io/fault.h"
#include "io/text.h"

enum {
    CHUNK_BYTES = 1 << 18,
    MOST_LINE_BYTES = 1 << 14, /* What is kept of a line, on each side of its phrase. */
    MOST_EVENTS = 700000,
    MOST_NAMES = 20000,
    QUOTES_OF_A_KIND = 3,
    MOST_QUOTES = 20000,
    QUOTED_BYTES = 420,
    SAMPLED_LINES = 50,
    LINES_APART = 16,
};

static const char NO_BREAK_SPACE[] = "\u00a0";

static void free_facts(gpointer data)
{
    g_hash_table_unref(((LogFacts *)data)->topics);
    g_free(data);
}

Logs *logs_new(void)
{
    Logs *logs = g_new(Logs, 1);
    *logs = (Logs){g_array_new(FALSE, FALSE, sizeof(LogEvent)),
                   g_hash_table_new_full(NULL, NULL, NULL, free_facts),
                   g_ptr_array_new_with_free_func(g_free), g_string_chunk_new(4096), 0};
    return logs;
}

void logs_free(Logs *logs)
{
    g_array_unref(logs->events);
    g_hash_table_unref(logs->facts);
    g_ptr_array_unref(logs->quotes);
    g_string_chunk_free(logs->strings);
    g_free(logs);
}

bool looks_like_log(const char *text, size_t length)
{
    g_autofree char *start = g_strndup(text, MOST_LINE_BYTES);
    g_auto(GStrv) lines = g_strsplit(start, "\n", SAMPLED_LINES);
    guint timed = 0;
    for (char **line = lines; *line; line++) {
        timed += !isnan(log_line_time(*line, NAN));
    }
    return phrase_find(text, text + length) || (timed > 0 && 4 * timed >= g_strv_length(lines));
}

typedef struct {
    Logs *logs;
    const char *file;
    int64_t line;         /* The number of the one that the bytes in hand begin with. */
    double time;          /* The latest that was read. */
    GHashTable *group_of; /* From each pod to the group that it last named. */
} LogScan;

static const char *keep(Logs *logs, const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? g_string_chunk_insert_const(logs->strings, valid) : NULL;
}

static LogFacts *facts_of(Logs *logs, const LogEvent *event)
{
    gpointer key = (gpointer)(event->group ? event->group : event->pod);
    LogFacts *facts = g_hash_table_lookup(logs->facts, key);
    if (!facts) {
        facts = g_new0(LogFacts, 1);
        facts->topics = g_hash_table_new(NULL, NULL);
        g_hash_table_insert(logs->facts, key, facts);
    }
    return facts;
}

/* Clients write orders-3, orders/3, orders[1 3] or "orders":[1,3]. */
static void note_partitions(Logs *logs, LogFacts *facts, const char *list)
{
    static GRegex *item;
    item = item ? item
                : g_regex_new("(?<topic>[\\w.-]+)(?:[-/"
                              "](?<last>\\d+)(?![\\w.[\"-])|\"?:?\\[(?<last>[\\d, ]+)])",
                              G_REGEX_RAW | G_REGEX_OPTIMIZE | G_REGEX_DUPNAMES, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(item, list, 0, &match);
         g_match_info_matches(match) && g_hash_table_size(facts->topics) < AB_MAX_TOPICS;
         g_match_info_next(match, NULL)) {
        g_autofree char *name = match_named(match, "topic");
        g_autofree char *numbers = match_named(match, "last");
        gpointer topic = (gpointer)keep(logs, name);
        for (char *at = numbers; *(at += strspn(at, ", "));) {
            guint64 number = g_ascii_strtoull(at, &at, 10);
            if (number < AB_MAX_PARTITIONS &&
                (int)number >= GPOINTER_TO_INT(g_hash_table_lookup(facts->topics, topic))) {
                g_hash_table_insert(facts->topics, topic, GINT_TO_POINTER((int)number + 1));
            }
        }
    }
}

static const LogQuote *add_quote(const LogScan *scan, const char *line)
{
    g_autofree char *start = g_strndup(line, QUOTED_BYTES);
    g_autofree char *whole =
        g_strconcat(g_strstrip(start), strlen(line) > QUOTED_BYTES ? "..." : "", NULL);
    g_autofree char *plain = text_on_one_line(whole);
    LogQuote *quote = g_new(LogQuote, 1);
    *quote = (LogQuote){scan->file, scan->line, keep(scan->logs, plain)};
    g_ptr_array_add(scan->logs->quotes, quote);
    return quote;
}

/* Takes off colour codes, and the escapes of a line that a shipper has wrapped in JSON. */
static char *plain_line(const char *start, const char *end)
{
    static GRegex *wrapping;
    wrapping = wrapping
                   ? wrapping
                   : g_regex_new("(?:\\x1b|\\\\u001b)\\[[\\d;]*m|\\\\+(?=\")|\\r$|^\\xef\\xbb\\xbf",
                                 G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    g_autofree char *line = g_strndup(start, (size_t)(end - start));
    return g_regex_replace_literal(wrapping, line, -1, 0, "", 0, NULL);
}

/* A client's line is of the group that its pod last named. A broker's may name only an instance id,
 * which an earlier line tied to a group. */
static void name_group(LogScan *scan, LogEvent *event, const GMatchInfo *match, const char *line)
{
    g_autofree char *named = match_named(match, "g");
    g_autofree char *tagged = log_line_group(line);
    event->group = keep(scan->logs, tagged ? tagged : named);
    bool by_instance = !event->group || event->phrase->said == SAID_GROUP_NAME;
    g_autofree char *instance = by_instance ? match_named(match, "m") : NULL;
    gpointer key = (gpointer)(event->phrase->client ? event->pod : keep(scan->logs, instance));
    if (key && event->group) {
        g_hash_table_insert(scan->group_of, key, (gpointer)event->group);
    } else if (key) {
        event->group = g_hash_table_lookup(scan->group_of, key);
    }
}

/* A broker may tell of one departure in two lines, of which only one has the member's own reason.
 */
static bool repeats_departure(const Logs *logs, const LogEvent *event)
{
    unsigned departures = SAID(LEFT) | SAID(EXITED) | SAID(EXPIRED) | SAID(POLL_TIMEOUT);
    for (guint i = logs->events->len; !event->phrase->client && is_one_of(event, departures) &&
                                      i-- > 0 && logs->events->len - i < LINES_APART;) {
        LogEvent *earlier = &g_array_index(logs->events, LogEvent, i);
        if (earlier->member == event->member && is_one_of(earlier, departures) &&
            fabs(earlier->time - event->time) < 2) {
            *earlier = earlier->phrase->said == SAID_LEFT ? *event : *earlier;
            return true;
        }
    }
    return false;
}

/* Returns the line's phrase that comes after `after`, if it has one. java.util.logging writes a
 * line's time on the line before. */
static const Phrase *add_event(LogScan *scan, const char *line, const char *line_before,
                               const Phrase *after)
{
    g_autoptr(GMatchInfo) match = NULL;
    LogEvent event = {.phrase = phrase_of_line(line, after, &match)};
    if (!event.phrase || (after && event.phrase->client)) {
        return NULL;
    }
    double time = log_line_time(line, scan->time);
    time = isnan(time) ? log_line_time(line_before, scan->time) : time;
    scan->time = isnan(time) ? scan->time : time;
    event.time = isnan(scan->time) ? 0 : scan->time;
    g_autofree char *pod = log_line_pod(line);
    event.pod = pod ? keep(scan->logs, pod) : scan->file;
    name_group(scan, &event, match, line);
    if (!event.group && !event.phrase->client) {
        return NULL;
    }
    g_autofree char *id = event.phrase->client ? log_line_client(line) : match_named(match, "m");
    event.member =
        (id ? g_str_hash(id) : 0) + (event.phrase->client ? 31 * g_str_hash(event.pod) : 0);
    g_autofree char *number = match_named(match, "n");
    event.number = number ? (float)fmin(g_ascii_strtod(number, NULL), INT32_MAX) : NAN;
    LogFacts *facts = facts_of(scan->logs, &event);
    facts->member = facts->member || event.phrase->client ? facts->member : keep(scan->logs, id);
    g_autofree char *partitions = match_named(match, "p");
    note_partitions(scan->logs, facts, partitions ? partitions : "");
    if (facts->quoted[event.phrase->said]++ < QUOTES_OF_A_KIND &&
        scan->logs->quotes->len < MOST_QUOTES) {
        event.quote = add_quote(scan, line);
    }
    g_array_append_vals(scan->logs->events, &event, !repeats_departure(scan->logs, &event));
    return event.phrase;
}

static int64_t count_lines(const char *from, const char *to)
{
    int64_t count = 0;
    for (const char *at = from; (at = memchr(at, '\n', (size_t)(to - at))); at++) {
        count++;
    }
    return count;
}

static const char *start_of_line(const char *bytes, const char *at)
{
    const char *limit = at - MIN(at - bytes, MOST_LINE_BYTES);
    while (at > limit && at[-1] != '\n') {
        at--;
    }
    return at;
}

/* Scans from `from` to `end`. The line before `from` is only there for its time. */
static void scan_lines(LogScan *scan, const char *bytes, const char *from, const char *end)
{
    for (const char *found = NULL; (found = phrase_find(from, end));) {
        const char *start = start_of_line(from, found);
        const char *stop = memchr(found, '\n', (size_t)(end - found));
        stop = stop ? stop : end;
        scan->line += count_lines(from, start);
        g_autofree char *line = plain_line(start, found + MIN(stop - found, MOST_LINE_BYTES));
        const char *before = start > bytes ? start_of_line(bytes, start - 1) : start;
        g_autofree char *line_before = g_strndup(before, (size_t)(start - before));
        const Phrase *phrase = add_event(scan, line, line_before, NULL);
        if (phrase && phrase->said == SAID_PREPARING) {
            add_event(scan, line, line_before, phrase);
        }
        from = stop;
    }
    scan->line += count_lines(from, end);
}

/* Lines that come before a pod first names its group are of that group, and likewise for the time.
 */
static void name_earlier_events(const LogScan *scan, guint first)
{
    g_hash_table_remove_all(scan->group_of);
    for (guint i = scan->logs->events->len; i-- > first;) {
        LogEvent *event = &g_array_index(scan->logs->events, LogEvent, i);
        event->time =
            event->time == 0 && i + 1 < scan->logs->events->len ? event[1].time : event->time;
        if (event->group) {
            g_hash_table_insert(scan->group_of, (gpointer)event->pod, (gpointer)event->group);
        } else if (event->phrase->client) {
            event->group = g_hash_table_lookup(scan->group_of, event->pod);
        }
    }
}

/* A log that was copied from a web page has no-break spaces, and one whose start has no newline
 * ends its lines in carriage returns. */
static void undo_copying(GString *bytes, bool has_newlines)
{
    if (memchr(bytes->str, *NO_BREAK_SPACE, bytes->len)) {
        g_string_replace(bytes, NO_BREAK_SPACE, " ", 0);
    }
    if (!has_newlines) {
        g_strdelimit(bytes->str, "\r", '\n');
    }
}

bool logs_read(Logs *logs, const char *file, const GString *start, FILE *rest, GError **error)
{
    g_autoptr(GHashTable) group_of = g_hash_table_new(NULL, NULL);
    LogScan scan = {logs, keep(logs, file), 1, NAN, group_of};
    guint first = logs->events->len;
    g_autoptr(GString) bytes = g_string_new_len(start->str, (gssize)start->len);
    bool has_newlines = memchr(start->str, '\n', start->len);
    logs->files++;
    for (size_t done = 0, got = 1; got > 0;) {
        size_t held = bytes->len;
        got = rest ? fread(g_string_set_size(bytes, held + CHUNK_BYTES)->str + held, 1, CHUNK_BYTES,
                           rest)
                   : 0;
        undo_copying(g_string_set_size(bytes, held + got), has_newlines);
        const char *end = bytes->str + bytes->len;
        end = got > 0 ? MAX(bytes->str + done, start_of_line(bytes->str, end)) : end;
        scan_lines(&scan, bytes->str, bytes->str + done, end);
        const char *kept = end > bytes->str ? start_of_line(bytes->str, end - 1) : end;
        done = (size_t)(end - kept);
        g_string_erase(bytes, 0, kept - bytes->str);
        if (logs->events->len > MOST_EVENTS || g_hash_table_size(logs->facts) > MOST_NAMES) {
            return fail_input(error,
                              "%s:%" G_GINT64_FORMAT
                              ": the logs have over %d lines about rebalances, or over %d groups; "
                              "pick a group or an hour with grep, and pipe that to inspect -",
                              file, scan.line, MOST_EVENTS, MOST_NAMES);
        }
    }
    name_earlier_events(&scan, first);
    return !rest || !ferror(rest) ||
           fail_input(error, "cannot read %s: %s", file, g_strerror(errno));
}

GPtrArray *logs_group_names(const Logs *logs)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < logs->events->len; i++) {
        gpointer name = (gpointer)g_array_index(logs->events, LogEvent, i).group;
        if (g_hash_table_add(seen, name)) {
            g_ptr_array_add(names, name);
        }
    }
    return names;
}
