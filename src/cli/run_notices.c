#include "cli/run_notices.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "io/text.h"
#include "results/manifest.h"

enum {
    MAX_SKIPS_PRINTED = 10,
};

void print_skipped(const GPtrArray *skipped)
{
    for (guint i = 0; i < MIN(skipped->len, MAX_SKIPS_PRINTED); i++) {
        const Note *note = skipped->pdata[i];
        text_print(stderr, "assignbench: skipped %s: %s\n", note->name, note->text);
    }
    if (skipped->len > MAX_SKIPS_PRINTED) {
        fprintf(stderr, "assignbench: skipped %u more kinds of cell\n",
                skipped->len - MAX_SKIPS_PRINTED);
    }
}

static void print_traffic_notes(const Shape *shape)
{
    if (shape->traffic_moment) {
        text_print(stderr, "assignbench: the busiest moment of %s is %s\n", shape->name,
                   shape->traffic_moment);
    }
    for (guint i = 0; i < shape->notes->len; i++) {
        text_print(stderr, "assignbench: %s\n", (const char *)shape->notes->pdata[i]);
    }
}

void print_missing_for_capacity(const Config *config)
{
    bool has_traffic = false;
    bool has_throughput = false;
    for (guint i = 0; i < config->shapes->len; i++) {
        print_traffic_notes(config->shapes->pdata[i]);
        has_traffic |= ((const Shape *)config->shapes->pdata[i])->has_traffic;
        has_throughput |= config_has_throughput(config, config->shapes->pdata[i]);
    }
    for (guint i = 0; i < config->settings->len; i++) {
        const Settings *settings = &g_array_index(config->settings, Settings, i);
        if (settings->unmodelled) {
            text_print(stderr, "assignbench: not modelled in the scaler: %s\n",
                       settings->unmodelled);
        }
        if (settings->scaler.enabled && !config_replay(config)) {
            text_print(stderr, "assignbench: the scaler of %s acts only in the event replay\n",
                       settings->name);
        }
    }
    for (guint i = 0; i < config->idle_keys->len; i++) {
        text_print(stderr, "assignbench: %s\n", (const char *)config->idle_keys->pdata[i]);
    }
    if (has_traffic != has_throughput) {
        fflush(stdout);
        fprintf(stderr, "assignbench: for a recommended number of consumers, add %s\n",
                has_traffic ? "throughput, the records/s that one member can process"
                            : "traffic, in records/s, to a shape");
    }
}

void print_failures(const int64_t counts[RUN_STATUS_COUNT])
{
    int64_t runs = 0;
    for (RunStatus status = 0; status < RUN_STATUS_COUNT; status++) {
        runs += counts[status];
    }
    if (counts[RUN_OK] == runs) {
        return;
    }
    fflush(stdout);
    fprintf(stderr, "assignbench: %lld of %lld runs failed", (long long)(runs - counts[RUN_OK]),
            (long long)runs);
    const char *separator = ": ";
    for (RunStatus status = RUN_OK + 1; status < RUN_STATUS_COUNT; status++) {
        if (counts[status] > 0) {
            fprintf(stderr, "%s%lld %s", separator, (long long)counts[status],
                    STATUS_NAMES[status]);
            separator = ", ";
        }
    }
    fputc('\n', stderr);
}

/* The folder is safe at every moment, so there is nothing to tidy. Dying of the signal, and not by
 * exit(), lets a shell's loop stop too. */
static void say_how_to_resume(int number)
{
    static const char MESSAGE[] = "\nassignbench: interrupted; " RESUME_ADVICE "\n";
    G_GNUC_UNUSED ssize_t written = write(STDERR_FILENO, MESSAGE, sizeof MESSAGE - 1);
    signal(number, SIG_DFL);
    raise(number);
}

void advise_on_interrupt(bool on)
{
    static const int SIGNALS[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNALS); i++) {
        if (signal(SIGNALS[i], on ? say_how_to_resume : SIG_DFL) == SIG_IGN) {
            signal(SIGNALS[i], SIG_IGN);
        }
    }
}
