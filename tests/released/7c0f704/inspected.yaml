# Written by assignbench inspect. Run it with: assignbench run FILE
title: "Capacity of search"

client: java
# Today: 3 members on 1 host. Assumed: each member is one process, such as a pod.
# Assumed: members have no group.instance.id.
current: {consumers: 3, assignor: range, membership: dynamic}
# The members (threads) in each process.
concurrency: 1

# The numbers of processes to try.
consumers: 2..7
membership: dynamic
assignors: [range, roundrobin, sticky, cooperative-sticky, uniform, server-range]
# At rest, with one process lost, and with the history that a sticky assignor keeps.
events: [start, crash, staggered-start, rolling-restart]
seeds: 20

# Records/s that the fastest member processed, where members had a backlog. Assumed:
# every record costs the same.
throughput: 87.2
# Keep the busiest member below this share of its throughput.
target_utilisation: 0.7
# The answer is for today's traffic. To plan for growth too:
# traffic_scale: [1, 1.5, 2]

shapes:
  "search":
    topics:
      "catalog": 6
    subscriptions: same
    # Records/s on each partition, measured over 29.9 s. Assumed: that was a peak.
    traffic:
      "catalog": [74.9, 74.9, 5.02, 5.02, 5.02, 5.02]
