"""Finds the files of tests, runs one in a process of its own, and says how it went."""
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

HANG_SECONDS = 1200  # only ends a hang; no test is about time
COUNT_PYTHON_TESTS = Path(__file__).with_name("python_module.py")


@dataclass
class Outcome:
    suite: Path
    output: str = ""
    passed: int = 0
    failed: int = 0
    skipped: list = field(default_factory=list)
    seconds: float = 0

    def fail(self, reason):
        self.failed = max(self.failed, 1)
        self.output += f"\n{reason}\n"

    def headline(self):
        count = f"{self.passed}/{self.passed + self.failed}"
        return f"{'FAIL' if self.failed else 'ok':4} {count:>7} {self.seconds:6.1f} s  {self.suite}"


def find_suites(root):
    """The Python modules come first: they take longest, and short programs fill the end better."""
    modules = {*root.glob("tests/*/**/test_*.py"), *root.glob("tests/*/**/*_test.py")}
    programs = root.glob("tests/unit/**/*_test.c")
    return [path.relative_to(root) for path in sorted(modules) + sorted(programs)]


def environment_for(build, scratch):
    """Sanitizers report into files, since a test may expect a failure or never see the program's stderr."""
    environment = {"CALLGROVE": str(build / "callgrove"), **os.environ, "G_SLICE": "always-malloc"}
    environment["CMOCKA_MESSAGE_OUTPUT"] = "STDOUT"
    # The make that started us must not lend its jobs and variables to one that a test starts.
    for name in ("MAKEFLAGS", "MFLAGS", "MAKELEVEL"):
        environment.pop(name, None)
    for name in ("ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"):
        environment[name] = f"{os.environ.get(name, '')}:log_path={scratch}/sanitizer"
    environment["UBSAN_OPTIONS"] += ":print_stacktrace=1"
    return environment


def count_cmocka(outcome):
    def named(label):
        return re.findall(rf"\[ +{label} +\] (\S+)$", outcome.output, re.MULTILINE)

    outcome.passed = len(named("OK"))
    outcome.skipped = sorted(set(named("SKIPPED")))
    outcome.failed = len(named("RUN")) - outcome.passed - len(outcome.skipped)
    if "test(s) run." not in outcome.output:
        outcome.fail("It ended before its last test.")


def count_python(outcome, counts):
    if counts.exists():
        outcome.passed, outcome.failed, outcome.skipped = json.loads(counts.read_text())
    else:
        outcome.fail("It ended before its last test.")


def execute(command, log, **options):
    """What went wrong with the process, if anything. A file takes the output, because a stray grandchild would
    hold a pipe open."""
    try:
        with log.open("wb") as out:
            status = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=out, stderr=out,
                                    timeout=HANG_SECONDS, **options).returncode
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    return status and (f"Exit status {status}." if status > 0 else f"Ended by signal {-status}.")


def run_suite(root, build, suite):
    with tempfile.TemporaryDirectory(prefix="callgrove-run-") as folder:
        scratch = Path(folder)
        is_python = suite.suffix == ".py"
        name = suite.with_suffix("")
        command = ([sys.executable, COUNT_PYTHON_TESTS, ".".join(name.parts), scratch / "counts"] if is_python
                   else [build / name])
        start = time.monotonic()
        trouble = execute(command, scratch / "log", cwd=root, env=environment_for(build, scratch))
        outcome = Outcome(suite, (scratch / "log").read_text(errors="replace"), seconds=time.monotonic() - start)
        if is_python:
            count_python(outcome, scratch / "counts")
        else:
            count_cmocka(outcome)
        if trouble:
            outcome.fail(trouble)
        if not (outcome.passed or outcome.failed or outcome.skipped):
            outcome.fail("It holds no test.")
        for report in sorted(scratch.glob("sanitizer.*")):
            outcome.fail(report.read_text(errors="replace"))
        return outcome
