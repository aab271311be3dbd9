/* A diagnosis for the terminal. */
#include <math.h>

#include "io/table.h"
#include "io/text.h"
#include "report/inspect/group_words.h"
#include "report/inspect/inspection_report.h"
#include "report/inspect/log_report.h"
#include "report/page/answer.h"

enum {
    SHOWN_ROWS = 40,
    SHOWN_PARTITIONS = 12,
    SHOWN_TOPICS = 8,
};

/* The table has `shown` of all the `rows`. */
static void print_table(const Table *table, int32_t shown, int32_t rows, const char *what,
                        FILE *out)
{
    fputc('\n', out);
    table_print(table, out);
    if (rows > shown) {
        fprintf(out, "... and %d more %s; --json lists all.\n", rows - shown, what);
    }
}

/* The member-by-topic table. Topics beyond those shown share a column. */
typedef struct {
    int32_t columns;
    int32_t held[SHOWN_ROWS][SHOWN_TOPICS];
    int32_t unowned[SHOWN_TOPICS];
    int32_t all_unowned;
    int64_t unowned_lag;
    bool lag;
    bool rates;
} Holdings;

static Holdings count_holdings(const RealGroup *group)
{
    Holdings holdings = {.columns = group->has_owners ? MIN(group->topic_count, SHOWN_TOPICS) : 0,
                         .unowned_lag = NO_NUMBER,
                         .lag = group->has_owners && group->total_lag != NO_NUMBER,
                         .rates = group->has_owners && !isnan(group->produced)};
    for (int32_t r = 0; r < group->row_count; r++) {
        const RealPartition *row = &group->rows[r];
        if (row->owner != AB_NOBODY && row->owner < SHOWN_ROWS) {
            holdings.held[row->owner][MIN(row->topic, SHOWN_TOPICS - 1)]++;
        } else if (row->owner == AB_NOBODY && row->lag != NO_NUMBER) {
            holdings.unowned_lag =
                row->lag + (holdings.unowned_lag == NO_NUMBER ? 0 : holdings.unowned_lag);
        }
    }
    for (int32_t t = 0; group->has_owners && t < group->topic_count; t++) {
        const RealTopic *topic = &group->topics[t];
        int32_t unowned = (group->rows_left_out ? topic->row_count : topic->size) - topic->owned;
        holdings.unowned[MIN(t, SHOWN_TOPICS - 1)] += unowned;
        holdings.all_unowned += unowned;
    }
    return holdings;
}

static void add_holder(Table *table, const Holdings *holdings, const char *name, const char *host,
                       const int32_t *held, int32_t total, int64_t lag)
{
    table_start_row(table);
    table_add(table, "%s", name);
    table_add(table, "%s", plain_host(host));
    for (int32_t c = 0; c < holdings->columns; c++) {
        table_add(table, "%d", held[c]);
    }
    table_add(table, "%d", total);
    if (holdings->lag) {
        table_add(table, "%s", lag_words(lag).text);
    }
}

static void add_member_heading(Table *table, const RealGroup *group, const Holdings *holdings)
{
    table_start_row(table);
    table_add(table, "member");
    table_add(table, "host");
    for (int32_t c = 0; c < holdings->columns; c++) {
        if (c == SHOWN_TOPICS - 1 && group->topic_count > SHOWN_TOPICS) {
            table_add(table, "%d others", group->topic_count - c);
        } else {
            table_add(table, "%s", group->topics[c].name);
        }
    }
    table_add(table, "%s", holdings->columns ? "total" : "partitions");
    if (holdings->lag) {
        table_add(table, "lag");
    }
    if (holdings->rates) {
        table_add(table, "in/s");
        table_add(table, "out/s");
    }
}

static void print_members(const RealGroup *group, FILE *out)
{
    if (group->named_members == 0 && !group->has_owners) {
        return;
    }
    Holdings holdings = count_holdings(group);
    g_autoptr(Table) table = table_new(2);
    add_member_heading(table, group, &holdings);
    for (int32_t m = 0; m < MIN(group->named_members, SHOWN_ROWS); m++) {
        const RealMember *member = &group->members[m];
        add_holder(table, &holdings, member->label, member->host, holdings.held[m],
                   member->partitions, member->lag);
        if (holdings.rates) {
            table_add(table, "%s", rate_words(member->produced).text);
            table_add(table, "%s", rate_words(member->consumed).text);
        }
    }
    if (group->named_members > 0 && group->member_count > group->named_members) {
        g_autofree char *name =
            g_strdup_printf("(%d more, not listed)", group->member_count - group->named_members);
        add_holder(table, &holdings, name, "", (int32_t[SHOWN_TOPICS]){0}, 0, NO_NUMBER);
    }
    if (holdings.all_unowned > 0) {
        add_holder(table, &holdings, "(unowned)", "", holdings.unowned, holdings.all_unowned,
                   holdings.unowned_lag);
    }
    print_table(table, SHOWN_ROWS, group->named_members, "members", out);
}

static void print_topics(const RealGroup *group, FILE *out)
{
    if (!group->topics_assumed) {
        return;
    }
    g_autoptr(Table) table = table_new(1);
    table_add_row(table, (const char *[]){"topic", "partitions", NULL});
    for (int32_t t = 0; t < MIN(group->topic_count, SHOWN_ROWS); t++) {
        table_start_row(table);
        table_add(table, "%s", group->topics[t].name);
        table_add(table, "%d", group->topics[t].size);
    }
    print_table(table, SHOWN_ROWS, group->topic_count, "topics", out);
}

static int most_lag_first(gconstpointer left, gconstpointer right)
{
    int64_t a = (*(const RealPartition *const *)left)->lag;
    int64_t b = (*(const RealPartition *const *)right)->lag;
    return (a < b) - (a > b);
}

static void print_rates(const RealGroup *group, FILE *out)
{
    if (isnan(group->produced)) {
        return;
    }
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (int32_t r = 0; r < group->row_count; r++) {
        g_ptr_array_add(rows, &group->rows[r]);
    }
    if (rows->len > SHOWN_PARTITIONS) {
        g_ptr_array_sort(rows, most_lag_first);
    }
    g_autoptr(Table) table = table_new(1);
    table_add_row(table, (const char *[]){"topic", "partition", "in/s", "out/s", "lag", NULL});
    for (guint r = 0; r < MIN(rows->len, SHOWN_PARTITIONS); r++) {
        const RealPartition *row = rows->pdata[r];
        table_start_row(table);
        table_add(table, "%s", group->topics[row->topic].name);
        table_add(table, "%d", row->number);
        table_add(table, "%s", rate_words(row->produced).text);
        table_add(table, "%s", rate_words(row->consumed).text);
        table_add(table, "%s", lag_words(row->lag).text);
    }
    fprintf(out, "\nRecords produced (in) and consumed (out) over %s s, %s a second in all:\n",
            amount_plain(group->seconds).text, amount_plain(group->produced).text);
    print_table(table, SHOWN_PARTITIONS, group->row_count, "partitions, none further behind", out);
}

static void print_assignors(const Diagnosis *diagnosis, FILE *out)
{
    const RealGroup *group = diagnosis->group;
    const AssignorFits *fits = diagnosis->fits;
    bool rates = !isnan(group->produced);
    g_autoptr(Table) table = table_new(2);
    table_add_row(table, (const char *[]){"assignor", "partitions per member", "idle",
                                          "widest gap in a topic", "co-partitioned",
                                          rates ? "busiest in/s" : NULL, NULL});
    int32_t usable = 0;
    for (guint f = 0; f < fits->assignors->len; f++) {
        const AssignorFit *fit = assignor_fit_at(fits, f);
        if (!fit->usable) {
            continue;
        }
        usable++;
        table_start_row(table);
        table_add(table, "%s", fit->assignor->name);
        if (!fit->counts) {
            table_add(table, "did not finish");
            continue;
        }
        int32_t aligned = fit->metrics.copartitioned;
        g_autofree char *counts = counts_words(fit->counts, group->member_count);
        table_add(table, "%s", counts);
        table_add(table, "%d", fit->metrics.idle);
        table_add(table, "%d", fit->metrics.topic_spread);
        table_add(table, "%s", aligned == AB_NOT_APPLICABLE ? "-" : aligned ? "yes" : "no");
        if (rates) {
            table_add(table, "%s", rate_words(fit->busiest).text);
        }
    }
    if (usable > 0) {
        fprintf(
            out,
            "\nWhat each assignor that this group can use would give its %s, starting afresh:\n",
            amount_of(group->member_count, "member").text);
        print_table(table, 0, 0, NULL, out);
    }
}

static void print_causes(const Diagnosis *diagnosis, FILE *out)
{
    const Answer *answer = diagnosis->answer;
    g_autofree char *heading =
        g_strdup_printf("Group %s: %s", answer->subject, answer->verdict->id);
    text_print_wrapped(out, "", heading);
    answer_print_finding(out, "  Cause:    ", answer->verdict);
    for (guint c = 1; c < diagnosis->causes->len; c++) {
        const Finding *cause = diagnosis->causes->pdata[c];
        fprintf(out, "\nAlso: %s\n", cause->id);
        answer_print_finding(out, "  Cause:    ", cause);
    }
}

/* Among several groups, each gets only what bears on its trouble. */
static void print_diagnosis(const Diagnosis *diagnosis, bool in_full, FILE *out)
{
    print_causes(diagnosis, out);
    g_autofree char *lines = quoted_lines(diagnosis_cause(diagnosis));
    if (lines) {
        text_print(out, "\nLines that show it:\n%s\n", lines);
    }
    if (real_group_is_only_logged(diagnosis->group)) {
        return;
    }
    g_autofree char *summary = group_summary(diagnosis);
    fputc('\n', out);
    text_print_wrapped(out, "", summary);
    print_members(diagnosis->group, out);
    if (in_full) {
        print_topics(diagnosis->group, out);
        print_rates(diagnosis->group, out);
    }
    answer_print_findings(out, diagnosis->answer, !in_full);
    if (in_full) {
        print_assignors(diagnosis, out);
    }
}

static void print_fleet(const GPtrArray *diagnoses, FILE *out)
{
    g_autoptr(GPtrArray) ranked = diagnoses_rank(diagnoses);
    g_autoptr(Table) table = table_new(FLEET_TEXT_COLUMNS);
    table_add_row(table, FLEET_HEADINGS);
    for (guint i = 0; i < ranked->len; i++) {
        g_auto(GStrv) cells = fleet_row(ranked->pdata[i]);
        table_add_row(table, (const char *const *)cells);
    }
    table_print(table, out);
    g_autofree char *headline = fleet_headline(diagnoses);
    fprintf(out, "\n%s. --group NAME shows one in full.\n", headline);
    g_autoptr(GPtrArray) notes = fleet_input_notes(diagnoses);
    for (guint n = 0; n < notes->len; n++) {
        text_print_wrapped(out, "Note: ", notes->pdata[n]);
    }
    for (guint i = 0; i < ranked->len; i++) {
        const Diagnosis *diagnosis = ranked->pdata[i];
        const Finding *peak = findings_find(diagnosis->findings, KIND_PAST_PEAK);
        if (peak) {
            text_print(out, "%s: %s.\n", group_name(diagnosis->group), peak->title);
        }
    }
    for (guint i = 0; i < ranked->len && diagnosis_has_problem(ranked->pdata[i]); i++) {
        fputs("\n\n", out);
        print_diagnosis(ranked->pdata[i], false, out);
    }
}

void diagnoses_print(const GPtrArray *diagnoses, FILE *out)
{
    if (diagnoses->len == 1) {
        print_diagnosis(diagnoses->pdata[0], true, out);
    } else {
        print_fleet(diagnoses, out);
    }
}
