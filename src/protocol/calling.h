/* The calling side of the assignor protocol (docs/external.md): requests out, answers in. Both are
 * text in memory, handled without a JSON value per partition. */
#ifndef PROTOCOL_CALLING_H
#define PROTOCOL_CALLING_H

#include <assignbench/assignor.h>
#include <glib.h>
#include <stdbool.h>

/* Replaces `line` with a request, newline included, whose `repeat` is 1. */
void request_write(GString *line, const char *assignor, const AbGroup *group);

/* Changes the `repeat` of a line from request_write(). */
void request_set_repeat(GString *line, int32_t repeat);

/* The caller provides what the pointers lead to, and answer_parse() fills all in. */
typedef struct {
    int32_t *owner;   /* One per partition. */
    GArray *nanos;    /* Of doubles: at least one time, and at most `repeat`. */
    GArray *bytes;    /* The same, but empty if the answer has none. */
    GString *version; /* Left as it is if the answer has none. */
    GString *reason;  /* After a failure. */
    bool bytes_vary;
    bool refused; /* The answer was a well-formed {"error"}. */
    int protocol; /* The AbProtocol that the program says it follows, or -1. */
} Reply;

/* Reads any bytes as the answer to a request. AB_ERROR if they are no answer or an {"error"};
 * AB_INVALID if they cannot be written as one owner per partition. The rules of assignment are
 * left to ab_validate(). */
AbStatus answer_parse(const char *text, size_t length, const AbGroup *group, int32_t repeat,
                      Reply *answer);

#endif
