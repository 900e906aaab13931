"""The programs that are compared, and asking them things."""
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

from tests.support.harness import CALLGROVE

PERF_MODES = ([], ["--no-inline", "--no-children"])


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


def perf_versions():
    """The first perf of each version on PATH, under its usual name or one like perf_6.12."""
    found = {}
    for folder in os.get_exec_path():
        for path in sorted(Path(folder).glob("perf*")):
            if re.fullmatch(r"perf([-_]?\d+\.\d+)?", path.name) and shutil.which(path):
                said = subprocess.run([path, "--version"], capture_output=True, text=True, errors="replace").stdout
                if version := re.match(r"perf version (\d+\.\d+)", said):
                    found.setdefault(version[1], path)
    return found


def perf_commands(interface, path, options):
    """By name, for each version and mode."""
    versions = perf_versions() if is_wanted("perf", options) else {}
    return {" ".join([f"perf {version} report", *flags]): [program, "report", interface, *flags, "-i", path]
            for version, program in versions.items() for flags in PERF_MODES}


def require_equal(what, ours, theirs, tolerance=0.0):
    if not ours or abs(ours - theirs) > tolerance * ours:
        raise Disagreement(f"{what}: {theirs:,}, where {ours:,} were expected")
