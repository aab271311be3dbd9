/* Reads a paste in three passes: it finds the headers and strips the prefixes, offers each line to
 * the reader of each form, and refuses what is left over if that looks like part of a row. */
#include "inspect/sources/text/reader.h"

#include <string.h>

#include "inspect/sources/live/saved_snapshots.h"

#define USE_LIVE "inspect --bootstrap-server HOST:PORT reads the group from the cluster itself"

enum {
    QUOTED_CHARACTERS = 160,
};

/* Each pattern is anchored or bounded, so matching stays linear in the length of a line. */

/* Quoting, a bullet or a diff's mark, grep's file name and line number, kubectl's name of a pod,
 * and a time of day after at most a date. */
static const char PREFIX[] =
    "^(?:[> ]|[-+*] "
    "(?=\\w)|`++(?!\\w*$)|(?:[\\w./-]{1,200}\\.(?:txt|log|out)|\\d++(?!:\\d)):(?=\\S++ "
    ")|\\[pod/\\S{1,300}]|(?<time>\\W?(?:[\\w/,.-]{1,12} ){0,3}"
    "(?:[\\d/-]{8,10}T)?\\d\\d:\\d\\d:\\d\\d(?!\\d)\\S*+(?: "
    "(?:[+-]\\d{4}|UTC|[AP]M)\\b]?)?)){1,20}";
static const char SERVICE_PREFIX[] = "^\\S{1,200} \\|(?!.*\\|)";

/* A prompt, which a placeholder in angle brackets is not, a command after any prompt, or a fence.
 */
static const char BOUNDARY[] =
    "^(?:[^\\s<]{1,200} ){0,3}[^\\s<]{0,200}[$#%>\u276F](?: |$)|^[$\u279C]|^[^\\s<]{1,200}>"
    "|(?:^| )--(?:describe|bootstrap-server|group)\\b|\\b(?:rpk group|kafkactl)\\b|^```|^~~~";
static const char NAMING_COMMAND[] =
    "^(?!.*--group.*--group).*(?:--group[ =]|rpk group describe |describe (?:consumer-group|cg) "
    ")(['\"]?)(\\w[\\w.-]*)\\1(?: |$)";

/* A log line, a stack trace, a sum, a comment, another service's output, or a rule. */
static const char NOISE[] =
    "^.{0,200}(?<![^ \\[])(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL)[]: ]"
    "|^\\W?(?i:trace|debug|info|warn|warning|error|note|caused by)[]: ]"
    "|^(?i:total|sum):?(?: \\d++)++$"
    "|^(?:SLF4J|log4j)\\b|^\\{ ?\"|^(?:time|ts|level)=|^%\\d\\||^Picked up \\w{1,20}_OPTIONS:"
    "|^at \\S{1,300}\\(|^\\.\\.\\. \\d+ more$|^#|^\\S{1,200} \\|(?!.*\\|)"
    "|^(?!-(?: -)*+$)[-=_*~+|:,; \u2500-\u257F]++$";
static const char ELLIPSIS[] = "^\\W{0,3}(?:\\. ?\\.|\u2026|\u22EE)|^\\.$| (?:\\.\\.\\.|\u2026)$"
                               "|^[\\[(<].{0,40}(?i:snip|truncated|omitted|more rows).{0,40}[])>]$";

/* Output that looks like a group's offsets, and is not or cannot be read as such. */
static const struct {
    const char *pattern;
    const char *message;
} OTHER_TOOLS[] = {
    {"LOG-END-OFFSET LAG .{0,300} \\d++ \\d++ \\d++ ",
     "this table has lost its line breaks; paste it with a line for each row"},
    {"GROUP TOPIC PARTITION (?:LEADER-EPOCH )?START-OFFSET",
     "this is a share group, whose members share partitions, so there is no assignment to judge; "
     "inspect reads consumer groups, from kafka-consumer-groups or with --bootstrap-server"},
    {"TOPIC PARTITION NEW-OFFSET$",
     "this is the output of --reset-offsets, not of --describe; " USE_LIVE},
};

/* The forms that rows without a header may have. */
static const char *const USUAL_HEADERS[] = {
    "GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST CLIENT-ID",
    ("GROUP TOPIC PARTITION LEADER-EPOCH CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST "
     "CLIENT-ID"),
    "TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST CLIENT-ID",
    "TOPIC PARTITION CURRENT-OFFSET LOG-START-OFFSET LOG-END-OFFSET LAG MEMBER-ID CLIENT-ID HOST",
    "TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG MEMBER-ID CLIENT-ID HOST",
};

typedef struct {
    PasteReader reader;
    GArray *lines;
    GStringChunk *texts;
    char *prefix;        /* What came before the nearest header. */
    guint next_header;   /* An index into the lines, or their number if no header is to come. */
    bool stamped;        /* Whether the last header or row was. */
    bool after_boundary; /* Whether one has come since. */
} Scan;

static Line *line_at(const Scan *scan, guint index)
{
    return &g_array_index(scan->lines, Line, index);
}

static void strip_prefix(Line *line)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (g_regex_match(line_pattern(PREFIX), line->text, 0, &match)) {
        int end = 0;
        g_match_info_fetch_pos(match, 0, NULL, &end);
        line->stamped |= g_match_info_get_match_count(match) > 1;
        line->text += end;
    }
}

static bool split_lines(Scan *scan, const char *at, GError **error)
{
    for (int number = 1; *at; number++) {
        size_t length = strcspn(at, "\r\n");
        if (length > PASTE_MAX_LINE_BYTES) {
            return fail_input(error, "%s:%d: a line may have %d MiB", scan->reader.file, number,
                              PASTE_MAX_LINE_BYTES >> 20);
        }
        Line line = {.number = number};
        g_autofree char *text = line_collapse(at, length, &line.padded);
        if (*text) {
            Header header;
            line.text = g_string_chunk_insert(scan->texts, text);
            strip_prefix(&line);
            line.kind = header_parse(line.text, &header) ? KIND_HEADER : KIND_UNREAD;
            g_array_append_val(scan->lines, line);
        }
        /* A terminal inside a terminal ends its lines with two returns. */
        at += length;
        at += strncmp(at, "\r\r\n", 3) == 0 ? 3 : at[0] == '\r' && at[1] == '\n' ? 2 : *at != '\0';
    }
    return true;
}

static void find_next_header(Scan *scan, guint from)
{
    while (from < scan->lines->len && line_at(scan, from)->kind != KIND_HEADER) {
        from++;
    }
    scan->next_header = from;
}

/* Whatever stands before a header is taken to stand before the lines around it too. */
static void learn_prefix(Scan *scan, const char *line)
{
    Header header;
    size_t length = header_parse(line, &header)          ? (size_t)(header.text - line)
                    : line_matches(line, SERVICE_PREFIX) ? strcspn(line, "|") + 1
                                                         : 0;
    g_free(scan->prefix);
    scan->prefix = g_strndup(line, length);
}

/* A table without rows still says that the group which the command named is empty. */
static bool close_table(PasteReader *reader, GError **error)
{
    const GPtrArray *listings = reader->paste->listings;
    const Listing *last = listings->len ? listings->pdata[listings->len - 1] : NULL;
    if (!reader->header.count || reader->listing || reader->excerpt || !reader->implied_group ||
        (last && last->group == reader->implied_group)) {
        return true;
    }
    Listing *notice =
        paste_add_listing(reader->paste, FORM_NOTICE, reader->file, reader->header_line, error);
    if (notice) {
        notice->group = reader->implied_group;
        notice->state = "Empty";
    }
    return notice;
}

static bool open_table(PasteReader *reader, const Header *header, bool assumed, GError **error)
{
    /* Sorting leaves the header among its rows, and may bring several together. */
    bool continues = reader->header.count && strcmp(reader->header.text, header->text) == 0 &&
                     !reader->named_group && (reader->header_assumed || !reader->listing);
    if (!continues) {
        if (!close_table(reader, error)) {
            return false;
        }
        reader->header = *header;
        reader->header_line = reader->line->number;
        reader->implied_group = g_steal_pointer(&reader->named_group);
        reader->listing = NULL;
        reader->excerpt = false;
        g_hash_table_remove_all(reader->listing_by_group);
    }
    reader->header_assumed = assumed;
    return true;
}

/* Rows that come without a header may belong to the next one, or have one of the usual forms. */
static LineOutcome read_row_without_header(Scan *scan, GError **error)
{
    PasteReader *reader = &scan->reader;
    Header header;
    bool found = scan->next_header < scan->lines->len &&
                 header_parse(line_at(scan, scan->next_header)->text, &header) &&
                 header_is_usable(&header) && is_plain_row(reader, &header);
    for (size_t i = 0; !found && i < G_N_ELEMENTS(USUAL_HEADERS); i++) {
        header_parse(USUAL_HEADERS[i], &header);
        header.delimiter = strstr(reader->line->text, " | ") ? '|' : ' ';
        found = is_plain_row(reader, &header);
    }
    if (!found) {
        return LINE_OTHER;
    }
    return open_table(reader, &header, true, error) ? read_table_row(reader, error) : LINE_FAILED;
}

static LineOutcome try_each_form(Scan *scan, Line *line, GError **error)
{
    static const struct {
        LineOutcome (*read)(PasteReader *reader, GError **error);
        PastedKind kind;
    } READERS[] = {
        {read_metric, KIND_ROW},        {read_table_row, KIND_ROW},
        {read_notice, KIND_NOISE},      {read_topic_line, KIND_ROW},
        {read_end_offset, KIND_ROW},    {read_rpk_summary, KIND_BOUNDARY},
        {read_kaf_line, KIND_BOUNDARY},
    };
    PasteReader *reader = &scan->reader;
    for (size_t i = 0; i < G_N_ELEMENTS(READERS); i++) {
        LineOutcome outcome = READERS[i].read(reader, error);
        if (outcome != LINE_OTHER) {
            line->kind = READERS[i].kind;
            return outcome;
        }
    }
    /* Among rows of offsets, one of another form has lost a column. */
    bool among_offsets =
        reader->header.count && reader->header.form == FORM_OFFSETS && !scan->after_boundary;
    LineOutcome outcome = among_offsets ? LINE_OTHER : read_row_without_header(scan, error);
    line->kind = outcome == LINE_READ ? KIND_ROW : line->kind;
    return outcome;
}

static void mark_excerpt(G_GNUC_UNUSED gpointer group, gpointer listing, G_GNUC_UNUSED gpointer no)
{
    ((Listing *)listing)->excerpt = true;
}

/* Takes what there is to learn from a line that is no row. */
static void pass_over(Scan *scan, Line *line)
{
    PasteReader *reader = &scan->reader;
    g_autoptr(GMatchInfo) match = NULL;
    if (g_regex_match(line_pattern(NAMING_COMMAND), line->text, 0, &match)) {
        g_autofree char *name = g_match_info_fetch(match, 2);
        reader->named_group = paste_keep(reader->paste, name);
    }
    if (line->kind == KIND_UNREAD && line_matches(line->text, ELLIPSIS)) {
        line->kind = KIND_NOISE;
        line->text = "...";
        if (!scan->after_boundary) {
            reader->excerpt = true;
            g_hash_table_foreach(reader->listing_by_group, mark_excerpt, NULL);
        }
    }
}

static bool read_header(Scan *scan, Line *line, GError **error)
{
    Header header;
    header_parse(line->text, &header);
    learn_prefix(scan, line->text);
    if (!header_is_usable(&header)) {
        return fail_input(
            error,
            "cannot read this header; a table of offsets needs PARTITION, and "
            "LAG, both offsets or an owner, on one line. For another tool's output, " USE_LIVE);
    }
    return open_table(&scan->reader, &header, false, error);
}

static bool read_other_line(Scan *scan, Line *line, GError **error)
{
    PasteReader *reader = &scan->reader;
    line->text = line_after(line->text, scan->prefix);
    strip_prefix(line);
    bool logged = line->stamped && !scan->stamped;
    line->kind = line_matches(line->text, BOUNDARY)                          ? KIND_BOUNDARY
                 : logged || !*line->text || line_matches(line->text, NOISE) ? KIND_NOISE
                                                                             : KIND_UNREAD;
    g_auto(GStrv) words = line_split(line->text, ' ', 0);
    reader->words = words_of(words);
    reader->may_be_noise = line->kind != KIND_UNREAD;
    LineOutcome outcome = *words ? try_each_form(scan, line, error) : LINE_OTHER;
    if (outcome == LINE_OTHER) {
        pass_over(scan, line);
    }
    return outcome != LINE_FAILED;
}

static bool check_tool(const Line *line, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(OTHER_TOOLS); i++) {
        if (line_matches(line->text, OTHER_TOOLS[i].pattern)) {
            return fail_input(error, "%s", OTHER_TOOLS[i].message);
        }
    }
    return true;
}

static bool read_lines(Scan *scan, GError **error)
{
    PasteReader *reader = &scan->reader;
    find_next_header(scan, 0);
    guint first = scan->next_header < scan->lines->len ? scan->next_header : 0;
    learn_prefix(scan, scan->lines->len ? line_at(scan, first)->text : "");
    for (guint i = 0; i < scan->lines->len; i++) {
        Line *line = line_at(scan, i);
        reader->line = line;
        reader->follows_row = i && line[-1].kind == KIND_ROW && line[-1].number + 1 == line->number;
        if (line->kind == KIND_HEADER) {
            find_next_header(scan, i + 1);
        }
        if (!check_tool(line, error) ||
            !(line->kind == KIND_HEADER ? read_header : read_other_line)(scan, line, error)) {
            return false;
        }
        line->header = reader->header.count ? reader->header.text : NULL;
        bool in_table = line->kind == KIND_HEADER || line->kind == KIND_ROW;
        scan->stamped = in_table ? line->stamped : scan->stamped;
        scan->after_boundary = !in_table && (scan->after_boundary || line->kind == KIND_BOUNDARY);
    }
    return close_table(reader, error);
}

static bool check_unread_lines(Scan *scan, GError **error)
{
    const Line *line = scan->reader.line = find_broken_row(scan->lines);
    if (!line) {
        return true;
    }
    if (line->header) {
        return fail_input(error, "cannot read this row; expected %s", line->header);
    }
    if (!strchr(line->text, ' ')) {
        return fail_input(error, "cannot read this row; expected TOPIC:PARTITION:OFFSET");
    }
    return fail_input(
        error, "cannot read this row, as no header that inspect knows comes before "
               "it. If one was left out, paste it too. For another tool's output, " USE_LIVE);
}

static bool fail_at_line(const PasteReader *reader, const GError *cause, GError **error)
{
    const char *text = reader->line->text;
    size_t length = strnlen(text, QUOTED_CHARACTERS);
    g_autofree char *start = g_utf8_make_valid(text, (gssize)length);
    return fail_input(error, "%s:%d: %s\n  %s%s", reader->file, reader->line->number,
                      cause->message, start, text[length] ? "..." : "");
}

static bool fail_without_tables(const Scan *scan, GError **error)
{
    for (guint i = 0; i < scan->lines->len; i++) {
        const char *text = line_at(scan, i)->text;
        if (g_str_has_prefix(text, "Error")) {
            g_autofree char *start =
                g_utf8_make_valid(text, (gssize)strnlen(text, QUOTED_CHARACTERS));
            return fail_input(error, "%s holds no table, only the tool's complaint: %s",
                              scan->reader.file, start);
        }
    }
    return fail_input(
        error,
        "%s holds no table that inspect knows. It reads kafka-consumer-groups "
        "--describe, kafka-topics --describe, kafka-get-offsets, a group described by "
        "rpk, kaf, kafkactl or confluent, and each partition's metrics from "
        "kafka_exporter, kafka-lag-exporter or kminion, and logs of rebalances. For another tool's "
        "output, " USE_LIVE,
        scan->reader.file);
}

static bool read_text(Scan *scan, const char *text, GError **error)
{
    PasteReader *reader = &scan->reader;
    guint before = reader->paste->listings->len;
    if (!split_lines(scan, text, error)) {
        return false;
    }
    g_autoptr(GError) cause = NULL;
    bool read = read_lines(scan, &cause) && check_unread_lines(scan, &cause);
    finish_scrape(reader);
    if (!read) {
        return fail_at_line(reader, cause, error);
    }
    return check_cut_rows(reader->paste, before, error) &&
           (reader->paste->listings->len > before || fail_without_tables(scan, error));
}

bool paste_read(Paste *paste, const char *file, const char *text, size_t length, GError **error)
{
    if (length > PASTE_MAX_BYTES) {
        return fail_input(error, "%s is over the limit of %d MiB", file, PASTE_MAX_BYTES >> 20);
    }
    if (!g_utf8_validate_len(text, length, NULL)) {
        return fail_input(error, "%s is not UTF-8 text", file);
    }
    g_autofree char *terminated = g_strndup(text, length);
    if (is_saved_snapshots(terminated)) {
        return saved_snapshots_read(paste, file, terminated, error);
    }
    g_autoptr(GHashTable) listing_by_group = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(Line));
    g_autoptr(GStringChunk) texts = g_string_chunk_new(1 << 16);
    Scan scan = {.reader = {.paste = paste,
                            .file = paste_keep(paste, file),
                            .listing_by_group = listing_by_group},
                 .lines = lines,
                 .texts = texts};
    bool read = read_text(&scan, terminated, error);
    g_free(scan.prefix);
    return read;
}
