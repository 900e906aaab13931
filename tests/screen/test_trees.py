"""Hotspots and the two trees: moving, folding, modes, searching and going between views."""
from tests.support.terminal import SHOP, ScreenTest

WHEEL_DOWN = 65
HOTSPOTS = ("stir", "plate", "rinse", "cook", "idle", "main", "serve", "clean", "wash")


class Folding(ScreenTest):
    def test_opens_on_hotspots_and_a_hotspot_opens_into_its_direct_callers(self):
        self.browse()
        self.see_rows(*HOTSPOTS)
        self.press("Enter")
        self.see_rows("stir", "cook", "wash", *HOTSPOTS[1:])
        self.see(r"40\.0% +├─▸ 66\.7% cook")
        self.press("+")
        self.see_rows(*HOTSPOTS)

    def test_a_tree_opens_with_its_hottest_path(self):
        self.browse("a;b;c 5\na;b;d 3\na;e;f 2\n", "--view", "top-down")
        self.see_rows("a", "b", "c", "d", "e")

    def test_a_run_shares_one_indentation_and_folds_as_one(self):
        self.browse("a;b;c;d 5\na;b;c;e 3\n", "--view", "top-down")
        self.see(r"^.{31}▾ a\n.{31}· b\n.{31}· c\n.{31}├── d")
        self.press("j", "j", "Enter")
        self.see_rows("a")

    def test_right_opens_and_left_closes_or_climbs(self):
        self.browse("a;b;c 5\na;b;d 3\na;e;f 2\na;e;g 1\n", "--view", "top-down")
        self.press("G", "l", "l")
        self.see_selected(r"\bf\b")
        self.press("h")
        self.see_selected(r"\be\b")
        self.press("h")
        self.see_rows("a", "b", "c", "d", "e")

    def test_open_all_close_all_subtree_and_hottest_path(self):
        self.browse("a;b;c 5\na;b;d 3\na;e;f 2\na;e;g 1\n", "--view", "top-down")
        self.press("E")
        self.see_rows("a", "b", "c", "d", "e", "f", "g")
        self.press("C")
        self.see_rows("a")
        self.press("H")
        self.see_rows("a", "b", "c", "d", "e")
        self.see_selected(r"\bc\b")
        self.press("g", "e")
        self.see_rows("a", "b", "c", "d", "e", "f", "g")

    def test_the_threshold_changes_as_it_is_typed_and_hidden_rows_open(self):
        self.browse("a;b 90\na;c 6\na;d 4\n", "--view", "top-down")
        self.press("%", "7")
        self.see_rows("a", "b", "… 2 more")
        self.press("Enter", "G", "Enter")
        self.see_rows("a", "b", "c", "d")

    def test_a_threshold_that_is_rubbed_out_is_not_kept(self):
        self.browse(SHOP, "--view", "top-down")
        self.press("%", "5", "BSpace", "Enter", "u")
        self.see("costs are weights")
        self.assertIn("≥0.5%", self.screen())

    def test_modes_and_units(self):
        self.browse("a;b;c 1000\na;b;d 1000\na;e 2000\n", "--view", "top-down")
        self.see(r"^ +50\.0% .* 25\.0% .* c$")
        self.press("m")
        self.see(r"^ +25\.0% [^%]* 25\.0% [^%]* c$")
        self.press("m")
        self.see(r"50\.0%.*chain of 2")
        self.press("m")
        self.see(r"25\.0%.*a;b;c")
        self.press("m", "m", "u")
        self.see(r" 2,000 .* e$")

    def test_a_deep_tree_scrolls_its_indentation_and_shows_the_path(self):
        names = [f"level{depth}" for depth in range(300)]
        self.browse("".join(f"{';'.join(names[:depth + 1])} 1\n" for depth in range(300)), "--view", "top-down")
        self.press("G")
        self.see_selected("level299")
        self.see(r"… › .*level298 › level299")

    def test_the_mouse_selects_opens_and_scrolls(self):
        self.browse()
        self.click(40, 5)
        self.see_selected("plate")
        self.click(40, 5)
        self.see_rows("stir", "plate", "serve", *HOTSPOTS[2:])
        self.click(40, 5, button=WHEEL_DOWN)
        self.see_selected("cook")
        self.click(28, 2)
        self.see(r"\[2 Top-down\]")


class Finding(ScreenTest):
    def test_search_goes_into_closed_nodes_hottest_first(self):
        self.browse(SHOP, "--view", "top-down")
        self.find("st.r")
        self.see(r"cook › stir$")
        self.see(r"match 1 of 2, 60\.0% of all")
        self.press("n")
        self.see(r"wash › stir$")
        self.press("N")
        self.see(r"cook › stir$")

    def test_search_goes_into_hotspots_that_are_not_functions(self):
        self.browse(SHOP, "-s", "dso")
        self.find("cook")
        self.see(r"match 1 of 2, 50\.0% of all")
        self.see_selected(r"40\.0%.*cook")
        self.press("n")
        self.see(r"match 2 of 2")
        self.see_selected(r"10\.0%.*cook")

    def test_hotspots_by_total_count_each_matching_sample_once(self):
        self.browse(SHOP, "--children")
        self.find("serve|cook")
        self.see(r"match 1 of 2, 65\.0% of all")

    def test_search_finds_a_row_under_the_threshold(self):
        self.browse("a;b 100000\na;c;needle 1\n", "--view", "top-down")
        self.find("needle")
        self.see_selected("needle")

    def test_capitals_make_a_search_exact(self):
        self.browse("a;read 9\na;Read 1\n")
        self.find("Read")
        self.see("match 1 of 1,")
        self.see_selected("Read")

    def test_a_bad_expression_says_why_in_place(self):
        self.browse()
        self.press("/", "(st", "Enter")
        self.see(r"^/\(st .*missing (closing|terminating) ")
        self.press(")", "Enter")
        self.see("match 1 of 1")

    def test_q_is_text_in_a_prompt(self):
        self.browse("main;queue 1\nmain;other 2\n")
        self.find("queue")
        self.see_selected("queue")

    def test_q_is_text_in_a_prompt_that_refused_its_enter(self):
        self.browse("main;qsort 1\nmain;other 3\n")
        self.press(":", "foo", "Enter", "C-u", "focus qsort", "Enter")
        self.see(r"25\.0% left: focus qsort")

    def test_switching_views_keeps_the_function(self):
        self.browse()
        self.find("rinse")
        self.press("2")
        self.see(r"wash › wash › rinse$")
        self.press("4")
        self.see(r"total 14\.0% +self 14\.0% +rinse")

    def test_callers_and_callees_are_both_in_sight_and_enter_walks_on(self):
        self.browse()
        self.find("cook")
        self.press("c")
        self.see(r"(?s)Callers of cook.*serve.*Callees of cook.*80\.0%.*stir")
        self.press("G", "Enter")
        self.see(r"(?s)Callers of stir.*cook.*wash")
        self.press("BSpace")
        self.see("Callers of cook")

    def test_around_starts_on_the_callers_and_callees(self):
        self.browse(SHOP, "--around", "wash")
        self.see(r"(?s)Callers of wash.*Callees of wash")

    def test_around_needs_no_row_of_the_function(self):
        self.browse(SHOP, "--around", "wash", "-s", "comm", "--percent-limit", "50")
        self.see(r"(?s)Callers of wash.*Callees of wash")

    def test_around_from_the_timeline(self):
        self.browse(SHOP, "--around", "wash", "--view", "timeline")
        self.see("Callers of wash")

    def test_around_an_unknown_name_says_what_report_says(self):
        self.browse(SHOP, "--around", "wahs")
        self.see(r"wahs has samples \(inlined ones count with --inline\); the closest are wash")
        self.assertIn("--inline); the closest are wash", self.failure("report", "--around", "wahs", "shop.folded"))

    def test_the_whole_name_is_a_key_away_and_can_be_copied(self):
        name = "space::" + "very<long>::" * 12 + "end"
        self.browse(f"main;{name} 1\n", size=(80, 24))
        self.see(r"▸ very<long>::end$")
        self.press("y")
        self.see("clipboard")
        self.assertEqual(self.tmux("show-buffer"), name)
        self.press("=")
        self.wait_until(lambda: name in "".join(self.screen().split()), "the whole name")

    def test_a_key_that_cannot_act_says_why(self):
        self.browse()
        for key, reason in (("]", "no other event"), ("B", "no branch stacks"), ("D", "not a comparison"),
                            ("p", "callgrove top"), (">", "no times"), ("BSpace", "nothing to undo")):
            self.press(key)
            self.see(reason)
