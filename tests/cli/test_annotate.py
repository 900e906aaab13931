"""What `annotate` adds to the lines on request, and what `go tool pprof` makes of an export."""
import re

from tests.support.harness import PROGRAMS
from tests.support.pprof_writer import Profile
from tests.support.recorded_case import RecordedTest, line_of

LOOM = "loom/loom.c"


class Annotate(RecordedTest):
    def setUp(self):
        super().setUp()
        self.record(self.build(LOOM))

    def test_variables_go_from_the_innermost_scope_outward(self):
        items = self.ask("annotate", "pick", "--variables")["variables"]
        self.assertEqual({tuple(item) for item in items}, {("depth", "name", "type", "location")})
        self.assertEqual([(item["name"], item["type"]) for item in items if item["depth"] < 2], [
            ("block in pick (inlined)", ""), ("left", "unsigned long"),
            ("pick (inlined)", ""), ("cloth", "struct cloth *"),
            ("row (inlined)", ""), ("cloth", "struct cloth *"),
            ("weave", ""), ("cloth", "struct cloth *")])
        self.assertEqual({item["name"]: item["location"] for item in items if item["name"].startswith(".")},
                         {".picks": "offset 0, size 8", ".pattern": "offset 8, size 8"})
        text = self.output("annotate", "pick", "--variables")
        self.assertIn(f"# variables at line {line_of(LOOM, 'KNOT')},", text)
        self.assertRegex(text, r"cloth +struct cloth \* +register \w+")

    def test_instances_include_the_cold_one_and_add_up_to_the_row(self):
        rows = self.hotspots("--inline")
        copies = self.ask("annotate", "row", "--instances")["instances"]
        self.assertEqual([(copy["caller"], copy["srcline"], copy["inlined"]) for copy in copies], [
            ("weave", f"loom.c:{line_of(LOOM, 'KEEP_FRAME') + 1}", True),
            ("hem", f"loom.c:{line_of(LOOM, 'void hem') + 2}", True)])
        self.assertEqual(sum(copy["total_weight"] for copy in copies), rows["row"]["total_weight"])
        [copy] = self.ask("annotate", "weave", "--instances")["instances"]
        self.assertEqual((copy["caller"], copy["inlined"], copy["total_weight"]),
                         (None, False, rows["weave"]["total_weight"]))
        self.assertRegex(self.output("annotate", "pick", "--instances"), r"% row +loom\.c:\d+ +inlined, within weave")
        self.assertEqual([copy["within"] for copy in self.ask("annotate", "pick", "--instances")["instances"]],
                         ["weave", "hem"])
        self.assertEqual([copy["within"] for copy in copies], [None, None])

    def test_the_whole_file_adds_lines_and_no_cost(self):
        whole = self.ask("annotate", "pick", "--whole-file")["lines"]
        self.assertEqual([(line["line"], line["text"]) for line in whole],
                         list(enumerate((PROGRAMS / LOOM).read_text().splitlines(), 1)))
        near = self.ask("annotate", "pick")["lines"]
        self.assertLess(len(near), len(whole))
        self.assertEqual(*([line for line in lines if line["total_weight"]] for lines in (near, whole)))

    def test_fields_of_lines_and_instructions(self):
        page = self.ask("annotate", "pick", "--asm")
        shared = {"symbol", "dso", "file", "line", "text", "prologue_weight",
                  "self_samples", "self_weight", "total_samples", "total_weight"}
        self.assertEqual(set(page["lines"][0]), shared | {"has_code"})
        self.assertEqual(set(page["instructions"][0]), shared | {"address", "inlined_symbol", "member"})
        hottest = max(page["instructions"], key=lambda instruction: instruction["self_weight"])
        self.assertEqual(self.ask("resolve", "program", hottest["address"]), {"address": hottest["address"], "frames": [
            {"symbol": symbol, "file": str(PROGRAMS / LOOM), "line": line, "inlined": symbol != "weave"}
            for symbol, line in (("pick", line_of(LOOM, "KNOT")), ("row", line_of(LOOM, "    pick(cloth);")),
                                 ("weave", line_of(LOOM, "KEEP_FRAME") + 1))]})


class GoPprof(RecordedTest):
    def pprof(self, *words):
        self.need("go")
        return self.execute("go", "tool", "pprof", "-symbolize=none", *words, "out.pb.gz").stdout.decode()

    def test_inline_frames_lines_and_counts(self):
        self.record(self.build(LOOM))
        self.output("export", "-o", "out.pb.gz")
        self.assertRegex(self.pprof("-traces", "-lines"),
                         rf"pick \S*/loom\.c:{line_of(LOOM, 'KNOT')} \(inline\)\n"
                         rf" +row \S*/loom\.c:{line_of(LOOM, '    pick(cloth);')} \(inline\)\n"
                         rf" +weave \S*/loom\.c:{line_of(LOOM, 'KEEP_FRAME') + 1}\n +work ")
        table = re.findall(r"(?m)^ *(\d+) +\S+% +\S+% +(\d+) +\S+% +(\w+)", self.pprof("-top", "-sample_index=samples"))
        theirs = {name: (int(flat), int(total)) for flat, total, name in table}
        rows = self.hotspots("--inline")
        for name in ("pick", "row", "weave", "main"):
            self.assertEqual(theirs[name], (rows[name]["self_samples"], rows[name]["total_samples"]))

    def test_the_profile_is_named_after_its_heaviest_module(self):
        profile = Profile()
        for path, weight in (("/absent/loader", 1), ("/absent/app", 9), ("/absent/library", 2)):
            profile.sample([profile.location("start", mapping=profile.mapping(path))], weight)
        self.output("export", "-o", "out.pb.gz", self.write("in.pb", profile.encode()))
        self.assertIn("File: app\n", self.pprof("-top"))
