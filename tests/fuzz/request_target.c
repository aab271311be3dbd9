/* The reader of requests, and the assignors on whatever it accepts. */
#include "fuzz/target.h"
#include "protocol/calling.h"
#include "protocol/request.h"

enum {
    MAX_PARTITIONS = 2000, /* More are only slow. */
};

static void check_round_trip(const Request *request)
{
    g_autoptr(GString) line = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    request_write(line, request->assignor->name, &request->group);
    g_autoptr(Request) again = request_parse(line->str, line->len, &error);
    if (!again) {
        g_error("cannot read back %s: %s", line->str, error->message);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Request) request = request_parse((const char *)bytes, size, &error);
    if (!check_verdict(request != NULL, error)) {
        g_free(answer_error(error->message));
        return 0;
    }
    if (request->group.partition_count > MAX_PARTITIONS) {
        return 0;
    }
    check_round_trip(request);
    g_autofree int32_t *owner = g_new(int32_t, request->group.partition_count + 1);
    AbCall call = {.group = &request->group, .owner = owner, .workspace = ab_workspace_new()};
    for (const AbAssignor *const *assignor = ab_assignors(); *assignor; assignor++) {
        if (ab_assign(*assignor, &call) == AB_OK) {
            g_free(answer_assignment(call.group, owner, (Measurements){1, .nanos = &call.nanos}));
        }
    }
    ab_workspace_free(call.workspace);
    return 0;
}
