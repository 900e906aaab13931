"""Runs commands repeatedly, and prints their figures."""
import contextlib
import os
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

TIMED_OUT = (124, 137)  # timeout's exit statuses


@dataclass
class Run:
    seconds: float
    megabytes: float
    was_capped: bool


@contextlib.contextmanager
def fresh_environment():
    """No cache on disk helps, and no server is asked."""
    with tempfile.TemporaryDirectory() as home:
        kept = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "DEBUGINFOD_"))}
        yield {**kept, "HOME": home, "LC_ALL": "C.UTF-8", "TERM": "xterm-256color"}


def run_once(command, cap, standard_input):
    """GNU time reads the peak, because a child of Python starts with Python's own."""
    with fresh_environment() as environment, open(standard_input) as source:
        peak = Path(environment["HOME"]) / "peak"
        words = [str(word) for word in ("time", "-f", "%M", "-o", peak, "timeout", "-k", 5, cap, *command)]
        start = time.perf_counter()
        done = subprocess.run(words, env=environment, stdin=source, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
                              text=True, errors="replace")
        seconds = time.perf_counter() - start
        if done.returncode not in TIMED_OUT:
            done.check_returncode()
        return Run(seconds, int(peak.read_text().split()[-1]) / 1024, done.returncode in TIMED_OUT)


def repetitions(options):
    deadline = time.monotonic() + options.cap
    for _ in range(options.runs):
        yield
        if time.monotonic() > deadline:
            return


def spread(values, unit, decimals):
    return f"{statistics.median(values):.{decimals}f} {unit} [{min(values):.{decimals}f}, {max(values):.{decimals}f}]"


def print_row(name, *cells):
    print(f"  {name:48}{''.join(f'{cell:>30}' for cell in cells[:2])}{''.join(f'{cell:>11}' for cell in cells[2:])}")


def race(commands, options, standard_input=os.devnull):
    """Prints a row for each of the named commands, with its time as a multiple of the first one's."""
    print_row("", "wall time", "peak memory", "time ratio", "runs")
    first = None
    for name, command in commands.items():
        runs = [run_once(command, options.cap, standard_input) for _ in repetitions(options)]
        seconds = [run.seconds for run in runs]
        first = first or statistics.median(seconds)
        over = "> " if any(run.was_capped for run in runs) else ""
        print_row(name, over + spread(seconds, "s", 3), over + spread([run.megabytes for run in runs], "MB", 0),
                  f"{over}{statistics.median(seconds) / first:.1f}", len(runs))
