#include "io/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/text.h"

FILE *file_open_input(const char *path, GError **error)
{
    FILE *stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "rbe");
    if (!stream) {
        (void)fail_input(error, "cannot read %s: %s", path, g_strerror(errno));
    }
    return stream;
}

void file_close_input(FILE *stream)
{
    if (stream && stream != stdin) {
        fclose(stream);
    }
}

bool file_read_more(FILE *stream, const char *path, size_t limit, GString *bytes, GError **error)
{
    char chunk[16384];
    size_t length = 0;
    while (bytes->len <= limit && (length = fread(chunk, 1, sizeof chunk, stream)) > 0) {
        g_string_append_len(bytes, chunk, (gssize)length);
    }
    return !ferror(stream) || fail_input(error, "cannot read %s: %s", path, g_strerror(errno));
}

static int line_at(const char *text, const char *position)
{
    int line = 1;
    for (const char *at = text; at < position; at++) {
        line += *at == '\n';
    }
    return line;
}

static char *decode(const char *path, const GString *bytes, size_t limit, bool replaces,
                    GError **error)
{
    if (bytes->len > limit) {
        (void)fail_input(error, "%s is over the limit of %zu MiB", path, limit >> 20);
        return NULL;
    }
    bool utf16 =
        g_str_has_prefix(bytes->str, "\xff\xfe") || g_str_has_prefix(bytes->str, "\xfe\xff");
    if (replaces && !utf16) {
        return g_utf8_make_valid(bytes->str + text_bom_length(bytes->str, bytes->len), -1);
    }
    gsize read = 0;
    gsize written = 0;
    g_autofree char *text = g_convert(bytes->str, (gssize)bytes->len, "UTF-8",
                                      utf16 ? "UTF-16" : "UTF-8", &read, &written, NULL);
    if (!text || read < bytes->len || strlen(text) < written) {
        const char *fault = text ? bytes->str + strlen(bytes->str) : bytes->str + read;
        (void)fail_input(error, "%s:%d: this is not UTF-8 text; save the file as UTF-8", path,
                         line_at(bytes->str, fault));
        return NULL;
    }
    return g_strdup(text + text_bom_length(text, written));
}

char *file_decode(const char *path, const GString *bytes, size_t limit, GError **error)
{
    return decode(path, bytes, limit, false, error);
}

static char *read_text(const char *path, size_t limit, bool replaces, GError **error)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    FILE *stream = file_open_input(path, error);
    bool read = stream && file_read_more(stream, path, limit, bytes, error);
    file_close_input(stream);
    return read ? decode(path, bytes, limit, replaces, error) : NULL;
}

char *file_read_text(const char *path, size_t limit, GError **error)
{
    return read_text(path, limit, false, error);
}

char *file_read_any_text(const char *path, size_t limit, GError **error)
{
    return read_text(path, limit, true, error);
}

char *file_digest(const char *path, GError **error)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    FILE *stream = fopen(path, "rbe");
    guchar chunk[16384];
    for (size_t length = 0; stream && (length = fread(chunk, 1, sizeof chunk, stream)) > 0;) {
        g_checksum_update(checksum, chunk, (gssize)length);
    }
    bool read = (stream && !ferror(stream)) ||
                fail_input(error, "cannot read %s: %s", path, g_strerror(errno));
    g_clear_pointer(&stream, fclose);
    return read ? g_strdup(g_checksum_get_string(checksum)) : NULL;
}

bool file_is_same(const char *path, const char *other)
{
    struct stat a;
    struct stat b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

FileKind file_kind(const char *path)
{
    struct stat status;
    return lstat(path, &status) != 0 ? FILE_ABSENT
           : S_ISREG(status.st_mode) ? FILE_PLAIN
           : S_ISDIR(status.st_mode) ? FILE_FOLDER
                                     : FILE_SPECIAL;
}

bool file_fail_to_write(const char *path, GError **error)
{
    return fail_unfinished(error, "cannot write %s: %s", path, g_strerror(errno));
}

bool file_write(const char *path, const char *contents, GError **error)
{
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents(path, contents, -1, &cause) ||
           fail_unfinished(error, "cannot write %s: %s", path, cause->message);
}

bool file_move(const char *from, const char *to, GError **error)
{
    return g_rename(from, to) == 0 || file_fail_to_write(to, error);
}

bool file_copy(const char *from, const char *to, GError **error)
{
    g_autoptr(GFile) source = g_file_new_for_path(from);
    g_autoptr(GFile) target = g_file_new_for_path(to);
    g_autoptr(GError) cause = NULL;
    return g_file_copy(source, target, G_FILE_COPY_TARGET_DEFAULT_PERMS, NULL, NULL, NULL,
                       &cause) ||
           fail_unfinished(error, "cannot write %s: %s", to, cause->message);
}

bool file_close_as(FILE **stream, const char *path, const char *final_path, GError **error)
{
    return fflush(*stream) == 0 && fsync(fileno(*stream)) == 0 &&
                   fclose(g_steal_pointer(stream)) == 0
               ? file_move(path, final_path, error)
               : file_fail_to_write(final_path, error);
}

bool file_unshare(const char *path, GError **error)
{
    struct stat status;
    if (lstat(path, &status) != 0 || status.st_nlink == 1) {
        return true;
    }
    g_autofree char *copy = g_strconcat(path, ".copy", NULL);
    return file_remove_tree(copy, error) && file_copy(path, copy, error) &&
           file_move(copy, path, error);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *walk)
{
    return remove(path);
}

bool file_remove_tree(const char *path, GError **error)
{
    const int open_folders = 4;
    return nftw(path, remove_entry, open_folders, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT ||
           fail_unfinished(error, "cannot remove %s: %s", path, g_strerror(errno));
}

GPtrArray *file_list_tree(const char *folder)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (file_kind(path) != FILE_FOLDER) {
            g_ptr_array_add(files, g_strdup(name));
            continue;
        }
        g_autoptr(GPtrArray) inner = file_list_tree(path);
        for (guint i = 0; i < inner->len; i++) {
            g_ptr_array_add(files, g_build_filename(name, inner->pdata[i], NULL));
        }
    }
    return files;
}

bool file_make_folder(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, 0777) == 0 || file_fail_to_write(path, error);
}

PendingFile *pending_file_open(const char *path, GError **error)
{
    g_autofree char *temporary_path = g_strconcat(path, ".XXXXXX.partial", NULL);
    int descriptor = g_mkstemp_full(temporary_path, O_WRONLY | O_CLOEXEC, 0666);
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!stream) {
        file_fail_to_write(path, error);
        return NULL;
    }
    PendingFile *file = g_new(PendingFile, 1);
    *file = (PendingFile){stream, g_strdup(path), g_steal_pointer(&temporary_path)};
    return file;
}

bool pending_file_write(PendingFile *file, const GString *text, GError **error)
{
    return fwrite(text->str, 1, text->len, file->stream) == text->len ||
           file_fail_to_write(file->path, error);
}

bool pending_file_commit(PendingFile *file, GError **error)
{
    if (!file_close_as(&file->stream, file->temporary_path, file->path, error)) {
        return false;
    }
    g_clear_pointer(&file->temporary_path, g_free);
    return true;
}

void pending_file_free(PendingFile *file)
{
    if (file->stream) {
        fclose(file->stream);
    }
    if (file->temporary_path) {
        g_unlink(file->temporary_path);
    }
    g_free(file->temporary_path);
    g_free(file->path);
    g_free(file);
}

char *file_unique_stem(const char *name, GHashTable *taken)
{
    enum {
        LONGEST_STEM = 100,
    };
    g_autofree char *safe = g_strndup(name, LONGEST_STEM);
    g_strcanon(safe, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-", '_');
    const char *lead = g_ascii_isalnum(*safe) || *safe == '_' ? "" : "_";
    char *stem = g_strconcat(lead, safe, NULL);
    for (int n = 2; !g_hash_table_add(taken, g_ascii_strdown(stem, -1)); n++) {
        g_free(stem);
        stem = g_strdup_printf("%s%s-%d", lead, safe, n);
    }
    return stem;
}

bool file_write_below(const char *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    return file_make_folder(parent, error) && file_write(path, text, error);
}
