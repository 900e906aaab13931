"""A module is named only from the file that ran, or a note says that this cannot be shown."""
import os
import shutil
import subprocess
from pathlib import Path

from tests.support.perf_writer import KERNEL, Recording
from tests.support.recorded_case import QUICK, RecordedTest

NO_ID = "-Wl,--build-id=none"
TEXT = 0xFFFFFFFF81000000


class BuildsTest(RecordedTest):
    def service(self, name, *flags, output="program"):
        return self.build("loom/service.c", f"-DNAME={name}", *flags, output=output)

    def run_until_the_end(self, *command):
        process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE)
        self.addCleanup(process.stdout.close)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        self.assertEqual(process.stdout.readline(), b"ready\n")
        return process

    def attach(self, process):
        self.record("sleep", "0.2", options=(*QUICK, "-p", process.pid))

    def assert_withheld(self, name, cause, *words):
        self.assertEqual(self.share(name, *words), 0)
        message = self.notes(*words)["unverified-binary"]
        self.assertRegex(message, rf"without names.*{cause}.*--trust-binaries")

    def assert_named(self, name, *words):
        self.assert_share(name, *words)
        self.assertNotIn("unverified-binary", self.notes(*words))


class Replaced(BuildsTest):
    def test_a_deleted_program_is_read_through_its_process_and_never_from_its_successor(self):
        process = self.run_until_the_end(self.service("old_build"), "forever")
        self.service("new_build")
        self.attach(process)
        self.assert_named("old_build")
        process.kill()
        process.wait()
        self.assert_withheld("new_build", "while the process still ran it")
        self.assert_named("new_build", "--trust-binaries")

    def test_a_rebuilt_caller_loses_its_names(self):
        self.service("callee", "-shared", "-fPIC", "-Dmain=unused", output="libcallee.so")
        link = (NO_ID, "-Wl,--no-as-needed", "./libcallee.so")
        self.record(self.build("loom/caller.c", "-DNAME=old_build", *link))
        self.assert_named("main;old_build")
        self.build("loom/caller.c", "-DNAME=new_build", *link)
        self.assert_withheld("new_build", "since the recording")
        self.assert_share("callee")

    def test_a_program_that_is_overwritten_in_place_loses_its_names(self):
        self.service("new_build", NO_ID, output="next")
        self.record(self.service("old_build", NO_ID))
        shutil.copyfile(self.folder / "next", self.folder / "program")
        self.assert_withheld("new_build", "rewritten since the recording")

    def test_an_older_file_that_is_moved_into_place_is_doubted(self):
        self.service("new_build", NO_ID, output="next")
        self.record(self.service("old_build", NO_ID))
        os.replace(self.folder / "next", self.folder / "program")
        self.assertIn("may be wrong", self.notes()["unverified-binary"])

    def test_the_id_that_perf_takes_from_a_successor_is_not_believed(self):
        self.service("old_build")
        self.service("new_build", output="next")
        self.record("sh", "-c", "./program && cp next copy && mv copy program")
        self.assert_withheld("new_build", "replaced during the recording")

    def test_a_rebuild_with_the_same_id_is_the_same_build(self):
        self.record(self.service("same_build"))
        self.service("same_build")
        self.assert_named("same_build")

    def test_symfs_and_a_copied_recording_need_no_id(self):
        self.record(self.service("old_build", NO_ID))
        shutil.copyfile(self.folder / "perf.data", self.folder / "copy.data")
        self.assert_named("old_build", "copy.data")
        copy = self.folder / "root" / self.folder.resolve().relative_to("/")
        copy.mkdir(parents=True)
        shutil.copy(self.folder / "program", copy)
        self.service("new_build", NO_ID)
        self.assert_named("old_build", "--symfs", "root")

    def test_each_side_of_a_comparison_is_judged_by_itself(self):
        self.service("new_build", NO_ID, output="next")
        self.record(self.service("old_build", NO_ID), output="old.data")
        shutil.copyfile(self.folder / "next", self.folder / "program")
        self.record("./program")
        row = self.hotspots("--base", "old.data")["new_build"]
        self.assertEqual((row["base_self_weight"], row["self_weight"] > 0), (0, True))

    def test_a_file_that_another_host_recorded_is_used_with_a_note(self):
        program = self.folder / self.service("old_build", NO_ID, "-no-pie")
        [address] = [int(line.split()[0], 16) for line in self.execute("nm", program).stdout.decode().splitlines()
                     if line.endswith(" old_build")]
        self.write("perf.data", Recording().mmap2(str(program), 0x400000, 0x100000).sample(address).file())
        self.assertEqual(self.stacks(), {"old_build": 1})
        self.assertRegex(self.notes()["unverified-binary"], r"^100\.0% .*may be wrong.*another host")
        self.assert_named("old_build", "--trust-binaries")


class Containers(BuildsTest):
    def setUp(self):
        super().setUp()
        if subprocess.run(["unshare", "--mount", "true"], capture_output=True).returncode:
            self.skipTest("there is no permission to make a mount namespace")

    def run_in_container(self, *flags):
        for folder in ("host", "image"):
            (self.folder / folder).mkdir()
            self.service(f"in_{folder}", *flags, output=f"{folder}/program")
        return self.run_until_the_end("unshare", "--mount", "sh", "-c",
                                      "mount --bind image host && exec host/program forever")

    def test_the_hosts_file_does_not_stand_in_for_a_containers(self):
        process = self.run_in_container(NO_ID)
        self.attach(process)
        self.assert_named("in_image")
        process.kill()
        process.wait()
        self.assert_withheld("in_host", "container")

    def test_a_file_with_an_id_is_found_under_the_root_of_its_process(self):
        self.attach(self.run_in_container())
        self.assert_named("in_image")


class MovedText(RecordedTest):
    def weights(self, recording):
        rows = self.ask("report", self.write("perf.data", recording.file()))["rows"]
        return {row["symbol"]: row["self_weight"] for row in rows}

    def test_anonymous_memory_over_the_executable_is_still_the_executable(self):
        recording = Recording().mmap2("/absent/app", 0x1000, 0x3000).mmap2("/absent/lib.so", 0x8000)
        recording.mmap("//anon", 0x2000, data=True).mmap2("//anon", 0x2000, 0x3000).mmap2("//anon", 0x8000)
        recording.sample(0x2010).sample(0x4010, period=2).sample(0x8010, period=4)
        self.assertEqual(self.weights(recording),
                         {"app[0x1010]": 1, "[JIT] tid 100[0x4000]": 2, "[JIT] tid 100[0x8000]": 4})

    def test_so_is_text_that_was_moved_before_the_recording(self):
        recording = Recording().mmap2("//anon", 0x2000, time=0).mmap2("/absent/app", 0x3000, offset=0x2000, time=0)
        recording.mmap2("//anon", 0x4000, time=0).mmap2("//anon", 0x9000, time=0)
        recording.sample(0x2010).sample(0x4010, period=2).sample(0x9010, period=4)
        self.assertEqual(self.weights(recording), {"app[0x1010]": 1, "app[0x3010]": 2, "[JIT] tid 100[0x9000]": 4})


class Kernels(RecordedTest):
    def recording(self, start=TEXT, size=0x2000, address=TEXT + 0x110):
        recording = Recording().mmap("[kernel.kallsyms]_text", start, size, offset=start, pid=-1, mode=KERNEL)
        return recording.sample(address, mode=KERNEL)

    def test_a_kcore_directory_brings_its_kallsyms(self):
        self.write("perf.data/data", self.recording().file())
        self.write("perf.data/kcore_dir/kallsyms", f"{TEXT:x} T _text\n{TEXT + 0x100:x} t theirs\n{TEXT + 0x2000:x} T _etext\n")
        self.assertEqual(self.stacks("perf.data"), {"theirs": 1})
        self.assertEqual(self.stacks("perf.data/data"), {"theirs": 1})

    def test_a_cut_recording_is_not_said_to_be_of_another_kernel(self):
        self.write("perf.data", self.recording().file(killed=True))
        self.assertIn("does not say which kernel ran", self.notes()["missing-binary"])

    def test_a_cut_recording_of_this_kernel_has_its_names(self):
        lines = (line.split() for line in Path("/proc/kallsyms").read_text().splitlines())
        symbols = {words[2]: int(words[0], 16) for words in lines}
        size = symbols.get("_etext", 0) - symbols.get("_text", 0)
        if not symbols.get("_text") or size % 2**20 == 0:
            self.skipTest("the length of this kernel's text is hidden or rounded")
        self.write("perf.data", self.recording(symbols["_text"], size, symbols["vfs_read"] + 1).file(killed=True))
        self.assertEqual(self.stacks(), {"vfs_read": 1})
