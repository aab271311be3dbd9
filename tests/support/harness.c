#include "support/harness.h"

#include <gio/gio.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "io/files.h"

void check_near(double actual, double expected, double tolerance, const char *file, int line)
{
    if (!(fabs(actual - expected) <= tolerance)) {
        print_error("%.10g is not within %g of %.10g\n", actual, tolerance, expected);
        _fail(file, line);
    }
}

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line)
{
    if ((strstr(text, part) != NULL) != wanted) {
        print_error("\"%s\" is %s:\n%.2000s\n", part, wanted ? "missing from" : "found in", text);
        _fail(file, line);
    }
}

int enter_scratch(void **state)
{
    char *folder = g_dir_make_tmp("assignbench-test-XXXXXX", NULL);
    *state = folder;
    return folder ? chdir(folder) : -1;
}

int leave_scratch(void **state)
{
    g_autofree char *folder = *state;
    return chdir("/") || !file_remove_tree(folder, NULL);
}

void write_text(const char *path, const char *text)
{
    assert_true(
        g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, NULL));
}

char *read_text(const char *path)
{
    char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL)) {
        fail_msg("cannot read %s", path);
    }
    return text;
}

void finished_free(Finished *finished)
{
    g_free(finished->out);
    g_free(finished->err);
    g_free(finished);
}

Finished *run_tool(const char *input, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *words = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autofree char *binary = g_shell_quote(ASSIGNBENCH_BINARY);
    g_autofree char *command = g_strjoin(" ", binary, words, NULL);
    g_auto(GStrv) argv = NULL;
    assert_true(g_shell_parse_argv(command, NULL, &argv, NULL));
    GSubprocessFlags pipes = G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE |
                             G_SUBPROCESS_FLAGS_STDERR_PIPE;
    g_autoptr(GSubprocess) tool = g_subprocess_newv((const char *const *)argv, pipes, NULL);
    assert_non_null(tool);

    Finished *finished = g_new0(Finished, 1);
    assert_true(g_subprocess_communicate_utf8(tool, input ? input : "", NULL, &finished->out,
                                              &finished->err, NULL));
    if (!g_subprocess_get_if_exited(tool)) {
        fail_msg("a signal ended: %s\n%s", words, finished->err);
    }
    finished->status = g_subprocess_get_exit_status(tool);
    return finished;
}

Finished *run_shell(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "AB", ASSIGNBENCH_BINARY, TRUE);
    Finished *finished = g_new0(Finished, 1);
    int ending = 0;
    assert_true(g_spawn_sync(NULL, (char *[]){"/bin/sh", "-c", command, NULL}, environment, 0, NULL,
                             NULL, &finished->out, &finished->err, &ending, NULL));
    finished->status = WIFEXITED(ending) ? WEXITSTATUS(ending) : 128 + WTERMSIG(ending);
    return finished;
}

void check_exit(Finished *finished, int status, const char *said, const char *file, int line)
{
    if (finished->status != status) {
        print_error("exit %d, not %d:\n%.2000s\n", finished->status, status, finished->err);
        _fail(file, line);
    }
    check_contains(finished->err, said ? said : "", true, file, line);
    finished_free(finished);
}

bool file_exists(const char *path)
{
    return g_file_test(path, G_FILE_TEST_EXISTS);
}
