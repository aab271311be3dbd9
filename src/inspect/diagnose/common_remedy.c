#include "inspect/diagnose/common_remedy.h"

#include <math.h>

static const char ABANDONED_TOPIC_REMEDY[] =
    "If it should be read, start or subscribe a consumer for it: more of the present ones will not "
    "pick it up. If not, kafka-consumer-groups --delete-offsets takes its lag out of the group's.";

static void say_how_to_collect(const RealGroup *group, GString *text)
{
    int seconds = (int)fmax(60, 10 * group->commit_seconds);
    if (group->from_broker) {
        say(text, "Run inspect again with --max-wait %d.",
            MAX(600, 2 * (int)fmin(fmax(group->seconds, 0), 3600)));
        return;
    }
    /* The name is for a reader to paste into a shell. */
    const char *given = group->name ? group->name : "NAME";
    bool is_plain = g_regex_match_simple("^[\\w.-]+\\z", given, G_REGEX_RAW, 0);
    g_autofree char *name = is_plain ? g_strdup(given) : g_shell_quote(given);
    say(text,
        "Run inspect --bootstrap-server HOST:PORT --group %s. Or save kafka-consumer-groups "
        "--describe --group %s twice, %d s apart, and give inspect both with --interval %d.",
        name, name, seconds, seconds);
}

static void say_how_to_get_owners(const Diagnosis *diagnosis, GString *text)
{
    const Deployment *deployment = &diagnosis->deployment;
    if (deployment->protocol == STATED_KIP848) {
        say(text, "Look again in a minute: a partition has no owner while it is handed over. If it "
                  "stays so, check the members' subscriptions and their right to read the topic.");
        return;
    }
    say(text,
        "Look again in five minutes: new partitions wait up to metadata.max.age.ms to be "
        "noticed, and a cooperative rebalance leaves some unowned between its rounds. If they "
        "stay unowned, force a rebalance: ");
    if (deployment->static_members == 0) {
        say(text, "restart one member.");
    } else {
        say(text, "add a member, or stop one for longer than session.timeout.ms. A static member's "
                  "restart causes none.");
    }
}

static void say_remedy(const Diagnosis *diagnosis, CommonRemedy remedy, GString *text)
{
    switch (remedy) {
    case REMEDY_OF_FIRST_CAUSE:
        say(text, "%s", diagnosis_cause(diagnosis)->remedy->str);
        break;
    case REMEDY_OF_FIRST_NOTE:
        say(text, "%s", g_array_index(diagnosis->group->notes, InputNote, 0).remedy);
        break;
    case REMEDY_COLLECT_SNAPSHOTS:
        say_how_to_collect(diagnosis->group, text);
        break;
    case REMEDY_ADD_INTERVAL:
        say(text, "Add --interval SECONDS.");
        break;
    case REMEDY_GET_OWNERS:
        say_how_to_get_owners(diagnosis, text);
        break;
    case REMEDY_ABANDONED_TOPIC:
        say(text, "%s", ABANDONED_TOPIC_REMEDY);
        break;
    }
}

void give_common_remedy(Diagnosis *diagnosis, CommonRemedy remedy, Finding *finding)
{
    bool was_given = remedy == REMEDY_OF_FIRST_CAUSE || diagnosis->remedies_given & 1U << remedy;
    if (g_ptr_array_find(diagnosis->causes, finding, NULL)) {
        diagnosis->remedies_given |= 1U << remedy;
    } else if (was_given && finding->remedy->len == 0) {
        g_ptr_array_add(diagnosis->covered, finding);
    }
    say_remedy(diagnosis, remedy, finding->remedy);
}

const InputNote *reason_for_gaps(const RealGroup *group)
{
    bool has_reason = group->from_broker && !group->has_owners && group->notes->len > 0;
    return has_reason ? &g_array_index(group->notes, InputNote, 0) : NULL;
}
