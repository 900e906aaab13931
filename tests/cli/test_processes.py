"""What a process can do to make its stacks hard to read, and what can become of its files, recorded for real."""
import os
import platform
import re
import shutil
import signal
import subprocess
from pathlib import Path

from tests.support.harness import CALLGROVE, HANG_SECONDS, can_record
from tests.support.recorded_case import QUICK, RecordedTest


class Processes(RecordedTest):
    def act(self, name, unwind="dwarf"):
        self.record(self.build("loom/processes.c"), name, unwind=unwind)

    def test_a_forked_child_has_its_own_pid_and_its_parents_code(self):
        self.act("forked", unwind="fp")
        child = self.ask("report", "--sort", "pid,comm,symbol")["rows"][0]
        self.assertEqual((child["comm"], child["symbol"]), ("program", "spin"))
        self.assert_share("main;forked;spin", "--pid", child["pid"])

    def test_two_libraries_at_one_address_stay_apart(self):
        for yarn in ("wool", "silk"):
            self.build("loom/plugin.c", "-shared", "-fPIC", f"-DYARN={yarn}", output=f"{yarn}.so")
        self.act("plugins", unwind="fp")
        for yarn, other in (("wool", "silk"), ("silk", "wool")):
            self.assert_share(f"plugins;plug_in;{yarn};spin", "--dsos", f"{yarn}.so")
            self.assertEqual(self.share(other, "--dsos", f"{yarn}.so"), 0)

    def test_a_signal_handler_hangs_under_what_it_interrupted(self):
        self.act("signalled")
        self.assert_share("main;signalled;handler;spin", "--hide-dsos", "libc.so.6,[vdso]")
        self.assertEqual(self.share(r"\[truncated\]", "--focus", "^handler$"), 0)

    def test_threads_go_by_the_names_that_they_gave_themselves(self):
        self.act("threads", unwind="fp")
        rows = self.ask("report", "--sort", "comm,pid,tid,symbol")["rows"][:2]
        self.assertEqual({(row["comm"], row["symbol"]) for row in rows}, {("warp", "spin"), ("[weft 1] a: 2", "spin")})
        self.assertEqual([len({row[key] for row in rows}) for key in ("pid", "tid")], [1, 2])

    def test_the_vdso_is_unwound(self):
        self.act("vdso")
        if "[vdso]" not in [module["dso"] for module in self.ask("info")["modules"]]:
            self.skipTest("this machine does not read its clock in the vdso")
        self.assert_share("main;vdso;[^;]*clock_gettime[^;]*;[^;]+", "--dsos", "[vdso]", least=0.9)

    def test_the_kernel_is_named_under_its_callers(self):
        trial = ("perf", "record", "-q", *QUICK, "-e", "cpu-clock:k", "-o", "trial.data", "true")
        if not can_record() or subprocess.run(trial, cwd=self.folder, capture_output=True).returncode:
            self.skipTest("perf may not record the kernel here")
        with open("/proc/kallsyms") as symbols:
            if not any(int(line.split()[0], 16) for line in symbols):
                self.skipTest("the kernel's addresses are hidden")
        self.record(self.build("loom/kernel.c"), unwind="dwarf", event="cpu-clock")
        self.assert_share("main;draw;[^;]*read;.*;vfs_read")
        self.assertEqual(self.hotspots()["vfs_read"]["dso"], "[kernel.kallsyms]")
        self.assert_share("main;draw;[^;]*read$", "--no-kernel")
        self.assertNotIn("vfs_read", self.hotspots("--user-only"))

    def test_a_jit_map_names_code_that_is_in_no_file(self):
        if platform.machine() != "x86_64":
            self.skipTest("the generated code is for x86-64")
        self.record(self.build("loom/jit.c"))
        pid, extent = (self.folder / "jit.txt").read_text().split("\n")
        table = Path(f"/tmp/perf-{pid}.map")  # the only place where runtimes put it
        self.addCleanup(table.unlink, missing_ok=True)
        table.write_text(extent + "LazyCompile:*count; down app.js:7\n")
        hottest = self.ask("report")["rows"][0]
        self.assertEqual((hottest["dso"], hottest["symbol"]),
                         (f"[JIT] tid {pid}", "LazyCompile:*count; down app.js:7"))
        self.assert_share(r"main;enter;LazyCompile:\*count: down app\.js:7")


class Files(RecordedTest):
    def assert_note(self, kind, remedy):
        message = self.notes()[kind]
        self.assertGreater(float(re.match(r"([\d.]+)% of samples", message)[1]), 50)
        self.assertIn("program", message)
        self.assertIn(remedy, message)
        self.assertIn(remedy.encode(), self.execute(CALLGROVE, "report").stderr)

    def test_symfs_finds_a_program_that_has_moved(self):
        self.record(self.build("loom/loom.c"))
        before = self.stacks("--inline", "--focus", "^weave$", "--hide-dsos", "libc.so.6")
        copy = self.folder / "root" / self.folder.resolve().relative_to("/")
        copy.mkdir(parents=True)
        shutil.move(self.folder / "program", copy)
        self.assert_note("missing-binary", "--symfs")
        self.assertIn("main;work;weave;row;pick", before)
        self.assertEqual(self.stacks("--inline", "--focus", "^weave$", "--hide-dsos", "libc.so.6", "--symfs", "root"),
                         before)

    def test_missing_frame_pointers_matter_only_to_frame_pointer_recordings(self):
        program = self.build("orchard.c", "-fomit-frame-pointer")
        self.record(program)
        self.assert_note("no-frame-pointers", "-fno-omit-frame-pointer")
        self.record(program, unwind="dwarf")
        self.assertNotIn("no-frame-pointers", self.notes())
        self.assert_share("main;harvest")

    def test_assembly_that_borrows_the_frame_pointer_is_noted(self):
        if platform.machine() != "x86_64":
            self.skipTest("the program is for x86-64")
        self.record(self.build("borrowed_frame.c"))
        self.assertRegex(self.notes()["no-frame-pointers"], r"^(9\d|100)\.\d% .*no frame pointers: program")

    def test_damaged_dwarf_costs_the_lines_and_a_cut_file_the_names(self):
        self.record(self.build("loom/loom.c"))
        total = sum(self.stacks().values())
        self.execute("objcopy", "--update-section", ".debug_info=" + self.write("rubbish", b"\xee" * 500), "program")
        self.assert_note("damaged-binary", "--debug-dir")
        self.assert_share("main;work;weave$", "--inline")
        os.truncate(self.folder / "program", 100)
        self.assert_note("damaged-binary", "--debug-dir")
        self.assertEqual(sum(self.stacks().values()), total)


class Interrupt(RecordedTest):
    def check(self, send):
        if not can_record():
            self.skipTest("perf cannot record here")
        words = [CALLGROVE, "record", "-e", "cpu-clock:u", "-g", "--", self.build("loom/waiting.c")]
        with subprocess.Popen(words, cwd=self.folder, env=self.environment, start_new_session=True, bufsize=0,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                              preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as child:
            self.assertEqual(child.stdout.readline(), b"woven\n")
            send(child.pid, signal.SIGINT)
            self.assertEqual(child.wait(HANG_SECONDS), 0)
            self.assertRegex(child.stdout.read().decode(), r"program +spin")
        self.assertNotIn("truncated-file", self.notes())

    def test_ctrl_c_ends_the_recording_and_reports_it(self):
        self.check(os.killpg)

    def test_so_does_a_signal_to_callgrove_alone(self):
        self.check(os.kill)
