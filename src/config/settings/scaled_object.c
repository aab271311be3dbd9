#include "config/settings/scaled_object.h"

#include "config/settings/promql.h"
#include "io/words.h"

char *scaled_object_blank_others(const char *text)
{
    const GRegexCompileFlags flags = G_REGEX_MULTILINE | G_REGEX_RAW;
    g_auto(GStrv) documents = g_regex_split_simple("^---(?=\\s)", text, flags, 0);
    for (char **document = documents; *document; document++) {
        if (g_regex_match_simple("^kind:(?!.*(ScaledObject|List|Autoscaler))", *document, flags,
                                 0)) {
            g_strcanon(*document, "\r\n", ' ');
        }
    }
    return g_strjoinv("---", documents);
}

static const char *text_at(const Node *map, const char *key)
{
    return node_get(map, key) ? node_get(map, key)->text : "";
}

static const char *name_of(const Node *object)
{
    return text_at(node_nearest(object, "metadata"), "name");
}

/* `kubectl get` wraps what it finds in a List. */
static void collect(const Node *objects, const char *kind, GPtrArray *found)
{
    for (guint i = 0; i < node_size(objects); i++) {
        const Node *object = node_item(objects, i);
        if (node_get(object, "items")) {
            collect(node_get(object, "items"), kind, found);
        } else if (node_get(object, "spec") && g_str_equal(text_at(object, "kind"), kind)) {
            g_ptr_array_add(found, (void *)object);
        }
    }
}

static void complain_of_none(const Node *documents, GError **error)
{
    g_autoptr(GPtrArray) hpas = g_ptr_array_new();
    collect(documents, "HorizontalPodAutoscaler", hpas);
    (void)fail_input(error, "%s has no ScaledObject; %s", documents->file,
                     hpas->len > 0
                         ? "for an HPA on CPU, write its figures in the config, as in scaler: "
                           "{targetUtilization: 70, minReplicaCount: 2, maxReplicaCount: 20}"
                         : "save one with: kubectl get scaledobject NAME -o yaml");
}

static bool watches_kafka(const Node *object)
{
    const Node *triggers = node_nearest(node_get(object, "spec"), "triggers");
    bool watches = false;
    for (guint i = 0; triggers->kind == NODE_LIST && i < node_size(triggers); i++) {
        const Node *trigger = node_item(triggers, i);
        watches |=
            g_str_has_suffix(text_at(trigger, "type"), "kafka") ||
            promql_recognise(text_at(node_nearest(trigger, "metadata"), "query"), &(Trigger){0});
    }
    return watches;
}

/* A chart often scales an API beside the consumer. If any object watches Kafka, the rest go. */
static void keep_those_on_kafka(GPtrArray *objects)
{
    bool any = false;
    for (guint i = 0; i < objects->len; i++) {
        any |= watches_kafka(objects->pdata[i]);
    }
    for (guint i = objects->len; any && i-- > 0;) {
        if (!watches_kafka(objects->pdata[i])) {
            g_ptr_array_remove_index(objects, i);
        }
    }
}

const Node *scaled_object_find(const Node *documents, const Node *name, GError **error)
{
    g_autoptr(GPtrArray) objects = g_ptr_array_new();
    collect(documents, "ScaledObject", objects);
    if (objects->len == 0) {
        collect(documents, "", objects);
    }
    if (objects->len == 0) {
        complain_of_none(documents, error);
        return NULL;
    }
    if (!name) {
        keep_those_on_kafka(objects);
    }
    g_autoptr(GPtrArray) names = words_new();
    const Node *chosen = NULL;
    for (guint i = 0; i < objects->len; i++) {
        const char *own = name_of(objects->pdata[i]);
        if (!name || g_str_equal(own, name->text)) {
            chosen = objects->pdata[i];
            words_add(names, "\"%s\"", own);
        }
    }
    if (names->len == 1) {
        return chosen;
    }
    g_autofree char *list = words_list(names, 10);
    if (name) {
        node_complain(name, error, "%s has %s of that name", documents->file,
                      amount_of(names->len, "ScaledObject").text);
    } else {
        (void)fail_input(error,
                         "%s has the ScaledObjects %s; choose one, as in scaler: {file: ..., "
                         "name: %s}",
                         documents->file, list, (const char *)names->pdata[0]);
    }
    return NULL;
}
