#include "cli/call_options.h"

#include <math.h>

#include "config/yaml/values.h"

void call_options_clear(CallOptions *options)
{
    g_free(options->timeout);
    g_strfreev(options->externals);
}

bool call_options_timeout(const CallOptions *options, int64_t *timeout_ns, GError **error)
{
    Node flag = node_from_flag("--timeout", options->timeout ? options->timeout : "60");
    double seconds = 0;
    if (!value_positive(&flag, flag.text, 1e6, &seconds, error)) {
        return false;
    }
    *timeout_ns = llround(seconds * 1e9);
    return true;
}
