"""A program in a pseudo-terminal, and the times at which it draws."""
import os
import pty
import select
import signal
import struct
import subprocess
import termios
import time
from fcntl import ioctl

ROWS, COLUMNS = 50, 200


class Terminal:
    def __init__(self, command, environment):
        self.keyboard, screen = pty.openpty()
        ioctl(screen, termios.TIOCSWINSZ, struct.pack("4H", ROWS, COLUMNS, 0, 0))
        self.started = time.perf_counter()
        self.process = subprocess.Popen(["setsid", "--ctty", *map(str, command)], env=environment,
                                        stdin=screen, stdout=screen, stderr=screen)
        os.close(screen)

    def close(self):
        """setsid made the program the leader of a group, which holds its helpers too."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        os.close(self.keyboard)

    def read(self, seconds):
        """Empty when the time has passed. Raises OSError once the program has ended."""
        is_ready = select.select([self.keyboard], [], [], max(seconds, 0))[0]
        return os.read(self.keyboard, 1 << 16) if is_ready else b""

    def seconds_until(self, pattern, cap):
        """Since the start; None if the pattern is not drawn in time."""
        recent = b""
        while drawn := self.read(self.started + cap - time.perf_counter()):
            now = time.perf_counter()
            recent = recent[-256:] + drawn
            if pattern.search(recent):
                return now - self.started
        return None

    def press(self, keys, quiet, cap):
        """The seconds to the first and to the last output before a silence or the end; None if nothing is drawn."""
        start = time.perf_counter()
        os.write(self.keyboard, keys)
        moments = []
        try:
            while time.perf_counter() < start + cap and self.read(quiet):
                moments.append(time.perf_counter() - start)
        except OSError:
            moments.append(time.perf_counter() - start)
            if self.process.wait() != 0:
                raise subprocess.CalledProcessError(self.process.returncode, self.process.args) from None
        return (moments[0], moments[-1]) if moments else None
