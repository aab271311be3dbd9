# A Kafka Streams application that is scaled out one pod at a time. Every pod ends up with as many
# tasks as the next, but the stateful ones, which hold the disk and the memory, drift apart.
title: Where a Kafka Streams application's stateful tasks end up
client: kafka-streams
shapes:
  app:
    topics: {clicks: 12, views: 12, by-user-repartition: 12, alerts: 12}
    subtopologies: [[clicks, views], [by-user-repartition], [alerts]]
    stateful: [by-user-repartition]
consumers: 2..12
events: [start, staggered-start, staggered-start then join]
charts:
  stateful-spread: {y: stateful_spread, by: event, where: "event=start,staggered-start", title: Stateful tasks drift apart as pods are added}
  stateful-moved: {y: stateful_moved, where: event=staggered-start then join}
