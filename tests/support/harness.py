"""What tests of the whole program share: a scratch folder, running callgrove, building and recording programs."""
import functools
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ROOT / "tests" / "programs"
CALLGROVE = str(Path(os.environ.get("CALLGROVE", ROOT / "build" / "callgrove")).resolve())
CFLAGS = ("-O2", "-g", "-fno-omit-frame-pointer", "-fno-optimize-sibling-calls")
HANG_SECONDS = 120  # only ends a hang; no test is about time


@functools.cache
def can_record():
    with tempfile.TemporaryDirectory() as folder:
        try:
            trial = ["perf", "record", "-q", "-N", "-e", "cpu-clock:u", "-o", f"{folder}/perf.data", "true"]
            return subprocess.run(trial, capture_output=True).returncode == 0
        except FileNotFoundError:
            return False


class ProgramTest(unittest.TestCase):
    """Each test has an empty folder, which is also its home."""

    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        unset = ("DEBUGINFOD_URLS", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "TMUX", "NO_COLOR", "VISUAL", "EDITOR")
        self.environment = {name: value for name, value in os.environ.items() if name not in unset}
        self.environment.setdefault("RUSTUP_HOME", os.path.expanduser("~/.rustup"))
        self.environment.update(HOME=str(self.folder), LC_ALL="C.UTF-8")

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def execute(self, *words, status=0, **options):
        """The finished process, whose output is bytes."""
        options = {"cwd": self.folder, "env": self.environment, "timeout": HANG_SECONDS, **options}
        done = subprocess.run([str(word) for word in words], capture_output=True, **options)
        self.assertEqual(done.returncode, status, done.stderr.decode(errors="replace")[-3000:])
        return done

    def output(self, *words, **options):
        return self.execute(CALLGROVE, *words, **options).stdout.decode()

    def failure(self, *words, status=1, **options):
        """The message of a run that must fail and print no data."""
        done = self.execute(CALLGROVE, *words, status=status, **options)
        self.assertEqual(done.stdout, b"")
        return done.stderr.decode()

    def ask(self, *words, **options):
        return json.loads(self.output(*words, "--json", **options))

    def notes(self, *words):
        return {note["kind"]: note["message"] for note in self.ask("info", *words)["notes"]}

    def stacks(self, *words, **options):
        lines = self.output("export", "--format", "folded", *words, **options).splitlines()
        return {stack: float(weight) for stack, _, weight in (line.rpartition(" ") for line in lines)}

    def build(self, source, *flags, compiler="gcc", output="program"):
        self.execute(compiler, *CFLAGS, *flags, PROGRAMS / source, "-o", output)
        return f"./{output}"

    def record(self, *command, unwind="fp", event="cpu-clock:u", options=("-N",), output="perf.data"):
        if not can_record():
            self.skipTest("perf cannot record here")
        options = ("--user-callchains", *options) if event.endswith(":u") else options
        self.execute("perf", "record", "-q", "--no-bpf-event", "-e", event, "-F", 2000, "--call-graph", unwind, *options,
                     "-o", output, "--", *command)
        return output
