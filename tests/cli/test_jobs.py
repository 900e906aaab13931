"""Any number of threads reads a recording alike, even while its processes change under the samples in flight."""
import random
import struct
from collections import Counter

from tests.support import perf_writer as perf
from tests.support.jit_writer import JitDump
from tests.support.perf_writer import PID, Event, Recording
from tests.support.reader_case import ReaderTest
from tests.support.recorded_case import RecordedTest
from tests.support.schedule_writer import Schedule, kallsyms

JOBS = (1, 2, 16)
BASES = (0x10000, 0x20000, 0x30000)
ROUND = 500
FRAME_POINTER, STACK_POINTER, PROGRAM_COUNTER = 6, 7, 8  # perf's numbers for x86-64
STACK = 0x7FF000000


class Churn:
    """Writes processes that fork, exec and map files over one another, and notes the stack of each sample."""

    def __init__(self, recording, seed):
        self.recording, self.chooser = recording, random.Random(seed)
        self.files, self.stacks, self.tails = {PID: {}}, Counter(), {}
        self.execute(PID)

    def map(self, pid, base):
        self.files[pid][base] = f"lib{self.chooser.randrange(40)}"
        self.recording.mmap(f"/absent/{self.files[pid][base]}", base, pid=pid)

    def execute(self, pid):
        self.recording.comm(f"job{self.chooser.randrange(9)}", pid, is_exec=True)
        for base in BASES:
            self.map(pid, base)

    def fork(self, parent):
        child = PID + self.chooser.randrange(1, 12)
        if child != parent:
            self.recording.exit(child).fork(child, parent=parent)
            self.files[child] = dict(self.files[parent])

    def sample(self, pid, write):
        """A process's stacks share their outer callers, as real ones do."""
        places = [(self.chooser.choice(BASES), 16 * self.chooser.randrange(1, 200)) for _ in range(3)]
        places = self.tails[pid] = places + self.tails.get(pid, [])[self.chooser.randrange(2, 6):][:8]
        write(self.recording, pid, [base + offset + (depth > 0) for depth, (base, offset) in enumerate(places)])
        self.stacks[";".join(f"{self.files[pid][base]}[{offset:#x}]" for base, offset in reversed(places))] += 1

    def run(self, count, write):
        changes = (self.fork, self.execute, lambda pid: self.map(pid, self.chooser.choice(BASES)))
        for number in range(count):
            pid = self.chooser.choice(list(self.files))
            if self.chooser.random() < 0.01:
                self.chooser.choice(changes)(pid)
            self.sample(pid, write)
            if number % ROUND == 0:
                self.recording.finished_round()
        return dict(self.stacks)


def write_chain(recording, pid, addresses):
    recording.sample(*addresses, pid=pid)


def write_dump(recording, pid, addresses):
    """A chain of frame records, which is what the unwinder follows in a file that it cannot find."""
    records = b"".join(struct.pack("<2Q", STACK + 16 * depth if depth < len(addresses) - 1 else 0, address)
                       for depth, address in enumerate(addresses[1:], 1))
    recording.sample(addresses[0], pid=pid, chain=[], registers=(STACK, STACK, addresses[0]), stack=records + bytes(2000))


class JobsCase:
    def assert_alike(self, *words):
        """Returns what all printed."""
        first, *others = (self.output(*words, "--jobs", str(jobs)) for jobs in JOBS)
        self.assertTrue(all(other == first for other in others), f"{words} depends on --jobs")
        return first

    def assert_stacks(self, expected, *words):
        for jobs in JOBS:
            self.assertTrue(self.stacks(*words, "--jobs", str(jobs)) == expected, f"wrong stacks with {jobs} jobs")


class WrittenRecordings(JobsCase, ReaderTest):
    def test_call_chains_of_changing_processes(self):
        recording = Recording()
        stacks = Churn(recording, 1).run(20000, write_chain)
        self.assert_stacks(stacks, self.put(recording.file()))
        self.assert_alike("report", "--json", "--sort", "comm,pid,dso", "input")
        self.assert_alike("info", "--json", "input")
        self.assert_stacks(stacks, self.put(recording.pipe()))
        self.assert_stacks(stacks, self.put(recording.compress(piece=60000).file()))

    def test_stack_dumps_of_changing_processes(self):
        registers = 1 << FRAME_POINTER | 1 << STACK_POINTER | 1 << PROGRAM_COUNTER
        recording = Recording(Event(fields=perf.USUAL | perf.REGS_USER | perf.STACK_USER, registers=registers))
        recording.features[perf.ARCHITECTURE] = recording.text("x86_64")
        stacks = Churn(recording, 2).run(6000, write_dump)
        self.assert_stacks({f"[truncated];{stack}": count for stack, count in stacks.items()}, self.put(recording.file()))
        self.assert_alike("info", "--json", "input")

    def test_a_process_with_many_mappings(self):
        recording, stacks = Recording(), Counter()
        for number in range(400):
            recording.mmap("/absent/filler", 0x100000 + 0x2000 * number).mmap(f"/absent/lib{number % 3}", 0x1000)
            for _ in range(30):
                recording.sample(0x1010)
                stacks[f"lib{number % 3}[0x10]"] += 1
        self.assert_stacks(dict(stacks), self.put(recording.file()))

    def test_jit_code_that_takes_the_place_of_other_code(self):
        recording, dump, stacks = Recording(), JitDump(), {}
        recording.mmap(str(self.folder / "jit-100.dump"), 0x1000, time=1000).mmap("//anon", 0x10000)
        dump.load("outer", 0x10100)
        for number in range(5):
            dump.load(f"inner{number}", 0x10000, time=recording.clock + 5)
            for _ in range(5000):
                recording.sample(0x10010, 0x10021, 0x10111)
            stacks[f"outer;inner{number};inner{number}"] = 5000
        self.write("jit-100.dump", dump.content)
        self.assert_stacks(stacks, self.put(recording.file()))

    def test_waits(self):
        chooser, schedule = random.Random(3), Schedule().begins()
        for time in range(0, 60000, 20):
            tid = PID + 1 + time // 6000
            if time % 6000 == 0:
                schedule.starts(time, tid).comm(f"helper{tid}", tid=tid, **schedule.at(time, tid))
            schedule.leaves(time + 1, PID, chooser.choice(("main;nap;do_nanosleep", "main;lock;futex_wait")))
            schedule.enters(time + 2, tid).runs(time, time + 10, tid, chooser.choice(("work", "work;hold")))
            schedule.wakes(time + 11, tid, PID).leaves(time + 12, tid, "idle;ep_poll").enters(time + 13, PID)
            if time % 7000 == 0:
                schedule.lost(3, **schedule.at(time + 14, PID))
            schedule.finished_round()
        self.put(schedule.file())
        for event in ("wall-time", "critical-path"):
            words = ("--event", event, "--kallsyms", self.write("kallsyms", kallsyms()), "input")
            self.assertIn("futex_wait" if event == "wall-time" else "hold",
                          self.assert_alike("report", "--json", "--sort", "comm,symbol", *words))

    def test_the_number_must_be_in_range(self):
        for value in ("0", "257", "many"):
            self.assertIn("from 1 to 256", self.failure("report", "--jobs", value, status=2))


class RecordedPrograms(JobsCase, RecordedTest):
    def test_stack_dumps_of_a_shell_and_its_children(self):
        script = "for i in 1 2 3 4; do /usr/bin/python3 -c 'import json, decimal; sum(range(10**6))' & done; wait"
        path = self.record("sh", "-c", script, unwind="dwarf")
        self.assertIn("_PyEval_EvalFrameDefault", self.assert_alike("export", "--format", "folded", path))
        self.assert_alike("report", "--json", "--view", "bottom-up", "--sort", "srcline", path)
