"""The command line of my code, the lines view, categories and the summary, with their JSON fields."""
from tests.support.harness import CALLGROVE, ProgramTest
from tests.support.pprof_writer import Profile

COUNTS = {"self_samples", "self_weight", "total_samples", "total_weight"}
SOURCE = "int main() {\n    fill();\n}\nvoid fill() {\n    keep(malloc(9));\n    sum += 1;\n}\n"


class MyCode(ProgramTest):
    def setUp(self):
        super().setUp()
        self.source = str(self.folder / self.write("src/app.c", SOURCE))
        profile = Profile(("cpu", "nanoseconds"))
        app, libc = profile.mapping("/absent/app"), profile.mapping("/usr/lib/libc.so.6", start=2**30)
        main, allocating, adding = (profile.location((name, self.source, line), mapping=app, address=line)
                                    for name, line in (("main", 2), ("fill", 5), ("fill", 6)))
        malloc = profile.location(("malloc", "malloc/malloc.c", 7), mapping=libc, address=2**30)
        vendored = profile.location(("crc", str(self.folder / "vendored/crc.c"), 1), mapping=app, address=99)
        profile.sample([malloc, allocating, main], 60).sample([adding, main], 25).sample([vendored, adding, main], 5)
        self.write("perf.data", profile.sample([malloc], 10).encode())

    def test_my_code_keeps_the_whole(self):
        self.assertEqual(self.stacks("--my-code"), {"main;fill": 85, "main;fill;crc": 5, "[not my code]": 10})

    def test_folders_decide_as_a_person_writes_them(self):
        for words in (("--my-paths", self.folder / "src"), ("--my-paths", "src"), ("--my-paths", "./src/"),
                      ("--my-paths=~/src",), ("--not-mine", "vendored")):
            self.assertEqual(self.stacks("--my-code", *words), {"main;fill": 90, "[not my code]": 10}, words)
        self.write(".config/callgrove/config", "[defaults]\nmy-code = true\nmy-paths = ~/src, ~/other\nmine = libc.so.6\n")
        self.assertEqual(self.stacks(), {"main;fill;malloc": 60, "main;fill": 30, "malloc": 10})

    def test_deciding_what_is_mine_is_no_filter(self):
        self.assertEqual(self.output("report", "--my-paths", "src"), self.output("report"))

    def test_info_says_what_was_decided(self):
        words = ("info", "--my-paths", self.folder / "src")
        self.assertIn(f"{self.folder}/src/", self.ask(*words)["my_code"])
        self.assertIn(self.ask(*words)["my_code"], self.output(*words))

    def test_bare_addresses_do_not_make_a_profile_flat(self):
        for has_names in (False, True):
            profile = Profile(("cpu", "nanoseconds"))
            app = profile.mapping("/absent/app")
            for address in range(1, 41):
                levels = [(f"f{address}", "", 0)] if has_names else []
                profile.sample([profile.location(*levels, mapping=app, address=0x1000 + address)], 1)
            self.write("perf.data", profile.encode())
            self.assertEqual(self.ask("summary")["is_flat"], has_names)
            self.assertIn("The profile is flat" if has_names else "has no names", self.output("summary"))

    def test_a_row_of_the_lines_view(self):
        rows = self.ask("report", "--view", "lines")["rows"]
        self.assertEqual({key: value for key, value in rows[0].items() if key not in COUNTS}, {
            "file": self.source, "line": 5, "text": "keep(malloc(9));", "symbol": "fill", "short_symbol": "fill",
            "dso": "app", "category": "allocation", "callee": "malloc", "percent": 60})
        self.assertLessEqual(COUNTS, set(rows[0]))
        self.assertEqual([(row["line"], row["category"], row["callee"]) for row in (rows[1], rows[-1])],
                         [(6, "compute", None), (2, None, None)])

    def test_the_lines_view_as_text_says_once_that_a_source_is_missing(self):
        done = self.execute(CALLGROVE, "report", "--view", "lines")
        self.assertRegex(done.stdout.decode(), r"60\.0% +60\.0% +app\.c:5 +fill +keep\(malloc\(9\)\); +malloc 100%")
        self.assertEqual(sum("crc.c" in line for line in done.stderr.decode().splitlines()), 1)

    def test_categories_sort_and_filter(self):
        rows = self.ask("report", "--sort", "category")["rows"]
        self.assertEqual([(row["category"], row["percent"]) for row in rows], [("allocation", 70), ("compute", 30)])
        self.assertEqual(sum(self.stacks("--category", "allocation").values()), 70)
        self.assertIn("the categories are", self.failure("report", "--category", "sloth", status=2))

    def test_summary_as_json(self):
        summary = self.ask("summary")
        self.assertEqual(list(summary), ["event", "seconds", "cores_busy", "findings", "is_flat", "categories", "waits",
                                         "my_code", "source_problem", "notes"])
        first = self.ask("report", "--view", "lines")["rows"][0]
        self.assertEqual(summary["findings"][0], {**first, "callers": ["main"]})
        self.assertEqual(summary["categories"], [{"category": "allocation", "percent": 70},
                                                 {"category": "compute", "percent": 30}])
        self.assertEqual((summary["seconds"], summary["cores_busy"], summary["is_flat"]), (None, None, False))

    def test_summary_fits_a_screen_and_follows_filters(self):
        lines = self.output("summary").splitlines()
        self.assertTrue(len(lines) <= 40 and max(map(len, lines)) <= 100)
        self.assertIn("keep(malloc(9));", [line.strip() for line in lines[:12]])
        self.assertEqual(self.ask("summary", "--ignore", "malloc")["findings"][0]["line"], 6)

    def test_the_flame_graph_tells_my_code_from_libraries(self):
        text = self.output("export", "--format", "svg")
        self.assertTrue(">my code<" in text and ">libraries<" in text and ">kernel<" not in text)
        colours = {name: text.split(f"<title>{name}\n")[1].split('fill="#')[1][:6] for name in ("fill", "malloc")}
        self.assertEqual({name: colour[:2] > colour[2:4] for name, colour in colours.items()},
                         {"fill": True, "malloc": False})
