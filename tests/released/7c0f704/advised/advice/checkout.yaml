# The advice, applied. To check it: assignbench run FILE
consumers: 18  # pods
assignors: cooperative-sticky
membership: dynamic
traffic_scale: 2
seeds: 1000001..1000020  # not those that chose the advice
title: Advice
throughput: 1000
target_utilisation: 0.7
events: ["staggered-start then crash"]
shapes:
  checkout:
    topics:
      orders: 9  # grown from 8
      payments: 8
    traffic:
      orders: {rate: 2500, skew: 0.15}
      payments: 900
