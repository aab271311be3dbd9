/* An event's name, such as "stall:60 during rolling-restart". This is the only place where one is
 * taken apart or put together; other code asks the Event. */
#ifndef SIM_EVENTS_EVENT_NAME_H
#define SIM_EVENTS_EVENT_NAME_H

#include "io/fault.h"
#include "protocol/clients.h"
#include "sim/events/event.h"

/* Reads what a user typed. The assignors of a `switch` are those of the client. */
bool event_parse(const Client *client, const char *text, Event *event, GError **error);

/* The event that stored results call by this name, or NULL if this build cannot read the name. It
 * lasts as long as the process. Any thread may call this. */
const Event *event_named(const char *name);

/* The name of these phases as results store it: in lower case, with no stray spaces. Interned. */
const char *event_name_of(const Phase *phases, int count);

#endif
