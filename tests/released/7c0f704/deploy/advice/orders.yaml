# The advice, applied. To check it: assignbench run FILE
consumers: 1  # pods
assignors: range
membership: dynamic
current: {consumers: 1}  # as if it were deployed
settings: {session.timeout.ms: 10000, restart_s: 5}
traffic_scale: 1
seeds: 1000001..1000020  # not those that chose the advice
title: "A deploy"
throughput: 100
events: [rolling-restart]
shapes:
  orders:
    topics:
      orders: 6
    traffic: 60
