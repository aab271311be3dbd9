/* What cmake --install gives, used from another folder. scripts/check-package covers the .deb. */
#include "support/harness.h"

/* With a component named, the build folder's install_manifest.txt is left alone. */
#define INSTALL "'" CMAKE_COMMAND "' --install '" BINARY_DIR "' --component Unspecified --prefix "
#define TOOL "\"$PWD/it's moved/bin/assignbench\""

static GStrv command_names(void)
{
    g_autoptr(Finished) listed =
        run_shell("\"$AB\" --help | sed -n '/^Commands:/,/^$/s/^  \\([a-z]*\\).*/\\1/p'");
    GStrv names = g_strsplit(g_strchomp(listed->out), "\n", -1);
    assert_true(g_strv_length(names) >= 9);
    return names;
}

static void a_c_program_builds_against_the_installed_library(G_GNUC_UNUSED void **state)
{
    g_autoptr(Finished) built = run_shell(
        "set -e;" INSTALL "prefix >/dev/null;"
        "export PKG_CONFIG_PATH=$(dirname $(find prefix -name assignbench.pc));"
        "cc='" C_COMPILER " -std=c11 -Wall -Wextra -Wpedantic -Werror';"
        "$cc $(pkg-config --cflags assignbench) -fsyntax-only -x c prefix/include/assignbench/*.h;"
        "$cc prefix/share/doc/assignbench/examples/library.c $(pkg-config --cflags --libs "
        "assignbench);"
        "./a.out; pkg-config --modversion assignbench");
    assert_string_equal(built->err, "");
    assert_true(g_str_has_prefix(built->out, "range: 3 to 6 partitions each\n"));
    assert_contains(built->out, "\nuniform: 5 to 5 partitions each\n");
    assert_true(g_str_has_suffix(built->out, ASSIGNBENCH_VERSION "\n"));
}

static void a_c_assignor_is_served_in_one_call(G_GNUC_UNUSED void **state)
{
    g_autoptr(Finished) built = run_shell(
        "set -e;" INSTALL "prefix >/dev/null;"
        "export PKG_CONFIG_PATH=$(dirname $(find prefix -name assignbench.pc));" C_COMPILER
        " prefix/share/doc/assignbench/examples/own-assignor.c -o fewest "
        "$(pkg-config --cflags --libs assignbench-serve)");
    assert_string_equal(built->err, "");
    assert_exit(run_tool(NULL, "hunt c/fewest --external c=./fewest --groups 40"), 0, NULL);
    write_text("c.yaml", "shapes: [3x5]\nconsumers: 4\nassignors: c/fewest\nseeds: 1\n");
    assert_exit(run_tool(NULL, "run c.yaml --external c=./fewest --no-charts -o o"), 0, NULL);
    g_autofree char *manifest = read_text("o/manifest.json");
    assert_contains(manifest, "fewest 1.0");
}

static void a_shipped_config_runs_from_any_folder(G_GNUC_UNUSED void **state)
{
    assert_exit(run_shell(INSTALL "prefix && mv prefix \"it's moved\" && ln -s " TOOL " link"), 0,
                NULL);
    assert_exit(run_shell("./link run quickstart --no-charts"), 0,
                "it's moved/share/assignbench/configs/quickstart.yaml");
    assert_true(file_exists("out/quickstart/report.html"));
    assert_exit(run_shell("./link run configs/comparison.yaml --dry-run"), 0, "using the shipped");
    assert_exit(run_shell("./link run quickstrat"), 2, "did you mean \"quickstart\"?");
    assert_exit(run_shell("./link run quickstart.yaml"), 2, "cannot read quickstart.yaml");
    assert_exit(run_tool(NULL, "run quickstart --dry-run"), 0, "using the shipped");
    write_text("quickstart", "mine: 1");
    assert_exit(run_shell("./link run quickstart"), 2, "mine");
}

static void
every_command_has_help_with_an_example_and_is_in_the_man_page(G_GNUC_UNUSED void **state)
{
    g_auto(GStrv) names = command_names();
    g_autofree char *manual = read_text(BINARY_DIR "/assignbench.1");
    for (char **name = names; *name; name++) {
        g_autoptr(Finished) help = run_shell("LC_ALL=C \"$AB\" %s --help", *name);
        g_autoptr(Finished) asked = run_tool(NULL, "help %s", *name);
        g_autofree char *call = g_strconcat("assignbench ", *name, NULL);
        g_autofree char *heading = g_strconcat(".SS ", call, NULL);
        assert_int_equal(help->status, 0);
        assert_string_equal(asked->out, help->out);
        assert_contains(help->out, "\nExample:\n");
        assert_contains(strstr(help->out, "\nExample:\n"), call);
        assert_contains(manual, heading);
    }
    assert_contains(manual, ".B \\-\\-shard=I/N\n\\&Run the Ith");
    g_autoptr(Finished) version = run_tool(NULL, "--version");
    assert_string_equal(version->out, "assignbench " ASSIGNBENCH_VERSION "\n");
}

/* script(1) gives the tool a terminal. */
static void a_terminal_gets_no_escape_sequences(G_GNUC_UNUSED void **state)
{
    write_text("sweep.yaml", "consumers: 2\nseeds: 2\nassignors: [range, echo/a]\nshapes: [3x5]\n");
    g_autoptr(Finished) shown = run_shell(
        "NO_COLOR=1 script -qec '\"$AB\" run sweep.yaml --no-charts --external echo=cat &&"
        "\"$AB\" explain --topics 3x5 --consumers 3 --assignor range --event crash' /dev/null");
    assert_int_equal(shown->status, 0);
    assert_contains(shown->out, " of 4 runs, ");
    assert_contains(shown->out, "request: ");
    assert_lacks(shown->out, "\033");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_c_program_builds_against_the_installed_library),
        scratch_test(a_c_assignor_is_served_in_one_call),
        scratch_test(a_shipped_config_runs_from_any_folder),
        scratch_test(every_command_has_help_with_an_example_and_is_in_the_man_page),
        scratch_test(a_terminal_gets_no_escape_sequences),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
