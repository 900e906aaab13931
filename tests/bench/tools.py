"""The programs that are compared, and asking them things."""
import json
import shutil
import subprocess

from tests.support.harness import CALLGROVE

PERF_MODES = {"perf report": [], "perf report --no-inline --no-children": ["--no-inline", "--no-children"]}


class Disagreement(Exception):
    """Two tools did not do the same work, so their times would say nothing."""


def output_of(*words, **options):
    return subprocess.run([str(word) for word in words], check=True, capture_output=True, text=True,
                          errors="replace", **options).stdout


def ask(*words):
    return json.loads(output_of(CALLGROVE, *words, "--json"))


def is_wanted(program, options):
    if program in options.without:
        return False
    if not shutil.which(program):
        print(f"({program} is not on PATH, and is left out.)")
        return False
    return True


def require_equal(what, ours, theirs, tolerance=0.0):
    if not ours or abs(ours - theirs) > tolerance * ours:
        raise Disagreement(f"{what}: {theirs:,}, where {ours:,} were expected")
