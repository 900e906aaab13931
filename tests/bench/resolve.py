"""Addresses to inline frames and lines."""
import json
import random
from pathlib import Path

from tests.bench.timing import race
from tests.bench.tools import CALLGROVE, output_of, require_equal


def choose_addresses(binary, count):
    """Spread evenly over the bytes of the binary's functions."""
    symbols = (line.split() for line in output_of("nm", "--defined-only", "--print-size", binary).splitlines())
    functions = [(int(each[0], 16), int(each[1], 16)) for each in symbols if len(each) >= 4 and each[2] in "tT"]
    chooser = random.Random(1)
    chosen = chooser.choices(functions, [size for _, size in functions], k=count)
    return "".join(f"{start + chooser.randrange(size):#x}\n" for start, size in chosen)


def count_agreements(binary, addresses):
    """Of the addresses at which both give the same line at each inline level."""
    ours = output_of(CALLGROVE, "resolve", "--json", binary, input=addresses).splitlines()
    theirs = output_of("llvm-symbolizer", "--output-style=JSON", "-e", binary, input=addresses).splitlines()
    return sum([frame["line"] or 0 for frame in json.loads(our)["frames"]] ==
               [frame["Line"] for frame in json.loads(their)["Symbol"]] for our, their in zip(ours, theirs))


def run(workloads, options):
    count = 2000 if options.quick else 20000
    for binary in options.binary or [Path(CALLGROVE), workloads.go_compiler()]:
        addresses = workloads.folder / "addresses"
        addresses.write_text(choose_addresses(binary, count))
        agreed = count_agreements(binary, addresses.read_text())
        require_equal(f"addresses of {binary} on which llvm-symbolizer agrees", count, agreed, tolerance=0.01)
        print(f"\nResolving {count:,} addresses in {binary.name}, with the same lines for {agreed:,}")
        race({"callgrove resolve": [CALLGROVE, "resolve", binary], "llvm-symbolizer": ["llvm-symbolizer", "-e", binary]},
             options, standard_input=addresses)
