"""The commands, options and JSON fields that scripts rely on, on stacks small enough to work out on paper."""
import os
import resource
import subprocess
from xml.dom import minidom

from tests.support.harness import CALLGROVE, ProgramTest

COUNTS = {"self_samples", "self_weight", "total_samples", "total_weight"}
SHOP = {"main;a;leaf": 40, "main;a": 20, "main;b;leaf": 10, "main;b;rare": 1, "main;r;r;leaf": 20, "main": 9}


class CommandsTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.shop = self.write("shop.txt", "".join(f"{stack} {weight}\n" for stack, weight in SHOP.items()))
        self.new = self.write("new.txt", "main;a;leaf 47\nmain;fresh 3\n")

    def rows(self, *words):
        return self.ask("report", *words, self.shop)["rows"]

    def test_exit_statuses(self):
        for words in ("--bogus", "--json=1", "-g fractl", "-s size", "--view up", "--time x", "--focus (",
                      "--percent-limit 101", "export", "diff one", "annotate", "resolve", "record"):
            self.assertIn("--help", self.failure(*words.split(), status=2))
        self.assertIn("perf.data", self.failure("report"))
        self.assertIn("closest are leaf", self.failure("annotate", "laef", self.shop))
        self.assertIn("no event", self.failure("-e", "5", self.shop))

    def test_an_option_without_effect_gets_a_note_unless_it_is_a_default(self):
        def errors(words):
            return self.execute(CALLGROVE, *words.split(), self.shop).stderr.decode()
        for words, name in (("info -e nope", "event"), ("info --comms a", "comms"), ("info --time 1,2", "time"),
                            ("annotate leaf --around a", "around"), ("export --format svg --around a", "around"),
                            ("report --normalize", "normalize"), ("report --by-change", "by-change")):
            self.assertIn(f"--{name} has no effect", errors(words))
        self.assertIn("top prints no text", self.failure("top", "--stdio", "--", "true", status=2))
        self.assertEqual(errors(f"report --normalize --base {self.new}"), "")
        self.write(".config/callgrove/config", "[defaults]\nnormalize = true\nsort = symbol\n")
        self.assertEqual(errors("info") + errors("report"), "")

    def test_mistakes_on_the_command_line_are_named(self):
        self.assertIn("comes before its options", self.failure("--json", "report", status=2))
        self.assertEqual(self.ask("--stdio", self.write("report", "main 1\n"))["rows"][0]["symbol"], "main")
        for option in ("--symfs", "--debug-dir"):
            self.assertIn("shop.txt is not a directory", self.failure(option, self.shop, self.shop))

    def test_row_fields(self):
        self.assertEqual(set(self.rows()[0]), COUNTS | {"dso", "symbol", "short_symbol", "percent"})
        tree = self.rows("--view", "top-down", "-g", "graph,5")
        self.assertEqual(set(tree[0]), COUNTS | {"depth", "dso", "symbol", "short_symbol", "percent", "inlined", "inferred"})
        self.assertEqual((tree[-1]["hidden"], tree[-1]["total_weight"], "symbol" in tree[-1]), (1, 1, False))
        for mode in ("flat", "folded"):
            self.assertEqual(self.rows("-g", mode)[1]["frames"], ["leaf", "a", "main"])
        for key in ("category", "dso", "comm", "pid", "tid", "cpu", "srcline", "srcfile"):
            self.assertEqual(set(self.rows("-s", key)[0]), COUNTS | {key, "percent"})

    def test_spellings(self):
        self.assertEqual(self.rows("-g", "graph,0.5,caller"), self.rows("-g", "caller,graph-abs"))
        self.assertEqual(self.rows("-g"), self.rows("--call-graph=graph-rel,callee,function,percent"))
        self.assertEqual(self.rows("-g", "none"), self.rows("--stdio", "-f", "--demangle", "--no-children"))
        self.assertEqual(self.output("-i", self.shop), self.output("report", self.shop))

    def test_percent_limit(self):
        self.assertEqual([row["symbol"] for row in self.rows("--children", "--percent-limit", "65")], ["main", "leaf"])
        tree = self.rows("--view", "top-down", "--percent-limit", "50")
        self.assertEqual([row.get("symbol") for row in tree], ["main", "a", None, None])

    def test_an_empty_result_names_its_filter(self):
        for command in (["report"], ["export", "--format", "folded"]):
            self.assertIn(b"after --cpu 0", self.execute(CALLGROVE, *command, "--cpu", 0, self.shop).stderr)

    def test_comparison(self):
        rows = {row["symbol"]: (row["base_total_weight"], row["total_weight"])
                for row in self.ask("diff", self.shop, self.new)["rows"]}
        self.assertEqual((rows["r"], rows["fresh"]), ((20, 0), (0, 3)))
        self.assertRegex(self.output("diff", self.shop, self.new), r"~\+3.0% +fresh")
        export = ("export", "--format", "folded", "--base", self.shop, self.new)
        self.assertIn("main;a;leaf 20 47\n", self.output(*export, "--normalize"))
        self.assertEqual(self.output(*export[:3], self.write("both.txt", self.output(*export))), self.output(*export))

    def test_a_normalized_change_is_of_shares_in_any_unit(self):
        sides = self.write("old", "same 100\ngone 100\n"), self.write("new", "same 200\nborn 200\n")
        for unit in ("period", "count"):
            text = self.output("diff", *sides, "--normalize", "-g", f"none,{unit}")
            self.assertRegex(text, r" = .*same")
            self.assertRegex(text, r"\+50\.0% .*born")

    def test_annotate_in_a_comparison_has_the_percentages_of_the_rows(self):
        old, new = (self.write(name, f"app 1 1.0: {period} e:\n\t1 work (/absent)\n  work.c:3\n\n")
                    for name, period in (("old", 40), ("new", 10)))
        self.assertRegex(self.output("annotate", "work", "--base", old, new), r"25\.0% +25\.0% +3")
        self.assertRegex(self.output("annotate", "work", "--base", old, new, "--normalize"), r"100\.0% +100\.0% +3")

    def test_exports(self):
        for name in ("out.folded", "out.pb.gz"):
            self.output("export", "-o", name, self.shop)
            self.assertEqual(self.stacks(name), SHOP)
        self.output("export", "-o", "out.svg", self.write("odd.txt", "<b>&]]> 1\n"))
        title = minidom.parse(str(self.folder / "out.svg")).getElementsByTagName("title")[0]
        self.assertTrue(title.firstChild.data.startswith("<b>&]]>\n"))

    def test_an_export_to_a_redirected_stream_adds_to_its_file(self):
        export = ("export", "--format", "folded", self.new)
        for stream in ("stdout", "stderr"):
            with open(self.folder / self.write("log", "kept\n"), "a") as log:
                subprocess.run([CALLGROVE, *export, "-o", f"/dev/{stream}"], cwd=self.folder, env=self.environment,
                               check=True, **{stream: log})
            self.assertEqual((self.folder / "log").read_text(), "kept\n" + self.output(*export))

    def test_output_that_fails(self):
        export = ("export", "--format", "folded", self.shop, "-o")
        self.assertIn("is an input", self.failure(*export, self.shop))
        self.assertIn("No space", self.failure(*export, "/dev/full"))
        self.failure(*export, self.write("kept", "old"),
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9, 9)))
        self.assertEqual([path.read_text() for path in self.folder.glob("*kept*")], ["old"])
        reader, writer = os.pipe()
        os.close(reader)
        with open(writer) as closed, open("/dev/full", "w") as full:
            for stream, status in ((closed, 0), (full, 1)):
                done = subprocess.run([CALLGROVE, "report", self.shop], stdout=stream, stderr=subprocess.PIPE,
                                      cwd=self.folder, env=self.environment)
                self.assertEqual((done.returncode, bool(done.stderr)), (status, bool(status)))

    def test_resolve_answers_a_batch_as_it_does_single_lines(self):
        program = self.build("loom/loom.c")
        asked = [f"{address:#x}\n".encode() for address in range(0x1300, 0x1000, -1)]
        batch = self.output("resolve", "--json", program, input=b"".join(asked))
        self.assertRegex(batch, r'"pick".*"inlined": true.*"row".*"weave".*"inlined": false')
        with subprocess.Popen([CALLGROVE, "resolve", "--json", program], cwd=self.folder, env=self.environment,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as child:
            for line, answer in zip(asked, batch.splitlines(True), strict=True):
                child.stdin.write(line)
                self.assertEqual(child.stdout.readline().decode(), answer)
