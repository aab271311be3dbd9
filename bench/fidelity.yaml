# The groups that bench/fidelity sweeps, as configs to which it adds `seeds` and, where they have
# none, `assignors`.

# Small groups, through every event.
consumers: [2, 3, 5, 14]
membership: [dynamic, static]
events:
  - start
  - staggered-start
  - rebalance
  - join
  - "join:50%"
  - leave
  - "crash:30%"
  - crash-restart
  - restart-all
  - cold-restart
  - "rolling-restart:2"
  - "surge-restart:3"
  - "add-partitions:2"
  - "add-topic:7"
  - staggered-start then crash
shapes:
  same: 4x1..12
  same-even: 3x6
  same-racks:
    topics: 3x1..14
    racks: {count: 3, replicas: 2}
  even-racks:
    topics: 3x8
    racks: {count: 4, replicas: 1}
  buckets:
    topics: 6x1..9
    subscriptions: "buckets:2"
  random:
    topics: 14x1..24
    subscriptions: "random:50%"
  random-racks:
    topics: 5x1..10
    subscriptions: "random:60%"
    racks: {count: 3, replicas: 1}
  nested-racks:
    topics: {orders: 6, payments: 6, clicks: 17}
    subscriptions: [{topics: [orders, payments], share: 1}, {topics: [orders, payments, clicks], share: 2}]
    racks: {count: 4, replicas: 2}
---
# Groups that outgrow a word of bits and Java's first hash tables.
consumers: [65, 200]
membership: [dynamic, static]
events: [start, "join:10%", "crash:20%"]
shapes:
  same: 12x1..90
  same-racks:
    topics: 6x*4
    racks: {count: 3, replicas: 2}
  buckets:
    topics: 10x5..70
    subscriptions: "buckets:5"
  random-racks:
    topics: 20x1..50
    subscriptions: "random:30%"
    racks: {count: 3, replicas: 2}
---
# On the clock, where members miss rebalances and come back with stale claims.
consumers: [3, 6]
membership: [dynamic, static]
events: ["stall:200", "crash-restart:2", "rolling-restart:2"]
throughput: 400
settings:
  tight: {max.poll.interval.ms: 60000, restart_s: 50, deploy_gap_s: 2}
shapes:
  same-racks:
    topics: 3x1..14
    racks: {count: 3, replicas: 2}
    traffic: 100
  random:
    topics: 6x1..12
    subscriptions: "random:60%"
    traffic: 100
---
# A change of strategy, so that one assignor starts from another's result.
consumers: [3, 6]
membership: [dynamic, static]
assignors: [kafka/range, kafka/roundrobin, kafka/sticky]
events: "switch:kafka/cooperative-sticky+kafka/range+kafka/roundrobin+kafka/sticky"
throughput: 400
settings: default
shapes:
  same: {topics: 3x1..14, traffic: 100}
  random: {topics: 6x1..12, subscriptions: "random:60%", traffic: 100}
---
# Kafka Streams, with one thread in a process.
shapes:
  stages: {topics: {a: 2..13, b: 2..13, c-repartition: 1..24, d-repartition: 12}}
  eleven:
    topics: 12x1..9
    subtopologies: [t0, t1, t2, t3, t4, t5, t6, t7, t8, t9, [t10, t11]]
consumers: [1, 2, 3, 5, 13, 30]
concurrency: 1
events: [start, staggered-start, "join:2", leave, rolling-restart, "churn:8", "add-partitions:3"]
assignors: [streams-sticky, kafka/streams-sticky]
---
# Kafka Streams, with three threads in a process.
shapes:
  stages: {topics: {a: 2..13, b: 2..13, c-repartition: 1..24, d-repartition: 12}}
  eleven:
    topics: 12x1..9
    subtopologies: [t0, t1, t2, t3, t4, t5, t6, t7, t8, t9, [t10, t11]]
consumers: [1, 2, 3, 5, 13, 30]
concurrency: 3
events: [start, staggered-start, "join:2", leave, rolling-restart, "churn:8", "add-partitions:3"]
assignors: [streams-sticky, kafka/streams-sticky]
