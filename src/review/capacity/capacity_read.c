/* From the rows of runs.csv to the loads at each consumer count of each sizing. */

#include <math.h>
#include <string.h>

#include "results/runs.h"
#include "results/seed_rule.h"
#include "review/capacity/capacity.h"

/* The cell being read. */
typedef struct {
    Sizing *sizing; /* NULL if its shape has no traffic. */
    const char *event;
    GArray *at_rest; /* A utilisation per seed. */
    GArray *after;
    GArray *peak;
    size_t failed;
    size_t unread;
    RunStatus failure;
} OpenCell;

typedef struct {
    Capacity *capacity;
    GHashTable *situations; /* By situation_id(). */
    OpenCell cell;
} SizingReader;

static void sizing_free(void *data)
{
    Sizing *sizing = data;
    g_array_unref(sizing->counts);
    g_array_unref(sizing->failing);
    g_array_unref(sizing->drops);
    g_free(sizing);
}

static void situation_free(void *data)
{
    g_ptr_array_unref(((Situation *)data)->sizings);
    g_free(data);
}

void capacity_free(Capacity *capacity)
{
    g_ptr_array_unref(capacity->situations);
    g_free(capacity);
}

static GBytes *situation_id(const Run *run)
{
    const char *id[KEY_COUNT];
    memcpy(id, run->key, sizeof id);
    id[KEY_CONSUMERS] = id[KEY_EVENT] = id[KEY_ASSIGNOR] = NULL;
    return g_bytes_new(id, sizeof id);
}

static Situation *find_situation(SizingReader *reader, const Run *run)
{
    g_autoptr(GBytes) id = situation_id(run);
    Situation *situation = g_hash_table_lookup(reader->situations, id);
    if (!situation) {
        situation = g_new0(Situation, 1);
        situation->sizings = g_ptr_array_new_with_free_func(sizing_free);
        g_ptr_array_add(reader->capacity->situations, situation);
        g_hash_table_insert(reader->situations, g_steal_pointer(&id), situation);
    }
    return situation;
}

static Sizing *find_sizing(Situation *situation, const Run *run, const Load *load)
{
    for (guint i = 0; i < situation->sizings->len; i++) {
        Sizing *sizing = situation->sizings->pdata[i];
        if (sizing->key[KEY_ASSIGNOR] == run->key[KEY_ASSIGNOR]) {
            return sizing;
        }
    }
    const char *scale = run->key[KEY_TRAFFIC_SCALE];
    Sizing *sizing = g_new(Sizing, 1);
    *sizing = (Sizing){.load = load,
                       .scale = *scale ? g_ascii_strtod(scale, NULL) : 1,
                       .counts = g_array_new(FALSE, FALSE, sizeof(SweptCount)),
                       .failing = g_array_new(FALSE, FALSE, sizeof(int32_t)),
                       .drops = g_array_new(FALSE, FALSE, sizeof(int32_t))};
    memcpy(sizing->key, run->key, sizeof sizing->key);
    sizing->key[KEY_CONSUMERS] = sizing->key[KEY_EVENT] = NULL;
    g_ptr_array_add(situation->sizings, sizing);
    return sizing;
}

/* Makes that count the sizing's last, where the open cell's runs will look for it. */
static void bring_up_count(Sizing *sizing, int32_t consumers)
{
    SweptCount swept = {.consumers = consumers, .copartitioned = NAN};
    for (guint i = sizing->counts->len; i-- > 0;) {
        if (sizing_count_at(sizing, i)->consumers == consumers) {
            swept = *sizing_count_at(sizing, i);
            g_array_remove_index(sizing->counts, i);
            break;
        }
    }
    g_array_append_val(sizing->counts, swept);
}

static SweptCount *open_count(const OpenCell *cell)
{
    return &g_array_index(cell->sizing->counts, SweptCount, cell->sizing->counts->len - 1);
}

static double covering_most_seeds(GArray *values)
{
    return seeds_cover(&g_array_index(values, double, 0), values->len);
}

static void close_cell(OpenCell *cell)
{
    if (!cell->sizing) {
        return;
    }
    SweptCount *swept = open_count(cell);
    double after = covering_most_seeds(cell->after);
    swept->events++;
    swept->peak = fmax(swept->peak, covering_most_seeds(cell->peak));
    if (cell->at_rest->len > 0) {
        swept->at_rest = fmax(swept->at_rest, covering_most_seeds(cell->at_rest));
    }
    if (after > swept->worst) {
        swept->worst = after;
        swept->worst_event = cell->event;
    }
    if (isinf(after) && cell->failed > cell->unread) {
        swept->failure = STATUS_NAMES[cell->failure];
    } else if (isinf(after)) {
        swept->unread = true;
    }
}

static void open_cell(SizingReader *reader, const Run *run)
{
    OpenCell *cell = &reader->cell;
    *cell = (OpenCell){.event = run->key[KEY_EVENT],
                       .at_rest = g_array_set_size(cell->at_rest, 0),
                       .after = g_array_set_size(cell->after, 0),
                       .peak = g_array_set_size(cell->peak, 0)};
    const Load *load =
        demand_find_load(reader->capacity->demand, run->key[KEY_SHAPE],
                         (int32_t)g_ascii_strtoll(run->key[KEY_TOPIC_SIZE], NULL, 10));
    if (load) {
        cell->sizing = find_sizing(find_situation(reader, run), run, load);
        cell->sizing->throughput =
            demand_sustained(reader->capacity->demand, run->key[KEY_SETTINGS], load->throughput);
        bring_up_count(cell->sizing, (int32_t)g_ascii_strtoll(run->key[KEY_CONSUMERS], NULL, 10));
    }
}

/* The count is the one after the event, so that a sweep of crashes alone names the same one. */
static void note_idle(Sizing *sizing, const Run *run)
{
    double consumers = run->metrics[METRIC_MEMBERS] / sizing->load->pod_members;
    if (run->metrics[METRIC_IDLE] > 0 && consumers >= 1 && consumers <= AB_MAX_MEMBERS &&
        (sizing->idle_from == 0 || consumers < sizing->idle_from)) {
        sizing->idle_from = (int32_t)consumers;
    }
}

static bool take_run(const Run *run, void *data, G_GNUC_UNUSED GError **error)
{
    SizingReader *reader = data;
    OpenCell *cell = &reader->cell;
    if (run->starts_cell) {
        close_cell(cell);
        open_cell(reader, run);
    }
    if (!cell->sizing) {
        return true;
    }
    const double *metrics = run->metrics;
    SeedLoad load =
        seed_load(run->status, metrics[METRIC_REST_UTILISATION], metrics[METRIC_UTILISATION],
                  metrics[METRIC_PEAK_UTILISATION], metrics[METRIC_UNREAD]);
    if (run->status == RUN_OK) {
        g_array_append_val(cell->at_rest, load.at_rest);
        cell->unread += !isfinite(load.after);
        SweptCount *swept = open_count(cell);
        swept->copartitioned = fmin(swept->copartitioned, run->metrics[METRIC_COPARTITIONED]);
        swept->pause += fmax(0, run->metrics[METRIC_PAUSED_PARTITION_S]);
        note_idle(cell->sizing, run);
    } else {
        cell->failed++;
        cell->failure = run->status;
    }
    g_array_append_val(cell->after, load.after);
    g_array_append_val(cell->peak, load.peak);
    return true;
}

static int by_count(const void *left, const void *right)
{
    return ((const SweptCount *)left)->consumers - ((const SweptCount *)right)->consumers;
}

static void finish_counts(const Demand *demand, Sizing *sizing)
{
    g_array_sort(sizing->counts, by_count);
    for (guint i = 0; i < sizing->counts->len; i++) {
        SweptCount *swept = &g_array_index(sizing->counts, SweptCount, i);
        if (swept->failure && swept->at_rest == 0) {
            swept->at_rest = INFINITY; /* No run got far enough to measure it. */
        }
        if (swept->events < demand->event_count || swept->at_rest >= swept->worst) {
            swept->worst = swept->events < demand->event_count ? INFINITY : swept->at_rest;
            swept->worst_event = NULL;
        }
    }
}

Capacity *capacity_read(const char *folder, const Demand *demand, GError **error)
{
    g_autoptr(Capacity) capacity = g_new(Capacity, 1);
    *capacity = (Capacity){demand, g_ptr_array_new_with_free_func(situation_free)};
    g_autoptr(GHashTable) situations =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    g_autoptr(GArray) at_rest = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) after = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) peak = g_array_new(FALSE, FALSE, sizeof(double));
    SizingReader reader = {
        capacity, situations, {.at_rest = at_rest, .after = after, .peak = peak}};
    if (!runs_read(folder, take_run, &reader, error)) {
        return NULL;
    }
    close_cell(&reader.cell);
    for (guint s = 0; s < capacity->situations->len; s++) {
        Situation *situation = capacity->situations->pdata[s];
        for (guint i = 0; i < situation->sizings->len; i++) {
            finish_counts(demand, situation->sizings->pdata[i]);
        }
        capacity_judge(demand, situation);
    }
    return g_steal_pointer(&capacity);
}
