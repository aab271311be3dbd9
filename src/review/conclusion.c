#include "review/conclusion.h"

#include <math.h>

enum {
    TRADE_OFFS_IN_VERDICT = 3,
    MAX_HIGHLIGHTS = 3,
};

/* The notes that no choice of assignor answers, and that a verdict would therefore leave unsaid. */
static const char *const NOTABLE[] = {"cross-zone-reads",
                                      "idle-pods",
                                      "static-saves-rebalances",
                                      "evictions",
                                      "slow-assignment",
                                      "not-repeatable",
                                      "client-not-checked",
                                      "broker-restart-rebalances",
                                      NULL};

/* Where nothing can be recommended, the sweep's worst problem is the verdict. */
static Finding *verdict_of_last_resort(const Review *review)
{
    const Finding *worst = review->findings->len > 0 ? review->findings->pdata[0] : NULL;
    if (worst && worst->level == FINDING_PROBLEM) {
        return findings_add_copy(review->verdicts, worst);
    }
    Finding *verdict = findings_add(review->verdicts, "nothing-to-deploy", FINDING_NOTE,
                                    "No assignor that Kafka has was measured");
    say(verdict->evidence, "optimal only shows what the best balance would be.");
    say(verdict->remedy, "Add others to the config's assignors.");
    return verdict;
}

/* The findings against the choice become the conditions under which another choice is better. */
static void add_trade_offs(const Review *review)
{
    int added = 0;
    for (guint i = 0; i < review->findings->len && added < TRADE_OFFS_IN_VERDICT; i++) {
        const Finding *finding = review->findings->pdata[i];
        const char *blamed = json_string_value(json_object_get(finding->facts, "assignor"));
        if (json_object_get(finding->facts, "is_trade_off") &&
            g_strcmp0(blamed, review->lead->choice[KEY_ASSIGNOR]) == 0) {
            say(review->verdict->remedy, "\n%s", finding->remedy->str);
            added++;
        }
    }
}

/* Where the assignors leave nothing to choose, the shape's first finding is the better answer. */
static void yield_to_finding(const Review *review, ShapeReview *shape)
{
    const Finding *idle = shape->verdict;
    bool undecided =
        g_str_equal(idle->id, "assignors-tie") || g_str_equal(idle->id, "only-assignor");
    for (guint i = 0; undecided && i < review->findings->len; i++) {
        const Finding *finding = review->findings->pdata[i];
        const char *place =
            json_string_value(json_object_get(finding->facts, KEY_NAMES[KEY_SHAPE]));
        if (review->shapes->len == 1 || g_strcmp0(place, shape->name) == 0) {
            shape->verdict = findings_add_copy(review->verdicts, finding);
            say(shape->verdict->evidence, " %s.", idle->title);
            return;
        }
    }
}

/* Each shape's capacity is an answer of its own, so this only counts them. */
static Finding *capacity_of_all(const Review *review)
{
    guint shapes = review->shapes->len;
    guint failing = 0;
    guint troubled = 0;
    for (guint i = 0; i < shapes; i++) {
        const ShapeReview *shape = review->shapes->pdata[i];
        failing += shape->advice && shape->advice->today.pods > 0 && !shape->advice->today.holds;
        troubled += shape->verdict->level == FINDING_PROBLEM;
    }
    g_autoptr(GString) title = g_string_new(NULL);
    if (troubled == 0) {
        say(title,
            review->today_size > 0 ? "Today's deployment holds for all %u groups"
                                   : "Each of the %u groups has a count of pods that holds",
            shapes);
    } else if (failing == troubled) {
        say(title, "%u of %u groups %s the target today", failing, shapes,
            failing == 1 ? "misses" : "miss");
    } else {
        say(title, "%u of %u groups %s %s", troubled, shapes, troubled == 1 ? "needs" : "need",
            review->today_size > 0 ? "a change" : "more than a count of pods");
    }
    if (failing > 0 && failing < troubled) {
        say(title, "; %u already %s the target", failing, failing == 1 ? "misses" : "miss");
    }
    Finding *verdict =
        findings_add(review->verdicts, "capacity", review->lead->verdict->level, "%s", title->str);
    say(verdict->evidence,
        "Each shape in the config is a consumer group with an answer of its own. "
        "The most urgent come first.");
    say(verdict->remedy, "Make the change that is listed for each. The report has the steps.");
    finding_set_figure(verdict, "troubled", troubled);
    finding_set_figure(verdict, "failing_today", failing);
    return verdict;
}

static Finding *verdict_on_all(const Review *review)
{
    const Finding *lead = review->lead->verdict;
    guint shapes = review->shapes->len;
    guint alike = 0;
    for (guint i = 0; i < shapes; i++) {
        alike += g_str_equal(((const ShapeReview *)review->shapes->pdata[i])->verdict->title,
                             lead->title);
    }
    Finding *verdict = findings_add_copy(review->verdicts, lead);
    g_free(verdict->title);
    if (alike == 1) {
        verdict->title = g_strdup_printf("“%s”: %s", review->lead->name, lead->title);
        say(verdict->evidence, " The other shapes differ; the table has each one's verdict.");
    } else {
        g_autofree char *scope = alike < shapes ? g_strdup_printf("%u of %u", alike, shapes)
                                 : shapes == 2  ? g_strdup("both")
                                                : g_strdup_printf("all %u", shapes);
        verdict->title = g_strdup_printf("%s (%s shapes)", lead->title, scope);
        g_string_printf(verdict->evidence, "Take “%s”. %s", review->lead->name,
                        lead->evidence->str);
    }
    finding_set_figure(verdict, "shapes", alike);
    return verdict;
}

/* The most urgent capacity leads. Otherwise it is the worst level, and within that the verdict that
 * most shapes share. */
static const ShapeReview *find_lead(const Review *review)
{
    g_autoptr(GHashTable) votes = g_hash_table_new(g_str_hash, g_str_equal);
    const ShapeReview *lead = review->urgent_first->pdata[0];
    if (lead->question == QUESTION_CAPACITY) {
        return lead;
    }
    guint most = 0;
    for (guint i = review->shapes->len; i-- > 0;) {
        const ShapeReview *shape = review->shapes->pdata[i];
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(votes, shape->verdict->title)) + 1;
        g_hash_table_insert(votes, shape->verdict->title, GUINT_TO_POINTER(count));
        if (shape->verdict->level == lead->verdict->level && shape->question != QUESTION_CAPACITY &&
            count >= most) {
            lead = shape;
            most = count;
        }
    }
    return lead;
}

static int urgent_first(const void *left, const void *right)
{
    const ShapeReview *a = *(const ShapeReview *const *)left;
    const ShapeReview *b = *(const ShapeReview *const *)right;
    if (a->verdict->level != b->verdict->level) {
        return (int)a->verdict->level - (int)b->verdict->level;
    }
    double first =
        a->question == QUESTION_CAPACITY ? fmin(a->advice->holds_up_to, INFINITY) : INFINITY;
    double second =
        b->question == QUESTION_CAPACITY ? fmin(b->advice->holds_up_to, INFINITY) : INFINITY;
    return (first > second) - (first < second);
}

/* A capacity answer shows its advice's findings itself. */
static bool is_stated(const Review *review, const Finding *finding)
{
    bool stated = g_str_equal(finding->id, review->verdict->id);
    for (guint i = 0; i < review->shapes->len && !stated; i++) {
        const ShapeReview *shape = review->shapes->pdata[i];
        stated = shape->question == QUESTION_CAPACITY &&
                 findings_find(shape->advice->findings, finding->id);
    }
    return stated;
}

static GPtrArray *find_highlights(const Review *review)
{
    GPtrArray *highlights = g_ptr_array_new();
    for (guint i = 0; i < review->findings->len && highlights->len < MAX_HIGHLIGHTS; i++) {
        Finding *finding = review->findings->pdata[i];
        if ((finding->level == FINDING_PROBLEM || g_strv_contains(NOTABLE, finding->id)) &&
            !is_stated(review, finding)) {
            g_ptr_array_add(highlights, finding);
        }
    }
    return highlights;
}

void review_conclude(Review *review)
{
    review->urgent_first = g_ptr_array_new();
    for (guint i = 0; i < review->shapes->len; i++) {
        ShapeReview *shape = review->shapes->pdata[i];
        shape->verdict = shape->verdict ? shape->verdict : verdict_of_last_resort(review);
        yield_to_finding(review, shape);
        g_ptr_array_add(review->urgent_first, shape);
    }
    g_ptr_array_sort(review->urgent_first, urgent_first);
    review->lead = find_lead(review);
    if (review->shapes->len == 1) {
        review->verdict = review->lead->verdict;
    } else if (review->lead->question == QUESTION_CAPACITY) {
        review->verdict = capacity_of_all(review);
    } else {
        review->verdict = verdict_on_all(review);
    }
    if (review->lead->question == QUESTION_ASSIGNOR) {
        add_trade_offs(review);
    }
    review->highlights = find_highlights(review);
}
