"""`perf script` text: lines that the tests write, and what perf prints for real recordings."""
import os

from tests.support.reader_case import ReaderTest

FRAMES = "\t            1139 cook+0x19 (/bin/app)\n\t            1200 main+0x8 (/bin/app)\n\n"
OWN_FRAME = "     55631e611139 cook+0x19 (/bin/app)"
NAMES = ("Web Content", "12", "pool 3", "a 1 [002] b", "kworker/u8:2-ev", "[x] 1.5: y", ":42", "#1", "add", "a;b",
         "7/8")


class Written(ReaderTest):
    def test_only_the_names_of_kernel_files_are_the_kernel(self):
        modules = {"vmlinux-to-elf": "vmlinux-to-elf", "libhan.ko.so": "libhan.ko.so", "net.ko": "[net]",
                   "snd-hda.ko.zst": "[snd_hda]", "vmlinux": "[kernel.kallsyms]", "vmlinux-6.1.0": "[kernel.kallsyms]"}
        for file, module in modules.items():
            text = f"app 1 1.000000: 1 cycles:\n\t401000 main (/lib/{file})\n\n"
            self.assertEqual(self.self_weights("dso", self.put(text)), {module: 1})

    def test_odd_thread_names(self):
        for fields in ("42 5.000001:", "41/42 [003]     5.000000001:", "42 [003] U     5.000001:"):
            stacked = "".join(f"{name} {fields}     3 cycles:u: \n{FRAMES}" for name in NAMES)
            flat = "".join(f"{name:>16} {fields}     3 cycles:u: {OWN_FRAME}\n" for name in NAMES)
            for text in (stacked, flat):
                with self.subTest(line=text.splitlines()[0]):
                    self.assertEqual(self.self_weights("comm,tid,symbol", self.put(text)),
                                     {(name, 42, "cook"): 3 for name in NAMES})

    def test_headers_with_few_fields(self):
        for header, comm, event in (("app", "app", ("samples", 2, 2)), ("a 1 b: 42", "a 1 b:", ("samples", 2, 2)),
                                    ("app        500", "app", ("samples", 2, 1000)),
                                    ("       500 cycles:", None, ("cycles", 2, 1000)),
                                    ("app 42 cycles:", "app", ("cycles", 2, 2))):
            with self.subTest(header=header):
                self.assert_reads_as(f"{header} \n{FRAMES}" * 2, {"main;cook": event[2]})
                self.assertEqual(self.events("input"), [event])
                self.assertEqual([thread["comm"] for thread in self.ask("info", "input")["threads"]],
                                 [comm] if comm else [])

    def test_frames_without_headers(self):
        self.assert_reads_as(f"\n{FRAMES}PERF_RECORD_FINISHED_ROUND\n{FRAMES}", {"main;cook": 2})

    def test_a_thread_whose_name_passes_for_an_address(self):
        records = "             add    42 PERF_RECORD_COMM: add:42/42\n" * 2
        for fields in ("    42 cycles:", "    42", ""):
            self.assert_reads_as(records + f"             add{fields} {OWN_FRAME}\n" * 2, {"cook": 2})

    def test_events_stay_apart(self):
        self.put(f"app 42 [001] 5.000001: sched:sched_switch: prev_comm=app 6.000000: x ==> next_pid=0\n{FRAMES}"
                 f"app 42 [002] 5.000002:     250000          cpu-clock: \n{FRAMES}"
                 "app 42 [002] 5.000003:     250000          cpu-clock: \n\n")
        self.assertEqual(self.events("input"), [("sched:sched_switch", 1, 1), ("cpu-clock", 2, 500000)])
        self.assertEqual(self.stacks("input", "-e", "cpu-clock"), {"main;cook": 250000, "[unknown]": 250000})
        self.assertEqual(self.self_weights("cpu", "input"), {1: 1})

    def test_symbols_and_modules(self):
        frames = {"std::map<int, int>::at(int const&) const+0x1f (/lib/a b.so)": ("std::map<int, int>::at", "a b.so"),
                  "_ZN4soup4stirEv (/bin/app (deleted))": ("soup::stir", "app"),
                  "*run (app.js:3) (/tmp/perf-42.map)": ("*run (app.js:3)", "[JIT] tid 42"),
                  "read+0x1 (/boot/vmlinux-6.1)": ("read", "[kernel.kallsyms]"),
                  "probe (/lib/modules/snd-hda.ko)": ("probe", "[snd_hda]"),
                  "[unknown] (/bin/app)": ("app[0x1139]", "app")}
        self.put("".join(f"app 42 5.000001: cycles:\n\t1139 {frame}\n\n" for frame in frames))
        self.assertEqual(self.self_weights("symbol,dso", "input"), dict.fromkeys(frames.values(), 1))

    def test_inlined_frames_and_source_lines(self):
        for stir in ("stir+0x9 (inlined)\n  a.c:3", "stir+0x9\n  a.c:3 (inlined)"):
            self.assert_reads_as(f"app 42 5.000001: cycles:\n\t1139 {stir}\n\t1139 cook+0x9 (/bin/app)\n  a.c:9\n"
                                 "\t1200 main (/bin/app)\n  b.c:20\n\n", {"main;cook": 1})
            self.assertEqual(self.stacks("input", "--inline", "-g", "srcline"),
                             {"main b.c:20;cook a.c:9;stir a.c:3": 1})

    def test_fields_after_the_frames(self):
        for extra in (" ABI:2    AX:0x0    BX:0x3", " insn: 48 3d", " ilen: 6", " 0x1200(/bin/app)/0x1139/P/-/-/4/"):
            self.assert_reads_as(f"app 42 5.000001: cycles:\n{FRAMES[:-1]}{extra}\n" * 2, {"main;cook": 2})
            self.assert_reads_as(f"app 42 5.000001: cycles: {OWN_FRAME}{extra}\n", {"cook": 1})
            self.assert_reads_as(f"app 42 5.000001: cycles:      55631e611139 cook{extra}\n", {"cook": 1})
        self.assert_reads_as(f"app 42 5.000001: cycles: {OWN_FRAME}       10a2b3000\n|9   bowl += i;\n", {"cook": 1})

    def test_a_damaged_header_does_not_lend_its_frames(self):
        sample = f"app 42 5.000001: cycles:\n{FRAMES}"
        self.assertEqual(self.stacks(self.put(f"{sample}?!\n{FRAMES}{sample}")), {"main;cook": 2})
        self.assertRegex(self.faults("input")["unreadable-lines"], r"3 of 12 lines .* the first is line 5\.")

    def test_a_stray_word_is_no_sample(self):
        self.assertEqual(self.events(self.put(f"Warning:\n\n{FRAMES}")), [("samples", 1, 1)])
        self.assertIn("the first is line 1.", self.faults("input")["unreadable-lines"])

    def test_a_header_of_megabytes(self):
        self.assert_reads_as(f"app 42 5.000001: probe: {'abcd ' * 1000000}\n{FRAMES}", {"main;cook": 1})


class Printed(ReaderTest):
    """However perf prints a recording, the text has the samples that the recording has."""

    SELECTIONS = ("--header -I", "--ns", "-F +pid,+misc", "-F +srcline", "-F +srccode", "-F +insn,+insnlen",
                  "-F -period", "-F -time", "-F -event", "-F -comm", "-F -dso", "-F -time,-event", "-F ip,sym",
                  "-F comm,ip,sym", "-F comm,tid,ip,sym", "-F period,event,ip,sym", "-F -time --show-task-events",
                  "--show-mmap-events --show-task-events --show-round-events")

    def script(self, selection):
        return self.put(self.execute("perf", "script", *selection.split()).stdout)

    def samples_in_cook(self, path):
        rows = self.ask("report", "--sort", "symbol", path)["rows"]
        samples = {row["symbol"]: row["self_samples"] for row in rows}
        return samples.get("cook", 0), sum(samples.values())

    def test_field_selections_with_and_without_call_chains(self):
        # --show-round-events prints records unsorted, so perf names only the samples on the CPU of the mmap.
        cpus = os.sched_getaffinity(0)
        self.addCleanup(os.sched_setaffinity, 0, cpus)
        os.sched_setaffinity(0, {min(cpus)})
        self.record(self.build("busy_loop.c"), "a [1] b: c")
        expected = self.samples_in_cook("perf.data")
        self.assertGreater(expected[0], 0)
        for chains in ("", "--hide-call-graph"):
            self.assertEqual(self.self_weights("comm", self.script(chains)), self.self_weights("comm", "perf.data"))
            for selection in self.SELECTIONS:
                with self.subTest(selection=selection, chains=chains):
                    self.assertEqual(self.samples_in_cook(self.script(f"{selection} {chains}")), expected)
                    self.assertEqual(self.faults("input"), {})

    def test_inlined_frames(self):
        self.record(self.build("busy_loop.c"), unwind="dwarf")
        for selection in ("--inline", "--inline -F +srcline"):
            stacks = self.stacks(self.script(selection), "--inline")
            self.assertRegex(max(stacks, key=stacks.get), ";main;cook;stir$")
            self.assertEqual(self.events("input"), self.events("perf.data"))


class EventsOfAComparison(ReaderTest):
    def write_pair(self, old, new):
        for name, event in (("old", old), ("new", new)):
            self.write(name, f"app 7 1.000001: 3 {event}:\n\t1139 stir (/app)\n")

    def test_how_an_event_was_sampled_does_not_matter(self):
        for old, new in (("cpu-clock:ppp", "cpu-clock"), ("cycles:u", "cycles:Pu"), ("cpu-cycles", "cycles:ppH"),
                         ("cpu-clock/freq=999/", "cpu-clock"), ("cpu/cycles,period=9/upp", "cycles:u"),
                         ("cpu-clock:uhppp", "cpu-clock:u")):
            self.write_pair(old, new)
            row = self.ask("report", "--base", "old", "new")["rows"][0]
            self.assertEqual((row["base_self_weight"], row["self_weight"]), (3, 3))
            self.assertEqual(self.ask("report", "-e", new, "--base", "old", "new")["rows"][0], row)

    def test_what_it_counts_does(self):
        for old, new in (("cycles:u", "cycles:k"), ("cycles:pu", "cycles"), ("cycles:uh", "cycles:u"),
                         ("cpu_core/cycles/", "cpu_atom/cycles/")):
            self.write_pair(old, new)
            self.assertIn("unlike events", self.failure("report", "--base", "old", "new"))

    def test_merged_inputs_keep_their_events(self):
        self.write_pair("cycles:ppp", "cycles")
        self.assertEqual(self.events("old", "new"), [("cycles:ppp", 1, 3), ("cycles", 1, 3)])
