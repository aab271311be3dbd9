/* One judgement, as data. Every command records its own this way, and the terminal, JSON and HTML
 * only render them. The sentences are output: code asks the kind and the subject instead. */
#ifndef ANSWER_FINDING_H
#define ANSWER_FINDING_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

typedef enum {
    KIND_NONE,
#define KIND(name, ...) name,
#include "answer/finding_rows.h"
#undef KIND
    KIND_COUNT,
} FindingId;

/* Where a report shows a finding that is only a note. A problem is always on the first screen. */
typedef enum {
    SHOWN_AS_VERDICT,
    SHOWN_ON_FIRST_SCREEN, /* No choice in a verdict answers it, so it is said beside any. */
    SHOWN_WITH_ADVICE,     /* On the first screen too, but only beside capacity advice. */
    SHOWN_AS_ALTERNATIVE,  /* Under the advice's steps, as another way to go. */
    SHOWN_IN_LIST,         /* With all the others, further down. */
    SHOWN_AS_BACKGROUND,   /* A terminal gives only its title, last. */
} FindingPlace;

typedef enum {
    GIVEN_BY_RUN = 1 << 0,
    GIVEN_AS_CAUSE = 1 << 1, /* It can be the `cause` that inspect names. */
    GIVEN_BY_INSPECT = 1 << 2,
    GIVEN_BY_TREND = 1 << 3,
    GIVEN_BY_HUNT = 1 << 4,
} FindingSource;

/* A row of finding_rows.h. */
typedef struct {
    const char *id;
    FindingPlace place;
    unsigned sources;    /* A set of FindingSources. */
    const char *meaning; /* In Markdown. */
} FindingKind;

/* By FindingId. The entry for KIND_NONE has an empty id. */
extern const FindingKind FINDING_KINDS[KIND_COUNT];

/* For ids that come from a file. KIND_NONE if there is no such id. */
FindingId finding_kind_named(const char *id);

/* Worst first. */
typedef enum {
    FINDING_PROBLEM,
    FINDING_NOTE,
    FINDING_FINE, /* For a verdict that all is well. */
    FINDING_LEVEL_COUNT,
} FindingLevel;

extern const char *const FINDING_LEVEL_NAMES[FINDING_LEVEL_COUNT];

/* The things that a finding can be about. */
typedef enum {
    SUBJECT_SHAPE,
    SUBJECT_ASSIGNOR,
    SUBJECT_TOPIC,
    SUBJECT_MEMBER,
    SUBJECT_PART_COUNT,
} SubjectPart;

/* The texts hold users' names as they were given, so a renderer must make them harmless. */
typedef struct {
    FindingId kind;
    const char *id; /* The kind's id, except that hunt numbers a second fault of one kind. */
    FindingLevel level;
    const char *subject[SUBJECT_PART_COUNT]; /* Interned; NULL where it does not apply. */
    char *title;
    GStrv title_sentences; /* The title's parts, if it has several sentences; or else NULL. */
    GString *evidence;     /* In this and the next two, a newline starts a paragraph. */
    GString *remedy;
    GString *caveats;  /* They follow the remedy, or the steps that take its place. */
    bool is_trade_off; /* The remedy is to depart from what the verdict chose. */
    json_t *facts;     /* For scripts: the figures and names that the sentences quote. */
} Finding;

/* The finding has no evidence or remedy yet. */
Finding *finding_new(FindingId kind, FindingLevel level, const char *title, ...)
    G_GNUC_PRINTF(3, 4);
Finding *finding_copy(const Finding *original);
void finding_free(Finding *finding);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Finding, finding_free)

/* The arguments may include the old title. */
void finding_retitle(Finding *finding, const char *title, ...) G_GNUC_PRINTF(2, 3);

/* Adds a sentence to the title. A page gives each sentence a line of its own. */
void finding_extend_title(Finding *finding, const char *sentence);

/* Also records the name as the fact "shape", "assignor", "topic" or "member", unless it is NULL. */
void finding_set_subject(Finding *finding, SubjectPart part, const char *name);

/* A figure that is not finite is recorded as null. */
void finding_set_figure(Finding *finding, const char *key, double value);
void finding_set_name(Finding *finding, const char *key, const char *name);

static inline FindingPlace finding_place(const Finding *finding)
{
    return FINDING_KINDS[finding->kind].place;
}

/* Starts a paragraph of the caveats, and returns them. */
GString *finding_add_caveat(Finding *finding);

/* An empty array that owns its Findings. */
GPtrArray *findings_new(void);

/* Appends a finding with no evidence or remedy yet. */
Finding *findings_add(GPtrArray *findings, FindingId kind, FindingLevel level, const char *title,
                      ...) G_GNUC_PRINTF(4, 5);
Finding *findings_add_copy(GPtrArray *findings, const Finding *original);

/* The first of that kind, or NULL. */
const Finding *findings_find(const GPtrArray *findings, FindingId kind);

/* Puts the problems first, and otherwise keeps the order. */
void findings_sort(GPtrArray *findings);

/* An object with the keys id, level, title, evidence, remedy and facts; and a list of those. */
json_t *finding_to_json(const Finding *finding);
json_t *findings_to_json(const GPtrArray *findings);

/* The reverse of findings_to_json(). NULL if the list is damaged. */
GPtrArray *findings_from_json(const json_t *list);

/* JSON has no infinity or NaN, so either is stored as null. */
json_t *figure_to_json(double value);
double figure_from_json(const json_t *value, double if_null);

#define say(text, ...) g_string_append_printf(text, __VA_ARGS__)

#endif
