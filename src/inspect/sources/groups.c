#include "inspect/sources/groups.h"

#include <assignbench/hash.h>
#include <math.h>
#include <string.h>

#include "inspect/sources/join.h"

enum {
    GROUPS_NAMED_IN_AN_ERROR = 6,
};

static const double MAX_LAG_MAGNITUDE = 9e18;

static bool fail_to_find(const Evidence *evidence, const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    guint shown = MIN(evidence->groups->len, GROUPS_NAMED_IN_AN_ERROR);
    for (guint i = 0; i < shown; i++) {
        const GroupEvidence *group = evidence->groups->pdata[i];
        g_string_append_printf(names, "%s%s", i ? ", " : "",
                               group->name ? group->name : "one without a name");
    }
    if (shown < evidence->groups->len) {
        g_string_append_printf(names, " and %u more", evidence->groups->len - shown);
    }
    return fail_input(error, "--group: there is no group \"%s\"; the input has %s.", name,
                      names->str);
}

/* --group also names a lone group whose output does not. */
static GPtrArray *choose_groups(Evidence *evidence, char **names, GError **error)
{
    if (!names) {
        GPtrArray *all = g_ptr_array_new();
        g_ptr_array_extend(all, evidence->groups, NULL, NULL);
        return all;
    }
    GroupEvidence *first = evidence->groups->pdata[0];
    if (evidence->groups->len == 1 && !first->name) {
        first->name = names[0];
    }
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    g_autoptr(GHashTable) found = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < evidence->groups->len; i++) {
        GroupEvidence *group = evidence->groups->pdata[i];
        if (group->name && g_strv_contains((const char *const *)names, group->name)) {
            g_ptr_array_add(chosen, group);
            g_hash_table_add(found, (gpointer)group->name);
        }
    }
    for (char **name = names; *name; name++) {
        if (!g_hash_table_contains(found, *name)) {
            fail_to_find(evidence, *name, error);
            return NULL;
        }
    }
    return g_steal_pointer(&chosen);
}

static int32_t coordinator_partition_of(const GroupEvidence *group, int32_t offsets_partitions)
{
    /* Redpanda hashes names in its own way. */
    if (group->state && group->state->from_rpk) {
        return group->state->coordinator_partition;
    }
    int32_t size =
        offsets_partitions == NOT_SHOWN ? AB_DEFAULT_OFFSETS_PARTITIONS : offsets_partitions;
    return group->name ? ab_coordinator_partition(group->name, size) : NOT_SHOWN;
}

/* Groups that were not chosen count as neighbours too. */
static void place_on_coordinators(const Paste *paste, const Evidence *evidence,
                                  const GPtrArray *chosen, GPtrArray *groups)
{
    g_autoptr(GHashTable) names_on =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < evidence->groups->len; i++) {
        const GroupEvidence *group = evidence->groups->pdata[i];
        gpointer partition =
            GINT_TO_POINTER(coordinator_partition_of(group, paste->offsets_partitions));
        if (!g_hash_table_contains(names_on, partition)) {
            g_hash_table_insert(names_on, partition, g_ptr_array_new_with_free_func(g_free));
        }
        g_ptr_array_add(g_hash_table_lookup(names_on, partition), g_strdup(group->name));
    }
    for (guint i = 0; i < groups->len; i++) {
        RealGroup *group = groups->pdata[i];
        group->offsets_partitions = paste->offsets_partitions;
        group->coordinator_partition =
            coordinator_partition_of(chosen->pdata[i], paste->offsets_partitions);
        group->neighbours = g_ptr_array_ref(
            g_hash_table_lookup(names_on, GINT_TO_POINTER(group->coordinator_partition)));
    }
}

/* One short row can stand for millions of partitions, so the limits cover all groups together. */
static bool check_size(const GPtrArray *groups, GError **error)
{
    int64_t partitions = 0;
    int64_t members = 0;
    for (guint i = 0; i < groups->len; i++) {
        const RealGroup *group = groups->pdata[i];
        members += MAX(group->named_members, group->member_count);
        for (int32_t t = 0; t < group->topic_count; t++) {
            partitions += group->topics[t].size;
        }
    }
    if (partitions > AB_MAX_PARTITIONS) {
        return fail_input(error,
                          "the groups together are over the limit of %d partitions; pick one with "
                          "--group",
                          AB_MAX_PARTITIONS);
    }
    return members <= AB_MAX_MEMBERS ||
           fail_input(error,
                      "the groups together are over the limit of %d members; pick one with --group",
                      AB_MAX_MEMBERS);
}

static bool apply_interval(GPtrArray *groups, double interval, GError **error)
{
    bool timed = false;
    for (guint i = 0; i < groups->len; i++) {
        RealGroup *group = groups->pdata[i];
        if (group->snapshots > 1 && isnan(group->seconds)) {
            group->seconds = interval * (group->snapshots - 1);
            for (int moment = 0; moment < group->timeline->count; moment++) {
                group->timeline->times[moment] = interval * moment;
            }
        }
        timed |= group->snapshots > 1 || group->from_broker;
    }
    return timed || isnan(interval) ||
           fail_input(error, "--interval needs two snapshots of the same offsets, the older "
                             "first: from --describe, rpk or kafka-get-offsets");
}

static void add_magnitude(gpointer partition, G_GNUC_UNUSED gpointer value, gpointer sum)
{
    int64_t lag = ((const ListedPartition *)partition)->lag;
    *(double *)sum += lag == NO_NUMBER ? 0 : fabs((double)lag);
}

/* Below the limit, no sum of lags can overflow. */
static bool check_lag(const Paste *paste, GError **error)
{
    double sum = 0;
    for (guint i = 0; i < paste->listings->len; i++) {
        const Listing *listing = paste->listings->pdata[i];
        g_hash_table_foreach(listing->partitions, add_magnitude, &sum);
        if (sum >= MAX_LAG_MAGNITUDE) {
            return fail_input(error, "%s:%d: the lag is too large to add up", listing->file,
                              listing->line);
        }
    }
    return true;
}

bool group_is_ignored(char **globs, const char *name)
{
    bool matches = false;
    for (char **glob = globs; name && glob && *glob; glob++) {
        matches |= g_pattern_match_simple(*glob, name);
    }
    return matches;
}

static bool drop_ignored(GPtrArray *chosen, char **globs, GError **error)
{
    for (guint i = chosen->len; i-- > 0;) {
        if (group_is_ignored(globs, ((const GroupEvidence *)chosen->pdata[i])->name)) {
            g_ptr_array_remove_index(chosen, i);
        }
    }
    return chosen->len > 0 || fail_input(error, "--ignore leaves no group to inspect");
}

GPtrArray *paste_groups(const Paste *paste, const InspectOptions *options, GError **error)
{
    g_autoptr(Evidence) evidence = evidence_gather(paste);
    g_autoptr(GPtrArray) chosen = choose_groups(evidence, options->groups, error);
    if (!chosen || !drop_ignored(chosen, options->ignored, error) || !check_lag(paste, error)) {
        return NULL;
    }
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)real_group_free);
    for (guint i = 0; i < chosen->len; i++) {
        g_ptr_array_add(groups, join_group(paste, evidence, chosen->pdata[i], chosen->len == 1));
    }
    place_on_coordinators(paste, evidence, chosen, groups);
    return apply_interval(groups, options->interval, error) && check_size(groups, error)
               ? g_steal_pointer(&groups)
               : NULL;
}
