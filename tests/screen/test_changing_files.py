"""Files that change while the browser is open."""
import platform
import shutil
from pathlib import Path

from tests.support.harness import can_record
from tests.support.terminal import ScreenTest


class ChangingFiles(ScreenTest):
    def test_top_names_frames_again_as_a_map_appears_grows_and_is_rewritten(self):
        if not can_record() or platform.machine() != "x86_64":
            self.skipTest("this needs perf and x86-64")
        self.start("top", "-e", "cpu-clock:u", "-g", "--", self.build("loom/late_jit.c"))
        self.see(r"\d%.*\[JIT\] tid \d+\[0x")
        self.press("R")
        pid, extent = (self.folder / "jit.txt").read_text().split("\n")
        table = Path(f"/tmp/perf-{pid}.map")  # the only place where runtimes put it
        self.addCleanup(table.unlink, missing_ok=True)
        for text, name in (("{}appeared\n", "appeared"), ("{0}appeared\n{0}grown\n", "grown"), ("{}anew\n", "anew")):
            table.write_text(text.format(extent))
            self.see(rf"\d%.*▸ {name}")
            self.assertNotRegex(self.screen(), r"\d%.*tid \d+\[0x")

    def open_and_overwrite(self, *flags, options=("-N",)):
        self.build("loom/service.c", "-DNAME=new_build", "-O0", *flags, output="next")
        self.record(self.build("loom/service.c", "-DNAME=old_build", *flags), options=options)
        self.start("perf.data")
        self.see(r"\d%.*old_build")
        self.find("old_build")
        shutil.copyfile(self.folder / "next", self.folder / "program")
        self.press("a")

    def check_no_instructions(self, *flags):
        self.open_and_overwrite(*flags)
        self.see("overwritten|no instructions|cannot")
        self.assertNotRegex(self.screen(), r"\b(mov|cmp|ret|new_build)\b")
        self.press("!")
        self.see(r"program was\s+overwritten")

    def test_the_instructions_of_a_build_that_overwrote_the_open_one_are_not_shown(self):
        self.check_no_instructions()

    def test_nor_are_they_without_a_build_id(self):
        self.check_no_instructions("-Wl,--build-id=none")
