#include "hunt/story.h"

#include "sim/workload/random.h"

enum {
    TINY_SHARE = 60,
    MAX_CHANGES = 6,
    MAX_FIRST_TOPICS = 4,
    MAX_GENERATIONS_MISSED = 4,
    RACK_COUNT = 3,
    NAME_NUMBERS = 40, /* These are shuffled. Past 9, text and numbers sort differently. */
};

typedef enum {
    READS_ALL,
    READS_ONE,
    READS_SOME,
} Reading;

/* Each story draws its own habits and keeps to them. A fault that needs, say, equal topics and no
 * racks is far likelier that way than if every member and topic were drawn on its own. */
typedef struct {
    gsl_rng *stream;
    unsigned twists;
    Reading reading;
    int32_t largest_topic;
    bool equal_topics;
    /* Out of 100. */
    int32_t static_share;
    int32_t rack_share;
    int32_t empty_share;
    bool has_stale_claims;
    int32_t join_share; /* Of the changes, how many are sure to be a join. */
    int32_t first_topics;
    int32_t first_members;
    int32_t changes;

    int32_t member_names[NAME_NUMBERS];
    int32_t topic_names[NAME_NUMBERS];
    int32_t members_named;
    int32_t topics_named;

    /* The next request, and how many keys of each kind it has used. */
    GArray *facts;
    int32_t members;
    int32_t topics;
    int32_t partitions;
} Story;

static int32_t below(const Story *story, int32_t count)
{
    return random_below(story->stream, count);
}

static bool happens(const Story *story, int32_t share)
{
    return below(story, 100) < share;
}

static const char *numbered(const char *prefix, int32_t number)
{
    g_autofree char *name = g_strdup_printf("%s%d", prefix, number);
    return g_intern_string(name);
}

static const char *nth_name(const char *prefix, const int32_t *shuffled, int32_t nth)
{
    return numbered(prefix, nth < NAME_NUMBERS ? shuffled[nth] : nth);
}

static void drop_facts(Story *story, FactKind kind, int32_t member)
{
    for (guint i = story->facts->len; i-- > 0;) {
        if (fact_at(story->facts, i)->kind == kind && fact_at(story->facts, i)->member == member) {
            g_array_remove_index(story->facts, i);
        }
    }
}

static void add_partitions(Story *story, int32_t topic, int32_t count)
{
    bool has_racks = happens(story, story->rack_share);
    for (int32_t i = 0; i < count; i++) {
        int32_t p = story->partitions++;
        int32_t root = story->twists & TWIST_LOADS ? below(story, 10) : 0;
        facts_add(story->facts, .kind = FACT_PARTITION, .topic = topic, .partition = p,
                  .load = root * root);
        for (int32_t left = has_racks ? 1 + below(story, 2) : 0; left > 0; left--) {
            facts_add(story->facts, .kind = FACT_REPLICA, .partition = p,
                      .text = numbered("r", below(story, RACK_COUNT)));
        }
    }
}

static void add_topic(Story *story)
{
    int32_t t = story->topics++;
    facts_add(story->facts, .kind = FACT_TOPIC, .topic = t,
              .text = nth_name("t", story->topic_names, story->topics_named++));
    add_partitions(story, t,
                   story->equal_topics ? story->largest_topic
                                       : 1 + below(story, story->largest_topic));
    for (int32_t m = 0; m < story->members; m++) {
        if (story->reading == READS_ALL || happens(story, 50)) {
            facts_add(story->facts, .kind = FACT_SUBSCRIPTION, .member = m, .topic = t);
        }
    }
}

static Reading draw_reading(const Story *story)
{
    return story->twists & TWIST_MIXED ? (Reading)below(story, READS_SOME + 1) : READS_ALL;
}

static void subscribe(Story *story, int32_t member)
{
    if (happens(story, story->empty_share)) {
        return;
    }
    int32_t certain = below(story, story->topics);
    for (int32_t t = 0; t < story->topics; t++) {
        if (t == certain || story->reading == READS_ALL ||
            (story->reading == READS_SOME && happens(story, 50))) {
            facts_add(story->facts, .kind = FACT_SUBSCRIPTION, .member = member, .topic = t);
        }
    }
}

static void add_member(Story *story)
{
    int32_t m = story->members++;
    int32_t nth = story->members_named++;
    facts_add(story->facts, .kind = FACT_MEMBER, .member = m,
              .text = nth_name("m", story->member_names, nth));
    if (happens(story, story->static_share)) {
        facts_add(story->facts, .kind = FACT_INSTANCE, .member = m, .text = numbered("pod-", nth));
    }
    if (happens(story, story->rack_share)) {
        facts_add(story->facts, .kind = FACT_RACK, .member = m,
                  .text = numbered("r", below(story, RACK_COUNT)));
    }
    subscribe(story, m);
}

/* As if another assignor had been in use until now. */
static void deal_claims_anew(Story *story, const Specimen *settled)
{
    const AbGroup *group = settled->group;
    for (guint i = 0; i < story->facts->len; i++) {
        Fact *fact = fact_at(story->facts, i);
        int32_t member = fact->kind == FACT_CLAIM ? below(story, story->members) : AB_NOBODY;
        if (member != AB_NOBODY &&
            ab_subscribes(group, member, ab_topic_of(group, fact->partition))) {
            fact->member = member;
        }
    }
}

static void continue_from(Story *story, const Specimen *settled)
{
    g_array_set_size(story->facts, 0);
    g_array_append_vals(story->facts, settled->facts->data, settled->facts->len);
    story->members = settled->group->member_count;
    story->topics = settled->group->topic_count;
    story->partitions = settled->group->partition_count;
}

static Specimen *rebalance_facts(const Story *story, StoryRebalance *rebalance, void *data)
{
    g_autoptr(Specimen) specimen = specimen_new(story->facts);
    return specimen && story_could_tell(specimen, story->twists) ? rebalance(specimen, data) : NULL;
}

/* Puts back a member of an earlier request, still claiming what it had then. The order of the list
 * must not tell an assignor which claim is the newer. */
static void bring_back(Story *story, const Specimen *before, int32_t absent, bool forgets)
{
    guint place = happens(story, 50) ? 0 : story->facts->len;
    for (guint i = 0; i < before->facts->len; i++) {
        Fact fact = *fact_at(before->facts, i);
        bool is_of_a_member =
            fact.kind != FACT_TOPIC && fact.kind != FACT_PARTITION && fact.kind != FACT_REPLICA;
        if (is_of_a_member && fact.member == absent) {
            fact.member = story->members;
            fact.generation = forgets ? AB_NO_GENERATION : fact.generation;
            g_array_insert_val(story->facts, place, fact);
            place++;
        }
    }
    story->members++;
}

/* Rebalances that change nothing still use up generations. */
static void pass_generations(Story *story, int32_t count)
{
    for (guint i = 0; i < story->facts->len; i++) {
        Fact *fact = fact_at(story->facts, i);
        fact->generation += fact->kind == FACT_CLAIM || fact->kind == FACT_GENERATION ? count : 0;
    }
}

/* The group rebalances without one member, which later comes back. Meanwhile its heir may drop out
 * too, so that three or more claim a partition. A client that was fenced forgets its generation;
 * only the first to leave does here, because two claims of one generation cannot be ranked. */
static void miss_rebalances(Story *story, const Specimen *before, bool may_forget,
                            StoryRebalance *rebalance, void *data)
{
    int32_t absent = below(story, story->members);
    drop_facts(story, FACT_MEMBER, absent);
    g_autoptr(Specimen) without = rebalance_facts(story, rebalance, data);
    if (!without) {
        return;
    }
    continue_from(story, without);
    if (story->members > 1 && happens(story, 40)) {
        miss_rebalances(story, without, false, rebalance, data);
    } else if (happens(story, 40)) {
        pass_generations(story, 1 + below(story, MAX_GENERATIONS_MISSED));
    }
    bring_back(story, before, absent, may_forget && happens(story, 25));
}

static void change(Story *story, const Specimen *settled, StoryRebalance *rebalance, void *data)
{
    int32_t member = below(story, story->members);
    if (happens(story, story->join_share)) {
        add_member(story);
        return;
    }
    if (story->has_stale_claims && story->members > 1 && happens(story, 40)) {
        miss_rebalances(story, settled, true, rebalance, data);
        return;
    }
    switch (below(story, 11)) {
    case 0:
        drop_facts(story, FACT_MEMBER, member);
        break;
    case 1: /* One member takes another's place. */
        drop_facts(story, FACT_MEMBER, member);
        add_member(story);
        break;
    case 2:
        drop_facts(story, FACT_SUBSCRIPTION, member);
        subscribe(story, member);
        break;
    case 3:
        add_partitions(story, below(story, story->topics), 1 + below(story, 3));
        break;
    case 4:
        add_topic(story);
        break;
    case 5:
        deal_claims_anew(story, settled);
        break;
    case 6:
        add_member(story);
        add_member(story);
        break;
    case 7:
    case 8: /* A new release, which may read other topics, starts beside the old. */
        story->reading = draw_reading(story);
        add_member(story);
        break;
    default:
        add_member(story);
    }
}

/* Most stories go without a twist. The rest have it in some members or topics, or in all. */
static int32_t draw_share(const Story *story, bool allowed)
{
    static const int32_t SHARES[] = {0, 0, 0, 0, 60, 100};
    int32_t share = allowed ? SHARES[below(story, G_N_ELEMENTS(SHARES))] : 0;
    return share > 0 && !(story->twists & TWIST_PARTIAL) ? 100 : share;
}

static int32_t draw_size(const Story *story)
{
    static const int32_t LIMITS[] = {3, 6, 13};
    return 1 + below(story, LIMITS[below(story, G_N_ELEMENTS(LIMITS))]);
}

static void draw_habits(Story *story)
{
    unsigned twists = story->twists;
    story->reading = draw_reading(story);
    story->largest_topic = draw_size(story);
    story->equal_topics = happens(story, 35);
    story->static_share = draw_share(story, twists & TWIST_STATIC);
    story->rack_share = draw_share(story, twists & TWIST_RACKS);
    story->empty_share = (twists & TWIST_EMPTY) && happens(story, 10) ? 30 : 0;
    story->has_stale_claims = (twists & TWIST_STALE) && happens(story, 40);
    story->first_topics = 1 + below(story, MAX_FIRST_TOPICS);
    story->first_members = draw_size(story);
    story->changes = 1 + below(story, MAX_CHANGES);
}

/* Most faults have an example with three or four members and no twist but their subscriptions.
 * Such groups are few enough to be searched densely, and what they show is nearly minimal. */
static void draw_tiny_habits(Story *story)
{
    story->reading = story->twists & TWIST_MIXED ? READS_SOME : READS_ALL;
    story->largest_topic = 10;
    story->join_share = 70;
    story->first_topics = happens(story, 75) ? 2 : 3;
    story->first_members = happens(story, 70) ? 2 : 1;
    story->changes = 1 + below(story, 2);
}

/* The sizes reach past 64, 128 and 256, where bit sets, bytes and small tables run out. */
static void draw_large_habits(Story *story)
{
    draw_habits(story);
    bool has_many_topics = happens(story, 30);
    story->first_topics = has_many_topics ? 65 + below(story, 8) : 1 + below(story, 2);
    story->largest_topic = has_many_topics ? 1 + below(story, 4) : 257 + below(story, 40);
    story->first_members = has_many_topics ? 10 + below(story, 30) : 65 + below(story, 70);
    story->changes = 2;
}

static void draw_names(Story *story)
{
    for (int32_t i = 0; i < NAME_NUMBERS; i++) {
        story->member_names[i] = story->topic_names[i] = i;
    }
    random_shuffle(story->stream, story->member_names, NAME_NUMBERS);
    random_shuffle(story->stream, story->topic_names, NAME_NUMBERS);
}

void story_play(gsl_rng *stream, unsigned twists, StoryRebalance *rebalance, void *data)
{
    g_autoptr(GArray) facts = facts_new();
    Story story = {.stream = stream, .twists = twists, .facts = facts};
    if (twists & TWIST_LARGE) {
        draw_large_habits(&story);
    } else if (happens(&story, TINY_SHARE)) {
        draw_tiny_habits(&story);
    } else {
        draw_habits(&story);
    }
    draw_names(&story);
    for (int32_t i = 0; i < story.first_topics; i++) {
        add_topic(&story);
    }
    for (int32_t i = 0; i < story.first_members; i++) {
        add_member(&story);
    }
    for (int32_t left = story.changes;; left--) {
        g_autoptr(Specimen) settled = rebalance_facts(&story, rebalance, data);
        if (!settled || left == 0) {
            return;
        }
        continue_from(&story, settled);
        change(&story, settled, rebalance, data);
    }
}

static bool is_partial(const AbGroup *group)
{
    for (int32_t m = 1; m < group->member_count; m++) {
        const AbMember *member = &group->members[m];
        if (!member->instance != !group->members[0].instance ||
            (member->rack == AB_NO_RACK) != (group->members[0].rack == AB_NO_RACK)) {
            return true;
        }
    }
    for (int32_t p = 0; group->replicas && p < group->partition_count; p++) {
        if (group->rack_sets[group->replicas[p]].count == 0) {
            return true;
        }
    }
    return false;
}

bool story_could_tell(const Specimen *specimen, unsigned twists)
{
    const AbGroup *group = specimen->group;
    unsigned seen = group->losing_claim_count > 0 ? TWIST_STALE : 0;
    int32_t usual = AB_NOBODY;
    for (int32_t m = 0; m < group->member_count; m++) {
        int32_t subscription = group->members[m].subscription;
        if (group->subscriptions[subscription].count == 0) {
            seen |= TWIST_EMPTY;
        } else if (usual == AB_NOBODY) {
            usual = subscription;
        } else if (subscription != usual) {
            seen |= TWIST_MIXED;
        }
        seen |= group->members[m].instance ? TWIST_STATIC : 0;
    }
    seen |= group->rack_count > 0 ? TWIST_RACKS : 0;
    seen |= is_partial(group) ? TWIST_PARTIAL : 0;
    return (seen & ~twists) == 0;
}
