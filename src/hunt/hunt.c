#include "hunt/hunt.h"

#include "hunt/shrink.h"
#include "hunt/story.h"
#include "model/workspace.h"
#include "sim/workload/random.h"

/* A small group takes well under a millisecond, so a search can cut a call off long before the
 * timeout. A hang is only reported once it has outlasted the timeout too. */
static const int64_t FIRST_PATIENCE_NS = INT64_C(50000000);
/* For shrinking what has been found when the search ends. */
static const int64_t OVERTIME_NS = INT64_C(15000000000);

enum {
    MAX_FAULTS_OF_A_KIND = 5,
    CONFIRMATION_TRIES = 20, /* For an assignor that chooses at random. */
    /* Most random changes must make the request smaller. The rest may make it a little larger, to
     * give the others a new place to start from. They are few since they often cost a process. */
    CHANCES_PER_DETOUR = 30,
    DETOUR_BULK = 2,
    MOST_EFFORT_OF_CHANCES = 6000,
    RARE_SIGHTINGS = 50,
    /* Known faults get this percentage of the effort, so that a common one cannot hide a rare one.
     * Random changes stop sooner, which leaves some for shrinking a new sighting. */
    SHARE_FOR_SHRINKING = 30,
    SHARE_FOR_CHANCES = 15,
    GROUPS_TO_BE_ANSWERED_IN = 20,
    /* A large group costs as much as a hundred others, so they come at 32, 64, 128 and so on. */
    FIRST_LARGE_GROUP = 32,
};

static const struct {
    FindingId kind;
    const char *title;
} KINDS[SYMPTOM_KIND_COUNT] = {
    [SYMPTOM_CRASH] = {KIND_CRASH, "It crashes"},
    [SYMPTOM_ERROR] = {KIND_ERROR, "It throws or returns an error"},
    [SYMPTOM_HANG] = {KIND_HANG, "It hangs"},
    [SYMPTOM_INVALID] = {KIND_INVALID, "Its answer is invalid"},
    [SYMPTOM_UNSETTLED] = {KIND_UNSETTLED, "The group never settles"},
    [SYMPTOM_STALE_CLAIM] = {KIND_STALE_CLAIM, "A stale claim beats a newer one"},
    [SYMPTOM_DIFFERENCE] = {KIND_DIFFERENCE, "The two assignors differ"},
    [SYMPTOM_UNBALANCED] = {KIND_UNBALANCED, "Members' totals are not within one"},
    [SYMPTOM_UNSTABLE] = {KIND_UNSTABLE, "Assigning again moves partitions"},
    [SYMPTOM_NOT_INHERITED] = {KIND_NOT_INHERITED, "A replacement does not inherit its partitions"},
    [SYMPTOM_BALANCE_GAP] = {KIND_BALANCE_GAP, "The widest gap from the best balance"},
    [SYMPTOM_SPREAD_GAP] = {KIND_SPREAD_GAP, "The widest gap from the best spread of a topic"},
    [SYMPTOM_MOVES_GAP] = {KIND_MOVES_GAP, "The widest gap from the fewest moves"},
};

/* All that is known of one fault, or of one kind of gap. */
typedef struct {
    Symptom *best;
    bool is_confirmed; /* A new process has shown `best` again. */
    Symptom *variant;  /* Nearly as small as `best`; random changes start from here. */
    int64_t sightings;
    int64_t sightings_when_shrunk;
    int64_t chance_effort; /* Since `best` last changed. */
} Lead;

typedef struct {
    const HuntPlan *plan;
    Examiner examiner;
    Shrinker shrinker;
    int64_t polish_effort; /* Spent on faults that were already known. */
    Random chance_storage;
    gsl_rng *chance;
    GPtrArray *leads;
} Hunter;

static void lead_free(void *data)
{
    Lead *lead = data;
    symptom_unref(lead->best);
    symptom_unref(lead->variant);
    g_free(lead);
}

static void replace_symptom(Symptom **place, const Symptom *symptom)
{
    Symptom *kept = symptom_ref(symptom);
    g_clear_pointer(place, symptom_unref);
    *place = kept;
}

static void set_best(Lead *lead, const Symptom *symptom, bool is_confirmed)
{
    replace_symptom(&lead->best, symptom);
    replace_symptom(&lead->variant, lead->best);
    lead->is_confirmed = is_confirmed;
    lead->chance_effort = 0;
}

static bool is_better(const Symptom *symptom, const Symptom *than)
{
    return symptom->gap != than->gap ? symptom->gap > than->gap
                                     : specimen_compare(symptom->specimen, than->specimen) < 0;
}

/* The symptom as a new process shows it when given the whole timeout, or NULL if it does not. */
static Symptom *confirm(Hunter *hunter, const Symptom *symptom)
{
    Examiner *examiner = &hunter->examiner;
    if (!examiner_restart(examiner, &examiner->subject, NULL)) {
        return NULL;
    }
    int64_t patience_ns = examiner->patience_ns;
    examiner->patience_ns = examiner->timeout_ns;
    examiner->is_thorough = true;
    Symptom *again = NULL;
    int tries = examiner->unrepeatable ? CONFIRMATION_TRIES : 1;
    for (int i = 0; i < tries && !again; i++) {
        again = examine_for(examiner, symptom->specimen, symptom);
    }
    examiner->patience_ns = patience_ns;
    examiner->is_thorough = false;
    return again;
}

/* Shrinks a fault, and returns the result if it is confirmed and beats `to_beat`, which may be
 * NULL. */
static Symptom *shrink_and_confirm(Hunter *hunter, const Symptom *fault, const Symptom *to_beat)
{
    Examiner *examiner = &hunter->examiner;
    g_autoptr(Symptom) small = shrink(&hunter->shrinker, fault);
    if (to_beat && !is_better(small, to_beat)) {
        return NULL;
    }
    g_autoptr(Symptom) plain = shrink_names(&hunter->shrinker, small);
    Symptom *confirmed = confirm(hunter, plain);
    if (confirmed || fault->kind != SYMPTOM_HANG || examiner->patience_ns == examiner->timeout_ns) {
        return confirmed;
    }
    /* The call was only slow, so calls get longer from now on. */
    examiner->patience_ns = MIN(2 * examiner->patience_ns, examiner->timeout_ns);
    g_autoptr(Symptom) still = examine_for(examiner, fault->specimen, fault);
    return still ? shrink_and_confirm(hunter, still, to_beat) : NULL;
}

static void improve(Hunter *hunter, Lead *lead, const Symptom *fault)
{
    g_autoptr(Symptom) better =
        shrink_and_confirm(hunter, fault, lead->is_confirmed ? lead->best : NULL);
    if (better) {
        set_best(lead, better, true);
    }
}

static bool may_polish(const Hunter *hunter, int share)
{
    return hunter->polish_effort * 100 <= hunter->examiner.effort * share;
}

static void open_lead(Hunter *hunter, const Symptom *symptom)
{
    Lead *lead = g_new0(Lead, 1);
    lead->sightings = lead->sightings_when_shrunk = 1;
    set_best(lead, symptom, false);
    if (!symptom_is_gap(symptom)) {
        improve(hunter, lead, symptom);
    }
    /* A call or a rebalance that was cut off early is no fault until it has been confirmed. */
    bool was_cut_off = symptom->kind == SYMPTOM_HANG || symptom->kind == SYMPTOM_UNSETTLED;
    if (was_cut_off && !lead->is_confirmed && !hunter->plan->given) {
        lead_free(lead);
    } else {
        g_ptr_array_add(hunter->leads, lead);
    }
}

/* Shrinking from another start can end somewhere smaller. That is likeliest from a start with few
 * members; others are tried whenever the fault's sightings have doubled. */
static bool is_worth_shrinking(const Hunter *hunter, const Lead *lead, const Symptom *fault)
{
    int32_t extra_members =
        fault->specimen->group->member_count - lead->best->specimen->group->member_count;
    bool is_rare = lead->sightings <= RARE_SIGHTINGS;
    if (is_rare && extra_members < 0) {
        return true;
    }
    bool is_due = lead->sightings >= 2 * lead->sightings_when_shrunk;
    return (is_due || (is_rare && extra_members == 0) || is_better(fault, lead->best)) &&
           may_polish(hunter, SHARE_FOR_SHRINKING);
}

/* A gap is shrunk only at the end, when the widest is known. */
static void follow_lead(Hunter *hunter, Lead *lead, const Symptom *symptom)
{
    lead->sightings++;
    if (symptom_is_gap(symptom)) {
        if (is_better(symptom, lead->best)) {
            set_best(lead, symptom, false);
        }
    } else if (is_worth_shrinking(hunter, lead, symptom)) {
        int64_t before = hunter->examiner.effort;
        lead->sightings_when_shrunk = lead->sightings;
        improve(hunter, lead, symptom);
        hunter->polish_effort += hunter->examiner.effort - before;
    }
}

static void record(Hunter *hunter, const Symptom *symptom)
{
    int of_this_kind = 0;
    for (guint i = 0; i < hunter->leads->len; i++) {
        Lead *lead = hunter->leads->pdata[i];
        if (symptom_is_like(symptom, lead->best)) {
            follow_lead(hunter, lead, symptom);
            return;
        }
        of_this_kind += lead->best->kind == symptom->kind;
    }
    if (of_this_kind < MAX_FAULTS_OF_A_KIND) {
        open_lead(hunter, symptom);
    }
}

static Specimen *rebalance(const Specimen *specimen, void *data)
{
    Hunter *hunter = data;
    Specimen *settled = NULL;
    g_autoptr(GPtrArray) symptoms = examine(&hunter->examiner, specimen, &settled);
    for (guint i = 0; i < symptoms->len; i++) {
        record(hunter, symptoms->pdata[i]);
    }
    return settled;
}

/* Random changes go on until this much effort has brought nothing smaller. A tiny request has few
 * neighbours to try. */
static int64_t effort_due(const Lead *lead)
{
    int64_t bulk = specimen_bulk(lead->best->specimen);
    return MIN(bulk * bulk * bulk, MOST_EFFORT_OF_CHANCES);
}

/* Tries one random change to the fault that has had the fewest. False once all have had enough. */
static bool take_a_chance(Hunter *hunter)
{
    Lead *lead = NULL;
    for (guint i = 0; i < hunter->leads->len; i++) {
        Lead *other = hunter->leads->pdata[i];
        if (other->is_confirmed && other->chance_effort < effort_due(other) &&
            (!lead || other->chance_effort < lead->chance_effort)) {
            lead = other;
        }
    }
    if (!lead) {
        return false;
    }
    int64_t before = hunter->examiner.effort++; /* A change that needs no call is not free. */
    bool is_detour = random_below(hunter->chance, CHANCES_PER_DETOUR) == 0;
    int32_t max_bulk = specimen_bulk(lead->best->specimen) + (is_detour ? DETOUR_BULK : -1);
    g_autoptr(Symptom) changed =
        shrink_by_chance(&hunter->shrinker, lead->variant, max_bulk, hunter->chance);
    lead->chance_effort += hunter->examiner.effort - before;
    if (is_better(changed, lead->best)) {
        improve(hunter, lead, changed);
    } else {
        replace_symptom(&lead->variant, changed);
    }
    hunter->polish_effort += hunter->examiner.effort - before;
    return true;
}

static bool refuses_everything(const Hunter *hunter, int64_t groups)
{
    return hunter->examiner.answered == 0 && groups >= GROUPS_TO_BE_ANSWERED_IN;
}

/* A request that may be large gets the whole timeout, and sets the pace for its parts. */
static Specimen *rebalance_patiently(const Specimen *specimen, void *data)
{
    Hunter *hunter = data;
    Examiner *examiner = &hunter->examiner;
    Specimen *settled = NULL;
    examiner->patience_ns = examiner->timeout_ns;
    examiner->is_thorough = true;
    int64_t start = ab_now_ns();
    g_autoptr(GPtrArray) symptoms = examine(examiner, specimen, &settled);
    examiner->is_thorough = false;
    int64_t taken_ns = ab_now_ns() - start;
    bool hangs = symptoms->len > 0 && ((const Symptom *)symptoms->pdata[0])->kind == SYMPTOM_HANG;
    examiner->patience_ns =
        MIN(FIRST_PATIENCE_NS + (hangs ? 0 : 2 * taken_ns), examiner->timeout_ns);
    for (guint i = 0; i < symptoms->len; i++) {
        record(hunter, symptoms->pdata[i]);
    }
    return settled;
}

/* Gaps grow with the group, so a large one would always have the widest, and be no example. */
static void play_large_story(Hunter *hunter, gsl_rng *stream)
{
    Examiner *examiner = &hunter->examiner;
    int64_t patience_ns = examiner->patience_ns;
    examiner->sought &= ~SYMPTOM_GAPS;
    story_play(stream, hunter->plan->twists, rebalance_patiently, hunter);
    examiner->sought |= SYMPTOM_GAPS;
    examiner->patience_ns = patience_ns;
}

static int64_t search(Hunter *hunter, int64_t end_ns)
{
    const HuntPlan *plan = hunter->plan;
    int64_t groups = 0;
    int64_t next_large = plan->twists & TWIST_LARGE ? FIRST_LARGE_GROUP : 0;
    do {
        Random storage;
        gsl_rng *stream = random_stream(&storage, key_with_number(plan->seed, groups++));
        if (groups == next_large) {
            play_large_story(hunter, stream);
            next_large *= 2;
        } else {
            story_play(stream, plan->twists & ~TWIST_LARGE, rebalance, hunter);
        }
        while (may_polish(hunter, SHARE_FOR_CHANCES) && take_a_chance(hunter)) {
        }
    } while (groups < plan->max_groups && ab_now_ns() < end_ns &&
             !refuses_everything(hunter, groups));
    return groups;
}

static int64_t examine_all_given(Hunter *hunter)
{
    const GPtrArray *given = hunter->plan->given;
    for (guint i = 0; i < given->len; i++) {
        Specimen *settled = rebalance_patiently(given->pdata[i], hunter);
        g_clear_pointer(&settled, specimen_unref);
    }
    return given->len;
}

static void shrink_gaps(Hunter *hunter)
{
    for (guint i = 0; i < hunter->leads->len; i++) {
        Lead *lead = hunter->leads->pdata[i];
        if (symptom_is_gap(lead->best)) {
            g_autoptr(Symptom) small = shrink(&hunter->shrinker, lead->best);
            g_autoptr(Symptom) plain = shrink_names(&hunter->shrinker, small);
            set_best(lead, plain, true);
        }
    }
}

static void add_finding(Hunt *hunt, const Lead *lead, int nth_of_kind)
{
    const Symptom *symptom = lead->best;
    const AbGroup *group = symptom->specimen->group;
    bool is_gap = symptom_is_gap(symptom);
    Finding *finding =
        findings_add(hunt->findings, KINDS[symptom->kind].kind,
                     is_gap ? FINDING_NOTE : FINDING_PROBLEM, "%s", KINDS[symptom->kind].title);
    if (nth_of_kind > 1) {
        g_autofree char *id = g_strdup_printf("%s-%d", finding->id, nth_of_kind);
        finding->id = g_intern_string(id);
    }
    say(finding->evidence, "%s", symptom->reason);
    if (!lead->is_confirmed) {
        say(finding->evidence,
            "\nA new process did not do this again once the request was shrunk, so it is given as "
            "it was seen. The fault may depend on chance, or on earlier requests.");
    }
    finding_set_name(finding, "kind", FINDING_KINDS[finding->kind].id);
    finding_set_figure(finding, "members", group->member_count);
    finding_set_figure(finding, "topics", group->topic_count);
    finding_set_figure(finding, "partitions", group->partition_count);
    finding_set_figure(finding, is_gap ? "gap" : "sightings",
                       is_gap ? symptom->gap : (double)lead->sightings);
    g_ptr_array_add(hunt->symptoms, symptom_ref(symptom));
    hunt->faults += !is_gap;
}

static Hunt *conclude(const Hunter *hunter)
{
    Hunt *hunt = g_new(Hunt, 1);
    *hunt = (Hunt){.findings = findings_new(),
                   .symptoms = g_ptr_array_new_with_free_func((GDestroyNotify)symptom_unref),
                   .absent = g_array_new(FALSE, FALSE, sizeof(FindingId)),
                   .requests = hunter->examiner.requests,
                   .unrepeatable = hunter->examiner.unrepeatable};
    for (SymptomKind kind = 0; kind < SYMPTOM_KIND_COUNT; kind++) {
        int of_this_kind = 0;
        for (guint i = 0; i < hunter->leads->len; i++) {
            const Lead *lead = hunter->leads->pdata[i];
            if (lead->best->kind == kind) {
                add_finding(hunt, lead, ++of_this_kind);
            }
        }
        if (of_this_kind == 0 && hunter->examiner.sought & ~SYMPTOM_GAPS & SYMPTOM_BIT(kind)) {
            g_array_append_vals(hunt->absent, &KINDS[kind].kind, 1);
        }
    }
    return hunt;
}

static Hunt *run(Hunter *hunter, GError **error)
{
    const HuntPlan *plan = hunter->plan;
    if (!examiner_restart(&hunter->examiner, &hunter->examiner.subject, error) ||
        !examiner_restart(&hunter->examiner, &hunter->examiner.rival, error)) {
        return NULL;
    }
    int64_t start = ab_now_ns();
    int64_t end = start + plan->search_ns;
    hunter->shrinker = (Shrinker){&hunter->examiner, plan->twists, end + OVERTIME_NS};
    int64_t groups = plan->given ? examine_all_given(hunter) : search(hunter, end);
    if (hunter->examiner.answered == 0 && hunter->leads->len > 0) {
        const Lead *lead = hunter->leads->pdata[0];
        (void)fail_unfinished(error, "%s answered no request, however small: %s",
                              plan->subject.assignor->name, lead->best->reason);
        return NULL;
    }
    int64_t polish_end = end + MIN(plan->search_ns, OVERTIME_NS) / 2;
    while (ab_now_ns() < polish_end && take_a_chance(hunter)) {
    }
    shrink_gaps(hunter);
    Hunt *hunt = conclude(hunter);
    hunt->groups = groups;
    hunt->seconds = (double)(ab_now_ns() - start) / 1e9;
    return hunt;
}

static unsigned kinds_sought(const HuntPlan *plan)
{
    unsigned faults = SYMPTOM_BIT(SYMPTOM_DIFFERENCE) - 1;
    unsigned difference = plan->rival.assignor ? SYMPTOM_BIT(SYMPTOM_DIFFERENCE) : 0;
    return faults | difference | plan->required | SYMPTOM_GAPS;
}

Hunt *hunt_run(const HuntPlan *plan, GError **error)
{
    g_autoptr(GPtrArray) leads = g_ptr_array_new_with_free_func(lead_free);
    Hunter hunter = {.plan = plan,
                     .examiner = {.subject = plan->subject,
                                  .rival = plan->rival,
                                  .sought = kinds_sought(plan),
                                  .timeout_ns = plan->timeout_ns,
                                  .patience_ns = MIN(FIRST_PATIENCE_NS, plan->timeout_ns),
                                  .workspace = ab_workspace_new()},
                     .leads = leads};
    hunter.chance = random_stream(&hunter.chance_storage, key_with_text(plan->seed, "chance"));
    Hunt *hunt = run(&hunter, error);
    ab_workspace_free(hunter.examiner.workspace);
    return hunt;
}

void hunt_free(Hunt *hunt)
{
    g_ptr_array_unref(hunt->findings);
    g_ptr_array_unref(hunt->symptoms);
    g_array_unref(hunt->absent);
    g_free(hunt);
}
