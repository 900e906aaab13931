"""The command line of further events and labels, with their JSON fields."""
from tests.support.harness import CALLGROVE, ProgramTest
from tests.support.perf_writer import PID
from tests.support.pprof_writer import Profile
from tests.support.schedule_writer import Schedule


def counts(samples, weight):
    return {"self_samples": samples, "self_weight": weight, "total_samples": samples, "total_weight": weight}


class Measures(ProgramTest):
    def setUp(self):
        super().setUp()
        profile = Profile(("cycles", "count"), ("instructions", "count"), default="cycles")
        busy, stalled, free = (profile.location((name, "/absent/a.c", line))
                               for name, line in (("busy", 1), ("stalled", 2), ("free", 3)))
        for _ in range(40):
            profile.sample([busy], 10, 25, labels={"tenant": "big", "size": 8})
        profile.sample([stalled], 100, 10, labels={"tenant": "small"}).sample([free], 0, 240)
        self.write("perf.data", profile.encode())

    def test_rows_have_events_and_ratios(self):
        rows = {row["symbol"]: row for row in self.ask("report", "--also", "instructions")["rows"]}
        self.assertEqual(rows["busy"]["events"], {"cycles": counts(40, 400), "instructions": counts(40, 1000)})
        self.assertEqual({name: row["ratios"] for name, row in rows.items()},
                         {"busy": {"ipc": 2.5}, "stalled": {"ipc": 0.1}, "free": {"ipc": None}})
        self.assertEqual(self.ask("report", "--also", "all"), self.ask("report", "--also", "1"))

    def test_the_fields_are_there_whenever_they_are_asked_for(self):
        self.assertNotIn("events", self.ask("report")["rows"][0])
        [row] = self.ask("report", "--also", "all", self.write("one", "main 3\n"))["rows"]
        self.assertEqual((list(row["events"].values()), row["ratios"]), ([counts(1, 3)], {}))

    def test_text_marks_a_ratio_of_few_samples(self):
        lines = [line.split() for line in self.output("report", "--also", "all", "-s", "symbol").splitlines()]
        self.assertEqual(lines[1:], [["Self", "Total", "IPC", "instructions", "Function"],
                                     ["80.0%", "80.0%", "2.50", "80.0%", "busy"],
                                     ["20.0%", "20.0%", "~0.10", "0.8%", "stalled"], ["19.2%", "free"]])

    def test_annotate_has_them_too(self):
        [line] = (line for line in self.ask("annotate", "busy", "--also", "all")["lines"] if line["line"] == 1)
        self.assertEqual((line["events"]["instructions"], line["ratios"]), (counts(40, 1000), {"ipc": 2.5}))
        self.assertRegex(self.output("annotate", "busy", "--also", "all"), r"IPC +instructions\n(.*\n)*.* 2\.50 +80\.0% +1 ")

    def test_an_export_holds_one_event_whatever_the_config_says(self):
        self.write(".config/callgrove/config", "[defaults]\nalso = all\n")
        self.assertEqual(self.stacks(), {"busy": 400, "stalled": 100})

    def test_an_unknown_event_is_refused(self):
        self.assertIn("there is no event nope", self.failure("report", "--also", "nope"))

    def test_labels_sort_and_filter(self):
        rows = self.ask("report", "--sort", "label:tenant,label:size")["rows"]
        self.assertEqual([(row["label:tenant"], row["label:size"], row["percent"]) for row in rows],
                         [("big", 8, 80), ("small", None, 20)])
        self.assertEqual(self.stacks("--label", "tenant=small"), {"stalled": 100})
        self.assertEqual(self.stacks("--label", "size="), {"stalled": 100})

    def test_info_lists_labels(self):
        self.assertEqual(self.ask("info")["labels"], [
            {"key": "size", "value_count": 1, "values": [{"value": "8", "samples": 40}]},
            {"key": "tenant", "value_count": 2,
             "values": [{"value": "big", "samples": 40}, {"value": "small", "samples": 1}]}])
        self.assertRegex(self.output("info"), r"\n +40  tenant=big\n")

    def test_info_counts_only_recorded_samples_for_threads_and_modules(self):
        story = Schedule().begins().runs(0, 100, PID, "main").leaves(100, PID, "main").enters(300, PID).ends(310, PID)
        info = self.ask("info", self.write("waits", story.file()))
        recorded, derived = (sum(event["samples"] for event in info["events"] if event["derived"] == is_derived)
                             for is_derived in (False, True))
        self.assertGreater(derived, 0)
        self.assertEqual([sum(item["samples"] for item in info[part]) for part in ("threads", "modules")], [recorded] * 2)

    def test_a_label_or_a_module_that_does_not_exist_is_said(self):
        for words in (("--sort", "label:nope"), ("--label", "nope=1"), ("--hide-dsos", "nope")):
            self.assertIn("nope", self.execute(CALLGROVE, "report", *words).stderr.decode(), words)

    def test_a_regex_that_gives_up_is_an_error(self):
        self.assertIn("(a+)+$", self.failure("report", "--focus", "(a+)+$", self.write("slow", "a" * 40 + "_ 1\n")))
