"""Frames that a recording lacks and a call instruction proves: where they appear, where they must not, and their lines."""
import platform
import re

from tests.support.perf_writer import (BRANCH_STACK, IN_KERNEL, IN_USER, KERNEL, USUAL, Branch, Event, Recording)
from tests.support.recorded_case import RecordedTest, line_of

GAPS = "inferred/gaps.S"
HIDDEN = "inferred/hidden.c"
DECOYS = "inferred/decoys.c"


class MadeUpStacks:
    """The same cases for each architecture."""

    def setUp(self):
        super().setUp()
        self.need(self.compiler)
        self.build(GAPS, "-nostdlib", "-static", "-Wl,-Ttext-segment=0x400000", compiler=self.compiler)
        table = self.execute("nm", "-P", "program").stdout.decode()
        self.at = {words[0]: int(words[2], 16) for words in map(str.split, table.splitlines())}

    def start(self, *events):
        return Recording(*events).mmap(str(self.folder / "program"), 0x400000, 0x10000)

    def stack(self, *labels, words=()):
        self.write("perf.data", self.start().sample(*(self.at[label] for label in labels)).file())
        [stack] = self.stacks(*words)
        return stack

    def line(self, label):
        """Of the frame that is inferred between the leaf and a return address."""
        return self.stack("leaf", label, words=("-g", "srcline")).split(";")[1]

    def test_a_hidden_caller_comes_back(self):
        self.assertEqual(self.stack("leaf", "after_once"), "_start;once;leaf")
        self.assertEqual(self.stack("leaf", "after_forwards"), "_start;forwards;leaf")

    def test_every_gap_of_a_stack_is_filled(self):
        self.assertEqual(self.stack("leaf", "after_once", "after_twice"), "_start;twice;_start;once;leaf")

    def test_it_can_be_turned_off(self):
        self.assertEqual(self.stack("leaf", "after_once", words=["--no-infer"]), "_start;leaf")

    def test_rows_are_marked(self):
        self.stack("leaf", "after_once")
        rows = self.ask("report", "--view", "top-down")["rows"]
        self.assertEqual({row["symbol"]: row["inferred"] for row in rows}, {"_start": False, "once": True, "leaf": False})

    def test_nothing_is_missing_from_a_whole_stack(self):
        self.assertEqual(self.stack("leaf", "after_leaf"), "_start;leaf")

    def test_an_alias_or_a_clone_is_not_another_function(self):
        self.assertEqual(self.stack("leaf", "after_other_name"), "_start;leaf")
        self.assertEqual(self.stack("split.cold", "after_split"), "_start;split")

    def test_a_call_that_names_no_function_proves_nothing(self):
        for label in ("after_pointer", "after_veneer", "after_inside"):
            self.assertEqual(self.stack("leaf", label), "_start;leaf", label)

    def test_an_interrupted_function_made_no_call(self):
        self.assertEqual(self.stack("runtime.asyncPreempt", "after_once"), "_start;runtime.asyncPreempt")
        self.assertNotIn("once", self.stack("signal_return", "after_once"))

    def test_the_first_user_frame_under_the_kernel_made_no_call(self):
        for address in (self.at["after_once"], self.at["after_once"] - 1):
            chain = [IN_KERNEL, 0xffffffff81000000, IN_USER, address]
            self.write("perf.data", self.start().sample(chain[1], mode=KERNEL, chain=chain).file())
            self.assertNotIn("once", "".join(self.stacks()))

    def test_a_branch_history_is_left_alone(self):
        recording = self.start(Event(fields=USUAL | BRANCH_STACK))
        recording.sample(self.at["leaf"], branches=[Branch(self.at["after_once"] - 1, self.at["leaf"])])
        self.write("perf.data", recording.file())
        rows = self.ask("report", "--branch-history", "--view", "top-down")["rows"]
        self.assertEqual({row["symbol"] for row in rows}, {"_start", "leaf"})

    def test_the_one_call_that_leads_on_gives_the_line(self):
        for name, text in (("once", "the only call"), ("forwards", "the tail call"), ("unrolled", "two copies"),
                           ("only_pointer", "nothing else"), ("split", "in the cold part")):
            self.assertEqual(self.line(f"after_{name}"), f"{name} gaps.S:{line_of(GAPS, text)}")

    def test_no_line_is_guessed(self):
        for name in ("twice", "both_ways", "with_pointer"):
            self.assertEqual(self.line(f"after_{name}"), name)


class X86(MadeUpStacks, RecordedTest):
    compiler = "x86_64-linux-gnu-gcc"

    def test_bytes_that_only_look_like_a_call(self):
        self.assertEqual(self.stack("leaf", "after_lookalike"), "_start;leaf")


class AArch64(MadeUpStacks, RecordedTest):
    compiler = "aarch64-linux-gnu-gcc"


class RealPrograms(RecordedTest):
    def check(self, *flags, compiler="gcc", unwind="fp"):
        self.need(compiler)
        flags = ("-O2", "-foptimize-sibling-calls", "-momit-leaf-frame-pointer", *flags)
        self.record(self.build(HIDDEN, *flags, compiler=compiler), unwind=unwind)
        stacks = self.stacks("-g", "srcline")
        copies = r"(__)?mem\w+|libc\.so[^;]*"
        for caller, leaf in (("middle", "frameless"), ("passes_on", "last_stop"), ("copy_rows", copies)):
            ending = {stack: weight for stack, weight in stacks.items() if re.search(f";({leaf})( [^;]*)?$", stack)}
            wanted = rf"main hidden\.c:\d+;{caller} hidden\.c:{line_of(HIDDEN, f'hides {caller}')};[^;]*$"
            right = sum(weight for stack, weight in ending.items() if re.search(wanted, stack))
            self.assertGreater(right, 0.7 * sum(ending.values()), ending)

    def test_frame_pointers(self):
        self.check()

    def test_no_line_is_blamed_for_what_another_led_to(self):
        if platform.machine() != "x86_64":
            self.skipTest("the decoys are for the x86 routines of glibc")
        self.record(self.build(DECOYS, "-D_GNU_SOURCE", "-O2", "-foptimize-sibling-calls", "-momit-leaf-frame-pointer"), unwind="fp")
        for function, remark in (("compare", "runs on"), ("append", "jumps into"), ("send_all", "decoy for a tail"),
                                 ("idle", "decoy for a signal")):
            with self.subTest(function):
                blamed = self.share(rf"{function} decoys\.c:{line_of(DECOYS, remark)}", "-g", "srcline")
                self.assertLess(blamed, self.share(function) / 10)

    def test_a_librarys_call_counts_if_the_caller_hands_it_the_callee(self):
        self.write("apply.c", "void apply(void (*function)(long), long count) { function(count); }\n")
        self.write("run.c", """void apply(void (*)(long), long); volatile long sink, rounds = 100000000;
            __attribute__((noinline)) void work(long count) { while (count--) sink++; }
            __attribute__((noinline)) void run(long count) {
                if (count < 10) { work(count); return; }
                apply(work, count); }
            int main(void) { run(rounds); return 0; }\n""")
        self.execute("gcc", "-O2", "-shared", "-fPIC", "apply.c", "-o", "libapply.so")
        self.execute("gcc", "-O2", "-g", "run.c", "-L.", "-lapply", "-Wl,-rpath,$ORIGIN", "-o", "run")
        self.record(self.folder / "run", unwind="dwarf")
        self.assert_share(r"run( run\.c:5)?;work [^;]*", "-g", "srcline")

    def test_stack_dumps(self):
        self.check(unwind="dwarf")

    def test_a_static_program(self):
        self.check("-static")

    def test_calls_without_stubs(self):
        if platform.machine() != "x86_64":
            self.skipTest("only x86 calls through the global offset table")
        self.check("-fno-plt", "-fPIC", "-Wa,-mrelax-relocations=no")

    def test_clang(self):
        self.check(compiler="clang")
