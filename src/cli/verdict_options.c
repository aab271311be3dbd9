#include "cli/verdict_options.h"

#include <string.h>

#include "cli/commands.h"
#include "config/yaml/values.h"
#include "report/regression/verdict_report.h"

void verdict_flags_clear(VerdictFlags *flags)
{
    g_free(flags->folder);
    g_free(flags->threshold);
    g_strfreev(flags->metrics);
    g_free(flags->known_path);
    g_clear_pointer(&flags->known, known_failures_free);
}

GOptionEntry *verdict_options(VerdictFlags *flags, const GOptionEntry *own)
{
    const GOptionEntry shared[] = {
        {"threshold", 0, 0, G_OPTION_ARG_STRING, &flags->threshold,
         "The change in time that is let through (default 5%)", "PERCENT"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &flags->folder,
         "Where the files go (default: this command's name in out/)", "DIR"},
        {"all", 0, 0, G_OPTION_ARG_NONE, &flags->all, "Print every row, not the first 20", NULL},
        CHART_OPTION_ENTRIES(flags->no_charts, flags->png, flags->pdf),
    };
    GArray *options = g_array_new(TRUE, FALSE, sizeof(GOptionEntry));
    for (; own->long_name; own++) {
        g_array_append_vals(options, own, 1);
    }
    g_array_append_vals(options, shared, G_N_ELEMENTS(shared));
    return (GOptionEntry *)(void *)g_array_free(options, FALSE);
}

static bool read_threshold(const char *text, double *threshold, GError **error)
{
    g_autofree char *digits = g_strstrip(g_strdup(text));
    bool has_sign = g_str_has_suffix(digits, "%");
    if (has_sign) {
        digits[strlen(digits) - 1] = '\0';
    }
    Node flag = node_from_flag("--threshold", text);
    double percent = 0;
    if (!value_number(&flag, g_strchomp(digits), 0, 10000, &percent, error)) {
        return false;
    }
    *threshold = percent / 100;
    return has_sign || percent == 0 || percent >= 1 ||
           node_fail(&flag, error, "%s could be a fraction or a percentage; write %g%% or %g%%",
                     digits, 100 * percent, percent);
}

bool verdict_flags_check(VerdictFlags *flags, const char *command, double *threshold,
                         GError **error)
{
    if (!flags->folder) {
        flags->folder = g_build_filename("out", command, NULL);
    }
    return read_threshold(flags->threshold ? flags->threshold : "5%", threshold, error);
}

static bool add_metric(const Node *flag, const char *name, void *data, GError **error)
{
    const char *names[METRIC_GROWTH + 2] = {0};
    Metric metrics[METRIC_GROWTH + 1];
    int count = 0;
    for (Metric m = 0; m <= METRIC_GROWTH; m++) {
        if (m == METRIC_STATUS || metric_column(m)->gated) {
            metrics[count] = m;
            names[count++] = metric_column(m)->name;
        }
    }
    g_autofree char *column = g_strdelimit(g_ascii_strdown(name, -1), "-", '_');
    for (int i = 0; i < count; i++) {
        if (g_str_equal(column, names[i])) {
            *(MetricSet *)data |= METRIC_BIT(metrics[i]) & metrics_gated();
            return true;
        }
    }
    return node_fail_unknown(flag, "metric to judge", name, names, error);
}

static bool read_metrics(const VerdictFlags *flags, Criteria *criteria, GError **error)
{
    criteria->named = flags->metrics != NULL;
    criteria->no_time = flags->no_time;
    /* The calls are as many as the rebalances, so judging both would say everything twice. */
    criteria->metrics = criteria->named ? 0 : metrics_gated() & ~METRIC_BIT(METRIC_ASSIGN_CALLS);
    for (char **list = flags->metrics; list && *list; list++) {
        Node flag = node_from_flag("--metrics", *list);
        if (!value_each(&flag, add_metric, &criteria->metrics, error)) {
            return false;
        }
    }
    MetricSet time = metrics_of_timing();
    if (flags->no_time && criteria->named && criteria->metrics & time) {
        return fail_input(error, "--metrics names %s, which --no-time leaves out",
                          metric_column(__builtin_ctzll(criteria->metrics & time))->name);
    }
    criteria->metrics &= flags->no_time ? ~time : ~(MetricSet)0;
    return true;
}

bool verdict_flags_criteria(VerdictFlags *flags, const char *command, Criteria *criteria,
                            GError **error)
{
    *criteria = (Criteria){0};
    if (!verdict_flags_check(flags, command, &criteria->threshold, error) ||
        !read_metrics(flags, criteria, error)) {
        return false;
    }
    criteria->known = flags->known =
        flags->known_path ? known_failures_read(flags->known_path, error) : NULL;
    return criteria->known || !flags->known_path;
}

ReportOptions verdict_flags_charts(const VerdictFlags *flags)
{
    return (ReportOptions){.no_charts = flags->no_charts, .png = flags->png, .pdf = flags->pdf};
}

bool verdicts_deliver(Verdicts *verdicts, const VerdictFlags *flags, OutputFolder *output,
                      GError **error)
{
    verdicts->strict = flags->strict;
    output->input = flags->known_path;
    ReportOptions charts = verdict_flags_charts(flags);
    return verdict_report_write(verdicts, output, &charts, flags->all, stdout, error) &&
           verdicts_pass(verdicts, error);
}
