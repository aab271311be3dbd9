/* The state that the readers of each form share while they work through one file. */
#ifndef INSPECT_SOURCES_READER_H
#define INSPECT_SOURCES_READER_H

#include "inspect/sources/text/header.h"

typedef enum {
    LINE_OTHER, /* Not of the form that was tried. */
    LINE_READ,
    LINE_FAILED, /* With the error set. */
} LineOutcome;

typedef enum {
    KIND_UNREAD,
    KIND_HEADER,
    KIND_ROW,
    KIND_NOISE,
    KIND_BOUNDARY, /* A command, a code fence or a summary, which ends the rows above it. */
} PastedKind;

/* A line that is not blank. */
typedef struct {
    const char *text; /* Collapsed, and without its prefix. */
    int number;
    bool padded;
    bool stamped; /* Its prefix held a time of day. */
    PastedKind kind;
    const char *header; /* The text of the header that it is under, or NULL. */
} Line;

typedef struct Scrape Scrape;

typedef struct {
    Paste *paste;
    const char *file;
    const Line *line;
    Words words;
    bool may_be_noise; /* So it counts as a row only if its form is plain. */
    bool follows_row;

    Header header;
    int header_line;
    bool header_assumed;          /* The rows came without it. */
    bool excerpt;                 /* An ellipsis stands among the rows. */
    GHashTable *listing_by_group; /* Those under the header. */
    const char *implied_group;    /* Named above a table that has no GROUP column. */
    const char *named_group;      /* By a command, a notice or rpk's summary, for the next table. */
    Listing *listing;             /* Where the last row went; NULL straight after a header. */
    const char *rpk_group;        /* From a line that may open rpk's summary. */
    const char *kaf_group;        /* The group that kaf is describing, or NULL. */
    const char *kaf_heading;      /* The topic or client that it last named. */
    const char *kaf_host;
    Scrape *scrape; /* The metrics since a series last came again, or NULL. */
} PasteReader;

/* Whether the line is plainly a row under this header, so that the header may be assumed. */
bool is_plain_row(const PasteReader *reader, const Header *header);

/* A row under the open header. */
LineOutcome read_table_row(PasteReader *reader, GError **error);

/* Adds the partitions in "a(0,1),b(2)" or "a:0,1;b:2" to the set, and counts them. Kafka 3.8 and
 * 3.9 leave the names out, so there they are only counted. */
bool read_assignment_cell(PasteReader *reader, const char *cell, GHashTable *set,
                          const ListedMember *owner, int64_t *count, GError **error);

/* Lines that need no header. */
LineOutcome read_notice(PasteReader *reader, GError **error);
LineOutcome read_rpk_summary(PasteReader *reader, GError **error);
LineOutcome read_kaf_line(PasteReader *reader, GError **error);
LineOutcome read_topic_line(PasteReader *reader, GError **error);
LineOutcome read_end_offset(PasteReader *reader, GError **error);
LineOutcome read_metric(PasteReader *reader, GError **error);

/* Works out the offsets that the metrics imply, and clears reader->scrape. */
void finish_scrape(PasteReader *reader);

/* The first of the lines that was not read though it looks like part of a row, or NULL. */
const Line *find_broken_row(const GArray *lines);

/* Looks over a file's listings, from `first` on, for rows that were read but are not whole. A table
 * whose rows all stop before the owner is marked as not showing owners. */
bool check_cut_rows(const Paste *paste, guint first, GError **error);

static inline LineOutcome line_outcome(bool read)
{
    return read ? LINE_READ : LINE_FAILED;
}

#endif
