"""The terminal is restored however the program ends, and it works in any size, locale and palette."""
import os
import random
import re
import select
import shlex
import signal

from tests.support.harness import CALLGROVE, HANG_SECONDS
from tests.support.terminal import SHOP, ScreenTest


class Endings(ScreenTest):
    def end_with(self, number):
        self.browse()
        os.kill(self.pid(), number)
        self.see(f"exit {128 + number}, modes restored")
        self.assertEqual(self.tmux("display", "-p", "#{alternate_on} #{mouse_any_flag} #{cursor_flag}"), "0 0 1\n")

    def test_termination(self):
        self.end_with(signal.SIGTERM)

    def test_interruption(self):
        self.end_with(signal.SIGINT)

    def test_a_fatal_signal(self):
        self.end_with(signal.SIGABRT)

    def test_a_file_that_cannot_be_read(self):
        self.start(self.write("letter.txt", "Dear all,\nhere it is.\n"))
        self.see(r"(?s)callgrove: letter\.txt: is not a profile.*exit 1, modes restored")

    def test_the_terminal_is_refused_as_any_input(self):
        self.write("shop.folded", SHOP)
        uses = ("-", "/dev/stdin", "--base - shop.folded", "diff - shop.folded")
        self.start_shell("".join(f"{shlex.quote(CALLGROVE)} {words}; echo exit $?; " for words in uses) + "exec cat")
        self.see(r"(callgrove: a profile cannot be read from the terminal.*\nexit 2\n){4}")

    def test_ctrl_z_and_back(self):
        self.write("shop.folded", SHOP)
        self.start_shell("PS1='ready> ' exec sh -i")
        self.press(f"{shlex.quote(CALLGROVE)} shop.folded", "Enter")
        self.see("stir")
        self.press("C-z")
        self.see("(?s)Stopped.*ready>")
        self.press("echo typing is echoed", "Enter", "fg", "Enter")
        self.see("stir")
        self.press("2")
        self.see(r"\[2 Top-down\]")
        self.press("q")
        self.see("^typing is echoed")

    def test_a_terminal_that_hangs_up_leaves_no_process(self):
        self.browse()
        ending = os.pidfd_open(self.pid())
        self.addCleanup(os.close, ending)
        self.tmux("kill-server")
        self.assertTrue(select.select([ending], [], [], HANG_SECONDS)[0])


class Loading(ScreenTest):
    def open_feed(self):
        os.mkfifo(self.folder / "feed")
        feed = os.open(self.folder / "feed", os.O_RDWR)
        self.addCleanup(os.close, feed)
        return feed

    def test_keys_work_while_loading_and_the_cursor_keeps_its_row(self):
        feed = self.open_feed()
        os.write(feed, b"main;early 3\nmain;mine 1\n")
        self.start("-", before="(cat feed &) |")
        self.see("loading")
        self.see_rows("early", "mine", "main")
        self.press("j", "Enter")
        self.see_rows("early", "mine", "main", "main")
        os.write(feed, b"main;late 90\nmain;later 6\n")
        self.see_rows("late", "later", "early", "mine", "main", "main")
        self.see_selected(r"1\.0%.*mine")

    def test_random_keys_and_sizes_during_a_load(self):
        chance = random.Random(int(os.environ.get("SEED", "1")))
        keys = [*"hjklgG+eECHiILsavw0123456[]mcunNfFxXrtdK!?=}{P*Az()U<>VOTMBD~Jb#$&@^-", "Space", "Tab", "Enter",
                "BSpace", "NPage", "PPage", "/ f1 Enter", "% 3 Enter", "S comm,sym Enter", "S srcline Enter",
                ": cpu=0 Enter", "S category Enter"]
        feed = self.open_feed()
        self.start("feed")
        for turn in range(int(os.environ.get("STRESS_ROUNDS", "40"))):
            for number in range(60):
                frames = "".join(f"\t{depth + 1:x} f{chance.randrange(9)} (/lib/m{chance.randrange(3)})\n"
                                 f"  s.c:{chance.randrange(30)}\n" for depth in range(chance.randrange(1, 9)))
                header = f"t{number % 4} {number % 4 + 1} [00{number % 2}] {turn + 1}.{number:06}: 5 e{number % 2}:"
                os.write(feed, f"{header}\n{frames}\n".encode())
            self.tmux("resize-window", "-x", chance.choice((2, 20, 60, 80, 130, 230)), "-y", chance.randrange(2, 50))
            self.press(*(key for _ in range(50) for key in chance.choice(keys).split()))
        self.tmux("resize-window", "-x", 100, "-y", 30)
        self.press(":", "that is all")
        self.see("filter: that is all")
        self.press("C-u", "Enter")


class Looks(ScreenTest):
    def test_wide_characters_keep_the_columns_straight(self):
        self.start(self.write("s", "a 1 1.0: e:\n\t1 関数_größe (/one)\n\na 1 2.0: e:\n\t2 plain (/two)\n"))
        wide, plain = self.see(r"^(.*関数_größe +)one\[")[1], self.see(r"^(.*plain +)two\[")[1]
        self.assertEqual(len(wide) + 2, len(plain))

    def test_control_bytes_never_reach_the_terminal(self):
        self.browse("main;\x1b]0;owned\x07 1\n")
        self.see("�]0")
        self.assertNotIn("owned", self.tmux("display", "-p", "#{pane_title}"))

    def test_columns_give_way_on_a_narrow_screen(self):
        self.browse(size=(30, 6))
        self.see(r"^ +60\.0% +▸ stir$")

    def test_ascii_where_the_locale_is_not_utf_8(self):
        self.browse(SHOP + "main;größe 9\n", "--view", "top-down", before="LC_ALL=C")
        self.see(r"\|-v serve")
        self.see(r"gr\?\?e")
        self.assertTrue(self.screen().isascii())

    def test_no_color_leaves_the_cursor_visible(self):
        self.browse(NO_COLOR="1")
        self.see(r"\x1b\[(0;)?7m.*60\.0%.*stir", "-e")
        self.assertIsNone(re.search(r"\x1b\[(\d+;)*[34][0-8]", self.screen("-e")))

    def test_eight_colours(self):
        self.browse(before="TERM=xterm")
        self.see(r"46m.*stir", "-e")

    def test_help_lists_keys_and_closes(self):
        self.browse()
        self.press("F1")
        self.see(r"\bf +only samples through this function")
        self.press("BSpace")
        self.see("stir")


class Config(ScreenTest):
    def test_defaults_colours_and_keys_apply_despite_mistakes(self):
        self.write(".config/callgrove/config",
                   "\ufeff# mine\r\n[defaults]\r\nview = top-down\r\nnonsense\r\n\r\n[colors]\r\nselected = 16 on 200\r\n"
                   "hot = sparkly\r\n[keys]\r\nflame = Ctrl-G\r\nfly = z\r\n")
        self.browse()
        self.see(r"\[2 Top-down\]")
        self.see(r"48;5;200m.*main", "-e")
        self.press("!")
        self.see(r"(?s)config:4: expected.*config:8: sparkly.*config:11: there is no action named fly")
        self.press("C-g")
        self.see(r"\[4 Flame\]")

    def test_the_command_line_overrides_a_default(self):
        self.write(".config/callgrove/config", "[defaults]\nview=top-down\nfold-recursion=true\n")
        self.browse(SHOP, "--view", "bottom-up")
        self.see(r"\[3 Bottom-up\].*recursion folded")
