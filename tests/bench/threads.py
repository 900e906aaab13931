"""Each thread's processor time in a whole report with many jobs, and from that an estimate for as many cores."""
import re
import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass

from tests.bench.reports import TOP_DOWN
from tests.bench.timing import fresh_environment, print_row, repetitions, spread
from tests.bench.tools import CALLGROVE, Disagreement, output_of

LOADER = "loader"


@dataclass
class Sample:
    name: str
    tid: int
    time: float
    milliseconds: float


def sample_threads(path, jobs, recording):
    with fresh_environment() as environment:
        output_of("perf", "record", "-q", "-N", "-e", "cpu-clock", "-F", 2000, "-o", recording, "--",
                  CALLGROVE, "report", *TOP_DOWN, "--jobs", jobs, path, env=environment)
    lines = re.findall(r"^ *(\S+) +(\d+) +([\d.]+): +(\d+)", output_of("perf", "script", "-F", "comm,tid,time,period",
                                                                     "-i", recording), re.MULTILINE)
    # A new thread has its parent's name for a moment.
    names = {tid: name for name, tid, _, _ in lines}
    if LOADER not in names.values():
        raise Disagreement(f"no sample of the {LOADER} thread in {recording}")
    return [Sample(names[tid], int(tid), float(time), int(period) / 1e6) for _, tid, time, period in lines]


def time_by_thread(samples):
    times = Counter()
    for sample in samples:
        times[sample.tid] += sample.milliseconds
    return times


def shortest_time(samples, cores):
    """Threads that run side by side take as long as the busiest, or as their equal share of the cores."""
    times = time_by_thread(samples).values()
    return max([*times, sum(times) / cores])


def summarize(samples, cores):
    """After loading, the main thread and the others are taken to wait for each other."""
    main = min(sample.tid for sample in samples)
    loaded = max(sample.time for sample in samples if sample.name == LOADER)
    loading = [sample for sample in samples if sample.time <= loaded]
    later = [sample for sample in samples if sample.time > loaded]
    others = [sample for sample in later if sample.tid != main]
    total, main_later = time_by_thread(samples).total(), time_by_thread(later)[main]
    loader = sum(sample.milliseconds for sample in loading if sample.name == LOADER)
    estimate = shortest_time(loading, cores) + main_later + shortest_time(others, cores)
    return {("all threads", "ms", 0): total,
            ("all threads, until the file is loaded", "ms", 0): time_by_thread(loading).total(),
            ("the loader's share of that", "%", 1): 100 * loader / time_by_thread(loading).total(),
            ("the main thread, after loading", "ms", 0): main_later,
            (f"estimate for {cores} cores", "ms", 0): estimate,
            ("processor time for each second of that", "s", 1): total / estimate}


def print_threads(runs):
    print_row("", "processor time", "the busiest of them", "share", "threads")
    totals = [time_by_thread(samples).total() for samples in runs]
    times = {name: [time_by_thread(sample for sample in samples if sample.name == name) for samples in runs]
             for name in {sample.name for samples in runs for sample in samples}}
    for name, each in sorted(times.items(), key=lambda item: -sum(threads.total() for threads in item[1])):
        print_row(name, spread([threads.total() for threads in each], "ms", 0),
                  spread([max(threads.values(), default=0) for threads in each], "ms", 0),
                  f"{statistics.median(threads.total() / total for threads, total in zip(each, totals)):.1%}",
                  max(map(len, each)))


def run(workloads, options):
    for kind, path in workloads.recordings():
        print(f"\nThreads of a top-down report with --jobs {options.jobs}, {kind}: {path.name}")
        runs = [sample_threads(path, options.jobs, workloads.folder / "threads.data") for _ in repetitions(options)]
        print_threads(runs)
        figures = defaultdict(list)
        for samples in runs:
            for key, value in summarize(samples, options.jobs).items():
                figures[key].append(value)
        for (name, unit, decimals), values in figures.items():
            print_row(name, spread(values, unit, decimals))
