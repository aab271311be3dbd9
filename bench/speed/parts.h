/* The parts of the benchmark. Each measures both sides of its ratios, and ends the program if one
 * of them fails. */
#ifndef SPEED_PARTS_H
#define SPEED_PARTS_H

#include "scoreboard.h"

typedef struct {
    Scoreboard *board;
    const char *kafka; /* Commands that speak the assignor protocol. */
    const char *franz_go;
    const char *scratch; /* An empty folder. */
    int size_count;      /* How many of the grid's sizes the real clients are given. */
} Bench;

typedef void Part(const Bench *bench);

/* clients.c */
Part race_kafka;
Part race_broker;
Part race_franz_go;
Part race_even;

/* builtins.c */
Part race_a_copy;
Part race_optimal;
Part look_for_cliffs;

/* sweeps.c */
Part race_whole_sweep;
Part measure_growth;
Part measure_jobs;
Part measure_memory;
Part measure_rolling_restart;

/* plots.c */
Part measure_plot_memory;
Part measure_plot_time;

#endif
