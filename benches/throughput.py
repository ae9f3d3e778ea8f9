#!/usr/bin/env python3
"""Measures `sim` on the release binary: actions a second, two threads over one, and peak memory.

usage: benches/throughput.py PACK FIGHT [FLAG...]
       benches/throughput.py --against BINARY "PACK FIGHT [FLAG...]"...
       benches/throughput.py --first-run COMMIT

The second form runs each fight in turns with another build, on one thread, and then compares `walk` and `serve` with
`sim`. Its budgets for fights are for a build of 0.1.0 (49f7268). With Showdown's moves a second in SHOWDOWN, it compares the
first fight with that too. The third form times the README's first command on fresh clones of HEAD and of COMMIT.
"""

import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BINARY = ROOT / "target" / "release" / "bosswright"
RUNS = 100_000
TRIES = 5
# A shared machine changes speed within seconds, so a ratio is the median of many short turns.
TURNS = 21
# By fight: the least that its speed over 0.1.0's may be, and the aim.
BUDGETS = {"twins": (0.85, 1), "malakor": (0.85, 1)}
OVER_SHOWDOWN = (250, 400)
OVER_SIM = (3, 1.5)
FIRST_RUN = (0.6, 0.4)
HEADING = "| Measure | Ratio | Budget | Aim | From |\n|---|---|---|---|---|"


def simulate(runs: int, threads: int) -> tuple[float, int, int]:
    """The seconds from launch to exit, the actions played and the peak memory in KiB."""
    command = [BINARY, "sim", *sys.argv[1:], "--json", "--runs", str(runs), "--threads", str(threads)]
    began = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.PIPE)
    assert child.stdout is not None
    report = json.load(child.stdout)
    _, _, usage = os.wait4(child.pid, 0)
    return time.perf_counter() - began, report["actions"], usage.ru_maxrss


def timed(command: list, stdin=None) -> tuple[float, str]:
    """The CPU seconds that a command takes, and what it prints."""
    child = subprocess.Popen(command, stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    printed = child.stdout.read()
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"failed: {shlex.join(map(str, command))}")
    return usage.ru_utime + usage.ru_stime, printed


def batch(binary, fight: list[str], runs: int) -> tuple[float, int]:
    """The CPU seconds and the actions of one batch."""
    seconds, printed = timed([binary, "sim", *fight, "--json", "--runs", str(runs), "--threads", "1"])
    return seconds, json.loads(printed)["actions"]


def rate(binary, fight: list[str], runs: int) -> float:
    """Actions a CPU second. A batch of one run is taken off, and the loading with it."""
    (seconds, actions), (loading, first) = batch(binary, fight, runs), batch(binary, fight, 1)
    return (actions - first) / (seconds - loading)


def row(measure: str, ratio: float, limits, detail: str) -> None:
    """One line of the table. The aim lies beyond the budget, which tells whether more or less is better."""
    met = [ratio >= limit if limits[1] > limits[0] else ratio <= limit for limit in limits]
    cells = [f"{limit}, {'met' if is_met else 'missed'}" for limit, is_met in zip(limits, met)] or ["", ""]
    print(f"| {measure} | {ratio:.2f} | {' | '.join(cells)} | {detail} |", flush=True)


def walk_and_sim() -> tuple[float, float]:
    # At the top level the party stays as it is, so both play the same kind of fight. Loading is taken off each.
    walk = [BINARY, "walk", "ember", "foundry", "--level", "99", "--steps"]
    (walked, printed), (loading, _) = timed([*walk, "3000000"]), timed([*walk, "1"])
    met = [line.rsplit(" x", 1) for line in printed.splitlines() if line.startswith("  Met: ")]
    keys = {"  Met: Cinder Imps": "imps", "  Met: Slag Hounds": "hounds"}
    fights = sum(int(count) for _, count in met)
    runs = [(keys[name], 5 * int(count)) for name, count in met]
    simulated = sum(batch(BINARY, ["ember", key, "--level", "99"], count)[0] - loading for key, count in runs) / 5
    return (walked - loading) / fights * 1e6, simulated / fights * 1e6


def serve_and_sim(fights: int, quiet: bool) -> tuple[float, float]:
    def served(count: int) -> float:
        with tempfile.TemporaryFile("w+") as requests:
            for seed in range(count):
                print(json.dumps({"op": "start", "fight": "kiln_tyrant", "seed": seed, "quiet": quiet}), file=requests)
                print(json.dumps({"op": "play"}), file=requests)
            requests.seek(0)
            seconds, printed = timed([BINARY, "serve", "ember"], requests)
        if '"ok":false' in printed:
            sys.exit("`serve` refused a request")
        return seconds

    loading, runs = served(1), 5000
    simulated = batch(BINARY, ["ember", "kiln_tyrant"], runs)[0]
    return (served(fights) - loading) / fights * 1e6, (simulated - loading) / runs * 1e6


def compare(other: str, fights: list[str]) -> None:
    print(HEADING)
    for fight in fights:
        words = shlex.split(fight)
        # Enough runs for a second.
        runs = 200
        while (seconds := batch(BINARY, words, runs)[0]) < 0.5:
            runs *= 4
        runs = int(runs / seconds)
        rates = [[rate(binary, words, runs) for binary in (BINARY, other)] for _ in range(TURNS)]
        ours, ratio = statistics.median(a for a, _ in rates), statistics.median(a / b for a, b in rates)
        row(f"{words[1]} over the other build", ratio, BUDGETS.get(words[1], ()), f"{ours:,.0f} actions a CPU second")
        if fight == fights[0] and "SHOWDOWN" in os.environ:
            moves = float(os.environ["SHOWDOWN"])
            row(f"{words[1]} over Showdown", ours / moves, OVER_SHOWDOWN, f"{moves:,.0f} moves a second")

    for name, limits, measure in [
        ("walk", OVER_SIM, walk_and_sim),
        ("a quiet serve", OVER_SIM, lambda: serve_and_sim(2500, True)),
        ("serve with its events", (), lambda: serve_and_sim(250, False)),
    ]:
        turns = [measure() for _ in range(TURNS)]
        hosted, simulated = (statistics.median(column) for column in zip(*turns))
        ratio = statistics.median(a / b for a, b in turns)
        row(f"a fight in {name} over sim", ratio, limits, f"{hosted:.1f} µs and {simulated:.1f} µs")


def first_run(commit: str) -> float:
    """The seconds that the README's first command takes on a fresh clone. Downloads are left out."""
    with tempfile.TemporaryDirectory() as clone:
        for command in [["git", "clone", "--quiet", ROOT, "."], ["git", "checkout", "--quiet", commit], ["cargo", "fetch", "--quiet"]]:
            subprocess.run(command, cwd=clone, check=True)
        line = Path(clone, "README.md").read_text().split("```sh\n")[1].splitlines()[0]
        fresh = {**os.environ, "CARGO_TARGET_DIR": "target", "RUSTC_WRAPPER": ""}
        began = time.perf_counter()
        subprocess.run(shlex.split(line, comments=True), cwd=clone, env=fresh, check=True, capture_output=True)
        return time.perf_counter() - began


def compare_first_runs(commit: str) -> None:
    ours, theirs = first_run("HEAD"), first_run(commit)
    print(HEADING)
    row(f"the README's first command over {commit}", ours / theirs, FIRST_RUN, f"{ours:.0f} s and {theirs:.0f} s")


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    if sys.argv[1] == "--against":
        return compare(sys.argv[2], sys.argv[3:])
    if sys.argv[1] == "--first-run":
        return compare_first_runs(sys.argv[2])
    tries = [(simulate(RUNS, 1), simulate(RUNS, 2)) for _ in range(TRIES)]
    (one, actions, _), (two, _, small) = (min(column) for column in zip(*tries))
    _, _, large = simulate(10 * RUNS, 2)
    print(f"one thread: {one:.2f} s for {RUNS} runs, {actions / one:,.0f} actions a second")
    print(f"two threads: {two:.2f} s, {one / two:.2f} times as fast")
    print(f"peak memory: {small / 1024:.1f} MiB, and {large / 1024:.1f} MiB ({large / small:.2f} times) for ten times the runs")


if __name__ == "__main__":
    main()
