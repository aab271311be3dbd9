"""kafka-python; lab.py says what every consumer here does."""

import os
import signal
import threading
import time

from kafka import KafkaConsumer
from kafka.coordinator.assignors.cooperative_sticky import CooperativeStickyAssignor  # noqa: F401
from kafka.coordinator.assignors.range import RangePartitionAssignor  # noqa: F401
from kafka.coordinator.assignors.roundrobin import RoundRobinPartitionAssignor  # noqa: F401
from kafka.coordinator.assignors.sticky.sticky_assignor import StickyPartitionAssignor  # noqa: F401

stopping = threading.Event()
signal.signal(signal.SIGTERM, lambda *_: stopping.set())
consumer = KafkaConsumer(
    os.environ["GROUP"],
    bootstrap_servers=os.environ["BROKER"],
    group_id=os.environ["GROUP"],
    # PASTE
)
while not stopping.is_set():
    for records in consumer.poll(500).values():
        for record in records:
            print("read", record.partition, flush=True)
            time.sleep(int(record.value) / 1000)
consumer.close()
