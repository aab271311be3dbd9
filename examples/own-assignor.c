/* An assignor in C, as a program for `--external` (docs/external.md). */
#include <assignbench/serve.h>
#include <stdbool.h>

static bool subscribes(const AbGroup *group, int32_t member, int32_t topic)
{
    AbSet topics = group->subscriptions[group->members[member].subscription];
    for (int32_t i = 0; i < topics.count; i++) {
        if (topics.ids[i] == topic) {
            return true;
        }
    }
    return false;
}

/* Each partition goes to the subscriber that has the fewest so far. */
static void assign_to_fewest(AbCall *call, void *context)
{
    (void)context;
    const AbGroup *group = call->group;
    int32_t *counts = ab_alloc_zeroed(call->workspace, group->member_count, sizeof *counts);
    for (int32_t p = 0; p < group->partition_count; p++) {
        int32_t fewest = AB_NOBODY;
        for (int32_t m = 0; m < group->member_count; m++) {
            if (subscribes(group, m, ab_topic_of(group, p)) &&
                (fewest == AB_NOBODY || counts[m] < counts[fewest])) {
                fewest = m;
            }
        }
        call->owner[p] = fewest;
        if (fewest != AB_NOBODY) {
            counts[fewest]++;
        }
    }
}

int main(void)
{
    const AbAssignor fewest = {.name = "fewest", .assign = assign_to_fewest};
    return ab_serve((const AbAssignor *[]){&fewest, NULL}, "fewest 1.0");
}
