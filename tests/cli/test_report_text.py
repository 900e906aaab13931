"""What report prints for a person, and what it keeps for a pipe."""
import fcntl
import os
import pty
import re
import struct
import subprocess
import termios

from tests.support.harness import CALLGROVE, ProgramTest
from tests.support.perf_writer import Event, Recording
from tests.support.pprof_writer import Profile

CLONE = "<alloc::string::String as core::clone::Clone>::clone"


class ReportText(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("wide", "main;hot 3000\n" + "".join(f"main;a{i % 40};b{i} 1\n" for i in range(3000)))

    def on_terminal(self, *words, columns=100):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
        printed = b""
        with subprocess.Popen([CALLGROVE, "report", *words], stdout=terminal, stderr=subprocess.DEVNULL,
                              cwd=self.folder, env=self.environment):
            os.close(terminal)
            with self.assertRaises(OSError):  # as the program ends
                while True:
                    printed += os.read(screen, 65536)
        return printed.decode().splitlines()

    def test_a_terminal_gets_small_rows_summed(self):
        lines = self.on_terminal("--view", "top-down", "wide")
        self.assertEqual(len(lines), 2 + 2 + 2 * 40)
        self.assertEqual(sum(line.endswith("… 75 more") for line in lines), 40)

    def test_a_terminal_gets_the_first_hotspots_and_the_sum_of_the_rest(self):
        lines = self.on_terminal("wide")
        self.assertEqual(len(lines), 2 + 20 + 1)
        self.assertEqual(lines[-1], "# 3,022 more under 0.5% each, with 49.7% self in all; --percent-limit 0 shows them")

    def test_a_chosen_threshold_and_json_keep_their_rows_on_a_terminal(self):
        tree = ("--view", "top-down", "wide")
        for words in (("-g", "0.5"), ("--percent-limit", "0"), ("--json",)):
            self.assertEqual(self.on_terminal(*tree, *words), self.output("report", *tree, *words).splitlines())
        self.write(".config/callgrove/config", "[defaults]\ncall-graph = 0.1\n")
        self.assertEqual(len(self.on_terminal(*tree)), 2 + 2 + 40 + 3000)

    def test_a_pipe_keeps_the_rows_and_is_told_what_would_shorten_them(self):
        for words in (("--view", "top-down"), (), ("-g",)):
            done = self.execute(CALLGROVE, "report", "wide", *words)
            self.assertGreater(len(done.stdout.splitlines()), 3000)
            advice = done.stderr.decode().split("; ")[1].split(" would")[0].split()
            shorter = self.execute(CALLGROVE, "report", "wide", *words, *advice)
            self.assertEqual(shorter.stderr, b"")
            self.assertLess(len(shorter.stdout.splitlines()), 100)

    def test_names_are_short_on_a_terminal_or_when_asked(self):
        self.write("rust", f"{CLONE} 1\n")
        for view in ((), ("--view", "top-down"), ("--view", "top-down", "-g", "folded")):
            self.assertTrue(self.on_terminal("rust", *view)[-1].endswith(" String::clone"))
            self.assertTrue(self.output("report", "--short-names", "rust", *view).endswith(" String::clone\n"))
            self.assertTrue(self.on_terminal("--no-short-names", "rust", *view)[-1].endswith(CLONE))
            self.assertTrue(self.output("report", "rust", *view).endswith(CLONE + "\n"))

    def test_files_of_one_name_are_shown_with_their_folders(self):
        self.write("input", "main (/app/main.py:1);get (/app/net/util.py:3) 5\nmain (/app/main.py:1);put (/app/db/util.py:3) 4\n")
        places = r"\S+\.py:\d"
        self.assertEqual(re.findall(places, self.output("report", "input", "--sort", "srcline", "--short-names")),
                         ["net/util.py:3", "db/util.py:3", "main.py:1"])
        self.assertEqual(re.findall(places, self.output("report", "input", "--sort", "srcline")),
                         ["util.py:3", "util.py:3", "main.py:1"])
        self.assertIn("net/util.py:3", self.output("report", "input", "--view", "lines"))

    def test_false_in_the_config_chooses_the_opposite_option(self):
        self.write(".config/callgrove/config", "[defaults]\nshort-names = false\nfold-recursion = false\n")
        self.assertTrue(self.on_terminal(self.write("rust", f"{CLONE} 1\n"))[-1].endswith(CLONE))

    def test_annotate_shortens_names_too(self):
        self.write("script", f"app 1 1.0: 1 e:\n\t1 {CLONE} (/absent)\n  a.rs:3\n\n")
        self.assertIn("# String::clone in", self.output("annotate", CLONE, "script", "--short-names"))
        self.assertIn(f"# {CLONE} in", self.output("annotate", CLONE, "script"))

    def test_a_name_is_fitted_to_the_terminal(self):
        self.write("long", "start_" + "x" * 300 + " 1\n")
        self.assertEqual(len(self.on_terminal("long", columns=70)[-1]), 70)

    def test_a_narrow_terminal_gives_its_room_to_the_source_line(self):
        text = "totals[item.name] += keep(malloc(item.count));"
        profile = Profile()
        mine = profile.location(("add_up_all_the_items", str(self.folder / self.write("app.c", text + "\n")), 1))
        malloc = profile.location("malloc", mapping=profile.mapping("/usr/lib/libc.so.6"))
        self.write("perf.data", profile.sample([malloc, mine], 1).encode())
        [wide] = self.on_terminal("--view", "lines", columns=200)[2:]
        self.assertIn(f"add_up_all_the_items  {text}  malloc 100%", wide)
        first, second = self.on_terminal("--view", "lines", columns=80)[2:]
        self.assertTrue(first.endswith(f"app.c:1  {text}") and len(second) <= 80)
        self.assertEqual(second.strip(), "in add_up_all_the_items: malloc 100%, allocation 100%")

    def test_a_long_module_name_keeps_the_columns(self):
        long = "libboost_program_options_and_much_more.so.1.74.0"
        self.write("perf.data", Recording(Event()).mmap(f"/absent/{long}", 0x1000).mmap("/absent/app", 0x2000)
                   .sample(0x1010, period=2).sample(0x2010, period=1).file())
        for lines, shown in ((self.output("report").splitlines(), long), (self.on_terminal(), "libboost_program…1.74.0")):
            column = lines[1].index("Function")
            self.assertEqual([line[column - 2:column + 3] for line in lines[2:]], ["  lib", "  app"])
            self.assertIn(shown[:17], lines[2])
