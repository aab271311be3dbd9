# The slow sticky assignors of older Kafka releases (KAFKA-9987 and KAFKA-12675). Each release needs
# an --external; see bench/RESULTS.md.
title: Sticky in three Kafka releases
consumers: 300
assignors: [2.5.0/sticky, 2.8.2/sticky, 3.0.0/sticky]
seeds: 1
shapes:
  same: 20x*10
  mixed: {topics: 20x*10, subscriptions: "random:90%"}
