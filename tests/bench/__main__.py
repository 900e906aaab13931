"""Times callgrove beside other tools, after checking that they agree. Run it on an idle machine."""
import argparse
import os
import subprocess
import sys
from pathlib import Path

from tests.bench import browser, formats, reports, resolve, threads
from tests.bench.tools import CALLGROVE, Disagreement, output_of, perf_versions
from tests.bench.workloads import Workloads

PARTS = {"report": reports.run, "threads": threads.run, "browser": browser.run, "formats": formats.run,
         "resolve": resolve.run}


def parse_options():
    parser = argparse.ArgumentParser(prog="make bench BENCH='...'", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; default all")
    parser.add_argument("--quick", action="store_true", help="small workloads, to try the benchmark itself")
    parser.add_argument("--runs", type=int, default=5, help="of each command; default 5")
    parser.add_argument("--cap", type=float, default=120, metavar="SECONDS",
                        help="end a run after this long, and start no more of a command that has used it up; default 120")
    parser.add_argument("--without", action="append", default=[], choices=["perf", "samply"], help="do not time this tool")
    parser.add_argument("--jobs", type=int, default=16, metavar="N",
                        help="for threads: the jobs to run, and the cores to estimate for; default 16")
    parser.add_argument("--fp", type=Path, metavar="FILE", help="use this frame-pointer recording")
    parser.add_argument("--dwarf", type=Path, metavar="FILE", help="use this DWARF recording")
    parser.add_argument("--binary", type=Path, action="append", metavar="FILE",
                        help="for resolve; default callgrove itself and the Go compiler")
    parser.add_argument("--folder", type=Path, default=Path("build/bench"), help="where workloads are kept for the next run")
    options = parser.parse_args()
    if options.runs < 1 or set(options.parts) - set(PARTS):
        parser.error(f"the parts are {', '.join(PARTS)}, and there must be a run")
    return options


def main():
    options = parse_options()
    sys.stdout.reconfigure(line_buffering=True)
    print(f"{output_of(CALLGROVE, '--version').strip()}; perf {' and '.join(perf_versions())}; "
          f"{len(os.sched_getaffinity(0))} cores; load {os.getloadavg()[0]:.1f}")
    print("Figures are medians, with the least and the most in brackets. Each run has a new, empty HOME.")
    workloads = Workloads(options)
    for part in options.parts or PARTS:
        PARTS[part](workloads, options)


try:
    main()
except subprocess.CalledProcessError as error:
    sys.exit(f"bench: {error}\n{error.stderr or ''}")
except (Disagreement, OSError) as error:
    sys.exit(f"bench: {error}")
