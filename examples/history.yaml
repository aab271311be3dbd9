# The sweep whose results for each Kafka release are in history/. bench/kafka/record-history runs it.
title: A consumer joins on two topics
shapes: {pair: 2x12}
consumers: 1..2
assignors: [java/range, java/cooperative-sticky]
events: join
seeds: 10
