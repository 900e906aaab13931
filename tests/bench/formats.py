"""The frame-pointer recording in each of the other formats that callgrove reads."""
import subprocess
import tempfile
from pathlib import Path

from tests.bench.reports import TOP_DOWN
from tests.bench.timing import race
from tests.bench.tools import CALLGROVE, ask, require_equal


def total_weight(path):
    return sum(row["self_weight"] for row in ask("report", path)["rows"])


def run(workloads, options):
    recording = workloads.frame_pointers()
    weight = total_weight(recording)
    converters = {"perf script text": ["perf", "script", "--no-inline", "-i", recording],
                  "folded": [CALLGROVE, "export", "--format", "folded", recording],
                  "pprof": [CALLGROVE, "export", "--format", "pprof", recording]}
    for name, converter in converters.items():
        with tempfile.NamedTemporaryFile(dir=workloads.folder) as file:
            subprocess.run(converter, stdout=file, stderr=subprocess.PIPE, text=True, check=True)
            path = Path(file.name)
            require_equal(f"weight of the {name}", weight, total_weight(path))
            print(f"\nWhole report, {name}: {path.stat().st_size / 2**20:,.1f} MB")
            race({"callgrove report --view top-down": [CALLGROVE, "report", *TOP_DOWN, path]}, options)
