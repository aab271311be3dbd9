/* What an assignor's name stands for. This is the only place where such a name is taken apart. */
#ifndef PROTOCOL_DESCRIPTOR_H
#define PROTOCOL_DESCRIPTOR_H

#include <jansson.h>

#include "assignors/registry.h"
#include "io/fault.h"
#include "protocol/clients.h"

#define STRATEGY_SEPARATOR "+"

enum {
    MAX_STRATEGIES = 8,
};

/* There is one for each label, which lasts as long as the process, so pointers may be compared.
 * Its texts are interned. A list (a+b) is described by its first assignor, which is the one that
 * a group uses when all members have that list. */
typedef struct Descriptor {
    const char *label;     /* As in the results: "range", "kafka/sticky", "range+sticky". */
    const char *algorithm; /* The label without programs: "sticky" for "kafka/sticky". */
    const char *program;   /* The NAME of NAME/assignor, or NULL. */
    const char *requested; /* What that program is asked for: no NAME/ and no @protocol. */
    const Client *client;  /* Whose it is. NULL for the broker's, the yardstick and users' own. */
    AbProtocol protocol;   /* A list is cooperative only if all of its assignors are. */
    bool is_protocol_assumed; /* Nothing but its program can tell, so it counts as eager. */
    unsigned traits;
    const AbAssignor *built_in; /* What computes it, or NULL if a program does. */
    const AbAssignor *stand_in; /* For a client's: a built-in that chooses the same owners. */
    const BuiltIn *namesake;    /* The built-in of the same name, or NULL. A list has none. */
    int strategy_count;         /* 1, or the length of a list. */
    const struct Descriptor *strategies[MAX_STRATEGIES];
} Descriptor;

/* Never fails: a label that means nothing here gets an eager descriptor with no traits. Any
 * thread may call it. */
const Descriptor *descriptor_of(const char *label);

/* For what a user typed: takes class names, any letter case and spaces round a +. NULL, with
 * FAULT_INPUT, if it is no assignor or list of assignors. */
const Descriptor *descriptor_parse(const char *text, GError **error);

/* Whether the assignor with that label has the trait. */
bool assignor_has(const char *label, Trait trait);

/* The label of the same algorithms in another program: "old/range" for "kafka/range". Interned. */
const char *descriptor_label_in(const Descriptor *descriptor, const char *program);

/* Takes a program's word for the protocol of an assignor for which one was assumed. Lists that have
 * it change too, so call this before there are other threads. Fails if a list cannot have it. */
bool descriptor_learn_protocol(const char *label, AbProtocol protocol, GError **error);

const char *protocol_name(AbProtocol protocol);
/* -1 if the text, which may be NULL, names none. */
int protocol_named(const char *text);

json_t *descriptor_to_json(const Descriptor *descriptor);

/* Reads a stored descriptor. It is believed only where this build cannot tell for itself, as for
 * a built-in that was added later, or the protocol of a program's assignor. NULL if the object has
 * no name. */
const Descriptor *descriptor_from_json(const json_t *object);

/* The built-in assignors' names, ending in NULL. Only the array is to be freed. */
const char **built_in_names(void);

/* Whether a broker refuses to move a running group that uses it to KIP-848 (KAFKA-18134). */
bool descriptor_blocks_kip848(const Descriptor *descriptor);

#endif
