"""Usage: picture.py CALLGROVE FOLDER SVG, from the top of the project.
Drives the real browser in tmux on the two profiles that the demo left in FOLDER, and draws its screen."""
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from screen_svg import render

COLUMNS, ROWS = 120, 28
HANG_SECONDS = 60
# The keys to press, and what the screen shows once they have had their effect.
STEPS = [([], r"crc_byte"), (["s"], r"gone.*crc_polynomial")]
PROFILES = ("before.grove", "after.grove")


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


def capture(callgrove, example, folder):
    """The scratch folder is home, so that no configuration applies, and the files' names are short."""
    for name in PROFILES:
        (folder / name).symlink_to(example / name)
    (folder / "tmux.conf").write_text("set -g status off\nset -g default-terminal tmux-256color\n")
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "LC_ALL": "C.UTF-8"}

    def tmux(*words):
        return subprocess.run(["tmux", "-S", "socket", "-f", "tmux.conf", *map(str, words)], cwd=folder,
                              env=environment, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout

    tmux("new-session", "-d", "-x", COLUMNS, "-y", ROWS, callgrove, "diff", "--view", "lines", *PROFILES)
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
