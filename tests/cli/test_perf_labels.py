"""The labels of perf.data: tracepoint fields, system calls, cgroups and the mappings of data addresses."""
import random

from tests.support import perf_writer as perf
from tests.support.harness import CALLGROVE
from tests.support.perf_writer import Event
from tests.support.reader_case import ReaderTest, app

OPEN = ("demo:open", 7, ("char comm[8]", 8, 0), ("__data_loc char[] path", 4, 0), ("__rel_loc char[] mode", 4, 0),
        ("short result", 2, 1), ("u16 ports[2]", 4, 0), ("const void * buffer", 8, 0))
SYS_ENTER = ("raw_syscalls:sys_enter", 9, ("long id", 8, 1), ("unsigned long args[6]", 48, 0))


def tracing(form, **how):
    recording = app(Event(form[0], perf.USUAL | perf.RAW, type=2, config=form[1]), **how)
    recording.features[perf.TRACING_DATA] = recording.tracepoint_formats(OPEN, SYS_ENTER)
    return recording


def opens(**how):
    recording = tracing(OPEN, **how)
    for period, path, result in ((1, b"/etc/a\0", -2), (2, b"/etc/b\0", 3), (4, b"/etc/a\0", 3)):
        fields = recording.pack("8sIIh2HQ", b"app", 7 << 16 | 38, 3 << 16 | 21, result, 80, 443, 0xB0F)
        recording.sample(0x1010, period=period, raw=bytes(8) + fields + path + b"rw\0" + bytes(4))
    return recording


class Labels(ReaderTest):
    def by(self, key, content):
        return {str(value): weight for value, weight in self.self_weights(f"label:{key}", self.put(content)).items()}

    def test_a_tracepoints_fields_are_labels(self):
        for content in (opens().file(), opens().pipe(), opens(big_endian=True).file()):
            self.assertEqual([self.by(key, content) for key in ("comm", "path", "mode", "result", "ports", "buffer")], [
                {"app": 7}, {"/etc/a": 5, "/etc/b": 2}, {"rw": 7}, {"-2": 1, "3": 6}, {"80 443": 7}, {"0xb0f": 7}])
        self.assertEqual(self.stacks("input", "--label", "result=3", "--label", "path=/etc/a"), {"app[0x10]": 4})

    def test_payloads_that_recur_keep_their_own_labels(self):
        recording, chance, expected = tracing(OPEN), random.Random(1), {}
        paths = [f"/{folder}/{name}" for folder in ("etc", "long" * 30) for name in "abcdefghijkl"]
        for path in chance.choices(paths, k=500):
            text = path.encode() + b"\0"
            fields = recording.pack("8sIIh2HQ", b"app", len(text) << 16 | 38, 0, 0, 0, 0, 0)
            recording.sample(0x1010, period=1, raw=bytes(8) + fields + text + bytes((6 - len(text)) % 8))
            expected[path] = expected.get(path, 0) + 1
        self.assertEqual(self.by("path", recording.file()), expected)

    def test_a_field_outside_its_payload_is_missing(self):
        recording = tracing(OPEN)
        recording.sample(0x1010, raw=bytes(8) + recording.pack("8sI", b"fullname", 99 << 16 | 12))
        self.assertEqual([self.by(key, recording.file()) for key in ("comm", "path", "result")],
                         [{"fullname": 1}, {"None": 1}, {"None": 1}])

    def test_damaged_formats_cost_only_labels(self):
        recording, chance = opens(), random.Random(1)
        formats = recording.features[perf.TRACING_DATA]
        for _ in range(25):
            damaged = bytearray(formats)
            damaged[chance.randrange(len(damaged))] = chance.choice(b"\0\n[]*;9 x\xff")
            recording.features[perf.TRACING_DATA] = bytes(damaged)
            self.assertEqual(self.stacks(self.put(recording.file())), {"app[0x10]": 7})
            self.execute(CALLGROVE, "info", "input")

    def test_system_calls_are_named_by_the_table_of_their_process(self):
        for architecture, is_64_bit, name in (("x86_64", True, "write"), ("x86_64", False, "exit"),
                                              ("aarch64", True, "io_destroy"), ("riscv64", True, "1")):
            recording = tracing(SYS_ENTER)
            recording.features[perf.ARCHITECTURE] = recording.text(architecture)
            if is_64_bit:
                recording.mmap("[vdso]", 0x7FFF00000000)
            recording.sample(0x1010, raw=bytes(8) + recording.words(1, *range(6)) + bytes(4))
            self.assertEqual(self.by("syscall", recording.file()), {name: 1})
            self.assertEqual(self.by("id", recording.file()), {"1": 1})
            self.assertEqual(self.stacks("input"), {f"app[0x10];[syscall: {name}]": 1})

    def test_cgroups(self):
        recording = app(Event(fields=perf.USUAL | perf.WEIGHT | perf.DATA_SOURCE | perf.CGROUP)).cgroup(5, "/web")
        recording.sample(0x1010, cgroup=5).sample(0x1010, period=2, cgroup=6)
        self.assertEqual(self.by("cgroup", recording.file()), {"/web": 1, "[cgroup 6]": 2})

    def test_the_mapping_of_a_data_address(self):
        recording = app(Event(fields=perf.USUAL | perf.ADDR)).mmap("[heap]", 0x5000, data=True)
        recording.mmap("//anon", 0x7000, data=True)
        for period, address in ((1, 0x5008), (2, 0x7008), (4, 0x1008), (8, 0x9000), (16, 2**63), (32, 0)):
            recording.sample(0x1010, period=period, address=address)
        self.assertEqual(self.by("mapping", recording.file()),
                         {"[heap]": 1, "[anon]": 2, "/absent/app": 4, "[unknown]": 8, "[kernel]": 16, "None": 32})
