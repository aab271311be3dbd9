#include "results/manifest.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "io/files.h"
#include "io/json_parse.h"
#include "results/output_folder.h"

enum {
    MAX_MANIFEST_BYTES = 128 << 20,
    MAX_PARSED_BYTES = 1 << 30,
};

static void note_free(void *data)
{
    Note *note = data;
    g_free(note->name);
    g_free(note->text);
    g_free(note);
}

void notes_add(GPtrArray *notes, const char *name, const char *text)
{
    Note *note = g_new(Note, 1);
    *note = (Note){g_strdup(name), g_strdup(text)};
    g_ptr_array_add(notes, note);
}

const char *notes_find(const GPtrArray *notes, const char *name)
{
    for (guint i = 0; i < notes->len; i++) {
        const Note *note = notes->pdata[i];
        if (g_str_equal(note->name, name)) {
            return note->text;
        }
    }
    return NULL;
}

static Manifest *manifest_empty(void)
{
    Manifest *manifest = g_new0(Manifest, 1);
    manifest->client = JAVA_CLIENT;
    manifest->assignors = g_ptr_array_new();
    manifest->digests = g_ptr_array_new_with_free_func(note_free);
    manifest->shapes = g_ptr_array_new_with_free_func(note_free);
    manifest->externals = g_ptr_array_new_with_free_func(note_free);
    manifest->versions = g_ptr_array_new_with_free_func(note_free);
    manifest->failures = g_ptr_array_new_with_free_func(note_free);
    manifest->inputs = g_ptr_array_new_with_free_func(note_free);
    manifest->unrepeatable = g_ptr_array_new_with_free_func(note_free);
    manifest->settings = g_ptr_array_new_with_free_func(note_free);
    manifest->skipped = g_ptr_array_new_with_free_func(note_free);
    return manifest;
}

/* The model name where the system publishes one, and else the architecture. */
static char *cpu_name(const struct utsname *system)
{
    g_autofree char *info = NULL;
    g_autoptr(GRegex) pattern = g_regex_new("^model name\\s*: *(.+)$", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    bool named = g_file_get_contents("/proc/cpuinfo", &info, NULL, NULL) &&
                 g_regex_match(pattern, info, 0, &match);
    return named ? g_match_info_fetch(match, 1) : g_strdup(system->machine);
}

Manifest *manifest_new(void)
{
    struct utsname system;
    uname(&system);
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    Manifest *manifest = manifest_empty();
    manifest->tool_version = g_strdup(ASSIGNBENCH_VERSION);
    manifest->clock_revision = CLOCK_REVISION;
    manifest->started = g_date_time_format_iso8601(now);
    manifest->cpu = cpu_name(&system);
    manifest->system = g_strjoin(" ", system.sysname, system.machine, NULL);
    manifest->cores = (int)g_get_num_processors();
    return manifest;
}

void manifest_free(Manifest *manifest)
{
    g_free(manifest->tool_version);
    g_free(manifest->title);
    g_free(manifest->label);
    g_free(manifest->timing);
    g_free(manifest->config_path);
    g_free(manifest->config);
    g_free(manifest->started);
    g_free(manifest->cpu);
    g_free(manifest->system);
    g_ptr_array_unref(manifest->assignors);
    g_ptr_array_unref(manifest->digests);
    g_ptr_array_unref(manifest->shapes);
    g_ptr_array_unref(manifest->skipped);
    g_ptr_array_unref(manifest->externals);
    g_ptr_array_unref(manifest->versions);
    g_ptr_array_unref(manifest->failures);
    g_ptr_array_unref(manifest->inputs);
    g_ptr_array_unref(manifest->unrepeatable);
    g_ptr_array_unref(manifest->settings);
    g_clear_pointer(&manifest->demand, demand_free);
    g_free(manifest);
}

static json_t *notes_to_json(const GPtrArray *notes)
{
    json_t *array = json_array();
    for (guint i = 0; i < notes->len; i++) {
        const Note *note = notes->pdata[i];
        json_array_append_new(array, json_pack("{ss ss}", "name", note->name, "text", note->text));
    }
    return array;
}

static json_t *assignors_to_json(const GPtrArray *assignors)
{
    json_t *array = json_array();
    for (guint i = 0; i < assignors->len; i++) {
        json_array_append_new(array, descriptor_to_json(assignors->pdata[i]));
    }
    return array;
}

bool manifest_write(const Manifest *manifest, const char *folder, GError **error)
{
    json_error_t cause;
    json_auto_t *root = json_pack_ex(
        &cause, 0, "{si ss ss ss s{ss ss} s{ss ss si} si so so}", "format_version",
        RESULTS_FORMAT_VERSION, "tool_version", manifest->tool_version, "title", manifest->title,
        "started", manifest->started, "config", "path", manifest->config_path, "text",
        manifest->config, "machine", "cpu", manifest->cpu, "system", manifest->system, "cores",
        manifest->cores, "jobs", manifest->jobs, "shapes", notes_to_json(manifest->shapes),
        "skipped", notes_to_json(manifest->skipped));
    g_autofree char *path = g_build_filename(folder, "manifest.json", NULL);
    if (!root) {
        return fail_unfinished(error, "cannot write %s: %s", path, cause.text);
    }
    if (manifest->shard.count > 0) {
        json_object_set_new(root, "shard",
                            json_pack("{si si so}", "index", manifest->shard.index, "count",
                                      manifest->shard.count, "digests",
                                      notes_to_json(manifest->digests)));
    }
    json_object_set_new(root, "runs", json_integer(manifest->runs));
    json_object_set_new(root, "cells", json_integer(manifest->cells));
    json_object_set_new(root, "clock_revision", json_integer(manifest->clock_revision));
    json_object_set_new(root, "timeout_s", json_real(manifest->timeout_s));
    json_object_set_new(root, "label", json_string(manifest->label));
    json_object_set_new(root, "timing", json_string(manifest->timing));
    json_object_set_new(root, "client", json_string(manifest->client->name));
    json_object_set_new(root, "assignors", assignors_to_json(manifest->assignors));
    json_object_set_new(root, "externals", notes_to_json(manifest->externals));
    json_object_set_new(root, "versions", notes_to_json(manifest->versions));
    json_object_set_new(root, "failures", notes_to_json(manifest->failures));
    json_object_set_new(root, "inputs", notes_to_json(manifest->inputs));
    json_object_set_new(root, "unrepeatable", notes_to_json(manifest->unrepeatable));
    json_object_set_new(root, "settings", notes_to_json(manifest->settings));
    const Current *current = &manifest->current;
    if (current->consumers > 0) {
        json_object_set_new(root, "current",
                            json_pack("{si ss sb ss*}", "consumers", current->consumers, "assignor",
                                      current->assignor, "static", current->is_static, "settings",
                                      current->settings));
    }
    if (manifest->demand) {
        json_object_set_new(root, "demand", demand_to_json(manifest->demand));
    }
    g_autofree char *json = json_dumps(root, JSON_INDENT(2));
    g_autofree char *text = g_strconcat(json, "\n", NULL);
    return file_write(path, text, error);
}

static bool notes_from_json(GPtrArray *notes, json_t *array, json_error_t *cause)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *name = NULL;
        const char *text = NULL;
        if (json_unpack_ex(json_array_get(array, i), cause, 0, "{ss ss}", "name", &name, "text",
                           &text) != 0) {
            return false;
        }
        notes_add(notes, name, text);
    }
    return true;
}

static void assignors_from_json(GPtrArray *assignors, const json_t *array)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        const Descriptor *descriptor = descriptor_from_json(json_array_get(array, i));
        if (descriptor) {
            g_ptr_array_add(assignors, (void *)descriptor);
        }
    }
}

static Current current_from_json(json_t *object)
{
    Current read = {0};
    int is_static = 0;
    if (json_unpack(object, "{si ss sb s?s}", "consumers", &read.consumers, "assignor",
                    &read.assignor, "static", &is_static, "settings", &read.settings) != 0) {
        return (Current){0};
    }
    return (Current){MAX(0, read.consumers), g_intern_string(read.assignor), is_static != 0,
                     g_intern_string(read.settings)};
}

static char *optional_text(const json_t *root, const char *key, const char *otherwise)
{
    const char *text = json_string_value(json_object_get(root, key));
    return g_strdup(text ? text : otherwise);
}

static bool manifest_from_json(Manifest *manifest, json_t *root, json_error_t *cause)
{
    Manifest borrowed = {0};
    if (json_unpack_ex(root, cause, 0, "{ss ss ss s{ss ss} s{ss ss si} si}", "tool_version",
                       &borrowed.tool_version, "title", &borrowed.title, "started",
                       &borrowed.started, "config", "path", &borrowed.config_path, "text",
                       &borrowed.config, "machine", "cpu", &borrowed.cpu, "system",
                       &borrowed.system, "cores", &manifest->cores, "jobs", &manifest->jobs) != 0) {
        return false;
    }
    manifest->tool_version = g_strdup(borrowed.tool_version);
    manifest->title = g_strdup(borrowed.title);
    manifest->label = optional_text(root, "label", "");
    manifest->timing = optional_text(root, "timing", "sweep");
    manifest->runs = json_integer_value(json_object_get(root, "runs"));
    manifest->cells = json_integer_value(json_object_get(root, "cells"));
    manifest->clock_revision = (int)json_integer_value(json_object_get(root, "clock_revision"));
    manifest->timeout_s = json_number_value(json_object_get(root, "timeout_s"));
    manifest->started = g_strdup(borrowed.started);
    manifest->config_path = g_strdup(borrowed.config_path);
    manifest->config = g_strdup(borrowed.config);
    manifest->cpu = g_strdup(borrowed.cpu);
    manifest->system = g_strdup(borrowed.system);
    const Client *client = client_named(json_string_value(json_object_get(root, "client")));
    manifest->client = client ? client : JAVA_CLIENT;
    assignors_from_json(manifest->assignors, json_object_get(root, "assignors"));
    manifest->current = current_from_json(json_object_get(root, "current"));
    json_t *demand = json_object_get(root, "demand");
    manifest->demand = demand ? demand_new() : NULL;
    return (!demand || demand_from_json(manifest->demand, demand, cause)) &&
           notes_from_json(manifest->inputs, json_object_get(root, "inputs"), cause) &&
           notes_from_json(manifest->unrepeatable, json_object_get(root, "unrepeatable"), cause) &&
           notes_from_json(manifest->settings, json_object_get(root, "settings"), cause) &&
           notes_from_json(manifest->shapes, json_object_get(root, "shapes"), cause) &&
           notes_from_json(manifest->externals, json_object_get(root, "externals"), cause) &&
           notes_from_json(manifest->versions, json_object_get(root, "versions"), cause) &&
           notes_from_json(manifest->failures, json_object_get(root, "failures"), cause) &&
           notes_from_json(manifest->skipped, json_object_get(root, "skipped"), cause);
}

static bool shard_from_json(Manifest *manifest, json_t *object)
{
    Shard *shard = &manifest->shard;
    return json_unpack(object, "{si si}", "index", &shard->index, "count", &shard->count) == 0 &&
           shard->index >= 1 && shard->index <= shard->count && shard->count <= MAX_SHARDS &&
           notes_from_json(manifest->digests, json_object_get(object, "digests"), NULL);
}

static bool parse_manifest(Manifest *manifest, const char *path, const char *text, GError **error)
{
    json_error_t cause;
    json_auto_t *root = json_parse_within(text, strlen(text), MAX_PARSED_BYTES, &cause);
    if (!root && cause.position == JSON_TOO_LARGE) {
        return fail_input(error, "%s holds too many values to be a manifest", path);
    }
    if (!root) {
        return fail_input(error, "%s:%d: %s", path, cause.line, cause.text);
    }
    json_int_t version = json_integer_value(json_object_get(root, "format_version"));
    if (version < 1) {
        return fail_input(error, "%s has no format_version, so assignbench did not write it", path);
    }
    if (version > RESULTS_FORMAT_VERSION) {
        return fail_input(error, "%s has format %lld, and this assignbench reads up to %d; upgrade",
                          path, (long long)version, RESULTS_FORMAT_VERSION);
    }
    json_t *shard = json_object_get(root, "shard");
    if (shard && !shard_from_json(manifest, shard)) {
        return fail_input(error, "%s: shard: expected an index from 1 to its count", path);
    }
    return manifest_from_json(manifest, root, &cause) ||
           fail_input(error, "%s: %s", path, cause.text);
}

Manifest *manifest_read_any(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, "manifest.json", NULL);
    if (output_folder_is_known(folder) && !g_file_test(path, G_FILE_TEST_EXISTS)) {
        (void)fail_input(error,
                         "%s has no manifest.json, so it holds no finished sweep; if one was "
                         "stopped there, run it again with --resume",
                         folder);
        return NULL;
    }
    g_autofree char *text = file_read_text(path, MAX_MANIFEST_BYTES, error);
    g_autoptr(Manifest) manifest = manifest_empty();
    return text && parse_manifest(manifest, path, text, error) ? g_steal_pointer(&manifest) : NULL;
}

Manifest *manifest_read(const char *folder, GError **error)
{
    g_autoptr(Manifest) manifest = manifest_read_any(folder, error);
    if (manifest && manifest->shard.count > 0) {
        (void)fail_input(error, "%s is only shard %d/%d; join the shards with assignbench merge",
                         folder, manifest->shard.index, manifest->shard.count);
        return NULL;
    }
    return g_steal_pointer(&manifest);
}
