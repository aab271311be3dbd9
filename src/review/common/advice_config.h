/* The advice as a config, by which anyone can run it again. */
#ifndef REVIEW_COMMON_ADVICE_CONFIG_H
#define REVIEW_COMMON_ADVICE_CONFIG_H

#include "sizing/trial.h"

/* YAML with one shape, count, assignor and traffic scale, on the seeds that confirmed them.
 * `before` is the shape as the config has it. */
char *advice_config_write(const TrialRunner *runner, const Setup *setup, const Shape *before);

#endif
