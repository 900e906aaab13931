"""V8's .cpuprofile, speedscope's format and the Firefox Profiler's."""
import gzip
import json
import os
import re

from tests.support.harness import CALLGROVE
from tests.support.json_profiles import (cpuprofile, evented, firefox, firefox_frame as frame, firefox_thread, sampled,
                                         speedscope)
from tests.support.reader_case import ReaderTest

URL = "file:///my%20app/w.js"
CALLS = [("main", URL, 0, [("stir", URL, 4, [], {6: 1, 7: 2})]), ("(garbage collector)", "", -1, [])]
SAMPLES = [(3, 5), (3, 1), (2, 2), (3, 4), (4, 8)]
STACKS = {"main;stir": 11000, "main": 4000, "(garbage collector)": 10000}


class JsonTest(ReaderTest):
    def put(self, content):
        return super().put(content if isinstance(content, (str, bytes)) else json.dumps(content))


class AnyJson(JsonTest):
    def test_every_way_of_saving_gives_the_same(self):
        profile = cpuprofile(CALLS, SAMPLES)
        pretty = json.dumps(profile, indent=2, sort_keys=True)
        for form in (profile, pretty, "\ufeff\r\n" + pretty.replace("\n", "\r\n") + "\r\n", {"profile": profile},
                     {"id": 3, "result": {"profile": profile}}, gzip.compress(pretty.encode())):
            self.assert_reads_as(form, STACKS)
        self.assertEqual(self.stacks("-", input=pretty.encode()), STACKS)

    def test_damage_is_named(self):
        text = json.dumps(cpuprofile(CALLS, SAMPLES))
        self.assert_refused(text[:-9], "cut off")
        self.assert_refused(text.replace('"id": 2', '"id"; 2'), "damaged JSON", "offset")
        self.assert_refused(text + text, "damaged JSON", "trailing")

    def test_other_json(self):
        self.assert_refused({"name": "package"}, "is JSON, but not a profile")
        self.assert_refused([{"a": 1}], "is JSON, but not a profile")
        self.assert_refused({"metadata": "x" * 2000, "traceEvents": []}, "Chrome trace")

    def test_the_limit_of_nesting(self):
        text = json.dumps(cpuprofile(CALLS, SAMPLES))[:-1] + ', "more": '
        self.assert_reads_as(text + "[" * 127 + "]" * 127 + "}", STACKS)
        self.assert_refused(text + "[" * 128 + "]" * 128 + "}", "128 levels")

    def test_the_limits_of_size(self):
        self.assert_refused('{"nodes": "' + "x" * (19 << 20), "16 MiB")
        os.truncate(self.folder / self.put('{"nodes": []'), 2**31 + 1)
        self.assertIn("2 GiB", self.failure("report", "input"))

    def test_the_limit_of_frames(self):
        self.assert_refused(speedscope("f", sampled([[0] * 65537], [1])), "65,536")
        self.assert_refused(speedscope("f", evented("O0@0 " * 65537)), "65,536")


class V8(JsonTest):
    def test_every_sample_counts_and_lasts_until_the_next(self):
        self.assertEqual(self.events(self.put(cpuprofile(CALLS, SAMPLES))), [("time", 5, 25000)])

    def test_samples_are_put_in_order_of_time(self):
        self.assert_reads_as(cpuprofile(CALLS, [(2, 10), (3, -4), (4, 20)], end=1027),
                             {"main;stir": 4000, "main": 16000, "(garbage collector)": 1000})

    def test_ticks_give_lines(self):
        rows = self.ask("report", "--sort", "srcline", "--full-source-path", self.put(cpuprofile(CALLS, SAMPLES)))["rows"]
        self.assertEqual({row["srcline"]: row["self_samples"] for row in rows if row["srcline"]},
                         {"/my app/w.js:1": 1, "/my app/w.js:6": 1, "/my app/w.js:7": 2})

    def test_two_functions_never_share_a_row(self):
        calls = [("run", "/a/index.js", 0, []), ("run", "/b/index.js", 0, []), ("go", URL, 1, []), ("go", URL, 8, []),
                 ("", URL, (2, 4), []), ("", URL, (2, 30), []), ("", "node:fs", 5, [])]
        self.put(cpuprofile(calls, [(node, 1) for node in range(2, 9)]))
        self.assertEqual(set(self.self_weights("dso,symbol", "input")), {
            ("a/index.js", "run"), ("b/index.js", "run"), ("w.js", "go w.js:2"), ("w.js", "go w.js:9"),
            ("w.js", "(anonymous) w.js:3:5"), ("w.js", "(anonymous) w.js:3:31"), ("node:fs", "(anonymous) node:fs:6")})

    def test_scripts_without_a_url_are_told_apart_by_their_ids(self):
        profile = cpuprofile([("", "", 0, []), ("", "", 0, []), ("(program)", "", -1, [])], [(2, 1), (3, 1), (4, 1)])
        for node, script in zip(profile["nodes"], ("0", "83", "84", "0")):
            node["callFrame"]["scriptId"] = script
        self.assertEqual(set(self.stacks(self.put(profile))),
                         {"(anonymous) <script 83>:1", "(anonymous) <script 84>:1", "(program)"})

    def test_a_query_is_no_part_of_a_path(self):
        calls = [("a", "file:///d/q%23.mjs?t=1/2", 0, []), ("b", "file:///d/q%23.mjs#top", 3, []),
                 ("c", "https://example.org/x.js?to=y/z", 0, [])]
        self.put(cpuprofile(calls, [(2, 1), (3, 1), (4, 1)]))
        self.assertEqual(set(self.self_weights("dso,symbol", "input")), {("q#.mjs", "a"), ("q#.mjs", "b"), ("x.js?to=y/z", "c")})
        rows = self.ask("report", "--sort", "srcline", "--full-source-path", "input")["rows"]
        self.assertEqual({row["srcline"] for row in rows if row["srcline"]}, {"/d/q#.mjs:1", "/d/q#.mjs:4"})

    def test_lines_that_look_inlined_from_another_script_get_a_note(self):
        for url, start, line, is_doubtful in (("/lib.js", 60, 62, True), (URL, 60, 62, False), ("/lib.js", 60, 55, False),
                                              ("/lib.js", 45, 55, False), (URL, 3, 5, False), (URL, 60, 5, True), (URL, 60, 22, False)):
            self.put(cpuprofile([("outer", URL, 50, [("mix", url, start, [])], {52: 1, line: 3}), ("near", URL, 20, []),
                                 ("far", "/lib.js", 90, [])], [(2, 1)] * 4))
            self.assertEqual("75.0%" in self.notes("input").get("ambiguous-lines", ""), is_doubtful, (url, start, line))

    def test_nodes_in_any_order_with_parents(self):
        profile = cpuprofile(CALLS, SAMPLES)
        for node in profile["nodes"]:
            for child in node.pop("children"):
                profile["nodes"][child - 1]["parent"] = node["id"]
        profile["nodes"].reverse()
        self.assert_reads_as(profile, STACKS)

    def test_hit_counts_alone(self):
        self.assertEqual(self.events(self.put(cpuprofile(CALLS, [], end=1030))), [("time", 3, 30000)])

    def test_damage_is_named(self):
        self.assert_refused(cpuprofile(CALLS, [(9, 1)]), "sample 1 has no node")
        self.assert_refused({**cpuprofile(CALLS, SAMPLES), "timeDeltas": [1]}, "1 timeDeltas for 5 samples")
        for child, cause in ((1, "cycle"), (2, "two parents"), (9, "missing")):
            profile = cpuprofile(CALLS, SAMPLES)
            profile["nodes"][2]["children"] = [child]
            self.assert_refused(profile, cause)


class Speedscope(JsonTest):
    def test_units(self):
        for unit, event in (("none", ("samples", 2, 2.5)), ("bytes", ("bytes", 2, 2.5)),
                            ("microseconds", ("time", 2, 2500)), ("seconds", ("time", 2, 25 * 10**8))):
            self.assertEqual(self.events(self.put(speedscope("ab", sampled([[0, 1], [0]], [0.5, 2], unit)))), [event])

    def test_weights_are_exact(self):
        self.assertEqual(self.events(self.put(speedscope("ab", sampled([[0], [1]], [2**62 + 1, 0])))),
                         [("samples", 2, 2**62 + 1)])
        self.assert_reads_as(speedscope("a", sampled([[0], []], [0.1 + 0.2, 1])), {"a": 0.3, "[unknown]": 1})

    def test_events(self):
        self.assert_reads_as(speedscope("abc", evented("O0@1 O1@1 C1@3.5 O2@4 C2@5 C0@5 O1@8", end=10)),
                             {"a;b": 2.5, "a": 0.5, "a;c": 1, "b": 2})

    def test_each_profile_is_a_thread(self):
        self.put(speedscope("a", sampled([[0]], [1], name='Process 6 Thread 7 "io"'), evented("O0@0 C0@2", name="ui")))
        self.assertEqual(self.self_weights("comm,pid,tid", "input"), {("io", 6, 7): 1, ("ui", None, None): 2})

    def test_times_are_kept(self):
        for profile in (sampled([[0], [1], [0]], [1, 2, 1], "seconds"), evented("O0@0 C0@1 O1@1 C1@3 O0@3 C0@4", unit="seconds")):
            self.assertEqual(self.stacks(self.put(speedscope("ab", profile)), "--time", "25%-75%"), {"b": 2 * 10**9})

    def test_the_lines_of_one_function_share_a_row(self):
        self.write("w.py", "def fib(n):\n    a\n    b\n")
        frames = [{"name": "fib", "file": "w.py", "line": line, "col": None} for line in (2, 3)]
        lines = self.ask("annotate", "fib", self.put(speedscope(frames, sampled([[0], [1]], [5, 1]))))["lines"]
        self.assertEqual({line["text"].strip(): line["self_weight"] for line in lines if line["self_weight"]},
                         {"a": 5, "b": 1})

    def test_our_export_reads_back(self):
        script = "app 7 1.000001: 250 cpu-clock:\n\t10 stir (/app)\n\t20 main (/app)\n\n" * 3
        for content in ("main;stir 12\nmain 0.125\n", script):
            self.execute(CALLGROVE, "export", "-o", "out.json", self.put(content))
            self.assertEqual(self.stacks("out.json"), self.stacks("input"))
            self.assertEqual(self.events("out.json"), self.events("input"))

    def test_damage_is_named(self):
        for profile, cause in ((sampled([[0], [2]], [1, 1]), "sample 2: it refers to a frame"),
                               (sampled([[0]], []), "0 weights for 1 samples"), (sampled([[0]], [-1]), "negative"),
                               (sampled([[0]], [1], "furlongs"), "unit"), (evented("O0@0 O1@1 C0@2"), "event 3: "),
                               (evented("O0@2 O1@3 C1@2.5"), "event 3: its time")):
            self.assert_refused(speedscope("ab", profile), "profile 1: ", cause)


class Firefox(JsonTest):
    def test_threads_times_and_weights(self):
        a, b = frame("a"), frame("b")
        first = firefox_thread([[a, b], [a], []], "io", "7.1", 8, weight=[1, 40, 1], threadCPUDelta=[900, 0, None])
        self.put(firefox(first, firefox_thread([[b], [a]], timeDeltas=[0.5, 1.5])))
        self.assertEqual(self.events("input"), [("samples", 44, 44), ("cpu-time", 1, 900000)])
        self.assertEqual(self.self_weights("comm,pid,tid", "input"), {("io", 7, 8): 42, ("app", 7, 7): 2})
        self.assertEqual(self.stacks("input", "--time", "10%-60%"), {"a": 40, "b": 1})

    def test_a_symbolicated_profile_in_both_layouts(self):
        cook, stir = frame("cook", 0, 16, 0, "a.c", 9), frame("stir(int)", 0, 16, 1, "a.h", 3)
        for shared in (False, True):
            self.put(firefox(firefox_thread([[frame("main", 0, 8), cook, stir, frame("f", file="/w.js", line=2)]]),
                             libs=[{"path": "/absent/app"}], shared=shared))
            self.assertEqual(self.stacks("input"), {"main;cook;f": 1})
            self.assertRegex(next(iter(self.stacks("input", "--inline", "-g", "srcline"))),
                             "^main[^;]*;cook a.c:9;stir a.h:3;f w.js:2$")

    def test_addresses_count_from_the_first_segment(self):
        self.write("app.c", "static inline __attribute__((always_inline)) void stir(volatile int *p) { *p = 1; }\n"
                            "void cook(volatile int *p) { stir(p); }\nint main(void) { return 0; }\n")
        # The second puts the code far from where its file offset would suggest.
        for flags in (["-pie", "-fPIE"], ["-no-pie", "-Wl,--section-start=.text=0x900000"]):
            self.execute("gcc", "-O2", "-g", "-fcf-protection=none", "-Wl,--build-id=0x" + "ab" * 20, *flags, "app.c", "-o", "app")
            symbols, segments = (self.execute(*words).stdout.decode() for words in (["nm", "app"], ["readelf", "-lW", "app"]))
            base = int(re.search(r"LOAD +\S+ +(\S+)", segments)[1], 16)
            address = int(re.search(r"(\w+) T cook", symbols)[1], 16) - base
            for build_id, stack in (("ab", "cook;stir"), ("cd", f"app[{address:#x}]")):
                self.put(firefox(firefox_thread([[frame(hex(address), 0, address)]]),
                                 libs=[{"path": str(self.folder / "app"), "codeId": build_id * 20}]))
                self.assertEqual(self.stacks("input", "--inline"), {stack: 1})

    def test_damage_and_other_versions_are_named(self):
        def changed(table, **columns):
            thread = firefox_thread([[frame("a"), frame("b")]])
            thread[table].update(columns)
            return firefox(thread)

        for profile, cause in ((changed("samples", stack=[2]), "a stack that is missing"),
                               (changed("samples", weight=[-1]), "negative"),
                               (changed("stackTable", prefix=[1, 0]), "stack 0 refers"),
                               (changed("funcTable", name=[0, 5]), "stack 1 refers"),
                               (changed("frameTable", flags=[0, 0]), "too new"),
                               ({"meta": {"version": 27}, "threads": []}, "Gecko"),
                               ({"meta": {"preprocessedProfileVersion": 30}, "threads": []}, "version 30")):
            self.assert_refused(profile, cause)
