/* What `plot` costs: memory on ten million rows, and time beside gnuplot's own. */
#include <gsl/gsl_sort_double.h>

#include "sweep_cost.h"

static const Target MANY_ROWS = {"A chart of ten million rows", AT_MOST, 200, " MB", 0};
static const Target BESIDE_GNUPLOT = {"One chart of a shipped sweep against gnuplot alone", AT_MOST,
                                      2, "×", 0};

enum {
    TRIES = 11,
};

static SweepCost plot_cost(const Bench *bench, const char *options, const char *format)
{
    g_autofree char *scratch = g_shell_quote(bench->scratch);
    return command_cost("build/assignbench plot %s/out %s -o %s/chart.%s --force", scratch, options,
                        scratch, format);
}

/* Times are plotted, since they differ in every row and so have to be sorted. */
void measure_plot_memory(const Bench *bench)
{
    static const struct {
        const char *name;
        const char *config;
        const char *options[6]; /* Ends in NULL. */
    } SWEEPS[] = {
        {"2 cells",
         "{shapes: {one: 3x5}, consumers: 3, assignors: [range, sticky], seeds: 5000000}",
         {"--y assign_ns --kind bar --stat mean", "--y assign_ns --stat p95 --relative-to sticky",
          "--y assign_ns --kind box", "--y assign_ns --kind ecdf --over assignor"}},
        {"500,000 cells",
         "{shapes: {one: 1x5}, membership: [dynamic, static], topic_size: 1..125, consumers: "
         "2..101,"
         " seeds: 20, assignors: [range, roundrobin, sticky, uniform],"
         " events: [start, join, leave, crash, restart-all]}",
         {"--y assign_ns --over topic_size,membership,event --band ci",
          "--y assign_ns --kind heat --stat max --over topic_size,membership,event",
          "--y assign_ns --over topic_size,membership,event,consumers,assignor --band ci"}},
        {"1,000 steps",
         "{shapes: {one: 3x5}, consumers: 3, assignors: [range, sticky], events: 'churn:999', "
         "seeds: 5000}",
         {"--y moved --cumulative --relative-to sticky"}},
    };
    for (size_t s = 0; s < G_N_ELEMENTS(SWEEPS); s++) {
        sweep_cost(bench, "--no-charts", "%s", SWEEPS[s].config);
        for (const char *const *options = SWEEPS[s].options; *options; options++) {
            SweepCost cost = plot_cost(bench, *options, "svg");
            scoreboard_add(bench->board, &MANY_ROWS, SWEEPS[s].name, cost.megabytes,
                           "in %.1f s: %s", cost.seconds, *options);
        }
    }
}

/* gnuplot alone runs the script that `plot` has just written, on figures that are ready. */
static void race_gnuplot(const Bench *bench, const char *config, const char *options,
                         const char *format)
{
    g_autofree char *scratch = g_shell_quote(bench->scratch);
    double ours[TRIES];
    double alone[TRIES];
    for (int i = 0; i < TRIES; i++) {
        ours[i] = plot_cost(bench, options, format).seconds;
        alone[i] = command_cost("gnuplot %s/chart.gp", scratch).seconds;
    }
    gsl_sort(ours, 1, TRIES);
    gsl_sort(alone, 1, TRIES);
    g_autofree char *point = g_strdup_printf("%s, %s", config, format);
    scoreboard_add(bench->board, &BESIDE_GNUPLOT, point, ours[TRIES / 2] / alone[TRIES / 2],
                   "%.0f ms against %.0f ms", 1000 * ours[TRIES / 2], 1000 * alone[TRIES / 2]);
}

void measure_plot_time(const Bench *bench)
{
    static const char *const CHARTS[][2] = {{"paper", "--y moved --where topic_size=48"},
                                            {"quickstart", "--y moved"},
                                            {"comparison", "--y moved --where shape=mixed"}};
    g_autofree char *scratch = g_shell_quote(bench->scratch);
    for (size_t c = 0; c < G_N_ELEMENTS(CHARTS); c++) {
        command_cost("build/assignbench run configs/%s.yaml --no-charts -o %s/out", CHARTS[c][0],
                     scratch);
        race_gnuplot(bench, CHARTS[c][0], CHARTS[c][1], "svg");
        race_gnuplot(bench, CHARTS[c][0], CHARTS[c][1], "png");
        race_gnuplot(bench, CHARTS[c][0], CHARTS[c][1], "pdf");
    }
}
