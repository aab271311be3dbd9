# Every assignor across group sizes, on the shapes and events that set them apart.
title: Assignors across group sizes
shapes:
  equal: 10x48                # equal topics, as stream joins need
  drawn: 20x4..64             # each topic's size is drawn per seed
  mixed:
    topics: 20x24
    subscriptions: random:50%
  racks:
    topics: 10x48
    racks: {count: 3, replicas: 2}
  skewed:                     # only here does weighted differ from even
    topics: 4x48
    traffic: {rate: 10000, skew: 0.5}
    rate_error: 20%
consumers: [2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128]
assignors: [range, roundrobin, sticky, cooperative-sticky, uniform, server-range, optimal, even, weighted]
events: [start, staggered-start, join, crash, rolling-restart]
seeds: 30
