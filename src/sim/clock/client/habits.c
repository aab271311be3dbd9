#include "sim/clock/client/habits.h"

#define FIRST_JAVA_TO_SKIP_POLLS 4.2
#define FIRST_JAVA_TO_IGNORE_OFFLINE_RACKS 4.4

Habits habits_of(const Settings *settings, AbProtocol protocol)
{
    Habits habits = BACKGROUND_HABITS;
    switch (settings->client->stepping) {
    case STEPS_AS_LIBRDKAFKA:
        habits.handover = settings->has_callback ? HANDOVER_BY_CALLBACK : HANDOVER_AT_ONCE;
        habits.commits_batch_in_hand = settings->auto_commit;
        habits.watches_racks = true;
        /* Its own incremental unassignment ends the close before LeaveGroup is sent. */
        habits.closes_without_leaving = protocol == AB_COOPERATIVE && !settings->has_callback;
        break;
    case STEPS_AS_SARAMA:
        habits.handover = HANDOVER_AFTER_BATCH;
        break;
    case STEPS_AS_FRANZ_GO:
        habits.missing_topic_wait = 5; /* Its MetadataMinAge. */
        habits.early_heartbeat = protocol == AB_COOPERATIVE ? 0.5 : 0;
        break;
    case STEPS_AS_KAFKAJS:
        habits.handover = HANDOVER_AFTER_RECORD;
        break;
    case STEPS_UNKNOWN:
    case STEPS_AS_JAVA:
        habits = protocol == AB_KIP848 ? JAVA_KIP848_HABITS : JAVA_CLASSIC_HABITS;
        habits.skips_polls =
            protocol == AB_KIP848 && settings->client_version >= FIRST_JAVA_TO_SKIP_POLLS;
        habits.prefetches = true;
        /* It looks up the committed offset and then checks its epoch, each at a poll that the
         * network thread hears of. */
        habits.fetches_missed = habits.skips_polls ? 4 : 2;
        habits.watches_racks = settings->client_version < FIRST_JAVA_TO_IGNORE_OFFLINE_RACKS;
        habits.missing_topic_wait = 1; /* Its retry.backoff.max.ms. */
        break;
    }
    return habits;
}
