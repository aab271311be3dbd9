/* A line on a terminal that says how far a sweep has come, and how long the rest should take. */
#ifndef SWEEP_PROGRESS_H
#define SWEEP_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *noun; /* What is counted; "runs" at first. */
    bool in_logs;     /* Without a terminal, write a whole line every ten seconds. */
    bool on_terminal;
    bool shown;
    int64_t started_us;
    int64_t due_us;
} Progress;

Progress progress_start(void);

/* Redraws the line on stderr, a few times a second at most. `fraction` is of the work. */
void progress_show(Progress *progress, double fraction, int64_t runs_done, int64_t runs);

/* The same with words of the caller's. The time left may be NaN, or negative to leave it out. */
void progress_tell(Progress *progress, const char *doing, double seconds_left);
void progress_erase(Progress *progress);

/* Blanks the line for a message, from any thread; the next progress_show() draws it again. */
void progress_make_room(void);

#endif
