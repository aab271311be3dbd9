/* The programs that `--external NAME=COMMAND` defines, the clients' adapters, and the assignors
 * named after them. A set serves one thread. */
#ifndef PROTOCOL_EXTERNALS_H
#define PROTOCOL_EXTERNALS_H

#include "protocol/descriptor.h"
#include "protocol/program.h"

/* The option, for a command's table. It collects into a GStrv. */
#define EXTERNAL_OPTION(definitions)                                                               \
    {                                                                                              \
        "external", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, definitions,                                \
            "Run COMMAND for the assignors called NAME/assignor; repeatable", "NAME=COMMAND"       \
    }

typedef struct Externals Externals;

/* Starts nothing. `definitions` may be NULL. Fails with FAULT_INPUT. */
Externals *externals_new(char *const *definitions, GError **error);
void externals_free(Externals *externals);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Externals, externals_free)

/* The assignor with that label, which lives as long as the set. The label is of one assignor, from
 * descriptor_parse(). NULL, with FAULT_INPUT, if its program is not defined. */
const AbAssignor *externals_assignor(Externals *externals, const char *name, GError **error);

/* The same, but a client's assignor is its own code even where a built-in could stand in. */
const AbAssignor *externals_real_assignor(Externals *externals, const char *name, GError **error);

/* Asks for the protocol of each Java class among the assignors that have been asked for. */
bool externals_learn_protocols(Externals *externals, GError **error);

/* Starts the programs whose assignors have been asked for, and learns their protocols. Fails with
 * FAULT_INPUT. */
bool externals_start(Externals *externals, GError **error);

#endif
