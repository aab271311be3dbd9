/* The config reader; and, for a config that it accepts, the ends of the sweep if they are cheap. */
#include <string.h>

#include "fuzz/target.h"
#include "sweep/job.h"

enum {
    MAX_FAMILIES = 10000,
    MAX_COST = 20000,
};

static void run_family(const Config *config, int64_t family)
{
    g_autoptr(Batch) batch = batch_next(config, &(BatchCursor){.family = family});
    if (batch->seed_cost > MAX_COST) {
        return;
    }
    g_autoptr(Timeouts) timeouts = timeouts_new(config, config->seed_count);
    g_autoptr(Job) job = job_new(0, config, &(SweepOptions){.timeout_ns = 100000000}, timeouts);
    job_run_seed(job, batch, batch->first_seed);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_autofree char *text = text_of(bytes, size);
    if (!text) {
        return 0;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(Config) config = config_parse("absent/sweep.yaml", text, NULL, &error);
    if (!check_verdict(config != NULL, error) || config_family_count(config) > MAX_FAMILIES) {
        return 0;
    }
    static Manifest *manifest; /* Making one reads the system's files. */
    manifest = manifest ? manifest : manifest_new();
    grid_census(config, manifest->skipped);
    g_ptr_array_set_size(manifest->skipped, 0);
    if (!strchr(text, '/')) { /* Else it may name an external assignor. */
        run_family(config, 0);
        run_family(config, (int64_t)config_family_count(config) - 1);
    }
    return 0;
}
