#!/usr/bin/env python3
"""Measures `sim` on the release binary: actions a second, two threads over one, and peak memory.

usage: benches/throughput.py PACK FIGHT [FLAG...]
       benches/throughput.py --against BINARY "PACK FIGHT [FLAG...]"...

The second form runs each fight in turns with another build, on one thread, and then compares `walk` with `sim`.
"""

import json
import os
import shlex
import statistics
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


def timed(command: list) -> tuple[float, str]:
    """The CPU seconds that a command takes, and what it prints."""
    child = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    printed = child.stdout.read()
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"failed: {shlex.join(map(str, command))}")
    return usage.ru_utime + usage.ru_stime, printed


def batch(binary, fight: list[str], runs: int) -> tuple[float, int]:
    """The CPU seconds and the actions of one batch."""
    seconds, printed = timed([binary, "sim", *fight, "--json", "--runs", str(runs), "--threads", "1"])
    return seconds, json.loads(printed)["actions"]


def compare(other: str, fights: list[str]) -> None:
    for fight in fights:
        words = shlex.split(fight)
        # Enough runs for a few seconds, so that loading does not count for much.
        runs = 200
        while (seconds := batch(BINARY, words, runs)[0]) < 0.5:
            runs *= 4
        runs = int(runs * 2 / seconds)
        turns = [[batch(binary, words, runs) for binary in (BINARY, other)] for _ in range(TRIES)]
        rates = [[actions / seconds for seconds, actions in turn] for turn in turns]
        ours, ratio = statistics.median(a for a, _ in rates), statistics.median(a / b for a, b in rates)
        print(f"{fight}: {ours:,.0f} actions a CPU second, {ratio:.2f} times the other build")

    def walk_and_sim() -> tuple[float, float]:
        # At the top level the party stays as it is, so both play the same kind of fight. Loading is taken off each.
        walk = [BINARY, "walk", "ember", "foundry", "--level", "99", "--steps"]
        (walked, printed), (loading, _) = timed([*walk, "1000000"]), timed([*walk, "1"])
        met = [line.rsplit(" x", 1) for line in printed.splitlines() if line.startswith("  Met: ")]
        keys = {"  Met: Cinder Imps": "imps", "  Met: Slag Hounds": "hounds"}
        fights = sum(int(count) for _, count in met)
        runs = [(keys[name], 20 * int(count)) for name, count in met]
        simulated = sum(batch(BINARY, ["ember", key, "--level", "99"], count)[0] - loading for key, count in runs) / 20
        return (walked - loading) / fights * 1e6, simulated / fights * 1e6

    walked, simulated = (statistics.median(column) for column in zip(*(walk_and_sim() for _ in range(TRIES))))
    print(f"a fight in walk: {walked:.0f} µs, against {simulated:.0f} µs in sim, {walked / simulated:.1f} times")


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    if sys.argv[1] == "--against":
        return compare(sys.argv[2], sys.argv[3:])
    tries = [(simulate(RUNS, 1), simulate(RUNS, 2)) for _ in range(TRIES)]
    (one, actions, _), (two, _, small) = (min(column) for column in zip(*tries))
    _, _, large = simulate(10 * RUNS, 2)
    print(f"one thread: {one:.2f} s for {RUNS} runs, {actions / one:,.0f} actions a second")
    print(f"two threads: {two:.2f} s, {one / two:.2f} times as fast")
    print(f"peak memory: {small / 1024:.1f} MiB, and {large / 1024:.1f} MiB ({large / small:.2f} times) for ten times the runs")


if __name__ == "__main__":
    main()
