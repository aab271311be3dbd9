#include "report/page/answer.h"

#include "io/text.h"

enum {
    MAX_CARDS = 500,
};

void answer_verdict(Page *page, const Finding *verdict, const char *tag)
{
    page_markup(page, "<div class=\"verdict %s\" data-id=\"%s\"><h2>",
                FINDING_LEVEL_NAMES[verdict->level], verdict->id);
    char **sentences =
        verdict->title_sentences ? verdict->title_sentences : (char *[]){verdict->title, NULL};
    for (char **sentence = sentences; *sentence; sentence++) {
        page_markup(page, sentence[1] ? "%s <br>" : "%s", *sentence);
    }
    if (tag) {
        page_markup(page, " <span class=\"tag\">%s</span>", tag);
    }
    page_markup(page, "</h2>\n");
    page_paragraphs(page, verdict->evidence->str);
    page_markup(page, "</div>\n");
}

void answer_begin_actions(Page *page)
{
    page_markup(page, "<div class=\"answer\"><div class=\"action\"><h3>What to do</h3>\n");
}

void answer_begin(Page *page, const Finding *verdict, const char *tag)
{
    answer_verdict(page, verdict, tag);
    answer_begin_actions(page);
    page_paragraphs(page, verdict->remedy->str);
}

void answer_begin_proof(Page *page, const char *svg_path, const char *description)
{
    page_markup(page, "</div>\n<div class=\"proof\">\n");
    if (svg_path) {
        page_key_figure(page, svg_path, description, "");
    }
}

void answer_end_proof(Page *page, const GPtrArray *assumptions)
{
    if (assumptions && assumptions->len > 0) {
        page_markup(page, "<h3>What this assumes</h3>\n<ul class=\"assumed\">\n");
        for (guint i = 0; i < assumptions->len; i++) {
            page_markup(page, "<li>%s</li>\n", (const char *)assumptions->pdata[i]);
        }
        page_markup(page, "</ul>\n");
    }
    page_markup(page, "</div></div>\n");
}

void answer_end(Page *page, const char *svg_path, const char *description,
                const GPtrArray *assumptions)
{
    answer_begin_proof(page, svg_path, description);
    answer_end_proof(page, assumptions);
}

static void write_finding_body(Page *page, const Finding *finding)
{
    page_paragraphs(page, finding->evidence->str);
    page_markup(page, "<div class=\"remedy\">");
    page_paragraphs(page, finding->remedy->str);
    page_markup(page, "</div>");
}

void answer_findings(Page *page, const GPtrArray *findings)
{
    for (guint i = 0; i < MIN(findings->len, MAX_CARDS); i++) {
        const Finding *finding = findings->pdata[i];
        page_markup(page, "<div class=\"finding %s\" data-id=\"%s\"><b>%s</b>\n",
                    FINDING_LEVEL_NAMES[finding->level], finding->id, finding->title);
        write_finding_body(page, finding);
        page_markup(page, "</div>\n");
    }
    if (findings->len > MAX_CARDS) {
        page_note(page, "These are the first %d of %u findings.", MAX_CARDS, findings->len);
    }
}

void answer_brief_finding(Page *page, const Finding *finding, bool open)
{
    page_markup(page, "<details class=\"brief %s\" data-id=\"%s\" %s><summary>%s</summary>\n",
                FINDING_LEVEL_NAMES[finding->level], finding->id, open ? "open" : "",
                finding->title);
    write_finding_body(page, finding);
    page_fold_end(page);
}

static void print_paragraphs(FILE *out, const char *label, const char *text)
{
    g_auto(GStrv) paragraphs = g_strsplit(text, "\n", -1);
    for (char **paragraph = paragraphs; *paragraph; paragraph++) {
        text_print_wrapped(out, paragraph == paragraphs ? label : "   ", *paragraph);
    }
}

void answer_print_verdict(FILE *out, const Finding *verdict, const char *tag)
{
    g_autofree char *title =
        tag ? g_strdup_printf("%s [%s]", verdict->title, tag) : g_strdup(verdict->title);
    text_print_wrapped(out, "", title);
    print_paragraphs(out, "   ", verdict->evidence->str);
}

void answer_print(FILE *out, const Finding *verdict, const char *tag)
{
    answer_print_verdict(out, verdict, tag);
    print_paragraphs(out, "=> ", verdict->remedy->str);
    print_paragraphs(out, "   ", verdict->caveats->str);
}
