"""Writes perf.data in its file, pipe and directory forms, for either byte order."""
import struct
import subprocess
from dataclasses import dataclass

from tests.support.pprof_writer import message

(IP, TID, TIME, ADDR, READ, CALLCHAIN, ID, CPU, PERIOD, STREAM_ID, RAW, BRANCH_STACK, REGS_USER, STACK_USER, WEIGHT,
 DATA_SOURCE, IDENTIFIER) = (1 << bit for bit in range(17))
USUAL = IP | TID | TIME | PERIOD | CALLCHAIN
READ_ENABLED, READ_RUNNING, READ_ID, READ_GROUP, READ_LOST = (1 << bit for bit in range(5))
CALL_STACK, HW_INDEX, BRANCH_COUNTERS = 1 << 11, 1 << 17, 1 << 19
KERNEL, USER = 1, 2
IN_KERNEL, IN_USER, DEFERRED = (2**64 - number for number in (128, 512, 640))
HOSTNAME, ARCHITECTURE, EVENT_NAMES, DIRECTORY, BUILD_IDS = 3, 6, 12, 24, 2
SIMPLEPERF_FILES, SIMPLEPERF_META, SIMPLEPERF_FILES2 = 128, 129, 132
MAGIC = int.from_bytes(b"PERFILE2", "little")
PID = 100
CGROUP = 1 << 21
TRACING_DATA, CPU_COUNT, COMMAND_LINE, SAMPLE_TIME = 1, 7, 11, 21
COMMON_FIELDS = (("unsigned short common_type", 2, 0), ("unsigned char common_flags", 1, 0),
                 ("unsigned char common_preempt_count", 1, 0), ("int common_pid", 4, 1))


@dataclass
class Event:
    name: str = "cycles"
    fields: int = USUAL
    ids: tuple = ()
    type: int = 0
    config: int = 0
    period: int = 1
    read_fields: int = 0
    branch_options: int = 0
    registers: int = 0
    max_stack: int = 0
    inherit: bool = False
    trailers: bool = True
    switches: bool = False
    frequency: bool = False
    user_only: bool = False
    on_exec: bool = False


@dataclass
class Branch:
    source: int
    target: int
    cycles: int = 0
    mispredicted: bool = False
    aborted: bool = False
    type: int = 0


def padded(text):
    data = (text if isinstance(text, bytes) else text.encode()) + b"\0"
    return data + bytes(-len(data) % 8)


def zstd(data):
    """One frame that is never ended, as perf leaves it."""
    frame = bytearray(subprocess.run(["zstd", "-c", "--no-check"], input=data, capture_output=True, check=True).stdout)
    at = 6  # from a pipe, the frame's header has no content size
    while not frame[at] & 1:
        header = int.from_bytes(frame[at:at + 3], "little")
        at += 3 + (1 if header >> 1 & 3 == 1 else header >> 3)
    frame[at] &= ~1
    return bytes(frame)


class Recording:
    """Each method that is named after a record appends one. Time moves on by itself unless it is given."""

    def __init__(self, *events, big_endian=False, attribute_size=128):
        self.events = events or (Event(),)
        self.big_endian = big_endian
        self.attribute_size = attribute_size
        self.records = []
        self.clock = 1000
        self.features = {HOSTNAME: self.text("testhost"), EVENT_NAMES: self.event_names()}

    def pack(self, layout, *values):
        return struct.pack((">" if self.big_endian else "<") + layout, *values)

    def words(self, *values):
        return self.pack(f"{len(values)}Q", *values)

    def bits(self, *fields):
        """A word of C bit fields, each given as offset, width and value."""
        return self.words(sum(int(value) << (64 - offset - width if self.big_endian else offset)
                              for offset, width, value in fields))

    def text(self, text):
        return self.pack("I", len(padded(text))) + padded(text)

    def attribute(self, event):
        layout = self.pack("II4Q", event.type, self.attribute_size, event.config, event.period, event.fields,
                           event.read_fields)
        layout += self.bits((1, 1, event.inherit), (5, 1, event.user_only), (10, 1, event.frequency),
                            (12, 1, event.on_exec), (18, 1, event.trailers), (26, 1, event.switches)) + bytes(24)
        layout += self.words(event.branch_options, event.registers) + bytes(20) + self.pack("H", event.max_stack)
        return layout.ljust(self.attribute_size, b"\0")[:self.attribute_size]

    def event_names(self):
        return self.pack("II", len(self.events), self.attribute_size) + b"".join(
            self.attribute(event) + self.pack("I", len(event.ids)) + self.text(event.name) + self.words(*event.ids)
            for event in self.events)

    def encode(self, kind, body=b"", misc=0):
        return self.pack("IHH", kind, misc, 8 + len(body)) + body

    def add(self, kind, body=b"", misc=0, payload=b""):
        self.records.append(self.encode(kind, body, misc) + payload)
        return self

    def tick(self, time):
        self.clock += 10
        return self.clock if time is None else time

    def add_with_trailer(self, kind, body, misc=0, time=None, event=0, thread=(PID, PID), cpu=0):
        event = self.events[event]
        identity = self.words(event.ids[0] if event.ids else 0)
        parts = ((TID, self.pack("ii", *thread)), (TIME, self.words(self.tick(time))), (ID, identity),
                 (STREAM_ID, self.words(7)), (CPU, self.pack("II", cpu, 0)), (IDENTIFIER, identity))
        trailer = b"".join(part for field, part in parts if event.fields & field and event.trailers)
        return self.add(kind, body + trailer, misc)

    def mmap(self, path, start, size=0x1000, offset=0, pid=PID, mode=USER, data=False, **when):
        body = self.pack("ii3Q", pid, pid, start, size, offset) + padded(path)
        return self.add_with_trailer(1, body, mode | data << 13, **when)

    def mmap2(self, path, start, size=0x1000, offset=0, pid=PID, build_id=b"", **when):
        identity = bytes([len(build_id), 0, 0, 0]) + build_id.ljust(20, b"\0")
        body = self.pack("ii3Q", pid, pid, start, size, offset) + identity + self.pack("II", 5, 2) + padded(path)
        return self.add_with_trailer(10, body, USER | bool(build_id) << 14, **when)

    def comm(self, name, pid=PID, tid=None, is_exec=False, **when):
        return self.add_with_trailer(3, self.pack("ii", pid, tid or pid) + padded(name), is_exec << 13, **when)

    def fork(self, pid, tid=None, parent=PID, parent_tid=None, **when):
        return self.add_with_trailer(7, self.pack("4iQ", pid, parent, tid or pid, parent_tid or parent, 0), **when)

    def exit(self, pid, tid=None, parent=1, **when):
        return self.add_with_trailer(4, self.pack("4iQ", pid, parent, tid or pid, parent, 0), **when)

    def switch(self, out, preempted=False, machine_wide=False, **when):
        return self.add_with_trailer(15 if machine_wide else 14, bytes(8 * machine_wide), out << 13 | preempted << 14,
                                     **when)

    def thread_map(self, *tids):
        return self.add(73, self.words(len(tids)) + b"".join(self.pack("q", tid) + bytes(16) for tid in tids))

    def cgroup(self, identity, path):
        return self.add_with_trailer(19, self.words(identity) + padded(path))

    def lost(self, count, **when):
        return self.add_with_trailer(2, self.words(0, count), **when)

    def lost_samples(self, count, filtered=False):
        return self.add_with_trailer(13, self.words(count), filtered << 15)

    def kernel_symbol(self, name, start, size, gone=False):
        return self.add_with_trailer(17, self.pack("QIHH", start, size, 1, gone) + padded(name))

    def deferred_chain(self, cookie, *addresses):
        return self.add_with_trailer(22, self.words(cookie, len(addresses), *addresses), USER)

    def finished_round(self):
        return self.add(68)

    def aux_data(self, payload):
        return self.add(71, self.words(len(payload), 0, 0) + bytes(16), payload=payload)

    def tracing_data(self, payload):
        return self.add(66, self.pack("I", len(payload)), payload=payload)

    def tracepoint_formats(self, *formats):
        """The content of TRACING_DATA. A format is "system:name", an id, and for each field its declaration, its
        size and whether it is signed. The fields follow the eight common bytes without padding."""
        data = b"\x17\x08Dtracing0.6\0" + bytes([self.big_endian, 8]) + self.pack("I", 4096)
        data += b"header_page\0" + self.words(0) + b"header_event\0" + self.words(0) + self.pack("II", 0, len(formats))
        for name, identity, *fields in formats:
            system, name = name.split(":")
            text, offset = f"name: {name}\nID: {identity}\nformat:\n", 0
            for declaration, size, signed in (*COMMON_FIELDS, *fields):
                text += f"\tfield:{declaration};\toffset:{offset};\tsize:{size};\tsigned:{signed};\n"
                offset += size
                text += "\n" * (offset == 8)
            text = (text + '\nprint fmt: "%d", REC->unused\n').encode()
            data += system.encode() + b"\0" + self.pack("IQ", 1, len(text)) + text
        return data + bytes(-len(data) % 8)

    def build_id(self, path, build_id):
        """The record, which is also an entry of the BUILD_IDS feature."""
        body = self.pack("i", -1) + build_id.ljust(20, b"\0") + bytes([len(build_id), 0, 0, 0]) + padded(path)
        return self.encode(67, body, USER | 1 << 15)

    def simpleperf_file(self, path, lowest_address, its_offset, *symbols):
        """An ELF file's entry in SIMPLEPERF_FILES. A symbol is an address, a size and a name."""
        entry = path.encode() + b"\0" + self.pack("IQI", 2, lowest_address, len(symbols))
        entry += b"".join(self.pack("QI", address, size) + name.encode() + b"\0" for address, size, name in symbols)
        return self.pack("I", len(entry) + 8) + entry + self.words(its_offset)

    def simpleperf_file2(self, path, lowest_address, its_offset, *symbols):
        """The same for SIMPLEPERF_FILES2."""
        table = [(4, message((1, address), (2, size), (3, name.encode()))) for address, size, name in symbols]
        entry = message((1, path.encode()), (2, 2), (3, lowest_address), *table, (6, message((1, its_offset))))
        return self.pack("I", len(entry)) + entry

    def counter_values(self, event, counters):
        def optional(field, value):
            return self.words(value) if event.read_fields & field else b""

        times = optional(READ_ENABLED, 11) + optional(READ_RUNNING, 12)
        ends = [(self.words(value), optional(READ_ID, identity) + optional(READ_LOST, 13))
                for identity, value in counters]
        if event.read_fields & READ_GROUP:
            return self.words(len(ends)) + times + b"".join(value + rest for value, rest in ends)
        return b"".join(value + times + rest for value, rest in ends)

    def branch_stack(self, event, branches):
        entries = b"".join(self.words(branch.source, branch.target) + self.bits(
            (0, 1, branch.mispredicted), (1, 1, bool(branch.source) and not branch.mispredicted),
            (3, 1, branch.aborted), (4, 16, branch.cycles), (20, 4, branch.type)) for branch in branches)
        index = self.words(3) if event.branch_options & HW_INDEX else b""
        counters = self.words(*[2**40] * len(branches)) if event.branch_options & BRANCH_COUNTERS else b""
        return self.words(len(branches)) + index + entries + counters

    def sample(self, *addresses, period=1, event=0, pid=PID, tid=None, cpu=0, time=None, mode=USER, chain=None,
               identity=None, counters=(), raw=b"1234", branches=(), registers=(), stack=b"", abi=2, address=0xDA7A,
               cgroup=0):
        """The addresses go leaf first. `chain` replaces the call chain that is made of them."""
        event = self.events[event]
        identity = self.words(identity if identity is not None else event.ids[0] if event.ids else 0)
        chain = [IN_KERNEL if mode == KERNEL else IN_USER, *addresses] if chain is None else chain
        dump = self.words(len(stack) + 8) + stack + bytes(8) + self.words(len(stack)) if stack else self.words(0)
        parts = (
            (IDENTIFIER, identity), (IP, self.words(addresses[0])),
            (TID, self.pack("ii", pid, pid if tid is None else tid)), (TIME, self.words(self.tick(time))),
            (ADDR, self.words(address)), (ID, identity), (STREAM_ID, self.words(7)), (CPU, self.pack("II", cpu, 0)),
            (PERIOD, self.words(period)), (READ, self.counter_values(event, counters)),
            (CALLCHAIN, self.words(len(chain), *chain)), (RAW, self.pack("I", len(raw)) + raw),
            (BRANCH_STACK, self.branch_stack(event, branches)),
            (REGS_USER, self.words(abi, *registers) if registers else self.words(0)), (STACK_USER, dump),
            (WEIGHT, self.words(999)), (DATA_SOURCE, self.words(998)), (CGROUP, self.words(cgroup)))
        return self.add(9, b"".join(part for field, part in parts if event.fields & field), mode)

    def compress(self, kind=81, piece=37):
        """Turns the records so far into one zstd stream, spread over records of `piece` bytes each."""
        stream, self.records = zstd(b"".join(self.records)), []
        for at in range(0, len(stream), piece):
            part = stream[at:at + piece]
            self.add(kind, part if kind == 81 else self.words(len(part)) + part + bytes(-len(part) % 8))
        return self

    def feature_bitmap(self, word_bits):
        bitmap = sum(1 << feature for feature in self.features)
        return b"".join(self.pack("Q" if word_bits == 64 else "I", bitmap >> at & 2**word_bits - 1)
                        for at in range(0, 256, word_bits))

    def file(self, killed=False, word_bits=64):
        """A recording that was killed has no size for its records, and nothing after them."""
        header_size, ids, attributes, data = 104, b"", b"", b"".join(self.records)
        for event in self.events:
            attributes += self.attribute(event) + self.words(header_size + len(ids), 8 * len(event.ids))
            ids += self.words(*event.ids)
        start = header_size + len(ids) + len(attributes)
        header = self.words(MAGIC, header_size, self.attribute_size + 16, header_size + len(ids), len(attributes),
                            start, 0 if killed else len(data), 0, 0) + self.feature_bitmap(word_bits)
        table, sections = b"", b""
        for _, section in sorted(self.features.items()):
            table += self.words(start + len(data) + 16 * len(self.features) + len(sections), len(section))
            sections += section
        return header + ids + attributes + data + (b"" if killed else table + sections)

    def pipe(self, features_first=False, with_ids=True):
        attributes = [self.encode(64, self.attribute(event) + self.words(*event.ids * with_ids))
                      for event in self.events]
        features = [self.encode(80, self.words(number) + section) for number, section in self.features.items()
                    if number != TRACING_DATA]
        if formats := self.features.get(TRACING_DATA):
            features.append(self.encode(66, self.pack("II", len(formats), 0)) + formats)
        head = features + attributes if features_first else attributes + features
        return self.words(MAGIC, 16) + b"".join(head + self.records)

    def take_part(self):
        """Removes the records so far, as the content of one "data.N" of a directory."""
        self.features[DIRECTORY] = self.words(1)
        part, self.records = b"".join(self.records), []
        return part
