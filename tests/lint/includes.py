"""Usage: includes.py LAYER... Checks the direction of includes, given the layers of src/ from the bottom up.
The limits on ui/ and on analysis/ also hold for what they reach through other headers."""
import functools
import re
import sys
from pathlib import Path

BINARY_READERS = r"elfutils/|libelf|gelf|dwarf\.h|bfd\.h|dis-asm"
CURSES = r"(ncursesw?/)?(n?curses|term)\.h"
THREADS = r"pthread|threads\.h|base/threads/(lock|thread)\.h"
# What belongs to the analysis thread or reads files. The browser gets plain values instead.
ENGINE = (r"(import|unwind|symbolize|output)/|binary/(?!(instruction|source_line|settings)\.h)"
          r"|diagnostics/(?!notes\.h)|session/(caches/|(workspace|loader|responder)\.h)|annotate/source_cache\.h"
          r"|analysis/(selection/(selection|stack_view)|symbols/frame_symbols|tree/(node|tree))\.h|profile/builder\.h")
NEVER_REACHED = {"ui": f"{BINARY_READERS}|{ENGINE}", "analysis": f"{BINARY_READERS}|{CURSES}"}


def visible_layers(layers):
    visible = {layer: set(layers[:index + 1]) for index, layer in enumerate(layers)}
    visible["ui"] = {"base", "profile", "analysis", "annotate", "diagnostics", "session", "ui"}
    visible["cli"] = {*layers, "ui", "cli"}
    return visible


@functools.cache
def includes_of(path):
    """(line number, whether it is in quotes, header) for each."""
    lines = enumerate(path.read_text().splitlines(), 1)
    return [(number, include[1] == '"', include[2]) for number, line in lines
            if (include := re.match(r'\s*#\s*include\s*([<"])(.*?)[>"]', line))]


@functools.cache
def route_to(header, pattern):
    """The headers from this one to the first that matches, or None."""
    if re.match(pattern, header):
        return (header,)
    path = Path(header) if header.startswith("ui/") else Path("src", header)
    routes = (route_to(inner, pattern) for _, _, inner in includes_of(path)) if path.is_file() else ()
    return next(((header, *route) for route in routes if route), None)


def faults_of(path, visible):
    layer = path.parts[1] if path.parts[0] == "src" else "ui"
    if layer not in visible:
        yield f"{path}: {layer} is not among the Makefile's LAYERS"
        return
    for number, is_quoted, header in includes_of(path):
        first = header.split("/")[0]
        is_out_of_order = (is_quoted or first in visible) and (first not in visible[layer] or ".." in header)
        if is_out_of_order or (layer == "analysis" and re.match(THREADS, header)):
            yield f"{path}:{number}: {layer} may not include {header}"
        elif route := route_to(header, NEVER_REACHED.get(layer, CURSES)):
            if layer != "cli" or len(route) == 1:
                yield f"{path}:{number}: {layer} may not reach {' -> '.join(route)}"


if __name__ == "__main__":
    rules = visible_layers(sys.argv[1:])
    files = sorted([*Path("src").rglob("*.[ch]"), *Path("ui").rglob("*.[ch]")])
    sys.exit("\n".join(fault for file in files for fault in faults_of(file, rules)) or None)
