"""pprof's protocol buffer."""
import gzip
import struct

from tests.support.harness import CALLGROVE
from tests.support.pprof_writer import Profile, message
from tests.support.reader_case import ReaderTest

CPU = (("samples", "count"), ("cpu", "nanoseconds"))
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
            self.assert_reads_as(content, {"main;stir": 4096})
            self.assertEqual(self.stacks("-", "-e", "alloc_objects", input=content), {"main;stir": 2, "main;serve": 1})

    def test_each_sample_type_is_an_event_with_its_unit(self):
        self.assertEqual(self.events(self.put(heap().encode())), [("alloc_objects", 2, 3), ("alloc_space", 1, 4096)])
        self.assertEqual([event["unit"] for event in self.ask("info", "input")["events"]], ["count", "bytes"])

    def test_the_file_chooses_its_default(self):
        self.assert_reads_as(heap(default="alloc_objects").encode(), {"main;stir": 2, "main;serve": 1})

    def test_without_a_usable_default_the_last_type_with_values_is_shown(self):
        self.assert_reads_as(heap(default="absent").encode(), {"main;stir": 4096})
        self.assert_reads_as(Profile(*HEAP, ("inuse_space", "bytes")).sample(["main"], 1, 64, 0).encode(), {"main": 64})

    def test_inline_frames_and_lines(self):
        self.assert_reads_as(inlined(), {"main;cook": 6})
        self.assertEqual(self.stacks("input", "--inline", "-g", "srcline").keys(),
                         {"main;cook a.go:7;stir a.go:2", "main;cook a.go:7;stir a.go:3"})

    def test_lines_reach_the_source(self):
        self.write("a.go", "func stir() {\n\tmix()\n\trest()\n}\n")
        lines = self.ask("annotate", "stir", self.put(inlined()))["lines"]
        self.assertEqual([(line["line"], line["text"].strip(), line["self_weight"]) for line in lines
                          if line["self_weight"]], [(2, "mix()", 5), (3, "rest()", 1)])

    def test_ids_of_locations_may_start_in_order_and_then_skip(self):
        profile = Profile()
        for number, name in ((1, "main"), (2, "cook"), (4, "stir"), (3, "chop")):
            profile.fields.append((4, message((1, number), (4, profile.line(name)))))
        profile.sample([4, 2, 1], 5).sample([3, 1], 2)
        self.assert_reads_as(profile.encode(), {"main;cook;stir": 5, "main;chop": 2})
        self.assert_refused(profile.sample([0], 1).encode(), "sample 3: ", "location 0")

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
        self.assert_refused(heap().encode() + message((5, message((1, 9), (2, 999))),
                                                      (4, message((1, 9), (4, message((1, 9)))))), "string")
        self.assert_refused(heap().encode()[:-2], "cut-off")

    def test_very_many_sample_types(self):
        profile = Profile(*[("same", "count")] * 100000).sample(["main"], *[0] * 99999, 3)
        self.assertEqual(self.stacks(self.put(profile.encode())), {"main": 3})


class Counts(ReaderTest):
    def test_a_type_that_counts_samples(self):
        profile = Profile(*CPU).sample(["a"], 300, 3000).sample(["b"], 22, 220)
        self.assertEqual(self.events(self.put(profile.encode())), [("samples", 322, 322), ("cpu", 322, 3220)])

    def test_a_type_in_whole_periods(self):
        for last, samples in ((220, 322), (221, 2)):
            profile = Profile(CPU[1], period=(*CPU[1], 10)).sample(["a"], 3000).sample(["b"], last)
            self.assertEqual(self.events(self.put(profile.encode())), [("cpu", samples, 3000 + last)])

    def test_a_heap_is_scaled_back_to_its_samples(self):
        """Seven samples of 64 bytes each stand for 7 / (1 - e^(-64 / 524288)) objects."""
        profile = Profile(*HEAP, period=("space", "bytes", 524288)).sample(["a"], 57347, 3670240)
        self.assertEqual([samples for _, samples, _ in self.events(self.put(profile.encode()))], [7, 7])

    def test_pairs_from_perf(self):
        names = ("cycles_sample", "cycles_event", "faults_sample", "faults_event")
        profile = Profile(*((name, "count") for name in names)).sample(["a"], 5, 5000, 2, 90)
        self.assertEqual([samples for _, samples, _ in self.events(self.put(profile.encode()))], [5, 5, 2, 2])

    def test_a_count_past_the_limit_is_noted(self):
        self.assertEqual(self.events(self.put(Profile().sample(["a"], 2**40).encode())), [("samples", 2**32 - 1, 2**40)])
        self.assertEqual(list(self.faults("input")), ["rounded-weights"])


class Differences(ReaderTest):
    def test_negative_values_spoil_only_their_type(self):
        profile = Profile(*HEAP, ("inuse_space", "bytes")).sample(["churn"], 1, 64, 50).sample(["free"], 0, 0, -20)
        self.assertEqual(self.stacks(self.put(profile.encode())), {"churn": 64})
        self.assertIn("inuse_space", self.faults("input")["negative-values"])
        self.assertEqual(self.events("input")[2], ("inuse_space", 0, 30))
        self.assertIn("negative values", self.failure("report", "-e", "inuse_space", "input"))

    def test_negative_values_in_every_type(self):
        self.assert_refused(heap().sample(["main"], -1, -1).encode(), "negative", "callgrove diff")

    def test_a_saved_diff_base_is_a_comparison(self):
        base = {"pprof::base": "true"}
        profile = Profile(*CPU).sample(["a"], 8, 80).sample(["a"], -5, -50, labels=base)
        self.put(profile.sample(["gone"], -1, -10, labels=base).encode())
        rows = self.ask("report", "input")["rows"]
        self.assertEqual({row["symbol"]: (row["base_self_weight"], row["self_weight"]) for row in rows},
                         {"a": (50, 80), "gone": (10, 0)})
        self.assertIn("comparison already", self.failure("report", "--base", "input", "input"))


class DroppedFrames(ReaderTest):
    def stacks_of(self, *stacks, **patterns):
        profile = Profile(**patterns)
        for stack in stacks:
            frames = [profile.location(*frame.split("+")[::-1]) for frame in stack.split(";")]
            profile.sample(frames[::-1], 1)
        return set(self.stacks(self.put(profile.encode()), "--inline"))

    def test_a_match_goes_with_its_callees(self):
        self.assertEqual(self.stacks_of("a;malloc;grow", "b;malloc_trim", "c;tc_new;x", drop="malloc|tc_.*"),
                         {"a", "b;malloc_trim", "c"})

    def test_keep_frames_win(self):
        self.assertEqual(self.stacks_of("a;rt.panic", "b;rt.alloc", drop=r"rt\..*", keep=r"rt\.panic"),
                         {"a;rt.panic", "b"})

    def test_matches_at_the_root_stay(self):
        self.assertEqual(self.stacks_of("rt.exit;rt.main;main;rt.alloc", "rt.idle", drop=r"rt\..*"),
                         {"rt.exit;rt.main;main", "rt.idle"})

    def test_an_inlined_match_leaves_its_caller(self):
        self.assertEqual(self.stacks_of("main;cook+stir+malloc+grow;mmap", drop="malloc"), {"main;cook;stir"})

    def test_names_match_demangled_and_without_parameters(self):
        self.assertEqual(self.stacks_of("a;_Znwm", "b;operator new(unsigned long)", "c;(anonymous namespace)::f(int)",
                                        "d;F::operator()(int)", drop=r"operator new|.*::f|F::operator\(\)"),
                         {"a", "b", "c", "d"})

    def test_a_bad_or_costly_pattern_is_noted(self):
        name = "a" * 50 + "!"
        for pattern in ("(", "(a+)+"):
            self.assertEqual(self.stacks_of(f"main;{name}", drop=pattern), {f"main;{name}"})
            self.assertEqual(list(self.faults("input")), ["unusable-drop-frames"])


class Threads(ReaderTest):
    def test_labels_name_threads(self):
        profile = Profile().sample(["a"], 3, labels={"thread_id": "12", "thread_name": "io"})
        profile.sample(["a"], 4, labels={"tid": 13, "pid": 12, "comm": "app", "thread_comm": "pool"})
        self.assertEqual(self.self_weights("comm,tid", self.put(profile.encode())), {("io", 12): 3, ("pool", 13): 4})


class Labels(ReaderTest):
    def labelled(self):
        profile = Profile(*CPU).sample(["a"], 1, 10, labels={"tenant": "x", "size": (4096, "bytes"), "try": -2})
        return self.put(profile.sample(["a"], 2, 20, labels={"tenant": "y", "try": 0}).sample(["b"], 4, 40).encode())

    def assert_has_labels(self, path):
        self.assertEqual(self.self_weights("label:tenant", path), {"x": 10, "y": 20, None: 40})
        self.assertEqual(self.self_weights("label:try", path), {-2: 10, None: 60})
        self.assertEqual(self.self_weights("label:size", path), {"4096 bytes": 10, None: 60})

    def test_strings_and_numbers(self):
        self.assert_has_labels(self.labelled())

    def test_an_export_keeps_them(self):
        self.execute(CALLGROVE, "export", "-o", "out.pb.gz", self.labelled())
        self.assert_has_labels("out.pb.gz")


class Export(ReaderTest):
    def export(self, content, *words):
        self.execute(CALLGROVE, "export", "-o", "out.pb.gz", *words, self.put(content))
        return "out.pb.gz"

    def test_threads_and_counts_read_back(self):
        threads = ["app 7/7", "app 7/7", "io pool 7/8", "swapper 0/0"]
        self.export("".join(f"{thread} 1.000001: 250 cycles:\n\t10 stir (/app)\n\n" for thread in threads))
        self.assertEqual(self.events("out.pb.gz"), [("samples", 4, 4), ("cycles", 4, 1000)])
        self.assertEqual(self.self_weights("comm,pid,tid", "out.pb.gz"),
                         {("app", 7, 7): 500, ("io pool", 7, 8): 250, ("swapper", 0, 0): 250})

    def test_periods_of_a_nameless_event_are_not_taken_for_counts(self):
        self.export("app 7 1.000001:        250\n\t10 stir (/app)\n")
        self.assertEqual(self.events("out.pb.gz"), [("samples", 1, 1), ("events", 1, 250)])

    def test_filters_and_the_threshold_apply(self):
        self.assertEqual(self.stacks(self.export("a;x 90\nb;x 9\nc;x 1\nd 50\n", "--focus", "x", "-g", "5")),
                         {"a;x": 90, "b;x": 9})

    def test_the_limit_of_samples(self):
        profile = Profile()
        for _ in range(233):
            profile.sample(["a"], 2**32 - 1)
        self.assert_refused(profile.encode(), "sample 233: ", "10^12")
