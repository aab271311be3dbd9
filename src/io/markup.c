#include "io/markup.h"

#include <string.h>

#include "io/text.h"

void markdown_append_text(GString *markdown, const char *text)
{
    g_autofree char *line = text_on_one_line(text);
    for (const char *at = line; *at; at++) {
        /* An underscore inside a word has no meaning, so names like assign_ns stay readable. */
        bool inside_word = at > line && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);
        if (strchr("\\`*[]<>&|~$", *at) || (*at == '_' && !inside_word)) {
            g_string_append_c(markdown, '\\');
        }
        g_string_append_c(markdown, *at);
    }
}

static size_t longest_backtick_run(const char *text)
{
    size_t longest = 0;
    for (size_t run = 0; *text; text++) {
        run = *text == '`' ? run + 1 : 0;
        longest = MAX(longest, run);
    }
    return longest;
}

void markdown_append_code(GString *markdown, const char *text, bool in_table)
{
    g_autofree char *line = text_on_one_line(*text ? text : " ");
    g_autofree char *fence = g_strnfill(longest_backtick_run(line) + 1, '`');
    const char *space = fence[1] ? " " : "";
    g_autoptr(GString) code = g_string_new(line);
    if (in_table) {
        g_string_replace(code, "|", "\\|", 0);
    }
    g_string_append_printf(markdown, "%s%s%s%s%s", fence, space, code->str, space, fence);
}

typedef struct {
    gunichar character;
    const char *latex;
} LatexSpelling;

/* `[` and `*` are in braces because, at the start of a row, they would be read as arguments of the
 * command that ends the row before. */
static const LatexSpelling SIGNS[] = {
    {'#', "\\#"},
    {'$', "\\$"},
    {'%', "\\%"},
    {'&', "\\&"},
    {'_', "\\_"},
    {'{', "\\{"},
    {'}', "\\}"},
    {'[', "{[}"},
    {'*', "{*}"},
    {'\\', "\\textbackslash{}"},
    {'~', "\\textasciitilde{}"},
    {'^', "\\textasciicircum{}"},
    {'<', "\\textless{}"},
    {'>', "\\textgreater{}"},
    {'|', "\\textbar{}"},
    {'`', "\\textasciigrave{}"},
    {'\'', "\\textquotesingle{}"},
    {'"', "\\texttt{\\char34}"},
    {U'×', "$\\times$"},
    {U'÷', "$\\div$"},
    {U'±', "$\\pm$"},
    {U'·', "$\\cdot$"},
    {U'−', "$-$"},
    {U'≤', "$\\leq$"},
    {U'≥', "$\\geq$"},
    {U'≈', "$\\approx$"},
    {U'→', "$\\rightarrow$"},
    {U'∞', "$\\infty$"},
    {0xB5, "$\\mu$"},  /* The micro sign. */
    {0x3BC, "$\\mu$"}, /* The Greek letter. */
    {U'–', "\\textendash{}"},
    {U'—', "\\textemdash{}"},
    {U'…', "\\dots{}"},
    {U'‘', "\\textquoteleft{}"},
    {U'’', "\\textquoteright{}"},
    {U'“', "\\textquotedblleft{}"},
    {U'”', "\\textquotedblright{}"},
    {U'ß', "\\ss{}"},
    {U'æ', "\\ae{}"},
    {U'Æ', "\\AE{}"},
    {U'ø', "\\o{}"},
    {U'Ø', "\\O{}"},
    {U'ł', "\\l{}"},
    {U'Ł', "\\L{}"},
    {0, NULL},
};

/* Unicode's combining marks, and the commands that put them on a letter. */
static const LatexSpelling ACCENTS[] = {
    {0x300, "\\`"}, {0x301, "\\'"}, {0x302, "\\^"},  {0x303, "\\~"}, {0x304, "\\="},
    {0x306, "\\u"}, {0x307, "\\."}, {0x308, "\\\""}, {0x30A, "\\r"}, {0x30B, "\\H"},
    {0x30C, "\\v"}, {0x327, "\\c"}, {0, NULL},
};

static const char *spelling_of(const LatexSpelling *spellings, gunichar character)
{
    while (spellings->latex && spellings->character != character) {
        spellings++;
    }
    return spellings->latex;
}

static void latex_append_character(GString *latex, gunichar character)
{
    const char *sign = spelling_of(SIGNS, character);
    gunichar letter = 0;
    gunichar mark = 0;
    g_unichar_decompose(character, &letter, &mark);
    const char *accent = spelling_of(ACCENTS, mark);
    if (sign) {
        g_string_append(latex, sign);
    } else if (character < 0x80) {
        g_string_append_c(latex, (char)character);
    } else if (accent && letter < 0x80) {
        g_string_append_printf(latex, "%s{%c}", accent, (char)letter);
    } else {
        g_string_append_printf(latex, "{[}U+%04X]", character);
    }
}

void latex_append_text(GString *latex, const char *text)
{
    g_autofree char *line = text_on_one_line(text);
    g_autofree char *composed = g_utf8_normalize(line, -1, G_NORMALIZE_NFC);
    for (const char *at = composed; *at; at = g_utf8_next_char(at)) {
        latex_append_character(latex, g_utf8_get_char(at));
        if (strchr("-,", *at) && at[1] == *at) {
            g_string_append(latex, "{}"); /* TeX would join the two into one sign. */
        }
    }
}
