#include <stdlib.h>

#include "fuzz/target.h"

/* g_error() ends in a trap, for which libFuzzer would not save the input. */
static void abort_on_complaint(G_GNUC_UNUSED const char *domain, GLogLevelFlags level,
                               const char *message, G_GNUC_UNUSED void *data)
{
    if (level & (G_LOG_LEVEL_ERROR | G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING)) {
        fprintf(stderr, "%s\n", message);
        abort();
    }
}

int LLVMFuzzerInitialize(G_GNUC_UNUSED int *argc, G_GNUC_UNUSED char ***argv)
{
    g_log_set_default_handler(abort_on_complaint, NULL);
    g_set_application_name("assignbench");
    return 0;
}
