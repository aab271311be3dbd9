/* The comments of a config that is to be written, by the key that each is about. */
#ifndef CONFIG_CONFIG_COMMENTS_H
#define CONFIG_CONFIG_COMMENTS_H

#include <glib.h>
#include <stdbool.h>

/* A place in a config: a top-level key; a shape; a key of a shape; or one topic under such a key.
 * The parts that do not apply are NULL, and all three are NULL for the top of the file. */
typedef struct {
    const char *shape;
    const char *key;
    const char *topic;
} ConfigPlace;

typedef struct ConfigComments ConfigComments;

ConfigComments *config_comments_new(void);
void config_comments_free(ConfigComments *comments);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ConfigComments, config_comments_free)

/* Adds a comment above a place. It is written even if the key is not, so it can ask the user for a
 * value. A newline starts another line. Users' names must go through text_append_yaml_quoted(). */
void config_comment_above(ConfigComments *comments, ConfigPlace place, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* The same for a comment at the end of the place's first line. */
void config_comment_beside(ConfigComments *comments, ConfigPlace place, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* NULL if the place has no such comment, or if `comments` is NULL. */
const char *config_comments_find(const ConfigComments *comments, ConfigPlace place, bool above);

#endif
