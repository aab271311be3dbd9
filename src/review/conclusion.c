#include "review/conclusion.h"

#include <math.h>
#include <string.h>

#include "review/autoscaling/policy_advice.h"

enum {
    TRADE_OFFS_IN_VERDICT = 3,
    MAX_HIGHLIGHTS = 3,
};

/* Where nothing can be recommended, the sweep's worst problem is the verdict. */
static Finding *verdict_of_last_resort(const Review *review)
{
    const Finding *worst =
        review->answer->findings->len > 0 ? review->answer->findings->pdata[0] : NULL;
    if (worst && worst->level == FINDING_PROBLEM) {
        return finding_copy(worst);
    }
    Finding *verdict = finding_new(KIND_NOTHING_TO_DEPLOY, FINDING_NOTE,
                                   "No assignor that Kafka has was measured");
    say(verdict->evidence, "optimal only shows what the best balance would be.");
    say(verdict->remedy, "Add others to the config's assignors.");
    return verdict;
}

/* The findings against the choice become the conditions under which another choice is better. */
static void add_trade_offs(const Review *review, Finding *verdict)
{
    int added = 0;
    for (guint i = 0; i < review->answer->findings->len && added < TRADE_OFFS_IN_VERDICT; i++) {
        const Finding *finding = review->answer->findings->pdata[i];
        if (finding->is_trade_off &&
            finding->subject[SUBJECT_ASSIGNOR] == review->lead->choice[KEY_ASSIGNOR]) {
            say(finding_add_caveat(verdict), "%s", finding->remedy->str);
            added++;
        }
    }
}

/* Where the assignors leave nothing to choose, the shape's first finding is the better answer. */
static void yield_to_finding(const Review *review, ShapeReview *shape)
{
    const Finding *idle = shape->answer->verdict;
    bool undecided = idle->kind == KIND_ASSIGNORS_TIE || idle->kind == KIND_ONLY_ASSIGNOR;
    for (guint i = 0; undecided && i < review->answer->findings->len; i++) {
        const Finding *finding = review->answer->findings->pdata[i];
        if (review->shapes->len == 1 || finding->subject[SUBJECT_SHAPE] == shape->name) {
            Finding *verdict = finding_copy(finding);
            say(verdict->evidence, " %s.", idle->title);
            answer_decide(shape->answer, verdict);
            return;
        }
    }
}

FleetLine fleet_line(const Advice *advice)
{
    int32_t advised = advice_plan(advice, advice->headline)->advised.pods;
    return (FleetLine){advice->today.pods, advised, advice->figures.cost_today,
                       advice->figures.cost_advised};
}

FleetLine fleet_total(const Review *review)
{
    FleetLine total = {0};
    for (guint i = 0; i < review->shapes->len; i++) {
        const Advice *advice = ((const ShapeReview *)review->shapes->pdata[i])->advice;
        FleetLine line = advice ? fleet_line(advice) : (FleetLine){0};
        total.pods_today += line.pods_today;
        total.cost_today += line.cost_today;
        total.pods_advised += line.pods_advised > 0 ? line.pods_advised : line.pods_today;
        total.cost_advised += line.pods_advised > 0 ? line.cost_advised : line.cost_today;
    }
    return total;
}

static void say_totals(const Review *review, Finding *verdict)
{
    FleetLine total = fleet_total(review);
    if (total.pods_today == 0) {
        return;
    }
    say(verdict->evidence, "In all they run %s today, and %s with the advice",
        amount_of(total.pods_today, "pod").text, amount_plain(total.pods_advised).text);
    if (total.cost_today > 0) {
        say(verdict->evidence, "; a month costs %s, and would cost %s",
            amount_plain(round(total.cost_today)).text,
            amount_plain(round(total.cost_advised)).text);
        finding_set_figure(verdict, "cost_today", total.cost_today);
        finding_set_figure(verdict, "cost_advised", total.cost_advised);
    }
    say(verdict->evidence, ". ");
    finding_set_figure(verdict, "pods_today", total.pods_today);
    finding_set_figure(verdict, "pods_advised", total.pods_advised);
}

/* Each shape's capacity is an answer of its own, so this only counts them. */
static Finding *capacity_of_all(const Review *review)
{
    guint shapes = review->shapes->len;
    guint failing = 0;
    guint troubled = 0;
    bool has_today = false;
    for (guint i = 0; i < shapes; i++) {
        const ShapeReview *shape = review->shapes->pdata[i];
        failing += shape->advice && shape->advice->today.pods > 0 && !shape->advice->today.holds;
        has_today |= shape->advice && shape->advice->today.pods > 0;
        troubled += shape->answer->verdict->level == FINDING_PROBLEM;
    }
    g_autoptr(GString) title = g_string_new(NULL);
    if (troubled == 0) {
        say(title,
            has_today ? "Today's deployment holds for all %u groups"
                      : "Each of the %u groups has a count of pods that holds",
            shapes);
    } else if (failing == troubled) {
        say(title, "%u of %u groups %s the target today", failing, shapes,
            failing == 1 ? "misses" : "miss");
    } else {
        say(title, "%u of %u groups %s %s", troubled, shapes, troubled == 1 ? "needs" : "need",
            has_today ? "a change" : "more than a count of pods");
    }
    if (failing > 0 && failing < troubled) {
        say(title, "; %u already %s the target", failing, failing == 1 ? "misses" : "miss");
    }
    Finding *verdict =
        finding_new(KIND_CAPACITY, review->lead->answer->verdict->level, "%s", title->str);
    say_totals(review, verdict);
    say(verdict->evidence,
        "Each shape in the config is a consumer group with an answer of its own. "
        "The most urgent come first.");
    say(verdict->remedy, "Make the change that is listed for each. The report has the steps.");
    finding_set_figure(verdict, "troubled", troubled);
    finding_set_figure(verdict, "failing_today", failing);
    return verdict;
}

/* The number of shapes, that one included, for which its verdict's title is just as true. */
static guint count_alike(const Review *review, const ShapeReview *one)
{
    const Finding *verdict = one->answer->verdict;
    guint alike = 0;
    for (guint i = 0; i < review->shapes->len; i++) {
        const ShapeReview *other = review->shapes->pdata[i];
        alike += other->answer->verdict->kind == verdict->kind &&
                 memcmp(other->answer->verdict->subject, verdict->subject,
                        sizeof verdict->subject) == 0 &&
                 memcmp(other->choice, one->choice, sizeof one->choice) == 0 &&
                 other->quoted_figure == one->quoted_figure;
    }
    return alike;
}

static Finding *verdict_on_all(const Review *review)
{
    const Finding *lead = review->lead->answer->verdict;
    guint shapes = review->shapes->len;
    guint alike = count_alike(review, review->lead);
    Finding *verdict = finding_copy(lead);
    if (alike == 1) {
        finding_retitle(verdict, "“%s”: %s", review->lead->name, lead->title);
        say(verdict->evidence, " The other shapes differ; the table has each one's verdict.");
    } else {
        g_autofree char *scope = alike < shapes ? g_strdup_printf("%u of %u", alike, shapes)
                                 : shapes == 2  ? g_strdup("both")
                                                : g_strdup_printf("all %u", shapes);
        finding_retitle(verdict, "%s (%s shapes)", lead->title, scope);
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

    const ShapeReview *lead = review->urgent_first->pdata[0];
    if (lead->question == QUESTION_CAPACITY) {
        return lead;
    }
    guint most = 0;
    for (guint i = review->shapes->len; i-- > 0;) {
        const ShapeReview *shape = review->shapes->pdata[i];
        guint count = count_alike(review, shape);
        if (shape->answer->verdict->level == lead->answer->verdict->level &&
            shape->question != QUESTION_CAPACITY && count >= most) {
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
    if (a->answer->verdict->level != b->answer->verdict->level) {
        return (int)a->answer->verdict->level - (int)b->answer->verdict->level;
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
    bool stated = finding->kind == review->answer->verdict->kind;
    for (guint i = 0; i < review->shapes->len && !stated; i++) {
        const ShapeReview *shape = review->shapes->pdata[i];
        stated = shape->question == QUESTION_CAPACITY &&
                 findings_find(shape->advice->answer->findings, finding->kind);
    }
    return stated;
}

static GPtrArray *find_highlights(const Review *review)
{
    GPtrArray *highlights = g_ptr_array_new();
    for (guint i = 0; i < review->answer->findings->len && highlights->len < MAX_HIGHLIGHTS; i++) {
        Finding *finding = review->answer->findings->pdata[i];
        if ((finding->level == FINDING_PROBLEM ||
             finding_place(finding) == SHOWN_ON_FIRST_SCREEN) &&
            !is_stated(review, finding)) {
            g_ptr_array_add(highlights, finding);
        }
    }
    return highlights;
}

/* A replay asks which policy to run, so that advice overrules what the rows alone suggested. This
 * goes from the last advice to the first, so that the first has the last word. */
static void follow_policies(Review *review)
{
    for (guint i = review->policies->len; i-- > 0;) {
        const PolicyAdvice *policy = review->policies->pdata[i];
        answer_decide(review->answer, finding_copy(policy->answer->verdict));
        for (guint s = 0; s < review->shapes->len; s++) {
            ShapeReview *shape = review->shapes->pdata[s];
            if (shape->name == policy->shape) {
                answer_free(shape->answer);
                shape->answer = answer_new(shape->name);
                answer_decide(shape->answer, finding_copy(policy->answer->verdict));
                answer_share_assumptions(shape->answer, policy->answer);
            }
        }
        for (guint f = 0; f < policy->answer->findings->len; f++) {
            Finding *copy =
                findings_add_copy(review->answer->findings, policy->answer->findings->pdata[f]);
            finding_set_subject(copy, SUBJECT_SHAPE, policy->shape);
        }
    }
    findings_sort(review->answer->findings);
}

void review_conclude(Review *review)
{
    review->urgent_first = g_ptr_array_new();
    for (guint i = 0; i < review->shapes->len; i++) {
        ShapeReview *shape = review->shapes->pdata[i];
        if (!shape->answer->verdict) {
            answer_decide(shape->answer, verdict_of_last_resort(review));
        }
        yield_to_finding(review, shape);
        g_ptr_array_add(review->urgent_first, shape);
    }
    g_ptr_array_sort(review->urgent_first, urgent_first);
    review->lead = find_lead(review);
    const ShapeReview *lead = review->lead;
    Finding *verdict = review->shapes->len == 1              ? lead->answer->verdict
                       : lead->question == QUESTION_CAPACITY ? capacity_of_all(review)
                                                             : verdict_on_all(review);
    if (lead->question == QUESTION_ASSIGNOR) {
        add_trade_offs(review, verdict);
    }
    answer_decide(review->answer, review->shapes->len == 1 ? finding_copy(verdict) : verdict);
    steps_add_copies(review->answer->steps, lead->answer->steps);
    answer_share_assumptions(review->answer, lead->answer);
    review->highlights = find_highlights(review);
    follow_policies(review);
}
