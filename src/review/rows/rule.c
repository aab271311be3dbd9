#include "review/rows/rule.h"

#include <math.h>

#include "io/text.h"

enum {
    NAMES_LISTED = 6,
};

/* A rule's worst case for each value of its key, such as each assignor. */
typedef struct {
    const Rule *rule;
    const Review *review;
    GPtrArray *cells; /* By peers. The cases' spans point into it. */
    GArray *cases;    /* Once the search is over: those that are named, worst first. */

} RuleCases;

Amount cell_count(const Cell *cell, Metric metric, const char *noun)
{
    Figure figure = cell_figure(cell, metric);
    Amount text = {"none"};
    if (*noun || figure.high != 0) {
        g_snprintf(text.text, sizeof text.text, "%s%.20s%s%s%s",
                   figure.low < figure.high ? "about " : "", amount_plain(figure.centre).text,
                   *noun ? " " : "", noun, *noun ? text_plural(figure.centre) : "");
    }
    return text;
}

static const ShapeReview *shape_of(const Review *review, const Cell *cell)
{
    return review->shapes->pdata[cell->at[KEY_SHAPE]];
}

/* 1 at the size that matters. At twice or half of a real size it is 3%; of a typical one, 34%. A
 * topic size that the shape does not have counts for little. */
static double relevance(const Review *review, const Cell *cell)
{
    const ShapeReview *shape = shape_of(review, cell);
    double distance = log((double)cell->at[KEY_CONSUMERS] / shape->size);
    const char *own_size = shape->choice[KEY_TOPIC_SIZE];
    bool is_what_if = own_size && own_size != cell_key(review->table, cell, KEY_TOPIC_SIZE);
    return (is_what_if ? 0.01 : 1) / (1 + pow(distance * (shape->size_is_real ? 8 : 2), 2));
}

static const Cell *find_rival(const CellTable *table, Span peers, Metric metric)
{
    const Cell *rival = NULL;
    double least = INFINITY;
    for (size_t i = 0; i < peers.count; i++) {
        const Cell *cell = peers.cells[i];
        double cost = (int)METRIC_COLUMNS[metric].better * cell_mean(cell, metric);
        if (cost < least && !cell_failure(cell) && !cell_is_yardstick(table, cell)) {
            least = cost;
            rival = cell;
        }
    }
    return rival;
}

/* Only a problem is worth naming in a group of under half or over twice the real size. */
static bool applies(const Rule *rule, const Review *review, const Cell *cell)
{
    const ShapeReview *shape = shape_of(review, cell);
    uint32_t count = cell->at[KEY_CONSUMERS];
    bool far = shape->size_is_real && (count > 2 * shape->size || shape->size > 2 * count);
    return (rule->is_problem || !far) &&
           !(rule->weighed_by_advice && (shape->question == QUESTION_CAPACITY ||
                                         (shape_has_storm(shape) && shape->size_is_real)));
}

static void score_peers(const RuleCases *found, Span peers)
{
    const Rule *rule = found->rule;
    const CellTable *table = found->review->table;
    Case c = {table, rule->key, .peers = peers, .rival = find_rival(table, peers, rule->metric)};
    for (size_t i = 0; i < peers.count; i++) {
        c.cell = peers.cells[i];
        if (rule->of_failures || (c.rival && !cell_failure(c.cell))) {
            Case *worst = &g_array_index(found->cases, Case, c.cell->at[rule->key]);
            c.severity = rule->severity(&c) * relevance(found->review, c.cell);
            if (c.severity > worst->severity && !cell_is_yardstick(table, c.cell)) {
                *worst = c;
            }
        }
    }
}

static int worst_first(const void *left, const void *right)
{
    double a = ((const Case *)left)->severity;
    double b = ((const Case *)right)->severity;
    return (a < b) - (a > b);
}

static void search(const RuleCases *found)
{
    const Rule *rule = found->rule;
    const CellTable *table = found->review->table;
    g_array_set_size(found->cases, table->levels[rule->key]->len);
    for (Span rest = span_of(found->cells), peers; span_next_peers(&rest, rule->key, &peers);) {

        bool is_anothers =
            rule->of_layout && event_changes_assignor(cell_event(table, peers.cells[0]));
        if (!is_anothers && applies(rule, found->review, peers.cells[0])) {
            score_peers(found, peers);
        }
    }
    g_array_sort(found->cases, worst_first);
    const Case *cases = &g_array_index(found->cases, Case, 0);
    guint named = 0;
    while (named < found->cases->len && cases[named].severity > cases->severity * rule->cutoff) {
        named++;
    }
    g_array_set_size(found->cases, named);
}

static const char *blamed(const Case *c)
{
    return cell_key(c->table, c->cell, c->key);
}

/* The case against one value of the key, which is interned or NULL; or NULL. */
static const Case *case_against(const RuleCases *found, const char *value)
{
    for (guint i = 0; i < found->cases->len; i++) {
        if (blamed(&g_array_index(found->cases, Case, i)) == value) {
            return &g_array_index(found->cases, Case, i);
        }
    }
    return NULL;
}

static void quote(GString *text, const Rule *rule, const Case *c)
{
    double consumers = c->cell->at[KEY_CONSUMERS];
    g_autofree char *scenario =
        cell_scenario(c->table, c->cell, SCENARIO_KEYS | KEY_BIT(KEY_SHAPE));
    say(text, "%sWith %s (%s), %s ", text->len ? "\n" : "",
        amount_of(consumers, c->table->noun).text, scenario,
        cell_key(c->table, c->cell, KEY_ASSIGNOR));
    rule->describe(text, c);
    g_string_append_c(text, '.');
}

/* Whether the verdict's choice ran in the same case, and is not among those at fault. */
static bool choice_avoids(const RuleCases *found, const Case *c, const char *choice)
{
    bool ran = false;
    for (size_t i = 0; i < c->peers.count; i++) {
        const Cell *peer = c->peers.cells[i];
        ran |= cell_key(c->table, peer, c->key) == choice && !cell_failure(peer);
    }
    return ran && !case_against(found, choice);
}

/* Returns whether the remedy is to depart from the verdict's choice. */
static bool advise(GString *text, const RuleCases *found, const Case *c)
{
    const Rule *rule = found->rule;
    const ShapeReview *shape = shape_of(found->review, c->cell);
    const char *choice = shape->choice[rule->key];
    const char *rival = rule->matters_if ? cell_key(c->table, c->rival, rule->key) : NULL;
    const char *before = rule->key == KEY_SETTINGS ? "the set of settings " : "";
    const char *after = rule->key == KEY_MEMBERSHIP ? " membership" : "";
    if (rival && choice_avoids(found, c, choice)) {
        say(text, "Follow the verdict: %s%s%s does better here.", before, choice, after);
    } else if (!rival || case_against(found, rival)) {
        say(text, "%s", rule->remedy_of ? rule->remedy_of(c) : rule->remedy);
    } else if (shape->question == QUESTION_CAPACITY) {
        say(text, "If %s, choose %s%s%s, and run this config with that alone to size the group.",
            rule->matters_if, before, rival, after);
    } else {
        say(text, "If %s, choose %s%s%s%s.", rule->matters_if, before, rival, after,
            choice ? " instead" : "");
        return choice != NULL;
    }
    return false;
}

static void record_facts(Finding *finding, const Rule *rule, const Case *c, const GPtrArray *names)
{
    json_t *all = json_array();
    for (guint i = 0; i < names->len; i++) {
        json_array_append_new(all, json_string(names->pdata[i]));
    }
    json_object_set_new(finding->facts, "at_fault", all);
    for (Key k = 0; k < KEY_COUNT; k++) {
        if (k == KEY_CONSUMERS) {
            finding_set_figure(finding, KEY_NAMES[k], c->cell->at[k]);
        } else if (*cell_key(c->table, c->cell, k)) {
            finding_set_name(finding, KEY_NAMES[k], cell_key(c->table, c->cell, k));
        }
    }
    finding_set_subject(finding, SUBJECT_SHAPE, cell_key(c->table, c->cell, KEY_SHAPE));
    finding_set_subject(finding, SUBJECT_ASSIGNOR, cell_key(c->table, c->cell, KEY_ASSIGNOR));
    finding_set_name(finding, "metric", METRIC_COLUMNS[rule->metric].name);
    finding_set_figure(finding, "value", case_own(c, rule->metric));
    if (c->rival && c->rival != c->cell) {
        finding_set_name(finding, "rival", cell_key(c->table, c->rival, rule->key));
        finding_set_figure(finding, "rival_value", case_rivals(c, rule->metric));
    }
}

static void add_finding(const RuleCases *found, Review *review)
{
    const Rule *rule = found->rule;
    const Case *worst = &g_array_index(found->cases, Case, 0);
    const char *choice = shape_of(review, worst->cell)->choice[rule->key];
    const Case *todays = case_against(found, review->today[rule->key]);
    const Case *chosen = case_against(found, choice);
    const Case *first = chosen ? chosen : todays ? todays : worst;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < found->cases->len; i++) {
        g_ptr_array_add(names, (void *)blamed(&g_array_index(found->cases, Case, i)));
    }
    g_autofree char *list = rule->key == KEY_ASSIGNOR ? words_list(names, NAMES_LISTED) : NULL;
    /* A search for capacity tries groups that are too small on purpose, and judges them itself. */
    bool is_problem =
        rule->is_problem && shape_of(review, first->cell)->question != QUESTION_CAPACITY;
    Finding *finding = findings_add(review->answer->findings, rule->kind,
                                    is_problem ? FINDING_PROBLEM : FINDING_NOTE, "%s%s%s",
                                    rule->title, list ? ": " : "", list ? list : "");
    quote(finding->evidence, rule, first);
    /* Where the rival is at fault elsewhere, one finding tells both sides. */
    const Case *reverse =
        first->rival ? case_against(found, cell_key(review->table, first->rival, rule->key)) : NULL;
    if (reverse && reverse != first) {
        quote(finding->evidence, rule, reverse);
    }
    record_facts(finding, rule, first, names);
    if (advise(finding->remedy, found, first)) {
        finding->is_trade_off = true;
        json_object_set_new(finding->facts, "is_trade_off", json_true());
    }
}

void rules_apply(const Rule *rules, Review *review)
{
    for (const Rule *rule = rules; rule->kind != KIND_NONE; rule++) {
        if (rule->key != KEY_ASSIGNOR && review->table->levels[rule->key]->len == 1) {
            continue;
        }
        g_autoptr(GPtrArray) cells = cell_table_by_peers(review->table, rule->key);
        g_autoptr(GArray) cases = g_array_new(FALSE, TRUE, sizeof(Case));
        RuleCases found = {rule, review, cells, cases};
        search(&found);
        if (cases->len > 0) {
            add_finding(&found, review);
        }
    }
}
