/* The members that a group's logs show going, and how they had come. */
#ifndef INSPECT_LOGS_DEPARTURES_H
#define INSPECT_LOGS_DEPARTURES_H

#include "inspect/logs/log_story.h"

enum {
    SUCCESSOR_S = 120, /* A deploy starts a new pod this soon before it stops an old one. */
};

typedef struct {
    int count;
    int newest;    /* Nobody had joined since it did, but its successor. */
    int replaced;  /* It was there from the start, and a new member had just come. */
    int newcomers; /* It had joined after another had gone. */
    int brief;     /* A newcomer that stayed under ten minutes. */
    double life_s; /* The mean stay of the newest. */
} Departures;

/* Of those that the broker saw go in that way. */
Departures count_departures(const LogStory *story, Said said);

bool was_ever_empty(const LogStory *story);

/* Without the broker: pods whose logs end in mid-work, while the group goes on with new ones. */
int count_vanished(const LogStory *story);

#endif
