/* How a real group is deployed: its client, its protocol and its processes. These decide which
 * remedies it can use. */
#ifndef INSPECT_GROUP_DEPLOYMENT_H
#define INSPECT_GROUP_DEPLOYMENT_H

#include "inspect/group/member_set.h"
#include "protocol/client_choice.h"

typedef struct {
    const Client *client; /* NULL if the client ids do not tell. Java's assignors are then taken. */
    const char *library;  /* The client, or a framework or library that has no row in its table. */
    bool assigns_itself;  /* As Kafka Streams does, which allows no other assignor. */
    double commit_seconds;
    const char *count_setting;   /* The framework's key for the number of members, or NULL. */
    const char *override_prefix; /* What it puts before a consumer's own keys, or NULL. */

    StatedProtocol protocol;    /* As the input states it, or else as the member ids show. */
    int32_t classic_members;    /* Of a KIP-848 group that is part-way through migrating. */
    const AbAssignor *reported; /* NULL if the group reports none, or none that is built in. */
    const AbAssignor *by_default;
    bool has_one_topic;

    int32_t static_members;
    int32_t hosts;
    int32_t processes; /* 0 without members. */
    int32_t threads;   /* Members in each process. */
} Deployment;

Deployment deployment_of(const RealGroup *group);

/* The processes that run members of the set. */
int32_t deployment_processes_in(const Deployment *deployment, const RealGroup *group,
                                const MemberSet *set);

/* The client whose assignors and spellings the group is offered. */
const Client *deployment_client(const Deployment *deployment);

/* The group's own counterpart of a built-in, or NULL if its client has none. */
const Descriptor *deployment_choice(const Deployment *deployment, const AbAssignor *assignor);

/* Whether the group could be running that counterpart. */
bool deployment_may_run(const Deployment *deployment, const AbAssignor *assignor);

/* Whether the group could switch to it on its protocol, and the built-in is a fair model of it. */
bool deployment_can_use(const Deployment *deployment, const AbAssignor *assignor);

/* Whether the built-in is known to choose the very same owners. */
bool deployment_is_modelled(const Deployment *deployment, const AbAssignor *assignor);

/* The configuration that selects a usable assignor, on one line. */
char *deployment_setting(const Deployment *deployment, const AbAssignor *assignor);

bool has_trait(const AbAssignor *built_in, Trait trait);

static inline bool deployment_is_streams(const Deployment *deployment)
{
    return deployment->assigns_itself && deployment->client == JAVA_CLIENT;
}

#endif
