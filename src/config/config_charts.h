/* A config's `charts`: named entries with the keys of `plot`. */
#ifndef CONFIG_CONFIG_CHARTS_H
#define CONFIG_CONFIG_CHARTS_H

#include "config/config.h"
#include "config/plot_spec.h"

/* Refuses an entry that is wrong, or that asks for what the config's sweep will not have. The
 * second is not held against a config whose values the command line has overridden. */
bool config_check_charts(const Config *config, const Node *root, bool is_overridden,
                         GError **error);

/* The PlotSpecs of a config that was stored with its results. */
GPtrArray *config_stored_charts(const Manifest *manifest, GError **error);

#endif
