#include "answer/finding.h"

#include <math.h>
#include <string.h>

const char *const FINDING_LEVEL_NAMES[FINDING_LEVEL_COUNT] = {"problem", "note", "fine"};

static void free_finding(void *data)
{
    Finding *finding = data;
    g_free(finding->title);
    g_string_free(finding->evidence, TRUE);
    g_string_free(finding->remedy, TRUE);
    json_decref(finding->facts);
    g_free(finding);
}

GPtrArray *findings_new(void)
{
    return g_ptr_array_new_with_free_func(free_finding);
}

Finding *findings_add(GPtrArray *findings, const char *id, FindingLevel level, const char *title,
                      ...)
{
    va_list arguments;
    va_start(arguments, title);
    Finding *finding = g_new(Finding, 1);
    *finding = (Finding){.id = id,
                         .level = level,
                         .title = g_strdup_vprintf(title, arguments),
                         .evidence = g_string_new(NULL),
                         .remedy = g_string_new(NULL),
                         .facts = json_object()};
    va_end(arguments);
    g_ptr_array_add(findings, finding);
    return finding;
}

Finding *findings_add_copy(GPtrArray *findings, const Finding *original)
{
    Finding *finding = findings_add(findings, original->id, original->level, "%s", original->title);
    g_string_assign(finding->evidence, original->evidence->str);
    g_string_assign(finding->remedy, original->remedy->str);
    json_object_update(finding->facts, original->facts);
    return finding;
}

const Finding *findings_find(const GPtrArray *findings, const char *id)
{
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        if (strcmp(finding->id, id) == 0) {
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

void finding_set_figure(Finding *finding, const char *key, double value)
{
    json_object_set_new(finding->facts, key, isfinite(value) ? json_real(value) : json_null());
}

void finding_set_name(Finding *finding, const char *key, const char *name)
{
    json_object_set_new(finding->facts, key, json_string(name));
}

json_t *finding_to_json(const Finding *finding)
{
    return json_pack("{ss ss ss ss ss sO}", "id", finding->id, "level",
                     FINDING_LEVEL_NAMES[finding->level], "title", finding->title, "evidence",
                     finding->evidence->str, "remedy", finding->remedy->str, "facts",
                     finding->facts);
}

json_t *findings_to_json(const GPtrArray *findings)
{
    json_t *list = json_array();
    for (guint i = 0; i < findings->len; i++) {
        json_array_append_new(list, finding_to_json(findings->pdata[i]));
    }
    return list;
}

GPtrArray *findings_from_json(const json_t *list)
{
    g_autoptr(GPtrArray) findings = findings_new();
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *texts[5] = {NULL};
        json_t *facts = NULL;
        if (json_unpack(json_array_get(list, i), "{ss ss ss ss ss so}", "id", &texts[0], "level",
                        &texts[1], "title", &texts[2], "evidence", &texts[3], "remedy", &texts[4],
                        "facts", &facts) != 0) {
            return NULL;
        }
        Finding *finding =
            findings_add(findings, g_intern_string(texts[0]), FINDING_NOTE, "%s", texts[2]);
        for (FindingLevel level = 0; level < FINDING_LEVEL_COUNT; level++) {
            finding->level =
                g_str_equal(texts[1], FINDING_LEVEL_NAMES[level]) ? level : finding->level;
        }
        g_string_assign(finding->evidence, texts[3]);
        g_string_assign(finding->remedy, texts[4]);
        json_object_update(finding->facts, facts);
    }
    return g_steal_pointer(&findings);
}
