#include "inspect/group/real_group.h"

#include <math.h>
#include <string.h>

enum {
    KIP848_ID_LENGTH = 22,
};

IdKind member_id_kind(const char *id)
{
    size_t length = strlen(id);
    if (length >= UUID_LENGTH && g_uuid_string_is_valid(id + length - UUID_LENGTH)) {
        return ID_CLASSIC;
    }
    length -= g_str_has_suffix(id, "==") ? 2 : 0;
    /* Random letters come in both cases, which a placeholder of the same length seldom has. */
    bool base64 = length == KIP848_ID_LENGTH &&
                  strspn(id, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-_+/") == length &&
                  strpbrk(id, G_CSET_A_2_Z) && strpbrk(id, G_CSET_a_2_z);
    return base64 ? ID_KIP848 : ID_REDACTED;
}

RealGroup *real_group_new(const char *name)
{
    RealGroup *group = g_new(RealGroup, 1);
    *group = (RealGroup){.offsets_partitions = NOT_SHOWN,
                         .coordinator_partition = NOT_SHOWN,
                         .member_count = NOT_SHOWN,
                         .idle_members = NOT_SHOWN,
                         .unowned = NOT_SHOWN,
                         .total_lag = NO_NUMBER,
                         .notes = g_array_new(FALSE, FALSE, sizeof(InputNote)),
                         .seconds = NAN,
                         .produced = NAN,
                         .strings = g_string_chunk_new(256)};
    group->name = real_group_keep(group, name);
    group->timeline = g_new0(GroupTimeline, 1);
    return group;
}

void real_group_free(RealGroup *group)
{
    for (int32_t m = 0; m < group->named_members; m++) {
        g_clear_pointer(&group->members[m].subscription, g_ptr_array_unref);
    }
    for (int32_t t = 0; t < group->topic_count; t++) {
        g_clear_pointer(&group->topics[t].history, g_array_unref);
    }
    g_clear_pointer(&group->log, log_story_free);
    g_free(group->timeline->times);
    g_free(group->timeline->member_counts);
    g_free(group->timeline->marks);
    g_clear_pointer(&group->timeline->lives, g_array_unref);
    g_free(group->timeline);
    g_free(group->members);
    g_free(group->topics);
    g_free(group->rows);
    g_clear_pointer(&group->neighbours, g_ptr_array_unref);
    g_array_unref(group->notes);
    g_string_chunk_free(group->strings);
    g_free(group);
}

const char *real_group_keep(RealGroup *group, const char *text)
{
    return text ? g_string_chunk_insert_const(group->strings, text) : NULL;
}

void real_group_note(RealGroup *group, InputNote note)
{
    InputNote kept = {note.kind, real_group_keep(group, note.title),
                      real_group_keep(group, note.evidence), real_group_keep(group, note.remedy)};
    for (guint i = 0; i < group->notes->len; i++) {
        if (g_array_index(group->notes, InputNote, i).kind == kept.kind) {
            return;
        }
    }
    g_array_append_val(group->notes, kept);
}

bool real_group_has_counts(const RealGroup *group)
{
    return group->named_members > 0 || group->member_count == 0;
}

bool real_group_may_hide_members(const RealGroup *group)
{
    return group->named_members > 0 && group->idle_members == NOT_SHOWN;
}
