#!/usr/bin/env python3
"""Measures the JRPG game on the release binary: its speed beside another build, and what a large game's data costs.

usage: benches/jrpg.py OTHER_BINARY [PACK FIGHT]

The budgets for speed are for a build of 0.1.0 (49f7268), whose JRPG is written in Lua. PACK and FIGHT name a further
fight to compare, such as one with many callbacks.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BINARY = ROOT / "target" / "release" / "bosswright"
STARTER = ROOT / "templates" / "jrpg"
TURNS = 5
# By file: how many unused entries a large game has, and what each says.
UNUSED = {
    "skills": (500, 'magic = true\nmp = 5\nelement = "ice"\ndamage = { base = 60, user = { mat = 2 }, target = { mdf = -1 } }'),
    "monsters": (400, "hp = 90\natk = 9\ndef = 9\nmdf = 9\nagi = 9\nrates = { ice = 2 }\nexp = 9\ngold = 9\ndrops = { potion = 9 }"),
    "items": (300, "heal = 80"),
    "gear": (200, 'slot = "body"\nstats = { def = 3 }'),
}


def run(command: list[str | Path]) -> tuple[float, int, bytes]:
    """The CPU seconds, the peak memory in KiB and the output of a command."""
    child = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    assert child.stdout is not None
    printed = child.stdout.read()
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"failed: {command}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss, printed


def batch(binary: str | Path, pack: str | Path, fight: str, runs: int) -> tuple[float, int]:
    """The CPU seconds and the actions of one batch."""
    seconds, _, printed = run([binary, "sim", pack, fight, "--json", "--runs", str(runs), "--threads", "1"])
    return seconds, json.loads(printed)["actions"]


def rate(binary: str | Path, pack: str | Path, fight: str) -> float:
    """Actions a CPU second, over about a second. A batch of one run is taken off, and the loading with it."""
    loading, first_actions = batch(binary, pack, fight, 1)
    runs = 100
    while True:
        seconds, actions = batch(binary, pack, fight, runs)
        if seconds - loading > 0.7:
            return (actions - first_actions) / (seconds - loading)
        runs *= 3


def ratio(ours: tuple[str | Path, str | Path], theirs: tuple[str | Path, str | Path], fight: str) -> tuple[float, float]:
    """The median of our rate over theirs, and of our rate. Each side is a binary and a pack."""
    turns = [(rate(*ours, fight), rate(*theirs, fight)) for _ in range(TURNS)]
    return statistics.median(a / b for a, b in turns), statistics.median(a for a, _ in turns)


def large_game(folder: Path, times: int) -> Path:
    """The starter with `times` times the unused entries."""
    pack = Path(shutil.copytree(STARTER, folder / f"times-{times}"))
    for section, (count, body) in UNUSED.items():
        with open(pack / "data" / f"{section}.toml", "a") as file:
            numbers = range(count * times)
            file.writelines(f'\n[{section}_{number}]\nname = "Entry {number}"\n{body}\n' for number in numbers)
    return pack


def main() -> None:
    if len(sys.argv) not in (2, 4):
        sys.exit(__doc__)
    other = sys.argv[1]
    fights = [(str(STARTER), "lair", "10", "25")]
    if len(sys.argv) == 4:
        fights.append((sys.argv[2], sys.argv[3], "5", "20"))
    print("| Measure | Figure | Budget | Aim |\n|---|---|---|---|")
    for pack, fight, budget, aim in fights:
        times, ours = ratio((BINARY, pack), (other, pack), fight)
        print(f"| `{fight}` over the other build | {times:.1f} ({ours:,.0f} actions a CPU second) | {budget} | {aim} |", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        large = large_game(Path(folder), 1)
        for fight in ["slime", "lair"]:
            cost, _ = ratio((BINARY, STARTER), (BINARY, large), fight)
            print(f"| The cost of `{fight}` with 1,400 unused entries, over without | {cost:.2f} | 1.2 | 1 |", flush=True)
        huge = large_game(Path(folder), 10)
        began = time.perf_counter()
        _, memory, _ = run([BINARY, "fight", huge, "lair"])
        print(f"| Loading 14,000 entries and playing `lair` | {time.perf_counter() - began:.2f} s, {memory / 1024:.0f} MiB | 5 s, 300 MB | 1 s |")


if __name__ == "__main__":
    main()
