#include "hunt/symptom.h"

#include <string.h>

enum {
    SHORTEST_TELLING_WORD = 3,
    SIGNATURE_WORDS = 12,
};

static bool is_a_name(const Specimen *specimen, const char *word)
{
    for (guint i = 0; i < specimen->facts->len; i++) {
        if (g_strcmp0(fact_at(specimen->facts, i)->text, word) == 0) {
            return true;
        }
    }
    return false;
}

/* A word with a digit, hyphen or the like in it is taken for a value, and so left out. */
static const char *signature_of(const Specimen *specimen, const char *reason)
{
    g_auto(GStrv) words = g_strsplit_set(reason, " \t\n\"'`\\()[]{},:;=", -1);
    g_autoptr(GString) signature = g_string_new(NULL);
    int kept = 0;
    for (char **word = words; *word && kept < SIGNATURE_WORDS; word++) {
        size_t letters = strspn(*word, G_CSET_a_2_z G_CSET_A_2_Z "_.");
        if (letters >= SHORTEST_TELLING_WORD && !(*word)[letters] && !is_a_name(specimen, *word)) {
            g_string_append_printf(signature, "%s ", *word);
            kept++;
        }
    }
    return g_intern_string(signature->str);
}

/* What an exception has in brackets or single quotes is nearly always a value too. */
static const char *signature_of_error(const Specimen *specimen, const char *reason)
{
    g_auto(GStrv) parts =
        g_regex_split_simple("\\([^)]*\\)|\\[[^]]*\\]|'[^']*'", reason, G_REGEX_RAW, 0);
    g_autofree char *rest = g_strjoinv(" ", parts);
    return signature_of(specimen, rest);
}

Symptom *symptom_new(SymptomKind kind, const Specimen *specimen, const char *reason,
                     const int32_t *owner, const int32_t *other_owner)
{
    size_t bytes = specimen->group->partition_count * sizeof *owner;
    Symptom *symptom = g_rc_box_new(Symptom);
    *symptom = (Symptom){.kind = kind,
                         .reason = g_utf8_make_valid(reason, -1),
                         .specimen = specimen_ref(specimen),
                         .owner = g_memdup2(owner, bytes),
                         .other_owner = g_memdup2(other_owner, bytes)};
    if (kind == SYMPTOM_ERROR) {
        symptom->signature = signature_of_error(specimen, reason);
    } else if (kind == SYMPTOM_CRASH || kind == SYMPTOM_INVALID) {
        symptom->signature = signature_of(specimen, reason);
    }
    return symptom;
}

void symptom_name_other(Symptom *symptom, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *heading = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    symptom->other_heading = g_intern_string(heading);
}

Symptom *symptom_ref(const Symptom *symptom)
{
    return g_rc_box_acquire((Symptom *)symptom);
}

static void symptom_clear(void *data)
{
    Symptom *symptom = data;
    g_free(symptom->reason);
    specimen_unref(symptom->specimen);
    g_free(symptom->owner);
    g_free(symptom->other_owner);
}

void symptom_unref(Symptom *symptom)
{
    g_rc_box_release_full(symptom, symptom_clear);
}

bool symptom_is_gap(const Symptom *symptom)
{
    return symptom->kind >= SYMPTOM_BALANCE_GAP;
}

bool symptom_is_like(const Symptom *symptom, const Symptom *other)
{
    return symptom->kind == other->kind && symptom->signature == other->signature;
}
