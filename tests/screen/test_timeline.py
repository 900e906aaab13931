"""The timeline: its scale, its lanes, and the flame chart."""
from tests.cli.test_waits import lock_story
from tests.support.jit_writer import JitDump
from tests.support.perf_writer import PID
from tests.support.schedule_writer import Schedule, kallsyms
from tests.support.terminal import SHOP, ScreenTest


def clock_samples(*spans):
    """Each span is (thread, tid, first millisecond, last, function, line), sampled every millisecond."""
    samples = sorted((time, comm, tid, function, line) for comm, tid, first, last, function, line in spans
                     for time in range(first, last + 1))
    return "".join(f"{comm} 10/{tid} {100 + time / 1000:.6f}: 1000000 cpu-clock:\n"
                   f"\t{line:x} {function} (/bin/shop)\n  shop.c:{line}\n\t99 main (/bin/shop)\n  shop.c:1\n\n"
                   for time, comm, tid, function, line in samples)


KITCHEN = clock_samples(("cook", 10, 0, 199, "chop", 2), ("cook", 10, 200, 599, "boil", 3), ("cook", 10, 600, 799, "chop", 4),
                        ("waiter", 11, 400, 799, "carry", 5))


class Sampled(ScreenTest):
    def open(self, text=KITCHEN, size=(115, 36)):
        """At that width a column is 10 ms."""
        self.write("shop.c", "the main line\nthe early chop\nthe boiling\nthe late chop\nthe carrying\n")
        self.browse(text, "--view", "timeline", size=size)

    def test_it_opens_with_cores_round_times_and_the_main_thread(self):
        self.open()
        self.see(r"0 +100 ms +200 ms +300 ms")
        self.see(r"2 cores busy ┐ {40}█{40}$")
        self.see(r"33\.3% +11 waiter {50}█{40}$")
        self.see(r"10 cook +▏chop {15}▏boil {35}▏chop")

    def test_a_light_load_is_not_drawn_as_full(self):
        self.open(clock_samples(*[("cook", 10, time, time, "chop", 2) for time in range(0, 800, 10)]))
        self.see(r"1 core busy ┐$")
        self.see(r"10 cook +▁{70}")

    def test_the_chart_follows_the_cursor(self):
        self.open()
        self.press("j", "j")
        self.see(r"11 waiter +▏carry")
        self.see_no("▏boil")

    def test_a_box_zooms_down_to_one_sample_and_back(self):
        self.open()
        self.press("Tab", "l")
        self.see(r"200 ms to 600 ms +400 ms +400 samples +boil")
        self.press("Enter")
        self.see(r"44\d ms of 800 ms")
        self.press(*["Enter"] * 4)
        self.see(r"1 sample +boil")
        self.press("Enter", "Enter")
        self.see("this is one sample")
        self.press("BSpace", *"------")
        self.see("all of the time is in sight")

    def test_a_zoom_brings_up_the_threads_of_its_time_and_keeps_a_box_selected(self):
        self.open(clock_samples(("early", 10, 0, 399, "chop", 2), ("late", 11, 790, 791, "carry", 5),
                                ("late", 11, 798, 799, "carry", 5)))
        self.see(r"10 early .*\n.* 11 late ")
        self.press("j", "j", "Tab", "Enter")
        self.see(r"11 late .*\n.* 10 early$")
        self.see(r"790.* to 792.* 2 samples +carry|798.* to 800.* 2 samples +carry")

    def test_the_source_has_only_the_samples_of_the_box(self):
        self.open()
        self.press("Tab", "s")
        self.see(r"100\.0%.*the early chop")
        self.press("l", "l")
        self.see(r"100\.0%.*the late chop")
        self.press("1")
        self.see_selected("chop")

    def test_search_goes_to_a_thread_or_in_the_chart_to_a_call(self):
        self.open()
        self.find("wait")
        self.see(r"▏carry")
        self.press("k", "Tab")
        self.find("boil")
        self.see(r"400 samples +boil")

    def test_threads_and_ranges_are_chosen_by_keys_and_clicks(self):
        self.open()
        self.press("V", *"l" * 19)
        self.see("selecting 0 ms to 200 ms")
        self.press("Enter")
        self.see(r"16\.7% left: time")
        self.see(r"100\.0% +10 cook")
        self.press("BSpace", "j", "j", "Space")
        self.see(r"✓ +33\.3% +11 waiter")
        self.see(r"66\.7% +10 cook")
        self.click(100, 13)
        self.see(r"400 samples +(main|carry)")

    def test_drawing_goes_on_after_mouse_reports_that_mean_nothing(self):
        self.open()
        self.send_mouse(0, 100, 12)
        self.see(r"200 samples +chop")
        # A release, the other buttons with theirs, a release without a press, and the sideways wheel.
        for turn, code in enumerate((3, 1, 3, 2, 3, 3, 66)):
            self.send_mouse(code, 100, 12)
            self.tmux("resize-window", "-x", 116 + turn, "-y", 36)
            self.see(rf"^.{{{101 + turn}}}\? help  q quit$")

    def test_without_times_threads_can_still_be_chosen(self):
        self.open(SHOP)
        self.see("these samples have no times")
        self.press("Tab", "-", "l", "V", "j", "s")
        self.see("no function is selected")

    def test_every_size_of_screen_takes_every_key(self):
        self.open()
        for width, height in ((20, 4), (3, 2), (40, 9), (220, 12), (80, 24)):
            self.tmux("resize-window", "-x", width, "-y", height)
            self.press("Tab", "l", "j", "Enter", "s", "G", "h", "-", "s", "BSpace", "Tab", "j", "l")
        self.press("1")
        self.see(r"\[1 Hotspots\]")


class Waiting(ScreenTest):
    def open(self, event="wall-time", **environment):
        self.write("kallsyms", kallsyms())
        (self.folder / "perf.data").write_bytes(lock_story().file())
        self.start("perf.data", "--kallsyms", "kallsyms", "-e", event, "--view", "timeline", size=(119, 36), **environment)

    def test_lanes_and_their_legend_read_without_colour_or_unicode(self):
        self.open(NO_COLOR="1", LC_ALL="C")
        self.see(r"100 app +#{20}\.{40}={19}!#{4}$")
        self.see(r"running +waiting: ! cpu +\. sleep += lock")
        self.see(r"\|work +\|nap +\|lock")

    def test_the_critical_path_passes_from_lane_to_lane(self):
        self.open("critical-path")
        self.see(r"100 app +█{20}\.{40} {19}!█{4}$")
        self.see(r"102 app {73}!█{18}$")

    def test_a_wait_leads_to_its_waker(self):
        self.open()
        self.see("▏lock")
        self.press("Tab", "l", "l", "b")
        self.see(r"\d%.*hold")
        self.press("5")
        self.see(r"102 app {73}!█{18}$")

    def test_a_line_leads_to_the_wakers_of_that_line_alone(self):
        dump = JitDump().lines(0x7020, (0x7020, 5, b"/w.js"), (0x7030, 9, b"/w.js")).load("waits", 0x7020, bytes(0x20))
        self.write("root/jit-100.dump", dump.load("hold", 0x7040, bytes(0x10)).load("serve", 0x7060, bytes(0x10)).content)
        story = Schedule().begins()
        story.code = 0x7000
        story.mmap2("//anon", story.code, 0x1000, **story.at(0, PID)).mmap2("/jit-100.dump", 0x9000, **story.at(0, PID))
        for start, end, tid, line, work in ((0, 200, 101, "nap", "hold"), (200, 300, 102, "lock", "serve")):
            story.starts(start, tid).enters(start, tid).leaves(start, PID, f"{line};futex_wait").runs(start, end, tid, work)
            story.wakes(end, tid, PID).ends(end, tid).enters(end, PID)
        self.write("kallsyms", kallsyms())
        self.write("perf.data", story.file())
        self.start("perf.data", "--kallsyms", "kallsyms", "--symfs", "root", "-e", "wait-time", "--view", "lines")
        self.see_selected(r"w\.js:5")
        self.press("b")
        self.see(r"100\.0%.*hold")
        self.assertNotIn("serve", self.screen())
