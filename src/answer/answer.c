#include "answer/answer.h"

#include "io/words.h"

Answer *answer_new(const char *subject)
{
    Answer *answer = g_new(Answer, 1);
    *answer = (Answer){.subject = g_strdup(subject),
                       .steps = steps_new(),
                       .findings = findings_new(),
                       .assumptions = words_new()};
    return answer;
}

void answer_free(Answer *answer)
{
    g_free(answer->subject);
    g_clear_pointer(&answer->verdict, finding_free);
    g_array_unref(answer->steps);
    g_ptr_array_unref(answer->findings);
    g_ptr_array_unref(answer->assumptions);
    g_free(answer);
}

Finding *answer_decide(Answer *answer, Finding *verdict)
{
    g_clear_pointer(&answer->verdict, finding_free);
    answer->verdict = verdict;
    return verdict;
}

void answer_share_assumptions(Answer *answer, const Answer *other)
{
    for (guint i = 0; i < other->assumptions->len; i++) {
        g_ptr_array_add(answer->assumptions, g_strdup(other->assumptions->pdata[i]));
    }
}

static void step_clear(void *data)
{
    g_free(((AnswerStep *)data)->text);
    g_free(((AnswerStep *)data)->paste);
}

GArray *steps_new(void)
{
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(AnswerStep));
    g_array_set_clear_func(steps, step_clear);
    return steps;
}

void steps_add(GArray *steps, const char *id, const char *paste, const char *text, ...)
{
    va_list arguments;
    va_start(arguments, text);
    AnswerStep step = {id, g_strdup_vprintf(text, arguments),
                       g_strchomp(g_strdup(paste ? paste : ""))};
    va_end(arguments);
    g_array_append_val(steps, step);
}

void steps_add_copies(GArray *steps, const GArray *others)
{
    for (guint i = 0; i < others->len; i++) {
        const AnswerStep *step = &g_array_index(others, AnswerStep, i);
        steps_add(steps, step->id, step->paste, "%s", step->text);
    }
}

json_t *steps_to_json(const GArray *steps)
{
    json_t *list = json_array();
    for (guint i = 0; i < steps->len; i++) {
        const AnswerStep *step = &g_array_index(steps, AnswerStep, i);
        json_array_append_new(list, json_pack("{ss ss ss}", "id", step->id, "text", step->text,
                                              "paste", step->paste));
    }
    return list;
}

bool steps_from_json(const json_t *list, GArray *steps, json_error_t *cause)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *id = NULL;
        const char *text = NULL;
        const char *paste = NULL;
        if (json_unpack_ex(json_array_get(list, i), cause, 0, "{ss ss ss}", "id", &id, "text",
                           &text, "paste", &paste) != 0) {
            return false;
        }
        steps_add(steps, g_intern_string(id), paste, "%s", text);
    }
    return true;
}

json_t *sentences_to_json(const GPtrArray *sentences)
{
    json_t *list = json_array();
    for (guint i = 0; i < sentences->len; i++) {
        json_array_append_new(list, json_string(sentences->pdata[i]));
    }
    return list;
}

void sentences_from_json(const json_t *list, GPtrArray *sentences)
{
    for (size_t i = 0; json_is_string(json_array_get(list, i)); i++) {
        g_ptr_array_add(sentences, g_strdup(json_string_value(json_array_get(list, i))));
    }
}
