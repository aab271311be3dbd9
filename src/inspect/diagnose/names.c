#include "inspect/diagnose/names.h"

#include "io/text.h"

enum {
    LISTED_COUNTS = 12,
};

const char *group_name(const RealGroup *group)
{
    return group->name ? group->name : "(not named)";
}

const char *plain_host(const char *host)
{
    return host + (host[0] == '/');
}

char *member_words(const RealMember *member)
{
    return g_strconcat(member->label, *member->host ? " at " : "", plain_host(member->host), NULL);
}

char *partition_words(const RealGroup *group, const RealPartition *row)
{
    return g_strdup_printf("%s-%d", group->topics[row->topic].name, row->number);
}

void say_partitions(const RealGroup *group, const GPtrArray *rows, GString *text)
{
    g_autoptr(GPtrArray) names = words_new();
    for (guint r = 0; r < rows->len; r++) {
        g_ptr_array_add(names, partition_words(group, rows->pdata[r]));
    }
    say(text, "partition%s ", text_plural(rows->len));
    words_append(text, names);
}

char *counts_words(const int32_t *counts, int32_t length)
{
    if (length > LISTED_COUNTS) {
        return g_strdup_printf(counts[0] == counts[length - 1] ? "%d each" : "%d to %d",
                               counts[length - 1], counts[0]);
    }
    GString *text = g_string_new(NULL);
    for (int32_t i = 0; i < length; i++) {
        say(text, "%s%d", i ? ", " : "", counts[i]);
    }
    return g_string_free(text, FALSE);
}

char *member_counts_words(const RealGroup *group)
{
    g_autofree int32_t *counts = g_new0(int32_t, MAX(group->member_count, 1));
    for (int32_t m = 0; m < group->named_members; m++) {
        counts[m] = group->members[m].partitions;
    }
    return counts_words(counts, group->member_count);
}
