/* The reader of an external assignor's answers. */
#include "fuzz/target.h"
#include "protocol/calling.h"
#include "protocol/request.h"

static const char REQUEST[] =
    "{\"assignor\": \"range\", \"topics\": [{\"name\": \"t\", \"partitions\": 4}],"
    "\"subscriptions\": [[0]], \"members\": [{\"id\": \"a\"}, {\"id\": \"b\"}]}";

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_autoptr(Request) request = request_parse(REQUEST, sizeof REQUEST - 1, NULL);
    g_autoptr(GArray) nanos = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) counts = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GString) version = g_string_new(NULL);
    g_autoptr(GString) reason = g_string_new(NULL);
    int32_t owner[4];
    const int32_t repeat = 2;
    bool sound = answer_parse((const char *)bytes, size, &request->group, repeat,
                              &(Reply){owner, nanos, counts, version, .reason = reason}) == AB_OK;
    if (sound ? nanos->len < 1 || nanos->len > (guint)repeat : reason->len == 0) {
        g_error("%u times, and the reason \"%s\"", nanos->len, reason->str);
    }
    for (size_t p = 0; sound && p < G_N_ELEMENTS(owner); p++) {
        if (owner[p] < AB_NOBODY || owner[p] >= request->group.member_count) {
            g_error("accepted the owner %d", owner[p]);
        }
    }
    return 0;
}
