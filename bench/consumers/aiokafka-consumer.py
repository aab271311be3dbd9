"""aiokafka; lab.py says what every consumer here does."""

import asyncio
import os
import signal

from aiokafka import AIOKafkaConsumer
from aiokafka.coordinator.assignors.range import RangePartitionAssignor  # noqa: F401
from aiokafka.coordinator.assignors.roundrobin import RoundRobinPartitionAssignor  # noqa: F401
from aiokafka.coordinator.assignors.sticky.sticky_assignor import (
    StickyPartitionAssignor,  # noqa: F401
)


async def consume() -> None:
    stopping = asyncio.Event()
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stopping.set)
    async with AIOKafkaConsumer(
        os.environ["GROUP"],
        bootstrap_servers=os.environ["BROKER"],
        group_id=os.environ["GROUP"],
        # PASTE
    ) as consumer:
        while not stopping.is_set():
            for records in (await consumer.getmany(timeout_ms=500)).values():
                for record in records:
                    print("read", record.partition, flush=True)
                    await asyncio.sleep(int(record.value) / 1000)


asyncio.run(consume())
