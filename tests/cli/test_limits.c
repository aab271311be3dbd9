/* The limits of docs/long-runs.md, each met under a 2 GB cap on memory. */
#include "support/harness.h"

/* The sanitizers reserve terabytes of address space. */
#ifdef SANITIZED
#define CAP ""
#else
#define CAP "ulimit -v 2000000; "
#endif

/* Shell functions: `repeat N TEXT`, in which & stands for the count so far; and `bytes N`. */
#define TOOLS                                                                                      \
    "repeat() { seq $1 | sed \"s/.*/$2/\"; }; bytes() { head -c $1 /dev/zero | tr '\\0' x; }; "

static void a_sweep_past_a_limit_is_refused_with_its_line(G_GNUC_UNUSED void **state)
{
    static const char *const CASES[][2] = {
        {"consumers: 100001\nshapes: [3x5]",
         "c.yaml:1: consumers: expected a whole number from 1 to 100000"},
        {"consumers: 100000\nshapes: [3x5]\nevents: join", "100001 members; the limit is 100000"},
        {"consumers: 50001\nshapes: [3x5]\nconcurrency: 2", "100002 members"},
        {"consumers: 1\nshapes: [100001x1]",
         "c.yaml:2: shapes: expected a whole number from 1 to 100000"},
        {"consumers: 1\nshapes: [100000x1]\nevents: add-topic:1", "100001 topics"},
        {"consumers: 1\nshapes: [100000x101]", "10100000 partitions; the limit is 10000000"},
        {"consumers: 100000\nshapes: [5x*101]", "10100000 partitions"},
        {"consumers: 1\nshapes: [100000x10000000]", "c.yaml:2: "},
        {"consumers: 1..2\nshapes: [3x5]\nassignors: range\nseeds: 500000001",
         "c.yaml:4: seeds: the sweep has 1000000002 runs; the limit is 1000000000"},
        {"consumers: 18446744073709551617\nshapes: [3x5]", "c.yaml:1: consumers: expected"},
        {"consumers: 9..2\nshapes: [3x5]", "c.yaml:1: consumers: "},
        {"consumers: 2\nshapes: [3x5]\nthroughput: NaN", "c.yaml:3: throughput: "},
        {"consumers: 2\nshapes: [3x5]\nconsumers: 3",
         "c.yaml:3: consumers: this key is already on line 1"},
        {"consumers: 2\nshapes: &a [*a]", "c.yaml:2: shapes: the alias *a"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        write_text("c.yaml", CASES[i][0]);
        assert_exit(run_shell(CAP "\"$AB\" run c.yaml"), 2, CASES[i][1]);
    }
    assert_false(file_exists("out"));
    write_text("c.yaml",
               "consumers: 100000\nshapes: [100000x100]\nassignors: range\nseeds: 1000000000");
    assert_exit(run_shell(CAP "\"$AB\" run c.yaml --dry-run"), 0, NULL);
}

static void a_config_cannot_swell_past_its_size(G_GNUC_UNUSED void **state)
{
    static const char *const CASES[][2] = {
        {"cat /dev/zero", "over the limit of 32 MiB"},
        {"echo 'title:'; repeat 1000 ' ['", "may nest 16 deep"},
        {"echo \"title: &a $(bytes 1000000)\"; echo events:; repeat 40 '- *a'", "32 MiB"},
        {"echo \"shapes: {? $(bytes 1001) : 3x5}\"", "a name may have 1000 bytes"},
        {"echo \"shapes: '$(repeat 600 1, | xargs) 1'\"", "a name may have 1000 bytes"},
        {"echo \"shapes: 1x1\nassignors: a/$(bytes 1001)\"", "a name may have 1000 bytes"},
        /* The names share their parts, as GLib leaks a table on purpose at 2,048 interned texts. */
        {"echo 'shapes: 1x1\nassignors:'; seq 1000 2000 | sed 's|..|- a&/b|'",
         "may have 1000 assignors"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        assert_exit(
            run_shell(TOOLS CAP "{ echo 'consumers: 1'; %s; } | \"$AB\" run -", CASES[i][0]), 2,
            CASES[i][1]);
    }
}

static void other_inputs_have_limits_too(G_GNUC_UNUSED void **state)
{
    static const char *const CASES[][2] = {
        {"\"$AB\" inspect /dev/zero", "over the limit of 256 MiB"},
        {"bytes 17000000 | \"$AB\" inspect -", "stdin:1: a line may have 16 MiB"},
        {"echo t:10000000:5 | \"$AB\" inspect -", "over the limit of 10000000 partitions"},
        {"echo '{consumers: 1, shapes: {s: {topics: 1x1, traffic: /dev/zero}}}' | \"$AB\" run -",
         "over the limit of 32 MiB"},
        {"ln -sf /dev/zero r/runs.csv; \"$AB\" report r", "r/runs.csv:1: this is not UTF-8"},
        {"rm r/runs.csv; bytes 2000000 >r/runs.csv; \"$AB\" report r", "longer than 1 MiB"},
        {"{ echo [; yes {}, | head -n 5000000; } >r/manifest.json; \"$AB\" report r",
         "holds too many values"},
        {"repeat 3000 [ >r/manifest.json; \"$AB\" report r", "maximum parsing depth"},
    };
    assert_exit(run_shell("echo '{consumers: 1, shapes: 1x1}' | \"$AB\" run - -o r --no-charts"), 0,
                NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        assert_exit(run_shell(TOOLS CAP "%s", CASES[i][0]), 2, CASES[i][1]);
    }
    g_autoptr(Finished) served =
        run_shell(CAP "{ echo [; yes {}, | head -n 10000000; } | tr -d '\\n' | \"$AB\" serve");
    assert_contains(served->out, "{\"error\":\"the line holds too many values");
}

static void a_message_does_not_repeat_a_huge_value(G_GNUC_UNUSED void **state)
{
    g_autoptr(Finished) refused = run_shell(
        TOOLS "echo \"{shapes: 1x1, consumers: 1, membership: $(bytes 99999)}\" | \"$AB\" run -");
    assert_contains(refused->err, "-:1: membership: ");
    assert_contains(refused->err, "dynamic, static");
    assert_true(strlen(refused->err) < 5000);
}

static void running_out_of_memory_is_exit_3(G_GNUC_UNUSED void **state)
{
    if (!*CAP) {
        skip();
    }
    assert_exit(run_shell("ulimit -v 200000; \"$AB\" inspect /dev/zero"), 3, "out of memory");
}

static void a_full_explanation_of_a_large_group_takes_little_memory(G_GNUC_UNUSED void **state)
{
#ifdef SANITIZED
    skip();
#endif
    assert_exit(run_shell("ulimit -v 120000; \"$AB\" explain --topics 1000x2 --consumers 2000 "
                          "--assignor sticky --event start --full >/dev/null"),
                0, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_sweep_past_a_limit_is_refused_with_its_line),
        scratch_test(a_config_cannot_swell_past_its_size),
        scratch_test(other_inputs_have_limits_too),
        scratch_test(a_message_does_not_repeat_a_huge_value),
        scratch_test(running_out_of_memory_is_exit_3),
        scratch_test(a_full_explanation_of_a_large_group_takes_little_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
