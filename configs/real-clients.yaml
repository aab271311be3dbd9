# Runtime against group size: the built-ins, Kafka's jars and franz-go. bench/real-clients runs it;
# see bench/RESULTS.md.
title: Assignor runtime in real clients
consumers: [10, 30, 100, 300, 1000, 3000]
assignors: [range, kafka/range, franz-go/range, sticky, kafka/sticky, franz-go/sticky, uniform, kafka/uniform]
events: join
seeds: 3
shapes:
  same: 100x*50
  mixed:
    topics: 100x*50
    subscriptions: "random:50%"
