"""Real consumers of every client, as processes on a loopback broker.

Each consumer in this folder reads the topic that has its group's name, prints "read PARTITION" for a
record, sleeps for the milliseconds that the record holds, and closes on SIGTERM. Some also print
"gain PARTITION" and "lose PARTITION". Lines of code are pasted at its PASTE mark, and properties come
in the environment.
"""

import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
BENCH = HERE.parent
BINARY = Path(os.environ.get("ASSIGNBENCH", BENCH.parent / "build" / "assignbench"))
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "assignbench"
SOURCES = {
    "java": "Consumer.java",
    "librdkafka": "librdkafka.c",
    "sarama": "sarama.go",
    "franz-go": "franz-go.go",
    "kafka-go": "kafka-go.go",
    "kafka-python": "kafka-python.py",
    "aiokafka": "aiokafka-consumer.py",
    "kafkajs": "kafkajs.js",
}
PROPERTY = re.compile(r"[a-z.]+=")
NUMBERS = itertools.count()


def newest(client: str, pattern: str) -> Path:
    """Finds what the client's adapter has fetched."""
    subprocess.run([BENCH / client / "serve"], stdin=subprocess.DEVNULL, check=True)
    return max((CACHE / client).glob(pattern), key=lambda path: path.stat().st_mtime)


class Lab:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.lock = threading.Lock()
        self.building = threading.Lock()
        self.built: dict[tuple[str, str], tuple[list[str], dict[str, str]]] = {}
        self.broker = subprocess.Popen(
            [BENCH / "kafka" / "lab", folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=(folder / "broker.log").open("w"),
            text=True,
        )
        assert self.broker.stdout
        self.class_path = self.broker.stdout.readline().strip()
        self.address = self.broker.stdout.readline().strip()
        if not self.address:
            raise OSError((folder / "broker.log").read_text())
        self.ask("describe", "none")  # Some clients give up on a coordinator that is still loading.

    def ask(self, *words: object) -> str:
        assert self.broker.stdin and self.broker.stdout
        with self.lock:
            print(*words, file=self.broker.stdin, flush=True)
            return self.broker.stdout.readline().strip()

    def close(self) -> None:
        self.broker.communicate()

    def compile(self, client: str, source: Path) -> tuple[list[str], dict[str, str]]:
        folder, program = source.parent, str(source.parent / "consumer")
        if client == "java":
            subprocess.run(["javac", "-proc:none", "-cp", self.class_path, source], check=True)
            flags = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xmx128m"]
            return ["java", *flags, "-cp", f"{folder}:{self.class_path}", "Consumer"], {}
        if client == "librdkafka":
            archive = newest(client, "*/librdkafka/src/librdkafka.a")
            libraries = [str(archive), "-lpthread", "-ldl", "-lm"]
            subprocess.run(
                ["cc", "-I", archive.parent, source, *libraries, "-o", program], check=True
            )
            return [program], {}
        if source.suffix == ".go":
            for name in ("go.mod", "go.sum"):
                shutil.copy(BENCH / client / name, folder)
            subprocess.run(
                ["go", "build", "-buildvcs=false", "-o", program], cwd=folder, check=True
            )
            return [program], {}
        if client == "kafkajs":
            return ["node", str(source)], {"NODE_PATH": str(newest(client, "[0-9]*/node_modules"))}
        return [sys.executable, str(source)], {"PYTHONPATH": str(newest(client, "[0-9]*"))}

    def build(self, client: str, lines: list[str]) -> tuple[list[str], dict[str, str]]:
        """Returns the command and the environment of a consumer with exactly those lines."""
        code = "\n".join(line for line in lines if not PROPERTY.match(line) or line.endswith(","))
        properties = "\n".join(line for line in lines if line not in code.splitlines())
        with self.building:
            if (client, code) not in self.built:
                source = self.folder / f"build-{next(NUMBERS)}" / SOURCES[client]
                source.parent.mkdir()
                text = (HERE / source.name).read_text()
                source.write_text(re.sub(r"(//|#) PASTE", lambda _: code, text))
                self.built[client, code] = self.compile(client, source)
        command, environment = self.built[client, code]
        return command, environment | {"PROPERTIES": properties}

    def run_tool(self, config: dict[str, Any]) -> Path:
        folder = self.folder / f"run-{next(NUMBERS)}"
        folder.mkdir()
        (folder / "config.yaml").write_text(json.dumps(config))
        config_path, out = str(folder / "config.yaml"), str(folder / "out")
        command = [str(BINARY), "run", config_path, "--no-charts", "-o", out]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise OSError(done.stderr)
        return folder / "out"


class Group:
    """Pods with a topic of their own. `seen` has each (time, pod, what, partition)."""

    def __init__(
        self, lab: Lab, client: str, partitions: int, name: str = "", topic_settings: str = ""
    ) -> None:
        self.lab = lab
        self.client = client
        self.partitions = partitions
        self.name = f"{name or client}-{next(NUMBERS)}"
        self.pods: dict[int, subprocess.Popen[str]] = {}
        self.seen: list[tuple[float, int, str, int]] = []
        lab.ask("create", self.name, partitions, *topic_settings.split())

    def listen(self, pod: int, process: subprocess.Popen[str], log: Path) -> None:
        assert process.stdout
        for line in process.stdout:
            if match := re.fullmatch(r"(read|gain|lose) (\d+)\n", line):
                self.seen.append((time.monotonic(), pod, match[1], int(match[2])))
            else:
                with log.open("a") as file:
                    file.write(line)
        self.seen.append((time.monotonic(), pod, "exit", 0))

    def start(self, pod: int, lines: list[str], **habits: str) -> None:
        command, environment = self.lab.build(self.client, lines)
        names = {"BROKER": self.lab.address, "GROUP": self.name, "HOSTNAME": f"pod-{pod}"}
        log = self.lab.folder / f"{self.name}-pod-{pod}.log"
        with log.open("a") as file:
            process = subprocess.Popen(
                command,
                env=os.environ | environment | names | habits,
                stdout=subprocess.PIPE,
                stderr=file,
                text=True,
            )
        self.pods[pod] = process
        threading.Thread(target=self.listen, args=(pod, process, log), daemon=True).start()

    def stop(self, pod: int) -> None:
        self.pods[pod].terminate()
        self.pods[pod].wait(60)
        del self.pods[pod]

    def kill(self, pod: int) -> None:
        process = self.pods.pop(pod)
        process.kill()
        process.wait()

    def close(self) -> None:
        for pod in list(self.pods):
            self.kill(pod)
        self.lab.ask("stop", self.name)

    def readers(self, since: float) -> dict[int, int]:
        """The latest pod to have read each partition since then."""
        return {part: pod for at, pod, what, part in self.seen if at > since and what == "read"}

    def wait(self, what: str, is_done: Callable[[], bool], seconds: float = 60) -> float:
        """Returns how long it took."""
        began = time.monotonic()
        while not is_done():
            for pod, process in self.pods.items():
                if process.poll() is not None:
                    words = (self.lab.folder / f"{self.name}-pod-{pod}.log").read_text()[-400:]
                    raise AssertionError(f"a pod died while waiting until {what}: {words}")
            if time.monotonic() > began + seconds:
                raise AssertionError(f"after {seconds} s, still waiting until {what}")
            time.sleep(0.1)
        return time.monotonic() - began

    def settle(self, seconds: float = 60) -> float:
        """Waits until every partition is being read, and every pod is reading."""
        began = time.monotonic()

        def is_settled() -> bool:
            readers = self.readers(max(began, time.monotonic() - 2))
            return len(readers) == self.partitions and set(readers.values()) == set(self.pods)

        return self.wait("all pods read all partitions", is_settled, seconds)
