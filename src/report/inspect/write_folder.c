/* Diagnoses as a page, a CSV and a chart of each group that is in trouble. */
#include <math.h>

#include "chart/gnuplot_script.h"
#include "io/csv_file.h"
#include "io/text.h"
#include "report/inspect/group_words.h"
#include "report/inspect/inspection_report.h"
#include "report/inspect/log_report.h"
#include "report/page/answer.h"
#include "report/page/derived_output.h"

enum {
    CHARTED_MEMBERS = 24,
    NAME_COLUMNS_SHOWN = 30,
    PROBLEM_COLUMN = 2, /* In FLEET_HEADINGS. */
    SENTENCE_COLUMNS = 90,
};

static const Style BEHIND_STYLE = {.colour = COLOUR_ALERT, .marker = MARKER_SQUARE};
static const Style KEEPING_UP_STYLE = {.colour = "#0072B2", .marker = MARKER_CIRCLE};

static double figure_or_nan(int64_t figure, int64_t unknown)
{
    return figure == unknown ? NAN : (double)figure;
}

static char *groups_csv(const GPtrArray *ranked)
{
    GString *csv = g_string_new("group,cause,problem,state,members,lag,lag_s,produce_rate,"
                                "throughput,summary,evidence,remedy\n");
    for (guint i = 0; i < ranked->len; i++) {
        const Diagnosis *diagnosis = ranked->pdata[i];
        const RealGroup *group = diagnosis->group;
        const Finding *cause = diagnosis_cause(diagnosis);
        csv_add_text(csv, group->name ? group->name : "");
        csv_add_text(csv, cause->id);
        csv_add_number(csv, diagnosis_has_problem(diagnosis));
        csv_add_text(csv, group->state ? group->state : "");
        csv_add_number(csv, figure_or_nan(group->member_count, NOT_SHOWN));
        csv_add_number(csv, figure_or_nan(group->total_lag, NO_NUMBER));
        csv_add_number(csv, diagnosis->lag_seconds);
        csv_add_number(csv, group->produced);
        csv_add_number(csv, diagnosis->pace->throughput);
        csv_add_text(csv, cause->title);
        csv_add_text(csv, cause->evidence->str);
        csv_add_text(csv, cause->remedy->str);
        csv_end_row(csv);
    }
    return g_string_free(csv, FALSE);
}

/* A row of the chart: a member, or a topic where no owners are known. */
typedef struct {
    const char *name;
    double produced;
    double consumed;
    double lag;
    bool backlog;
} LoadRow;

static int most_lag_first(gconstpointer left, gconstpointer right)
{
    double a = fmax(((const LoadRow *)left)->lag, -1);
    double b = fmax(((const LoadRow *)right)->lag, -1);
    return (a < b) - (a > b);
}

/* The members, and for each topic whatever none of them holds. */
static GArray *load_rows(const RealGroup *group, GStringChunk *names)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(LoadRow));
    for (int32_t m = 0; m < group->named_members; m++) {
        const RealMember *member = &group->members[m];
        LoadRow row = {member->label, member->produced, member->consumed,
                       figure_or_nan(member->lag, NO_NUMBER), member->backlog};
        g_array_append_val(rows, row);
    }
    for (int32_t t = 0; t < group->topic_count; t++) {
        const RealTopic *topic = &group->topics[t];
        LoadRow row = {0};
        for (int32_t r = topic->first_row; r < topic->first_row + topic->row_count; r++) {
            const RealPartition *partition = &group->rows[r];
            if (partition->owner == AB_NOBODY && partition->lag != NO_NUMBER) {
                row =
                    (LoadRow){topic->name, row.produced + partition->produced,
                              row.consumed + partition->consumed, row.lag + (double)partition->lag,
                              row.backlog || partition->backlog};
            }
        }
        if (row.name) {
            g_autofree char *name =
                g_strconcat(row.name, group->has_owners ? " (no owner)" : "", NULL);
            row.name = g_string_chunk_insert(names, name);
            g_array_append_val(rows, row);
        }
    }
    g_array_sort(rows, most_lag_first);
    return rows;
}

static void add_bar(Panel *panel, const LoadRow *row, double value)
{
    g_autofree char *name = words_shorten(row->name, NAME_COLUMNS_SHOWN);
    Series *series = panel_add_series(panel, name, row->backlog ? BEHIND_STYLE : KEEPING_UP_STYLE);
    series_add(series, (Point){0, value, NAN, NAN, NULL});
}

/* NULL if there is no lag to show. */
static Chart *load_chart(const RealGroup *group)
{
    g_autoptr(GStringChunk) names = g_string_chunk_new(256);
    g_autoptr(GArray) rows = load_rows(group, names);
    if (rows->len == 0 || isnan(g_array_index(rows, LoadRow, 0).lag)) {
        return NULL;
    }
    bool rates = !isnan(group->produced);
    g_autofree char *title =
        g_strdup_printf("%s by %s: %s", rates ? "Load and lag" : "Lag",
                        group->named_members ? "member" : "topic", group_name(group));
    g_autofree char *subtitle =
        rows->len > CHARTED_MEMBERS
            ? g_strdup_printf("The %d of %u with the most lag. Red marks a backlog.",
                              CHARTED_MEMBERS, rows->len)
            : g_strdup("Red marks a backlog.");
    Chart *chart = chart_new(CHART_SCORECARD, title, subtitle);
    chart->y = (Axis){.label = "", .per_panel = true};
    Panel *in = rates ? chart_add_panel(chart, "Arriving, records/s") : NULL;
    Panel *out = rates ? chart_add_panel(chart, "Consumed, % of that") : NULL;
    Panel *lag = chart_add_panel(chart, "Lag, records");
    for (guint r = 0; r < MIN(rows->len, CHARTED_MEMBERS); r++) {
        const LoadRow *row = &g_array_index(rows, LoadRow, r);
        if (rates) {
            add_bar(in, row, row->produced);
            add_bar(out, row, row->produced > 0 ? round(100 * row->consumed / row->produced) : NAN);
        }
        add_bar(lag, row, row->lag);
    }
    return chart;
}

static void add_chart(Page *page, ChartFolder *charts, const RealGroup *group, bool is_key)
{
    g_autoptr(Chart) story = charts ? log_chart(group) : NULL;
    if (story) {
        (is_key ? page_key_figure : page_figure)(
            page, chart_folder_add(charts, story, group_name(group), "rebalances"), story->title,
            "");
    }
    g_autoptr(Chart) chart = charts ? load_chart(group) : NULL;
    if (chart) {
        const char *svg = chart_folder_add(charts, chart, group_name(group), "members");
        (is_key ? page_key_figure : page_figure)(page, svg, chart->title, "");
    }
}

static void add_causes(Page *page, const Diagnosis *diagnosis)
{
    for (guint c = 0; c < diagnosis->causes->len; c++) {
        const Finding *cause = diagnosis->causes->pdata[c];
        g_autofree char *tag = g_strdup_printf("%s: %s", group_name(diagnosis->group), cause->id);
        answer_write_verdict_and_remedy(page, cause, tag);
    }
}

static void add_findings(Page *page, const Diagnosis *diagnosis)
{
    g_autofree char *lines = quoted_lines(diagnosis_cause(diagnosis));
    if (lines) {
        page_code(page, lines);
    }
    g_autofree char *summary = group_summary(diagnosis);
    page_note(page, "%s.", summary);
    answer_findings(page, diagnosis->answer->findings);
}

static void set_cell(GStrv cells, int column, const char *text)
{
    g_free(cells[column]);
    cells[column] = g_strdup(text);
}

/* The page's tables part the groups with a problem from the rest, so that column says what is wrong
 * instead. */
static void add_table(Page *page, const GPtrArray *ranked, guint first, guint end)
{
    g_auto(GStrv) headings = g_strdupv((GStrv)FLEET_HEADINGS);
    set_cell(headings, PROBLEM_COLUMN, "in a sentence");
    g_autoptr(Table) table = table_new(FLEET_TEXT_COLUMNS);
    table_add_headings(table, (const char *const *)headings);
    for (guint i = first; i < end; i++) {
        g_auto(GStrv) cells = fleet_row(ranked->pdata[i]);
        g_autofree char *sentence =
            words_shorten(diagnosis_cause(ranked->pdata[i])->title, SENTENCE_COLUMNS);
        set_cell(cells, PROBLEM_COLUMN, sentence);
        table_add_row(table, (const char *const *)cells);
    }
    page_table(page, table);
}

/* The groups in trouble and the worst one's cause come first. The rest is folded away. */
static void add_fleet(Page *page, ChartFolder *charts, const GPtrArray *ranked)
{
    guint problems = diagnoses_count_problems(ranked);
    add_table(page, ranked, 0, problems ? problems : ranked->len);
    page_note(page,
              "Wait is about how long the oldest unread record has waited, and in/s is the "
              "records that arrive each second. A + means that the input would hide idle members.");
    g_autoptr(GPtrArray) notes = fleet_input_notes(ranked);
    for (guint n = 0; n < notes->len; n++) {
        page_note(page, "%s", (const char *)notes->pdata[n]);
    }
    for (guint i = 0; i < problems; i++) {
        const Diagnosis *diagnosis = ranked->pdata[i];
        g_autofree char *heading =
            g_strdup_printf("%s: %s", group_name(diagnosis->group), diagnosis_cause(diagnosis)->id);
        if (i > 0) {
            page_section(page, heading);
        }
        add_causes(page, diagnosis);
        add_chart(page, charts, diagnosis->group, i == 0);
        if (i == 0) {
            g_autofree char *more = g_strconcat("More on ", group_name(diagnosis->group), NULL);
            page_section(page, more);
        }
        add_findings(page, diagnosis);
    }
    if (problems > 0 && problems < ranked->len) {
        page_section(page, "Groups without a problem");
        add_table(page, ranked, problems, ranked->len);
    }
}

static Page *diagnoses_page(const GPtrArray *ranked, ChartFolder *charts)
{
    if (ranked->len != 1) {
        g_autofree char *headline = fleet_headline(ranked);
        Page *page = page_new(headline, "Consumer groups, worst first");
        add_fleet(page, charts, ranked);
        return page;
    }
    const Diagnosis *diagnosis = ranked->pdata[0];
    Page *page = page_new(group_name(diagnosis->group), "A consumer group");
    add_causes(page, diagnosis);
    add_chart(page, charts, diagnosis->group, true);
    page_section(page, real_group_is_only_logged(diagnosis->group) ? "Lines that show it"
                                                                   : "What else stands out");
    add_findings(page, diagnosis);
    return page;
}

bool diagnoses_write_folder(const GPtrArray *diagnoses, const char *folder,
                            const ReportOptions *options, FILE *out, GError **error)
{
    g_autoptr(OutputFolder) output = derived_output_open(folder, error);
    if (!output) {
        return false;
    }
    g_autoptr(GPtrArray) ranked = diagnoses_rank(diagnoses);
    g_autoptr(ChartFolder) charts =
        options->no_charts ? NULL : derived_output_charts(output, options);
    g_autoptr(Page) page = diagnoses_page(ranked, charts);
    g_autofree char *path = g_build_filename(output->stage, "report.html", NULL);
    return derived_output_write(output, "groups.csv", groups_csv(ranked), error) &&
           (!charts || chart_folder_draw(charts, error)) && page_write(page, path, error) &&
           derived_output_publish(output, (const char *[]){"report.html", "groups.csv", NULL}, out,
                                  error);
}
