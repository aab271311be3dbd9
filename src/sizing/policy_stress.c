#include "sizing/policy_stress.h"

#include <math.h>

#include "config/grid.h"
#include "sim/clock/replay.h"
#include "sim/events/event_name.h"

#define SMALLEST_BURST 1.25
#define LARGEST_BURST 4      /* Times the peak, since a calm day says nothing of the next spike. */
#define BURST_PRECISION 1.08 /* The ratio to which the largest burst is found. */
#define CLEARLY_LONGER 1.2
#define CLEARLY_WITHIN 0.8
/* No burst takes more of the group at its largest, since no scaler could help. */
#define FULLEST 0.9

enum {
    SETTLING_S = 2400, /* Long enough for a scaler to forget its start, and for seeds to differ. */
    BURST_S = 600,
    LONG_OUTAGE_S = 300,
    AFTERMATH_S = 1500,
    SEEDS_TO_SCREEN = 3,
    SEEDS_TO_SIZE = 3,
    SEEDS_FOR_HOURS = 10,
    SEEDS_FOR_DAY = 2,
};

static const double GROWTH_LADDER[] = {1.1, 1.2, BUSIER_DAY, 1.5, 1.75,
                                       2,   2.5, 3,          3.5, MOST_GROWTH};

static void stress_free(void *data)
{
    Stress *stress = data;
    replay_case_clear(&stress->brief);
    if (stress->day.setup.shape) {
        replay_case_clear(&stress->day);
    }
    g_free(stress);
}

static const RateSeries *traffic_of(const ReplayCase *replay)
{
    return shape_over_time(replay->setup.shape);
}

/* A backlog takes longer to build and to clear where records may wait longer. */
static double at_least(const ReplayCase *replay, double seconds)
{
    return fmax(seconds, 5 * replay->runner->goal.delay_s);
}

static ReplayCase hours_around(const ReplayCase *replay, double time, double after, double scale)
{
    double before = at_least(replay, SETTLING_S);
    return replay_case_with(
        replay, rate_series_excerpt(traffic_of(replay), time - before, time + after), scale);
}

static ReplayCase peak_hours(const ReplayCase *day, double scale)
{
    return hours_around(day, replay_case_survey(day).peak_at, at_least(day, AFTERMATH_S), scale);
}

static ReplayCase whole_day(const ReplayCase *day, double scale)
{
    return replay_case_with(day, rate_series_ref((RateSeries *)traffic_of(day)), scale);
}

/* The peak's rates at two multiples, the second from the time of day `at`, for `seconds`. */
static ReplayCase steady_then(const ReplayCase *day, double at, double first, double second,
                              double seconds)
{
    const RateSeries *source = traffic_of(day);
    const double *peak =
        rate_series_row(source, rate_series_moment_at(source, replay_case_survey(day).peak_at));
    RateSeries *series = rate_series_like(source, 3);
    series->times[1] = SETTLING_S;
    series->times[2] = SETTLING_S + seconds;
    rate_series_shift(series, at - SETTLING_S);
    for (int32_t column = 0; column < series->width; column++) {
        rate_series_row(series, 0)[column] = first * peak[column];
        rate_series_row(series, 1)[column] = second * peak[column];
    }
    return replay_case_with(day, series, 1);
}

static void add_stress(GPtrArray *stresses, Stress stress, const PolicyOption *today)
{
    double target = stress.brief.runner->goal.delay_s;
    stress.today = stress_judge(&stress, today);
    stress.must_hold = stress.today.usual_delay <= target ||
                       (stress.kind == STRESS_BURST && stress.today.misses < stress.today.seeds);
    g_ptr_array_add(stresses, g_memdup2(&stress, sizeof stress));
}

/* The first time at which the load is nearest to that many pods. */
static double time_of_load(const ReplayCase *day, double pods)
{
    Scenario scenario = replay_case_scenario(day);
    g_autoptr(Workload) workload = workload_new(&scenario, 1);
    g_autoptr(ReplayTraffic) traffic = replay_traffic_new(workload);
    int32_t nearest = 0;
    double least = INFINITY;
    for (int32_t step = 0; step < traffic->steps; step++) {
        double gap = fabs(replay_demand(traffic, step).members / scenario.concurrency - pods);
        nearest = gap < least ? step : nearest;
        least = fmin(least, gap);
    }
    return replay_time(traffic, nearest);
}

/* From a load of that many pods, several times the peak's traffic comes on top. Where today's
 * policy fails that more often than not, the burst is the largest that it gets through. */
static void add_burst(GPtrArray *stresses, const ReplayCase *day, double pods,
                      const PolicyOption *today)
{
    TrafficSurvey survey = replay_case_survey(day);
    double at = time_of_load(day, pods);
    double before = pods / survey.busiest;
    double seconds = at_least(day, BURST_S);
    double passes = SMALLEST_BURST * fmax(before, 0.1);
    double most = fmin(before + LARGEST_BURST, FULLEST * survey.useful_pods / survey.busiest);
    double fails = most;
    for (double size = most; fails > passes * BURST_PRECISION; size = sqrt(passes * fails)) {
        g_auto(ReplayCase) burst = steady_then(day, at, before, size, seconds);
        bool passed = policy_try(&burst, today,
                                 (ReplaySeeds){SEEDS_CHOOSING, SEEDS_TO_SIZE, SEEDS_TO_SIZE / 2})
                          .misses <= SEEDS_TO_SIZE / 2;
        *(passed ? &passes : &fails) = size;
    }
    add_stress(stresses,
               (Stress){.kind = STRESS_BURST,
                        .size = passes * survey.peak_records,
                        .before = before * survey.peak_records,
                        .brief = steady_then(day, at, before, passes, seconds)},
               today);
}

static void strike(ReplayCase *replay, Phase incident)
{
    Event *event = &replay->event;
    event->phases[2] = event->phases[1];
    event->phases[1] = incident;
    event->phase_count = 3;
    event->name = event_name_of(event->phases, event->phase_count);
}

static void add_outage(GPtrArray *stresses, const ReplayCase *day, double seconds,
                       const PolicyOption *today)
{
    Stress stress = {.kind = STRESS_OUTAGE,
                     .size = seconds,
                     .brief = steady_then(day, replay_case_survey(day).peak_at, 1, 1,
                                          seconds + at_least(day, AFTERMATH_S))};
    int32_t minute =
        (int32_t)(fmod(traffic_of(&stress.brief)->begins + SETTLING_S, DAY_SECONDS) / 60);
    strike(&stress.brief, (Phase){.kind = EVENT_OUTAGE,
                                  .amount = seconds,
                                  .during = true,
                                  .has_time = true,
                                  .minute = minute,
                                  .has_argument = true});
    add_stress(stresses, stress, today);
}

static void add_incidents(GPtrArray *stresses, const ReplayCase *whole, const PolicyOption *today)
{
    const Config *config = whole->runner->config;
    Scenario scenario = replay_case_scenario(whole);
    g_autoptr(Workload) workload = workload_new(&scenario, 1);
    g_autoptr(ReplayTraffic) traffic = replay_traffic_new(workload);
    for (guint e = 0; e < config->events->len; e++) {
        const Event *event = grid_event(config, e);
        const Phase *incident = event_incident(event);
        if (!incident || grid_obstacle(&scenario, event)) {
            continue;
        }
        double lasts = EVENT_TYPES[incident->kind].argument == TAKES_SECONDS ? incident->amount : 0;
        Stress stress = {.kind = STRESS_INCIDENT,
                         .brief = hours_around(whole, replay_incident_time(traffic, incident),
                                               3 * lasts + at_least(whole, 2 * AFTERMATH_S), 1)};
        stress.brief.event = *event;
        add_stress(stresses, stress, today);
    }
}

static void add_growth(GPtrArray *stresses, const ReplayCase *day, StressKind kind, double scale,
                       const PolicyOption *today)
{
    add_stress(stresses,
               (Stress){.kind = kind,
                        .size = scale,
                        .brief = peak_hours(day, scale),
                        .day = whole_day(day, scale)},
               today);
}

GPtrArray *stresses_new(const ReplayCase *whole, const ReplayCase *day, const PolicyOption *today)
{
    GPtrArray *stresses = g_ptr_array_new_with_free_func(stress_free);
    TrafficSurvey survey = replay_case_survey(day);
    double target = day->runner->goal.delay_s;
    if (survey.busiest == 0) {
        return stresses;
    }
    add_growth(stresses, day, STRESS_BUSIER_DAY, BUSIER_DAY, today);
    const double loads[] = {survey.quietest, survey.average, survey.busiest};
    for (size_t i = 0; i < G_N_ELEMENTS(loads); i++) {
        if (i + 1 == G_N_ELEMENTS(loads) || SMALLEST_BURST * loads[i] < loads[i + 1]) {
            add_burst(stresses, day, loads[i], today);
        }
    }
    add_outage(stresses, day, ceil(target / 2), today);
    if (ceil(target / 2) != LONG_OUTAGE_S) {
        add_outage(stresses, day, LONG_OUTAGE_S, today);
    }
    add_incidents(stresses, whole, today);
    double growth = today->whole.holds ? policy_headroom(day, today, 1) : 1;
    if (growth > 1) {
        /* The search for the headroom has just replayed that day, so it is not judged again. */
        Stress stress = {.kind = STRESS_GROWTH,
                         .size = growth,
                         .brief = peak_hours(day, growth),
                         .day = whole_day(day, growth),
                         .must_hold = true};
        g_ptr_array_add(stresses, g_memdup2(&stress, sizeof stress));
    }
    return stresses;
}

void stresses_add_excerpt(GPtrArray *stresses, const ReplayCase *whole, double time)
{
    Stress stress = {
        .kind = STRESS_EXCERPT, .brief = hours_around(whole, time, 1, 1), .must_hold = true};
    if (time <= at_least(whole, SETTLING_S)) {
        stress.brief.starts_fitted = false;
    }
    g_ptr_array_add(stresses, g_memdup2(&stress, sizeof stress));
}

/* Even a sound policy is unlucky now and then under a stress that today's is at the edge of: the
 * HPA may stop a few pods short, within its tolerance. So it may miss half as often as today's
 * does. */
static int misses_allowed(const Stress *stress, int seeds)
{
    if (!stress->must_hold) {
        return seeds;
    }
    return stress->today.misses == 0
               ? 0
               : (int)ceil(0.5 * seeds * stress->today.misses / stress->today.seeds);
}

/* One seed that leaves room is enough to go on with. */
ReplayResult stress_screen(const Stress *stress, const PolicyOption *option)
{
    ReplayResult first = policy_try(&stress->brief, option, seeds_in_full(SEEDS_CHOOSING, 1));
    bool is_clear = stress->must_hold
                        ? first.delay <= CLEARLY_WITHIN * stress->brief.runner->goal.delay_s ||
                              (!first.holds && stress->today.misses == 0)
                        : stress_allows(stress, &first);
    return is_clear ? first
                    : policy_try(&stress->brief, option,
                                 (ReplaySeeds){SEEDS_CHOOSING, SEEDS_TO_SCREEN,
                                               misses_allowed(stress, SEEDS_TO_SCREEN)});
}

ReplayResult stress_judge(const Stress *stress, const PolicyOption *option)
{
    bool has_day = stress->day.setup.shape != NULL;
    int seeds = has_day ? SEEDS_FOR_DAY : SEEDS_FOR_HOURS;
    return policy_try(has_day ? &stress->day : &stress->brief, option,
                      (ReplaySeeds){SEEDS_CONFIRMING, seeds, misses_allowed(stress, seeds)});
}

bool stress_allows(const Stress *stress, const ReplayResult *result)
{
    double target = stress->brief.runner->goal.delay_s;
    if (result->holds || stress->must_hold) {
        return result->misses <= misses_allowed(stress, result->seeds) &&
               result->usual_delay <= target &&
               result->delay <= fmax(target, CLEARLY_LONGER * stress->today.delay);
    }
    return !event_incident(&stress->brief.event) ||
           (result->usual_delay <= CLEARLY_LONGER * stress->today.usual_delay &&
            result->usual_seconds_over <=
                CLEARLY_LONGER * stress->today.usual_seconds_over + target / 4);
}

/* The hours of the peak rule out most rungs at little cost. */
double policy_headroom(const ReplayCase *day, const PolicyOption *option, double known)
{
    for (size_t rung = G_N_ELEMENTS(GROWTH_LADDER); rung-- > 0 && GROWTH_LADDER[rung] > known;) {
        g_auto(ReplayCase) hours = peak_hours(day, GROWTH_LADDER[rung]);
        if (!policy_try(&hours, option, seeds_until_it_fails(SEEDS_CHOOSING, SEEDS_TO_SCREEN))
                 .holds) {
            continue;
        }
        g_auto(ReplayCase) all = whole_day(day, GROWTH_LADDER[rung]);
        if (policy_try(&all, option, seeds_until_it_fails(SEEDS_CONFIRMING, SEEDS_FOR_DAY)).holds) {
            return GROWTH_LADDER[rung];
        }
    }
    return known;
}
