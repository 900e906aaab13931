"""Input that is cut, damaged, foreign or past a limit."""
import contextlib
import gzip
import os
import random
import subprocess

from tests.support import perf_writer as perf
from tests.support.harness import CALLGROVE, HANG_SECONDS
from tests.support.perf_writer import Event
from tests.support.pprof_writer import Profile
from tests.support.reader_case import ReaderTest, app


def five_samples(*events):
    recording = app(*events)
    for period in (1, 2, 4, 8, 16):
        recording.sample(0x1010, 0x1020, period=period)
    return recording


class CutRecordings(ReaderTest):
    def assert_partly_read(self, content, samples, phrase, kind="truncated-file"):
        self.assertEqual(self.events(self.put(content)), [("cycles", samples, 2**samples - 1)])
        faults = self.faults("input")
        self.assertEqual(list(faults), [kind])
        self.assertIn(phrase, faults[kind])

    def test_killed(self):
        self.assert_partly_read(five_samples().file(killed=True), 5, "killed")
        self.assert_partly_read(five_samples().file(killed=True)[:-1], 4, "killed")

    def test_cut_inside_the_records(self):
        recording = five_samples()
        for content in (recording.file(), recording.pipe()):
            start = content.index(recording.records[-2])
            for extra in (1, 8, 30):
                self.assert_partly_read(content[:start + extra], 3, f"offset {start},")
        content = recording.file()
        self.assert_partly_read(content[:content.index(recording.records[-2])], 3, "cut off")

    def test_cut_inside_the_features(self):
        self.assert_partly_read(five_samples().file()[:-1], 5, "All samples are there")

    def test_cut_inside_the_header(self):
        for size in (8, 16, 103, 110, 200):
            self.assert_refused(five_samples().file()[:size], "cut off")

    def test_cut_inside_aux_data(self):
        self.assert_partly_read(five_samples().aux_data(bytes(64)).pipe()[:-8], 5, "inside a record")

    def test_compressed_data_that_ends_inside_a_record(self):
        recording = five_samples()
        recording.records[-1] = recording.records[-1][:20]
        recording.compress()
        self.assert_partly_read(recording.pipe(), 4, "inside a record")
        self.assert_partly_read(recording.file(), 4, "inside a record")

    def test_damaged_compressed_data(self):
        self.assert_partly_read(five_samples().add(81, b"not zstd").file(), 5, "compressed data is damaged")
        recording = five_samples()
        self.assert_partly_read(recording.add(83, recording.words(2**63)).file(), 5, "shorter than it says")

    def test_a_record_of_no_size(self):
        recording = five_samples()
        recording.records.insert(4, recording.pack("IHH", 9, 0, 0))
        self.assert_partly_read(recording.file(), 2, "not a record")
        self.assert_partly_read(recording.pipe(), 2, "not a record")

    def test_text_in_the_middle_of_a_pipe(self):
        recording = five_samples()
        recording.records.insert(4, b"the program's own output\n" * 20000)
        self.assert_partly_read(recording.pipe(), 2, "not a record")

    def test_a_chain_longer_than_its_record(self):
        for count in (4, 2**61, 2**64 - 1):
            recording = five_samples()
            recording.records[-1] = recording.records[-1].replace(recording.words(3, perf.IN_USER),
                                                                  recording.words(count, perf.IN_USER))
            self.assert_partly_read(recording.file(), 4, "1 records", "unreadable-records")

    def test_a_sample_of_no_event(self):
        fields = perf.USUAL | perf.ID
        recording = five_samples(Event("cycles", fields, (1,)), Event("misses", fields, (2,))).sample(1, identity=3)
        self.assertEqual(self.events(self.put(recording.file())), [("cycles", 5, 31), ("misses", 0, 0)])
        self.assertEqual(list(self.faults("input")), ["unreadable-records"])

    def test_cut_gzip_keeps_only_whole_lines(self):
        stored = gzip.compress(b"a 1\nb 2\nc 345\n", compresslevel=0)
        self.assertEqual(self.stacks(self.put(stored[:stored.index(b"c 34") + 4])), {"a": 1, "b": 2})
        self.assertEqual(list(self.faults("input")), ["truncated-file"])

    def test_changed_bytes_never_crash(self):
        chance = random.Random(1)
        for content in (five_samples().file(), five_samples().compress().pipe(), Profile().sample(["a"], 1).encode()):
            for _ in range(25):
                changed = bytearray(content)
                for _ in range(3):
                    changed[chance.randrange(len(changed))] = chance.choice((0, 127, 255))
                done = subprocess.run([CALLGROVE, "report", self.put(bytes(changed))], cwd=self.folder,
                                      env=self.environment, capture_output=True, timeout=HANG_SECONDS)
                self.assertTrue(done.returncode == 0 or (done.returncode == 1 and b"input" in done.stderr), done)


class ShrinkingFile(ReaderTest):
    def cut_once_mapped(self, process, path):
        while process.poll() is None:
            with contextlib.suppress(OSError), open(f"/proc/{process.pid}/maps") as maps:
                if str(path.resolve()) in maps.read():
                    os.truncate(path, 1001)
                    return

    def report_while_cutting(self, name, path, content):
        """The status and message of the first run that the cut came in time for."""
        for _ in range(50):
            path.write_bytes(content)
            with subprocess.Popen([CALLGROVE, "report", name], cwd=self.folder, env=self.environment,
                                  stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
                self.cut_once_mapped(process, path)
                message = process.communicate(timeout=HANG_SECONDS)[1].decode()
            if process.returncode:
                return process.returncode, message
        self.fail("no run noticed")

    def test_a_file_and_a_part_of_a_directory(self):
        recording = app().sample(*range(0x1010, 0x1030))
        recording.records += recording.records[-1:] * 100000
        whole, part = recording.file(), recording.take_part()
        self.write("threads/data", recording.comm("app").file())
        for name, path, content in (("input", "input", whole), ("threads", "threads/data.0", part)):
            status, message = self.report_while_cutting(name, self.folder / path, content)
            self.assertEqual(status, 1, message)
            self.assertIn(f"{path.replace('/', ': ')}: shrank from {len(content)} to 1001 bytes", message)


class Refusals(ReaderTest):
    def test_foreign_files(self):
        for content, cause in ((b"", "empty"), (b"Dear all,\nhere it is.\n", "not a profile"), (b"\x7fELF\2\1", "ELF"),
                               (b"\x1f\x8b\xff\xff\xff", "gzip"), (b"PERFFILE" + bytes(99), "before Linux 3.2"),
                               (perf.zstd(b"a 1\n"), "zstd -dc"), (b"0" * 17, "not a profile"),
                               (b"\x89PNG\r\n\x1a\n\0\0", "not a profile")):
            self.assert_refused(content, cause)
        self.assertIn("absent: No such file", self.failure("report", "absent"))
        self.assertIn("is a directory", self.failure("report", "."))

    def test_the_limit_of_frames(self):
        def pprof(depth):
            profile = Profile()
            return profile.sample([profile.location("f")] * depth, 1).encode()

        for write, place in ((lambda depth: ";".join("f" * depth) + " 1\n", "line 1: "), (pprof, "sample 1: "),
                             (lambda depth: "app 1 1.000000: cycles:\n" + "\t10 f (/a)\n" * depth, "line 65538: ")):
            self.assertEqual(self.stacks(self.put(write(65536))), {";".join("f" * 65536): 1})
            self.assert_refused(write(65537), place, "65,536")

    def test_the_limit_of_a_line(self):
        start = b"a 1\nb 2\n"
        self.assertEqual(self.events(self.put(start + b"x".ljust(2**24 - 1) + b"4\n")), [("samples", 3, 7)])
        self.assert_refused(start + b"x".ljust(2**24) + b"4\n", "line 3 ", "16 MiB")

    def test_the_limit_of_pprof(self):
        profile = Profile()
        profile.text("x" * 2000)
        os.truncate(self.folder / self.put(profile.encode()), 2**31 + 1)
        self.assertIn("2 GiB", self.failure("report", "input"))

    def test_weights_that_overflow(self):
        self.assert_refused(f"a {2**62}\nb {2**62}\n", "line 2: ", "overflow")
        self.assert_refused(f"a {2**64 + 5}\n", "line 1: ", "overflow")
        self.assert_refused("a 1e999\n", "line 1: ", "overflow")
        self.assert_refused("a 1e12\nb 0.000000001\n", "line 2: ", "overflow", "last decimal")
        self.assert_refused(f"app 1 1.000000: {2**64 + 5} cycles:\n\t10 f (/a)\n", "line 2: ", "overflow")
        self.assert_refused(app().sample(1, period=2**62).sample(1, period=2**64 - 1).file(), "overflow")
        self.assert_refused(Profile().sample(["a"], 2**62).sample(["a"], 2**62).encode(), "sample 2: ", "overflow")

    def test_control_bytes_in_names_stay_off_the_terminal(self):
        name = b"x\x1b[2J\x07\xc2\x9b\xff"
        recording = app(Event(name)).comm(name).mmap(b"/" + name, 0x1000).sample(0x1010)
        recording.features[perf.HOSTNAME] = recording.text(name)
        overflowing = Profile((name, name)).sample(["a"], 2**62).sample(["a"], 2**62)
        for content, status in ((recording.file(), 0), (name + b" 1\n", 0), (overflowing.encode(), 1),
                                (Profile((name, name)).sample([name], 1).encode(), 0)):
            for words in (["info"], ["report", "--sort", "comm,dso,symbol"], ["report", "--view", "top-down"]):
                done = self.execute(CALLGROVE, *words, self.put(content), status=status)
                self.assertNotRegex((done.stdout + done.stderr).decode(), "[\x1b\x07\x9b]")
