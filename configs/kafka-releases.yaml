# KAFKA-16277: when a second member joins, cooperative-sticky up to 3.7.0 hands over one whole
# topic. See bench/RESULTS.md.
#
#   assignbench run configs/kafka-releases.yaml \
#     --external 3.7.0='bench/kafka/serve --version 3.7.0' \
#     --external 3.7.1='bench/kafka/serve --version 3.7.1'
title: cooperative-sticky before and after KAFKA-16277
consumers: 1..8
assignors: [3.7.0/cooperative-sticky, 3.7.1/cooperative-sticky, cooperative-sticky]
events: join
seeds: 20
shapes:
  two-topics: 2x12
