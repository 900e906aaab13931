"""callgrove record: what it asks of perf, what it says, what it keeps and what it leaves behind."""
import os
import select
import shutil
import signal
import subprocess
from pathlib import Path

from tests.support.harness import CALLGROVE, HANG_SECONDS, PROGRAMS, ProgramTest, can_record

QUICK = ("-e", "cpu-clock:u", "-g", "--perf-option=--no-bpf-event")
NO_BUILD_ID = "-Wl,--build-id=none"
UNPRIVILEGED = ("setpriv", "--bounding-set=-all", "--inh-caps=-all") if os.geteuid() == 0 else ()


class RecordTest(ProgramTest):
    def setUp(self):
        super().setUp()
        if not can_record():
            self.skipTest("perf cannot record here")
        self.kept = self.folder / ".cache/callgrove/kept"

    def needs(self, what, *trial):
        if subprocess.run(trial, cwd=self.folder, env=self.environment, capture_output=True).returncode:
            self.skipTest(f"needs {what}")

    def said(self, *words, status=0):
        return self.execute(CALLGROVE, "record", *QUICK, *words, status=status).stderr.decode()

    def spawn(self, *words):
        pipe = subprocess.PIPE
        process = subprocess.Popen([str(word) for word in words], cwd=self.folder, env=self.environment, bufsize=0,
                                   stdin=pipe, stdout=pipe, stderr=pipe)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def worker(self, name, *flags, output=None):
        return self.build("on_request.c", f"-DWORK={name}", *flags, output=output or name)

    def serve(self, *words):
        server = self.spawn(*words)
        self.assertEqual(server.stdout.readline(), b"ready\n")
        return server

    def record_requests(self, servers, *words, before=()):
        """Records while each server works once and then ends. Returns what record said first."""
        recorder = self.spawn(*before, CALLGROVE, "record", *QUICK, *words)
        while b"callgrove: recording" not in (announcement := recorder.stderr.readline()):
            self.assertTrue(announcement)
        for server in servers:
            server.communicate(b"work\n", timeout=HANG_SECONDS)
        recorder.communicate(timeout=HANG_SECONDS)
        self.assertEqual(recorder.returncode, 0)
        return announcement.decode()

    def assert_ran(self, *names):
        stacks = self.stacks()
        for name in names:
            self.assertTrue(any(stack.endswith(f"main;{name}") for stack in stacks), stacks)


class Endings(RecordTest):
    def test_a_failed_command_is_named_and_can_decide_the_exit_status(self):
        program = self.build("busy_loop.c")
        self.assertIn("sh failed with exit status 7", self.said("sh", "-c", f"{program}; exit 7"))
        self.said("--exit-status", "sh", "-c", "exit 7", status=7)
        self.assertIn("sh died of signal 9", self.said("--exit-status", "sh", "-c", "kill -9 $$", status=137))
        self.assertNotIn("failed", self.said("--exit-status", "true"))

    def test_the_death_of_perf_is_named_and_ends_the_command(self):
        os.mkfifo(self.folder / "never")
        self.assertIn("perf died of signal 9",
                      self.said("sh", "-c", f"{self.build('busy_loop.c')}; kill -9 $PPID; read line < never", status=1))

    def test_a_command_that_waits_when_it_is_stopped_ran_until_then(self):
        """The stop cannot come early, however slow the machine is."""
        self.said("--duration", "0.4", "--wall", "--", "sleep", "1000")
        self.assertGreater(self.ask("summary")["seconds"], 0.39)

    def test_duration_stops_a_command_which_is_no_failure(self):
        self.assertNotIn("signal", self.said("--duration", "0.2", "--exit-status", self.build("orchard.c"), "forever"))

    def test_killing_callgrove_ends_perf_and_leaves_a_whole_file(self):
        recorder = self.spawn(CALLGROVE, "record", *QUICK, "sh", "-c", f"echo $PPID; exec {self.worker('cook')}")
        perf = os.pidfd_open(int(recorder.stdout.readline()))
        self.addCleanup(os.close, perf)
        recorder.stdin.write(b"work\n")
        self.assertEqual([recorder.stdout.readline() for _ in range(2)], [b"ready\n"] * 2)
        recorder.kill()
        self.assertTrue(select.select([perf], [], [], HANG_SECONDS)[0])
        recorder.stderr.read()  # until the supervisor has gone too
        self.assertNotIn("truncated-file", self.notes())

    def test_bad_values_are_refused(self):
        for words in ("--duration 0 true", "--duration 1m true", "--duration nan true", "-p x", "-p ,", "-p 0",
                      "--keep-size -1 true", "--exit-status -p 1"):
            with self.subTest(words):
                self.failure("record", *words.split(), status=2)
        self.assertIn("there is no process 2000000000", self.failure("record", "-p", "2000000000"))


class Attaching(RecordTest):
    def test_each_pid_counts_and_so_do_children_that_are_there_already(self):
        first = self.serve(self.worker("first"))
        parent = self.serve("sh", "-c", f"{self.worker('child')}; :")
        said = self.record_requests([first, parent], "-p", first.pid, "-p", f"{parent.pid},{first.pid}")
        self.assertIn(f"recording processes {first.pid},{parent.pid} and 1 child; Ctrl-C stops", said)
        self.assert_ran("first", "child")

    def test_ctrl_c_leaves_the_process_running(self):
        server = self.serve(self.worker("cook"))
        recorder = self.spawn(CALLGROVE, "record", *QUICK, "-p", server.pid)
        self.assertIn(b"Ctrl-C", recorder.stderr.readline())
        server.stdin.write(b"work\n")
        server.stdout.readline()
        recorder.send_signal(signal.SIGINT)
        report, said = recorder.communicate(timeout=HANG_SECONDS)
        self.assertIn(b"cook", report)
        self.assertNotIn(b"signal", said)
        self.assertIsNone(server.poll())


class Events(RecordTest):
    def setUp(self):
        super().setUp()
        self.program = self.build("busy_loop.c")

    def events(self):
        return {event["name"]: event for event in self.ask("info")["events"]}

    def rates(self):
        lines = self.execute("perf", "evlist", "-F").stdout.decode().splitlines()
        return dict(line.split(": ") for line in lines if not line.startswith(("#", "dummy")))

    def needs_tracepoints(self):
        self.needs("tracepoints", "perf", "record", "--no-bpf-event", "-o", "-", "-e", "sched:sched_switch", "true")

    def test_every_hit_of_a_tracepoint_is_kept_beside_a_sampled_event(self):
        self.needs_tracepoints()
        self.said("-e", "syscalls:sys_enter_write,page-faults", *"dd if=/dev/zero of=zeros count=500 status=none".split())
        self.assertEqual(self.events()["syscalls:sys_enter_write"]["samples"], 500)
        self.assertEqual(self.rates(), {"cpu-clock:u": "sample_freq=999", "page-faults": "sample_freq=999",
                                        "syscalls:sys_enter_write": "sample_period=1"})

    def test_a_period_given_to_perf_replaces_the_frequency(self):
        self.said("--perf-option", "-c", "--perf-option", "500000", self.program)
        self.assertEqual(self.rates(), {"cpu-clock:u": "sample_period=500000"})

    def test_wall_records_wake_ups_where_it_may(self):
        self.needs_tracepoints()
        self.assertNotIn("callgrove: wa", self.said("--wall", "-F", "500", "sh", "-c", f"{self.program}; :"))
        self.assertEqual(self.rates(), {"cpu-clock:u": "sample_freq=500", "sched:sched_switch": "sample_period=1",
                                        "sched:sched_waking": "sample_period=1"})
        self.assertIn("[waiting: child]", self.output("report"))

    def test_the_waits_of_a_go_program_are_said_to_be_its_threads(self):
        self.needs_tracepoints()
        if not shutil.which("go"):
            self.skipTest("go is not installed")
        self.write("nap.go", 'package main\nimport "time"\nfunc main() { time.Sleep(50 * time.Millisecond) }\n')
        self.execute("go", "build", "-o", "nap", "nap.go")
        self.assertIn("nap is a Go program", self.said("--wall", "-g", "./nap"))

    def test_wall_does_without_tracepoints_and_says_so(self):
        self.needs("the kernel's samples", "perf", "record", "--no-bpf-event", "-o", "-", "-e", "cpu-clock:k", "true")
        self.write("bin/perf", f'#!/bin/sh\ncase "$*" in *sched:*) exit 1;; esac\nexec {shutil.which("perf")} "$@"\n')
        os.chmod(self.folder / "bin/perf", 0o755)
        self.environment["PATH"] = f"{self.folder / 'bin'}:{self.environment['PATH']}"
        self.assertIn("wake-ups are not recorded", self.said("--wall", "sh", "-c", f"{self.program}; :"))
        self.assertEqual(self.rates(), {"cpu-clock:u": "sample_freq=999", "context-switches": "sample_period=1"})

    def test_wall_without_privileges_times_the_waits_and_names_the_remedy(self):
        if Path("/proc/sys/kernel/perf_event_paranoid").read_text().strip() != "2":
            self.skipTest("needs perf_event_paranoid at 2")
        done = self.execute(*UNPRIVILEGED, CALLGROVE, "record", "--wall", "sh", "-c", f"{self.program}; :")
        self.assertIn(b"perf_event_paranoid=1", done.stderr)
        self.assertIn(b"[waiting", done.stdout)


class KeptCopies(RecordTest):
    def test_a_rebuilt_program_keeps_its_names_with_or_without_a_build_id(self):
        for flags in ((), (NO_BUILD_ID,)):
            with self.subTest(flags):
                server = self.serve(self.worker("ran", *flags, output="app"))
                self.record_requests([server], "-p", server.pid)
                self.worker("never_ran", *flags, output="app")
                self.assert_ran("ran")

    def test_so_does_one_that_was_replaced_while_it_ran(self):
        server = self.serve(*UNPRIVILEGED, self.worker("ran", output="app"))
        self.worker("never_ran", output="app")
        self.record_requests([server], "-p", server.pid, before=UNPRIVILEGED)
        self.assert_ran("ran")

    def test_so_does_a_command_that_is_deleted_afterwards(self):
        self.said(self.build("busy_loop.c"))
        os.unlink(self.folder / "program")
        self.assert_ran("cook")

    def test_a_container_is_not_mistaken_for_the_host_and_outlives_itself(self):
        contain = (*UNPRIVILEGED, "unshare", "--user", "--mount", "--map-current-user", "--keep-caps")
        if os.geteuid() == 0:
            contain = ("unshare", "--mount")
        self.needs("a mount namespace", *contain, "true")
        for folder in ("host", "image"):
            os.mkdir(self.folder / folder)
            self.worker(f"in_{folder}", output=f"{folder}/app")
        server = self.serve(*contain, "sh", "-c", f"mount --bind image host && exec {' '.join(UNPRIVILEGED)} host/app")
        self.record_requests([server], "-p", server.pid, before=UNPRIVILEGED)
        shutil.rmtree(self.folder / "image")
        self.assert_ran("in_image")

    def test_source_that_only_a_container_has_is_kept(self):
        self.needs("a mount namespace", "unshare", "--mount", "true")
        self.write("image/on_request.c", (PROGRAMS / "on_request.c").read_text())
        os.mkdir(self.folder / "src")
        script = f"mount --bind image src && cc -g -O1 -DWORK=cook {self.folder}/src/on_request.c -o app && exec ./app"
        server = self.serve("unshare", "--mount", "sh", "-c", script)
        self.record_requests([server], "-p", server.pid)
        shutil.rmtree(self.folder / "image")
        self.assertIn("sink += i", self.output("annotate", "cook"))

    def test_a_jit_map_that_is_written_at_exit_in_a_container_is_kept(self):
        contain = ("unshare", "--mount", "--pid", "--fork")
        self.needs("namespaces", *contain, "true")
        script = f"mount -t tmpfs none /tmp && {self.worker('cook')} && echo '1000 10 jitted' > /tmp/perf-1.map"
        server = self.serve(*contain, "sh", "-c", script)
        self.record_requests([server], "-p", server.pid)
        self.assertEqual([path.read_text() for path in self.kept.glob("*.map")], ["1000 10 jitted\n"])

    def test_the_folder_is_private_and_the_least_used_copy_makes_room(self):
        for age, name in enumerate(("oldest", "newer")):
            self.write(self.kept / name, b"")
            os.truncate(self.kept / name, 32 << 20)
            os.utime(self.kept / name, (age + 1, 0))
        self.said("--keep-size", "64", self.build("busy_loop.c"))
        self.assertEqual(self.kept.stat().st_mode & 0o777, 0o700)
        self.assertEqual([(self.kept / name).exists() for name in ("oldest", "newer")], [False, True])
        self.assertIn((self.folder / "program").read_bytes(), [path.read_bytes() for path in self.kept.iterdir()])
        self.assertFalse([path for path in self.kept.iterdir() if path.is_symlink()])

    def test_what_cannot_be_kept_is_said(self):
        program = self.build("busy_loop.c")
        self.said("--keep-size", "0", program)
        self.assertFalse(self.kept.exists())
        os.truncate(self.folder / program, 2 << 20)
        self.assertRegex(self.said("--keep-size", "1", program), "no copy of .* is kept")
        self.environment["XDG_CACHE_HOME"] = str(self.folder / self.write("a-file", ""))
        self.assertIn("no copies of the recorded programs are kept", self.said(program))
