"""Changes as percentages, several runs a side, and the regression gate."""
import random
import subprocess

from tests.support.harness import CALLGROVE, ProgramTest


class RunsTest(ProgramTest):
    def runs(self, side, *weights, steady=90000):
        return [self.write(f"{side}{number}", f"main;steady {steady}\nmain;watched {weight}\n")
                for number, weight in enumerate(weights)]

    def watched(self, old, new):
        report = self.ask("report", *self.runs("old", *old), "--vs", *self.runs("new", *new))
        return report, next(row for row in report["rows"] if row["symbol"] == "watched")

    def gate(self, percent, *files, status):
        return self.execute(CALLGROVE, "diff", "--fail-above", percent, *files, status=status).stderr.decode()


class Changes(RunsTest):
    def test_a_change_is_shown_in_points_and_of_its_old_value(self):
        files = (*self.runs("old", 10000), *self.runs("new", 35000))
        self.assertRegex(self.output("diff", "--changes", *files), r"(?s)change \+25\.0%.*\+20\.0% +\+250% +watched")
        self.assertNotIn("250", self.output("diff", *files).split("\n", 2)[2])

    def test_sides_with_different_numbers_of_runs_are_compared_by_their_means(self):
        report, row = self.watched((9900, 10100), (12000, 11900, 12100))
        self.assertEqual((report["base_weight"], report["weight"]), (100000, 102000))
        self.assertEqual((row["base_total_weight"], row["total_weight"], row["is_noise"]), (10000, 12000, False))
        self.assertAlmostEqual(row["change_percent"], 20)

    def test_noise_ends_where_the_table_of_students_t_says(self):
        """Each side's deviation is 1,000, so t is the change over 816.5, with 4 degrees of freedom. The tables have
        2.776 for 5% and 2.999 for 4%, and the limit is 4.55%."""
        for change, is_noise in ((2260, True), (2450, False)):
            old = (9000, 10000, 11000)
            self.assertEqual(self.watched(old, [weight + change for weight in old])[1]["is_noise"], is_noise)

    def test_the_summary_starts_with_the_lines_that_went_the_way_of_the_whole(self):
        files = ("--base", self.write("old", "main;a 5000\nmain;b 5000\nmain;c 5000\n"),
                 self.write("new", "main;a 1000\nmain;b 7500\nmain;c 5010\n"))
        summary = self.ask("summary", *files)
        self.assertEqual([(row["symbol"], row["change_percent"]) for row in summary["findings"]], [("a", -80), ("b", 50)])
        self.assertEqual((summary["base_weight"], summary["weight"]), (15000, 13510))
        self.assertIn("Nothing in your code changed", self.output("summary", "--base", "old", "old"))


class Gate(RunsTest):
    def test_only_growth_above_the_limit_fails(self):
        old, slower, faster = self.runs("old", 10000), self.runs("slower", 15000), self.runs("faster", 5000)
        self.assertIn("regression: watched +50.0%, from 10,000 to 15,000", self.gate(10, *old, *slower, status=3))
        self.assertIn("no regression", self.gate(50, *old, *slower, status=0))
        self.gate(10, *old, *faster, status=0)

    def test_a_new_function_counts_from_one_percent(self):
        old = self.write("old", "main;steady 90000\n")
        self.assertIn("watched new", self.gate(10, old, *self.runs("new", 1000), status=3))
        self.gate(10, old, *self.runs("new", 800), status=0)

    def test_the_spread_of_runs_decides(self):
        self.gate(10, *self.runs("old", 10100, 9900, 10000), "--vs", *self.runs("new", 12100, 11900, 12000), status=3)
        self.gate(10, *self.runs("old", 5000, 15000, 10000), "--vs", *self.runs("new", 7000, 17000, 12000), status=0)

    def on_a_shared_machine(self, side, steady, watched, speeds):
        return [self.write(f"{side}{run}", f"main;steady {steady * speed:.0f}\nmain;watched {watched * speed:.0f}\n")
                for run, speed in enumerate(speeds)]

    def test_a_slowdown_is_caught_where_whole_runs_vary_more(self):
        speeds = (0.7, 1.3, 1, 0.8, 1.2)
        old = self.on_a_shared_machine("old", 30000, 70000, speeds)
        said = self.gate(10, *old, "--vs", *self.on_a_shared_machine("new", 30000, 91000, speeds), status=3)
        self.assertEqual(said, "callgrove: regression: watched +30.0%, from 70,000 to 91,000 and from 70.0% to 75.2% of a run\n")
        slower_machine = [speed * 1.15 for speed in speeds]
        self.gate(10, *old, "--vs", *self.on_a_shared_machine("new", 30000, 70000, slower_machine), status=0)
        self.gate(10, *old, "--vs", *self.on_a_shared_machine("new", 30000, 35000, slower_machine), status=0)

    def test_many_functions_raise_no_more_false_alarms(self):
        """Without a correction, most of these trials would fail."""
        chance = random.Random(1)
        alarms = 0
        for _ in range(20):
            files = [self.write(f"run{run}", "".join(f"f{i} {chance.gauss(100000, 15000):.0f}\n" for i in range(50)))
                     for run in range(10)]
            done = subprocess.run([CALLGROVE, "diff", "--fail-above", "1", *files[:5], "--vs", *files[5:]],
                                  cwd=self.folder, env=self.environment, capture_output=True)
            self.assertIn(done.returncode, (0, 3))
            alarms += done.returncode == 3
        self.assertLessEqual(alarms, 2)

    def test_what_cannot_be_judged_does_not_pass(self):
        [run] = self.runs("old", 10000)
        self.execute(CALLGROVE, "report", "--fail-above", 10, run, status=2)
        self.assertIn("without samples", self.gate(10, "--focus", "absent", run, run, status=1))
        self.gate(10, run, "--vs", status=2)
        self.assertIn("at most 40 runs", self.gate(10, *[run] * 21, "--vs", *[run] * 20, status=2))
        for percent in ("-1", "nan", "ten"):
            self.gate(percent, run, run, status=2)


class Summary(ProgramTest):
    def test_the_callers_are_the_costliest_whole_way(self):
        """`near` is the costlier caller, but no one way through it is as costly as that through `far`."""
        stacks = self.write("stacks", "main;a;near;leaf 30\nmain;b;near;leaf 30\nmain;far;leaf 40\n")
        self.assertEqual(self.ask("summary", stacks)["findings"][0]["callers"], ["far", "main"])

    def test_ways_that_differ_only_beyond_those_shown_are_one(self):
        shown = list("abcdefgh")
        stacks = "".join(f"{root};{';'.join(shown)};leaf 30\n" for root in "xy") + "main;far;leaf 40\n"
        self.assertEqual(self.ask("summary", self.write("stacks", stacks))["findings"][0]["callers"], shown[::-1])

    def test_a_closure_on_its_functions_line_is_no_second_way(self):
        stacks = self.write("stacks", "main (/a/app.py:1);sort (/a/app.py:9) 55\n"
                                      "main (/a/app.py:1);sort (/a/app.py:9);key (/a/app.py:9) 45\n")
        self.assertRegex(self.output("summary", stacks), r"100\.0% app\.py:9 in sort.*\n +called from main")

    def test_a_flat_profile_states_a_true_bound(self):
        stacks = self.write("stacks", "".join(f"main;f{i} 1\n" for i in range(30)))
        self.assertIn("more than 3.4%", self.output("summary", stacks))

    def test_a_profile_is_not_flat_where_most_of_it_is_not_mine(self):
        stacks = self.write("stacks", "other 70\n" + "".join(f"main (/a/app.py:1);f{i} (/a/app.py:{i + 2}) 1\n" for i in range(30)))
        summary = self.output("summary", stacks)
        self.assertIn("70.0% has none of it", " ".join(summary.split()))
        self.assertNotIn("flat", summary)
