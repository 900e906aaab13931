"""pprof's protocol buffer."""
import gzip
import struct

from tests.support.pprof_writer import Profile, message
from tests.support.reader_case import ReaderTest

HEAP = (("alloc_objects", "count"), ("alloc_space", "bytes"))


def heap(**form):
    return Profile(*HEAP, **form).sample(["stir", "main"], 2, 4096).sample(["serve", "main"], 1, 0)


def inlined():
    profile = Profile()
    for line, count in ((2, 5), (3, 1)):
        profile.sample([profile.location(("stir", "a.go", line), ("cook", "a.go", 7)), "main"], count)
    return profile.encode()


class Pprof(ReaderTest):
    def test_plain_gzipped_and_unpacked_fields(self):
        for content in (heap().encode(), gzip.compress(heap().encode()), heap(packed=False).encode()):
            self.assert_reads_as(content, {"main;stir": 2, "main;serve": 1})
            self.assertEqual(self.stacks("-", "-e", "alloc_space", input=content), {"main;stir": 4096})

    def test_each_sample_type_is_an_event_with_its_unit(self):
        self.assertEqual(self.events(self.put(heap().encode())), [("alloc_objects", 2, 3), ("alloc_space", 1, 4096)])
        self.assertEqual([event["unit"] for event in self.ask("info", "input")["events"]], ["count", "bytes"])

    def test_the_file_chooses_its_default(self):
        self.assert_reads_as(heap(default="alloc_space").encode(), {"main;stir": 4096})

    def test_inline_frames_and_lines(self):
        self.assert_reads_as(inlined(), {"main;cook": 6})
        self.assertEqual(self.stacks("input", "--inline", "-g", "srcline").keys(),
                         {"main;cook a.go:7;stir a.go:2", "main;cook a.go:7;stir a.go:3"})

    def test_lines_reach_the_source(self):
        self.write("a.go", "func stir() {\n\tmix()\n\trest()\n}\n")
        lines = self.ask("annotate", "stir", self.put(inlined()))["lines"]
        self.assertEqual([(line["line"], line["text"].strip(), line["self_weight"]) for line in lines
                          if line["self_weight"]], [(2, "mix()", 5), (3, "rest()", 1)])

    def test_locations_without_names(self):
        profile = Profile()
        library = profile.mapping("/absent/lib.so", 0x7000, offset=0x100, has_functions=False)
        profile.sample([profile.location(mapping=library, address=0x7010), "_ZN4soup4stirEv"], 1).sample([], 2)
        self.assert_reads_as(profile.encode(), {"soup::stir;lib.so[0x110]": 1, "[unknown]": 2})

    def test_legacy_profiles_get_the_command_that_converts_them(self):
        for content in (struct.pack("<5Q", 0, 3, 0, 10000, 0), b"heap profile: 1: 2 [3: 4] @ heap/1048576\n",
                        b"--- contention:\ncycles/second=1\n"):
            self.assert_refused(content, "go tool pprof -proto")

    def test_damage_is_named(self):
        self.assert_refused(heap().sample([77], 1, 1).encode(), "sample 3: ", "location 77")
        self.assert_refused(heap().sample(["main"], 1).encode(), "sample 3: ", "1 values for 2 sample types")
        self.assert_refused(heap().sample(["main"], -1, 1).encode(), "sample 3: ", "negative")
        self.assert_refused(heap().encode() + message((5, message((1, 9), (2, 999))),
                                                      (4, message((1, 9), (4, message((1, 9)))))), "string")
        self.assert_refused(heap().encode()[:-2], "cut-off")

    def test_very_many_sample_types(self):
        profile = Profile(*[("same", "count")] * 100000).sample(["main"], *[0] * 99999, 3)
        self.assertEqual(self.stacks(self.put(profile.encode())), {"main": 3})
