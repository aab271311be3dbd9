/* The loop of a program that speaks the assignor protocol. */
#ifndef PROTOCOL_SERVE_H
#define PROTOCOL_SERVE_H

#include <assignbench/assignor.h>

#include "io/fault.h"

enum {
    DEFAULT_LINE_MIB = 256,
    MAX_LINE_MIB = 2047, /* Jansson counts bytes in an int. */
};

typedef struct {
    const AbAssignor *const *assignors; /* Ends in NULL. */
    const char *version;                /* Or NULL. */
    int line_mib;                       /* Longer requests are refused. */
} Service;

/* Answers each line of stdin. It fails only if it cannot read or write. */
bool serve(const Service *service, GError **error);

#endif
