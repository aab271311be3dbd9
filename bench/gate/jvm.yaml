# The grid of bench/gate/jvm: Kafka's six assignors, one of which can be slowed, at two sizes.
shapes: {same: 10x*10}
consumers: [20, 100]
assignors: [range, roundrobin, sticky, kafka/Slowed, uniform, server-range]
events: start
seeds: 8
