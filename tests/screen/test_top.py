"""callgrove top: a live recording, and what it leaves behind."""
import os
import select
import signal
import subprocess
import sys
from pathlib import Path

from tests.support.harness import HANG_SECONDS, can_record
from tests.support.terminal import ScreenTest


def descendants(pid):
    children = [int(child) for task in Path(f"/proc/{pid}/task").iterdir()
                for child in (task / "children").read_text().split()]
    return children + [grandchild for child in children for grandchild in descendants(child)]


class Top(ScreenTest):
    def setUp(self):
        super().setUp()
        if not can_record():
            self.skipTest("perf cannot record here")
        self.program = self.build("orchard.c")

    def start_top(self, *words):
        self.start("top", "-e", "cpu-clock:u", *words)
        self.see(r"\d%.*harvest")

    def number_in(self, name):
        path = self.folder / name
        return int(self.wait_until(lambda: path.exists() and path.read_text(), f"the file {name}"))

    def watch_descendants(self):
        endings = [os.pidfd_open(pid) for pid in descendants(self.pid())]
        for ending in endings:
            self.addCleanup(os.close, ending)
        return endings

    def test_inline_frames_and_source_work_live_and_the_command_cannot_spoil_the_screen(self):
        self.start_top("--", "sh", "-c", f"echo NOISE; echo NOISE >&2; exec {self.program} forever")
        self.find("harvest")
        self.press("i")
        self.find("pluck")
        self.press("s")
        self.see(r"\d%.*the hot line")
        self.assertNotIn("NOISE", self.screen())

    def test_pause_decay_and_zero(self):
        """The test decides when one program gives way to the next, so each awaited screen lasts."""
        second = self.build("orchard.c", "-Dharvest=glean", output="second")
        self.start_top("--", "sh", "-c", f"{self.program} forever & echo $! > first; wait; exec {second} forever")
        self.press("p")
        self.see("paused")
        self.press("p", "R")
        self.see("live, no decay")
        self.see(r"\d%.*harvest")
        os.kill(self.number_in("first"), signal.SIGKILL)
        self.see(r"(?s)\A(?=.*harvest).*glean")
        self.press("Z")
        self.see(r"(?s)\A(?!.*harvest).*glean")

    def test_quitting_ends_all_that_was_started_even_a_daemon(self):
        self.start_top("--", "sh", "-c", f"(trap '' TERM; setsid {self.program} forever &); exec {self.program} forever")
        endings = self.watch_descendants()
        self.assertEqual(len(endings), 4)
        self.quit()
        self.assertEqual(select.select(endings, [], [], 0)[0], endings)

    def test_being_killed_ends_them_too(self):
        self.start_top("--", self.program, "forever")
        endings = self.watch_descendants()
        os.kill(self.pid(), signal.SIGKILL)
        (self.folder / "pid").unlink()
        for ending in endings:
            self.assertTrue(select.select([ending], [], [], HANG_SECONDS)[0])

    def test_a_process_that_was_only_attached_to_goes_on(self):
        with subprocess.Popen([self.program, "forever"], cwd=self.folder) as watched:
            try:
                self.start_top("-p", watched.pid)
                self.quit()
                self.assertIsNone(watched.poll())
            finally:
                watched.kill()

    def test_the_screen_stays_when_the_command_ends(self):
        self.start_top("--", self.program)
        self.see("ended")
        self.see("harvest")

    def test_a_failure_of_perf_is_passed_on(self):
        self.start("top", "-e", "no-such-event", "--", self.program)
        self.see(r"(?s)callgrove: perf said:.*exit 1, modes restored")

    def test_a_failed_command_is_named_on_the_screen_and_after_it(self):
        self.start_top("--", "sh", "-c", f"{self.program}; exit 7")
        self.see("sh failed with exit status 7")
        self.quit()
        self.see("callgrove: sh failed with exit status 7")

    def test_so_is_the_death_of_perf(self):
        self.start_top("--", "sh", "-c", f"echo $PPID > perf; exec {self.program} forever")
        os.kill(self.number_in("perf"), signal.SIGKILL)
        self.see("perf died of signal 9")
        self.press("q")
        self.see(r"(?s)callgrove: .*perf died of signal 9.*exit 1, modes restored")

    def test_a_deleted_program_is_named_and_nothing_is_left_in_the_cache(self):
        with subprocess.Popen([self.program, "forever"], cwd=self.folder) as watched:
            try:
                os.unlink(self.folder / self.program)
                self.start_top("-p", watched.pid)
                self.quit()
            finally:
                watched.kill()
        self.assertEqual(os.listdir(self.folder / ".cache/callgrove/kept"), [])

    def test_it_starts_although_perf_fills_its_pipe_before_it_answers(self):
        script = ("import mmap, sys\n"
                  "with open(sys.executable, 'rb') as file:\n"
                  "    held = [mmap.mmap(file.fileno(), 4096, prot=mmap.PROT_READ | mmap.PROT_EXEC) for _ in range(900)]\n"
                  "print(flush=True)\n"
                  "while True: pass\n")
        with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as watched:
            try:
                watched.stdout.readline()
                self.start("top", "-e", "cpu-clock:u", "-p", watched.pid)
                self.see(r"\d\.\d%")
                self.quit()
            finally:
                watched.kill()

    def test_wall_shows_a_wait_that_has_not_ended(self):
        os.mkfifo(self.folder / "never")
        self.start("top", "--wall", "-g", "--", "sh", "-c", "read line < never")
        self.see(r"\d%.*\[waiting")
