"""Two recordings of a program, with an edit between them."""
import os

from tests.support.harness import CALLGROVE, CFLAGS, PROGRAMS, can_record

OLD_TEXT = (PROGRAMS / "till.c").read_text()
# Two lines come in at the top, one is removed, one is indented anew, and one is added.
NEW_TEXT = "/* one */\n/* two */\n" + OLD_TEXT.replace("    SPIN; /* check */\n", "").replace(
    "    SPIN; /* round */\n", "\tSPIN; /* round */\n    SPIN; /* tax */\n")
SIDES = ("--base", "old.data", "new.data")


def record_side(test, side, *command, options=()):
    if not can_record():
        test.skipTest("perf cannot record here")
    test.execute(CALLGROVE, "record", "-e", "cpu-clock:u", "-F", 8000, "-g", "--perf-option=--no-bpf-event", *options,
                 "-o", f"{side}.data", "--", *command)


def record_version(test, side, text, source="till.c", program="till", options=()):
    test.write(source, text)
    test.execute("gcc", *CFLAGS, os.path.abspath(test.folder / source), "-o", program)
    record_side(test, side, f"./{program}", options=options)


def record_edit(test, **new):
    record_version(test, "old", OLD_TEXT)
    record_version(test, "new", NEW_TEXT, **new)
