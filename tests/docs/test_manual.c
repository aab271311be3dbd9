/* The manual agrees with the source, and its links lead somewhere. */
#include "support/harness.h"

/* The Markdown files whose links are checked, as the shell finds them in the source folder. */
#define PAGES "*.md docs/*.md bench/*.md bench/*/*.md"

/* The first group of every match. */
static GPtrArray *all_matches(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_ptr_array_add(found, g_match_info_fetch(match, 1));
    }
    return found;
}

static char *replace_matches(const char *pattern, const char *text, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    return g_regex_replace_literal(regex, text, -1, 0, replacement, 0, NULL);
}

/* A page without its blocks of code, where a comment could pass for a heading. */
static char *read_prose(const char *path)
{
    g_autofree char *page = read_text(path);
    return replace_matches("(?s)^```.*?^```", page, "");
}

/* GitHub's anchor for a heading is in lower case, with hyphens for spaces and no punctuation. */
static bool has_anchor(const char *path, const char *anchor)
{
    g_autofree char *prose = read_prose(path);
    g_autoptr(GPtrArray) headings = all_matches("^#+ (.*)", prose);
    for (guint i = 0; i < headings->len; i++) {
        g_autofree char *lower = g_utf8_strdown(headings->pdata[i], -1);
        g_autofree char *plain = replace_matches("[^\\w -]", lower, "");
        if (g_str_equal(g_strdelimit(plain, " ", '-'), anchor)) {
            return true;
        }
    }
    return false;
}

static bool link_resolves(const char *page, const char *link)
{
    g_auto(GStrv) parts = g_strsplit(link, "#", 2);
    g_autofree char *folder = g_path_get_dirname(page);
    g_autofree char *target = *parts[0] ? g_build_filename(folder, parts[0], NULL) : g_strdup(page);
    return file_exists(target) && (!parts[1] || has_anchor(target, parts[1]));
}

static void the_reference_is_what_the_source_says(G_GNUC_UNUSED void **state)
{
    g_autoptr(Finished) compared = run_shell("cd '%s' && '%s' docs/reference.md | "
                                             "diff docs/reference.md -",
                                             SOURCE_DIR, PRINT_REFERENCE);
    if (compared->status != 0) {
        fail_msg("docs/reference.md is out of date; run scripts/update-reference.\n%s%s",
                 compared->err, compared->out);
    }
}

static void links_between_pages_resolve(G_GNUC_UNUSED void **state)
{
    g_autoptr(Finished) listed = run_shell("cd '%s' && ls " PAGES, SOURCE_DIR);
    assert_int_equal(listed->status, 0);
    g_autoptr(GPtrArray) pages = all_matches("^(.+)$", listed->out);
    g_autoptr(GString) broken = g_string_new(NULL);
    for (guint i = 0; i < pages->len; i++) {
        g_autofree char *page = g_build_filename(SOURCE_DIR, pages->pdata[i], NULL);
        g_autofree char *prose = read_prose(page);
        g_autoptr(GPtrArray) links = all_matches("\\]\\((?!https?:)([^)\\s]+)\\)", prose);
        for (guint k = 0; k < links->len; k++) {
            if (!link_resolves(page, links->pdata[k])) {
                g_string_append_printf(broken, "%s: %s\n", page, (char *)links->pdata[k]);
            }
        }
    }
    assert_string_equal(broken->str, "");
}

static void pages_that_the_source_names_exist(G_GNUC_UNUSED void **state)
{
    g_autoptr(Finished) named =
        run_shell("cd '%s' && grep -rhoIE '(docs|bench)/[A-Za-z/-]+[.]md' src include configs "
                  "scripts packaging bench examples | sort -u | xargs ls",
                  SOURCE_DIR);
    assert_string_equal(named->err, "");
    assert_contains(named->out, "docs/config.md");
}

static void every_option_is_in_the_manual(G_GNUC_UNUSED void **state)
{
    g_autoptr(Finished) manual = run_shell("cat '%s'/docs/*.md", SOURCE_DIR);
    g_autoptr(Finished) usage = run_tool(NULL, "--help");
    g_autoptr(GPtrArray) commands = all_matches("^  ([a-z]+) +[A-Z]", usage->out);
    assert_true(commands->len > 0);
    g_autoptr(GString) missing = g_string_new(NULL);
    for (guint i = 0; i < commands->len; i++) {
        const char *command = commands->pdata[i];
        g_autoptr(Finished) help = run_tool(NULL, "%s --help", command);
        g_autoptr(GPtrArray) options = all_matches("^  (?:-., )?(--[a-z-]+)", help->out);
        for (guint k = 0; k < options->len; k++) {
            g_autofree char *whole_word = g_strconcat(options->pdata[k], "(?![a-z-])", NULL);
            if (!g_regex_match_simple(whole_word, manual->out, 0, 0)) {
                g_string_append_printf(missing, "%s %s\n", command, (char *)options->pdata[k]);
            }
        }
    }
    assert_string_equal(missing->str, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_reference_is_what_the_source_says),
        scratch_test(links_between_pages_resolve),
        scratch_test(pages_that_the_source_names_exist),
        scratch_test(every_option_is_in_the_manual),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
