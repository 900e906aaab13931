"""Records real programs, once: the files stay in a folder for later runs."""
import os
import shlex
import sys
from pathlib import Path

from tests.bench.tools import output_of

CHORES = Path(__file__).with_name("chores.py")


class Workloads:
    def __init__(self, options):
        self.options = options
        self.folder = options.folder.resolve() / ("quick" if options.quick else "full")
        self.folder.mkdir(parents=True, exist_ok=True)

    def kept(self, name, make):
        """`make` writes the file under another name, so that an interrupted one is never reused."""
        path = self.folder / name
        if not path.exists():
            print(f"making {path}", file=sys.stderr)
            unfinished = self.folder / f"unfinished-{name}"
            make(unfinished)
            unfinished.rename(path)
        return path

    def record(self, path, unwind, hertz, *command, **options):
        output_of("perf", "record", "-q", "-N", "-e", "cpu-clock", "-F", hertz, "--call-graph", unwind, "-o", path,
                  "--", *command, **options)

    def go_compiler(self):
        """Built anew, because distributions strip theirs."""
        return self.kept("compile", lambda path: output_of("go", "build", "-o", path, "cmd/compile"))

    def record_go_build(self, path):
        """Many short processes with deep and varied stacks."""
        swap = f'[ "${{1##*/}}" = compile ] && shift && exec {shlex.quote(str(self.go_compiler()))} "$@"\nexec "$@"\n'
        script = self.kept("swap-compiler", lambda path: path.write_text(swap))
        package, hertz = ("strings", 5000) if self.options.quick else ("net/http", 20000)
        self.record(path, "fp", hertz, "go", "build", "-a", "-toolexec", f"sh '{script}'", package,
                    env={**os.environ, "CGO_ENABLED": "0"})

    def record_python(self, path):
        """The distribution's CPython is built with LTO; its inline frames are in the package python3-dbg."""
        self.record(path, "dwarf", 5000, "/usr/bin/python3", CHORES, 0.3 if self.options.quick else 10)

    def frame_pointers(self):
        return self.options.fp or self.kept("go-build.data", self.record_go_build)

    def recordings(self):
        yield "frame pointers", self.frame_pointers()
        yield "DWARF", self.options.dwarf or self.kept("python.data", self.record_python)
