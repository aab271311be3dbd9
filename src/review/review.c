#include "review/review.h"

#include <math.h>
#include <string.h>

#include "io/files.h"
#include "results/timeline.h"
#include "review/common/clock_error.h"
#include "review/common/group_findings.h"
#include "review/conclusion.h"
#include "review/rows/failures.h"
#include "review/rows/judges.h"
#include "review/rows/rule.h"

enum {
    CLIENTS_LISTED = 4,
    FEW_SIZES = 4,
    LARGE_GROUP = 100,
};

/* The swept topic size that the shape's own topics have, or NULL. */
static const char *own_topic_size(const Demand *demand, const char *shape)
{
    for (guint i = 0; i < demand->loads->len; i++) {
        const Load *load = &g_array_index(demand->loads, Load, i);
        if (load->shape == shape && load->own_size && load->topic_size > 0) {
            g_autofree char *size = g_strdup_printf("%d", load->topic_size);
            return g_intern_string(size);
        }
    }
    return NULL;
}

/* The advice has decided this question already. */
static void judge_capacity(const Review *review, ShapeReview *shape)
{
    const Answer *advised = shape->advice->answer;
    answer_decide(shape->answer, finding_copy(advised->verdict));
    answer_share_assumptions(shape->answer, advised);
    shape->choice[KEY_ASSIGNOR] = advised->verdict->subject[SUBJECT_ASSIGNOR];
    shape->choice[KEY_TOPIC_SIZE] = own_topic_size(review->manifest->demand, shape->name);
}

/* Capacity was planned for the group as the storm's fix leaves it, so its steps follow the fix's.
 */
static void add_capacity_to_storm(const Review *review, ShapeReview *shape)
{
    const Answer *capacity = shape->advice->answer;
    bool has_steps = capacity->steps->len > 0;
    if (review->today_size > 0 || review->manifest->demand->loads->len > 1) {
        say(finding_add_caveat(shape->answer->verdict), "Capacity%s: %s",
            shape->answer->steps->len > 0 ? ", after that change" : "", capacity->verdict->title);
        steps_add_copies(shape->answer->steps, capacity->steps);
        shape->config_is_capacitys = has_steps;
    }
}

/* The search has tried more than the sweep lists, so its answer takes the place of the rows'. */
static void follow_storm(const Review *review, ShapeReview *shape)
{
    const Answer *storm = shape->deploy->answer;
    answer_decide(shape->answer, finding_copy(storm->verdict));
    g_array_set_size(shape->answer->steps, 0);
    steps_add_copies(shape->answer->steps, storm->steps);
    answer_share_assumptions(shape->answer, storm);
    memset(shape->choice, 0, sizeof shape->choice);
    shape->quoted_figure =
        json_number_value(json_object_get(storm->verdict->facts, "pause_before_s"));
    for (guint i = 0; i < shape->scorecard.alternatives->len; i++) {
        g_array_index(shape->scorecard.alternatives, Alternative, i).is_choice = false;
    }
    if (shape->advice) {
        add_capacity_to_storm(review, shape);
    }
}

static Judge *const JUDGES[] = {
    [QUESTION_ASSIGNOR] = judge_assignors,
    [QUESTION_RUNTIME] = judge_runtime,
    [QUESTION_PAUSE] = judge_pause,
    [QUESTION_CAPACITY] = judge_capacity,
};

/* The clock needs a throughput, so that alone does not make capacity its question. */
static bool asks_capacity(const Review *review, const Advice *advice)
{
    GPtrArray *const *levels = review->table->levels;
    if (advice_has_further_goals(advice)) {
        return true;
    }
    if (review_has_switches(review)) {
        return advice->plans->len > 1 || levels[KEY_CONSUMERS]->len > FEW_SIZES;
    }
    bool one_setup =
        levels[KEY_ASSIGNOR]->len * levels[KEY_MEMBERSHIP]->len * levels[KEY_SETTINGS]->len == 1;
    return !cell_table_is_clocked(review->table) ||
           advice->answer->verdict->level == FINDING_PROBLEM || advice->plans->len > 1 ||
           levels[KEY_CONSUMERS]->len > (one_setup ? 1 : FEW_SIZES) ||
           (one_setup && (review->today_size > 0 || advice_plan(advice, 0)->scale != 1));
}

/* In a small group a built-in takes microseconds, which decide nothing. */
static bool asks_runtime(const Review *review, const ShapeReview *shape)
{
    g_autoptr(GArray) counts = span_consumer_counts(shape->cells);
    return review_was_timed(review) &&
           (review->manifest->externals->len > 0 ||
            g_array_index(counts, guint, counts->len - 1) >= LARGE_GROUP);
}

static Question question_of(const Review *review, const ShapeReview *shape)
{
    if (shape->advice && !shape_has_storm(shape) && asks_capacity(review, shape->advice)) {
        return QUESTION_CAPACITY;
    }
    if (cell_table_is_clocked(review->table)) {
        return QUESTION_PAUSE;
    }
    return asks_runtime(review, shape) ? QUESTION_RUNTIME : QUESTION_ASSIGNOR;
}

static char *name_clients(const CellTable *table, const Manifest *manifest)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    bool all_users_own = true;
    for (guint a = 0; a < table->levels[KEY_ASSIGNOR]->len; a++) {
        const Descriptor *descriptor = descriptor_of(table->levels[KEY_ASSIGNOR]->pdata[a]);
        const Client *client = descriptor->client;
        all_users_own &= descriptor->program && !client;
        if (client && !g_ptr_array_find(names, client->name, NULL)) {
            g_ptr_array_add(names, (void *)client->name);
        }
    }
    if (all_users_own) {
        return NULL;
    }
    if (names->len == 0) {
        g_ptr_array_add(names, (void *)manifest->client->name);
    }
    g_autofree char *list = words_list(names, CLIENTS_LISTED);
    return g_strconcat(names->len > 1 ? "clients: " : "client: ", list, NULL);
}

/* The nearest to today's count, or else to the advised one. Failing those, it is a timeline's on
 * the clock, the largest in a runtime study, and the middle one elsewhere. */
static void choose_size(const Review *review, ShapeReview *shape)
{
    g_autoptr(GArray) counts = span_consumer_counts(shape->cells);
    double real = review->today_size;
    if (real == 0 && shape->question == QUESTION_CAPACITY) {
        real = advice_plan(shape->advice, shape->advice->headline)->advised.pods;
    }
    shape->size_is_real = real > 0;
    guint typical = shape->question == QUESTION_RUNTIME ? counts->len - 1 : (counts->len - 1) / 2;
    shape->size = shape->question == QUESTION_PAUSE ? 0 : g_array_index(counts, guint, typical);
    for (guint i = 0; i < counts->len; i++) {
        guint count = g_array_index(counts, guint, i);
        if (shape->size_is_real) {
            shape->size =
                i == 0 || fabs(count - real) < fabs(shape->size - real) ? count : shape->size;
        } else if (shape->question == QUESTION_PAUSE) {
            shape->size = (uint32_t)timeline_better_size(shape->size, count);
        }
    }
}

static void alternative_clear(void *alternative)
{
    g_free(((Alternative *)alternative)->name);
}

static void shape_review_free(void *data)
{
    ShapeReview *shape = data;
    g_free(shape->scorecard.title);
    g_free(shape->scorecard.scope);
    g_ptr_array_unref(shape->scorecard.measures);
    g_array_unref(shape->scorecard.alternatives);
    answer_free(shape->answer);
    g_free(shape->config_path);
    g_free(shape);
}

static ShapeReview *review_shape(const Review *review, Span cells, const GPtrArray *advices)
{
    ShapeReview *shape = g_new(ShapeReview, 1);
    *shape = (ShapeReview){
        .name = cell_key(review->table, cells.cells[0], KEY_SHAPE),
        .cells = cells,
        .scorecard = {.measures = words_new(),
                      .alternatives = g_array_new(FALSE, FALSE, sizeof(Alternative))},
        .answer = answer_new(cell_key(review->table, cells.cells[0], KEY_SHAPE)),
    };
    g_array_set_clear_func(shape->scorecard.alternatives, alternative_clear);
    for (guint i = 0; i < advices->len; i++) {
        const Advice *advice = advices->pdata[i];
        shape->advice = advice->shape == shape->name ? advice : shape->advice;
    }
    shape->deploy = deploy_advices_find(review->deploys, shape->name);
    shape->question = question_of(review, shape);
    choose_size(review, shape);
    JUDGES[shape->question](review, shape);
    if (shape_has_storm(shape)) {
        follow_storm(review, shape);
    }
    if (shape->question == QUESTION_PAUSE) {
        clock_error_add_assumptions(shape->answer->assumptions, review->manifest);
    }
    return shape;
}

static void note_today(Review *review, const Current *current)
{
    if (current->consumers > 0) {
        review->today_size = current->consumers;
        review->today[KEY_ASSIGNOR] = current->assignor;
        review->today[KEY_MEMBERSHIP] = g_intern_string(current->is_static ? "static" : "dynamic");
        review->today[KEY_SETTINGS] = current->settings;
    }
}

static void add_findings_of_advice(const Review *review, const ShapeReview *shape)
{
    for (guint i = 0; shape->advice && i < shape->advice->answer->findings->len; i++) {
        Finding *copy =
            findings_add_copy(review->answer->findings, shape->advice->answer->findings->pdata[i]);
        finding_set_subject(copy, SUBJECT_SHAPE, shape->name);
        if (review->shapes->len > 1) {
            finding_retitle(copy, "%s: %s", shape->name, copy->title);
        }
    }
}

static void add_findings(Review *review)
{
    failures_add_finding(review->answer->findings, review->table);
    for (guint i = 0; i < review->shapes->len; i++) {
        add_findings_of_advice(review, review->shapes->pdata[i]);
    }
    rules_apply(CLOCK_RULES, review);
    if (cell_table_is_clocked(review->table)) {
        clock_error_add_finding(review->answer->findings, review->manifest->client);
    }
    group_findings_add(review->answer->findings, review->table, review->manifest->demand);
    rules_apply(LAYOUT_RULES, review);
    failures_add_unrepeatable(review->answer->findings, review->manifest->unrepeatable);
    findings_sort(review->answer->findings);
}

/* The capacity advice has named its files already. */
static void name_configs(const Review *review)
{
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int pass = 0; pass < 2; pass++) {
        for (guint i = 0; i < review->shapes->len; i++) {
            ShapeReview *shape = review->shapes->pdata[i];
            bool is_named = shape->advice && *shape->advice->config;
            if (is_named == (pass == 0) && (is_named || *shape_config(shape))) {
                g_autofree char *stem = file_unique_stem(shape->name, taken);
                shape->config_path =
                    *shape_config(shape) ? g_strdup_printf("advice/%s.yaml", stem) : NULL;
            }
        }
    }
}

Review *review_new(const CellTable *table, const Manifest *manifest, const GPtrArray *advices,
                   const GPtrArray *policies, const GPtrArray *deploys)
{
    Review *review = g_new(Review, 1);
    *review = (Review){.table = table,
                       .manifest = manifest,
                       .clients = name_clients(table, manifest),
                       .shapes = g_ptr_array_new_with_free_func(shape_review_free),
                       .policies = policies,
                       .deploys = deploys,
                       .answer = answer_new(manifest->title)};
    note_today(review, &manifest->current);
    for (Span rest = cell_table_all(table), cells; span_next(&rest, SPAN_SHAPE, &cells);) {
        g_ptr_array_add(review->shapes, review_shape(review, cells, advices));
    }
    name_configs(review);
    add_findings(review);
    review_conclude(review);
    return review;
}

void review_free(Review *review)
{
    g_ptr_array_unref(review->shapes);
    g_ptr_array_unref(review->urgent_first);
    g_ptr_array_unref(review->highlights);
    answer_free(review->answer);
    g_free(review->clients);
    g_free(review);
}

char *review_to_json(const Review *review)
{
    json_t *shapes = json_array();
    for (guint i = 0; i < review->shapes->len; i++) {
        const ShapeReview *shape = review->shapes->pdata[i];

        json_array_append_new(shapes, json_pack("{ss? so? so so}", "shape", shape->name, "verdict",
                                                finding_to_json(shape->answer->verdict), "steps",
                                                steps_to_json(shape->answer->steps), "assumptions",
                                                sentences_to_json(shape->answer->assumptions)));
    }
    json_t *root = json_pack("{so? ss? so so}", "verdict", finding_to_json(review->answer->verdict),
                             "client", review->manifest->client->name, "shapes", shapes, "findings",
                             findings_to_json(review->answer->findings));
    char *json = json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(7));
    char *text = g_strconcat(json ? json : "{}", "\n", NULL);
    free(json);
    json_decref(root);
    return text;
}
