"""The browser in a real terminal: tmux, on a socket in the test's folder."""
import os
import re
import select
import shlex
import subprocess
import time

from tests.support.harness import CALLGROVE, HANG_SECONDS, ProgramTest

SHOP = ("main;serve;cook;stir 40\nmain;serve;cook 10\nmain;serve;plate 15\nmain;clean;wash;stir 20\n"
        "main;clean;wash;wash;rinse 14\nmain;idle 1\n")


class ScreenTest(ProgramTest):
    def tmux(self, *words):
        return self.execute("tmux", "-u", "-S", self.folder / "socket", "-f", os.devnull, *words).stdout.decode()

    def start_shell(self, script, size=(120, 36), **environment):
        self.environment.update(environment)
        os.mkfifo(self.folder / "drawn")
        self.drawn = os.open(self.folder / "drawn", os.O_RDWR)
        self.addCleanup(os.close, self.drawn)
        self.tmux("start-server", ";", "set", "-g", "default-terminal", "tmux-256color", ";",
                  "set", "-g", "set-clipboard", "on", ";", "set", "-g", "escape-time", "0", ";",
                  "new-session", "-d", "-x", size[0], "-y", size[1], "sh", "-c", script, ";",
                  "pipe-pane", f"cat > {shlex.quote(str(self.folder / 'drawn'))}")
        self.addCleanup(self.stop)

    def start(self, *words, before="", size=(120, 36), **environment):
        """When the program ends, the screen says how, and whether the terminal's modes are as they were."""
        command = shlex.join(["sh", "-c", 'echo $$ > pid; exec "$@"', "sh", CALLGROVE, *map(str, words)])
        self.start_shell(f'trap : INT; modes=$(stty -g); {before} {command}; status=$?; '
                         '[ "$modes" = "$(stty -g)" ] && echo "exit $status, modes restored"; exec cat',
                         size, **environment)

    def browse(self, stacks=SHOP, *words, **options):
        self.start(self.write("shop.folded", stacks), *words, **options)
        self.see(r"\d%")

    def stop(self):
        """Quits first if it can, so that a sanitizer has its say."""
        try:
            if self.is_alive("socket") and "modes restored" not in self.screen() and (self.folder / "pid").exists():
                self.press("Escape")
                self.quit()
        finally:
            subprocess.run(["tmux", "-S", self.folder / "socket", "kill-server"], capture_output=True)

    def is_alive(self, socket):
        return subprocess.run(["tmux", "-S", self.folder / socket, "has-session"], capture_output=True).returncode == 0

    def pid(self):
        return int((self.folder / "pid").read_text())

    def screen(self, *options):
        return self.tmux("capture-pane", "-p", *options)

    def press(self, *keys):
        self.tmux("send-keys", "--", *keys)

    def click(self, x, y, button=0):
        """Columns and lines count from 1. A button, unlike the wheel, is then released."""
        for code in (button, 3) if button < 3 else (button,):
            self.send_mouse(code, x, y)

    def send_mouse(self, code, x, y):
        """One report. Code 3 is a release."""
        self.tmux("send-keys", "-H", *(f"{byte:x}" for byte in (*b"\033[M", 32 + code, 32 + x, 32 + y)))

    def find(self, pattern):
        self.press("/", pattern, "Enter")

    def wait_until(self, condition, what):
        """Looks again each time the program has drawn something."""
        deadline = time.monotonic() + float(os.environ.get("SCREEN_PATIENCE", HANG_SECONDS))
        while not (found := condition()):
            left = deadline - time.monotonic()
            if left < 0 or not select.select([self.drawn], [], [], left)[0]:
                self.fail(f"never saw {what} on\n{self.screen()}")
            os.read(self.drawn, 1 << 20)
        return found

    def see(self, pattern, *options):
        return self.wait_until(lambda: re.search(pattern, self.screen(*options), re.MULTILINE), repr(pattern))

    def see_no(self, pattern):
        self.wait_until(lambda: not re.search(pattern, self.screen()), f"the end of {pattern!r}")

    def see_rows(self, *names):
        """The rows of the view are these and no others."""
        def rows():
            return re.findall(r"^ +(?:\S+%|=).*[▾▸─·] (?:← )?(?:\S+% )?(… \d+ more|\S+)", self.screen(), re.MULTILINE)
        self.wait_until(lambda: rows() == list(names), f"the rows {names}")

    def see_selected(self, pattern):
        """The cursor's row has the colour of the selection."""
        return self.see(rf"48;5;25m.*{pattern}", "-e")

    def quit(self):
        self.press("q")
        self.see("exit 0, modes restored")
