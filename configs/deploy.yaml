# What a deploy costs, and what each remedy saves. See docs/deploys.md.
title: What a deploy costs

shapes:
  orders:
    topics: {orders: 40}
    traffic: 320
consumers: [15, 20, 30, 40]
# A batch takes 3 s, plus its records at 40 a second. With 20 consumers that is 5 s while they keep
# up, and 15 s for a full batch of 500 after a pause.
throughput: 40

assignors: [range, cooperative-sticky, uniform]     # eager, cooperative and KIP-848
membership: [dynamic, static]
events: [rolling-restart, crash]
seeds: 20

settings:
  # cooperative-sticky storms with these, since a batch can outlast the session: expect some
  # unsettled runs.
  before: {session.timeout.ms: 10000, batch_overhead_s: 3}
  tuned: {session.timeout.ms: 45000, max.poll.records: 300, batch_overhead_s: 3}
  # The tuned group, when a worker takes longer to start than its session lasts.
  slow-start: {session.timeout.ms: 45000, max.poll.records: 300, batch_overhead_s: 3, restart_s: 60}
