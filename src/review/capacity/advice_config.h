/* The advice as a config, by which anyone can run it again. */
#ifndef REVIEW_CAPACITY_ADVICE_CONFIG_H
#define REVIEW_CAPACITY_ADVICE_CONFIG_H

#include "sizing/search.h"

/* YAML with one shape, count, assignor and traffic scale, on the seeds that confirmed them. It
 * needs no other file. */
char *advice_config_write(const Search *search, const Setup *setup);

#endif
