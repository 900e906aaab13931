"""Filters, the flame graph, the timeline, comparisons and exports, by their keys."""
import os

from tests.support.terminal import SHOP, ScreenTest


def script(*samples):
    """Each sample is (thread, tid, second, event, frames from the leaf up as (name, module))."""
    return "".join(f"{comm} {tid} [00{tid % 2}] {100 + second}.000000: 1 {event}:\n"
                   + "".join(f"\t{0x1000 + depth:x} {name} ({module})\n" for depth, (name, module) in enumerate(frames))
                   + "\n" for comm, tid, second, event, frames in samples)


MAIN = ("main", "/bin/shop")
TWO_THREADS = script(
    *[("cook", 10, second, "cycles", [("chop" if second < 5 else "boil", "/bin/shop"), MAIN]) for second in range(10)],
    *[("waiter", 11, second, "cycles", [("copy", "[kernel.kallsyms]"), ("write", "/lib/libc.so"), MAIN])
      for second in range(4)],
    ("waiter", 11, 3, "faults", [("touch", "/bin/shop"), MAIN]))


class Filters(ScreenTest):
    def test_each_filter_shows_what_is_left_and_is_undone_in_turn(self):
        self.browse()
        self.press("f")
        self.see(r"60\.0% left: focus stir")
        self.press("x")
        self.see(r"focus stir, hide stir")
        self.see_rows("cook", "wash", "main", "serve", "clean")
        self.press("BSpace")
        self.see_rows("stir", "main", "cook", "serve", "clean", "wash")
        self.press("BSpace")
        self.see_no("left:")

    def test_undoing_a_failed_search_keeps_the_filter(self):
        self.browse()
        self.press("f", "/", "yy", "Enter", "/", "zz", "Enter", "BSpace", "u")
        self.see("costs are weights")
        self.assertIn("focus stir", self.screen())
        self.press("BSpace")
        self.see_no("focus stir")

    def test_undoing_a_filter_keeps_inline_frames_that_were_turned_on_since(self):
        self.browse()
        self.press("f", "I", "BSpace", "i")
        self.see("inline frames are on everywhere already")
        self.assertNotIn("focus stir", self.screen())

    def test_an_empty_result_names_the_filter_that_emptied_it(self):
        self.browse(SHOP, "--focus", "stir")
        self.press(":", "ignore main", "Enter")
        self.see("No sample is left after the filter: ignore main")
        self.press("2")
        self.see(r"(?s)\[2 Top-down\].*No sample is left after the filter: ignore main")

    def test_fold_recursion(self):
        self.browse("a;r;r;r;z 1\n", "--view", "top-down")
        self.press("r")
        self.see_rows("a", "r", "z")

    def test_kernel_and_modules(self):
        self.browse(TWO_THREADS)
        self.press("K")
        self.see(r"28\.6% +▸ write")
        self.press("K", "U")
        self.see(r"71\.4% left: user-only")
        self.press("U")
        self.find("copy")
        self.press("d")
        self.see(r"28\.6% left: dsos \[kernel.kallsyms\]")
        self.press("d", "X")
        self.see(r"28\.6% +▸ write")

    def test_filters_name_the_function_and_module_whatever_the_rows_are(self):
        self.browse("app 1 1.0: 1 e:\n\t1 work (/lib/one)\n  work.c:3\n\t2 main (/app)\n  main.c:9\n\n", "-s", "srcline")
        self.press("f")
        self.see(r"left: focus work +percentages")
        self.press("S", "symbol", "Enter", "X")
        self.see("hide-dsos one")

    def test_events_and_sort_keys(self):
        self.browse(TWO_THREADS)
        self.press("]", "#")
        self.see_rows("touch", "main")
        self.press("[", "S", "comm", "Enter")
        self.see_rows("cook", "waiter")

    def test_one_thread_in_the_second_half_takes_four_keys(self):
        self.browse(TWO_THREADS)
        self.press("t", "j", "Enter", ">")
        self.see(r"35\.7% left: tid 10 \(cook\), time")
        self.see_rows("boil", "main")


class Flame(ScreenTest):
    def test_widths_moving_and_zooming(self):
        self.browse(SHOP, "--view", "flame", size=(100, 30))
        self.see(r"^▏serve {59}▏clean")
        self.press("j", "l")
        self.see(r"total 34\.0% +self 0 +clean")
        self.press("Enter")
        self.see(r"^▏main › clean$")
        self.see_no("serve")
        self.press("BSpace")
        self.see("serve")

    def test_settings_that_do_not_apply_say_so(self):
        self.browse(SHOP, "--view", "flame", "--normalize")
        self.see("--normalize has no effect")
        self.press("m")
        self.see("the mode does not apply to the flame graph")
        self.press("%")
        self.see("the threshold does not apply")

    def test_inverted_and_searched(self):
        self.browse(SHOP, "--view", "flame")
        self.press("O")
        self.see(r"^▏stir +▏plate +▏rinse")
        self.find("wash")
        self.see(r"34\.0% of all")


class Comparing(ScreenTest):
    def test_rows_and_flames_show_old_new_and_change(self):
        self.start("diff", self.write("old", "m;gone 300\nm;same 500\n"), self.write("new", "m;same 505\nm;born 200\n"))
        self.see(r"37\.5% +-37\.5% +gone +▸ gone")
        self.see(r"~\+0\.6% +~\+1\.0% +▸ same")
        self.press("D")
        self.see_rows("gone", "born", "same", "m")
        self.press("4")
        self.see(r"▏-gone +▏\+born +▏same")

    def test_export_by_key_writes_what_is_filtered_and_asks_before_replacing(self):
        self.browse()
        self.write("out.folded", "old")
        self.press("f", "W", "out.folded", "Enter")
        self.see("it exists")
        self.press("Enter")
        self.see("wrote out.folded")
        self.assertEqual((self.folder / "out.folded").read_text(), "main;clean;wash;stir 20\nmain;serve;cook;stir 40\n")
        self.press("W", "shop.folded", "Enter", "Enter")
        self.see("is an input")


class Exporting(ScreenTest):
    def start_stuck_export(self, *keys):
        """Nobody reads the pipe yet, so the export cannot end."""
        self.browse()
        os.mkfifo(self.folder / "pipe.folded")
        self.press(*keys, "W", "pipe.folded", "Enter", "Enter")
        self.see("writing pipe.folded")

    def release_export(self):
        reader = os.open(self.folder / "pipe.folded", os.O_RDONLY | os.O_NONBLOCK)
        self.addCleanup(os.close, reader)
        return reader

    def test_q_waits_for_an_export_that_was_typed_ahead(self):
        self.browse()
        self.press("f", "W", "out.folded", "Enter", "q")
        self.see(r"(?s)wrote out\.folded.*exit 0, modes restored")
        self.assertEqual((self.folder / "out.folded").read_text(), "main;clean;wash;stir 20\nmain;serve;cook;stir 40\n")

    def test_a_saved_profile_holds_what_is_filtered_out_too(self):
        self.browse()
        self.press("f", "W", "all.grove", "Enter", "q")
        self.see(r"(?s)wrote all\.grove, with the text of 0 source files.*exit 0")
        self.assertEqual(self.stacks("all.grove"), self.stacks("shop.folded"))

    def test_the_prompt_asks_for_a_suffix_and_knows_the_home_folder(self):
        self.browse()
        self.press("W", "~/out", "Enter")
        self.see(r"export to: ~/out .*end the name in")
        self.press(".folded", "Enter")
        self.see("wrote ")
        self.assertIn("main;idle 1", (self.folder / "out.folded").read_text())

    def test_an_export_that_fails_after_q_is_a_failure(self):
        self.browse()
        self.press("W", "absent/out.svg", "Enter", "q")
        self.see(r"(?s)absent/out\.svg: No such file.*exit 1, modes restored")

    def test_a_second_q_abandons_it(self):
        self.start_stuck_export()
        self.press("q")
        self.see("q again abandons it")
        self.press("/", "q")
        self.see(r"callgrove: the export to pipe\.folded was abandoned")
        self.release_export()
        self.see("exit 1, modes restored")

    def test_queries_go_on_during_an_export_and_do_not_change_it(self):
        self.start_stuck_export("f")
        self.see("focus stir")
        self.press("Escape")
        self.see_no("focus stir")
        self.press("2")
        self.see(r"(?s)main.*serve.*plate")
        reader = self.release_export()
        self.see("wrote pipe.folded")
        self.assertEqual(os.read(reader, 999), b"main;clean;wash;stir 20\nmain;serve;cook;stir 40\n")

    def test_two_exports_typed_ahead_are_both_written(self):
        self.browse()
        self.press("W", "all.folded", "Enter", "F", "W", "rest.folded", "Enter", "q")
        self.see("exit 0, modes restored")
        self.assertIn("stir", (self.folder / "all.folded").read_text())
        self.assertNotIn("stir", (self.folder / "rest.folded").read_text())
