"""Usage: python3 -m tests.bench.gate [FOLDER]
Measures how often --fail-above fails an unchanged program, and how often it catches one function that does 30% more
work. Recordings that FOLDER already has are used again."""
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.harness import CALLGROVE, PROGRAMS

ROUNDS, RUNS, TRIALS = 100, 5, 100
WORK = {"old": 100, "same": 100, "slower": 130}


def record(folder):
    subprocess.run(["go", "build", "-o", folder / "orders", PROGRAMS / "orders.go"], check=True)
    for number in range(ROUNDS):
        for side, percent in WORK.items():
            subprocess.run(["perf", "record", "-q", "-N", "--no-bpf-event", "-e", "cpu-clock:u", "--user-callchains", "-F",
                            "4000", "-g", "-o", folder / f"{side}{number}", folder / "orders", str(percent)], check=True)


def judge(folder, limit, old, side, new, base="old"):
    """Whether the gate failed, and whether it named the function."""
    words = [*(f"{base}{number}" for number in old), "--vs", *(f"{side}{number}" for number in new)]
    done = subprocess.run([CALLGROVE, "diff", "--fail-above", str(limit), *words], cwd=folder, capture_output=True)
    assert done.returncode in (0, 3), done.stderr
    return done.returncode == 3, b"regression: main.rank " in done.stderr


def measure(folder):
    chance = random.Random(1)
    stretches = [range(first, first + RUNS) for first in range(ROUNDS - RUNS + 1)]
    plans = {"runs in turn": [(stretch, stretch) for stretch in stretches],
             "sides at different times": [chance.sample(stretches, 2) for _ in range(TRIALS)]}
    for plan, trials in plans.items():
        false_alarms = sum(judge(folder, 10, old, "same", new)[0] for old, new in trials)
        failed, named = map(sum, zip(*(judge(folder, 10, old, "slower", new) for old, new in trials)))
        on_speedups = sum(judge(folder, 10, old, "same", new, "slower")[0] for old, new in trials)
        print(f"{plan}, {len(trials)} trials: {false_alarms} false alarms; the slowdown failed {failed} "
              f"and was named in {named}; undoing it failed {on_speedups}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        chosen = Path(sys.argv[1] if sys.argv[1:] else scratch).resolve()
        if not (chosen / "orders").exists():
            record(chosen)
        measure(chosen)
