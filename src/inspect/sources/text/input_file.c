/* Tells a log from a file of tables, without holding a large log in memory. */
#include <string.h>

#include "inspect/sources/paste.h"
#include "io/fault.h"
#include "io/files.h"

enum {
    START_BYTES = 1 << 20,
};

/* The output of --json counts too, since it quotes the phrases of logs and is not one. */
static bool may_hold_tables(const char *text)
{
    return g_regex_match_simple(
        "(?<![_A-Z])(?:PARTITION|CONSUMER-ID|ASSIGNMENT-STRATEGY)(?![_A-Z])|assignbench_snapshots|"
        "PartitionCount:|kafka_consumergroup_|kminion_kafka|\\A\\{\\s+\"groups\":",
        text, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0);
}

static bool read_stream(Paste *paste, const char *name, FILE *stream, GError **error)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    if (!file_read_more(stream, name, START_BYTES, bytes, error)) {
        return false;
    }
    if (!may_hold_tables(bytes->str) &&
        (bytes->len > START_BYTES || phrase_find(bytes->str, bytes->str + bytes->len)) &&
        looks_like_log(bytes->str, bytes->len)) {
        return logs_read(paste->logs, name, bytes, stream, error);
    }
    g_autofree char *text = file_read_more(stream, name, PASTE_MAX_BYTES, bytes, error)
                                ? file_decode(name, bytes, PASTE_MAX_BYTES, error)
                                : NULL;
    g_autoptr(GError) cause = NULL;
    guint tables = paste->listings->len;
    if (!text || paste_read(paste, name, text, strlen(text), &cause)) {
        return text;
    }
    if (paste->listings->len == tables && !may_hold_tables(text) &&
        ((*text && g_str_has_suffix(name, ".log")) || looks_like_log(text, strlen(text)))) {
        return logs_read(paste->logs, name, g_string_assign(bytes, text), NULL, error);
    }
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

bool paste_read_file(Paste *paste, const char *path, GError **error)
{
    FILE *stream = file_open_input(path, error);
    g_autofree char *name = g_filename_display_name(stream == stdin ? "stdin" : path);
    bool read = stream && read_stream(paste, name, stream, error);
    file_close_input(stream);
    return read;
}
