#include "cli/stages.h"

#include "config/plot_spec.h"
#include "io/files.h"
#include "results/growth.h"
#include "results/timeline.h"
#include "review/autoscaling/autoscaling.h"
#include "review/capacity/advice_json.h"
#include "review/capacity/advise.h"
#include "review/review.h"

static bool store(const char *folder, const char *name, const GPtrArray *advices,
                  char *(*to_json)(const GPtrArray *advices), GError **error)
{
    if (advices->len == 0) {
        return true;
    }
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = to_json(advices);
    return file_write(path, text, error);
}

bool stage_advise(const Config *config, const SweepOptions *options, const char *folder,
                  GError **error)
{
    g_auto(DeployAdvices) deploys = advise_deploys(config, options);
    g_autoptr(GPtrArray) advices = advise(config, &deploys, options);
    g_autoptr(GPtrArray) policies = autoscaling_advise(config, options);
    return store(folder, DEPLOYS_NAME, deploys.advices, deploy_advices_to_json, error) &&
           store(folder, ADVICE_NAME, advices, advices_to_json, error) &&
           store(folder, AUTOSCALING_NAME, policies, policy_advices_to_json, error);
}

/* Sets *capacity if the sweep had both traffic and throughput. Otherwise there is no advice. */
static GPtrArray *read_capacity_advice(const char *folder, const Manifest *manifest,
                                       Capacity **capacity, GError **error)
{
    if (!manifest->demand) {
        return advices_new();
    }
    *capacity = capacity_read(folder, manifest->demand, error);
    GPtrArray *advices = *capacity ? advices_read(folder, *capacity, error) : NULL;
    if (advices) {
        advice_guide_capacity(advices, *capacity);
    }
    return advices;
}

bool stage_review_and_report(const char *folder, OutputFolder *output, const ReportOptions *options,
                             FILE *out, GError **error)
{
    g_autoptr(Manifest) manifest = manifest_read(folder, error);
    g_autoptr(CellTable) table =
        manifest ? cell_table_summarise(folder, output->stage, error) : NULL;
    g_autoptr(Capacity) capacity = NULL;
    g_autoptr(GPtrArray) advices = table && growth_write(table, output->stage, error)
                                       ? read_capacity_advice(folder, manifest, &capacity, error)
                                       : NULL;
    g_autoptr(GPtrArray) timelines = advices ? timelines_read(folder, error) : NULL;
    g_autoptr(GPtrArray) policies = timelines ? policy_advices_read(folder, error) : NULL;
    g_autoptr(GPtrArray) deploys = policies ? deploy_advices_read(folder, error) : NULL;
    if (!deploys) {
        return false;
    }
    g_autoptr(Review) review = review_new(table, manifest, advices, policies, deploys);
    return report_write(&(ReviewedSweep){folder, review, capacity, timelines}, output, options, out,
                        error);
}

bool report_flags_read(ReportFlags *flags, ReportOptions *options, GError **error)
{
    g_autofree char *size = g_steal_pointer(&flags->size);
    g_autoptr(PlotSpec) spec = plot_spec_new("", FOR_CHARTS);
    bool read = !size || plot_spec_set(spec, "size", size, NULL, error);
    *options = (ReportOptions){flags->no_charts, flags->png, flags->pdf, spec->size, flags->grey};
    return read;
}
