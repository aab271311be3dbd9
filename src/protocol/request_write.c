#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "protocol/calling.h"

static void append_text(GString *line, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    json_auto_t *string = json_string(valid);
    char *quoted = json_dumps(string, JSON_ENCODE_ANY);
    g_string_append(line, quoted);
    free(quoted);
}

/* Several times faster than printf, and most of a request is these. */
static void append_index(GString *line, int32_t index)
{
    char digits[10];
    size_t start = sizeof digits;
    do {
        digits[--start] = (char)('0' + index % 10);
        index /= 10;
    } while (index > 0);
    g_string_append_len(line, digits + start, (gssize)(sizeof digits - start));
}

static void separate(GString *line, int32_t position)
{
    if (position > 0) {
        g_string_append_c(line, ',');
    }
}

static void append_indexes(GString *line, const int32_t *indexes, int32_t count)
{
    g_string_append_c(line, '[');
    for (int32_t i = 0; i < count; i++) {
        separate(line, i);
        append_index(line, indexes[i]);
    }
    g_string_append_c(line, ']');
}

/* Each set of racks as JSON, to be copied for every partition that has it. */
static GStrv write_rack_sets(const AbGroup *group)
{
    GStrv lists = g_new0(char *, group->rack_set_count + 1);
    for (int32_t s = 0; s < group->rack_set_count; s++) {
        GString *list = g_string_new("[");
        for (int32_t i = 0; i < group->rack_sets[s].count; i++) {
            separate(list, i);
            append_text(list, group->rack_names[group->rack_sets[s].ids[i]]);
        }
        lists[s] = g_string_free(g_string_append_c(list, ']'), false);
    }
    return lists;
}

static void append_loads(GString *line, const double *loads, int32_t count)
{
    g_string_append(line, ",\"loads\":[");
    for (int32_t i = 0; i < count; i++) {
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        separate(line, i);
        g_string_append(line, g_ascii_dtostr(digits, sizeof digits, loads[i]));
    }
    g_string_append_c(line, ']');
}

static void append_topics(GString *line, const AbGroup *group)
{
    g_auto(GStrv) rack_sets = group->replicas ? write_rack_sets(group) : NULL;
    for (int32_t t = 0; t < group->topic_count; t++) {
        const AbTopic *topic = &group->topics[t];
        separate(line, t);
        g_string_append(line, "{\"name\":");
        append_text(line, topic->name);
        g_string_append(line, ",\"partitions\":");
        append_index(line, topic->partitions);
        if (rack_sets) {
            g_string_append(line, ",\"racks\":[");
            for (int32_t i = 0; i < topic->partitions; i++) {
                separate(line, i);
                g_string_append(line, rack_sets[group->replicas[topic->first + i]]);
            }
            g_string_append_c(line, ']');
        }
        if (group->subtopology_count > 0) {
            int32_t subtopology = group->subtopology_of[t];
            g_string_append_printf(line, ",\"subtopology\":%d%s", subtopology,
                                   group->stateful[subtopology] ? ",\"stateful\":true" : "");
        }
        if (group->loads) {
            append_loads(line, group->loads + topic->first, topic->partitions);
        }
        g_string_append_c(line, '}');
    }
}

/* Every claim, winning or losing, by member and then by partition. */
typedef struct {
    int32_t *partitions;
    int32_t *ends; /* Per member. */
} Claims;

/* Counts the claims or, once there is room for them, places them. */
static void tally_claims(const AbGroup *group, const Claims *claims)
{
    int32_t losing = 0;
    for (int32_t p = 0; p < group->partition_count; p++) {
        int32_t member = group->claimant[p];
        while (member != AB_NOBODY) {
            int32_t place = claims->ends[member]++;
            if (claims->partitions) {
                claims->partitions[place] = p;
            }
            bool has_rival =
                losing < group->losing_claim_count && group->losing_claims[losing].partition == p;
            member = has_rival ? group->losing_claims[losing++].member : AB_NOBODY;
        }
    }
}

static Claims sort_claims(const AbGroup *group)
{
    Claims claims = {.ends = g_new0(int32_t, group->member_count + 1)};
    tally_claims(group, &claims);
    int32_t total = 0;
    for (int32_t m = 0; m < group->member_count; m++) {
        int32_t count = claims.ends[m];
        claims.ends[m] = total;
        total += count;
    }
    claims.partitions = g_new(int32_t, total + 1);
    tally_claims(group, &claims);
    return claims;
}

static void append_members(GString *line, const AbGroup *group)
{
    Claims claims = sort_claims(group);
    for (int32_t m = 0; m < group->member_count; m++) {
        const AbMember *member = &group->members[m];
        separate(line, m);
        g_string_append(line, "{\"id\":");
        append_text(line, member->id);
        if (member->instance) {
            g_string_append(line, ",\"instance\":");
            append_text(line, member->instance);
        }
        if (member->rack != AB_NO_RACK) {
            g_string_append(line, ",\"rack\":");
            append_text(line, group->rack_names[member->rack]);
        }
        if (group->subtopology_count > 0 && member->process > 0) {
            g_string_append_printf(line, ",\"process\":%d", member->process);
        }
        g_string_append_printf(line, ",\"subscription\":%d,\"generation\":%d,\"owned\":",
                               member->subscription, member->generation);
        int32_t start = m > 0 ? claims.ends[m - 1] : 0;
        append_indexes(line, claims.partitions + start, claims.ends[m] - start);
        g_string_append_c(line, '}');
    }
    g_free(claims.partitions);
    g_free(claims.ends);
}

void request_write(GString *line, const char *assignor, const AbGroup *group)
{
    g_string_assign(line, "{\"assignor\":");
    append_text(line, assignor);
    g_string_append(line, ",\"topics\":[");
    append_topics(line, group);
    g_string_append(line, "],\"subscriptions\":[");
    for (int32_t s = 0; s < group->subscription_count; s++) {
        separate(line, s);
        append_indexes(line, group->subscriptions[s].ids, group->subscriptions[s].count);
    }
    g_string_append(line, "],\"members\":[");
    append_members(line, group);
    g_string_append(line, "],\"repeat\":1}\n");
}

void request_set_repeat(GString *line, int32_t repeat)
{
    size_t end = line->len;
    while (line->str[end - 1] != ':') {
        end--;
    }
    g_string_append_printf(g_string_truncate(line, end), "%d}\n", repeat);
}
