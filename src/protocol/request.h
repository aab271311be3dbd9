/* The serving side of the assignor protocol (docs/external.md): requests in, answers out. */
#ifndef PROTOCOL_REQUEST_H
#define PROTOCOL_REQUEST_H

#include <assignbench/assignor.h>
#include <jansson.h>

#include "io/fault.h"

enum {
    REQUEST_MAX_REPEAT = 1000000,
    REQUEST_MAX_RACKS = 10000,
    REQUEST_PARSED_MIB =
        1024, /* What a request may take once it is parsed, unless told otherwise. */
};

typedef struct {
    const AbAssignor *assignor;
    int32_t repeat;
    AbGroup group;
    GPtrArray *storage; /* All that the group borrows. */
} Request;

/* NULL, with a FAULT_INPUT that names the field, unless the text is a sound request. */
Request *request_parse(const char *text, size_t length, GError **error);
/* The same, for any list of assignors that ends in NULL. */
Request *request_parse_within(const char *text, size_t length, size_t max_bytes,
                              const AbAssignor *const *offered, GError **error);

/* These read the group alone, for any assignor, and leave `assignor` NULL. */
Request *request_parse_group(const char *text, size_t length, GError **error);
Request *request_read_group(json_t *json, GError **error);

void request_free(Request *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Request, request_free)

typedef struct {
    int32_t repeat;
    const int64_t *nanos; /* One per repeat. */
    const int64_t *bytes; /* The same, or NULL. */
    const char *version;  /* Or NULL. */
    const char *protocol; /* Or NULL. */
} Measurements;

/* By AbProtocol, as an answer spells them. They end in NULL. */
extern const char *const PROTOCOL_NAMES[];

/* These return one line of JSON, without its newline. */
char *answer_assignment(const AbGroup *group, const int32_t *owner, Measurements measured);
char *answer_error(const char *message);

#endif
