#include "plot/assignor_style.h"

#include "protocol/descriptor.h"

/* Numbers texts from 0, in the order in which they are first seen. */
static int number_of(GHashTable *seen, const char *text)
{
    if (!g_hash_table_contains(seen, text)) {
        g_hash_table_insert(seen, g_strdup(text), GUINT_TO_POINTER(g_hash_table_size(seen)));
    }
    return GPOINTER_TO_INT(g_hash_table_lookup(seen, text));
}

/* The built-ins bring their colours: Okabe and Ito's, which stay apart under the common kinds of
 * colour blindness, with a dark violet for their second orange. They take the markers in turn,
 * and the second round starts further on, so that like colours have unlike markers. */
static Style style_of_algorithm(const Descriptor *descriptor, GHashTable *unknown)
{
    const BuiltIn *namesake = descriptor->namesake;
    for (int i = 0; namesake && namesake->colour && ab_assignors()[i]; i++) {
        if (ab_assignors()[i] == &namesake->assignor) {
            return (Style){.colour = namesake->colour,
                           .marker = marker_in_turn(i + 3 * (i / (MARKER_COUNT - 1)))};
        }
    }
    return style_in_turn(number_of(unknown, descriptor->algorithm));
}

Style *styles_of_assignors(const GPtrArray *names)
{
    g_autoptr(GHashTable) unknown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) programs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Style *styles = g_new(Style, names->len);
    bool one_algorithm = true;
    for (guint i = 0; i < names->len; i++) {
        const Descriptor *descriptor = descriptor_of(names->pdata[i]);
        one_algorithm &= descriptor->algorithm == descriptor_of(names->pdata[0])->algorithm;
        styles[i] = style_of_algorithm(descriptor, unknown);
        if (descriptor->program) {
            int number = number_of(programs, descriptor->program);
            styles[i].variant = 1 + number;
            /* Dashes alone cannot be told apart where lines are short or coincide. */
            styles[i].marker = (styles[i].marker - 1 + 2 * number) % (MARKER_COUNT - 1) + 1;
        }
    }
    for (guint i = 0; one_algorithm && names->len > 1 && i < names->len; i++) {
        styles[i].colour = style_in_turn((int)i).colour;
    }
    return styles;
}
