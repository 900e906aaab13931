"""Usage: picture.py CALLGROVE RECORDING SVG, from the top of the project.
Drives the real browser in tmux on a recording of the example, and draws its screen."""
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from screen_svg import render

COLUMNS, ROWS = 112, 33
HANG_SECONDS = 60
# The keys to press, and what the screen shows once they have had their effect.
STEPS = [([], r"checksum"),
         (["2"], r"_start"),
         (["H", "i"], r"crc_byte"),
         (["Down", "Down", "s"], r"\* crc_polynomial")]


def await_screen(tmux, pattern):
    """Also waits for the screen to stand still, as locations are filled in after the rows."""
    deadline = time.monotonic() + HANG_SECONDS
    before = None
    while time.monotonic() < deadline:
        screen = tmux("capture-pane", "-p")
        if screen == before and re.search(pattern, screen):
            return
        before = screen
        time.sleep(0.3)
    sys.exit(f"picture: the screen never showed {pattern}:\n{before}")


def capture(callgrove, recording, folder):
    """The scratch folder is home, so that no configuration applies, and the file's name is short."""
    (folder / "perf.data").symlink_to(recording)
    (folder / "docs").symlink_to(Path("docs").resolve())
    (folder / "tmux.conf").write_text("set -g status off\nset -g default-terminal tmux-256color\n")
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "LC_ALL": "C.UTF-8"}

    def tmux(*words):
        return subprocess.run(["tmux", "-S", "socket", "-f", "tmux.conf", *map(str, words)], cwd=folder,
                              env=environment, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout

    tmux("new-session", "-d", "-x", COLUMNS, "-y", ROWS, callgrove, "perf.data")
    try:
        for keys, pattern in STEPS:
            tmux("send-keys", *keys)
            await_screen(tmux, pattern)
        return tmux("capture-pane", "-p", "-e", "-N")
    finally:
        tmux("kill-server")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        captured = capture(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve(), Path(scratch))
    Path(sys.argv[3]).write_text(render(captured, COLUMNS), encoding="utf-8")
