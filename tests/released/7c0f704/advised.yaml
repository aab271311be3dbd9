title: Advice
shapes:
  checkout:
    topics: {orders: 8, payments: 8}
    traffic:
      orders: {rate: 2500, skew: 0.15}
      payments: 900
throughput: 1000
target_utilisation: 0.7
current: {consumers: 4, assignor: range}
consumers: [4, 8]
assignors: [range, cooperative-sticky]
events: [staggered-start then crash]
traffic_scale: [1, 2]
seeds: 3
