#include "protocol/serve.h"

#include <assignbench/serve.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "io/text.h"
#include "model/workspace.h"
#include "protocol/request.h"

enum {
    MEBIBYTE = 1 << 20,
    MAX_SWELLING = REQUEST_PARSED_MIB / DEFAULT_LINE_MIB, /* Of a line, once it is parsed. */
};

/* Reads a line, keeping at most `limit` + 1 bytes of it. False at the end of the input. */
static bool read_line(GString *line, size_t limit)
{
    g_string_truncate(line, 0);
    int byte = 0;
    while ((byte = getchar_unlocked()) != EOF && byte != '\n') {
        if (line->len <= limit) {
            g_string_append_c(line, (char)byte);
        }
    }
    return byte != EOF || line->len > 0;
}

static char *answer_request(const Request *request, const Service *service, AbWorkspace *workspace)
{
    g_autofree int32_t *owner = g_new(int32_t, request->group.partition_count + 1);
    g_autofree int64_t *nanos = g_new(int64_t, request->repeat);
    g_autofree int64_t *bytes = g_new(int64_t, request->repeat);
    AbCall call = {.group = &request->group,
                   .owner = owner,
                   .workspace = workspace,
                   .shortest_ns = AB_SHORTEST_TIMEABLE_NS};
    for (int32_t i = 0; i < request->repeat; i++) {
        if (ab_assign(request->assignor, &call) != AB_OK) {
            return answer_error(ab_failure(workspace));
        }
        nanos[i] = call.nanos;
        bytes[i] = (int64_t)ab_workspace_used(workspace);
    }
    /* A built-in's name already tells the caller its protocol. */
    const char *protocol =
        service->assignors == ab_assignors() ? NULL : PROTOCOL_NAMES[request->assignor->protocol];
    return answer_assignment(
        &request->group, owner,
        (Measurements){request->repeat, nanos, bytes, service->version, protocol});
}

/* NULL for a blank line, which gets no answer. */
static char *answer_line(const GString *line, const Service *service, AbWorkspace *workspace)
{
    int limit_mib = service->line_mib;
    if (line->len > (size_t)limit_mib * MEBIBYTE) {
        g_autofree char *message =
            g_strdup_printf("the line is longer than %d MiB; see --max-line", limit_mib);
        return answer_error(message);
    }
    size_t start = text_bom_length(line->str, line->len);
    if (start + strspn(line->str + start, " \t\r") == line->len) {
        return NULL;
    }
    g_autoptr(GError) error = NULL;
    size_t max_bytes = (size_t)MAX(limit_mib, DEFAULT_LINE_MIB) * MEBIBYTE * MAX_SWELLING;
    g_autoptr(Request) request = request_parse_within(line->str + start, line->len - start,
                                                      max_bytes, service->assignors, &error);
    return request ? answer_request(request, service, workspace) : answer_error(error->message);
}

static bool answer_lines(const Service *service, AbWorkspace *workspace, GError **error)
{
    g_autoptr(GString) line = g_string_new(NULL);
    while (read_line(line, (size_t)service->line_mib * MEBIBYTE)) {
        g_autofree char *answer = answer_line(line, service, workspace);
        if (answer && (puts(answer) == EOF || fflush(stdout) == EOF)) {
            return fail_unfinished(error, "cannot write to stdout: %s", g_strerror(errno));
        }
    }
    return !ferror(stdin) || fail_unfinished(error, "cannot read stdin: %s", g_strerror(errno));
}

bool serve(const Service *service, GError **error)
{
    AbWorkspace *workspace = ab_workspace_new();
    bool served = workspace ? answer_lines(service, workspace, error)
                            : fail_unfinished(error, "out of memory");
    ab_workspace_free(workspace);
    return served;
}

int ab_serve(const AbAssignor *const *assignors, const char *version)
{
    g_autoptr(GError) error = NULL;
    if (serve(&(Service){assignors, version, DEFAULT_LINE_MIB}, &error)) {
        return 0;
    }
    g_printerr("%s\n", error->message);
    return error->code;
}
