title: A day under KEDA
shapes:
  orders:
    topics: {orders: 6}
    traffic: {peak: 300, trough: 50, peak_at: "15:00"}
consumers: 2
throughput: 100
assignors: [range]
events: [replay]
delay_target_s: 60
seeds: 2
settings:
  restart_s: 30
  scaler:
    lagThreshold: 300
