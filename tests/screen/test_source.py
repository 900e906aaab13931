"""Inline frames, lines and the source pane, on a program that is built and recorded here."""
import shutil

from tests.support.harness import PROGRAMS
from tests.support.terminal import ScreenTest


def line_of(marker):
    lines = (PROGRAMS / "orchard.c").read_text().splitlines()
    return next(number for number, text in enumerate(lines, 1) if marker in text)


class Source(ScreenTest):
    def prepare(self, source="orchard.c"):
        shutil.copy(PROGRAMS / "orchard.c", self.folder / source)
        self.record(self.build(self.folder / source), unwind="dwarf")

    def browse_orchard(self, *words, **options):
        self.prepare()
        self.start(*words, size=(140, 44), **options)
        self.see(r"harvest +orchard\.c")

    def test_from_hotspot_to_inline_frames_to_the_hot_line(self):
        self.browse_orchard()
        self.assertNotIn("pluck", self.screen())
        self.press("i", "j", "j", "s")
        self.see(r"harvest.*\n.*▾ \S+ climb .*inlined.*\n.*▸ \S+ pluck .*inlined")
        self.see(r"─ pluck +orchard\.c")
        self.see(rf"\d% +\S+% +{line_of('the hot line')} ┃ .*the hot line")

    def test_expanding_changes_no_total_and_collapses_again(self):
        self.browse_orchard("--view", "top-down")
        self.find("harvest")
        before = self.see(r"^ +(\S+%) \S+ +(\S+%).*harvest").groups()
        self.press("i")
        self.see(r"pluck .*inlined")
        self.assertEqual(self.see(r"^ +(\S+%) \S+ +(\S+%).*harvest").groups(), before)
        self.press("j", "i")
        self.see_no("pluck")

    def test_split_by_line_and_inline_frames_everywhere(self):
        self.browse_orchard("--view", "top-down")
        self.find("harvest")
        self.press("L")
        self.see(rf"(?s)─ orchard\.c:{line_of('the ladder')}\b.*▸ orchard\.c:{line_of('the path')}\b")
        self.press("1", "I", "g")
        self.see_selected(r"pluck .*inlined")

    def test_inline_frames_keep_the_cursor_on_the_hottest_row(self):
        self.browse_orchard()
        self.press("I")
        self.see_selected(r"pluck .*inlined")
        self.press("I")
        self.see_selected(r"harvest +.*orchard\.c")

    def test_undo_turns_off_the_inline_frames_that_a_focus_needed(self):
        self.browse_orchard()
        self.press("i", "j", "f")
        self.see("inline frames are now on")
        self.press("BSpace", "C", "g")
        self.see_no("climb|pluck")

    def test_enter_lists_what_a_line_leads_to_and_the_tree_follows(self):
        self.browse_orchard()
        self.press("Tab", "Enter")
        self.see(r"\d% +climb +inlined$")
        self.press("Enter")
        self.see(r"harvest ‹ climb$")
        self.see_selected("up the tree")
        self.press("BSpace")
        self.see_selected("first the ladder")
        self.press("}")
        self.see_selected("then the path")
        self.find("count--")
        self.see_selected("count")

    def test_instances_list_every_copy_and_lead_to_it(self):
        self.prepare()
        self.start("--inline", size=(140, 44))
        self.see(r"pluck .*inlined")
        self.press("g", "w")
        self.see(rf"(?s)climb +orchard\.c:{line_of('up the tree')} .*carry +orchard\.c:{line_of('on the way')} ")
        self.press("j", "Enter")
        self.see_selected("on the way")

    def test_instructions_members_and_variables(self):
        self.browse_orchard()
        self.press("a")
        self.see(r"mov +.*%r\w+.*; basket->weight")
        self.see(r"┌─*→")
        self.press("A")
        self.see(r"mov +.*QWORD PTR")
        self.press("v")
        self.see(r"basket +struct basket \* +register")
        self.press("Tab", "Tab", "j")
        self.wait_until(lambda: "apple" in self.screen(), "the loop's variable")

    def test_without_the_file_there_are_instructions_until_its_folder_is_given(self):
        self.prepare()
        (self.folder / "moved/deeper").mkdir(parents=True)
        (self.folder / "mowed").mkdir()
        (self.folder / "orchard.c").rename(self.folder / "moved/deeper/orchard.c")
        self.start()
        self.see("harvest")
        self.press("s")
        self.see(rf"{self.folder}/orchard\.c: not found")
        self.see(r"\d% .*\b(mov|add|cmp|j[a-z]+)q?\b")
        self.press(".", "m", "Tab")
        self.see(r"is in: mo +moved/ +mowed/")
        self.press("v", "Tab", "Enter")
        self.see(r"orchard\.c is not there")
        self.press("Tab", "Enter")
        self.see(rf"\d% +{line_of('the ladder')} ┃.*the ladder")

    def test_shares_are_of_the_function_and_of_the_whole_a_key_away(self):
        self.browse_orchard()
        self.find("^carry")
        self.press("s")
        self.see(r"% of all its samples, \d\d?\.\d% of the whole")
        self.see(r"(100\.0|9\d\.\d)% +\d+ ┃.*on the way")
        self.press("$")
        self.see(r" [1-4]\d\.\d% +\d+ ┃.*on the way")

    def test_search_finds_an_inlined_function_with_inline_frames_off(self):
        self.browse_orchard()
        self.find("pluck")
        self.see_selected(r"pluck .*inlined")
        self.press("BSpace")
        self.see_no("pluck")
        self.find("no_such_function")
        self.see("no function matches")
        self.assertNotIn(" inline ", self.screen())

    def test_inline_frames_take_a_chosen_row_to_where_its_cost_went(self):
        self.browse_orchard()
        self.find("^carry")
        self.press("I")
        self.see_selected(r"pluck .*inlined")

    def test_the_editor_gets_the_path_as_one_argument_and_the_screen_comes_back(self):
        name = "a b;touch $(x).c"
        self.prepare(name)
        self.write("editor", '#!/bin/sh\nprintf "%s\\n" "$@" > arguments\nclear; echo editing; read line\n')
        (self.folder / "editor").chmod(0o755)
        self.start(EDITOR="./editor --wait")
        self.see("harvest")
        self.press("o")
        self.see("^editing")
        self.press("Enter")
        self.see("first the ladder")
        self.assertEqual((self.folder / "arguments").read_text().splitlines(),
                         ["--wait", f"+{line_of('the ladder')}", str(self.folder / name)])

    def test_the_pane_fills_the_screen_and_goes_beside_the_tree_when_there_is_room(self):
        self.browse_orchard()
        self.press("z")
        self.see_no("Hottest line")
        self.press("z")
        self.tmux("resize-window", "-x", 220, "-y", 40)
        self.see(r"Function.*Self +Total ── harvest")

    def test_notes_are_counted_and_explained(self):
        self.record(self.build("orchard.c", "-g0"), unwind="dwarf")
        self.start()
        self.see(r"! \d notes?")
        self.press("!")
        self.see(r"no-debug-info +\d+\.\d% of samples")
