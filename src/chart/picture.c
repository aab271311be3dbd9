#include "chart/picture.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "chart/preamble.h"

enum {
    TAIL_BYTES = 16,
    PNG_HEADER_BYTES = 33, /* The signature and the IHDR chunk. */
};

const char *const PICTURE_FORMATS[] = {"svg", "png", "pdf", NULL};

bool picture_is_whole(const char *path, const char *format)
{
    const char *trailer = g_str_equal(format, "svg")   ? "</svg>"
                          : g_str_equal(format, "png") ? "IEND"
                                                       : "%%EOF";
    char tail[TAIL_BYTES + 1] = {0};
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return false;
    }
    size_t length = fseek(file, -TAIL_BYTES, SEEK_END) == 0 ? fread(tail, 1, TAIL_BYTES, file) : 0;
    fclose(file);
    for (size_t i = 0; i < length; i++) {
        if (g_str_has_prefix(tail + i, trailer)) {
            return true;
        }
    }
    return false;
}

static void size_svg(GString *svg, PaperSize paper)
{
    g_autofree char *in_pixels =
        g_strdup_printf("width=\"%ld\" height=\"%ld\"", lround(paper.width / 25.4 * 96),
                        lround(paper.height / 25.4 * 96));
    g_autofree char *on_paper =
        g_strdup_printf("width=\"%gmm\" height=\"%gmm\"", paper.width, paper.height);
    g_string_replace(svg, in_pixels, on_paper, 1);
}

/* A pHYs chunk of 11,811 pixels a metre each way, with its checksum. */
static void size_png(GString *png)
{
    G_STATIC_ASSERT(PRINT_DPI == 300);
    static const char CHUNK[] = "\0\0\0\x09pHYs\0\0\x2e\x23\0\0\x2e\x23\x01\x78\xa5\x3f\x76";
    if (png->len > PNG_HEADER_BYTES) {
        g_string_insert_len(png, PNG_HEADER_BYTES, CHUNK, sizeof CHUNK - 1);
    }
}

bool picture_set_size(const char *path, const char *format, PaperSize paper, GError **error)
{
    if (paper.width == 0 || g_str_equal(format, "pdf")) {
        return true;
    }
    g_autofree char *bytes = NULL;
    gsize length = 0;
    g_autoptr(GError) cause = NULL;
    if (g_file_get_contents(path, &bytes, &length, &cause)) {
        g_autoptr(GString) picture = g_string_new_len(bytes, (gssize)length);
        if (g_str_equal(format, "svg")) {
            size_svg(picture, paper);
        } else {
            size_png(picture);
        }
        g_file_set_contents(path, picture->str, (gssize)picture->len, &cause);
    }
    return !cause || fail_unfinished(error, "cannot write %s: %s", path, cause->message);
}
