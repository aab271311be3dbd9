/* Reading users' files, and writing files that are either whole or absent. */
#ifndef IO_FILES_H
#define IO_FILES_H

#include <stdio.h>

#include "io/fault.h"

/* A text file as UTF-8 without a BOM, from UTF-8 or from UTF-16 with a BOM; "-" is stdin.
 * NULL, with FAULT_INPUT, if it is unreadable, is not text or has more than `limit` bytes. */
char *file_read_text(const char *path, size_t limit, GError **error);

/* The same, but bytes that are not UTF-8 are replaced. It suits a file whose keys are all ASCII. */
char *file_read_any_text(const char *path, size_t limit, GError **error);

/* The steps of file_read_text(), for a reader that must see a file's start first. The second
 * appends until the stream ends or there are over `limit` bytes. */
FILE *file_open_input(const char *path, GError **error);
bool file_read_more(FILE *stream, const char *path, size_t limit, GString *bytes, GError **error);
void file_close_input(FILE *stream);
char *file_decode(const char *path, const GString *bytes, size_t limit, GError **error);

/* SHA-256, in hexadecimal. NULL, with FAULT_INPUT, if the file is unreadable. */
char *file_digest(const char *path, GError **error);

/* Whether both exist and are one file or folder, by whatever names. */
bool file_is_same(const char *path, const char *other);

typedef enum {
    FILE_ABSENT,
    FILE_PLAIN,
    FILE_FOLDER,
    FILE_SPECIAL, /* A symbolic link, a pipe, a socket or a device. */
} FileKind;

/* What has this name. If it is a link, the link is not followed. */
FileKind file_kind(const char *path);

/* Writes a file by its path from a folder, and makes any subfolder in that path. */
bool file_write_below(const char *folder, const char *name, const char *text, GError **error);

/* A file's name, less its ending, for a name that may hold anything. It is added to the set
 * `taken`, and differs from all that are there even on a file system that ignores letter case. */
char *file_unique_stem(const char *name, GHashTable *taken);

/* The paths, from the folder, of all the files under it; none if it is absent. A link is
 * listed, and not followed. */
GPtrArray *file_list_tree(const char *folder);

/* These report a failure as FAULT_UNFINISHED, with the path and the cause. */
bool file_write(const char *path, const char *contents, GError **error);
bool file_make_folder(const char *path, GError **error);
bool file_move(const char *from, const char *to, GError **error);
bool file_copy(const char *from, const char *to, GError **error);
bool file_remove_tree(const char *path, GError **error);   /* It need not exist. */
bool file_fail_to_write(const char *path, GError **error); /* The cause is errno. */

/* If the file has other names (hard links), gives this name a copy of its own to write to. */
bool file_unshare(const char *path, GError **error);

/* Sees the stream onto the disk, closes and clears it, and only then gives its file the name. */
bool file_close_as(FILE **stream, const char *path, const char *final_path, GError **error);

/* A file written under a temporary name. Freed before it is committed, it leaves no trace. */
typedef struct {
    FILE *stream;
    char *path;
    char *temporary_path;
} PendingFile;

PendingFile *pending_file_open(const char *path, GError **error);
bool pending_file_write(PendingFile *file, const GString *text, GError **error);
bool pending_file_commit(PendingFile *file, GError **error);
void pending_file_free(PendingFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PendingFile, pending_file_free)

#endif
