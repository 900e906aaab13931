"""Usage: includes.py LAYER... Checks the direction of includes, given the layers of src/ from the bottom up."""
import re
import sys
from pathlib import Path

BINARY_READERS = r"elfutils/|libelf|gelf|dwarf\.h|bfd\.h|dis-asm"
CURSES = r"(ncursesw?/)?(n?curses|term)\.h"
THREADS = r"pthread|threads\.h|base/threads/(lock|thread)\.h"


def visible_layers(layers):
    visible = {layer: set(layers[:index + 1]) for index, layer in enumerate(layers)}
    visible["ui"] = {"base", "profile", "analysis", "annotate", "diagnostics", "session", "ui"}
    visible["cli"] = {*layers, "ui", "cli"}
    return visible


def forbidden_headers(layer):
    return {"analysis": f"{BINARY_READERS}|{CURSES}|{THREADS}", "ui": BINARY_READERS}.get(layer, CURSES)


def faults_of(path, visible):
    layer = path.parts[1] if path.parts[0] == "src" else "ui"
    if layer not in visible:
        yield f"{path}: {layer} is not among the Makefile's LAYERS"
        return
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if include := re.match(r'\s*#\s*include\s*([<"])(.*?)[>"]', line):
            bracket, header = include.groups()
            first = header.split("/")[0]
            is_ours = bracket == '"' or first in visible
            if (is_ours and (first not in visible[layer] or ".." in header)) or re.match(forbidden_headers(layer), header):
                yield f"{path}:{number}: {layer} may not include {header}"


if __name__ == "__main__":
    rules = visible_layers(sys.argv[1:])
    files = sorted([*Path("src").rglob("*.[ch]"), *Path("ui").rglob("*.[ch]")])
    sys.exit("\n".join(fault for file in files for fault in faults_of(file, rules)) or None)
