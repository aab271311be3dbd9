#include "support/folders.h"

#include "io/files.h"

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

/* Each file's name, then what `describe` makes of it. */
static char *describe_files(const char *folder, char *(*describe)(const char *path))
{
    g_autoptr(GPtrArray) files = file_list_tree(folder);
    g_ptr_array_sort(files, compare_names);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < files->len; i++) {
        const char *name = files->pdata[i];
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *description = *name == '.' ? NULL : describe(path);
        if (description) {
            g_string_append_printf(text, "%s\n%s\n", name, description);
        }
    }
    return g_string_free(text, FALSE);
}

static char *digest_of(const char *path)
{
    return file_digest(path, NULL);
}

char *folder_snapshot(const char *folder)
{
    return describe_files(folder, digest_of);
}

void assert_folder_is(const char *folder, const char *snapshot)
{
    g_autofree char *now = folder_snapshot(folder);
    assert_string_equal(now, snapshot);
}

/* It counts fields from the end of a row, since a key may hold commas. */
static char *times_pattern(const char *runs)
{
    int later_columns = 0;
    for (const char *at = strstr(runs, "assign_ns"); *at != '\n'; at++) {
        later_columns += *at == ',';
    }
    return g_strdup_printf(",[0-9]*(?=(,[^,\n]*){%d}$)", later_columns);
}

static char *figures_of(const char *path)
{
    if (!g_str_has_suffix(path, ".csv") || g_str_has_suffix(path, "-runtime.csv") ||
        g_str_equal(strrchr(path, '/'), "/growth.csv")) {
        return g_strdup("");
    }
    g_autofree char *text = read_text(path);
    g_autofree char *times =
        g_str_has_suffix(path, "runs.csv") ? times_pattern(text) : g_strdup(",assign_ns,.*$");
    g_autoptr(GRegex) pattern = g_regex_new(times, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(pattern, text, -1, 0, "", 0, NULL);
}

void assert_same_results(const char *folder, const char *other)
{
    g_autofree char *figures = describe_files(folder, figures_of);
    g_autofree char *other_figures = describe_files(other, figures_of);
    assert_contains(figures, "summary.csv\nshape,");
    assert_string_equal(figures, other_figures);
}
