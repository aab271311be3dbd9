# Moving a running group to cooperative-sticky. From range alone it takes two deploys, and the
# one-deploy move is refused; from the client's default list, one is enough. See docs/deploys.md.
title: Moving to cooperative-sticky

shapes:
  orders:
    topics: {orders: 24}
    traffic: 1200
consumers: 6
throughput: 800

assignors: [range, range+cooperative-sticky]
events:
  - switch:cooperative-sticky
  - switch:cooperative-sticky+range
  - switch:cooperative-sticky+range then switch:cooperative-sticky
seeds: 20
settings: {callback_s: 1}   # what a member does each time that it gains or loses partitions
