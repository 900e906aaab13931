"""A .grove file gives what its recording gave, needs no other file, and is not trusted."""
import random
import shutil

from tests.cli.test_waits import lock_story
from tests.support import grove_file
from tests.support.harness import CALLGROVE, PROGRAMS, ProgramTest, can_record
from tests.support.perf_writer import Recording
from tests.support.pprof_writer import Profile
from tests.support.recorded_case import RecordedTest
from tests.support.schedule_writer import kallsyms

VIEWS = ("report", "report --view top-down --inline", "report --view bottom-up", "report --view lines",
         "report --sort comm,dso,srcline", "report --sort category")


class SameAnswers(RecordedTest):
    def assert_same(self, questions, *inputs):
        """Leaves saved.grove alone in the folder."""
        before = [self.ask(*question.split(), *inputs) for question in questions]
        self.output("save", "-o", "first.grove", *inputs)
        for path in set(self.folder.iterdir()) - {self.folder / "first.grove"}:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        self.output("save", "-o", "saved.grove", "first.grove")
        for question, answer in zip(questions, before):
            for name in ("first.grove", "saved.grove"):
                self.assertEqual(self.ask(*question.split(), name), answer, f"{question} {name}")

    def orchard(self):
        shutil.copy(PROGRAMS / "orchard.c", self.folder)
        return self.record(self.build(self.folder / "orchard.c"))

    def test_a_program_that_is_gone(self):
        self.assert_same((*VIEWS, "report --my-code --time 20%-70%", "annotate pluck", "annotate harvest --asm",
                          "annotate harvest --asm -M intel", "annotate harvest --whole-file"), self.orchard())
        self.assertIn("a saved profile has no variables", self.output("annotate", "pluck", "--variables", "saved.grove"))

    def test_source_is_counted_or_left_out(self):
        recording = self.orchard()
        self.assertRegex(self.execute(CALLGROVE, "save", "-o", "a.grove", recording).stderr, rb"text of [1-9]\d* source file")
        self.output("save", "--no-source", "-o", "bare.grove", recording)
        self.assertIn("the hot line", self.output("annotate", "pluck", "a.grove"))
        self.assertNotIn("the hot line", self.output("annotate", "pluck", "bare.grove"))
        self.assertNotIn(b"TEXT", [tag for tag, *_ in grove_file.sections_of((self.folder / "bare.grove").read_bytes())])
        self.assertEqual(*(self.ask("report", "--sort", "srcline", name) for name in ("a.grove", "bare.grove")))

    def test_inferred_frames(self):
        self.build("inferred/gaps.S", "-nostdlib", "-static", "-Wl,-Ttext-segment=0x400000")
        table = self.execute("nm", "-P", "program").stdout.decode()
        at = {words[0]: int(words[2], 16) for words in map(str.split, table.splitlines())}
        recording = Recording().mmap(str(self.folder / "program"), 0x400000, 0x10000)
        recording.sample(at["leaf"], at["after_once"]).sample(at["leaf"], at["after_forwards"]).sample(at["once"])
        self.assert_same((*VIEWS, "report --view top-down --no-infer"), self.write("perf.data", recording.file()))
        self.assertNotEqual(self.stacks("saved.grove"), self.stacks("saved.grove", "--no-infer"))

    def test_waits(self):
        self.assert_same([f"report --view top-down -e {words}" for words in (
            "cpu-clock", "wall-time", "wall-time --time 5.25,5.28", "wait-time --wakers", "latency", "critical-path")],
            "--kallsyms", self.write("kallsyms", kallsyms()), self.write("perf.data", lock_story().file()))

    def test_labels_and_several_events(self):
        profile = Profile(("samples", "count"), ("space", "bytes"))
        profile.sample(["a", "main"], 1, 64, labels={"route": "/x"}).sample(["b", "main"], 2, 8, labels={"route": "/y"})
        self.assert_same(("report --sort label:route --also all", "report --label route=/y -e samples"),
                         self.write("heap.pb", profile.encode()))

    def test_ties_do_not_follow_the_order_of_stacks(self):
        stacks = ["main (/w/a.py:1);z (/usr/lib/z.py:1) 2\n", "main (/w/a.py:1);y (/usr/lib/y.py:1) 2\n"]
        self.assertEqual(*(self.ask("report", "--view", "lines", self.write("in.folded", "".join(order)))["rows"]
                           for order in (stacks, stacks[::-1])))

    def test_merged_inputs_and_comparisons(self):
        self.assert_same(VIEWS, self.write("a.folded", "main;a 1.5\nmain;b 2\n"), self.write("b.folded", "main;a 4\n"))
        rows = self.ask("diff", "first.grove", "saved.grove")["rows"]
        self.assertEqual({row["symbol"]: (row["base_self_weight"], row["self_weight"]) for row in rows},
                         {"a": (5.5, 5.5), "b": (2, 2), "main": (0, 0)})

    def test_record_leaves_only_the_saved_profile(self):
        if not can_record():
            self.skipTest("perf cannot record here")
        self.output("record", "-e", "cpu-clock:u", "-g", "--perf-option=--no-bpf-event", "-o", "run.grove", "--",
                    self.build("orchard.c"))
        self.assertEqual([path.name for path in self.folder.glob("run.*")], ["run.grove"])
        self.assertIn("the hot line", self.output("annotate", "pluck", "run.grove"))


class FirstVersion(ProgramTest):
    def test_it_still_opens(self):
        self.assertEqual(self.stacks("--inline", grove_file.VERSION_1),
                         {"main;harvest;climb;pluck": 3000, "main;harvest;carry;pluck": 1000})
        lines = self.ask("annotate", "pluck", grove_file.VERSION_1)["lines"]
        self.assertEqual([(line["line"], line["self_weight"]) for line in lines if "the hot line" in line["text"]], [(13, 4000)])
        self.assertIn("basket->weight", self.output("annotate", "carry", "--asm", grove_file.VERSION_1))


class Untrusted(ProgramTest):
    def setUp(self):
        super().setUp()
        self.whole = grove_file.VERSION_1.read_bytes()
        self.sections = grove_file.sections_of(self.whole)

    def refusal(self, content):
        return self.failure("report", self.write("in.grove", content))

    def with_section(self, *section):
        return grove_file.file_of([*self.sections[:-1], section, self.sections[-1]])

    def test_damage_is_noticed(self):
        for at in [0, 9, 20, len(self.whole) - 1, *random.Random(1).sample(range(8, len(self.whole)), 20)]:
            self.assertIn("is damaged", self.refusal(self.whole[:at] + bytes([self.whole[at] ^ 4]) + self.whole[at + 1:]))
            self.assertIn("is damaged", self.refusal(self.whole[:max(at, 4)]))
        self.assertIn("more follows its end", self.refusal(self.whole + b"x"))

    def test_a_newer_version_is_refused_by_name(self):
        self.assertRegex(self.refusal(grove_file.file_of(self.sections, version=2)), r"callgrove 9\.9 in version 2 .* newer")

    def test_only_optional_sections_are_skipped(self):
        self.assertEqual(self.stacks(self.write("in.grove", self.with_section(b"more", 1, b"x"))),
                         self.stacks(grove_file.VERSION_1))
        self.assertIn("section MORE", self.refusal(self.with_section(b"MORE", 1, b"x")))

    def test_sizes_are_checked_before_unpacking(self):
        self.assertIn("larger than the format allows", self.refusal(self.with_section(b"STCK", 1 << 29, bytes(99))))

    def test_a_section_with_a_right_checksum_is_still_checked(self):
        self.assertIn("does not follow the format",
                      self.refusal(grove_file.file_of([section for section in self.sections if section[0] != b"FRAM"])))

    def test_an_input_is_not_replaced(self):
        self.assertIn("is an input", self.failure("save", "-o", "in.grove", self.write("in.grove", self.whole)))
        self.assertIn("save needs -o", self.failure("save", "in.grove", status=2))
