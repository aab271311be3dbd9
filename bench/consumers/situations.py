"""Groups that are healthy in awkward ways, or in trouble, made of real consumers.

Each function plants one situation, with sizes and timings from its own stream of random numbers, and
says what inspect should find in which evidence.
"""

import contextlib
import signal
import threading
import time
from collections.abc import Callable
from random import Random

from lab import Group, Lab

FROM_START = ["auto.offset.reset=earliest", "enable.auto.offset.store=false"]
SHORT_SESSION = ["session.timeout.ms=10000"]
KIP_848 = ["group.protocol=consumer"]


class Scene:
    """One situation while it is played. check-situations gives it the way to look."""

    def __init__(
        self, lab: Lab, name: str, random: Random, look: Callable[["Scene", str, str], None]
    ) -> None:
        self.lab = lab
        self.name = name
        self.random = random
        self.look = look
        self.over = threading.Event()
        self.pods = random.randint(2, 4)
        self.partitions = self.pods * random.randint(2, 3)
        self.rate = random.uniform(2, 8)
        self.readings: list[str] = []
        self.group: Group

    def open(self, client: str = "librdkafka", load: float = 0.3, topic_settings: str = "") -> None:
        """Makes a topic whose traffic fills each pod to that share."""
        self.group = Group(self.lab, client, self.partitions, self.name, topic_settings)
        self.cost = 1000 * load * self.pods / (self.partitions * self.rate)
        self.flow([self.rate] * self.partitions)

    def ask(self, what: str, *words: object) -> None:
        answer = self.lab.ask(what, self.group.name, *words)
        assert answer == "done", answer

    def flow(self, rates: list[float], costs: list[float] | None = None) -> None:
        lists = rates, [round(cost) for cost in costs or [self.cost] * self.partitions]
        self.ask("flow", *(",".join(map(str, figures)) for figures in lists))

    def fill(self, count: float, from_s: float = 0, to_s: float = 0) -> None:
        for partition in range(self.partitions):
            self.ask("fill", partition, round(self.cost), round(count), from_s, to_s)

    def start(self, lines: list[str], pods: range | None = None, **habits: str) -> None:
        for pod in pods or range(self.pods):
            self.group.start(
                pod, FROM_START * (self.group.client == "librdkafka") + lines, **habits
            )

    def wait(self, least: float, most: float) -> None:
        self.over.wait(self.random.uniform(least, most))

    def repeat(self, seconds: float, act: Callable[[], object]) -> None:
        def keep_acting() -> None:
            while not self.over.wait(seconds):
                with contextlib.suppress(KeyError):  # The scene may end meanwhile.
                    act()

        threading.Thread(target=keep_acting, daemon=True).start()

    def soon(self, act: Callable[[], object]) -> None:
        threading.Timer(self.random.uniform(8, 20), act).start()

    def restart_the_dead(self, lines: list[str]) -> None:
        for pod, process in list(self.group.pods.items()):
            if process.poll() is not None:
                self.start(lines, range(pod, pod + 1))

    def stop_all(self) -> None:
        for pod in list(self.group.pods):
            self.group.stop(pod)

    def expect(self, causes: str, *sources: str) -> None:
        """Looks at the cluster after a while, and then at the logs that are named."""
        self.wait(40, 130)
        for source in ("cluster", *sources):
            self.look(self, source, causes)

    def expect_in_logs(self, causes: str, *sources: str) -> None:
        for source in sources:
            self.look(self, source, causes)


def steady(scene: Scene) -> None:
    scene.open(load=scene.random.uniform(0.3, 0.85))
    scene.start([])
    scene.expect("healthy", "broker log")


def quiet(scene: Scene) -> None:
    scene.rate = scene.random.uniform(0.01, 0.1)
    scene.open(load=0.01)
    scene.fill(3)
    scene.start([])
    scene.expect("healthy")


def bursty(scene: Scene) -> None:
    period = scene.random.uniform(50, 110)
    scene.open(load=scene.random.uniform(0.4, 0.6))
    scene.flow([0] * scene.partitions)
    scene.fill(scene.rate * period)
    scene.start([])
    scene.repeat(period, lambda: scene.fill(scene.rate * period))
    scene.expect("healthy draining")


def rare_commits(scene: Scene) -> None:
    scene.open()
    scene.start([f"auto.commit.interval.ms={scene.random.randint(45, 110)}000"])
    scene.wait(60, 70)
    scene.expect("healthy")


def retry_topic(scene: Scene) -> None:
    scene.pods = scene.partitions
    scene.open(load=0.05)
    scene.start([], DELAY_S=str(scene.random.randint(45, 130)))
    scene.wait(100, 110)
    scene.expect("healthy")


def transaction_markers(scene: Scene) -> None:
    scene.open()
    scene.flow([0] * scene.partitions)
    for partition in range(scene.partitions):
        scene.ask("transact", partition, "commit")
    scene.start([])
    scene.repeat(
        7, lambda: scene.ask("transact", scene.random.randrange(scene.partitions), "commit")
    )
    scene.expect("healthy")


def run_by_cron(scene: Scene) -> None:
    def run_once() -> None:
        scene.start([], range(1))
        time.sleep(15)
        scene.stop_all()

    scene.open(load=0.02)
    run_once()
    scene.repeat(scene.random.uniform(45, 110), run_once)
    scene.expect("healthy")


def dead_letter_queue(scene: Scene) -> None:
    scene.rate = 0.2
    scene.open(load=0.01)
    scene.ask("reset", "earliest")
    scene.fill(scene.random.randint(20, 900), 3000)
    scene.expect("no-members, as designed")


def kip_848(scene: Scene) -> None:
    scene.open(load=0.5)
    scene.start(KIP_848)
    scene.expect("healthy", "broker log")


def assign_keeping_up(scene: Scene) -> None:
    scene.open(load=0.2)
    scene.start([], range(1), ASSIGN=" ".join(map(str, range(scene.partitions))))
    scene.expect("healthy")


def clean_deploy(scene: Scene) -> None:
    def roll() -> None:
        for pod in range(scene.pods):
            scene.start([], range(pod + 10, pod + 11))
            time.sleep(8)
            scene.group.stop(pod)

    scene.open("franz-go")
    scene.start([])
    scene.wait(40, 60)
    scene.soon(roll)
    for source in ("cluster", "broker log", "pods' logs"):
        scene.look(scene, source, "healthy")


def catching_up(scene: Scene) -> None:
    scene.open(load=0.5)
    scene.fill(scene.rate * 1500, 1500)
    scene.start([])
    scene.expect("draining")


def overloaded(scene: Scene) -> None:
    scene.open(load=scene.random.uniform(1.3, 1.7))
    scene.start([])
    scene.expect("short-of-consumers")


def overloaded_for_long(scene: Scene) -> None:
    scene.open("sarama", load=scene.random.uniform(1.2, 1.5) * scene.partitions / scene.pods)
    scene.fill(scene.rate * 600, 600)
    scene.start(["config.Consumer.Offsets.Initial = sarama.OffsetOldest"])
    scene.expect(
        "short-of-consumers too-few-partitions"
    )  # sarama reads each partition in a thread.


def overloaded_kip_848(scene: Scene) -> None:
    scene.open(load=scene.random.uniform(1.4, 1.8))
    scene.start(KIP_848)
    scene.expect("short-of-consumers")


def slow_with_assign(scene: Scene) -> None:
    scene.open(load=scene.random.uniform(1.4, 2) / scene.pods)
    scene.start([], range(1), ASSIGN=" ".join(map(str, range(scene.partitions))))
    scene.expect("short-of-consumers")


def too_few_partitions(scene: Scene) -> None:
    scene.partitions = scene.pods
    scene.open(load=scene.random.uniform(1.4, 2.5))
    scene.start([])
    scene.expect("too-few-partitions")


def hot_partition(scene: Scene) -> None:
    scene.open(load=0.4)
    scene.flow([scene.rate * scene.random.uniform(10, 12)] + [scene.rate] * (scene.partitions - 1))
    scene.start([])
    scene.expect("hot-partition")


def stacked(scene: Scene) -> None:
    scene.pods, scene.partitions = 3, 9
    scene.open(load=0.2)
    scene.flow([scene.rate * scene.random.uniform(7, 8)] * 3 + [scene.rate] * 6)
    scene.start([])
    scene.expect("stacked-partitions")


def slow_pod(scene: Scene) -> None:
    scene.open(load=0.6)
    scene.start([], range(1, scene.pods))
    scene.start([], range(1), SLOWNESS=str(scene.random.uniform(2.7, 5)))
    scene.expect("slow-member")


def shared_lock(scene: Scene) -> None:
    scene.pods, scene.partitions = 2, 12
    scene.open(load=scene.random.uniform(0.75, 0.9))
    lock = str(scene.lab.folder / "lock")
    scene.fill(scene.rate * 200, 200)
    scene.start([], LOCK=lock)
    scene.wait(15, 20)
    scene.look(scene, "cluster", "short-of-consumers")  # One reading cannot show more than that.
    scene.start([], range(2, scene.random.choice([6, 12])), LOCK=lock)
    scene.wait(15, 20)
    scene.look(scene, "two readings", "shared-limit")


def costly_records(scene: Scene) -> None:
    scene.pods = scene.partitions = 4
    scene.open(load=0.4)
    scene.flow([scene.rate] * 4, [scene.cost * scene.random.uniform(5, 8)] + [scene.cost] * 3)
    scene.start([])
    scene.wait(30, 40)
    scene.look(scene, "cluster", "slow-member")  # Likewise.
    owner = scene.group.readers(0)[0]
    scene.group.stop(owner)
    scene.start([], range(9, 10))
    scene.wait(15, 20)
    scene.look(scene, "two readings", "costly-records")


def database_down(scene: Scene) -> None:
    scene.open()
    scene.start(["max.poll.interval.ms=3600000"])
    scene.wait(20, 30)
    scene.flow([scene.rate] * scene.partitions, [3e6] * scene.partitions)
    scene.expect("stalled")


def hung_on_quiet_topic(scene: Scene) -> None:
    scene.rate = scene.random.uniform(0.04, 0.1)
    scene.open(load=0.01)
    scene.fill(2)
    scene.start(["max.poll.interval.ms=3600000"])
    scene.wait(20, 30)
    scene.ask("send", 0, 3000000)
    scene.expect("stalled")


def all_stopped(scene: Scene) -> None:
    scene.open()
    scene.start([])
    scene.wait(20, 30)
    scene.stop_all()
    scene.expect("no-members")


def retention_bites(scene: Scene) -> None:
    retention = f"retention.ms={scene.random.randint(20, 40)}000 segment.ms=5000"
    scene.open(load=scene.random.uniform(2.5, 4), topic_settings=retention)
    scene.start(["queued.min.messages=20", "max.partition.fetch.bytes=2000"])
    scene.expect("data-loss")


def open_transaction(scene: Scene) -> None:
    scene.open()
    scene.start([])
    scene.wait(20, 30)
    scene.ask("transact", scene.random.randrange(scene.partitions), "open")
    scene.expect("open-transaction")


def never_commits(scene: Scene) -> None:
    scene.open()
    scene.start(["enable.auto.commit=false"])
    scene.expect("not-committing")


def moved_offsets(scene: Scene, where: str) -> None:
    def move() -> None:
        scene.stop_all()
        scene.ask("reset", where)
        scene.start([])

    scene.start([])
    scene.wait(40, 60)
    scene.soon(move)
    scene.look(scene, "cluster", "offsets-reset")


def rewound(scene: Scene) -> None:
    scene.open(load=0.7)
    moved_offsets(scene, "earliest")


def skipped_to_latest(scene: Scene) -> None:
    scene.open(load=1.5)
    scene.fill(scene.rate * 900, 900)
    moved_offsets(scene, "latest")


def poison_record(scene: Scene) -> None:
    scene.open()
    scene.start(SHORT_SESSION)
    scene.wait(20, 30)
    scene.ask("send", scene.random.randrange(scene.partitions), -1)
    scene.repeat(scene.random.uniform(5, 15), lambda: scene.restart_the_dead(SHORT_SESSION))
    scene.expect("poison-record")


def crash_loop(scene: Scene) -> None:
    def crash() -> None:
        scene.group.kill(0)
        time.sleep(scene.random.uniform(2, 25))
        scene.start(SHORT_SESSION, range(1))

    scene.open()
    scene.start(SHORT_SESSION)
    scene.repeat(scene.random.uniform(15, 30), crash)
    scene.expect("crash-loop", "broker log")


def evicted_on_every_batch(scene: Scene) -> None:
    scene.pods = 2
    scene.open("java")
    scene.flow([scene.rate] * scene.partitions, [1500] * scene.partitions)
    scene.start(["max.poll.interval.ms=20000", "max.poll.records=20", "enable.auto.commit=true"])
    scene.expect("poll-timeout", "broker log", "pods' logs")


def evicted_on_some_batches(scene: Scene) -> None:
    scene.open()
    scene.start([*SHORT_SESSION, "max.poll.interval.ms=15000", "enable.auto.offset.store=true"])
    slow_ms = scene.random.randint(22, 30) * 1000
    scene.repeat(
        scene.random.uniform(30, 42),
        lambda: scene.ask("send", scene.random.randrange(scene.partitions), slow_ms),
    )
    scene.expect("poll-timeout", "pods' logs")


def long_handler_in_kafkajs(scene: Scene) -> None:
    scene.open("kafkajs", load=0.1)
    scene.start([])
    scene.wait(20, 30)
    scene.ask("send", 0, scene.random.randint(40, 50) * 1000)
    scene.wait(150, 160)
    scene.expect_in_logs("session-expired", "pods' logs", "all logs")


def frozen_pod(scene: Scene) -> None:
    scene.open("franz-go")
    scene.start(["kgo.SessionTimeout(10*time.Second),"])
    for pod in range(2):
        scene.wait(25, 35)
        scene.group.pods[pod].send_signal(signal.SIGSTOP)
        scene.wait(18, 25)
        scene.group.pods[pod].send_signal(signal.SIGCONT)
    scene.wait(15, 20)
    scene.expect_in_logs("session-expired", "pods' logs", "all logs")


def busy_through_rebalance(scene: Scene) -> None:
    scene.open("sarama")
    scene.start([])
    scene.wait(20, 30)
    scene.ask("send", 0, scene.random.randint(80, 110) * 1000)
    scene.wait(3, 6)
    scene.start([], range(9, 10))
    scene.wait(125, 130)
    scene.expect_in_logs("held-up", "broker log", "pods' logs")


def killed_in_deploy(scene: Scene) -> None:
    lines = ["kgo.SessionTimeout(10*time.Second),"]
    scene.open("franz-go")
    scene.start(lines)
    for pod in range(scene.pods):
        scene.wait(20, 30)
        scene.start(lines, range(pod + 10, pod + 11))
        scene.wait(5, 10)
        scene.group.kill(pod)
    scene.wait(20, 25)
    scene.expect_in_logs("killed-in-deploy", "broker log", "pods' logs")


def duplicate_instance(scene: Scene) -> None:
    scene.pods = 2
    scene.open("java")
    for pod in range(2):
        scene.start(["group.instance.id=same"], range(pod, pod + 1))
        scene.wait(25, 30)
    scene.expect_in_logs("duplicate-instance", "broker log", "pods' logs")


def frozen_broker(scene: Scene) -> None:
    """It stops the broker, so it runs after all the others."""
    scene.open("java")
    scene.start(SHORT_SESSION)
    scene.wait(20, 25)
    scene.lab.broker.send_signal(signal.SIGSTOP)
    scene.wait(15, 20)
    scene.lab.broker.send_signal(signal.SIGCONT)
    scene.wait(15, 20)
    scene.expect_in_logs("coordinator-trouble", "pods' logs", "all logs")


HEALTHY = [
    steady,
    quiet,
    bursty,
    rare_commits,
    retry_topic,
    transaction_markers,
    run_by_cron,
    dead_letter_queue,
    kip_848,
    assign_keeping_up,
    clean_deploy,
    catching_up,
]
TROUBLED = [
    overloaded,
    overloaded_for_long,
    overloaded_kip_848,
    slow_with_assign,
    too_few_partitions,
    hot_partition,
    stacked,
    slow_pod,
    shared_lock,
    costly_records,
    database_down,
    hung_on_quiet_topic,
    all_stopped,
    retention_bites,
    open_transaction,
    never_commits,
    rewound,
    skipped_to_latest,
    poison_record,
    crash_loop,
    evicted_on_every_batch,
    evicted_on_some_batches,
    long_handler_in_kafkajs,
    frozen_pod,
    busy_through_rebalance,
    killed_in_deploy,
    duplicate_instance,
]
