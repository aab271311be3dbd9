/* A whole day on the clock is the dear part. So a candidate first meets the stress that last turned
 * one down, which takes an hour, and the rest only if its day would make it the best so far. */
#include "sizing/policy_search.h"

#include <math.h>
#include <string.h>

#include "sizing/policy_space.h"

#define SCREEN_MARGIN 0.9 /* A few seeds understate the worst, so they must leave room. */
#define LONGEST_SINGLE_DAY_H 36
#define FAILING 1e12 /* The scores of policies that fail start here. */
#define MISSED_WISH 1.25
#define BRIEF_MISS 0.02 /* Of the time. */
#define DEAR_MULTIPLE 2

enum {
    DAYS_SCREENED = 36,
    MAX_CANDIDATES = 160,
    MAX_FINALISTS = 10,
    MAX_ROUNDS = 3,
    DAYS_FOR_TODAY = 4,
    FEWEST_SEEDS = 2,
    HOURS_OF_STRESS = 300, /* Roughly, for the line of progress. */
};

typedef struct {
    Knobs knobs;
    PolicyOption *option;
    double score;
    bool is_spent; /* It failed, or was not taken far enough to tell, or has been a finalist. */
} PolicyCandidate;

typedef struct {
    const ReplayCase *replay;
    PolicySearch *search;
    PolicySpace space;
    GArray *candidates;
    PolicyCandidate best;
    GPtrArray
        *hardest_first; /* The stresses, with the one that last turned a candidate down first. */
    int days_left;
} PolicySearcher;

/* Enough seeds to replay that many days, as a series of several days needs fewer. */
static int seeds_for(const ReplayCase *replay, int days)
{
    return (int)CLAMP(ceil(24 * days / replay_case_hours(replay) - 0.1), FEWEST_SEEDS, days);
}

static bool judge_whole(const ReplayCase *replay, PolicyOption *option, Thoroughness how)
{
    int seeds = seeds_for(replay, SEEDS_TO_JUDGE);
    if (option->whole.seeds < seeds) {
        option->whole = policy_try(
            replay, option,
            (how == IN_FULL ? seeds_in_full : seeds_until_it_fails)(SEEDS_CONFIRMING, seeds));
    }
    return option->whole.holds;
}

static PolicyOption *add_option(PolicySearch *search, PolicyOption option)
{
    g_ptr_array_add(search->tried, g_memdup2(&option, sizeof option));
    return search->tried->pdata[search->tried->len - 1];
}

/* A policy that flaps must save more than the model's error to be preferred. */
static double weighed_cost(const ReplayCase *replay, const ReplayResult *result)
{
    return result->pod_hours * (policy_flaps(replay, result) ? 1 + 2 * WORTHWHILE_SAVING : 1);
}

static bool is_clearly_cheaper(const ReplayCase *replay, const ReplayResult *one,
                               const ReplayResult *other)
{
    return weighed_cost(replay, one) < (1 - WORTHWHILE_SAVING) * weighed_cost(replay, other);
}

/* Whether it is worth judging a policy that costs this on the day. */
static bool could_replace(const PolicySearch *search, const PolicyOption *option,
                          const PolicyOption *rival)
{
    return !rival || !rival->whole.holds ||
           is_clearly_cheaper(&search->day, &option->day, &rival->day);
}

/* Fills in the search's results for the choice. The brief stresses go first, being cheap. */
static bool passes_stresses(PolicySearch *search, PolicyOption *option, GArray *results)
{
    g_array_set_size(results, search->stresses->len);
    for (int pass = 0; pass < 2; pass++) {
        for (guint s = 0; s < search->stresses->len && !option->is_fragile; s++) {
            const Stress *stress = search->stresses->pdata[s];
            if ((stress->day.setup.shape != NULL) == pass) {
                ReplayResult *result = &g_array_index(results, ReplayResult, s);
                *result = stress_judge(stress, option);
                option->is_fragile = !stress_allows(stress, result);
            }
        }
    }
    return !option->is_fragile;
}

/* If it passes every stress, and then meets the target on all the days, it becomes the choice. */
static bool try_finalist(const ReplayCase *replay, PolicySearch *search, PolicyOption *option)
{
    g_autoptr(GArray) results = g_array_new(FALSE, TRUE, sizeof(ReplayResult));
    if (!passes_stresses(search, option, results) || !judge_whole(replay, option, UNTIL_IT_FAILS)) {
        return false;
    }
    const PolicyOption *rival = search->choice ? search->choice : &search->today;
    bool wins_ties = !option->policy.enabled && rival != &search->today;
    if (!rival->whole.holds || wins_ties ||
        is_clearly_cheaper(replay, &option->whole, &rival->whole)) {
        search->choice = option;
        g_array_unref(search->choice_results);
        search->choice_results = g_steal_pointer(&results);
    }
    return true;
}

static PolicyOption *try_fixed(PolicySearch *search, int32_t pods)
{
    PolicyOption *option = add_option(search, (PolicyOption){.pods = pods});
    option->day = policy_try(&search->day, option, seeds_in_full(SEEDS_CHOOSING, 1));
    return option;
}

static int32_t next_count(int32_t pods, int32_t most)
{
    return pods < most ? MIN(most, pods + 1 + pods / 20) : most + 1;
}

/* From the count that would just clear the day's records, to a member for each partition. */
static void find_fixed(const ReplayCase *replay, PolicySearch *search)
{
    TrafficSurvey survey = replay_case_survey(&search->day);
    int32_t most = survey.useful_pods;
    for (int32_t pods = (int32_t)CLAMP(floor(survey.average), 1, most); pods <= most;
         pods = next_count(pods, most)) {
        PolicyOption *option = try_fixed(search, pods);
        if (option->day.holds) {
            option->whole = policy_try(
                replay, option,
                seeds_until_it_fails(SEEDS_CONFIRMING, seeds_for(replay, DAYS_FOR_TODAY)));
        }
        if (option->whole.holds || status_is_malfunction(option->day.failure)) {
            search->fixed = option->whole.holds ? option : NULL;
            return;
        }
    }
}

/* A fixed count is the simpler thing to run, so it wins unless a scaler is clearly cheaper. */
static void offer_fixed(const ReplayCase *replay, PolicySearch *search)
{
    int32_t most = replay_case_survey(&search->day).useful_pods;
    double hours = replay_case_hours(&search->day);
    for (int32_t pods = search->fixed->pods; pods <= most; pods = next_count(pods, most)) {
        PolicyOption cost = {.day.pod_hours = pods * hours};
        if (!could_replace(search, &cost, &search->today) ||
            (search->choice && is_clearly_cheaper(&search->day, &search->choice->day, &cost.day))) {
            return;
        }
        PolicyOption *option =
            pods == search->fixed->pods ? (PolicyOption *)search->fixed : try_fixed(search, pods);
        if (try_finalist(replay, search, option)) {
            search->fixed = option;
            return;
        }
    }
}

/* A policy that is mending today's should also get through what today's does not. */
static bool is_wished_for(const PolicySearch *search, const Stress *stress)
{
    return !search->today.whole.holds && stress->kind != STRESS_OUTAGE;
}

/* Screens the stresses from `from` to `to` - 1. Returns the score that they leave it with. */
static double screen_stresses(PolicySearcher *searcher, PolicyOption *option, guint from, guint to,
                              double score)
{
    GPtrArray *order = searcher->hardest_first;
    double target = searcher->replay->runner->goal.delay_s;
    for (guint s = from; s < MIN(to, order->len); s++) {
        const Stress *stress = order->pdata[s];
        if (!stress->must_hold && !event_incident(&stress->brief.event) &&
            !is_wished_for(searcher->search, stress)) {
            continue;
        }
        ReplayResult result = stress_screen(stress, option);
        if (!stress_allows(stress, &result)) {
            option->is_fragile = true;
            g_ptr_array_insert(order, 0, g_ptr_array_remove_index(order, s));
            return FAILING +
                   fmin(result.delay / fmax(target, stress->must_hold ? 0 : stress->today.delay),
                        FAILING);
        }
        score *= !result.holds && is_wished_for(searcher->search, stress) ? MISSED_WISH : 1;
    }
    return score;
}

/* Lower is better. A wait near the target must save more than the model's error to be preferred to
 * a short one. */
static void screen(PolicySearcher *searcher, PolicyCandidate *candidate)
{
    const ReplayCase *day = &searcher->search->day;
    PolicyOption *option = candidate->option;
    candidate->is_spent = true;
    candidate->score = screen_stresses(searcher, option, 0, 1, 1);
    if (candidate->score >= FAILING) {
        return;
    }
    searcher->days_left--;
    option->day = policy_try(day, option, seeds_in_full(SEEDS_CHOOSING, 1));
    double share = option->day.delay / day->runner->goal.delay_s;
    if (share > SCREEN_MARGIN) {
        candidate->score = FAILING + fmin(share / SCREEN_MARGIN, FAILING);
        return;
    }
    candidate->score *= weighed_cost(day, &option->day) * (1 + WORTHWHILE_SAVING * share);
    if (candidate->score < searcher->best.score) {
        candidate->score = screen_stresses(searcher, option, 1, G_MAXUINT, candidate->score);
    }
    candidate->is_spent = candidate->score >= FAILING;
}

/* Screens the policy if it is new and makes sense. Returns whether it is now the best. */
static bool try_knobs(PolicySearcher *searcher, Knobs knobs)
{
    GArray *candidates = searcher->candidates;
    bool is_new = policy_space_has(&searcher->space, knobs) && searcher->days_left > 0 &&
                  candidates->len < MAX_CANDIDATES;
    for (guint i = 0; is_new && i < candidates->len; i++) {
        is_new =
            memcmp(&g_array_index(candidates, PolicyCandidate, i).knobs, &knobs, sizeof knobs) != 0;
    }
    if (!is_new) {
        return false;
    }
    PolicyOption option = {.policy = policy_space_at(&searcher->space, knobs),
                           .pods = searcher->replay->setup.pods};
    PolicyCandidate candidate = {.knobs = knobs, .option = add_option(searcher->search, option)};
    screen(searcher, &candidate);
    g_array_append_val(candidates, candidate);
    bool is_best = candidate.score < searcher->best.score;
    searcher->best = is_best ? candidate : searcher->best;
    return is_best;
}

/* Turns one knob at a time, for as long as that helps. The minimum moves in strides first. */
static void descend(PolicySearcher *searcher)
{
    for (int stride = MAX(1, searcher->search->fixed->pods / 6); stride > 0;) {
        bool improved = false;
        for (int turn = 0; turn < 2 * KNOB_COUNT; turn++) {
            Knob knob = turn / 2;
            int change = (turn % 2 ? -1 : 1) * (knob == KNOB_MIN ? stride : 1);
            for (bool helps = true; helps; improved |= helps) {
                Knobs next = searcher->best.knobs;
                next.at[knob] += change;
                helps = try_knobs(searcher, next);
            }
        }
        stride = improved ? stride : stride / 2;
    }
}

/* NULL if all are spent. */
static PolicyCandidate *best_unspent(const PolicySearcher *searcher)
{
    PolicyCandidate *best = NULL;
    for (guint i = 0; i < searcher->candidates->len; i++) {
        PolicyCandidate *candidate = &g_array_index(searcher->candidates, PolicyCandidate, i);
        best = !candidate->is_spent && (!best || candidate->score < best->score) ? candidate : best;
    }
    return best;
}

/* Returns a finalist that passed the stresses but missed the target on some day, or else NULL. */
static const PolicyOption *judge_finalists(PolicySearcher *searcher)
{
    PolicySearch *search = searcher->search;
    for (int judged = 0; judged < MAX_FINALISTS; judged++) {
        PolicyCandidate *finalist = best_unspent(searcher);
        if (!finalist || !could_replace(search, finalist->option, &search->today)) {
            return NULL;
        }
        finalist->is_spent = true;
        if (try_finalist(searcher->replay, search, finalist->option)) {
            search->scaled = finalist->option;
            return NULL;
        }
        if (!finalist->option->is_fragile) {
            return finalist->option;
        }
    }
    return NULL;
}

static void begin_stage(const ReplayCase *replay, double hours)
{
    if (replay->progress) {
        replay->progress->hours = replay->progress->stage_ends;
        replay->progress->stage_ends =
            fmin(replay->progress->planned, replay->progress->hours + hours);
    }
}

static double hours_to_screen(const ReplayCase *day)
{
    return DAYS_SCREENED * replay_case_hours(day) + HOURS_OF_STRESS;
}

static double hours_to_judge(const ReplayCase *replay, int days)
{
    return seeds_for(replay, days) * replay_case_hours(replay) + HOURS_OF_STRESS;
}

/* The hours in which a finalist misses the target become a stress, and the search goes round again.
 */
static void search_scalers(const ReplayCase *replay, PolicySearch *search)
{
    g_auto(PolicySpace) space =
        policy_space_open(&search->day, &search->today, search->fixed->pods);
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(PolicyCandidate));
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    g_ptr_array_extend(order, search->stresses, NULL, NULL);
    PolicySearcher searcher = {replay, search, space, candidates, {.score = INFINITY}, order, 0};
    for (int round = 0; round < MAX_ROUNDS; round++) {
        PolicyCandidate earlier = searcher.best;
        searcher.best.score = INFINITY;
        searcher.days_left = round == 0 ? DAYS_SCREENED : DAYS_SCREENED / 2;
        g_array_set_size(candidates, 0);
        if (round > 0) {
            try_knobs(&searcher, earlier.knobs);
        }
        for (guint i = 0; i < space.starts->len; i++) {
            try_knobs(&searcher, g_array_index(space.starts, Knobs, i));
        }
        descend(&searcher);
        begin_stage(replay, hours_to_judge(replay, SEEDS_TO_JUDGE));
        const PolicyOption *missed = judge_finalists(&searcher);
        if (!missed) {
            return;
        }
        stresses_add_excerpt(search->stresses, replay, missed->whole.worst_at);
        g_ptr_array_insert(order, 0, search->stresses->pdata[search->stresses->len - 1]);
    }
}

static ReplayCase busiest_day(const ReplayCase *replay)
{
    RateSeries *series = (RateSeries *)shape_over_time(replay->setup.shape);
    double length = rate_series_length(series);
    double from = fmin(length - DAY_SECONDS,
                       DAY_SECONDS * floor(replay_case_survey(replay).peak_at / DAY_SECONDS));
    bool is_one_day = length <= 3600 * LONGEST_SINGLE_DAY_H;
    ReplayCase day =
        replay_case_with(replay,
                         is_one_day ? rate_series_ref(series)
                                    : rate_series_excerpt(series, from, from + DAY_SECONDS),
                         1);
    day.starts_fitted = !is_one_day;
    return day;
}

static void find_replacement(const ReplayCase *replay, PolicySearch *search)
{
    if (search->fixed) {
        search_scalers(replay, search);
        offer_fixed(replay, search);
    }
}

/* One spike that no scaler can follow must not multiply the bill unasked. */
static void set_aside_if_too_dear(const ReplayCase *replay, PolicySearch *search)
{
    const ReplayResult *today = &search->today.whole;
    if (search->choice && isfinite(today->delay) &&
        today->seconds_over < BRIEF_MISS * 3600 * replay_case_hours(replay) &&
        search->choice->whole.pod_hours > DEAR_MULTIPLE * today->pod_hours) {
        search->too_dear = g_steal_pointer(&search->choice);
    }
}

static void search_policies(const ReplayCase *replay, PolicySearch *search)
{
    PolicyOption *today = &search->today;
    today->day = replay_case_hours(&search->day) == replay_case_hours(replay)
                     ? today->whole
                     : policy_try(&search->day, today, seeds_in_full(SEEDS_CHOOSING, 1));
    find_fixed(replay, search);
    g_ptr_array_unref(search->stresses);
    search->stresses = stresses_new(replay, &search->day, today);
    begin_stage(replay, hours_to_screen(&search->day));
    find_replacement(replay, search);
    /* Today's has had few seeds so far. If it is to be kept, it must pass as many as any other. */
    if (!search->choice && today->whole.holds) {
        if (judge_whole(replay, today, IN_FULL)) {
            search->choice = today;
        } else {
            find_replacement(replay, search);
        }
    }
    set_aside_if_too_dear(replay, search);
    double known = 1;
    for (guint s = 0; s < search->stresses->len; s++) {
        const Stress *stress = search->stresses->pdata[s];
        known = stress->kind == STRESS_GROWTH ? stress->size : known;
    }
    search->today_headroom = today->whole.holds ? known : 0;
    search->choice_headroom = policy_search_changes(search)
                                  ? policy_headroom(&search->day, search->choice, known)
                                  : search->today_headroom;
}

PolicySearch *policy_search_run(const ReplayCase *replay)
{
    PolicySearch *search = g_new(PolicySearch, 1);
    *search = (PolicySearch){
        .day = busiest_day(replay),
        .tried = g_ptr_array_new_with_free_func(g_free),
        .today = {.policy = replay->setup.settings->scaler, .pods = replay->setup.pods},
        .stresses = g_ptr_array_new(),
        .choice_results = g_array_new(FALSE, FALSE, sizeof(ReplayResult))};
    bool searches = replay->runner->goal.delay_s > 0 && !replay->setup.settings->decisive;
    int seeds = replay->runner->goal.delay_s > 0 ? seeds_for(replay, DAYS_FOR_TODAY)
                                                 : (int)replay->runner->seed_count;
    if (replay->progress) {
        replay->progress->planned = hours_to_judge(replay, DAYS_FOR_TODAY) +
                                    hours_to_screen(&search->day) +
                                    hours_to_judge(replay, SEEDS_TO_JUDGE);
    }
    begin_stage(replay, hours_to_judge(replay, DAYS_FOR_TODAY));
    search->today.whole =
        policy_try(replay, &search->today, seeds_in_full(SEEDS_CONFIRMING, seeds));
    if (searches && !status_is_malfunction(search->today.whole.failure)) {
        search_policies(replay, search);
    }
    return search;
}

void policy_search_free(PolicySearch *search)
{
    replay_case_clear(&search->day);
    g_ptr_array_unref(search->tried);
    g_ptr_array_unref(search->stresses);
    g_array_unref(search->choice_results);
    g_free(search);
}
