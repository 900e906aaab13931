"""JIT code: maps and jitdump files, one row for each function, and what is said when they are missing."""
import re

from tests.support.harness import PROGRAMS
from tests.support.jit_writer import V8_PADDING, JitDump
from tests.support.perf_writer import PID, Recording
from tests.support.recorded_case import QUICK, RecordedTest, line_of

CODE = 0x70000


class JitTest(RecordedTest):
    """The recorded machine's files are under "root"."""

    def setUp(self):
        super().setUp()
        (self.folder / "root").mkdir()

    def recording(self, dump=None, pid=PID, folder="", **when):
        recording = Recording().mmap2("//anon", CODE, 0x10000, pid=pid, time=10)
        if dump:
            self.write(f"root{folder}/jit-{pid}.dump", dump.content)
            recording.mmap2(f"{folder}/jit-{pid}.dump", 0x1000, pid=pid, **{"time": 1000, **when})
        return recording

    def map(self, text, pid=PID):
        self.write(f"root/tmp/perf-{pid}.map", text)

    def put(self, recording, name="perf.data"):
        return self.write(name, recording.file()), "--symfs", "root"


class Maps(JitTest):
    def rows(self, *words):
        return {(row["dso"], row["symbol"]): row["self_weight"] for row in self.ask("report", *words)["rows"]}

    def test_tiers_and_processes_share_a_row(self):
        self.map("70000 10 JS:^f /a.js:1:1\n70010 10 JS:*f /a.js:1:1\n70020 10 JS:*f /b.js:1:1\n")
        self.map("70100 10 JS:~f /a.js:1:1\n", pid=200)
        recording = self.recording().mmap2("//anon", CODE, pid=200)
        recording.sample(CODE).sample(CODE + 0x10, period=2).sample(CODE + 0x20, period=4)
        self.assertEqual(self.rows(*self.put(recording.sample(CODE + 0x100, pid=200, period=8))),
                         {("[JIT]", "JS:*f /a.js:1:1"): 11, ("[JIT] tid 100", "JS:*f /b.js:1:1"): 4})

    def test_two_runs_are_compared_by_function(self):
        for pid, name, tier in ((1, "old.data", "QuickJitted"), (2, "new.data", "OptimizedTier1")):
            self.map(f"70000 10 void [App] Shop::Cook()[{tier}]\n", pid)
            words = self.put(self.recording(pid=pid).sample(CODE, pid=pid, period=pid), name)
        [row] = self.ask("report", "--base", "old.data", *words)["rows"]
        self.assertEqual((row["base_self_weight"], row["self_weight"]), (1, 2))

    def test_unnamed_code_has_a_row_for_each_region_and_a_note(self):
        recording = self.recording().sample(CODE + 1).sample(CODE + 0x900, period=2)
        recording.mmap2("//anon", CODE - 0x1000, 0x11000).sample(CODE - 8, period=4)
        words = self.put(recording.mmap2("//anon", 0x90000).sample(0x90010, period=8))
        self.assertEqual(self.stacks(*words), {"[JIT] tid 100[0x70000]": 7, "[JIT] tid 100[0x90000]": 8})
        notes = self.notes(*words)
        self.assertEqual(list(notes), ["missing-jit-map"])
        self.assertRegex(notes["missing-jit-map"], r"^100\.0% .*perf-100\.map cannot be read.*jcmd PID Compiler\.perfmap")
        self.map("90000 100 named\n")
        self.assertRegex(self.notes(*words)["missing-jit-map"], r"^75\.0% .*does not cover it")

    def test_an_address_that_two_functions_had_is_noted(self):
        words = self.put(self.recording().sample(CODE))
        self.map("70000 10 JS:^f\n70000 10 JS:*f\n")
        self.assertEqual(self.notes(*words), {})
        self.map("70000 10 JS:*f\n70000 10 JS:*g\n")
        self.assertIn("--perf-prof", self.notes(*words)["ambiguous-jit-code"])

    def test_a_name_gives_its_file_and_line(self):
        self.map("70000 10 JS:*f /app/w.js:2:13\n")
        self.write("root/app/w.js", "// first\nfunction f() {}\n")
        words = self.put(self.recording().sample(CODE))
        self.assertRegex(self.output("annotate", "JS:*f /app/w.js:2:13", *words), r"100\.0% +2 . function f")


class Dumps(JitTest):
    def test_an_address_belongs_to_the_function_that_had_it_then(self):
        for big_endian in (False, True):
            dump = JitDump(big_endian=big_endian).load("first", CODE).add(99, 1500, b"unknown").load("outer", CODE + 0x100)
            dump.load("second", CODE, time=2000).move(1, CODE, CODE + 0x100, time=3000)
            recording = self.recording(dump)
            for period, time in ((1, 1999), (2, 2000), (4, 3000)):
                recording.sample(CODE + 1, CODE + 0x110, time=time, period=period)
            self.assertEqual(self.stacks(*self.put(recording)), {"outer;first": 1, "outer;second": 2, "first;second": 4})
            self.assertEqual(self.notes(*self.put(recording)), {})

    def test_another_clock_is_lined_up_by_the_mapping_of_the_dump(self):
        dump = JitDump(time=10**12).load("first", CODE, time=10**12).load("second", CODE, time=10**12 + 1000)
        recording = self.recording(dump).sample(CODE, time=1900).sample(CODE, time=2100, period=2)
        self.assertEqual(self.stacks(*self.put(recording)), {"first": 1, "second": 2})
        attached = self.recording(dump, time=0).sample(CODE)
        self.assertIn("-k mono", self.notes(*self.put(attached))["ambiguous-jit-code"])

    def lines(self, dump, *offsets):
        recording = self.recording(dump)
        for index, offset in enumerate(offsets):
            recording.sample(CODE + offset, period=2**index)
        return self.stacks(*self.put(recording), "-g", "srcline")

    def test_a_line_holds_up_to_the_next(self):
        dump = JitDump().lines(CODE, (CODE + 0x10, 7, b"/b.src"), (CODE, 3, b"/a.src")).load("f", CODE)
        self.assertEqual(self.lines(dump, 0, 0xF, 0x10), {"f a.src:3": 3, "f b.src:7": 4})

    def test_a_path_can_repeat_the_one_before(self):
        dump = JitDump().lines(CODE, (CODE, 3, b"/a.src"), (CODE + 0x10, 7, b"\xff")).load("f", CODE)
        self.assertEqual(self.lines(dump, 0, 0x10), {"f a.src:3": 1, "f a.src:7": 2})

    def test_the_shifted_addresses_of_llvm_are_put_right(self):
        dump = JitDump().lines(CODE, (CODE + 0x40, 3, b"/a.jl"), (CODE + 0x50, 7, b"/a.jl")).load("f", CODE)
        recording = self.recording(dump, folder="/llvm-IR-jit-20260101-a1").sample(CODE).sample(CODE + 0x10, period=2)
        self.assertEqual(self.stacks(*self.put(recording), "-g", "srcline"), {"f a.jl:3": 1, "f a.jl:7": 2})

    def test_the_shifted_addresses_and_garbled_paths_of_v8_are_put_right(self):
        own, other = b"\x81\x00\x00\x02a", b"\x90\x00\x01\x00\x00\x00\x07\x00z"
        entries = ((0x40, 3, own), (0x48, 50, other), (0x50, 9, b"node:util"), (0x58, 4, own))
        dump = JitDump(padding=V8_PADDING).lines(CODE, *((CODE + at, line, name) for at, line, name in entries))
        name = "JS:*f /w.js:1:1"
        self.assertEqual(self.lines(dump.load(name, CODE), 0, 8, 0x10, 0x18),
                         {f"{name} w.js:3": 1, f"{name} {name}+0x8": 2, f"{name} node:util:9": 4, f"{name} w.js:4": 8})

    def test_lines_that_v8_inlined_go_to_their_own_script(self):
        def code(name, address, *positions):
            path = name.split()[1].split(":")[0].encode()
            dump.lines(address, *((address + 0x40 + 8 * index, line, path, column)
                                  for index, (line, column) in enumerate(positions))).load(name, address)

        for baseline, expected in (("JS:^f /w.js:1:1", ("w.js:1", "w.js:2", "lib.js:7", "+0x18", "+0x20")),
                                   ("JS:^other /w.js:9:1", ("w.js:1", "w.js:2", "+0x10", "+0x18", "w.js:30"))):
            dump = JitDump(padding=V8_PADDING)
            code(baseline, CODE + 0x1000, (2, 5))
            code("JS:^g /lib.js:6:1", CODE + 0x2000, (2, 5), (7, 3), (8, 4))
            code("JS:^h /more.js:6:1", CODE + 0x3000, (8, 4))
            code("JS:*f /w.js:1:1", CODE, (1, 1), (2, 5), (7, 3), (8, 4), (30, 1))
            places = sorted(self.lines(dump, 0, 8, 0x10, 0x18, 0x20).items(), key=lambda item: item[1])
            self.assertEqual(tuple(re.search(r"\+0x\w+$|\S+\.js:\d+$", place)[0] for place, _ in places), expected)

    def test_what_is_missing_or_damaged_is_named_and_the_rest_is_kept(self):
        dump = JitDump().load("whole", CODE).load("cut", CODE + 0x100)
        dump.content = dump.content[:-1]
        words = self.put(self.recording(dump).sample(CODE).sample(CODE + 0x100, period=2))
        self.assertEqual(self.stacks(*words), {"whole": 1, "[JIT] tid 100[0x70000]": 2})
        self.write("root/jit-100.dump", bytes(100))
        self.assertIn("jit-100.dump is not a sound jitdump", self.notes(*words)["missing-jit-map"])
        (self.folder / "root/jit-100.dump").unlink()
        self.assertIn("jit-100.dump cannot be read", self.notes(*words)["missing-jit-map"])

    def test_node_has_names_and_lines_without_perf_inject(self):
        self.need("node")
        self.record("node", "--perf-prof", PROGRAMS / "loom/loom.js", options=(*QUICK, "-k", "mono"))
        [name] = [name for name in self.hotspots() if re.match(r"JS:.weave ", name)]
        rows = self.ask("annotate", name)["lines"]
        hot = {row["line"] for row in rows if row.get("self_weight")}
        self.assertIn(line_of("loom/loom.js", "the hot line"), hot)
