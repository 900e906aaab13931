"""Writes recordings with switch records from a script of what each thread did. Times are in milliseconds."""
from tests.support import perf_writer as perf
from tests.support.perf_writer import IN_KERNEL, IN_USER, KERNEL, PID, Event, Recording

MS = 1_000_000
EPOCH = 5000 * MS
KERNEL_TEXT = 0xFFFFFFFF81000000
KERNEL_FUNCTIONS = ("_text", "__schedule", "do_nanosleep", "futex_wait", "io_schedule", "sk_wait_data", "do_wait", "ep_poll",
                    "odd_driver", "timerfd_read_iter", "do_wait_intr_irq", "pipe_read", "_etext")
USER_FUNCTIONS = ("main", "work", "nap", "lock", "hold", "idle", "serve", "pthread_join", "sem_timedwait")
CLOCK, SWITCH, WAKE = range(3)
WAKING = ("sched:sched_waking", 41, ("char comm[16]", 16, 0), ("pid_t pid", 4, 1))
SWITCHING = ("sched:sched_switch", 42)


def kallsyms():
    return "".join(f"{KERNEL_TEXT + 0x100 * index:x} T {name}\n" for index, name in enumerate(KERNEL_FUNCTIONS))


class Schedule(Recording):
    """Threads below 200 belong to the process 100, and each of the others is a process. The clock's period is 10 ms."""
    code = 0x1000  # where the user functions start
    namespace = 0  # what the kernel's own thread ids are higher by

    def __init__(self, wake_ups=True, machine_wide=False, user_only=False, with_cpu=True, inherit=True, traced_switches=False,
                 waking=WAKING[0], **form):
        fields = perf.USUAL | perf.IDENTIFIER | (perf.CPU if with_cpu else 0)
        events = [Event("cpu-clock:u" if user_only else "cpu-clock", fields, (1,), type=1, switches=True,
                        user_only=user_only, inherit=inherit),
                  Event(SWITCHING[0], fields | perf.RAW, (2,), type=2, config=SWITCHING[1]) if traced_switches
                  else Event("context-switches", fields, (2,), type=1, config=3),
                  Event(waking, fields | perf.RAW, (3,), type=2, config=WAKING[1])]
        super().__init__(*events[:2 + wake_ups], **form)
        self.machine_wide = machine_wide
        self.features[perf.TRACING_DATA] = self.tracepoint_formats((waking, *WAKING[1:]), SWITCHING)
        symbols = [(0x10 * index, 0x10, name) for index, name in enumerate(USER_FUNCTIONS)]
        self.features[perf.SIMPLEPERF_FILES] = self.simpleperf_file("/absent/app", 0, 0, *symbols)
        self.mmap("[kernel.kallsyms]_text", KERNEL_TEXT, 0x10000, KERNEL_TEXT, pid=-1, mode=KERNEL, time=0)
        self.comm("app", time=0).mmap("/absent/app", 0x1000, time=0)

    @staticmethod
    def ids(tid):
        return PID if 0 < tid < 200 else tid, tid

    def at(self, time, tid, cpu=0):
        return {"time": EPOCH + round(time * MS), "thread": self.ids(tid), "cpu": cpu}

    def hit(self, time, tid, event, stack, **more):
        """The stack is written from the root, as "main;nap;do_nanosleep"."""
        names = stack.split(";")[::-1]
        kernel = [KERNEL_TEXT + 0x100 * KERNEL_FUNCTIONS.index(name) + 8 for name in names if name in KERNEL_FUNCTIONS]
        user = [self.code + 8 + 0x10 * USER_FUNCTIONS.index(name) for name in names if name in USER_FUNCTIONS]
        return self.sample(*kernel, *user, event=event, pid=self.ids(tid)[0], tid=tid, time=EPOCH + round(time * MS),
                           mode=KERNEL if kernel else perf.USER, chain=[IN_KERNEL, *kernel, IN_USER, *user], **more)

    def runs(self, start, end, tid, stack, cpu=0):
        for time in range(start + 10, end + 1, 10):
            self.hit(time, tid, CLOCK, stack, period=10 * MS, cpu=cpu)
        return self

    def leaves(self, time, tid, stack=None, preempted=False, cpu=0):
        if stack:
            self.hit(time, tid, SWITCH, stack, cpu=cpu, raw=self.pack("HBBii", 42, 0, 0, tid + self.namespace, 0))
        return self.switch(True, preempted, self.machine_wide, **self.at(time, tid, cpu))

    def enters(self, time, tid, cpu=0):
        return self.switch(False, False, self.machine_wide, **self.at(time, tid, cpu))

    def wakes(self, time, tid, woken, flags=0):
        payload = self.pack("HBBi16si", 41, flags, 0, tid + self.namespace, b"app", woken + self.namespace)
        return self.hit(time, tid, WAKE, "__schedule", raw=payload)

    def starts(self, time, tid, parent=PID):
        return self.fork(*self.ids(tid), parent, **self.at(time, parent))

    def ends(self, time, tid, parent=1):
        return self.exit(*self.ids(tid), parent, **self.at(time, tid))

    def begins(self):
        """As when perf starts a command."""
        return self.comm("app", is_exec=True, **self.at(0, PID)).mmap("/absent/app", 0x1000, **self.at(0, PID))
