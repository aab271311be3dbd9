title: A deploy
shapes:
  orders: {topics: {orders: 6}, traffic: 60}
throughput: 100
consumers: 3
assignors: [range, cooperative-sticky]
events: [rolling-restart]
settings: {session.timeout.ms: 10000, restart_s: 5}
seeds: 2
