/* Users' text on its way to a terminal or into a message. */
#ifndef IO_TEXT_H
#define IO_TEXT_H

#include <glib.h>
#include <stdio.h>

/* A copy in which control characters, other than newlines, and invalid UTF-8 are harmless. */
char *text_printable(const char *text);

/* The same with a space for each newline. */
char *text_on_one_line(const char *text);

/* As fprintf(), with the whole result made printable. */
void text_print(FILE *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The start of any bytes, in quotes, on one printable line. */
char *text_excerpt(const char *bytes, size_t length);

/* The bytes of the UTF-8 byte order mark that the text starts with, or 0. */
size_t text_bom_length(const char *text, size_t length);

/* What follows the last newline, which is all of it if there is none. */
const char *text_last_line(const char *text);

/* The terminal columns that valid UTF-8 takes. */
int text_width(const char *text);

/* What to append to a message about an unknown word: `did you mean "seeds"?` for a near miss, or
 * else `expected one of: a, b, c`. The choices end in NULL. */
char *text_hint(const char *word, const char *const *choices);

/* A printed number with commas between its thousands: "-12,400.5". */
char *text_group_thousands(const char *number);

/* Wraps `text` after `label`, and indents the further lines to match. */
void text_print_wrapped(FILE *out, const char *label, const char *text);

/* In double quotes and in ASCII, a name is plain text to YAML and to a terminal alike. */
void text_append_yaml_quoted(GString *yaml, const char *name);

/* "" for 1, else "s". */
const char *text_plural(double count);

#endif
