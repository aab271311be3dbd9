#include "review/common/clock_error.h"

#include "io/words.h"

double cell_pause_s(const Cell *cell)
{
    return cell_mean(cell, METRIC_PAUSED_PARTITION_S) / cell_mean(cell, METRIC_PARTITIONS);
}

static char *name_checked_clients(void)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Client *client = CLIENTS; client->name; client++) {
        if (client->checked_on_broker) {
            g_ptr_array_add(names, (void *)client->name);
        }
    }
    return words_list(names, names->len);
}

void clock_error_add_assumptions(GPtrArray *assumptions, const Manifest *manifest)
{
    const Client *client = manifest->client;
    if (manifest->assignors->len == 0) {
        words_add(assumptions, "These results are from an earlier and rougher model than the one "
                               "described here. Run the config again before you rely on them.");
    }
    g_autofree char *checked = name_checked_clients();
    words_add(assumptions,
              "Pauses come from a model that was checked on a real broker with the clients %s, in "
              "groups of up to %d%s%s.",
              checked, CLOCK_MOST_MEMBERS_CHECKED,
              client->checked_on_broker ? "" : ", but little or not at all with ",
              client->checked_on_broker ? "" : client->name);
    words_add(assumptions,
              "Two pauses within %.0f%% or %g s of each other count as a tie, since the model can "
              "be that far out.",
              100 * CLOCK_PAUSE_ERROR, CLOCK_PAUSE_FLOOR_S);
}

void clock_error_add_finding(GPtrArray *findings, const Client *client)
{
    if (client->checked_on_broker) {
        return;
    }
    g_autofree char *checked = name_checked_clients();
    Finding *finding = findings_add(
        findings, KIND_CLIENT_NOT_CHECKED, FINDING_NOTE,
        "The pauses of %s have been checked little or not at all on a broker", client->name);
    say(finding->evidence,
        "Only %s have been checked widely. %s has its own default timeouts here, and %s.", checked,
        client->name,
        client->stepping == STEPS_UNKNOWN ? "otherwise rebalances as the Java client does"
                                          : "rebalances as its source code says");
    say(finding->remedy, "Time one deploy on a test cluster before you rely on these figures.");
    finding_set_name(finding, "client", client->name);
}
