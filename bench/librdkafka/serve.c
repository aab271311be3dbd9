/* The assignor protocol, for librdkafka's adapter. See bench/README.md. */
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "request.h"

/* An optional field, for which null counts as leaving it out. */
static json_t *field(json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

static bool is_below(const json_t *number, json_int_t limit)
{
    json_int_t value = json_integer_value(number);
    return json_is_integer(number) && value >= 0 && value < limit;
}

static bool all_below(const json_t *numbers, json_int_t limit)
{
    for (size_t i = 0; i < json_array_size(numbers); i++) {
        if (!is_below(json_array_get(numbers, i), limit)) {
            return false;
        }
    }
    return json_is_array(numbers);
}

/* Returns how many partitions there are, or -1. */
static int read_topics(Request *request, json_t *topics)
{
    int first = 0;
    for (int t = 0; t < request->topic_count; t++) {
        json_t *topic = json_array_get(topics, t);
        const char *name = json_string_value(field(topic, "name"));
        json_t *size = field(topic, "partitions");
        if (!name || !is_below(size, INT_MAX - first)) {
            return -1;
        }
        request->topics[t] =
            (Topic){name, (int)json_integer_value(size), first, field(topic, "racks"), false};
        first += request->topics[t].partitions;
    }
    return first;
}

static bool read_member(Member *member, json_t *fields, json_t *subscriptions, int topics,
                        int partitions)
{
    json_t *generation = field(fields, "generation");
    *member = (Member){
        .id = json_string_value(field(fields, "id")),
        .instance = json_string_value(field(fields, "instance")),
        .rack = json_string_value(field(fields, "rack")),
        .topics = json_array_get(subscriptions, json_integer_value(field(fields, "subscription"))),
        .owned = field(fields, "owned"),
        .generation = generation ? (int)json_integer_value(generation) : -1};
    return member->id && all_below(member->topics, topics) &&
           (!member->owned || all_below(member->owned, partitions));
}

static json_t *read_and_rebalance(Request *request, json_t *root)
{
    if (!request->assignor || request->repeat < 1 || request->member_count == 0) {
        return refusal(
            "not a valid request: it needs an assignor, a member, and a repeat of at least 1");
    }
    int partitions = read_topics(request, field(root, "topics"));
    if (partitions < 0) {
        return refusal("not a valid request: each topic needs a name and a number of partitions");
    }
    for (int m = 0; m < request->member_count; m++) {
        if (!read_member(&request->members[m], json_array_get(field(root, "members"), m),
                         field(root, "subscriptions"), request->topic_count, partitions)) {
            return refusal(
                "not a valid request: member %d needs an id, a subscription, and claims that exist",
                m);
        }
        json_t *positions = request->members[m].topics;
        for (size_t i = 0; i < json_array_size(positions); i++) {
            request->topics[json_integer_value(json_array_get(positions, i))].subscribed = true;
        }
    }
    json_t *answer = rebalance(request);
    if (!json_object_get(answer, "error")) {
        json_object_set_new(
            answer, "version",
            json_sprintf("%s, C compiler " __VERSION__, getenv("ASSIGNBENCH_LIBRARY")));
    }
    return answer;
}

static json_t *respond(const char *line)
{
    json_error_t fault;
    json_auto_t *root = json_loads(line, 0, &fault);
    if (!root) {
        return refusal("not a valid request: bad JSON at byte %d", fault.position);
    }
    json_t *repeat = field(root, "repeat");
    Request request = {.assignor = json_string_value(field(root, "assignor")),
                       .repeat = repeat ? (int)json_integer_value(repeat) : 1,
                       .topic_count = (int)json_array_size(field(root, "topics")),
                       .member_count = (int)json_array_size(field(root, "members"))};
    request.topics = calloc(request.topic_count + 1, sizeof(Topic));
    request.members = calloc(request.member_count + 1, sizeof(Member));
    json_t *answer = read_and_rebalance(&request, root);
    free(request.topics);
    free(request.members);
    return answer;
}

int main(void)
{
    char *line = NULL;
    size_t room = 0;
    while (getline(&line, &room, stdin) > 0) {
        if (line[strspn(line, " \t\r\n")] == '\0') {
            continue;
        }
        json_auto_t *answer = respond(line);
        if (json_dumpf(answer, stdout, JSON_COMPACT) != 0 || puts("") < 0 || fflush(stdout) != 0) {
            return 3;
        }
    }
    return 0;
}
