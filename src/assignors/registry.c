#include "assignors/registry.h"

#include <string.h>
#include <strings.h>

/* One row for each built-in, in the order of the reports. Each names the BuiltIn of its file. */
#define EACH_FOR_CONSUMERS(ROW)                                                                    \
    ROW(AB_RANGE)                                                                                  \
    ROW(AB_ROUNDROBIN)                                                                             \
    ROW(AB_STICKY)                                                                                 \
    ROW(AB_COOPERATIVE_STICKY)                                                                     \
    ROW(AB_UNIFORM)                                                                                \
    ROW(AB_SERVER_RANGE)                                                                           \
    ROW(AB_OPTIMAL)                                                                                \
    ROW(AB_EVEN)                                                                                   \
    ROW(AB_WEIGHTED)                                                                               \
    ROW(AB_WEIGHTED_COPARTITIONED)
#define EACH_BUILT_IN(ROW) EACH_FOR_CONSUMERS(ROW) ROW(AB_STREAMS_STICKY)

#define DECLARATION(built_in) extern const BuiltIn built_in;
#define PUBLIC_PART(built_in) &(built_in).assignor,

EACH_BUILT_IN(DECLARATION)

static const AbAssignor *const ASSIGNORS[] = {EACH_BUILT_IN(PUBLIC_PART) NULL};

const BuiltIn *ab_built_in(const AbAssignor *assignor)
{
    for (const AbAssignor *const *known = ASSIGNORS; *known; known++) {
        if (*known == assignor) {
            return (const BuiltIn *)assignor; /* It is the struct's first member. */
        }
    }
    return NULL;
}

const AbAssignor *const *ab_assignors(void)
{
    return ASSIGNORS;
}

const AbAssignor *const *ab_consumer_assignors(void)
{
    static const AbAssignor *const FOR_CONSUMERS[] = {EACH_FOR_CONSUMERS(PUBLIC_PART) NULL};
    return FOR_CONSUMERS;
}

static bool answers_to(const AbAssignor *assignor, const char *name)
{
    const char *full = assignor->kafka_class;
    return strcasecmp(name, assignor->name) == 0 ||
           (full && (strcasecmp(name, full) == 0 || strcasecmp(name, strrchr(full, '.') + 1) == 0));
}

/* Two classes are called RangeAssignor. The short name finds the client's, which comes first. */
const AbAssignor *ab_find_assignor(const char *name)
{
    const AbAssignor *const *assignor = ASSIGNORS;
    while (*assignor && !answers_to(*assignor, name)) {
        assignor++;
    }
    return *assignor;
}
