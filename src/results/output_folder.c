#include "results/output_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <unistd.h>

#include "io/files.h"
#include "io/text.h"

#define HOME ".assignbench"
#define LOCK HOME "/lock"
#define LEDGER "written"
#define NEXT_LEDGER "written-next"
/* Giving the stage this name is the moment of publication: whoever finds it finishes the move. */
#define READY "ready"
/* Readers open this first. It goes first and comes last, so a mixture never looks whole. */
#define SEAL "manifest.json"
/* Stands for the digest of a file that is ours, but was published without one. */
#define NO_DIGEST ""

bool output_folder_is_known(const char *folder)
{
    g_autofree char *home = g_build_filename(folder, HOME, NULL);
    return file_kind(home) == FILE_FOLDER;
}

static char *first_free_name(const char *prefix)
{
    char *name = NULL;
    for (int copy = 1; !name || file_kind(name) != FILE_ABSENT; copy++) {
        g_free(name);
        name = g_strdup_printf("%skept-%d", prefix, copy);
    }
    return name;
}

static bool set_aside(const char *path, const char *reason, GError **error)
{
    g_autofree char *prefix = g_strconcat(path, ".", NULL);
    g_autofree char *aside = first_free_name(prefix);
    if (!file_move(path, aside, error)) {
        return false;
    }
    text_print(stderr, "assignbench: %s %s, so it is kept as %s\n", path, reason, aside);
    return true;
}

/* The first of the file's subfolders that is a link, or NULL. */
static char *find_link_above(const OutputFolder *output, const char *file)
{
    for (const char *slash = strchr(file, '/'); slash; slash = strchr(slash + 1, '/')) {
        g_autofree char *subfolder = g_strndup(file, slash - file);
        g_autofree char *path = g_build_filename(output->folder, subfolder, NULL);
        if (file_kind(path) == FILE_SPECIAL) {
            return g_steal_pointer(&path);
        }
    }
    return NULL;
}

/* Afterwards the file's subfolders exist, and none of them is a link. */
static bool make_subfolders(const OutputFolder *output, const char *file, GError **error)
{
    g_autofree char *link = find_link_above(output, file);
    g_autofree char *path = g_build_filename(output->folder, file, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    return (!link || set_aside(link, "is a link where a folder has to go", error)) &&
           file_make_folder(parent, error);
}

/* We put no links in the hidden folder, so any that is there came with a copy of the results. */
static bool drop_link(const char *path, GError **error)
{
    if (file_kind(path) != FILE_SPECIAL) {
        return true;
    }
    text_print(stderr, "assignbench: removing the link %s; what it leads to is left alone\n", path);
    return file_remove_tree(path, error);
}

static bool drop_links_at_home(const OutputFolder *output, GError **error)
{
    g_autoptr(GPtrArray) files = file_list_tree(output->home);
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *path = g_build_filename(output->home, files->pdata[i], NULL);
        if (!drop_link(path, error)) {
            return false;
        }
    }
    return true;
}

/* The kernel drops the lock however the process ends, and NFS honours it. */
static bool take_lock(OutputFolder *output, GError **error)
{
    g_autofree char *path = g_build_filename(output->folder, LOCK, NULL);
    if (!make_subfolders(output, LOCK, error) || !drop_link(path, error)) {
        return false;
    }
    output->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (output->lock < 0) {
        return file_fail_to_write(path, error);
    }
    if (fcntl(output->lock, F_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0) {
        return true;
    }
    return errno == EAGAIN || errno == EACCES
               ? fail_input(error,
                            "%s is in use by another assignbench; wait for it, or give -o another "
                            "folder",
                            output->folder)
               : fail_unfinished(error, "cannot lock %s: %s", path, g_strerror(errno));
}

static GHashTable *ledger_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

/* A line is as sha256sum prints it, or a bare path in older ledgers. Passes over any line that
 * could lead out of the folder, or into the hidden one. */
static GHashTable *read_ledger(const OutputFolder *output, const char *name)
{
    GHashTable *files = ledger_new();
    g_autofree char *path = g_build_filename(output->home, name, NULL);
    g_autofree char *text = NULL;
    g_autoptr(GRegex) entry =
        g_regex_new("^(?:([0-9a-f]{64})  )?((?:\\w[\\w.-]*/)*\\w[\\w.-]*)\\r?$",
                    G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(entry, g_file_get_contents(path, &text, NULL, NULL) ? text : "", 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_hash_table_insert(files, g_match_info_fetch(match, 2), g_match_info_fetch(match, 1));
    }
    return files;
}

static bool write_ledger(const OutputFolder *output, const char *name, GHashTable *files,
                         GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(files), (GCompareFunc)strcmp);
    for (const GList *file = sorted; file; file = file->next) {
        const char *digest = g_hash_table_lookup(files, file->data);
        g_string_append_printf(text, "%s%s%s\n", digest, *digest ? "  " : "",
                               (const char *)file->data);
    }
    g_autofree char *path = g_build_filename(output->home, name, NULL);
    return file_write(path, text->str, error);
}

static bool move_between(const char *from, const char *to, const char *file, GError **error)
{
    g_autofree char *source = g_build_filename(from, file, NULL);
    g_autofree char *target = g_build_filename(to, file, NULL);
    return file_move(source, target, error);
}

/* Most such files are unchanged, so they share one subfolder and one line on stderr. */
static bool keep_unverified(OutputFolder *output, const char *file, GError **error)
{
    if (!output->unverified) {
        g_autofree char *prefix = g_build_filename(output->folder, "/", NULL);
        output->unverified = first_free_name(prefix);
        text_print(stderr,
                   "assignbench: nothing tells whether you changed the earlier files, so those "
                   "that are replaced are kept in %s\n",
                   output->unverified);
    }
    g_autofree char *subfolder = g_path_get_dirname(file);
    g_autofree char *path = g_build_filename(output->unverified, subfolder, NULL);
    return file_make_folder(path, error) &&
           move_between(output->folder, output->unverified, file, error);
}

/* Makes the file's name free to take, and keeps the file unless it is known to be ours and
 * unchanged. `successor` is the digest of the file that is about to be renamed over it, or NULL. */
static bool give_up(OutputFolder *output, const char *file, const char *successor, GError **error)
{
    g_autofree char *path = g_build_filename(output->folder, file, NULL);
    FileKind kind = file_kind(path);
    g_autofree char *digest = kind == FILE_PLAIN ? file_digest(path, NULL) : NULL;
    if (kind == FILE_ABSENT || (digest && g_strcmp0(digest, successor) == 0)) {
        return true;
    }
    const char *published = g_hash_table_lookup(output->ledger, file);
    if (!digest || (!published && !output->adopted)) {
        return set_aside(path, "is in the way of a new file", error);
    }
    if (output->input && file_is_same(path, output->input)) {
        return set_aside(path, "is this command's input", error);
    }
    if (!published || g_str_equal(published, NO_DIGEST)) {
        return keep_unverified(output, file, error);
    }
    return g_str_equal(digest, published)
               ? successor || file_remove_tree(path, error)
               : set_aside(path, "was changed after assignbench wrote it", error);
}

bool output_folder_withdraw(OutputFolder *output, const char *file, GError **error)
{
    return !g_hash_table_contains(output->ledger, file) || give_up(output, file, NULL, error);
}

/* Removes what the next ledger lacks, and any subfolder that this leaves without a purpose. */
static bool remove_stale(OutputFolder *output, GHashTable *next, const GPtrArray *arriving,
                         GError **error)
{
    g_autoptr(GList) files = g_hash_table_get_keys(output->ledger);
    for (const GList *file = files; file; file = file->next) {
        g_autofree char *link = find_link_above(output, file->data);
        if (link || g_hash_table_contains(next, file->data)) {
            continue;
        }
        if (!give_up(output, file->data, NULL, error)) {
            return false;
        }
        g_autofree char *subfolder = g_path_get_dirname(file->data);
        g_autofree char *path = g_build_filename(output->folder, subfolder, NULL);
        bool needed = false;
        for (guint i = 0; i < arriving->len && !needed; i++) {
            needed = g_str_has_prefix(arriving->pdata[i], subfolder);
        }
        if (!needed) {
            g_rmdir(path); /* Fails, as it should, while anything is there. */
        }
    }
    return true;
}

static bool move_in(OutputFolder *output, const char *ready, const char *file, GHashTable *next,
                    GError **error)
{
    return make_subfolders(output, file, error) &&
           give_up(output, file, g_hash_table_lookup(next, file), error) &&
           move_between(ready, output->folder, file, error);
}

/* Only renames and removes files, and can be repeated from any point. */
static bool move_into_place(OutputFolder *output, GError **error)
{
    g_autofree char *ready = g_build_filename(output->home, READY, NULL);
    g_autofree char *ledger = g_build_filename(output->home, LEDGER, NULL);
    g_autofree char *next_ledger = g_build_filename(output->home, NEXT_LEDGER, NULL);
    if (file_kind(ready) != FILE_FOLDER || file_kind(next_ledger) != FILE_PLAIN) {
        return file_remove_tree(ready, error);
    }
    g_autoptr(GHashTable) next = read_ledger(output, NEXT_LEDGER);
    g_autoptr(GPtrArray) files = file_list_tree(ready);
    bool sealed = g_ptr_array_find_with_equal_func(files, SEAL, g_str_equal, NULL);
    bool moved = (!sealed || output_folder_withdraw(output, SEAL, error)) &&
                 remove_stale(output, next, files, error);
    for (guint i = 0; moved && i < files->len; i++) {
        const char *file = files->pdata[i];
        moved =
            g_str_equal(file, SEAL) || *file == '.' || move_in(output, ready, file, next, error);
    }
    moved = moved && (!sealed || move_in(output, ready, SEAL, next, error));
    g_hash_table_unref(output->ledger);
    output->ledger = g_steal_pointer(&next);
    return moved && file_move(next_ledger, ledger, error) && file_remove_tree(ready, error);
}

OutputFolder *output_folder_open(const char *folder, OutputKind kind, GError **error)
{
    if (!*folder) {
        (void)fail_input(error, "--output: expected a folder");
        return NULL;
    }
    g_autoptr(OutputFolder) output = g_new(OutputFolder, 1);
    *output = (OutputFolder){.folder = g_strdup(folder),
                             .kind = kind,
                             .home = g_build_filename(folder, HOME, NULL),
                             .lock = -1};
    if (!file_make_folder(folder, error) || !take_lock(output, error) ||
        !drop_links_at_home(output, error)) {
        return NULL;
    }
    output->stage =
        g_build_filename(output->home, kind == OUTPUT_SWEEP ? "unfinished" : "draft", NULL);
    output->ledger = read_ledger(output, LEDGER);
    bool opened = move_into_place(output, error) && file_make_folder(output->stage, error) &&
                  (kind == OUTPUT_SWEEP || output_folder_clear(output, NULL, error));
    return opened ? g_steal_pointer(&output) : NULL;
}

void output_folder_free(OutputFolder *output)
{
    if (output->stage && output->kind == OUTPUT_SWEEP) {
        g_rmdir(output->stage);
    } else if (output->stage) {
        file_remove_tree(output->stage, NULL);
    }
    if (output->lock >= 0) {
        close(output->lock);
    }
    g_clear_pointer(&output->ledger, g_hash_table_unref);
    g_free(output->unverified);
    g_free(output->home);
    g_free(output->stage);
    g_free(output->folder);
    g_free(output);
}

void output_folder_adopt(OutputFolder *output, const char *const *files)
{
    output->adopted = true;
    for (; *files; files++) {
        g_hash_table_insert(output->ledger, g_strdup(*files), g_strdup(NO_DIGEST));
    }
}

bool output_folder_clear(const OutputFolder *output, const char *const *kept, GError **error)
{
    g_autoptr(GDir) dir = g_dir_open(output->stage, 0, NULL);
    for (const char *name = NULL; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(output->stage, name, NULL);
        if (!(kept && g_strv_contains(kept, name)) && !file_remove_tree(path, error)) {
            return false;
        }
    }
    return true;
}

/* All that can fail for want of space. */
static bool prepare(const OutputFolder *output, GError **error)
{
    g_autoptr(GPtrArray) files = file_list_tree(output->stage);
    g_autoptr(GHashTable) next = ledger_new();
    g_autoptr(GList) earlier = g_hash_table_get_keys(output->ledger);
    for (const GList *file = earlier; file && output->kind == OUTPUT_REPORT; file = file->next) {
        if (!g_str_has_prefix(file->data, "charts/")) {
            g_hash_table_insert(next, g_strdup(file->data),
                                g_strdup(g_hash_table_lookup(output->ledger, file->data)));
        }
    }
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *path = g_build_filename(output->stage, files->pdata[i], NULL);
        char *digest =
            make_subfolders(output, files->pdata[i], error) ? file_digest(path, error) : NULL;
        if (!digest) {
            return false;
        }
        g_hash_table_insert(next, g_strdup(files->pdata[i]), digest);
    }
    return write_ledger(output, NEXT_LEDGER, next, error);
}

bool output_folder_publish(OutputFolder *output, GError **error)
{
    if (!prepare(output, error)) {
        return false;
    }
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    g_autofree char *ready = g_build_filename(output->home, READY, NULL);
    bool published = file_move(output->stage, ready, error) && move_into_place(output, error);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return published;
}
