"""The forms that perf.data comes in, and the layouts of its events."""
import gzip

from tests.support import perf_writer as perf
from tests.support.perf_writer import Event, Recording
from tests.support.reader_case import ReaderTest, app

STACKS = {"app[0x2f];app[0x10]": 12, "app[0x2f];app[0x20]": 300}
WITH_ID = perf.USUAL | perf.ID


def three_samples(*events, **form):
    recording = app(*events, **form).sample(0x1010, 0x1030, period=5).sample(0x1020, 0x1030, period=300)
    return recording.sample(0x1010, 0x1030, period=7)


def two_events(**form):
    recording = app(Event("cycles", WITH_ID, (11, 12)), Event("misses", WITH_ID, (21, 22), config=3), **form)
    return recording.sample(0x1010, period=5, identity=12).sample(0x1020, period=9, identity=21)


class Forms(ReaderTest):
    def test_both_byte_orders_with_attributes_of_every_age(self):
        for big_endian in (False, True):
            for size in (64, 72, 80, 96, 104, 112, 120, 128, 136, 200):
                recording = three_samples(big_endian=big_endian, attribute_size=size)
                with self.subTest(big_endian=big_endian, size=size):
                    self.assertEqual(self.stacks(self.put(recording.file())), STACKS)
                    self.assertEqual(self.stacks(self.put(recording.pipe())), STACKS)

    def test_header_of_a_32_bit_machine(self):
        for big_endian in (False, True):
            recording = three_samples(Event("named"), big_endian=big_endian)
            info = self.ask("info", self.put(recording.file(word_bits=32)))
            self.assertEqual(info["inputs"][0]["header"], {"host": "testhost"})
            self.assertEqual(self.events("input"), [("named", 3, 312)])

    def test_standard_input_and_gzip(self):
        for content in (three_samples().file(), three_samples().pipe()):
            halves = gzip.compress(content[:100]) + gzip.compress(content[100:])
            for form in (content, gzip.compress(content), halves):
                self.assertEqual(self.stacks("-", input=form), STACKS)
                self.assert_reads_as(form, STACKS)

    def test_records_that_straddle_compressed_records(self):
        for kind in (81, 83):
            for piece in (1, 37, 60000):
                recording = three_samples().compress(kind, piece)
                with self.subTest(kind=kind, piece=piece):
                    self.assert_reads_as(recording.file(), STACKS)
                    self.assert_reads_as(recording.pipe(), STACKS)

    def test_one_compressed_record_that_unpacks_to_megabytes(self):
        recording = app().sample(0x1010, 0x1030, period=2)
        recording.records += recording.records[-1:] * 49999
        self.assertEqual(self.events(self.put(recording.compress(piece=60000).file())), [("cycles", 50000, 100000)])

    def test_plain_records_wait_for_older_compressed_ones(self):
        packed = Recording().mmap("/absent/old", 0x1000, time=10).sample(0x1010, time=20).compress()
        recording = Recording().mmap("/absent/new", 0x1000, time=30).sample(0x1010, time=40, period=2)
        recording.records += packed.records
        self.assert_reads_as(recording.file(), {"old[0x10]": 1, "new[0x10]": 2})

    def test_directory_whose_parts_interleave_in_time(self):
        recording = Recording().sample(0x1010, time=20).finished_round().finished_round()
        self.write("threads/data.0", recording.sample(0x1010, time=40, period=2).take_part())
        self.write("threads/data.1", b"")
        recording.mmap("/absent/old", 0x1000, time=10).mmap("/absent/new", 0x1000, time=30)
        self.write("threads/data.2", recording.compress().take_part())
        self.write("threads/data", recording.comm("app", time=0).file())
        self.assertEqual(self.stacks("threads"), {"old[0x10]": 1, "new[0x10]": 2})
        self.assertEqual(self.faults("threads"), {})

        self.assertIn("name the directory", self.failure("report", "threads/data"))
        (self.folder / "threads/data.1").unlink()
        self.assertIn("threads: data.1: No such file", self.failure("report", "threads"))

    def test_pipe_with_features_first_or_with_ids_only_in_them(self):
        for form in ({"features_first": True}, {"with_ids": False}):
            self.assert_reads_as(two_events().pipe(**form), {"app[0x10]": 5})
            self.assertEqual(self.events("input"), [("cycles", 1, 5), ("misses", 1, 9)])

    def test_closing_message_after_a_pipe(self):
        self.assert_reads_as(three_samples().pipe() + b"[ perf record: Woken up 1 times to write data ]\n", STACKS)

    def test_what_is_not_understood_is_stepped_over(self):
        decoy = app().sample(0x1040, period=1000).records[-1]
        recording = app().aux_data(decoy).add(55, decoy).add(200, b"odd").tracing_data(decoy).add(32770, decoy)
        recording.features[99] = b"from the future"
        recording.records += three_samples().records
        self.assert_reads_as(recording.file(), STACKS)
        self.assert_reads_as(recording.pipe(), STACKS)

    def test_build_ids_from_the_header_and_from_mmap_records(self):
        recording = app().mmap2("/absent/lib.so", 0x5000, build_id=b"\xcd" * 20).sample(0x1010, 0x5010)
        recording.features[perf.BUILD_IDS] = recording.build_id("/absent/app", b"\xab" * 16)
        modules = self.ask("info", self.put(recording.file()))["modules"]
        self.assertEqual({module["dso"]: module["build_id"] for module in modules},
                         {"app": "ab" * 16, "lib.so": "cd" * 20})

    def test_simpleperf_brings_its_symbols_and_names(self):
        recording = Recording().mmap("/absent/app", 0x1000, offset=0x200).sample(0x1010, 0x1031, 0x1051, period=4)
        table = ("/absent/app", 0x8200, 0x200, (0x8230, 0x20, "main"), (0x8200, 0x30, "run"))
        for number, files in ((perf.SIMPLEPERF_FILES, recording.simpleperf_file(*table)),
                              (perf.SIMPLEPERF_FILES2, recording.simpleperf_file2(*table))):
            recording.features = {number: files, perf.SIMPLEPERF_META: b"event_type_info\0cpu-cycles,0,0\0"}
            self.assert_reads_as(recording.file(), {"app[0x250];main;run": 4})
            self.assertEqual(self.events("input"), [("cpu-cycles", 1, 4)])


class Events(ReaderTest):
    def test_every_field_is_stepped_over(self):
        fields = (1 << 17) - 1 & ~perf.READ
        event = Event(fields=fields, ids=(4,), registers=0b101, branch_options=perf.HW_INDEX | perf.BRANCH_COUNTERS)
        for big_endian in (False, True):
            recording = app(event, big_endian=big_endian)
            recording.sample(0x1010, 0x1030, period=6, cpu=3, tid=7, raw=bytes(12), registers=(1, 2), stack=bytes(16),
                             branches=[perf.Branch(0x1050, 0x1060)])
            self.assert_reads_as(recording.file(), {"app[0x2f];app[0x10]": 6})
            self.assertEqual(self.self_weights("cpu,pid,tid", "input"), {(3, 100, 7): 6})

    def test_without_a_period_field_the_event_has_one(self):
        recording = app(Event(fields=perf.IP | perf.TID, period=4000, trailers=False)).sample(0x1010).sample(0x1010)
        self.assert_reads_as(recording.file(), {"app[0x10]": 8000})

    def test_events_with_different_layouts(self):
        tracepoint = perf.IP | perf.TID | perf.TIME | perf.CPU | perf.RAW | perf.CALLCHAIN
        recording = app(Event("cycles", perf.IDENTIFIER | perf.IP | perf.TID | perf.TIME | perf.PERIOD, (1,)),
                        Event("sched:sched_switch", perf.IDENTIFIER | tracepoint, (2,), type=2, config=316))
        recording.sample(0x1010, period=50).mmap("/absent/new", 0x1000, event=1)
        recording.sample(0x1020, 0x1030, event=1, raw=bytes(60))
        for content in (recording.file(), recording.pipe()):
            self.assert_reads_as(content, {"app[0x10]": 50})
            self.assertEqual(self.stacks("input", "-e", "sched:sched_switch"), {"new[0x2f];new[0x20]": 1})

    def test_hybrid_cores_are_also_shown_together(self):
        recording = app(Event("cpu_atom/cycles/P", WITH_ID, (1,), config=4 << 32),
                        Event("cpu_core/cycles/P", WITH_ID, (2,), config=8 << 32),
                        Event("cpu_core/instructions/", WITH_ID, (3,), config=8 << 32 | 1))
        recording.sample(0x1010, period=3).sample(0x1010, period=4, event=1).sample(0x1010, period=9, event=2)
        for content in (recording.file(), recording.pipe()):
            self.assertEqual(self.events(self.put(content)), [("cpu_atom/cycles/P", 1, 3), ("cpu_core/cycles/P", 1, 4),
                                                              ("cpu_core/instructions/", 1, 9), ("cycles:P", 2, 7)])
            self.assertEqual(self.stacks("input"), {"app[0x10]": 7})
        self.assertEqual(self.events(self.put(recording.file(killed=True)))[3:], [("cycles-all-cores", 2, 7)])

    def test_off_cpu_samples_may_be_in_their_payload(self):
        recording = app(Event("offcpu-time", perf.USUAL & ~perf.CALLCHAIN | perf.RAW, type=1, config=10))
        payload = recording.pack("ii", perf.PID, 7) + recording.words(5000, 3, perf.IN_USER, 0x1010, 0x1020, 1)
        recording.sample(0xFFFFFFFF81000000, pid=0, mode=perf.KERNEL, raw=payload + bytes(4))
        self.assert_reads_as(recording.file(), {"app[0x1f];app[0x10]": 5000})
        self.assertEqual(self.self_weights("tid", "input"), {7: 5000})
        self.assertIn("unreadable-records", self.faults(self.put(recording.sample(0, raw=payload[:28]).file())))

    def group(self, read_fields=0, inherit=False):
        form = {"fields": WITH_ID | perf.READ, "read_fields": perf.READ_GROUP | perf.READ_ID | read_fields}
        return app(Event("cycles", ids=(1, 3), inherit=inherit, **form), Event("misses", ids=(2, 4), **form))

    def test_group_members_weigh_what_their_counters_gained(self):
        for read_fields in (0, perf.READ_ENABLED | perf.READ_RUNNING | perf.READ_LOST):
            recording = self.group(read_fields).sample(0x1010, counters=[(1, 100), (2, 7)])
            recording.sample(0x1020, identity=3, counters=[(3, 40), (4, 1)])
            recording.sample(0x1030, counters=[(1, 250), (2, 7)])
            self.assert_reads_as(recording.file(), {"app[0x10]": 100, "app[0x20]": 40, "app[0x30]": 150})
            self.assertEqual(self.events("input"), [("cycles", 3, 290), ("misses", 2, 8)])

    def test_inherited_counters_run_in_each_thread(self):
        recording = self.group(inherit=True).sample(0x1010, tid=1, counters=[(1, 100)])
        recording.sample(0x1010, tid=2, counters=[(1, 130)]).sample(0x1010, tid=1, counters=[(1, 150)])
        self.assertEqual(self.self_weights("tid", self.put(recording.file())), {1: 150, 2: 130})

    def test_read_of_a_single_counter(self):
        event = Event(fields=perf.USUAL | perf.READ, ids=(1,), read_fields=perf.READ_ID | perf.READ_ENABLED)
        recording = app(event).sample(0x1010, counters=[(1, 30)]).sample(0x1020, counters=[(1, 50)])
        self.assert_reads_as(recording.file(), {"app[0x10]": 30, "app[0x20]": 20})

    def test_events_that_cannot_be_told_apart(self):
        for fields, ids in ((WITH_ID, [(), ()]), (perf.USUAL, [(1,), (2,)])):
            recording = app(*(Event(fields=fields, ids=own) for own in ids)).sample(0x1010, identity=2)
            for content in (recording.file(), recording.file(killed=True), recording.pipe()):
                self.assert_refused(content, "which one a sample belongs to")

    def test_lost_samples(self):
        recording = three_samples().lost(1).lost_samples(1)
        self.assertIn("1 samples (25.0%) were lost", self.faults(self.put(recording.file()))["lost-samples"])
        self.assert_reads_as(three_samples().lost_samples(500, filtered=True).file(), STACKS)

    def test_few_lost_samples_get_no_note(self):
        recording = app().lost(1).sample(0x1010)
        recording.records += recording.records[-1:] * 199
        self.assert_reads_as(recording.file(), {"app[0x10]": 200})
