/* A judgement as data. Sweeps, the clock and inspect all record theirs this way, and the terminal,
 * JSON and HTML only render them. */
#ifndef ANSWER_FINDING_H
#define ANSWER_FINDING_H

#include <glib.h>
#include <jansson.h>

/* Worst first. */
typedef enum {
    FINDING_PROBLEM,
    FINDING_NOTE,
    FINDING_FINE, /* For a verdict that all is well. */
    FINDING_LEVEL_COUNT,
} FindingLevel;

extern const char *const FINDING_LEVEL_NAMES[FINDING_LEVEL_COUNT];

/* The texts hold users' names as they were given, so a renderer must make them harmless. */
typedef struct {
    const char *id; /* It never changes, since scripts and tests look for it. */
    FindingLevel level;
    char *title;
    GString *evidence; /* In this and the remedy, a newline starts a paragraph. */
    GString *remedy;
    json_t *facts; /* An object of the figures and names that the evidence quotes. */
} Finding;

/* An empty array that owns its Findings. */
GPtrArray *findings_new(void);

/* Appends a finding with no evidence or remedy yet. */
Finding *findings_add(GPtrArray *findings, const char *id, FindingLevel level, const char *title,
                      ...) G_GNUC_PRINTF(4, 5);

Finding *findings_add_copy(GPtrArray *findings, const Finding *original);

/* The first with that id, or NULL. */
const Finding *findings_find(const GPtrArray *findings, const char *id);

/* Puts the problems first, and otherwise keeps the order. */
void findings_sort(GPtrArray *findings);

/* A figure that is not finite is recorded as null. */
void finding_set_figure(Finding *finding, const char *key, double value);
void finding_set_name(Finding *finding, const char *key, const char *name);

/* An object with the keys id, level, title, evidence, remedy and facts; and a list of those. */
json_t *finding_to_json(const Finding *finding);
json_t *findings_to_json(const GPtrArray *findings);

/* The reverse of the last; NULL if the list is damaged. */
GPtrArray *findings_from_json(const json_t *list);

#define say(text, ...) g_string_append_printf(text, __VA_ARGS__)

#endif
