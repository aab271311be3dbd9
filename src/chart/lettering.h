/* How much room text takes in a picture. All lengths are in pixels. */
#ifndef CHART_LETTERING_H
#define CHART_LETTERING_H

#include <glib.h>
#include <stdbool.h>

#define COLOUR_INK "#1F2933"
#define COLOUR_MUTED "#5B6673"
#define COLOUR_ALERT "#B42318"

typedef struct {
    const char *align; /* "left", "center" or "right". */
    double size;
    const char *colour;
    bool bold;
    bool upright; /* Reads from the bottom up. */
} Lettering;

extern const Lettering TICK_LETTERING;

/* An estimate that holds for Arial, and for the wider DejaVu Sans that stands in for it. */
double lettering_width(Lettering lettering, const char *text);
double lettering_line_height(Lettering lettering);

/* One printable line that fits in `room`. */
char *lettering_shorten(Lettering lettering, const char *text, double room);

/* The text's lines; none if it is empty. A long word, or the last line, may exceed `room`. */
GStrv lettering_wrap(Lettering lettering, const char *text, double room, int max_lines);

/* The height of those lines. */
double lettering_height(Lettering lettering, const char *text, double room, int max_lines);

/* Whether all of those lines fit in `room`. */
bool lettering_fits(Lettering lettering, const char *text, double room, int max_lines);

#endif
