"""From a perf.data file to a whole report."""
import json
import re

from tests.bench.timing import race
from tests.bench.tools import CALLGROVE, ask, is_wanted, output_of, perf_commands, require_equal

TOP_DOWN = ["--view", "top-down", "-g", "graph,0.5"]


def check_totals(path):
    """Returns the number of samples."""
    samples = int(re.search(r"SAMPLE events: +(\d+)", output_of("perf", "report", "--stats", "-i", path))[1])
    roots = [row for row in ask("report", *TOP_DOWN, path)["rows"] if row["depth"] == 0]
    require_equal("samples in the top-down roots", samples, sum(row["total_samples"] for row in roots))
    hotspots = ask("report", "--inline", path)["rows"]
    require_equal("samples in the hotspots", samples, sum(row["self_samples"] for row in hotspots))
    return samples


def samply_command(path, samples, profile):
    command = ["samply", "import", "--save-only", "--no-open", "-o", profile, path]
    output_of(*command)
    theirs = sum(thread["samples"]["length"] for thread in json.loads(profile.read_text())["threads"])
    require_equal("samples in samply's profile", samples, theirs, tolerance=0.01)
    return command


def run(workloads, options):
    for kind, path in workloads.recordings():
        samples = check_totals(path)
        print(f"\nWhole report, {kind}: {path.name}, {samples:,} samples, {path.stat().st_size / 2**20:,.0f} MB")
        for note in ask("info", path)["notes"]:
            print(f"  note: {note['message']}")
        commands = {"callgrove report --view top-down": [CALLGROVE, "report", *TOP_DOWN, path],
                    "callgrove report --view top-down --jobs 1": [CALLGROVE, "report", *TOP_DOWN, "--jobs", 1, path],
                    "callgrove report --view top-down --inline": [CALLGROVE, "report", *TOP_DOWN, "--inline", path],
                    "callgrove report --inline": [CALLGROVE, "report", "--inline", path]}
        if is_wanted("samply", options):
            commands["samply import"] = samply_command(path, samples, workloads.folder / "samply.json")
        race(commands | perf_commands("--stdio", path, options), options)
