#include "config/config_comments.h"

struct ConfigComments {
    GHashTable *above; /* GStrings, by place_name(). */
    GHashTable *beside;
};

static void free_string(void *string)
{
    g_string_free(string, TRUE);
}

ConfigComments *config_comments_new(void)
{
    ConfigComments *comments = g_new(ConfigComments, 1);
    comments->above = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_string);
    comments->beside = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_string);
    return comments;
}

void config_comments_free(ConfigComments *comments)
{
    g_hash_table_unref(comments->above);
    g_hash_table_unref(comments->beside);
    g_free(comments);
}

static char *place_name(ConfigPlace place)
{
    return g_strdup_printf("%s\n%c%s\n%c%s", place.key ? place.key : "", place.shape ? '+' : '-',
                           place.shape ? place.shape : "", place.topic ? '+' : '-',
                           place.topic ? place.topic : "");
}

G_GNUC_PRINTF(4, 0)
static void add_comment(GHashTable *table, ConfigPlace place, char separator, const char *format,
                        va_list arguments)
{
    g_autofree char *name = place_name(place);
    GString *text = g_hash_table_lookup(table, name);
    if (text) {
        g_string_append_c(text, separator);
    } else {
        text = g_string_new(NULL);
        g_hash_table_insert(table, g_steal_pointer(&name), text);
    }
    g_string_append_vprintf(text, format, arguments);
}

void config_comment_above(ConfigComments *comments, ConfigPlace place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_comment(comments->above, place, '\n', format, arguments);
    va_end(arguments);
}

void config_comment_beside(ConfigComments *comments, ConfigPlace place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_comment(comments->beside, place, ' ', format, arguments);
    va_end(arguments);
}

const char *config_comments_find(const ConfigComments *comments, ConfigPlace place, bool above)
{
    if (!comments) {
        return NULL;
    }
    g_autofree char *name = place_name(place);
    const GString *text = g_hash_table_lookup(above ? comments->above : comments->beside, name);
    return text ? text->str : NULL;
}
