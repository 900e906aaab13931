"""Usage: python3 -m tests.runner.coverage BUILD. Prints the share of each source file's lines that ran."""
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path


def read_lines(build):
    """For each file, whether each line ran. A header's lines are spread over the objects that include it."""
    ran = defaultdict(lambda: defaultdict(bool))
    notes = [*build.glob("src/**/*.gcno"), *build.glob("ui/**/*.gcno")]
    gcov = subprocess.run(["gcov", "--json-format", "--stdout", *notes], capture_output=True, text=True, check=True)
    for document in gcov.stdout.splitlines():
        for file in json.loads(document)["files"]:
            if file["file"].startswith(("src/", "ui/")):
                for line in file["lines"]:
                    ran[file["file"]][line["line_number"]] |= line["count"] > 0
    return ran


def print_row(name, lines):
    print(f"{sum(lines) / len(lines):7.1%} {len(lines):6} {len(lines) - sum(lines):6}  {name}")


if __name__ == "__main__":
    files = read_lines(Path(sys.argv[1]))
    print("    Ran  Lines Missed  File")
    for path in sorted(files):
        print_row(path, files[path].values())
    print_row("all", [line for lines in files.values() for line in lines.values()])
