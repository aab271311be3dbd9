#include <jansson.h>
#include <stdlib.h>

#include "protocol/request.h"

/* Takes over `answer`. */
static char *to_line(json_t *answer)
{
    char *dump = json_dumps(answer, JSON_COMPACT);
    char *line = g_strdup(dump ? dump : "{\"error\":\"out of memory\"}");
    free(dump);
    json_decref(answer);
    return line;
}

static json_t *list_of(const int64_t *numbers, int32_t count)
{
    json_t *list = json_array();
    for (int32_t i = 0; i < count; i++) {
        json_array_append_new(list, json_integer(numbers[i]));
    }
    return list;
}

const char *const PROTOCOL_NAMES[] = {
    [AB_EAGER] = "eager", [AB_COOPERATIVE] = "cooperative", [AB_KIP848] = "kip-848", NULL};

char *answer_assignment(const AbGroup *group, const int32_t *owner, Measurements measured)
{
    json_t *assignment = json_array();
    for (int32_t m = 0; m < group->member_count; m++) {
        json_array_append_new(assignment, json_array());
    }
    for (int32_t p = 0; p < group->partition_count; p++) {
        if (owner[p] != AB_NOBODY) {
            json_array_append_new(json_array_get(assignment, owner[p]), json_integer(p));
        }
    }
    return to_line(json_pack("{s:o, s:o, s:o*, s:s*, s:s*}", "assignment", assignment, "nanos",
                             list_of(measured.nanos, measured.repeat), "bytes",
                             measured.bytes ? list_of(measured.bytes, measured.repeat) : NULL,
                             "version", measured.version, "protocol", measured.protocol));
}

char *answer_error(const char *message)
{
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    return to_line(json_pack("{s:s}", "error", valid));
}
