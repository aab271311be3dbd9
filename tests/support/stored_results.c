#include "support/stored_results.h"

#include <glib/gstdio.h>

#include "results/manifest.h"

void add_runs(int consumers, int first_seed, int last_seed, const char *figures)
{
    for (int seed = first_seed; seed <= last_seed; seed++) {
        fixture_run(CELL "%s", consumers, seed, figures);
    }
}

void keep_as(const char *folder)
{
    assert_int_equal(g_rename("results", folder), 0);
}

void store_cell(const char *folder, int seeds, const char *figures)
{
    fixture_begin("Stored");
    add_runs(3, 1, seeds, figures);
    keep_as(folder);
}

void store_with_crashes(const char *folder, int first, int second)
{
    fixture_begin("Stored");
    for (int seed = 1; seed <= SEEDS; seed++) {
        fixture_run(CELL "status=%s|moved=%d", 3, seed,
                    seed == first || seed == second ? "error" : "ok", seed * seed);
    }
    keep_as(folder);
}

void describe(const char *folder, const char *label, int day, const char *timing)
{
    g_autoptr(Manifest) manifest = manifest_read(folder, NULL);
    g_free(manifest->label);
    g_free(manifest->started);
    g_free(manifest->timing);
    manifest->label = g_strdup(label);
    manifest->started = g_strdup_printf("2025-03-%02dT09:30:00Z", day);
    manifest->timing = g_strdup(timing);
    assert_true(manifest_write(manifest, folder, NULL));
}
