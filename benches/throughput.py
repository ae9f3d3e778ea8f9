#!/usr/bin/env python3
"""Measures `sim` on the release binary: actions a second, two threads over one, and peak memory.

usage: benches/throughput.py PACK FIGHT [FLAG...]
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

BINARY = Path(__file__).resolve().parent.parent / "target" / "release" / "bosswright"
RUNS = 100_000
TRIES = 5


def simulate(runs: int, threads: int) -> tuple[float, int, int]:
    """The seconds from launch to exit, the actions played and the peak memory in KiB."""
    command = [BINARY, "sim", *sys.argv[1:], "--json", "--runs", str(runs), "--threads", str(threads)]
    began = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.PIPE)
    assert child.stdout is not None
    report = json.load(child.stdout)
    _, _, usage = os.wait4(child.pid, 0)
    return time.perf_counter() - began, report["actions"], usage.ru_maxrss


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    tries = [(simulate(RUNS, 1), simulate(RUNS, 2)) for _ in range(TRIES)]
    (one, actions, _), (two, _, small) = (min(column) for column in zip(*tries))
    _, _, large = simulate(10 * RUNS, 2)
    print(f"one thread: {one:.2f} s for {RUNS} runs, {actions / one:,.0f} actions a second")
    print(f"two threads: {two:.2f} s, {one / two:.2f} times as fast")
    print(f"peak memory: {small / 1024:.1f} MiB, and {large / 1024:.1f} MiB ({large / small:.2f} times) for ten times the runs")


if __name__ == "__main__":
    main()
