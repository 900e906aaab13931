"""wall-time, wait-time, latency and critical-path, on recordings whose every moment is known."""
import random

from tests.support import perf_writer as perf
from tests.support.harness import CALLGROVE
from tests.support.perf_writer import PID
from tests.support.reader_case import ReaderTest
from tests.support.recorded_case import QUICK, RecordedTest
from tests.support.schedule_writer import EPOCH, MS, SWITCH, Schedule, kallsyms

WALL_MARK = f"--output=callgrove:{'0' * 32}:wall"


def lock_story(**how):
    """The main thread works, naps, and then waits for a lock that 102 holds, while 101 idles."""
    story = Schedule(**how).begins().starts(0, 101).enters(0, 101).leaves(0, 101, "idle;futex_wait")
    story.runs(0, 100, PID, "main;work").leaves(100, PID, "main;nap;do_nanosleep").enters(300, PID)
    story.starts(300, 102).leaves(300, PID, "main;lock;futex_wait").enters(305, 102).runs(305, 395, 102, "hold")
    if how.get("wake_ups", True):
        story.wakes(395, 102, PID)
    return story.ends(395, 102).enters(400, PID).runs(400, 420, PID, "main;work").ends(420, PID)


class WaitTest(ReaderTest):
    def times(self, story, event, *words, form="file"):
        """Milliseconds by stack."""
        self.write("kallsyms", kallsyms())
        stacks = self.stacks(self.put(getattr(story, form)()), "--kallsyms", "kallsyms", "-e", event, *words)
        return {stack: round(weight / MS, 3) for stack, weight in stacks.items()}


class WallTime(WaitTest):
    WAITS = {"idle;futex_wait;[waiting: lock]": 420, "main;nap;do_nanosleep;[waiting: sleep]": 200,
             "main;lock;futex_wait;[waiting: lock]": 95, "main;lock;futex_wait;[waiting: cpu]": 5, "[waiting: cpu]": 5}

    def test_every_moment_of_every_thread_counts_once(self):
        for how in ({}, {"machine_wide": True}, {"big_endian": True}, {"with_cpu": False}):
            for form in ("file", "pipe"):
                self.assertEqual(self.times(lock_story(**how), "wall-time", form=form),
                                 {**self.WAITS, "main;work": 120, "hold": 90})
        self.assertEqual(self.times(lock_story(), "wait-time"), self.WAITS)

    def test_derived_events_follow_the_recorded_ones(self):
        events = self.ask("info", self.put(lock_story().file()))["events"]
        self.assertEqual([(event["name"], event["derived"]) for event in events], [
            ("cpu-clock", False), ("context-switches", False), ("sched:sched_waking", False), ("wall-time", True),
            ("wait-time", True), ("latency", True), ("critical-path", True)])
        self.assertEqual([event["samples"] for event in events[:3]], [21, 3, 1])
        self.assertNotIn("critical-path", [name for name, _, _ in self.events(self.put(lock_story(wake_ups=False).file()))])

    def test_wall_time_is_the_default_only_for_record_wall(self):
        story = lock_story()
        self.assertEqual(sum(self.stacks(self.put(story.file())).values()), 210 * MS)
        story.features[perf.COMMAND_LINE] = story.pack("I", 2) + story.text("perf") + story.text(WALL_MARK)
        self.assertEqual(sum(self.stacks(self.put(story.file())).values()), 935 * MS)

    def test_a_time_range_takes_its_part_of_a_wait(self):
        self.assertEqual(self.times(lock_story(), "wait-time", "--time", "5.25,5.28"),
                         {"main;nap;do_nanosleep;[waiting: sleep]": 30, "idle;futex_wait;[waiting: lock]": 30})

    def test_a_wait_says_why(self):
        story = Schedule().begins()
        functions = {"io_schedule": "disk", "sk_wait_data": "network", "do_wait": "child", "ep_poll": "poll",
                     "odd_driver": "unknown", "ep_poll;do_nanosleep;__schedule": "sleep",
                     "timerfd_read_iter;do_wait_intr_irq": "sleep"}
        for index, function in enumerate(functions):
            story.leaves(index, PID, f"main;{function}").enters(index + 1, PID)
        story.leaves(7, PID, "main;futex_wait", preempted=True).enters(8, PID)
        self.assertEqual(self.times(story, "wait-time"), {"main;futex_wait;[waiting: cpu]": 1, **{
            f"main;{function};[waiting: {why}]": 1 for function, why in functions.items()}})

    def test_a_wait_without_a_stack_gets_none(self):
        story = Schedule().begins().leaves(0, PID, "main;nap;do_nanosleep").enters(10, PID).runs(10, 20, PID, "main;work")
        story.leaves(20, PID).enters(50, PID)
        self.assertEqual(self.times(story, "wait-time"),
                         {"main;nap;do_nanosleep;[waiting: sleep]": 10, "[waiting: unknown]": 30})
        self.assertIn("60.0% of wall-time", self.notes("input")["no-wait-stacks"])

    def test_threads_that_wait_at_the_start_or_the_end_are_counted(self):
        story = Schedule().thread_map(PID, 101, 102)
        for tid in (101, 102, 103):  # 102 never runs, and 103 is not recorded
            story.comm("app", PID, tid, time=0)
        story.runs(-10, 100, PID, "main;work").enters(30, 101).leaves(30, 101, "serve;sk_wait_data")
        self.assertEqual(self.times(story, "wait-time"),
                         {"[waiting: unknown]": 130, "serve;sk_wait_data;[waiting: network]": 70})
        self.assertIn("began before the recording", self.notes("input")["no-wait-stacks"])

    def test_the_first_wake_up_of_a_thread_that_was_waiting_already_counts(self):
        story = Schedule().thread_map(PID, 101).comm("app", PID, 101, time=0)
        story.runs(-10, 50, PID, "main;work").wakes(30, PID, 101).enters(34, 101).ends(34, 101)
        self.assertEqual(self.times(story, "wait-time"), {"[waiting: unknown]": 30, "[waiting: cpu]": 4})

    def test_a_thread_that_is_woken_while_it_leaves_waits_only_for_a_core(self):
        story = Schedule().begins().starts(0, 101).enters(0, 101).hit(10, PID, SWITCH, "main;lock;futex_wait")
        story.wakes(10.002, 101, PID).leaves(10.004, PID).enters(60.004, PID)
        story.wakes(61, 101, PID).leaves(61.004, PID, "main;nap;do_nanosleep").enters(81.004, PID)
        self.assertEqual(self.times(story, "wait-time"),
                         {"main;lock;futex_wait;[waiting: cpu]": 50, "main;nap;do_nanosleep;[waiting: sleep]": 20})

    def test_a_child_that_is_not_recorded_does_not_wait(self):
        story = Schedule(inherit=False).thread_map(PID).begins().starts(0, 101).runs(0, 50, PID, "main;work")
        self.assertEqual(self.times(story, "wall-time"), {"main;work": 50})

    def test_one_long_wait_can_change_by_more_than_noise(self):
        for length in (50, 60, 1000):
            story = Schedule().begins().runs(0, 20, PID, "main;work").leaves(20, PID, "main;nap;do_nanosleep")
            self.write(f"nap{length}", story.enters(20 + length, PID).ends(20 + length, PID).file())
        gate = ("diff", "-e", "wall-time", "--fail-above", "10", "nap50")
        self.output(*gate, "nap60")
        self.assertIn(b"regression", self.execute(CALLGROVE, *gate, "nap1000", status=3).stderr)
        done = self.execute(CALLGROVE, "summary", "--fail-above", "10", "--base", "nap50", "nap1000")
        self.assertIn(b"What got slower, or joined the critical path", done.stdout)
        self.assertIn(b"the gate judges cpu-clock;", done.stderr)

    def test_the_header_can_say_that_a_recording_is_longer_than_its_records(self):
        story = Schedule()
        story.features[perf.SAMPLE_TIME] = story.words(EPOCH, EPOCH + 700 * MS)
        self.assertEqual(self.times(story, "wall-time"), {"[waiting: unknown]": 700})

    def test_a_machine_wide_recording_leaves_out_the_idle_and_the_dead(self):
        story = Schedule(machine_wide=True).thread_map(-1).begins().leaves(0, PID, "main;nap;do_nanosleep").enters(0, 0)
        story.runs(0, 50, 0, "odd_driver").leaves(50, 0).enters(50, PID).ends(50, PID).leaves(51, PID).enters(51, 0)
        self.assertEqual(self.times(story.runs(60, 90, 0, "odd_driver"), "wall-time"),
                         {"main;nap;do_nanosleep;[waiting: sleep]": 50})
        self.assertNotIn("incomplete-waits", self.notes("input"))
        story.features[perf.CPU_COUNT] = story.pack("II", 4, 4)
        self.assertIn("only some CPUs", self.notes(self.put(story.file()))["incomplete-waits"])

    def test_lost_records_do_not_become_waits(self):
        # Where records name their CPU, the loss is known to begin after the last one from that CPU.
        located = Schedule().begins().leaves(0, PID, "main;nap;do_nanosleep").enters(20, 101, cpu=1).leaves(20, 101, cpu=1)
        located.enters(500, PID).lost(9, **located.at(600, 101, cpu=1))
        vague = Schedule(with_cpu=False).begins().leaves(0, PID, "main;nap;do_nanosleep")
        vague.lost(9, **vague.at(400, PID)).enters(500, PID)
        for story, waits in ((located, 20), (vague, 0)):
            times = self.times(story, "wall-time", "--tid", PID)
            self.assertEqual(times.get("main;nap;do_nanosleep;[waiting: sleep]", 0), waits)
            self.assertEqual(times["[lost records]"], 500 - waits)
            self.assertIn("incomplete-waits", self.notes("input"))

    def test_a_missing_switch_shows_even_without_a_report_of_loss(self):
        story = Schedule().begins().leaves(0, PID, "main;nap;do_nanosleep").leaves(80, PID, "main;lock;futex_wait")
        self.assertEqual(self.times(story.enters(100, PID), "wall-time"),
                         {"[lost records]": 80, "main;lock;futex_wait;[waiting: lock]": 20})

    def test_time_in_the_kernel_is_not_given_to_samples_of_user_code(self):
        story = Schedule(user_only=True).begins().runs(0, 10, PID, "main;work").runs(90, 100, PID, "main;serve")
        self.assertEqual(self.times(story, "wall-time"), {"main;work": 10, "main;serve": 10, "[running: not sampled]": 80})
        self.assertRegex(self.notes("input")["unsampled-time"], "80% of the running time.* as root")
        self.assertNotIn("unsampled-time", self.notes(self.put(Schedule(user_only=True).begins().runs(0, 100, PID, "work").file())))

    def test_threads_too_short_to_be_sampled_are_noted(self):
        story = Schedule().begins().runs(0, 10, PID, "work").leaves(10, PID, "lock;futex_wait")
        for number in range(10):
            story.starts(10, 101 + number).enters(10 + 5 * number, 101 + number).ends(15 + 5 * number, 101 + number)
        note = self.notes(self.put(story.file()))["unsampled-time"]
        self.assertIn("83% of the running time", note)
        self.assertNotIn("root", note)

    def test_sides_that_differ_in_seeing_the_kernel_are_told_so(self):
        for name, user_only in (("user", True), ("root", False)):
            story = lock_story(user_only=user_only)
            story.features[perf.COMMAND_LINE] = story.pack("I", 2) + story.text("perf") + story.text(WALL_MARK)
            self.write(name, story.file())
        self.assertIn("Only the new side sampled the kernel", self.notes("--base", "user", "root")["unlike-stacks"])
        self.assertNotIn("unlike-stacks", self.notes("--base", "user", "user"))
        self.assertIn("as the same user", self.failure("diff", "-e", "cpu-clock", "user", "root"))

    def test_time_in_the_kernel_keeps_a_core_busy(self):
        story = Schedule(user_only=True).begins().runs(0, 200, PID, "main;work").runs(900, 1000, PID, "main;serve")
        self.assertAlmostEqual(self.ask("summary", self.put(story.file()))["cores_busy"], 1, delta=0.02)
        self.assertIn("The kernel is not sampled", self.output("summary", "-e", "cpu-clock:u", "input"))

    def test_latency_divides_by_the_threads_that_run(self):
        story = Schedule().begins().runs(0, 100, PID, "main;work").starts(100, 101).enters(100, 101)
        story.runs(100, 200, PID, "main;serve").runs(100, 200, 101, "hold")
        self.assertEqual(self.times(story, "latency"), {"main;work": 100, "main;serve": 50, "hold": 50})


class CriticalPath(WaitTest):
    def test_the_holder_of_a_lock_is_on_the_path_and_an_idle_thread_is_not(self):
        self.assertEqual(self.times(lock_story(), "critical-path"), {
            "main;work": 120, "main;nap;do_nanosleep;[waiting: sleep]": 200, "[waiting: cpu]": 5, "hold": 90,
            "main;lock;futex_wait;[waiting: cpu]": 5})

    def test_the_summary_does_not_trust_it_after_a_loss(self):
        story = Schedule().begins().leaves(0, PID, "main;nap;do_nanosleep").enters(500, PID).runs(500, 520, PID, "main")
        self.assertIn("Shares are of critical-path", " ".join(self.output("summary", self.put(story.file())).split()))
        story.lost(9, **story.at(600, PID)).runs(600, 620, PID, "main")
        self.assertIn("Shares are of wall-time", " ".join(self.output("summary", self.put(story.file())).split()))

    def test_an_interrupted_thread_is_no_waker(self):
        for flags, path in ((0, {"hold": 100}), (8, {"main;nap;do_nanosleep;[waiting: sleep]": 100})):
            story = Schedule().begins().starts(0, 101).enters(0, 101).leaves(0, PID, "main;nap;do_nanosleep")
            story.runs(0, 100, 101, "hold").wakes(100, 101, PID, flags).enters(100, PID).ends(100, PID)
            self.assertEqual(self.times(story, "critical-path"), path)

    def test_an_exit_wakes_the_parent_though_no_record_says_so(self):
        for parent in (PID, 200):  # old kernels name the child itself
            story = Schedule().begins().starts(0, 200).enters(0, 200).leaves(0, PID, "main;ep_poll").runs(0, 100, 200, "work")
            story.ends(100, 200, parent=parent).enters(102, PID).ends(102, PID)
            self.assertEqual(self.times(story, "critical-path"), {"work": 100, "main;ep_poll;[waiting: child]": 2})

    @staticmethod
    def in_namespace(**how):
        """101 wakes a thread of the host whose id there is 100, and later the thread whose id is 100 here."""
        story = Schedule(**how)
        story.namespace = 7000
        story.begins().starts(0, 101).enters(0, 101).leaves(0, PID, "main;lock;futex_wait").runs(0, 100, 101, "hold")
        return story.wakes(30, 101, PID - story.namespace).wakes(100, 101, PID).enters(105, PID).ends(105, PID)

    def test_wake_ups_find_their_threads_in_a_pid_namespace(self):
        self.assertEqual(self.times(self.in_namespace(traced_switches=True), "critical-path"),
                         {"hold": 100, "main;lock;futex_wait;[waiting: cpu]": 5})
        self.assertNotIn("incomplete-waits", self.notes("input"))

    def test_a_namespace_without_traced_switches_gets_a_note_and_no_wrong_waker(self):
        self.assertEqual(self.times(self.in_namespace(), "critical-path"), {"main;lock;futex_wait;[waiting: lock]": 105})
        self.assertIn("pid namespace", self.notes("input")["incomplete-waits"])

    def test_a_wake_up_before_a_threads_id_is_known_gets_a_note(self):
        story = Schedule(traced_switches=True).thread_map(PID, 101).comm("app", PID, 101, time=0)
        story.namespace = 7000
        story.runs(-10, 50, PID, "main;work").wakes(50, PID, 101).enters(54, 101).leaves(60, 101, "idle;futex_wait")
        self.assertIn("began before the recording loses its waker", self.notes(self.put(story.file()))["incomplete-waits"])

    def test_the_late_wake_up_tracepoint_alone_gets_a_note(self):
        self.assertEqual(self.times(lock_story(waking="sched:sched_wakeup"), "critical-path")["hold"], 90)
        self.assertIn("Record sched:sched_waking", self.notes("input")["incomplete-waits"])

    def test_a_thread_that_is_killed_at_the_end_is_not_what_the_run_waited_for(self):
        story = Schedule().begins().starts(0, 101).enters(0, 101).runs(0, 110, 101, "idle").runs(0, 100, PID, "main;work")
        self.assertEqual(self.times(story.ends(100, PID).ends(110, 101), "critical-path"), {"main;work": 100})

    def test_a_chosen_thread_is_followed_through_its_life(self):
        story = lock_story()
        self.assertEqual(self.times(story, "critical-path", "--tid", 102), {"[waiting: cpu]": 5, "hold": 90})
        self.assertEqual(self.times(story, "critical-path", "--tid", 101), {"idle;futex_wait;[waiting: lock]": 420})
        self.assertEqual(self.times(story, "critical-path", "--tid", PID), self.times(story, "critical-path"))
        self.assertEqual(self.times(story, "critical-path", "--tid", PID, "--time", "5.29,5.35"),
                         {"main;nap;do_nanosleep;[waiting: sleep]": 10, "[waiting: cpu]": 5, "hold": 45})

    def test_totals_hold_for_any_schedule(self):
        for seed in range(12):
            chance = random.Random(seed)
            story, blocked = Schedule().begins(), set()
            tids = [PID, *range(101, 101 + chance.randint(1, 5))]
            for tid in tids[1:]:
                story.starts(0, tid).enters(0, tid)
            for time in range(1, 300):
                tid, running = chance.choice(tids), [tid for tid in tids if tid not in blocked]
                if tid in blocked:
                    story.wakes(time - 0.5, chance.choice(running or [0]), tid).enters(time, tid)
                    blocked.remove(tid)
                elif chance.random() < 0.5:
                    story.runs(time - 10, time, tid, "work")
                else:
                    story.leaves(time, tid, "lock;futex_wait")
                    blocked.add(tid)
            totals = {name: weight for name, _, weight in self.events(self.put(story.file()))}
            self.assertEqual((totals["wall-time"], totals["critical-path"]), (299 * MS * len(tids), 299 * MS), seed)
            self.assertLessEqual(totals["latency"], 299 * MS)


class Exits(WaitTest):
    """No record says whom an exit woke."""

    def judge(self, story):
        """The function that the path spends most time in, and whether a note doubts it."""
        path = self.times(story, "critical-path")
        return max(path, key=path.get).split(";")[0], "guessed-wakers" in self.notes("input", "--kallsyms", "kallsyms")

    def test_the_kind_of_wait_and_the_delay_decide(self):
        thread, child, stranger = (101, PID), (200, PID), (200, 1)
        for (tid, parent), wait, delay, expected in (
                (thread, "pthread_join;futex_wait", 80, ("work", False)), (thread, "sem_timedwait;futex_wait", 1, ("main", False)),
                (thread, "futex_wait", 1, ("work", False)), (thread, "futex_wait", 30, ("work", True)),
                (thread, "futex_wait", 80, ("main", False)), (thread, "ep_poll", 1, ("main", False)),
                (child, "do_wait", 80, ("work", False)), (child, "ep_poll", 30, ("work", True)),
                (child, "pipe_read", 1, ("work", False)), (child, "pipe_read", 80, ("work", True)),
                (child, "do_nanosleep", 1, ("main", False)), (stranger, "pipe_read", 80, ("main", True)),
                (stranger, "sk_wait_data", 1, ("main", True)), (stranger, "do_wait", 1, ("main", False))):
            story = Schedule().begins().starts(0, tid).enters(0, tid).leaves(0, PID, f"main;{wait}").runs(0, 100, tid, "work")
            story.ends(100, tid, parent=parent if tid == 200 else 1).enters(100 + delay, PID).ends(100 + delay, PID)
            self.assertEqual(self.judge(story), expected, (tid, parent, wait, delay))

    def test_a_join_is_for_a_thread_that_the_waiter_made(self):
        story = Schedule().begins().starts(0, 101).enters(0, 101).starts(0, 102).enters(0, 102)
        story.fork(PID, 103, PID, parent_tid=102, **story.at(0, 102)).enters(0, 103).leaves(0, PID, "main;pthread_join;futex_wait")
        story.runs(0, 100, 101, "work").runs(0, 100, 103, "idle").ends(100, 101).ends(100.5, 103).enters(101, PID).ends(101, PID)
        self.assertEqual(self.judge(story), ("work", False))

    def test_only_the_last_thread_of_a_child_wakes_its_parent(self):
        story = Schedule().begins().starts(0, 200).enters(0, 200).leaves(0, PID, "main;ep_poll")
        story.fork(200, 201, 200, **story.at(0, 200)).exit(200, 201, PID, **{**story.at(100, 200), "thread": (200, 201)})
        self.assertEqual(self.judge(story.enters(101, PID).ends(101, PID)), ("main", False))

    def test_two_programs_that_end_together_are_doubted(self):
        story = Schedule().begins().starts(0, 200).enters(0, 200).starts(0, 201).enters(0, 201).leaves(0, PID, "main;do_wait")
        story.comm("other", 201, 201, **story.at(0, 201)).runs(0, 100, 200, "work").runs(0, 100, 201, "work")
        story.ends(100, 200, parent=PID).ends(101, 201, parent=PID).enters(102, PID).ends(102, PID)
        self.assertEqual(self.judge(story), ("work", True))


class Wakers(WaitTest):
    def queue(self):
        """The threads 100 and 101 wait for 102, which itself first waits for 103."""
        story = Schedule().begins()
        for tid in (101, 102, 103):
            story.starts(0, tid).enters(0, tid)
        story.leaves(0, PID, "main;lock;futex_wait").leaves(0, 102, "hold;sk_wait_data").runs(0, 40, 103, "serve")
        story.runs(0, 20, 101, "work").leaves(20, 101, "lock;futex_wait").wakes(40, 103, 102).ends(40, 103)
        story.enters(40, 102).runs(40, 100, 102, "hold").wakes(100, 102, PID).wakes(100, 102, 101)
        return story.leaves(100, 102, "nap;do_nanosleep").enters(100, PID).enters(100, 101).enters(110, 102)

    def test_a_wait_leads_to_what_its_waker_did_meanwhile(self):
        for event in ("wall-time", "wait-time", "critical-path"):
            self.assertEqual(self.times(self.queue(), event, "--tid", PID, "--wakers"),
                             {"hold;sk_wait_data;[waiting: network]": 40, "hold": 60})
        self.assertEqual(self.times(self.queue(), "wait-time", "--tid", PID, "--wakers", "--tid", 102, "--ignore", "wait"),
                         {"hold": 60})
        self.assertEqual(self.self_weights("label:waker", "input", "-e", "wait-time", "--tid", PID), {102: 100 * MS})

    def test_a_waker_counts_once_for_each_waiter_and_can_be_followed_further(self):
        words = ("wall-time", "--focus", "^lock$", "--wakers")
        self.assertEqual(self.times(self.queue(), *words), {"hold;sk_wait_data;[waiting: network]": 60, "hold": 120})
        self.assertEqual(self.times(self.queue(), *words, "--wakers"), {"serve": 60})
        self.assertEqual(self.times(self.queue(), *words, "--time", "5.03,5.05"),
                         {"hold;sk_wait_data;[waiting: network]": 20, "hold": 20})

    def test_it_says_why_there_is_nothing_to_show(self):
        self.put(self.queue().file())
        self.assertIn("a timer", self.failure("report", "input", "-e", "wait-time", "--focus", "^nap$", "--wakers"))
        self.assertIn("wall-time", self.failure("report", "input", "--wakers"))
        self.assertIn("record --wall", self.failure("report", self.put(lock_story(wake_ups=False).file()), "--wakers"))


class MostlyWaiting(WaitTest):
    def note(self, story):
        story.events[0].switches = False
        return self.notes(self.put(story.file())).get("mostly-waiting")

    def test_a_run_that_is_far_longer_than_its_samples_is_noted(self):
        self.assertRegex(self.note(Schedule().begins().runs(0, 200, PID, "work").ends(1000, PID)), "80%.*record --wall")
        self.assertIsNone(self.note(Schedule().begins().runs(0, 700, PID, "work").ends(1000, PID)))

    def test_the_summary_opens_with_it(self):
        note = self.note(Schedule().begins().runs(0, 200, PID, "work").ends(1000, PID))
        summary = " ".join(self.output("summary", "input").split())
        self.assertEqual((summary.find(note), summary.count(note)), (0, 1))
        self.assertRegex(self.output("summary", self.put(lock_story().file()), "-e", "wait-time"), r"^Waiting is 100\.0%")

    def test_threads_that_run_together_do_not_hide_a_wait(self):
        story = Schedule().begins()
        for tid in range(100, 108):
            story.runs(0, 200, tid, "work")
        self.assertIn("80%", self.note(story.ends(1000, PID)))


class RunLengths(WaitTest):
    def run_of(self, name, samples, gap):
        """Each sample stands for 10 ms, and they are `gap` milliseconds apart."""
        recording = perf.Recording(perf.Event("cpu-clock", type=1)).comm("app", time=0)
        for number in range(samples):
            recording.sample(0x1000, period=10 * MS, time=EPOCH + number * gap * MS)
        return self.write(name, recording.file())

    def test_a_change_that_the_samples_miss_is_noted(self):
        old = self.run_of("old", 101, 10)
        self.assertIn("by +20%, but its sampled processor time by -20%",
                      self.notes("--base", old, self.run_of("new", 81, 15))["unlike-lengths"])
        self.assertIn("The run went from 1.00 s to 1.20 s.", " ".join(self.output("summary", "--base", "old", "new").split()))
        self.assertIn("by -17%", self.notes("--base", "new", "old")["unlike-lengths"])
        for samples, gap in ((201, 10), (51, 10), (51, 20)):
            self.assertNotIn("unlike-lengths", self.notes("--base", old, self.run_of("new", samples, gap)))

    def between_waits(self, is_delayed):
        """Half a second of samples, one second after the start and two before the end."""
        fields = perf.USUAL | perf.IDENTIFIER
        recording = perf.Recording(perf.Event("cpu-clock", fields, (1,), type=1, on_exec=not is_delayed),
                                   perf.Event("dummy", fields, (2,), type=1, config=9, on_exec=True))
        recording.comm("app", is_exec=True, time=EPOCH)
        for time in range(1000, 1501, 10):
            recording.sample(0x1000, period=10 * MS, time=EPOCH + time * MS)
        return self.put(recording.exit(PID, time=EPOCH + 3500 * MS).file())

    def test_a_run_includes_the_waits_before_and_after_its_samples(self):
        summary = self.ask("summary", self.between_waits(is_delayed=False))
        self.assertEqual((summary["seconds"], round(summary["cores_busy"], 2)), (3.5, 0.15))
        self.output("save", "-o", "run.grove", "input")
        self.assertEqual(self.ask("summary", "run.grove")["seconds"], 3.5)

    def test_a_length_is_not_compared_with_a_span_of_samples(self):
        self.write("text", "".join(f"app 7 {1 + time / 100:.6f}: 10000000 cpu-clock:\n\t1139 stir (/app)\n\n" for time in range(51)))
        summary = " ".join(self.output("summary", "--base", "text", self.between_waits(is_delayed=False)).split())
        self.assertIn("went from 510 ms to 510 ms", summary)
        self.assertNotIn("The run", summary)

    def test_a_delay_is_no_part_of_the_run(self):
        self.assertEqual(self.ask("summary", self.between_waits(is_delayed=True))["seconds"], 2.5)

    def test_the_summary_takes_an_event_that_both_sides_have(self):
        story = Schedule().begins().runs(0, 20, PID, "work").leaves(20, PID, "nap").enters(900, PID)
        self.write("new", story.ends(900, PID).file())
        self.assertIn("In all, cpu-clock went", self.output("summary", "--base", self.run_of("old", 3, 10), "new"))


class Recorded(RecordedTest):
    def test_plain_perf_times_a_sleep(self):
        self.record("sleep", "0.2", options=(*QUICK, "--switch-events"))
        weights = {event["name"]: event["weight"] for event in self.ask("info")["events"]}
        self.assertGreaterEqual(weights["wait-time"], 199 * MS)
        self.assertGreater(weights["wall-time"], weights["wait-time"])
        self.assertIn("no-wait-stacks", self.notes())
        self.assertNotIn("goroutine-waits", self.notes())
