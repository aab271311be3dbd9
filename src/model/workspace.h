/* Starting a call on a workspace. */
#ifndef MODEL_WORKSPACE_H
#define MODEL_WORKSPACE_H

#include <assignbench/workspace.h>

#define AB_NEW(workspace, Type, count) ((Type *)ab_alloc(workspace, count, sizeof(Type)))
#define AB_NEW0(workspace, Type, count) ((Type *)ab_alloc_zeroed(workspace, count, sizeof(Type)))

/* Takes back everything that ab_alloc() gave. */
void ab_workspace_empty(AbWorkspace *workspace);

/* The bytes that ab_alloc() has given since then. What the workspace held before does not count. */
size_t ab_workspace_used(const AbWorkspace *workspace);

/* Empties the workspace and runs `body`, which may allocate from it and leave through ab_fail().
 * A timeout of 0 is no limit. */
AbStatus ab_workspace_run(AbWorkspace *workspace, int64_t timeout_ns, void (*body)(void *),
                          void *data);

/* A monotonic clock. */
int64_t ab_now_ns(void);

#endif
