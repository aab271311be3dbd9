# The grid of Kafka's ConsumerAssignorBenchmark (apache/kafka pull request 23491), for the broker's
# two assignors. Add --timing for runtimes to quote. It differs from Kafka's in these ways:
# - `consumers` counts the members before the event, where Kafka counts them after it.
# - add-partitions:1 grows every topic, where Kafka grows one in ten.
# - Neither assignor reads racks, so only one shape has them.
# - 10,000 partitions are too few for 10,000 topics in tiers, so those shapes are left out.
# - Two members read two of the five sets of topics, where Kafka makes two sets.
title: Kafka's benchmark grid
consumers: [2, 20, 1000, 5000, 10000]
assignors: [server-range, uniform]
events: [start, rebalance, join, "join:10%", leave, "leave:10%", "add-partitions:1"]
seeds: 3
shapes: # Named by their topics and partitions.
  10-10k: 10000/10
  10-10k-tiered: 10000/10 tiered
  10-100k: 100000/10
  10-100k-tiered: 100000/10 tiered
  1k-10k: 10000/1000
  1k-10k-tiered: 10000/1000 tiered
  1k-100k: 100000/1000
  1k-100k-tiered: 100000/1000 tiered
  10k-10k: 10000/10000
  10k-100k: 100000/10000
  10k-100k-tiered: 100000/10000 tiered
  10-10k-disjoint: {topics: 10000/10, subscriptions: "buckets:5"}
  10-10k-tiered-disjoint: {topics: 10000/10 tiered, subscriptions: "buckets:5"}
  10-100k-disjoint: {topics: 100000/10, subscriptions: "buckets:5"}
  10-100k-tiered-disjoint: {topics: 100000/10 tiered, subscriptions: "buckets:5"}
  1k-10k-disjoint: {topics: 10000/1000, subscriptions: "buckets:5"}
  1k-10k-tiered-disjoint: {topics: 10000/1000 tiered, subscriptions: "buckets:5"}
  1k-100k-disjoint: {topics: 100000/1000, subscriptions: "buckets:5"}
  1k-100k-tiered-disjoint: {topics: 100000/1000 tiered, subscriptions: "buckets:5"}
  10k-10k-disjoint: {topics: 10000/10000, subscriptions: "buckets:5"}
  10k-100k-disjoint: {topics: 100000/10000, subscriptions: "buckets:5"}
  10k-100k-tiered-disjoint: {topics: 100000/10000 tiered, subscriptions: "buckets:5"}
  10-10k-nested: {topics: 10000/10, subscriptions: "nested:5"}
  10-10k-tiered-nested: {topics: 10000/10 tiered, subscriptions: "nested:5"}
  10-100k-nested: {topics: 100000/10, subscriptions: "nested:5"}
  10-100k-tiered-nested: {topics: 100000/10 tiered, subscriptions: "nested:5"}
  1k-10k-nested: {topics: 10000/1000, subscriptions: "nested:5"}
  1k-10k-tiered-nested: {topics: 10000/1000 tiered, subscriptions: "nested:5"}
  1k-100k-nested: {topics: 100000/1000, subscriptions: "nested:5"}
  1k-100k-tiered-nested: {topics: 100000/1000 tiered, subscriptions: "nested:5"}
  10k-10k-nested: {topics: 10000/10000, subscriptions: "nested:5"}
  10k-100k-nested: {topics: 100000/10000, subscriptions: "nested:5"}
  10k-100k-tiered-nested: {topics: 100000/10000 tiered, subscriptions: "nested:5"}
  1k-100k-racks: {topics: 100000/1000, racks: {count: 3, replicas: 2}}
