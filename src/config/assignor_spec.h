/* An entry of a config's `assignors`. */
#ifndef CONFIG_ASSIGNOR_SPEC_H
#define CONFIG_ASSIGNOR_SPEC_H

#include <assignbench/assignor.h>

#include "config/yaml/node.h"
#include "protocol/descriptor.h"
#include "protocol/externals.h"
#include "sim/simulator.h"

typedef struct {
    const char *label;          /* As in the results. Interned. */
    const AbAssignor *assignor; /* NULL for NAME/assignor and for a list. */
    const char *later;          /* "+a+b": every strategy that an event switches to. Interned. */
} AssignorSpec;

/* Appends each AssignorSpec once. */
bool assignor_specs_read(const Node *node, const Client *client, GArray *assignors, GError **error);

/* Appends an AssignorSpec for it, unless there is one. */
void assignor_specs_add(GArray *assignors, const Descriptor *descriptor);

/* Appends all that the client can use, and the yardstick. */
void assignor_specs_add_all(const Client *client, GArray *assignors);

/* Asks the set for every assignor that the specs name. Fails if one has no program. */
bool assignor_specs_look_up(const GArray *assignors, Externals *externals, GError **error);

/* One thread's set of the programs that `definitions` name, with none started yet. NULL, with
 * FAULT_INPUT, if a definition is wrong or an assignor has none. */
Externals *assignor_specs_connect(const GArray *assignors, char *const *definitions,
                                  GError **error);

/* `externals` is from assignor_specs_connect(). */
void assignor_spec_load(const AssignorSpec *spec, Externals *externals, const Scenario *scenario,
                        Simulator *simulator);

#endif
