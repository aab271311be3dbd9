#include "support/fake_build.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "protocol/request.h"

enum {
    BALLAST_BYTES = 100 << 20,
};

typedef struct {
    const char *flaw;
    long life; /* How many processes with this flaw there have been. */
    int64_t calls_made;
    char *ballast;
} Build;

/* Returns the file's new size. */
static long append(const char *path, const char *text)
{
    FILE *file = fopen(path, "ae");
    g_assert(file);
    fputs(text, file);
    long size = ftell(file);
    fclose(file);
    return size;
}

static bool shows(const Build *build, const char *flaw, const Request *request)
{
    return strcmp(build->flaw, flaw) == 0 && request->group.member_count == 3;
}

/* Round the members, from the one whose id hashes highest. */
static void deal(const Build *build, const Request *request, int32_t *owner)
{
    const AbGroup *group = &request->group;
    guint flip = shows(build, "other-ties", request) ? G_MAXUINT : 0;
    int32_t first = 0;
    for (int32_t m = 1; m < group->member_count; m++) {
        if ((g_str_hash(group->members[m].id) ^ flip) >
            (g_str_hash(group->members[first].id) ^ flip)) {
            first = m;
        }
    }
    if (shows(build, "random", request)) {
        first = (int32_t)(build->calls_made % 3);
    }
    int32_t seats = group->member_count + shows(build, "lopsided", request);
    for (int32_t p = 0; p < group->partition_count; p++) {
        owner[p] = (first + p % seats) % group->member_count;
    }
}

static int64_t made_up_time(const Build *build, const Request *request, int32_t turn)
{
    const struct {
        const char *flaw;
        int64_t micros;
    } TIMES[] = {{"slow", 120},
                 {"slightly-slow", 104},
                 {"fast", 70},
                 {"silent", 0},
                 {"erratic", build->life % 2 ? 130 : 80},
                 {"spiky", build->calls_made % 4 == 3 ? 1000 : 100},
                 {"slow-on-7", request->group.partition_count == 7 ? 4000 : 100},
                 {"slow-first", turn == 0 ? 5000 : 100},
                 {"slow-last", turn == request->repeat - 1 ? 5000 : 100},
                 {"jit", build->calls_made < 30    ? 2000
                         : build->calls_made < 120 ? 400
                                                   : 100}};
    int64_t members = request->group.member_count;
    if (g_str_has_prefix(build->flaw, "linear")) {
        return 10000 * members + (g_str_has_suffix(build->flaw, "fixed") ? 1000000 : 0);
    }
    if (g_str_equal(build->flaw, "quadratic")) {
        return 2500 * members * members;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(TIMES); i++) {
        if (shows(build, TIMES[i].flaw, request)) {
            return 1000 * TIMES[i].micros;
        }
    }
    return 100000;
}

static void answer(Build *build, const char *line)
{
    g_autoptr(Request) request = request_parse(line, strlen(line), NULL);
    bool timed = request->repeat > 1;
    if (timed) {
        g_autofree char *entry =
            g_strdup_printf("%s %d %u\n", build->flaw, getpid(), g_str_hash(line));
        append("calls", entry);
    }
    if (shows(build, "crash", request) || (timed && shows(build, "tire", request))) {
        _exit(EXIT_FAILURE);
    }
    if (shows(build, "hang", request) ||
        (shows(build, "hang-on-5", request) && request->group.partition_count == 5)) {
        pause();
    }
    g_autofree int32_t *owner = g_new(int32_t, request->group.partition_count);
    g_autofree int64_t *nanos = g_new(int64_t, request->repeat);
    g_autofree int64_t *bytes = g_new(int64_t, request->repeat);
    deal(build, request, owner);
    for (int32_t i = 0; i < request->repeat; i++, build->calls_made++) {
        nanos[i] = made_up_time(build, request, i);
        bytes[i] = shows(build, "wasteful", request) ? 2000 : 1000;
    }
    bool is_hog = g_str_equal(build->flaw, "hog");
    if (is_hog && !build->ballast) {
        build->ballast = memset(g_malloc(BALLAST_BYTES), 1, BALLAST_BYTES);
    }
    Measurements measured = {request->repeat, nanos, is_hog ? NULL : bytes, "fake 1.2.3", NULL};
    g_autofree char *text = answer_assignment(&request->group, owner, measured);
    puts(text);
    fflush(stdout);
}

void fake_build_serve(const char *flaw)
{
    Build build = {flaw, .life = append(flaw, ".")};
    char *line = NULL;
    size_t room = 0;
    while (getline(&line, &room, stdin) > 0) {
        answer(&build, line);
    }
    _exit(EXIT_SUCCESS);
}
