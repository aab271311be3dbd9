/* The commands of examples/ci, and trend's order, on a scratch project in git. */
#include "config/yaml/document.h"
#include "support/harness.h"

#define RECIPES SOURCE_DIR "/examples/ci/"

/* From the commit tagged c4 on, the project's assignor is range in place of roundrobin. The commit
 * c2 does not build. All have one date, so only their ancestry orders them. */
static void make_project(void)
{
    g_setenv("GIT_CONFIG_GLOBAL", "/dev/null", TRUE);
    write_text("assignbench.yaml", "{consumers: 2, shapes: 3x5, events: start, seeds: 12,\n"
                                   " assignors: mine/own}\n");
    write_text("make-project",
               "git init -q -b main work && cd work && cp ../assignbench.yaml .\n"
               "git config user.name test && git config user.email test@example.com\n"
               "export GIT_COMMITTER_DATE=2020-01-01T00:00:00Z\n"
               "printf 'serve: serve.in\\n\\tinstall serve.in serve\\n.PHONY: serve\\n' >Makefile\n"
               "n=0; for assignor in roundrobin roundrobin broken roundrobin range range; do\n"
               "  printf '#!/bin/sh\\nsed -u s/:.own./:\\\\\"%s\\\\\"/ | \"%s\" serve\\n' "
               "$assignor \"$AB\" >serve.in\n"
               "  [ $assignor != broken ] || rm serve.in\n"
               "  git add -A && git commit -q --allow-empty -m $n && git tag c$n && n=$((n + 1))\n"
               "done\n"
               "git clone -q --bare . ../origin.git\n");
    assert_exit(run_shell("AB=\"$AB\" sh -e make-project"), 0, NULL);
}

/* Does in ./runner what actions/checkout would. The tool is already built. */
static void check_out(const char *path, const char *commit)
{
    assert_exit(run_shell("set -e; rm -rf runner; mkdir -p runner/tool/scripts runner/tool/build;"
                          "ln -s /bin/true runner/tool/scripts/build;"
                          "ln -s \"$AB\" runner/tool/build/assignbench;"
                          "git clone -q origin.git runner/%s; git -C runner/%s checkout -q %s",
                          path, path, commit),
                0, NULL);
}

/* Runs a workflow's `run` steps as GitHub does, and returns the status of the first that fails. */
static int run_workflow(const char *path, const char *gate_options)
{
    g_autofree char *text = read_text(path);
    g_autoptr(Document) document = document_parse(path, text, NULL);
    const Node *env = node_get(document->root, "env");
    g_autoptr(GString) exports = g_string_new("export GITHUB_STEP_SUMMARY=$PWD/runner/summary");
    for (guint i = 0; i < node_size(env); i++) {
        g_string_append_printf(exports, " %s='%s'", node_item(env, i)->key,
                               node_item(env, i)->text);
    }
    const Node *steps = node_get(node_item(node_get(document->root, "jobs"), 0), "steps");
    int status = 0;
    for (guint i = 0; i < node_size(steps); i++) {
        const Node *run = node_get(node_item(steps, i), "run");
        const Node *folder = node_get(node_item(steps, i), "working-directory");
        if (run && (status == 0 || node_get(node_item(steps, i), "if"))) {
            g_autofree char *script =
                g_strconcat(run->text, strstr(run->text, " gate ") ? gate_options : "", NULL);
            write_text("runner/step", script);
            g_autoptr(Finished) step =
                run_shell("%s; step=$PWD/runner/step; cd runner/%s && bash -e \"$step\"",
                          exports->str, folder ? folder->text : "");
            print_message("%s", step->status ? step->err : "");
            status = status ? status : step->status;
        }
    }
    return status;
}

static void a_pull_request_fails_only_if_it_does_harm(G_GNUC_UNUSED void **state)
{
    make_project();
    /* Times would make the test depend on the machine. */
    const char *options = " --no-time --metrics imbalance";
    check_out("new", "c5");
    assert_int_equal(run_workflow(RECIPES "pull-request.yml", options), 0);
    check_out("new", "c4");
    assert_int_equal(run_workflow(RECIPES "pull-request.yml", options), 1);
    assert_exit(
        run_shell("grep imbalance runner/summary && grep '<failure' runner/out/gate/junit.xml"), 0,
        NULL);
}

static void assert_order(const char *folder, const char *options, const char *tags)
{
    g_autoptr(Finished) listed = run_shell(
        "set -e; top=$PWD; cd %s; \"$AB\" trend \"$top\"/runner/history/*/ %s --no-charts -o "
        "\"$top/t\" >/dev/null; cd \"$top/work\";"
        "git describe --tags $(grep ,imbalance, ../t/history.csv | cut -d, -f1) | xargs",
        folder, options);
    assert_string_equal(g_strchomp(listed->out), tags);
}

static void history_is_kept_on_a_branch_and_read_in_commit_order(G_GNUC_UNUSED void **state)
{
    make_project();
    const char *const pushes[] = {"c1", "c4", "c1"};
    for (size_t i = 0; i < G_N_ELEMENTS(pushes); i++) {
        check_out("project", pushes[i]);
        /* The second job began before the first had pushed. */
        if (i == 1) {
            assert_exit(run_shell("git -C runner/project branch -rd origin/assignbench-history"), 0,
                        NULL);
        }
        assert_int_equal(run_workflow(RECIPES "history.yml", ""), 0);
    }
    /* The old commit was run last, and the regression must still stand. */
    assert_exit(run_shell("grep ',imbalance,1.066667,1.2$' runner/out/trend/steps.csv && test -s "
                          "runner/summary &&"
                          "test $(git -C origin.git ls-tree assignbench-history | wc -l) = 2"),
                0, NULL);
    assert_exit(run_shell("sed -i 's/\"started\": *\"..../\"started\": \"2001/' "
                          "runner/history/$(git -C work rev-parse --short=12 c4)/manifest.json"),
                0, NULL);
    assert_order("work", "", "c1 c4");
    assert_order("work", "--order started", "c4 c1");
    assert_order(".", "", "c4 c1");
    assert_exit(run_shell("\"$AB\" trend runner/history/*/ --no-charts"), 0, "--order");
    assert_exit(run_shell("\"$AB\" trend runner/history/*/ --order git"), 2, "no repository");
}

static void results_may_be_taken_as_given(G_GNUC_UNUSED void **state)
{
    make_project();
    assert_exit(run_shell("for label in c0 --all; do echo '{consumers: 2, shapes: 1x2}' |"
                          "\"$AB\" run - --no-charts --label=$label -o work/r$label || exit; done"),
                0, NULL);
    assert_exit(run_shell("cd work && \"$AB\" trend rc0 r--all --order git"), 2, "\"--all\"");
    assert_exit(run_shell("cd work && \"$AB\" trend r--all rc0 --order given --no-charts &&"
                          "tail -1 out/trend/history.csv | grep ^c0,"),
                0, NULL);
    assert_exit(run_tool(NULL, "trend work/rc0 --order gti"), 2, "git");
}

static void bisecting_skips_a_broken_build_and_finds_the_commit(G_GNUC_UNUSED void **state)
{
    make_project();
    assert_exit(run_shell("set -e; export ASSIGNBENCH=$AB; cd work;"
                          "git worktree add --detach ../good c0; make -C ../good;"
                          "git bisect start c5 c0; git checkout -q c2;"
                          "git bisect run '" RECIPES "bisect' make ../assignbench.yaml --old "
                          "../good/serve --new ./serve -o ../out --no-time --metrics imbalance;"
                          "test $(git rev-parse bisect/bad) = $(git rev-parse c4);"
                          "git bisect log | grep 'bisect skip'"),
                0, NULL);
    assert_exit(run_shell("ASSIGNBENCH=$AB '" RECIPES "bisect' true missing.yaml --old a --new b"),
                128, "missing.yaml");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_pull_request_fails_only_if_it_does_harm),
        scratch_test(history_is_kept_on_a_branch_and_read_in_commit_order),
        scratch_test(results_may_be_taken_as_given),
        scratch_test(bisecting_skips_a_broken_build_and_finds_the_commit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
