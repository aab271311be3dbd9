/* Jansson reads every value but the assignment, which would cost it an allocation per partition. */
#include <jansson.h>
#include <math.h>
#include <string.h>

#include "io/text.h"
#include "io/words.h"
#include "protocol/calling.h"
#include "protocol/descriptor.h"

/* Over a day in nanoseconds, and far from overflowing a sum. */
static const double MAX_FIGURE = 1e14;

enum {
    MAX_VERSION_COLUMNS = 200,
};

typedef struct {
    const char *at;
    const char *end;
    const AbGroup *group;
    Reply *answer;
    json_t *fields; /* Those read so far; the assignment is there as `true`. */
    bool is_invalid;
} Scanner;

/* Keeps the first fault. Reading goes on, because a malformed answer is not merely invalid. */
G_GNUC_PRINTF(2, 3) static void note_invalid(Scanner *scanner, const char *format, ...)
{
    if (!scanner->is_invalid) {
        va_list arguments;
        va_start(arguments, format);
        g_string_vprintf(scanner->answer->reason, format, arguments);
        va_end(arguments);
        scanner->is_invalid = true;
    }
}

static bool expected(const Scanner *scanner, const char *what)
{
    g_autofree char *found = scanner->at < scanner->end
                                 ? text_excerpt(scanner->at, scanner->end - scanner->at)
                                 : g_strdup("the end of the line");
    g_string_printf(scanner->answer->reason, "not an answer: expected %s, found %s", what, found);
    return false;
}

static void skip_blanks(Scanner *scanner)
{
    while (scanner->at < scanner->end && g_ascii_isspace(*scanner->at)) {
        scanner->at++;
    }
}

static bool take(Scanner *scanner, char mark)
{
    skip_blanks(scanner);
    bool found = scanner->at < scanner->end && *scanner->at == mark;
    scanner->at += found;
    return found;
}

static json_t *take_value(Scanner *scanner)
{
    json_error_t end;
    json_t *value =
        json_loadb(scanner->at, scanner->end - scanner->at,
                   JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL, &end);
    scanner->at += value ? end.position : 0;
    return value;
}

static void give(Scanner *scanner, int32_t partition, int32_t member)
{
    const AbGroup *group = scanner->group;
    int32_t *owner = &scanner->answer->owner[partition];
    if (*owner != AB_NOBODY) {
        const AbTopic *topic = &group->topics[ab_topic_of(group, partition)];
        note_invalid(scanner, "%s-%d went to %s and again to %s", topic->name,
                     partition - topic->first, group->members[*owner].id,
                     group->members[member].id);
    }
    *owner = member;
}

static bool read_partition(Scanner *scanner, int32_t member)
{
    const AbGroup *group = scanner->group;
    bool negative = take(scanner, '-');
    const char *digits = scanner->at;
    int64_t number = 0;
    for (; scanner->at < scanner->end && g_ascii_isdigit(*scanner->at); scanner->at++) {
        number = MIN(number * 10 + (*scanner->at - '0'), INT32_MAX);
    }
    if (scanner->at == digits) {
        return expected(scanner, "a partition's number");
    }
    if (member >= group->member_count) {
        return true; /* Reported once the lists have been counted. */
    }
    if (negative || number >= group->partition_count) {
        note_invalid(scanner, "%s got partition %s%.*s, but the group's %d are numbered from 0",
                     group->members[member].id, negative ? "-" : "",
                     (int)MIN(scanner->at - digits, 20), digits, group->partition_count);
    } else {
        give(scanner, (int32_t)number, member);
    }
    return true;
}

static bool read_member(Scanner *scanner, int32_t member)
{
    if (!take(scanner, '[')) {
        return expected(scanner, "a list of partitions");
    }
    if (take(scanner, ']')) {
        return true;
    }
    do {
        if (!read_partition(scanner, member)) {
            return false;
        }
    } while (take(scanner, ','));
    return take(scanner, ']') || expected(scanner, "',' or ']'");
}

/* From after its opening bracket. */
static bool read_assignment(Scanner *scanner)
{
    int32_t lists = 0;
    if (!take(scanner, ']')) {
        do {
            if (!read_member(scanner, lists++)) {
                return false;
            }
        } while (take(scanner, ','));
        if (!take(scanner, ']')) {
            return expected(scanner, "',' or ']'");
        }
    }
    int32_t members = scanner->group->member_count;
    if (lists != members) {
        note_invalid(scanner, "the assignment has %d list%s for %d member%s", lists,
                     text_plural(lists), members, text_plural(members));
    }
    return true;
}

static bool read_field(Scanner *scanner)
{
    const char *start = scanner->at;
    json_auto_t *key = take_value(scanner);
    const char *name = json_string_value(key);
    if (!name || json_object_get(scanner->fields, name)) {
        scanner->at = start;
        return expected(scanner, name ? "each field once" : "a field's name");
    }
    if (!take(scanner, ':')) {
        return expected(scanner, "':'");
    }
    if (strcmp(name, "assignment") == 0) {
        if (take(scanner, '[')) {
            json_object_set_new(scanner->fields, name, json_true());
            return read_assignment(scanner);
        }
        json_auto_t *other = take_value(scanner);
        json_object_set_new(scanner->fields, name, json_false());
        return other || expected(scanner, "a list per member");
    }
    json_t *value = take_value(scanner);
    return value ? json_object_set_new(scanner->fields, name, value) == 0
                 : expected(scanner, "a JSON value");
}

static bool read_object(Scanner *scanner)
{
    if (!take(scanner, '{')) {
        return expected(scanner, "a JSON object");
    }
    if (!take(scanner, '}')) {
        do {
            if (!read_field(scanner)) {
                return false;
            }
        } while (take(scanner, ','));
        if (!take(scanner, '}')) {
            return expected(scanner, "',' or '}'");
        }
    }
    skip_blanks(scanner);
    return scanner->at == scanner->end || expected(scanner, "the end of the line");
}

static bool read_repeats(const json_t *fields, const char *name, int32_t repeat, GArray *figures,
                         GString *reason)
{
    const json_t *list = json_object_get(fields, name);
    g_array_set_size(figures, 0);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        double figure = floor(json_number_value(item));
        if (json_is_number(item) && figure >= 0 && figure <= MAX_FIGURE) {
            g_array_append_val(figures, figure);
        }
    }
    if (figures->len < MAX(json_array_size(list), 1) || figures->len > (guint)repeat) {
        g_string_printf(reason,
                        "not an answer: \"%s\" must list one %s, from 0 to %g, per repeat (%d)",
                        name, g_str_equal(name, "nanos") ? "time" : "count", MAX_FIGURE, repeat);
        return false;
    }
    return true;
}

static bool read_measurements(const json_t *fields, int32_t repeat, Reply *answer)
{
    const char *version = json_string_value(json_object_get(fields, "version"));
    if (version) {
        g_autofree char *line = words_shorten(version, MAX_VERSION_COLUMNS);
        g_string_assign(answer->version, line);
    }
    answer->protocol = protocol_named(json_string_value(json_object_get(fields, "protocol")));
    const json_t *bytes = json_object_get(fields, "bytes");
    answer->bytes_vary = json_is_true(json_object_get(fields, "bytes_vary"));
    g_array_set_size(answer->bytes, 0);
    return read_repeats(fields, "nanos", repeat, answer->nanos, answer->reason) &&
           (!bytes || json_is_null(bytes) ||
            read_repeats(fields, "bytes", repeat, answer->bytes, answer->reason));
}

static bool check_fields(const json_t *fields, int32_t repeat, Reply *answer)
{
    const json_t *error = json_object_get(fields, "error");
    if (error && !json_is_null(error)) {
        const char *why = json_is_string(error) ? json_string_value(error) : "no reason given";
        g_autofree char *printable = text_printable(why);
        g_string_printf(answer->reason, "refused: %s", g_strdelimit(printable, "\n", ' '));
        answer->refused = true;
    } else if (!json_is_true(json_object_get(fields, "assignment"))) {
        g_string_assign(answer->reason, "not an answer: \"assignment\" must be a list per member");
    } else {
        return read_measurements(fields, repeat, answer);
    }
    return false;
}

AbStatus answer_parse(const char *text, size_t length, const AbGroup *group, int32_t repeat,
                      Reply *answer)
{
    for (int32_t p = 0; p < group->partition_count; p++) {
        answer->owner[p] = AB_NOBODY;
    }
    json_auto_t *fields = json_object();
    Scanner scanner = {.at = text + text_bom_length(text, length),
                       .end = text + length,
                       .group = group,
                       .answer = answer,
                       .fields = fields};
    if (!read_object(&scanner) || !check_fields(fields, repeat, answer)) {
        return AB_ERROR;
    }
    return scanner.is_invalid ? AB_INVALID : AB_OK;
}
