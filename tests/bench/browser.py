"""In a terminal: the wait for the first rows, and for each key once the file has loaded."""
import contextlib
import re
from collections import defaultdict

from tests.bench.reports import check_totals
from tests.bench.terminal import Terminal
from tests.bench.timing import fresh_environment, print_row, repetitions, spread
from tests.bench.tools import CALLGROVE, ask, perf_commands

DOWN, UP = b"\x1bOB", b"\x1bOA"
MOVE_AND_FOLD = [("move", DOWN), ("move", DOWN), ("move", UP), ("move", UP), ("open", b"+"), ("close", b"+")]
OUR_KEYS = [*MOVE_AND_FOLD, ("inline frames of a row", b"i"), ("source pane", b"s"), (None, b"s"),
            ("top-down view", b"2"), ("bottom-up view", b"3"), ("flame view", b"4"), (None, b"2"),
            ("search", b"/alloc\r"), ("focus", b"f"), ("inline frames everywhere", b"I"), ("quit", b"q")]
# A screen that stays the same for this long is taken to be finished.
LOADED_SECONDS, DRAWN_SECONDS = 2, 0.5


def pattern_of_rows(path):
    """Matches the name of a hot function, which no header or progress bar holds."""
    names = [row["symbol"] or "" for row in ask("report", path)["rows"][:200]]
    return re.compile(b"|".join(re.escape(name[:20].encode()) for name in names if len(name) >= 10) or b"(?!)")


def visit(command, keys, rows, options, waits):
    """Adds to the named lists of waits; returns whether rows came in time."""
    with fresh_environment() as environment, contextlib.closing(Terminal(command, environment)) as terminal:
        seconds = terminal.seconds_until(rows, options.cap)
        if seconds is None:
            return False
        waits["first rows"].append((seconds, seconds))
        terminal.press(b"", LOADED_SECONDS, options.cap)
        for name, key in keys:
            drawn = terminal.press(key, DRAWN_SECONDS, options.cap)
            if name:
                waits[name] += [drawn] if drawn else []
        return True


def print_visits(name, command, keys, rows, options):
    waits = defaultdict(list)
    capped = sum(not visit(command, keys, rows, options, waits) for _ in repetitions(options))
    print_row(name, "drawing begins", "drawing ends", "count")
    if capped:
        print(f"    no rows within {options.cap:g} s in {capped} run(s)")
    for action, pairs in waits.items():
        cells = [spread([seconds * 1000 for seconds in each], "ms", 1) for each in zip(*pairs)] or ["nothing drawn", ""]
        print_row(f"  {action}", cells[0], "" if action == "first rows" else cells[1], len(pairs))


def run(workloads, options):
    for kind, path in workloads.recordings():
        print(f"\nBrowser, {kind}: {path.name}, {check_totals(path):,} samples")
        rows = pattern_of_rows(path)
        print_visits("callgrove", [CALLGROVE, path], OUR_KEYS, rows, options)
        for name, command in perf_commands("--tui", path, options).items():
            print_visits(name, command, MOVE_AND_FOLD, rows, options)
