/* The deploys that change a consumer's configuration, in its own client's spelling. */
#ifndef REVIEW_COMMON_DEPLOYS_H
#define REVIEW_COMMON_DEPLOYS_H

#include "answer/answer.h"
#include "protocol/clients.h"
#include "sim/workload/settings.h"

/* Each appends the AnswerSteps of one kind of change. `in_use` is NULL if that is unknown. */
void deploys_add_assignor(GArray *steps, const Client *client, const char *in_use,
                          const char *label);
void deploys_add_membership(GArray *steps, const Client *client, bool is_static);

/* `changes` are "key=value". Those that mean nothing to the protocol of the assignor are left out.
 */
void deploys_add_settings(GArray *steps, const Client *client, const char *assignor,
                          const GPtrArray *changes);

/* Removes those same ones from the list. */
void deploys_keep_suited(GPtrArray *changes, const char *assignor);

/* Appends the sentences on what a client misses when a topic grows under it. */
void deploys_say_growth_hazards(GString *text, const Client *client, const Settings *settings);

/* How a group can get from one assignor, or list, to another. */
typedef enum {
    SWITCH_ROLLING,
    SWITCH_BRIDGED, /* By way of a deploy that lists both. */
    SWITCH_STOPPED, /* Only while no member is running. */
} SwitchWay;

SwitchWay deploys_switch_way(const Client *client, const char *in_use, const char *label);

#endif
