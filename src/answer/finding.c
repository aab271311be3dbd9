#include "answer/finding.h"

#include <math.h>

const FindingKind FINDING_KINDS[KIND_COUNT] = {
    [KIND_NONE] = {"", SHOWN_IN_LIST, 0, ""},
#define KIND(name, ...) [name] = {__VA_ARGS__},
#include "answer/finding_rows.h"
#undef KIND
};

const char *const FINDING_LEVEL_NAMES[FINDING_LEVEL_COUNT] = {"problem", "note", "fine"};

static const char *const SUBJECT_KEYS[SUBJECT_PART_COUNT] = {"shape", "assignor", "topic",
                                                             "member"};

FindingId finding_kind_named(const char *id)
{
    for (FindingId kind = 0; kind < KIND_COUNT; kind++) {
        if (g_str_equal(FINDING_KINDS[kind].id, id)) {
            return kind;
        }
    }
    return KIND_NONE;
}

G_GNUC_PRINTF(3, 0)
static Finding *start_finding(FindingId kind, FindingLevel level, const char *title,
                              va_list arguments)
{
    Finding *finding = g_new(Finding, 1);
    *finding = (Finding){.kind = kind,
                         .id = FINDING_KINDS[kind].id,
                         .level = level,
                         .title = g_strdup_vprintf(title, arguments),
                         .evidence = g_string_new(NULL),
                         .remedy = g_string_new(NULL),
                         .caveats = g_string_new(NULL),
                         .facts = json_object()};
    return finding;
}

Finding *finding_new(FindingId kind, FindingLevel level, const char *title, ...)
{
    va_list arguments;
    va_start(arguments, title);
    Finding *finding = start_finding(kind, level, title, arguments);
    va_end(arguments);
    return finding;
}

Finding *finding_copy(const Finding *original)
{
    Finding *copy = g_memdup2(original, sizeof *original);
    copy->title = g_strdup(original->title);
    copy->title_sentences = g_strdupv(original->title_sentences);
    copy->evidence = g_string_new(original->evidence->str);
    copy->remedy = g_string_new(original->remedy->str);
    copy->caveats = g_string_new(original->caveats->str);
    copy->facts = json_copy(original->facts);
    return copy;
}

void finding_free(Finding *finding)
{
    g_free(finding->title);
    g_strfreev(finding->title_sentences);
    g_string_free(finding->evidence, TRUE);
    g_string_free(finding->remedy, TRUE);
    g_string_free(finding->caveats, TRUE);
    json_decref(finding->facts);
    g_free(finding);
}

void finding_retitle(Finding *finding, const char *title, ...)
{
    char *old = finding->title; /* It may be one of the arguments. */
    va_list arguments;
    va_start(arguments, title);
    finding->title = g_strdup_vprintf(title, arguments);
    va_end(arguments);
    g_free(old);
    g_clear_pointer(&finding->title_sentences, g_strfreev);
}

void finding_extend_title(Finding *finding, const char *sentence)
{
    g_autoptr(GStrvBuilder) sentences = g_strv_builder_new();
    if (finding->title_sentences) {
        g_strv_builder_addv(sentences, (const char **)finding->title_sentences);
    } else if (*finding->title) {
        g_strv_builder_add(sentences, finding->title);
    }
    g_strv_builder_add(sentences, sentence);
    finding_retitle(finding, "%s%s%s", finding->title, *finding->title ? " " : "", sentence);
    finding->title_sentences = g_strv_builder_end(sentences);
}

void finding_set_subject(Finding *finding, SubjectPart part, const char *name)
{
    finding->subject[part] = g_intern_string(name);
    finding_set_name(finding, SUBJECT_KEYS[part], name);
}

void finding_set_figure(Finding *finding, const char *key, double value)
{
    json_object_set_new(finding->facts, key, figure_to_json(value));
}

void finding_set_name(Finding *finding, const char *key, const char *name)
{
    json_object_set_new(finding->facts, key, json_string(name));
}

GString *finding_add_caveat(Finding *finding)
{
    return g_string_append(finding->caveats, finding->caveats->len > 0 ? "\n" : "");
}

GPtrArray *findings_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)finding_free);
}

Finding *findings_add(GPtrArray *findings, FindingId kind, FindingLevel level, const char *title,
                      ...)
{
    va_list arguments;
    va_start(arguments, title);
    Finding *finding = start_finding(kind, level, title, arguments);
    va_end(arguments);
    g_ptr_array_add(findings, finding);
    return finding;
}

Finding *findings_add_copy(GPtrArray *findings, const Finding *original)
{
    Finding *copy = finding_copy(original);
    g_ptr_array_add(findings, copy);
    return copy;
}

const Finding *findings_find(const GPtrArray *findings, FindingId kind)
{
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        if (finding->kind == kind) {
            return finding;
        }
    }
    return NULL;
}

static int compare_levels(const void *left, const void *right)
{
    return (int)(*(const Finding *const *)left)->level -
           (int)(*(const Finding *const *)right)->level;
}

void findings_sort(GPtrArray *findings)
{
    g_ptr_array_sort(findings, compare_levels); /* GLib's sort is stable. */
}

json_t *finding_to_json(const Finding *finding)
{
    g_autofree char *remedy = g_strconcat(
        finding->remedy->str, finding->caveats->len > 0 ? "\n" : "", finding->caveats->str, NULL);
    return json_pack("{ss ss ss ss ss sO}", "id", finding->id, "level",
                     FINDING_LEVEL_NAMES[finding->level], "title", finding->title, "evidence",
                     finding->evidence->str, "remedy", remedy, "facts", finding->facts);
}

json_t *findings_to_json(const GPtrArray *findings)
{
    json_t *list = json_array();
    for (guint i = 0; i < findings->len; i++) {
        json_array_append_new(list, finding_to_json(findings->pdata[i]));
    }
    return list;
}

static FindingLevel level_named(const char *name)
{
    for (FindingLevel level = 0; level < FINDING_LEVEL_COUNT; level++) {
        if (g_str_equal(name, FINDING_LEVEL_NAMES[level])) {
            return level;
        }
    }
    return FINDING_NOTE;
}

/* A finding whose kind this release does not know keeps its id and its words. */
static Finding *finding_from_json(json_t *object)
{
    const char *id = NULL;
    const char *level = NULL;
    const char *title = NULL;
    const char *evidence = NULL;
    const char *remedy = NULL;
    json_t *facts = NULL;
    if (json_unpack(object, "{ss ss ss ss ss so}", "id", &id, "level", &level, "title", &title,
                    "evidence", &evidence, "remedy", &remedy, "facts", &facts) != 0) {
        return NULL;
    }
    Finding *finding = finding_new(finding_kind_named(id), level_named(level), "%s", title);
    finding->id = g_intern_string(id);
    g_string_assign(finding->evidence, evidence);
    g_string_assign(finding->remedy, remedy);
    json_object_update(finding->facts, facts);
    for (SubjectPart part = 0; part < SUBJECT_PART_COUNT; part++) {
        finding->subject[part] =
            g_intern_string(json_string_value(json_object_get(facts, SUBJECT_KEYS[part])));
    }
    return finding;
}

GPtrArray *findings_from_json(const json_t *list)
{
    g_autoptr(GPtrArray) findings = findings_new();
    for (size_t i = 0; i < json_array_size(list); i++) {
        Finding *finding = finding_from_json(json_array_get(list, i));
        if (!finding) {
            return NULL;
        }
        g_ptr_array_add(findings, finding);
    }
    return g_steal_pointer(&findings);
}

json_t *figure_to_json(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

double figure_from_json(const json_t *value, double if_null)
{
    return json_is_number(value) ? json_number_value(value) : if_null;
}
