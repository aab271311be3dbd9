"""Days of real traffic, and the group that the autoscaling checks replay them on."""

import csv
import json
import statistics
import subprocess
from collections import defaultdict
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Day = list[tuple[datetime, float]]

BINARY = Path(__file__).resolve().parents[2] / "build" / "assignbench"
TARGET_S = 60
TODAY = {"lagThreshold": 1000, "minReplicaCount": 1}


def read_days(path: Path, peak: float) -> list[Day]:
    """Reads `time,value` rows into whole days, scaled so that the median day peaks at `peak`."""
    by_date = defaultdict(list)
    with path.open() as file:
        for time, value in list(csv.reader(file))[1:]:
            moment = datetime.fromisoformat(time)
            by_date[moment.date()].append((moment, float(value)))
    longest = max(len(day) for day in by_date.values())
    days = [day for day in by_date.values() if len(day) >= 0.9 * longest]
    scale = peak / statistics.median(max(value for _, value in day) for day in days)
    return [[(moment, value * scale) for moment, value in day] for day in days]


def write_series(path: Path, days: list[Day]) -> str:
    rows = [row for day in days for row in day]
    rows.append((days[-1][0][0] + timedelta(days=1), rows[-1][1]))
    path.write_text("time,orders\n" + "".join(f"{time},{rate:.2f}\n" for time, rate in rows))
    return path.name


def config(traffic: dict[str, str], scaler: Json | str, seeds: int) -> Json:
    return {
        "shapes": {
            name: {"topics": {"orders": 48}, "traffic": file} for name, file in traffic.items()
        },
        "consumers": 6,
        "throughput": 200,
        "assignors": "range",
        "events": "replay",
        "seeds": seeds,
        "settings": {"restart_s": 30, "scaler": scaler},
    }


def command(binary: Path, folder: Path, content: Json) -> list[str]:
    """Writes the config, and returns the command that runs it into `folder`/out on one core."""
    (folder / "config.yaml").write_text(json.dumps(content))
    flags = ["--no-charts", "--jobs", "1", "--output", str(folder / "out")]
    return [str(binary), "run", str(folder / "config.yaml"), *flags]


def run(binary: Path, folder: Path, content: Json) -> Path:
    done = subprocess.run(command(binary, folder, content), capture_output=True, text=True)
    if done.returncode != 0:
        raise OSError(done.stderr)
    return folder / "out"
