#include "report/sweep/moving_scenarios.h"

#include "io/words.h"

enum {
    EVENTS_NAMED = 3,
};

static void moving_scenario_free(void *scenario)
{
    g_ptr_array_unref(((MovingScenario *)scenario)->alike);
    g_free(scenario);
}

/* True if anything moves, or would have to move to reach the best balance. */
static bool has_moves(Span scenario)
{
    for (size_t i = 0; i < scenario.count; i++) {
        if (cell_figure(scenario.cells[i], METRIC_MOVED).high > 0 ||
            cell_figure(scenario.cells[i], METRIC_MOVED_MIN).high > 0) {
            return true;
        }
    }
    return false;
}

/* Two scenarios have the same digest if their moves are the same in every cell. */
static char *digest_of_moves(Span scenario)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
    for (size_t i = 0; i < scenario.count; i++) {
        const Cell *cell = scenario.cells[i];
        Figure figures[] = {cell_figure(cell, METRIC_MOVED), cell_figure(cell, METRIC_MOVED_MIN)};
        uint32_t place[] = {cell->at[KEY_CONSUMERS], cell->at[KEY_ASSIGNOR]};
        g_checksum_update(sum, (const guchar *)figures, sizeof figures);
        g_checksum_update(sum, (const guchar *)place, sizeof place);
        g_checksum_update(sum, (const guchar *)cell->runs, sizeof cell->runs);
    }
    return g_strdup(g_checksum_get_string(sum));
}

GPtrArray *moving_scenarios_find(Span shape)
{
    GPtrArray *found = g_ptr_array_new_with_free_func(moving_scenario_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (Span cells; span_next(&shape, SPAN_SCENARIO, &cells);) {
        if (!has_moves(cells)) {
            continue;
        }
        g_autofree char *digest = digest_of_moves(cells);
        MovingScenario *scenario = g_hash_table_lookup(seen, digest);
        if (!scenario) {
            scenario = g_new(MovingScenario, 1);
            *scenario = (MovingScenario){cells, g_ptr_array_new()};
            g_ptr_array_add(found, scenario);
            g_hash_table_insert(seen, g_steal_pointer(&digest), scenario);
        }
        g_ptr_array_add(scenario->alike, (void *)cells.cells[0]);
    }
    return found;
}

/* True if the cells have every value of the key, for each value of the other keys. */
static bool covers(const CellTable *table, const GPtrArray *cells, Key key)
{
    g_autoptr(GHashTable) others = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < cells->len; i++) {
        g_hash_table_add(others,
                         cell_scenario(table, cells->pdata[i], SCENARIO_KEYS & ~KEY_BIT(key)));
    }
    return g_hash_table_size(others) * table->levels[key]->len == cells->len;
}

char *moving_scenario_name(const CellTable *table, const MovingScenario *scenario)
{
    const GPtrArray *cells = scenario->alike;
    static const Key OPTIONAL[] = {KEY_TOPIC_SIZE, KEY_TRAFFIC_SCALE, KEY_SETTINGS};
    KeySet telling = SCENARIO_KEYS;
    for (const Key *key = OPTIONAL; key < OPTIONAL + G_N_ELEMENTS(OPTIONAL); key++) {
        telling &= covers(table, cells, *key) ? ~KEY_BIT(*key) : telling;
    }
    g_autoptr(GPtrArray) labels = words_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (Span rest = span_of(cells), twins; span_next(&rest, SPAN_EVENT, &twins);) {
        bool every_membership = twins.count == table->levels[KEY_MEMBERSHIP]->len;
        KeySet keys = telling & ~(every_membership ? KEY_BIT(KEY_MEMBERSHIP) : 0);
        g_autofree char *label = cell_scenario(table, twins.cells[0], keys);
        if (!g_hash_table_contains(seen, label)) {
            g_hash_table_add(seen, label);
            g_ptr_array_add(labels, g_steal_pointer(&label));
        }
    }
    return words_list(labels, EVENTS_NAMED);
}
