#include "support/findings.h"
#include "answer/finding.h"

Findings *findings_read(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, "findings.json", NULL);
    json_t *findings = json_load_file(path, 0, NULL);
    assert_non_null(findings);
    return findings;
}

static bool has_id(const json_t *finding, const char *id)
{
    return g_strcmp0(json_string_value(json_object_get(finding, "id")), id) == 0;
}

void assert_known_finding(const char *id)
{
    if (finding_kind_named(id) == KIND_NONE) {
        fail_msg("no kind of finding has the id %s", id);
    }
}

const json_t *finding_with_id(const Findings *findings, const char *id)
{
    assert_known_finding(id);
    const json_t *list = json_object_get(findings, "findings");
    const json_t *found = json_object_get(findings, "verdict");
    for (size_t i = 0; found && !has_id(found, id); i++) {
        found = json_array_get(list, i);
    }
    return found;
}

static const json_t *required(const Findings *findings, const char *id)
{
    const json_t *finding = finding_with_id(findings, id);
    if (!finding) {
        fail_msg("no %s in %s", id, json_dumps(findings, JSON_INDENT(1)));
    }
    return finding;
}

const char *finding_text(const Findings *findings, const char *id, const char *part)
{
    return json_string_value(json_object_get(required(findings, id), part));
}

static void append_fact(GString *text, const json_t *fact)
{
    if (json_is_number(fact)) {
        g_string_append_printf(text, "%.4g", json_number_value(fact));
    } else if (json_is_string(fact)) {
        g_string_append(text, json_string_value(fact));
    } else if (json_is_true(fact)) {
        g_string_append(text, "true");
    }
    for (size_t i = 0; i < json_array_size(fact); i++) {
        g_string_append_printf(text, "%s%s", i ? "," : "",
                               json_string_value(json_array_get(fact, i)));
    }
}

void assert_facts(const Findings *findings, const char *id, const char *facts)
{
    const json_t *known = json_object_get(required(findings, id), "facts");
    g_auto(GStrv) pairs = g_strsplit(facts, "|", -1);
    for (char **pair = pairs; *pair; pair++) {
        g_autofree char *key = g_strndup(*pair, strcspn(*pair, "="));
        g_autoptr(GString) actual = g_string_append_c(g_string_new(key), '=');
        append_fact(actual, json_object_get(known, key));
        assert_string_equal(actual->str, *pair);
    }
}
