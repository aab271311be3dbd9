#include "report/capacity/capacity_files.h"

#include <math.h>

#include "io/csv_file.h"
#include "io/files.h"
#include "review/conclusion.h"
#include "sizing/topic_changes.h"

#define ANSWER_COLUMNS                                                                             \
    "verdict,recommended,consumers,consumers_at_rest,utilisation,limiting_event,copartitioned,"    \
    "total_rate,naive,naive_at_target,failing_above,safe_from,load_drops_at,idle_from,"            \
    "topic,partitions,hot_partition,hottest_rate,partitions_needed,keys_moved\n"

static void add_key(GString *row, const char *const key[KEY_COUNT])
{
    for (Key k = 0; k < KEY_COUNT; k++) {
        if (k != KEY_CONSUMERS && k != KEY_EVENT) {
            csv_add_text(row, key[k]);
        }
    }
}

static void add_count(GString *row, const SweptCount *swept)
{
    csv_add_number(row, swept ? (double)swept->consumers : NAN);
}

static void add_counts(GString *row, const GArray *counts)
{
    for (guint i = 0; i < counts->len; i++) {
        g_string_append_printf(row, "%s%d", i > 0 ? " " : "", g_array_index(counts, int32_t, i));
    }
    g_string_append_c(row, ',');
}

static void add_obstacle(GString *row, const Demand *demand, const Sizing *sizing)
{
    const TopicLoad *topic = sizing->topic;
    if (!topic) {
        g_string_append(row, ",,,,,,");
        return;
    }
    bool hot = sizing->verdict == CAPACITY_HOT_PARTITION;
    double needed = hot ? NAN : capacity_partitions_needed(demand, sizing, topic);
    csv_add_text(row, topic->name);
    csv_add_number(row, topic->partitions);
    csv_add_number(row, hot && topic->hottest_partition != PLACED_BY_SEED
                            ? (double)topic->hottest_partition
                            : NAN);
    csv_add_number(row, topic->hottest * sizing->scale);
    csv_add_number(row, needed);
    csv_add_number(row, hot ? NAN : topic_keys_moved(topic->partitions, (int32_t)needed));
}

static void add_row(GString *row, const Demand *demand, const Sizing *sizing, bool best)
{
    const SweptCount *needed = sizing->needed;
    add_key(row, sizing->key);
    csv_add_text(row, CAPACITY_VERDICT_NAMES[sizing->verdict]);
    csv_add_number(row, best && needed && !sizing_is_yardstick(sizing));
    add_count(row, needed);
    add_count(row, sizing->enough);
    csv_add_number(row, needed ? needed->worst : NAN);
    csv_add_text(row, needed && needed->worst_event ? needed->worst_event : "");
    csv_add_number(row, needed ? needed->copartitioned : NAN);
    csv_add_number(row, sizing->load->total * sizing->scale);
    csv_add_number(row, capacity_naive(sizing, 1));
    csv_add_number(row, capacity_naive(sizing, demand->target_utilisation));
    add_counts(row, sizing->failing);
    add_count(row, sizing->safe_from);
    add_counts(row, sizing->drops);
    csv_add_number(row, sizing->idle_from > 0 ? (double)sizing->idle_from : NAN);
    add_obstacle(row, demand, sizing);
    csv_end_row(row);
}

static bool write_csv(const Capacity *capacity, const char *folder, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    add_key(text, KEY_NAMES);
    g_string_append(text, ANSWER_COLUMNS);
    for (guint s = 0; s < capacity->situations->len; s++) {
        const Situation *situation = capacity->situations->pdata[s];
        for (guint i = 0; i < situation->sizings->len; i++) {
            const Sizing *sizing = situation->sizings->pdata[i];
            add_row(text, capacity->demand, sizing, sizing == situation->best);
        }
    }
    g_autofree char *path = g_build_filename(folder, "capacity.csv", NULL);
    return file_write(path, text->str, error);
}

static bool write_fleet(const Review *review, const char *folder, GError **error)
{
    g_autoptr(GString) text =
        g_string_new("shape,client,holds,pods_today,pods_advised,cost_today,cost_advised\n");
    for (guint i = 0; i < review->shapes->len; i++) {
        const ShapeReview *shape = review->shapes->pdata[i];
        const Advice *advice = shape->advice;
        FleetLine line = advice ? fleet_line(advice) : (FleetLine){0};
        const double figures[] = {line.pods_today, line.pods_advised, line.cost_today,
                                  line.cost_advised};
        csv_add_text(text, shape->name);
        csv_add_text(text, advice && advice->client ? advice->client : "");
        csv_add_number(text, advice && line.pods_today > 0 ? (double)advice->today.holds : NAN);
        for (size_t f = 0; f < G_N_ELEMENTS(figures); f++) {
            csv_add_number(text, figures[f] > 0 ? round(100 * figures[f]) / 100 : NAN);
        }
        csv_end_row(text);
    }
    g_autofree char *path = g_build_filename(folder, FLEET_NAME, NULL);
    return file_write(path, text->str, error);
}

bool capacity_files_write(const Review *review, const Capacity *capacity, const char *folder,
                          GError **error)
{
    return write_fleet(review, folder, error) && write_csv(capacity, folder, error);
}
