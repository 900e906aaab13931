"""Stacks are whole, or hang under [truncated] with a note that names the cause."""
import shutil

from tests.support import perf_writer as perf
from tests.support.harness import PROGRAMS
from tests.support.perf_writer import IN_KERNEL, IN_USER, KERNEL, Branch, Event, Recording
from tests.support.reader_case import ReaderTest, app

X86_64_REGISTERS = 1 << 7 | 1 << 8  # rsp and rip
DUMPS = Event(fields=perf.USUAL & ~perf.CALLCHAIN | perf.REGS_USER | perf.STACK_USER, registers=X86_64_REGISTERS)
START = 0x400000


def distinct(length):
    return [0x1010 + 4 * index for index in range(length)]


class ChainLimit(ReaderTest):
    def cut_lengths(self, *chains):
        recording = app()
        for chain in chains:
            recording.sample(*chain)
        stacks = self.stacks(self.put(recording.file()))
        return sorted(stack.count(";") for stack in stacks if stack.startswith("[truncated]"))

    def test_the_limit_is_the_length_of_the_longest_chain(self):
        self.assertEqual(self.cut_lengths(distinct(20), distinct(64), distinct(63)), [64])
        self.assertIn("limit of 64 frames", self.notes("input")["truncated-stacks"])
        self.assertEqual(self.cut_lengths(distinct(127), distinct(500)), [500])
        self.assertEqual(self.cut_lengths([0x1010] * 77, [0x1010] * 70), [77])

    def test_a_longest_chain_with_no_sign_of_a_cut_is_whole(self):
        self.assertEqual(self.cut_lengths(distinct(127), distinct(141)), [])

    def test_garbage_is_not_blamed_on_the_limit(self):
        self.assertEqual(self.cut_lengths([0x1010] + [0xBAD0000] * 126), [127])
        note = self.notes("input")["truncated-stacks"]
        self.assertIn("-fno-omit-frame-pointer", note)
        self.assertNotIn("sysctl", note)

    def test_a_full_lbr_stack_is_cut(self):
        recording = app(Event(fields=perf.USUAL | perf.BRANCH_STACK, branch_options=perf.CALL_STACK))
        for count in (32, 16):
            recording.sample(0x1010, branches=[Branch(source, 0x1010) for source in distinct(count)])
        stacks = self.stacks(self.put(recording.file()))
        self.assertEqual([stack.count("app") for stack in stacks if "[truncated]" in stack], [33])
        self.assertIn("LBR", self.notes("input")["truncated-stacks"])


class BuiltPrograms(ReaderTest):
    def link(self, compiler, source, *flags):
        if not shutil.which(compiler):
            self.skipTest(f"{compiler} is not installed")
        self.execute(compiler, "-nostdlib", "-static", f"-Wl,-Ttext-segment={START:#x}", *flags, source, "-o", "program")
        lines = self.execute(compiler.replace("gcc", "nm"), "program").stdout.decode().splitlines()
        self.labels = {name: int(address, 16) for address, _, name in map(str.split, lines)}

    def recording(self, event, architecture="x86_64"):
        recording = Recording(event).mmap(str(self.folder / "program"), START, size=0x10000)
        recording.features[perf.ARCHITECTURE] = recording.text(architecture)
        return recording

    def unwind(self, recording, label, *words):
        words = [self.labels.get(word, 0) for word in words]
        recording.sample(self.labels[label], registers=(0x7FFD0000, self.labels[label]), stack=recording.words(*words))
        return list(self.stacks(self.put(recording.file()), "--no-infer"))

    def test_each_cause_has_its_note(self):
        self.link("x86_64-linux-gnu-gcc", PROGRAMS / "frames_x86_64.s")
        self.assertEqual(self.unwind(self.recording(DUMPS), "aligned", 0), ["[truncated];aligns_later"])
        self.assertIn("nor a frame pointer in program", self.notes("input")["truncated-stacks"])
        self.assertEqual(self.unwind(self.recording(DUMPS, "riscv64"), "plain", "start_return"), ["[truncated];plain"])
        self.assertIn("only for x86-64 and AArch64", self.notes("input")["unsupported-unwinding"])
        recording = self.recording(DUMPS)
        (self.folder / "program").unlink()
        self.assertRegex(self.unwind(recording, "plain", "start_return")[0], r"^\[truncated\];program")
        self.assertIn("the recorded build of program", self.notes("input")["truncated-stacks"])

    def test_a_32_bit_program_is_not_told_to_record_larger_dumps(self):
        recording = app(DUMPS).sample(0x1010, registers=(0xFFD0000, 0x1010), stack=bytes(8), abi=1)
        notes = self.notes(self.put(recording.file()))
        self.assertIn("32-bit", notes["unsupported-unwinding"])
        self.assertNotIn("truncated-stacks", notes)

    def test_entries_after_a_terminator_in_eh_frame_are_read(self):
        self.write("first.s", "first: .cfi_startproc\nret\n.cfi_escape 0, 0, 0, 0, 0, 0, 0\n.cfi_endproc\n")
        self.link("x86_64-linux-gnu-gcc", PROGRAMS / "frames_x86_64.s", "first.s", "-Wl,--no-eh-frame-hdr")
        # The first FDE ends in no-ops, which become a terminator once its length is four less.
        program = (self.folder / "program").read_bytes()
        self.write("program", program.replace(bytes.fromhex("14000000 1c000000"), bytes.fromhex("10000000 1c000000"), 1))
        frames = self.execute("x86_64-linux-gnu-readelf", "--debug-dump=frames", "program").stdout.decode()
        self.assertRegex(frames, r"(?s)FDE.*ZERO terminator.*FDE")
        self.assertEqual(self.unwind(self.recording(DUMPS), "plain_middle", 0, 0, 0, "start_return"), ["_start;plain"])

    def test_the_link_register_names_the_caller_of_a_leaf_on_aarch64(self):
        self.link("aarch64-linux-gnu-gcc", PROGRAMS / "frames_aarch64.s")
        at = self.labels
        at["before_record"] = at["outer"] + 4
        for leaf, link, expected in (("leaf_middle", "signs_return", "_start;signs;leaf"),
                                     ("bare_leaf", "signs_return", "_start;signs;bare_leaf"),
                                     ("before_record", "signs_return", "_start;signs;outer"),
                                     ("outer_return", "outer_return", "_start;outer"),  # it is stale after a call
                                     ("leaf_middle", "start_return", "_start;leaf"),  # the chain has it already
                                     ("leaf_middle", "signs_leaving", "_start;leaf")):  # it follows no call
            recording = self.recording(Event(fields=perf.USUAL | perf.REGS_USER, registers=1 << 30), "aarch64")
            recording.sample(at[leaf], at["start_return"], registers=(at[link] | 0x5A << 48,))
            self.assertEqual(list(self.stacks(self.put(recording.file()), "--no-infer")), [expected])
        recording = self.recording(Event(fields=perf.USUAL | perf.REGS_USER, registers=1 << 30), "aarch64")
        recording.sample(2**63, mode=KERNEL, chain=[IN_KERNEL, 2**63, IN_USER, at["leaf"], at["start_return"]],
                         registers=(at["signs_return"],))
        self.assertRegex(list(self.stacks(self.put(recording.file()), "--no-infer"))[0], "^_start;signs;leaf;[^;]*$")

    def test_pythons_trampolines_are_known_by_their_names(self):
        self.link("x86_64-linux-gnu-gcc", PROGRAMS / "frames_x86_64.s")
        self.write("root/tmp/perf-100.map", "900000 b py::churn:a.py\n")
        recording = self.recording(DUMPS).mmap("//anon", 0x900000)
        words = recording.words(0x900006, 0, self.labels["start_return"])
        recording.sample(self.labels["plain"], registers=(0x7FFD0000, self.labels["plain"]), stack=words)
        self.write(f"root{self.folder}/program", (self.folder / "program").read_bytes())
        self.assertEqual(list(self.stacks(self.put(recording.file()), "--no-infer", "--symfs", "root")),
                         ["_start;py::churn:a.py;plain"])
