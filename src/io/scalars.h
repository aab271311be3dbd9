/* Numbers and words that a user typed. On bad text each reader returns false with a FAULT_INPUT
 * that says what was expected; the caller adds where the text stood. */
#ifndef IO_SCALARS_H
#define IO_SCALARS_H

#include <stdint.h>

#include "io/fault.h"

bool scalar_whole(const char *text, int64_t min, int64_t max, int64_t *number, GError **error);
bool scalar_number(const char *text, double min, double max, double *number, GError **error);
bool scalar_positive(const char *text, double max, double *number, GError **error);

/* Reads a positive number from text that ends in a percent sign. */
bool scalar_percent(const char *text, double max, double *percent, GError **error);

/* Finds a word among choices that end in NULL, in any letter case, with _ or - alike. */
bool scalar_choice(const char *text, const char *noun, const char *const *choices, int *chosen,
                   GError **error);

/* Splits "join:2" at its first colon. Returns the part before, and points `argument` at what
 * follows, or sets it to NULL. */
char *scalar_split_argument(const char *text, const char **argument);

/* "14:30", as minutes after midnight. */
bool scalar_time_of_day(const char *text, int32_t *minute, GError **error);

#endif
