/* Numbers and lists as a reader wants them. */
#ifndef IO_WORDS_H
#define IO_WORDS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    UNIT_NUMBER,
    UNIT_COUNT, /* Ticks fall on whole numbers. */
    UNIT_NANOSECONDS,
    UNIT_BYTES,
} Unit;

/* Returned by value, so that `amount(x, unit).text` can be an argument of printf. */
typedef struct {
    char text[64];
} Amount;

/* About three figures: "1.25", "12,400", "3.1 ms", or a dash for NaN. Zeros after the point are
 * kept where the value was rounded, so "1" is exactly 1 and "1.00" is not. */
Amount amount(double value, Unit unit);

/* A count with its noun: "1 run", "12,400 runs". */
Amount amount_of(double count, const char *noun);

/* The same without a unit, and likewise a whole number. */
Amount amount_plain(double value);
Amount amount_whole(int64_t value);

/* 587 is 590. Below 100 it is the nearest whole number. */
double round_to_two_figures(double value);

/* A share of 0.857 is "86%". */
Amount amount_percent(double share);

/* A multiple: "1.5×". */
Amount amount_times(double multiple);

/* A wait, roughly: "0.4 s", "95 s", "7.3 min", "3.5 h", "12 days". */
Amount amount_duration(double seconds);

/* A tick's value, in full. */
Amount amount_exact(double value, Unit unit);

/* "a", "a and b", "a, b and c"; past `limit` names, "a, b and 3 others". */
char *words_list(const GPtrArray *names, guint limit);

/* An empty list that owns its texts, and a way to print one more onto it. */
GPtrArray *words_new(void);
#define words_add(names, ...) g_ptr_array_add(names, g_strdup_printf(__VA_ARGS__))

/* Appends words_list() of them, cut short after a few. */
void words_append(GString *text, const GPtrArray *names);

/* One printable line of at most `columns` characters. A longer one loses its middle, since long
 * names tend to differ at one end or the other. */
char *words_shorten(const char *text, int columns);

#endif
