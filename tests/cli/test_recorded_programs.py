"""Programs whose true stacks are known, built and recorded for real."""
import os
import re
import shutil
import subprocess

from tests.support.harness import CALLGROVE, ProgramTest, can_record


class RecordedProgramsTest(ProgramTest):
    def assert_share(self, pattern, *words, least=0.7):
        stacks = self.stacks(*words)
        matched = sum(weight for stack, weight in stacks.items() if re.search(f"(^|;){pattern}(;|$)", stack))
        self.assertGreater(matched / sum(stacks.values()), least, max(stacks, key=stacks.get))

    def test_lines_add_up_to_the_row_and_instructions_to_the_line(self):
        for compiler in filter(shutil.which, ("gcc", "clang")):
            for level in ("-O0", "-O2"):
                self.record(self.build("loom/loom.c", level, compiler=compiler), unwind="dwarf")
                self.assert_share("main;work;weave;row;pick", "--inline")
                rows = {row["symbol"]: row for row in self.ask("report", "--inline")["rows"]}
                for name in ("weave", "pick"):
                    page = self.ask("annotate", name, "--asm")
                    for field in ("self_weight", "total_weight"):
                        self.assertEqual(sum(line[field] for line in page["lines"]), rows[name][field])
                    for line in page["lines"]:
                        self.assertEqual(line["total_weight"], sum(
                            each["total_weight"] for each in page["instructions"] if each["line"] == line["line"]))

    def test_call_sites(self):
        self.record(self.build("loom/calls.c"), unwind="dwarf")
        for chain in ("twice;spin", "twice;relay;spin", "main;last_call;leave"):
            self.assert_share(chain, "--inline", least=0.1)

    def test_processes(self):
        for yarn in ("wool", "silk"):
            self.build("loom/plugin.c", "-shared", "-fPIC", f"-DYARN={yarn}", output=f"{yarn}.so")
        program = self.build("loom/processes.c")
        for act, chain in (("forked", "main;forked;spin"), ("signalled", "main;signalled;.*;handler"),
                           ("plugins", "plug_in;silk"), ("vdso", "main;vdso"), ("threads", "named_thread;spin"),
                           ("deep", r"\[truncated\];sink_deeper")):
            self.record(program, act, unwind="dwarf")
            self.assert_share(chain, least=0.2)
        self.assertIn("truncated-stacks", self.notes())

    def test_overloads(self):
        self.record(self.build("loom/overloads.cpp", compiler="g++"), unwind="dwarf")
        self.assert_share(r"mill::finish;mill::dye\(int\)", least=0.2)

    def test_notes(self):
        for flag, kind in (("-O0", "unoptimized"), ("-g0", "no-debug-info")):
            self.record(self.build("loom/loom.c", flag))
            self.assertIn(kind, self.notes())
        self.build("loom/loom.c")
        self.assertIn("build-id-mismatch", self.notes())
        (self.folder / "program").unlink()
        self.assertIn("missing-binary", self.notes())

    def test_comparison_across_a_rebuild(self):
        self.record(self.build("loom/loom.c"), options=(), output="old.data")
        self.record(self.build("loom/loom.c", "-Dweave=knit"), options=())
        rows = {row["symbol"]: (row["base_total_weight"] > 0, row["total_weight"] > 0)
                for row in self.ask("diff", "old.data", "perf.data")["rows"]}
        self.assertEqual([rows["work"], rows["weave"], rows["knit"]], [(True, True), (True, False), (False, True)])

    def test_record_passes_the_command_through_and_keeps_the_old_file(self):
        old = (self.folder / self.record(self.build("loom/loom.c"))).read_bytes()
        text = self.output("record", "--", "sh", "-c", 'cat; echo "$@"; ./program', "sh", "-o", "a b", input=b"in\n")
        self.assertRegex(text, r"(?s)^in\n-o a b\n.*weave")
        self.assertEqual((self.folder / "perf.data.old").read_bytes(), old)
        self.assertIn("linux-perf", self.failure("record", "./program", env={**self.environment, "PATH": "/none"}))

    def test_a_user_without_privileges_gets_stacks(self):
        if not can_record():
            self.skipTest("perf cannot record here")
        unprivileged = ("setpriv", "--bounding-set=-all", "--inh-caps=-all") if os.geteuid() == 0 else ()
        trial = [*unprivileged, "perf", "record", "-q", "-N", "-e", "cpu-clock:u", "-o", "trial.data", "true"]
        if subprocess.run(trial, cwd=self.folder, capture_output=True).returncode:
            self.skipTest("recording needs privileges here")
        self.execute(*unprivileged, CALLGROVE, "record", "--", self.build("busy_loop.c"))
        self.assertTrue(any(stack.endswith("main;cook") for stack in self.stacks()))
