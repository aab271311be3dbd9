# A paper's worth of figures, each one column wide. Add --pdf for LaTeX, and --timing for runtimes to
# quote. docs/charts.md explains the keys of `charts`.
title: Kafka's assignors, in figures
shapes:
  shop: 12x48
consumers: [4, 8, 16, 32, 64, 128]
topic_size: [12, 48, 192]
assignors: [range, roundrobin, sticky, uniform, even]
events: [join, crash, rolling-restart, "churn:100"]
seeds: 10

charts:
  runtime-by-members:
    {y: assign_ns, x: members, log: xy, where: {topic_size: 48, event: join}, size: 85x60mm, title: ""}
  runtime-by-partitions:
    {y: assign_ns, x: partitions, log: xy, where: {consumers: 32, event: join}, size: 85x60mm, title: ""}
  moves-by-event:
    {y: moved, x: event, relative-to: sticky, where: {consumers: 16, topic_size: 48}, size: 85x60mm, title: ""}
  moves-by-size:
    y: moved
    facet: event
    relative-to: sticky
    where: {topic_size: 48, event: [join, crash]}
    size: 85x60mm
    title: ""
  imbalance-boxes:
    {y: imbalance, kind: box, over: consumers, where: {topic_size: 48, event: join}, size: 85x60mm, title: ""}
  imbalance-map:
    {y: imbalance, kind: heat, where: {topic_size: 48, event: join}, size: 85x60mm, title: ""}
  drift:
    {y: topic_spread, x: step, where: {consumers: 16, topic_size: 48}, size: 85x60mm, title: ""}
  moves-so-far:
    {y: moved, x: step, cumulative: true, where: {consumers: 16, topic_size: 48}, size: 85x60mm, grey: true, title: ""}
  spread-distribution:
    {y: topic_spread, kind: ecdf, over: [consumers, event], where: {topic_size: 48}, size: 85x60mm, title: ""}
