"""The names and fields that scripts may rely on. A change that fails here breaks somebody's script."""
import json

from tests.support.harness import CALLGROVE
from tests.support.perf_writer import CPU, USUAL, Event, Recording
from tests.support.pprof_writer import Profile
from tests.support.reader_case import ReaderTest

SECOND = 10**9
SHOP = "main;buy;pay 60\nmain;buy 25\nmain;pay 14\nmain;nap 1\n"
OPTIONS = """-e0 --event=0 --view=hotspots --view=top-down --view=bottom-up --inline --no-inline -ssymbol
    --sort=symbol,dso,comm,pid,tid,cpu,srcline,srcfile --children --no-children --percent-limit=1 --comms=app --pid=1
    --tid=1 --cpu=0 --dsos=app --time=0%-100% --focus=a --ignore=z --hide=z --fold-recursion --base=perf.data
    --normalize --symfs=. --debug-dir=. --kallsyms=kallsyms --vmlinux=kallsyms --source-map=/old=/new
    --full-source-path --no-demangle --addr2line=libdw --addr2line=libbfd --addr2line=addr2line
    --infer --no-infer --trust-binaries --short-names --no-short-names --also=all --also=0 --sort=category
    --sort=label:a --label=a= --category=compute --my-code --my-paths=/src --mine=app --not-mine=/src --view=lines
    --jobs=1 --changes"""
GRAPH_WORDS = """fractal graph-rel graph graph-abs flat folded none 2.5 callee caller function srcline address
    percent period count"""


def counts(self_samples, self_weight, total_samples, total_weight):
    return {"self_samples": self_samples, "self_weight": self_weight,
            "total_samples": total_samples, "total_weight": total_weight}


def two_processes():
    """Sample n weighs 2**n, so a sum says which samples are in it. They are a second apart, from 100 s to 110 s."""
    recording = Recording(Event(fields=USUAL | CPU))
    recording.comm("app", pid=1).comm("aide", pid=1, tid=2).comm("tool", pid=5)
    recording.mmap("/absent/app", 0x1000, pid=1).mmap("/absent/lib.so", 0x2000, pid=1)
    recording.mmap("/absent/tool", 0x1000, pid=5)
    places = [(1, 1, 0x1010)] * 4 + [(1, 2, 0x2010)] * 4 + [(5, 5, 0x1010)] * 3
    for n, (pid, tid, address) in enumerate(places):
        recording.sample(address, 0x1801, pid=pid, tid=tid, cpu=n % 4, period=2**n, time=(100 + n) * SECOND)
    return recording.file()


class Names(ReaderTest):
    def setUp(self):
        super().setUp()
        self.write("perf.data", two_processes())

    def test_every_option_is_accepted(self):
        self.write("kallsyms", "ffffffff81000000 T _text\n")
        for option in OPTIONS.split():
            with self.subTest(option):
                extra = ["--base=perf.data"] * (option == "--normalize")
                self.assertTrue(self.ask("report", option, *extra)["rows"])

    def test_every_call_graph_word_is_accepted(self):
        for word in GRAPH_WORDS.split():
            with self.subTest(word):
                self.assertEqual(self.ask("report", "-g", word), self.ask("report", "--call-graph", word))

    def test_every_command_has_help_with_its_own_options(self):
        recording = ("-e", "-F", "-a", "-p", "--call-graph")
        for command, options in {"summary": ["--json", "--my-paths"], "report": ["--json"],
                                 "annotate": ["--json", "--asm"], "info": ["--json"],
                                 "export": ["--format", "-o"], "diff": ["--normalize"], "resolve": ["--json"],
                                 "record": [*recording, "-o"], "top": recording}.items():
            text = self.output(command, "--help")
            for option in options:
                self.assertRegex(text, rf" {option}\b", command)

    def test_help_leaves_out_what_does_nothing_and_the_command_still_takes_it(self):
        for command, options in {"report": "--list-keys --stdio --force --disassembler-style=att",
                                 "annotate": "--sort=pid --view=flame --children --around=a",
                                 "info": "--focus=a --event=0 --inline --normalize", "export": "--sort=pid --inverted",
                                 "diff": "--base=a --input=a", "top": "--output=a --stdio --base=a"}.items():
            text = self.output(command, "--help", *options.split())
            for option in options.split():
                self.assertNotRegex(text, rf"(?m)^  (-\w,|   ) {option.split('=')[0]} ", command)

    def test_ways_to_name_the_input(self):
        report = self.ask("report", "perf.data")
        for words in ((), ("perf.data",), ("-i", "perf.data"), ("report", "-")):
            self.assertEqual(self.ask(*words, input=two_processes()), report)
        self.assertEqual(self.events("perf.data", self.write("copy.data", two_processes())), [("cycles", 22, 4094)])
        self.assertEqual(self.ask("diff", "copy.data", "perf.data"), self.ask("--base", "copy.data", "perf.data"))

    def test_exit_statuses_and_streams(self):
        cut = self.execute(CALLGROVE, "report", "--json", self.put(Recording().sample(1).sample(1).pipe()[:-8]))
        self.assertEqual(sum(row["self_samples"] for row in json.loads(cut.stdout)["rows"]), 1)
        self.assertIn(b"1 sample", cut.stderr)
        for words in ("report", "info", "annotate main", "export --format svg", "diff perf.data", "resolve"):
            self.assertIn("absent", self.failure(*words.split(), "absent", input=b""))
            self.assertIn("--bogus", self.failure(*words.split(), "perf.data", "--bogus", status=2))


class Filters(ReaderTest):
    def assert_keeps(self, option, samples_by_value):
        self.write("perf.data", two_processes())
        for value, samples in samples_by_value.items():
            with self.subTest(value):
                kept = int(sum(self.stacks(option, value).values()))
                self.assertEqual([n for n in range(11) if kept >> n & 1], list(samples))

    def test_comms(self):
        self.assert_keeps("--comms", {"app": range(4), "aide,tool": range(4, 11), "ap": []})

    def test_a_later_list_replaces_an_earlier_one(self):
        self.write("perf.data", two_processes())
        for option, first, second in (("--comms", "app", "tool"), ("--tid", 1, 2), ("--dsos", "app", "lib.so")):
            self.assertEqual(self.stacks(option, first, option, second), self.stacks(option, second))

    def test_pid(self):
        self.assert_keeps("--pid", {"1": range(8), "2": [], "1,5": range(11), "2-5": range(8, 11)})

    def test_tid(self):
        self.assert_keeps("--tid", {"1": range(4), "2,5": range(4, 11)})

    def test_cpu(self):
        self.assert_keeps("--cpu", {"0": [0, 4, 8], "1,3": [1, 3, 5, 7, 9], "2-3": [2, 3, 6, 7, 10]})

    def test_dsos_go_by_the_leaf(self):
        self.assert_keeps("--dsos", {"app": range(4), "lib.so,tool": range(4, 11)})

    def test_time_in_seconds(self):
        self.assert_keeps("--time", {"101.5,104.5": [2, 3, 4], ",101.5": [0, 1], "108.5,": [9, 10],
                                     "+1.5,4.5": [2, 3, 4], "102,104": [2, 3, 4]})

    def test_time_in_percent(self):
        self.assert_keeps("--time", {"15%-45%": [2, 3, 4], "0%-100%": range(11), "25%/1": [0, 1, 2],
                                     "25%/4": [8, 9, 10]})


class Fields(ReaderTest):
    def rows(self, *words):
        return self.ask("report", self.put(SHOP), *words)["rows"]

    def test_info(self):
        info = self.ask("info", self.put(two_processes()))
        self.assertEqual(list(info), ["inputs", "events", "threads", "labels", "modules", "my_code", "notes"])
        self.assertEqual(info["inputs"], [{"name": "input", "format": "perf.data", "base": False, "seconds": 10,
                                           "header": {"host": "testhost"}}])
        self.assertEqual(info["events"], [{"name": "cycles", "unit": "count", "samples": 11, "weight": 2047,
                                           "derived": False}])
        self.assertEqual(info["threads"][-1], {"comm": "tool", "pid": 5, "tid": 5, "samples": 3})
        tool = info["modules"][-1]
        self.assertIn("/absent/tool", tool.pop("problem"))
        self.assertEqual(tool, {"dso": "tool", "path": "/absent/tool", "build_id": None, "samples": 3,
                                "symbols": None, "dwarf": None})
        [note] = info["notes"]
        self.assertEqual((list(note), note["kind"]), (["kind", "message"], "missing-binary"))

    def test_hotspot(self):
        self.assertEqual(self.rows("-s", "symbol")[:2], [
            {"symbol": "pay", "short_symbol": "pay", "percent": 74, **counts(2, 74, 2, 74)},
            {"symbol": "buy", "short_symbol": "buy", "percent": 25, **counts(1, 25, 2, 85)}])

    def test_sort_keys_known_and_unknown(self):
        row = self.ask("report", "-s", "comm,pid,tid,cpu,dso", self.put(two_processes()))["rows"][0]
        self.assertEqual([row[key] for key in ("comm", "pid", "tid", "cpu", "dso")], ["tool", 5, 5, 2, "tool"])
        row = self.rows("-s", "comm,pid,tid,cpu")[0]
        self.assertEqual([row[key] for key in ("comm", "pid", "tid", "cpu")], ["[unknown]", None, None, None])

    def test_tree_and_hidden(self):
        def frame(depth, symbol, percent, *numbers):
            return {"depth": depth, "symbol": symbol, "dso": "[unknown]", "inlined": False, "inferred": False,
                    "short_symbol": symbol, "percent": percent, **counts(*numbers)}

        self.assertEqual(self.rows("--view", "top-down", "-g", "graph,20"), [
            frame(0, "main", 100, 0, 0, 4, 100), frame(1, "buy", 85, 1, 25, 2, 85), frame(2, "pay", 60, 1, 60, 1, 60),
            {"depth": 1, "hidden": 2, "inlined": False, "inferred": False, "percent": 15, **counts(2, 15, 2, 15)}])
        self.assertAlmostEqual(self.rows("--view", "top-down")[2]["percent"], 100 * 60 / 85)

    def test_chain(self):
        self.assertEqual(self.rows("--view", "top-down", "-g", "folded")[0],
                         {"frames": ["main", "buy", "pay"], "percent": 60, **counts(1, 60, 1, 60)})

    def test_base(self):
        self.assertEqual(self.rows("-s", "symbol", "--base", self.write("old", "main;buy 7\nmain;buy;pay 3\n"))[0], {
            "symbol": "pay", "short_symbol": "pay", "percent": 74, **counts(2, 74, 2, 74),
            "change_percent": 2366.66666666667, "is_noise": False,
            "self_change_percent": 2366.66666666667, "self_is_noise": False,
            **{f"base_{name}": number for name, number in counts(1, 3, 1, 3).items()}})

    def test_unlike_events_are_refused_by_name(self):
        for name in ("cycles", "branch-misses"):
            self.write(name + ".data", Recording(Event(name)).sample(1).file())
        message = self.failure("diff", "cycles.data", "branch-misses.data").replace(".data", "_file")
        self.assertRegex(message, r"\bcycles\b")
        self.assertRegex(message, r"\bbranch-misses\b")

    def test_any_name_is_valid_json(self):
        [row] = self.ask("report", self.put(b'say "\\\xff" 1\n'))["rows"]
        self.assertTrue(row["symbol"].startswith('say "\\'), row)

    def test_resolve_of_an_unknown_address(self):
        self.assertEqual(self.ask("resolve", self.build("loom/loom.c"), "ffffff0"), {
            "address": "0xffffff0", "frames": [{"symbol": None, "file": None, "line": None, "inlined": False}]})


class KeysAndValues(ReaderTest):
    def setUp(self):
        super().setUp()
        profile = Profile(("cpu", "nanoseconds"))
        app = profile.mapping("/absent/app")
        main = profile.location(("main", "/src/app.c", 3), mapping=app, address=0x10)
        for address, line, weight in ((0x20, 8, 100), (0x24, 8, 200), (0x30, 9, 400)):
            profile.sample([profile.location(("pay", "/src/app.c", line), mapping=app, address=address), main], weight)
        self.put(profile.encode())

    def test_keys(self):
        self.assertEqual(self.stacks("input", "-g", "function"), {"main;pay": 700})
        self.assertEqual(self.stacks("input", "-g", "srcline"),
                         {"main app.c:3;pay app.c:8": 300, "main app.c:3;pay app.c:9": 400})
        self.assertEqual(sorted(self.stacks("input", "-g", "address").values()), [100, 200, 400])
        rows = self.ask("report", "input", "--view", "top-down", "-g", "srcline", "--full-source-path")["rows"]
        self.assertEqual([row["srcline"] for row in rows], ["/src/app.c:3", "/src/app.c:9", "/src/app.c:8"])

    def test_values(self):
        self.assertEqual(self.stacks("input", "-g", "count"), {"main;pay": 3})
        for word, shown in (("percent", "100.0%"), ("period", "700 ns"), ("count", "3")):
            self.assertRegex(self.output("report", "input", "--view", "top-down", "-g", word),
                             f" {shown} +{shown} .*pay")

    def test_speedscope(self):
        document = json.loads(self.output("export", "--format", "speedscope", "-g", "srcline", "input"))
        self.assertEqual(document["$schema"], "https://www.speedscope.app/file-format-schema.json")
        self.assertEqual(document["profiles"], [{
            "type": "sampled", "name": "cpu", "unit": "nanoseconds", "startValue": 0, "endValue": 700,
            "samples": [[0, 1], [0, 2]], "sampleCounts": [2, 1], "weights": [300, 400]}])
        self.assertEqual(document["shared"]["frames"], [
            {"name": f"{name} app.c:{line}", "file": "/src/app.c", "line": line}
            for name, line in (("main", 3), ("pay", 8), ("pay", 9))])
        [counted] = json.loads(self.output("export", "--format", "speedscope", "-g", "count", "input"))["profiles"]
        self.assertEqual((counted["unit"], counted["weights"]), ("none", [3]))
