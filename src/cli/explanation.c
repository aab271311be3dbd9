#include "cli/explanation.h"

#include <math.h>

#include "io/table.h"
#include "io/text.h"
#include "results/columns.h"
#include "sim/simulator.h"

enum {
    MAX_MEMBERS_SHOWN = 50,
    MAX_TOPICS_SHOWN = 10,
    MAX_CELL_WIDTH = 20,
    END_OF_CHAIN = -1,
};

static int compare_seats(const void *left, const void *right, void *seats)
{
    const Seat *a = (const Seat *)seats + *(const int32_t *)left;
    const Seat *b = (const Seat *)seats + *(const int32_t *)right;
    return a->worker != b->worker ? a->worker - b->worker : a->thread - b->thread;
}

/* The group's members, by worker and then thread. */
static int32_t *members_by_seat(const Layout *layout)
{
    GArray *members = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (int32_t m = 0; m < layout->group.member_count; m++) {
        g_array_append_val(members, m);
    }
    g_array_sort_with_data(members, compare_seats, (void *)layout->seats);
    return (int32_t *)g_array_free(members, FALSE);
}

typedef struct {
    const Layout *layout;
    bool full;
    int32_t topics_shown;
    Table *table;
    /* Each member's partitions in the shown topics, as a chain in the order of the columns. A
     * search of every topic for every member would take minutes in a large group. */
    int32_t *first_held; /* By member. */
    int32_t *next_held;  /* By partition. */
} Printer;

static const AbTopic *shown_topic(const Printer *printer, int32_t column)
{
    return workload_topic(printer->layout->workload, column);
}

static void chain_holdings(const Printer *printer)
{
    const AbGroup *group = &printer->layout->group;
    for (int32_t m = 0; m < group->member_count; m++) {
        printer->first_held[m] = END_OF_CHAIN;
    }
    for (int32_t column = printer->topics_shown - 1; column >= 0; column--) {
        const AbTopic *topic = shown_topic(printer, column);
        for (int32_t p = topic->first + topic->partitions - 1; p >= topic->first; p--) {
            if (group->claimant[p] != AB_NOBODY) {
                printer->next_held[p] = printer->first_held[group->claimant[p]];
                printer->first_held[group->claimant[p]] = p;
            }
        }
    }
}

/* Adds "0-2,7", or "12 of 96" where the list is too long, and moves `held` past the topic. */
static void add_holding(const Printer *printer, const AbTopic *topic, int32_t *held)
{
    g_autoptr(GString) list = g_string_new(NULL);
    int32_t end = topic->first + topic->partitions;
    int32_t count = 0;
    for (int32_t previous = END_OF_CHAIN; *held >= topic->first && *held < end; count++) {
        int32_t p = *held;
        *held = printer->next_held[p];
        bool continues_range = count > 0 && previous == p - 1;
        bool ends_range = *held != p + 1 || *held == end;
        if (!continues_range || ends_range) {
            const char *separator = count > 0 ? "," : "";
            g_string_append_printf(list, "%s%d", continues_range ? "-" : separator,
                                   p - topic->first);
        }
        previous = p;
    }
    if (list->len > MAX_CELL_WIDTH && !printer->full) {
        g_string_printf(list, "%d of %d", count, topic->partitions);
    }
    table_add(printer->table, "%s", count > 0 ? list->str : "-");
}

static void add_headings(const Printer *printer)
{
    Table *table = printer->table;
    table_start_row(table);
    table_add(table, "member");
    if (printer->full) {
        table_add(table, "id");
    }
    if (printer->layout->group.rack_count > 0) {
        table_add(table, "rack");
    }
    for (int32_t column = 0; column < printer->topics_shown; column++) {
        table_add(table, "%s", shown_topic(printer, column)->name);
    }
    table_add(table, "total");
    if (printer->layout->workload->rates) {
        table_add(table, "records/s");
    }
}

static void add_member(const Printer *printer, int32_t m, int32_t total, double load)
{
    const Layout *layout = printer->layout;
    const AbGroup *group = &layout->group;
    Table *table = printer->table;
    table_start_row(table);
    table_add(table, "%s",
              seat_name(layout->seats[m], layout->workload->scenario.concurrency).text);
    if (printer->full) {
        table_add(table, "%s", group->members[m].id);
    }
    if (group->rack_count > 0) {
        table_add(table, "%s", group->rack_names[group->members[m].rack]);
    }
    int32_t held = printer->first_held[m];
    for (int32_t column = 0; column < printer->topics_shown; column++) {
        add_holding(printer, shown_topic(printer, column), &held);
    }
    table_add(table, "%d", total);
    if (layout->workload->rates) {
        table_add(table, "%.1f", load);
    }
}

/* Unless `full`, a large group loses its last rows and columns, and says so. */
static void print_layout_table(const Layout *layout, bool full)
{
    const AbGroup *group = &layout->group;
    g_autofree int32_t *totals = g_new0(int32_t, group->member_count);
    g_autofree double *loads = g_new0(double, group->member_count);
    for (int32_t p = 0; p < group->partition_count; p++) {
        if (group->claimant[p] != AB_NOBODY) {
            totals[group->claimant[p]]++;
            loads[group->claimant[p]] += layout->workload->rates ? layout->workload->rates[p] : 0;
        }
    }
    int32_t topics = full ? group->topic_count : MIN(group->topic_count, MAX_TOPICS_SHOWN);
    int32_t rows = full ? group->member_count : MIN(group->member_count, MAX_MEMBERS_SHOWN);
    g_autoptr(Table) table = table_new(1 + full + (group->rack_count > 0) + topics);
    g_autofree int32_t *first_held = g_new(int32_t, group->member_count);
    g_autofree int32_t *next_held = g_new(int32_t, group->partition_count);
    Printer printer = {layout, full, topics, table, first_held, next_held};
    chain_holdings(&printer);
    add_headings(&printer);
    g_autofree int32_t *members = members_by_seat(layout);
    for (int32_t i = 0; i < rows; i++) {
        add_member(&printer, members[i], totals[members[i]], loads[members[i]]);
    }
    table_print(table, stdout);
    if (topics < group->topic_count || rows < group->member_count) {
        printf("%d of %d members and %d of %d topics; --full shows them all\n", rows,
               group->member_count, topics, group->topic_count);
    }
}

enum {
    MAX_MOVES_SHOWN = 30,
    MAX_IDLE_SHOWN = 12,
    MAX_STEPS_SHOWN = 20,
};

void explanation_clear(Explanation *explanation)
{
    g_clear_pointer(&explanation->previous, g_ptr_array_unref);
    g_clear_pointer(&explanation->steps, table_free);
}

static int32_t worker_of(const Layout *layout, int32_t partition)
{
    int32_t member = layout->group.claimant[partition];
    return member == AB_NOBODY ? AB_NOBODY : layout->seats[member].worker;
}

static void see_before(const Layout *layout, void *data)
{
    Explanation *explanation = data;
    puts("\nBefore");
    print_layout_table(layout, explanation->full);
    explanation->previous = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (int32_t id = 0; id < layout->group.topic_count; id++) {
        const AbTopic *topic = workload_topic(layout->workload, id);
        GArray *workers = g_array_sized_new(FALSE, FALSE, sizeof(int32_t), topic->partitions);
        for (int32_t i = 0; i < topic->partitions; i++) {
            g_array_append_vals(workers, &(int32_t){worker_of(layout, topic->first + i)}, 1);
        }
        g_ptr_array_add(explanation->previous, workers);
    }
}

static void print_moves(const Explanation *explanation, const Layout *layout)
{
    g_autoptr(Table) table = table_new(4);
    int moves = 0;
    for (int32_t id = 0; id < (int32_t)explanation->previous->len; id++) {
        const GArray *previous = explanation->previous->pdata[id];
        const AbTopic *topic = workload_topic(layout->workload, id);
        for (int32_t i = 0; i < (int32_t)previous->len; i++) {
            int32_t from = g_array_index(previous, int32_t, i);
            int32_t to = worker_of(layout, topic->first + i);
            if (from != to && from != AB_NOBODY && to != AB_NOBODY &&
                (++moves <= MAX_MOVES_SHOWN || explanation->full)) {
                table_start_row(table);
                table_add(table, "%s-%d", topic->name, i);
                table_add(table, "%s", seat_name((Seat){from, 0}, 1).text);
                table_add(table, "->");
                table_add(table, "%s", seat_name((Seat){to, 0}, 1).text);
            }
        }
    }
    printf("\n%d partition%s ended with another worker\n", moves, text_plural(moves));
    table_print(table, stdout);
    if (moves > MAX_MOVES_SHOWN && !explanation->full) {
        printf("and %d more; --full shows them\n", moves - MAX_MOVES_SHOWN);
    }
}

static void print_idle(const Explanation *explanation, const Layout *layout)
{
    g_autofree bool *busy = g_new0(bool, layout->group.member_count);
    for (int32_t p = 0; p < layout->group.partition_count; p++) {
        if (layout->group.claimant[p] != AB_NOBODY) {
            busy[layout->group.claimant[p]] = true;
        }
    }
    g_autofree int32_t *members = members_by_seat(layout);
    int idle = 0;
    fputs("\nIdle members:", stdout);
    for (int32_t i = 0; i < layout->group.member_count; i++) {
        if (!busy[members[i]] && (++idle <= MAX_IDLE_SHOWN || explanation->full)) {
            Seat seat = layout->seats[members[i]];
            printf("%s %s", idle > 1 ? "," : "",
                   seat_name(seat, layout->workload->scenario.concurrency).text);
        }
    }
    if (idle > MAX_IDLE_SHOWN && !explanation->full) {
        printf(" and %d more", idle - MAX_IDLE_SHOWN);
    }
    puts(idle == 0 ? " none" : "");
}

/* How many steps of churn lie between two that are shown. */
static int64_t step_stride(const Explanation *explanation)
{
    return explanation->full ? 1 : (explanation->step_rows - 2) / MAX_STEPS_SHOWN + 1;
}

static void see_step(int32_t step, const Outcome *outcome, void *data)
{
    static const Metric SHOWN[] = {METRIC_MEMBERS, METRIC_IMBALANCE, METRIC_TOPIC_SPREAD,
                                   METRIC_MOVED};
    Explanation *explanation = data;
    explanation->moved_so_far += outcome->moved;
    if (step == 0) {
        explanation->steps = table_new(0);
        table_add_headings(explanation->steps, (const char *[]){"step", NULL});
        for (size_t i = 0; i < G_N_ELEMENTS(SHOWN); i++) {
            table_add(explanation->steps, "%s", METRIC_COLUMNS[SHOWN[i]].name);
        }
        table_add(explanation->steps, "moved so far");
    }
    if (step % step_stride(explanation) != 0 && step < explanation->step_rows - 1) {
        return;
    }
    table_start_row(explanation->steps);
    table_add(explanation->steps, "%d", step);
    for (size_t i = 0; i < G_N_ELEMENTS(SHOWN); i++) {
        double value = METRIC_COLUMNS[SHOWN[i]].value(outcome);
        table_add(explanation->steps, "%.*f", SHOWN[i] == METRIC_IMBALANCE ? 2 : 0, value);
    }
    table_add(explanation->steps, "%lld", (long long)explanation->moved_so_far);
}

static void see_after(const Layout *layout, void *data)
{
    Explanation *explanation = data;
    if (explanation->steps) {
        puts(step_stride(explanation) > 1 ? "\nSome of the steps; --full shows them all"
                                          : "\nSteps");
        table_print(explanation->steps, stdout);
    }
    puts(explanation->previous ? "\nAfter" : "\nAfter (the group was empty before)");
    print_layout_table(layout, explanation->full);
    if (explanation->previous) {
        print_moves(explanation, layout);
    }
    print_idle(explanation, layout);
}

Observer explanation_observer(Explanation *explanation)
{
    return (Observer){
        .before = see_before, .after = see_after, .step = see_step, .data = explanation};
}

void explanation_print_figures(const Outcome *outcome)
{
    if (outcome->moved_min == AB_NOT_APPLICABLE) {
        printf("Moved: %lld over the event; the search for moved_min outlasted --timeout\n",
               (long long)outcome->moved);
    } else if (outcome->moved > 0 || outcome->moved_min > 0) {
        printf("Moved: %lld over the event, where %lld would reach the best balance (moved_min)\n",
               (long long)outcome->moved, (long long)outcome->moved_min);
    }
    putchar('\n');
    g_autoptr(Table) table = table_new(1);
    for (Metric m = 0; m < METRIC_COUNT; m++) {
        double value = METRIC_COLUMNS[m].value(outcome);
        if (m == METRIC_DRAIN_S && isinf(outcome->timing.drain_s)) {
            table_start_row(table);
            table_add(table, "%s", METRIC_COLUMNS[m].name);
            table_add(table, "never");
        } else if (!isnan(value)) {
            table_start_row(table);
            table_add(table, "%s", METRIC_COLUMNS[m].name);
            table_add(table, "%.15g", round(value * 1e6) / 1e6);
        }
    }
    table_print(table, stdout);
}
