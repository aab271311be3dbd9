#include "protocol/out_of_scope.h"

#include <glib.h>

static const struct {
    const char *pattern;
    const char *reason;
} LEFT_OUT[] = {
    {"standby|warm.?up.?replicas",
     "standby tasks of Kafka Streams are not modelled; leave them out to place the active tasks "
     "alone, and allow for the standbys' disk and traffic yourself"},
    {"^(kafka.?)?share$|share.?(group|consumer|acknowledge)|(^|\\.)group\\.share\\.|"
     "SimpleAssignor$",
     "share groups are not modelled: their members share partitions, so none has an owner to "
     "judge"},
};

const char *out_of_scope(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(LEFT_OUT); i++) {
        if (g_regex_match_simple(LEFT_OUT[i].pattern, name, G_REGEX_CASELESS | G_REGEX_RAW, 0)) {
            return LEFT_OUT[i].reason;
        }
    }
    return NULL;
}
