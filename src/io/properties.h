/* The lines of a .properties file. */
#ifndef IO_PROPERTIES_H
#define IO_PROPERTIES_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    int line;
    char *name;
    char *value; /* Java's escapes have been read. It may be a secret. */
} Property;

/* An empty array that owns its Properties, and a way to append a copy of one. */
GArray *properties_new(void);
void properties_add(GArray *properties, int line, const char *name, const char *value);

/* Every line but the blank ones and the comments, in order. One that is a single word has the name
 * "", since the word may be a stray secret. */
GArray *properties_parse(const char *text);

/* Whether the name has the form of a real one, and so is safe to print. */
bool property_name_is_plain(const char *name);

#endif
