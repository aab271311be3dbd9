"""The assignor protocol, for the adapters of Python clients. See bench/README.md."""

import json
import logging
import os
import platform
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

Json = dict[str, Any]
Item = TypeVar("Item")

RUNTIME = f"{platform.python_implementation()} {platform.python_version()}"
VERSION = f"{os.environ.get('ASSIGNBENCH_LIBRARY')}, {RUNTIME}"


class Refusal(Exception):
    """A request that cannot be answered, through no fault of the client."""


@dataclass
class Member:
    id: str
    instance: str | None
    topics: set[str]
    claims: list[tuple[str, list[int]]]
    generation: int

    @property
    def was_assigned(self) -> bool:
        return self.generation >= 0 or bool(self.claims)


class Cluster:
    """The leader's metadata, which holds only the topics that the group subscribes to."""

    def __init__(self, sizes: dict[str, int]) -> None:
        self.sizes = sizes

    def topics(self, exclude_internal_topics: bool = True) -> set[str]:
        return set(self.sizes)

    def partitions_for_topic(self, topic: str) -> set[int] | None:
        return set(range(self.sizes[topic])) if topic in self.sizes else None


def item_at(items: Sequence[Item], position: object, what: str) -> Item:
    if not isinstance(position, int) or not 0 <= position < len(items):
        raise Refusal(f"not a valid request: there is no {what} {position}")
    return items[position]


class Request:
    def __init__(self, fields: Json) -> None:
        self.assignor = fields["assignor"]
        self.repeat = fields.get("repeat") or 1
        topics = [(topic["name"], topic["partitions"]) for topic in fields["topics"]]
        self.partitions = [(name, index) for name, size in topics for index in range(size)]
        subscriptions = [
            {item_at(topics, position, "topic")[0] for position in subscription}
            for subscription in fields["subscriptions"]
        ]
        self.members = [self.read_member(member, subscriptions) for member in fields["members"]]
        if not self.members or len({member.id for member in self.members}) < len(self.members):
            raise Refusal("not a valid request: it needs members, each with an id of its own")
        wanted = set().union(*(member.topics for member in self.members))
        self.cluster = Cluster({name: size for name, size in topics if size and name in wanted})

    def read_member(self, fields: Json, subscriptions: list[set[str]]) -> Member:
        claims: dict[str, list[int]] = {}
        for number in sorted(set(fields.get("owned") or [])):
            topic, index = item_at(self.partitions, number, "partition")
            claims.setdefault(topic, []).append(index)
        topics = item_at(subscriptions, fields.get("subscription") or 0, "subscription")
        generation = fields.get("generation")
        generation = -1 if generation is None else generation
        return Member(fields["id"], fields.get("instance"), topics, [*claims.items()], generation)


def rebalance(request: Request, assignors: dict[str, type], client: Any) -> Json:
    """Does what a group's members and its leader do between JoinGroup and SyncGroup."""
    if request.assignor not in assignors:
        raise Refusal(f"unknown assignor {request.assignor}; use {', '.join(assignors)}")
    kind = assignors[request.assignor]
    joins = [(member, client.write_join(kind, member)) for member in request.members]
    nanos = []
    for _ in range(request.repeat):
        leader, members = client.new_assignor(kind), client.read_joins(joins)
        start = time.perf_counter_ns()
        plan = leader.assign(request.cluster, members)
        nanos.append(time.perf_counter_ns() - start)
    numbers = {partition: number for number, partition in enumerate(request.partitions)}
    given: list[Any] = [
        client.read_sync(plan[m.id]) if m.id in plan else [] for m in request.members
    ]
    assignment = [sorted(numbers[tuple(partition)] for partition in own) for own in given]
    return {"assignment": assignment, "nanos": nanos, "version": VERSION}


def respond(line: bytes, assignors: dict[str, type], client: Any) -> Json:
    try:
        try:
            request = Request(json.loads(line))
        except (ValueError, KeyError, TypeError, AttributeError) as fault:
            raise Refusal(f"not a valid request: {fault!r}") from fault
        return rebalance(request, assignors, client)
    except Refusal as refusal:
        return {"error": str(refusal)}
    except Exception as fault:  # Whatever the client raises is its answer.
        return {"error": f"{type(fault).__name__}: {fault}"}


def serve(assignors: dict[str, type], client: Any) -> None:
    """`assignors` maps names to classes. `client` has the four functions that rebalance() calls."""
    logging.disable()
    answers, sys.stdout = sys.stdout, sys.stderr
    for line in sys.stdin.buffer:
        if line.strip():
            print(json.dumps(respond(line, assignors, client)), file=answers, flush=True)
