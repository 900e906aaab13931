"""Branch stacks: their totals, and their history as frames."""
from tests.support import perf_writer as perf
from tests.support.perf_writer import Branch, Event
from tests.support.reader_case import ReaderTest, app

CONDITIONAL, CALL = 1, 4


def branching(options=0, **form):
    return app(Event(fields=perf.USUAL | perf.BRANCH_STACK, branch_options=options), **form)


class Branches(ReaderTest):
    def history(self, recording):
        """What is known of each branch, by the frame that it left from."""
        rows = self.ask("report", "--view", "bottom-up", "-g", "branch,graph,0", self.put(recording.file()))["rows"]
        return {row["symbol"]: {name: value for name, value in row["branches"].items() if value}
                for row in rows if "branches" in row}

    def history_stacks(self, path):
        """Without the location that follows each name."""
        return {";".join(frame.split()[0] for frame in stack.split(";")): weight
                for stack, weight in self.stacks(path, "-g", "branch").items()}

    def test_totals_in_every_layout(self):
        branches = [Branch(0x1020, 0x1008, 65535, mispredicted=True), Branch(0, 0, 9),
                    Branch(0x1040, 0x1018, 2, aborted=True)]
        for big_endian in (False, True):
            for options in (0, perf.HW_INDEX, perf.HW_INDEX | perf.BRANCH_COUNTERS):
                recording = branching(options, big_endian=big_endian).sample(0x1010, branches=branches, period=70)
                recording.sample(0x1010, branches=branches[:1]).sample(0x1010)
                event, = self.ask("info", self.put(recording.file()))["events"]
                self.assertEqual(event["branches"], {"taken": 3, "mispredicted": 2, "aborted": 1, "cycles": 131072})
                self.assertEqual((event["samples"], event["weight"]), (3, 72))

    def test_branches_come_between_the_leaf_and_its_callers(self):
        recording = branching().sample(0x1010, 0x1091, branches=[Branch(0x1020, 0x1008), Branch(0x1040, 0x1018)])
        self.assert_reads_as(recording.file(), {"app[0x90];app[0x10]": 1})
        self.assertEqual(self.history_stacks("input"),
                         {"app[0x90];app[0x40];app[0x18];app[0x20];app[0x8];app[0x10]": 1})
        self.assertEqual(self.events("input", "-g", "branch"), [("cycles", 1, 1)])

    def test_sums_where_histories_merge_and_split(self):
        recording = branching()
        recording.sample(0x1010, branches=[Branch(0x1020, 0x1008, 3, type=CONDITIONAL), Branch(0x1040, 0x1018, 10)])
        recording.records += recording.records[-1:]
        recording.sample(0x1010, period=50, branches=[Branch(0x1020, 0x1008, 20, mispredicted=True, type=CONDITIONAL),
                                                      Branch(0x1060, 0x1018, 7, aborted=True, type=CALL)])
        self.assertEqual(self.history(recording), {
            "app[0x20]": {"taken": 3, "predicted": 2, "mispredicted": 1, "cycles": 26, "types": {"conditional": 3}},
            "app[0x40]": {"taken": 2, "predicted": 2, "cycles": 20},
            "app[0x60]": {"taken": 1, "predicted": 1, "aborted": 1, "cycles": 7, "types": {"call": 1}}})

    def test_a_loop_is_shown_once_with_its_turns(self):
        turn, entry = [Branch(0x1030, 0x1008, 2), Branch(0x1018, 0x1028, 5)], [Branch(0x1080, 0x1000, 1)]
        recording = branching().sample(0x1010, branches=turn * 3 + entry).sample(0x1010, branches=turn * 5 + entry)
        self.assertEqual(self.history(recording), {
            "app[0x30]": {"taken": 2, "predicted": 2, "cycles": 4, "loops": 2, "iterations": 8, "iteration_cycles": 56},
            "app[0x18]": {"taken": 2, "predicted": 2, "cycles": 10},
            "app[0x80]": {"taken": 2, "predicted": 2, "cycles": 2}})
        self.assertEqual(self.history_stacks("input"),
                         {"app[0x80];app[0x0];app[0x18];app[0x28];app[0x30];app[0x8];app[0x10]": 2})

    def test_a_sample_without_branches_keeps_its_weight(self):
        recording = branching().sample(0x1010, period=3).sample(0x1010, branches=[Branch(0x1020, 0x1008)])
        self.assertEqual(self.history_stacks(self.put(recording.file())),
                         {"app[0x10]": 3, "app[0x20];app[0x8];app[0x10]": 1})
