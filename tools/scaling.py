#!/usr/bin/env python3
"""Times `abide check` on each shape of shapes.py at two sizes, one ten times the other."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from shapes import SHAPES


@dataclass
class Cost:
    seconds: float
    processor_seconds: float
    megabytes: float
    unknown: int

    def __str__(self) -> str:
        times = f"{self.seconds:6.2f} s {self.processor_seconds:6.2f} s CPU"
        return f"{times} {self.megabytes:4.0f} MB {self.unknown:3} unknown"


def measure(program: str, folder: Path) -> Cost:
    rules, report = next(folder.glob("*.rules"), "gdpr"), folder / "report.json"
    started = time.perf_counter()
    child = subprocess.Popen([program, "check", folder, "--rules", rules, "--format", "json", "-o", report])
    usage = os.wait4(child.pid, 0)[2]
    seconds = time.perf_counter() - started
    verdicts = [result["verdict"] for model in json.loads(report.read_text())["models"] for result in model["results"]]
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, verdicts.count("unknown"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", default=list(SHAPES))
    parser.add_argument("--program", default="target/release/abide")
    parser.add_argument("--keep", type=Path, help="a folder to leave the models in")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.shapes:
            (write, small), costs = SHAPES[name], []
            for size in (small, 10 * small):
                folder = (options.keep or Path(scratch)) / f"{name.replace(' ', '-')}-{size}"
                folder.mkdir(parents=True, exist_ok=True)
                write(folder, size)
                costs.append(measure(options.program, folder))
            growth = costs[1].seconds / costs[0].seconds
            print(f"{small:3} {name:25} {costs[0]} | {costs[1]} | {growth:.0f}x", flush=True)


if __name__ == "__main__":
    main()
