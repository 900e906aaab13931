"""What makes a screen readable: names, columns, where the cursor goes, and the help."""
from tests.screen.test_filters import MAIN, TWO_THREADS, script
from tests.support.terminal import SHOP, ScreenTest

STRING = "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >"


class Rows(ScreenTest):
    def test_names_are_short_and_are_found_by_what_is_shown(self):
        self.browse(f"main;{STRING}::compare 1\nmain;other 2\n", size=(80, 24))
        self.see(r"▸ string::compare$")
        self.find("^string::comp")
        self.see_selected("string::compare")

    def test_hotspots_do_not_repeat_their_self(self):
        self.browse()
        self.see(r"^ +Self +Total +Function$")
        self.see(r"^ +10\.0% \S+ +50\.0% +▸ cook$")

    def test_a_deep_tree_has_narrow_guides(self):
        names = [f"level{depth}" for depth in range(14)]
        self.browse("".join(f"{';'.join(names[:depth + 1])} 1\n" for depth in range(14)), "--view", "top-down")
        self.press("E")
        self.see(r"^.{31} {12}└─ level13$")

    def test_a_trunk_that_does_not_branch_takes_one_line(self):
        self.browse("a;b;c;d;e;left 1\na;b;c;d;e;right 1\n", "--view", "flame")
        self.see(r"^▏a › 2 more › d\n▏e\n▏left +▏right")
        self.press("j", "j")
        self.see(r"self 50\.0% +left")
        self.press("k", "k")
        self.see(r"(?s)^▏a › b › c › d\n.*self 0 +d$")


class Cursor(ScreenTest):
    def test_the_hottest_path_ends_at_a_leaf_that_outweighs_its_children(self):
        self.browse("a;leaf 15\na;leaf;irq;handler 1\na;other 4\n", "--view", "top-down")
        self.press("E", "H")
        self.see(r"^ a › leaf$")

    def test_another_event_starts_at_the_top_unless_the_chosen_row_counts_there(self):
        self.browse(script(*[("t", 1, 0, "cycles", [(name, "/bin/shop"), MAIN]) for name in "aaabbc"],
                           *[("t", 1, 1, "faults", [(name, "/bin/shop"), MAIN]) for name in "ddddac"]))
        self.press("]")
        self.see_selected(r"66\.7%.*\bd\b")
        self.press("[", "j", "]")
        self.see(r"(?s)faults \(2 of 2\).*^ d$")
        self.find("^c$")
        self.press("[")
        self.see(r"(?s)cycles \(1 of 2\).*^ c$")

    def test_a_root_that_was_never_chosen_is_not_followed_into_the_hotspots(self):
        self.browse(SHOP, "--view", "top-down")
        self.press("1")
        self.see_selected("stir")


class Help(ScreenTest):
    def test_it_uses_the_width_and_starts_with_what_applies(self):
        self.browse(size=(200, 44))
        self.press("?")
        self.see(r"^ Here .*\n Enter \+ +open or close")
        self.see(r"(?s)Not for this profile.*pause")
        self.assertNotIn("more below", self.screen())

    def test_words_narrow_it_and_enter_runs_the_selected_action(self):
        self.browse("main;again;again;leaf 1\n", "--view", "top-down")
        self.press("?", "/", "recurs")
        self.see(r"─\n r +fold recursion *\n\n")
        self.press("Enter")
        self.see_rows("main", "again", "leaf")
        self.press("?", "/", "from the to call", "Down", "Enter")
        self.see(r"\[3 Bottom-up\]")

    def test_enter_without_a_selection_only_closes_it(self):
        self.browse()
        self.press("?", "/", "zebra", "Enter")
        self.see("nothing here has these words")
        self.press("C-u", "Enter", "Enter", "u")
        self.see("costs are weights")
        self.assertNotIn("▾", self.screen())

    def test_hints_follow_the_context(self):
        self.browse()
        self.assertNotRegex(self.screen(), "Esc back|s source|next match")
        self.find("wash")
        self.see("n next match.*Esc back")


class Stopping(ScreenTest):
    def test_a_pattern_that_gives_up_says_so_as_a_search_and_as_a_filter(self):
        self.browse("".join(f"main;{'a' * 40}_{number} 1\n" for number in range(500)))
        self.find("(a+)+$")
        self.see(r"(?s)\(a\+\)\+\$.*(gave|gives|given) up")
        self.press("BSpace", ":", "focus (a+)+$", "Enter")
        self.see(r"(?s)(gave|gives|given) up.*Esc undoes")

    def test_a_module_that_the_profile_lacks_is_named(self):
        self.browse(TWO_THREADS)
        self.press(":", "hide-dsos libnone.so", "Enter")
        self.see(r"^ [^%\n]*module[^%\n]*libnone\.so|^ [^%\n]*libnone\.so[^%\n]*module")

    def test_a_terminal_type_that_is_not_installed(self):
        self.browse(before="TERM=xterm-from-elsewhere")
        self.see_selected("stir")
