"""Writes the inputs that the fuzzers start from: python3 -m tests.fuzz.seeds FOLDER"""
import json
import random
import struct
import subprocess
import sys
from pathlib import Path

from tests.support import grove_file, json_profiles
from tests.support import perf_writer as perf
from tests.support.jit_writer import V8_PADDING, JitDump
from tests.support.perf_writer import Branch, Event, Recording
from tests.support.pprof_writer import Profile


def signed(number):
    """LEB128."""
    if -64 <= number < 64:
        return bytes([number & 0x7F])
    return bytes([number & 0x7F | 0x80]) + signed(number >> 7)


def expression(*operations):
    """In the form that expression.c describes. An operation is its code, its size and its operands."""
    stack = 0x7000
    state = b"\2" + signed(0x1FFFF) + signed(0x40) + b"".join(signed(stack + i) for i in range(33))
    dump = signed(stack) + bytes([64, *range(64)])
    return state + dump + b"".join(bytes([code, size]) + b"".join(map(signed, [*operands, 0, 0][:2]))
                                   for code, size, *operands in operations)


def expressions():
    plt_entry = [(0x77, 2, 8), (0x80, 2), (0x3F, 1), (0x1A, 1), (0x3B, 1), (0x2A, 1), (0x33, 1), (0x24, 1), (0x22, 1)]
    signal_frame = [(0x77, 2, 16), (0x06, 1)]
    countdown = [(0x35, 1), (0x31, 1), (0x1C, 1), (0x12, 1), (0x28, 3, -6), (0x9F, 1)]
    shuffle = [(0x9C, 1), (0x94, 2, 4), (0x92, 3, 6, -8), (0x56, 1), (0x17, 1), (0x15, 2, 2), (0x1B, 1)]
    return [expression(*operations) for operations in (plt_entry, signal_frame, countdown, shuffle)]


def jit_maps():
    return [b"1000 20 LazyCompile:*run app.js:1\n0x1010 0x8 Lcom/example/Loop;::spin\r\n",
            b"7f0000001000 100 old\n7f0000001080 100 new\nffffffffffffff00 200 wraps\nrubbish\n20 0 empty"]


def jit_dumps():
    plain = JitDump(big_endian=True).lines(0x1000, (0x1000, 3, b"a.c"), (0x1008, 4, b"b.c")).load("f", 0x1000)
    garbled = JitDump(padding=V8_PADDING).lines(0x1000, (0x1040, 3, b"\x81\0\0\2a"), (0x1048, 9, b"node:util"))
    return [plain.move(1, 0x1000, 0x2000, 2000).content, garbled.load("JS:*f /w.js:1:1", 0x1000).content]


def go_tables():
    """In the formats of Go 1.18 and 1.20: one function of 16 bytes, whose second half is an inlined call."""
    for magic, is_new in ((0xFFFFFFF0, False), (0xFFFFFFF1, True)):
        tree = struct.pack("<4I", 0, 7, 0, 1) if is_new else struct.pack("<5I", 0, 0, 0, 7, 0)
        values = bytes([0, 2, 16, 0, 8, 8, 4, 8, 0, 0, 8, 2, 8, 0, 0, 0])  # files, lines and inlined calls
        header_size = 72
        record = struct.pack("<9I", 0, 0, 0, 0, 0, 1, 4, 3, 0) + bytes(4 * is_new) + bytes([0, 0, 0, 4])
        record += struct.pack("<7I", 0, 0, 9, 0, 0, 0, header_size)
        parts = [tree, b"main.f\0main.g\0\0\0", bytes(4), b"/a.go\0\0\0", values, struct.pack("<3I", 0, 12, 16) + record]
        offsets = [header_size + sum(map(len, parts[:i])) for i in range(1, len(parts))]
        yield struct.pack("<IH2B8Q", magic, 0, 1, 8, 1, 1, 0x1000, *offsets) + b"".join(parts)


def kallsyms():
    return [b"ffffffff81000000 T _text\nffffffff81000000 t startup\nffffffff81000100 W weak\n"
            b"ffffffff81000200 D data\nffffffff81001000 T _etext\nffffffffc0000000 t probe\t[ath9k]\n"
            b"ffffffffc0000040 t $x\t[ath9k]\nffffffffc0100000 t bpf_prog_1_run\t[bpf]\n",
            b"0000000000000000 T _text\n0000000000000000 t hidden\n"]


def processes(**form):
    kernel = 0xFFFFFFFF81000000
    recording = Recording(**form).comm("app").mmap("/app", 0x1000).mmap2("/lib.so", 0x1800, build_id=b"id" * 10)
    recording.features[perf.BUILD_IDS] = recording.build_id("/app", b"ab" * 8)
    recording.mmap("[kernel.kallsyms]_text", kernel, offset=kernel, mode=perf.KERNEL).mmap("//anon", 0x9000)
    recording.mmap("/a-b.ko", kernel + 0x8000, mode=perf.KERNEL).kernel_symbol("bpf_prog_1", kernel + 0x9000, 64)
    recording.sample(0x1010, 0x1900, 0x9001).fork(101).finished_round().comm("new", 101, is_exec=True).exit(101)
    recording.sample(kernel, mode=perf.KERNEL, chain=[perf.IN_KERNEL, kernel, kernel + 0x9008, perf.DEFERRED, 5])
    return recording.deferred_chain(5, 0x1010, 0x1020).lost(3).lost_samples(2).finished_round()


def layouts():
    fields = perf.USUAL | perf.IDENTIFIER
    recording = Recording(
        Event("group", fields | perf.READ, (1,), read_fields=perf.READ_GROUP | perf.READ_ID),
        Event("branches", fields | perf.RAW | perf.BRANCH_STACK, (2,), branch_options=perf.BRANCH_COUNTERS),
        Event("dwarf", fields | perf.REGS_USER | perf.STACK_USER, (3,), registers=0xFF0FFF))
    recording.features[perf.ARCHITECTURE] = recording.text("x86_64")
    recording.mmap("/app", 0x1000).sample(0x1010, counters=[(1, 5), (2, 7)]).aux_data(bytes(8)).tracing_data(bytes(8))
    recording.sample(0x1010, 0x1020, event=1, branches=[Branch(0x1030, 0x1008, 2)] * 3)
    return recording.sample(0x1010, event=2, chain=[], registers=[0x7000] * 8 + [0x1010] * 12,
                            stack=recording.words(0x7010, 0x1020, 0, 0x1030))


def simpleperf():
    recording = Recording().mmap("/app", 0x1000).sample(0x1010, 0x1020)
    recording.features = {perf.SIMPLEPERF_FILES: recording.simpleperf_file("/app", 0, 0, (0, 0x18, "run")),
                          perf.SIMPLEPERF_META: b"event_type_info\0cpu-cycles,0,0\0"}
    recording.features[perf.SIMPLEPERF_FILES2] = recording.simpleperf_file2("/lib", 0, 0, (0, 0x18, "run"))
    return recording


def recordings():
    all_kinds = [processes(), processes(big_endian=True, attribute_size=64), processes().compress(81),
                 processes().compress(83), layouts(), simpleperf()]
    return [form for recording in all_kinds for form in (recording.file(), recording.pipe())]


def scripts():
    return [b"# captured on: today\nmy app 10/11 [002] 5.000001:     250000 cpu-clock:u: \n"
            b"\t    1139 stir+0x9 (inlined)\n  a.c:3 (inlined)\n\t    1139 cook+0x19 (/bin/app)\n  a.c:9\n"
            b"\tffffffff81000010 read ([kernel.kallsyms])\n\t    7f00 [unknown] (/tmp/perf-10.map)\n\n",
            b"             app    11     5.000002: sched:sched_switch: a=1 ==> b=2             1139 cook (/a.ko)\n"
            b"             app    11     5.000003: PERF_RECORD_COMM exec: app:11/11\n",
            b"app 11 cycles: \r\n    1139 cook (/bin/app)\r\n\r\n", b"\t1139 cook\n\t1200 main\n\n\t1200 main"]


def folded():
    return [b"\xef\xbb\xbf# comment\nmain;a b;c 12\r\n\nmain;d 0.25\nmain 1e+06\nrubbish\n;x; 0.0000000005",
            b"main;a 1 2\nmain;b 0 3.5\n", perf.zstd(b"v 1 3\nX ls\n"),
            b"\\#a;f (a (1)/w.py:2);JS:*f file:///a%20b.js:1:2_[j];py::f:/w.py;/w.py:f:3;g - w.rb:4 1\n"]


def pprofs():
    for packed in (True, False):
        profile = Profile(("samples", "count"), ("cpu", "1e-3 nanoseconds"), default="cpu", packed=packed)
        inlined = profile.location(("stir", "a.c", 3), ("_Z4cookv", "a.c", 9), mapping=profile.mapping("/app", 0x1000),
                                   address=0x1010)
        yield profile.sample([inlined, "main"], 1, 250).sample([], 2, 0).encode()
    heap = Profile(("alloc_objects", "count"), ("alloc_space", "bytes"), ("inuse", "bytes"), drop="ma.*|operator\\(\\)",
                   keep="main", period=("space", "bytes", 512))
    heap.sample(["malloc(int)", "main"], 9, 576, -1, labels={"bytes": (64, "bytes"), "tid": 7, "comm": "app"})
    yield heap.sample(["_Znwm", "main"], -1, -8, 0, labels={"pprof::base": "true"}).encode()


def as_json(*documents):
    chance = random.Random(1)
    changed = [json_profiles.with_changed_values(document, chance) for document in documents for _ in range(500)]
    return [json.dumps(document, separators=(",", ":")).encode() for document in (*documents, *changed)]


def cpuprofiles():
    tree = [("", "file:///a/w.js", 0, [("f", "file:///b/w.js", 2, [], {4: 1, 5: 1}), ("f", "file:///b/w.js", 7, [])])]
    return as_json(json_profiles.cpuprofile(tree, [(3, 10), (4, -2), (3, 5), (1, 1)]), json_profiles.cpuprofile(tree, []))


def speedscopes():
    frames = ["a", {"name": "f", "file": "/a/w.py", "line": 2}, {"name": "", "file": "node:fs", "line": 1, "col": 4}]
    return as_json(*(
        json_profiles.speedscope(frames, json_profiles.sampled([[0, 1], [2]], [0.5, 2], unit=unit),
                                 json_profiles.evented("O0@1 O1@2.5 C1@3 O2@4", end=9, unit=unit))
        for unit in ("none", "seconds")))


def firefox_profiles():
    frame = json_profiles.firefox_frame
    stacks = [[frame("0x10", lib=0, address=16), frame("cook", lib=0, address=32, file="a.c", line=3),
               frame("stir", lib=0, address=32, depth=1)], [frame("f", file="w.js", line=2)], []]
    return as_json(*(json_profiles.firefox(json_profiles.firefox_thread(stacks, weight=[1, 3, 1], threadCPUDelta=[5, 0, None]),
                                           libs=[{"path": "/app", "codeId": "abcd"}], shared=shared)
                     for shared in (False, True)))


def groves():
    """As it is, and unpacked in the form that grove.c describes."""
    whole = grove_file.VERSION_1.read_bytes()
    unpacked = [tag + struct.pack("<H", size) + subprocess.check_output(["zstd", "-dc"], input=packed)
                for tag, size, packed in grove_file.sections_of(whole)[:-1]]
    history = b"HIST\x07\0\1\0\1\0\2\0\0"
    return [whole, b"".join(unpacked), b"".join([*unpacked[:-1], history, unpacked[-1]])]


SEEDS = {"grove": groves, "perf_data": recordings, "script": scripts, "folded": folded, "pprof": pprofs,
         "cpuprofile": cpuprofiles, "speedscope": speedscopes, "firefox": firefox_profiles,
         "jit_map": jit_maps,
         "jit_dump": jit_dumps, "pclntab": go_tables, "kallsyms": kallsyms, "expression": expressions}

if __name__ == "__main__":
    for target, write in SEEDS.items():
        folder = Path(sys.argv[1], target)
        folder.mkdir(parents=True)
        for number, content in enumerate(write()):
            (folder / str(number)).write_bytes(content)
