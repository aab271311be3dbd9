/* What a team can change to end a rebalance storm, as levers on today's deployment. */
#ifndef SIZING_STORM_LEVERS_H
#define SIZING_STORM_LEVERS_H

#include "sizing/clocked_trial.h"
#include "sizing/search.h"

typedef enum {
    LEVER_LISTED_SETTINGS, /* Another of the config's sets. The later levers change that one. */
    LEVER_LONGER_SESSION,
    LEVER_SHORTER_SESSION,
    LEVER_HEARTBEAT,
    LEVER_POLL_INTERVAL,
    LEVER_POLL_RECORDS,
    LEVER_METADATA,
    LEVER_GRACE,
    LEVER_MIN_READY,
    LEVER_SURGE,
    LEVER_STATIC,
    LEVER_ASSIGNOR,
    LEVER_COUNT,
} Lever;

/* Each lever's position. At 0 it leaves today's value. */
typedef struct {
    int at[LEVER_COUNT];
} Levers;

typedef struct {
    Search *search;
    Setup today;
    GArray *assignors; /* The AssignorSpecs that it may move to. */
    bool has_crashes;  /* These say what the config's events hold. */
    bool has_growth;
    bool has_deploy;
    bool has_surge;
} LeverBoard;

LeverBoard lever_board_open(Search *search, Setup today, const GArray *events);
void lever_board_close(LeverBoard *board);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LeverBoard, lever_board_close)

/* The highest position of a lever. */
int lever_reach(const LeverBoard *board, Lever lever);

/* Whether that position changes the deployment, and could bear on what was seen of it. */
bool lever_is_of_use(const LeverBoard *board, Levers levers, Lever lever, int position,
                     const PauseResult *seen);

/* How much trouble the change is, where one consumer property counts as about 1. */
double levers_effort(const LeverBoard *board, Levers levers);

/* Whether the config lists every value that it changes. */
bool levers_are_listed(const LeverBoard *board, Levers levers);

/* The result lasts as long as the board's search. */
Setup levers_apply(const LeverBoard *board, Levers levers);

/* The event as it happens after the change: a deploy may be of another kind or pace. */
Event levers_adapt(Levers levers, const Event *event);

#endif
