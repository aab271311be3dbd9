#include "model/workspace.h"

#include <setjmp.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef __SANITIZE_ADDRESS__
/* A block per allocation lets the sanitizer see an overrun from one array into the next. */
enum {
    POOLED = 0,
};
#else
enum {
    POOLED = 1,
};
#endif

/* An allocation that the pool had no room for. */
typedef struct Overflow {
    struct Overflow *next;
    alignas(max_align_t) char bytes[];
} Overflow;

/* The pool grows between calls to what the last one asked for, so a run of similar calls soon
 * stops reaching malloc. */
struct AbWorkspace {
    char *pool;
    size_t capacity;
    size_t requested;
    Overflow *overflow;
    int64_t timeout_ns;
    int64_t deadline_ns;
    jmp_buf way_out;
    AbStatus status;
    char failure[512];
};

AbWorkspace *ab_workspace_new(void)
{
    return calloc(1, sizeof(AbWorkspace));
}

static void free_overflow(AbWorkspace *workspace)
{
    while (workspace->overflow) {
        Overflow *next = workspace->overflow->next;
        free(workspace->overflow);
        workspace->overflow = next;
    }
}

void ab_workspace_free(AbWorkspace *workspace)
{
    if (workspace) {
        free_overflow(workspace);
        free(workspace->pool);
        free(workspace);
    }
}

void ab_workspace_empty(AbWorkspace *workspace)
{
    free_overflow(workspace);
    if (POOLED && workspace->requested > workspace->capacity) {
        size_t capacity = workspace->requested + workspace->requested / 4;
        free(workspace->pool);
        workspace->pool = malloc(capacity);
        workspace->capacity = workspace->pool ? capacity : 0;
    }
    workspace->requested = 0;
}

size_t ab_workspace_used(const AbWorkspace *workspace)
{
    return workspace->requested;
}

void *ab_alloc(AbWorkspace *workspace, size_t count, size_t size)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4) {
        ab_fail(workspace, AB_ERROR, "out of memory");
    }
    size_t offset = workspace->requested;
    size_t padded = (bytes / alignof(max_align_t) + 1) * alignof(max_align_t);
    if (offset + padded <= workspace->capacity) {
        workspace->requested += padded;
        return workspace->pool + offset;
    }
    Overflow *block = malloc(sizeof(Overflow) + bytes);
    if (!block) {
        ab_fail(workspace, AB_ERROR, "out of memory");
    }
    workspace->requested += padded;
    block->next = workspace->overflow;
    workspace->overflow = block;
    return block->bytes;
}

void *ab_alloc_zeroed(AbWorkspace *workspace, size_t count, size_t size)
{
    void *memory = ab_alloc(workspace, count, size);
    return memset(memory, 0, count * size);
}

int64_t ab_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

void ab_check_deadline(AbWorkspace *workspace)
{
    if (workspace->timeout_ns > 0 && ab_now_ns() > workspace->deadline_ns) {
        ab_fail(workspace, AB_TIMEOUT, "no answer in %g s", (double)workspace->timeout_ns / 1e9);
    }
}

void ab_fail(AbWorkspace *workspace, AbStatus status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(workspace->failure, sizeof workspace->failure, format, arguments);
    va_end(arguments);
    workspace->status = status;
    longjmp(workspace->way_out, 1);
}

const char *ab_failure(const AbWorkspace *workspace)
{
    return workspace->failure;
}

AbStatus ab_workspace_run(AbWorkspace *workspace, int64_t timeout_ns, void (*body)(void *),
                          void *data)
{
    ab_workspace_empty(workspace);
    workspace->timeout_ns = timeout_ns;
    workspace->deadline_ns = timeout_ns > 0 ? ab_now_ns() + timeout_ns : 0;
    workspace->status = AB_OK;
    if (setjmp(workspace->way_out) == 0) {
        body(data);
    }
    return workspace->status;
}
