# A first look: Kafka's assignors on two small groups. docs/config.md has every key.
title: Kafka's assignors on two small groups
shapes:
  small: 3x5                                        # three topics of five partitions
  checkout:
    topics: {orders: 24, payments: 24, clicks: 96}
consumers: 1..16
events: [start, staggered-start, join, crash]
seeds: 30
