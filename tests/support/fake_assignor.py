"""Misbehaving assignors for tests. The request's "assignor" names the fault.

A name such as "hang:3" behaves well in groups of fewer than 3 members. Each process appends its
id, and those of its own children, to the file "pids", and each request to "requests".
"""

import json
import os
import signal
import subprocess
import sys
import time
from typing import Any

Request = dict[str, Any]


def log(path: str, line: object) -> None:
    with open(path, "a", encoding="utf-8") as file:
        print(line, file=file)


def deal(request: Request) -> list[list[int]]:
    """Round the members, whatever they subscribe to."""
    partitions = sum(topic["partitions"] for topic in request["topics"])
    members = len(request["members"])
    return [list(range(member, partitions, members)) for member in range(members)]


def start_helper() -> None:
    log("pids", subprocess.Popen(["sleep", "600"]).pid)


def break_down(fault: str) -> None:
    """The faults that never come to an answer."""
    if fault == "hang":
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, signal.SIG_IGN)
        start_helper()
        log("hanging", os.getpid())
        time.sleep(600)
    elif fault == "crash":
        start_helper()  # which keeps stdout open
        sys.exit("out of cheese")
    elif fault == "killed":
        os.kill(os.getpid(), signal.SIGKILL)
    while fault == "endless":
        sys.stdout.write("[" * 65536)


def answer(request: Request, fault: str) -> str:
    break_down(fault)
    assignment = deal(request)
    if fault == "garbage":
        return "INFO ready"
    if fault == "refuse" or (fault == "tire" and request["repeat"] > 1):
        return json.dumps({"error": "not today"})
    if fault == "twice":
        assignment[-1].append(0)
    elif fault == "omit":
        assignment[0].pop(0)
    elif fault == "withhold" and any(member["owned"] for member in request["members"]):
        claimed = {p for member in request["members"] for p in member["owned"]}
        kept = sorted(claimed)[1:]
        free = [p for own in assignment for p in own if p not in claimed]
        assignment = [kept + free] + [[] for _ in assignment[1:]]
    elif fault == "chatter":
        sys.stderr.write("debug\n" * 30000)
    elif fault == "slow":
        time.sleep(0.4 * request["repeat"])
    elif fault == "hog":
        len(b"x" * (100 << 20))
    elif fault == "parent":
        start_helper()
    nanos = [1000 * (request["repeat"] - i) for i in range(request["repeat"])]
    protocol = {"com.Cooperative": "cooperative", "Broker": "kip-848", "shy": "cooperative"}.get(
        fault
    )
    line = json.dumps({"assignment": assignment, "nanos": nanos, "protocol": protocol})
    return f"{line}\n{line}" if fault == "stutter" else line


def main() -> None:
    log("pids", os.getpid())
    time.sleep(float(sys.argv[1]) if len(sys.argv) > 1 else 0)  # start-up
    for line in sys.stdin:
        request = json.loads(line)
        members = len(request["members"])
        log("requests", f"{request['assignor']} members={members} repeat={request['repeat']}")
        fault, _, least = request["assignor"].partition(":")
        os.write(1, b"\n")  # Blank lines are no answer.
        sys.stdout.write(answer(request, fault if members >= int(least or 0) else "") + "\n")
        sys.stdout.flush()


main()
