"""Builds V8's, speedscope's and the Firefox Profiler's documents."""
import collections
import json


def cpuprofile(calls, samples, start=1000, end=None):
    """A call is a name, a URL, a line from 0, its own calls, and maybe its ticks by line. Nodes get their ids in
    that order, from 2. A sample is a node's id and a delta."""
    nodes = []

    def add(name, url, line, callees, ticks=None):
        line, column = line if isinstance(line, tuple) else (line, min(line, 0))
        node = {"id": len(nodes) + 1, "hitCount": sum((ticks or {}).values()),
                "callFrame": {"functionName": name, "url": url, "lineNumber": line, "columnNumber": column},
                "positionTicks": [{"line": line, "ticks": count} for line, count in (ticks or {}).items()]}
        nodes.append(node)
        node["children"] = [add(*callee) for callee in callees]
        return node["id"]

    add("(root)", "", -1, calls)
    deltas = [delta for _, delta in samples]
    return {"nodes": nodes, "startTime": start, "endTime": end or start + sum(deltas) + 10,
            "samples": [node for node, _ in samples], "timeDeltas": deltas}


def speedscope(frames, *profiles):
    return {"$schema": "https://www.speedscope.app/file-format-schema.json", "profiles": list(profiles),
            "shared": {"frames": [{"name": frame} if isinstance(frame, str) else frame for frame in frames]}}


def sampled(stacks, weights, unit="none", name="main"):
    return {"type": "sampled", "name": name, "unit": unit, "startValue": 0, "endValue": 0, "samples": stacks,
            "weights": weights}


def evented(events, end=0, unit="none", name="main"):
    """The events are words such as O3@1.5, which opens frame 3 at 1.5."""
    return {"type": "evented", "name": name, "unit": unit, "startValue": 0, "endValue": end,
            "events": [{"type": word[0], "frame": int(word[1:].split("@")[0]), "at": float(word.split("@")[1])}
                       for word in events.split()]}


firefox_frame = collections.namedtuple("firefox_frame", "name lib address depth file line",
                                       defaults=(-1, -1, 0, None, None))


def firefox_thread(stacks, name="app", pid="7", tid="7", **columns):
    """One sample for each stack, a millisecond apart. A stack is a list of frames, root first."""
    frames = list(dict.fromkeys(frame for stack in stacks for frame in stack))
    strings = list(dict.fromkeys(text for frame in frames for text in (frame.name, frame.file) if text))
    rows, leaves = {}, []
    for stack in stacks:
        row = None
        for frame in stack:
            row = rows.setdefault((row, frames.index(frame)), len(rows))
        leaves.append(row)
    times = {} if "timeDeltas" in columns else {"time": [float(i) for i in range(len(stacks))]}
    return {"name": name, "pid": pid, "tid": tid, "stringArray": strings,
            "samples": {"stack": leaves, "weight": None, **times, **columns},
            "stackTable": {"prefix": [prefix for prefix, _ in rows], "frame": [frame for _, frame in rows]},
            "frameTable": {"func": list(range(len(frames))), "address": [frame.address for frame in frames],
                           "inlineDepth": [frame.depth for frame in frames], "line": [frame.line for frame in frames]},
            "funcTable": {"name": [strings.index(frame.name) for frame in frames],
                          "resource": [frame.lib for frame in frames],
                          "fileName": [frame.file and strings.index(frame.file) for frame in frames]},
            "resourceTable": {"lib": list(range(max([0, *(frame.lib + 1 for frame in frames)])))}}


def firefox(*threads, libs=(), shared=False):
    """With `shared`, the one thread's tables take the form of later versions."""
    profile = {"meta": {"preprocessedProfileVersion": 49, "sampleUnits": {"threadCPUDelta": "µs"}}, "libs": list(libs),
               "threads": list(threads)}
    if shared:
        tables = {name: threads[0].pop(name)
                  for name in ("stringArray", "stackTable", "frameTable", "funcTable", "resourceTable")}
        files = tables["funcTable"].pop("fileName")
        tables["sources"] = {"filename": files}
        tables["funcTable"]["source"] = [None if file is None else row for row, file in enumerate(files)]
        tables["stackTable"]["prefixOffset"] = [0 if prefix is None else row - prefix
                                                for row, prefix in enumerate(tables["stackTable"].pop("prefix"))]
        profile["shared"] = tables
    return profile


def with_changed_values(document, chance):
    """A copy in which a few values are gone or are something else. Changed bytes would mostly break the syntax."""
    document = json.loads(json.dumps(document))
    places = []

    def collect(value):
        for key in (value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()):
            places.append((value, key))
            collect(value[key])

    collect(document)
    odd = (None, True, "", "0x", "file:///%", [], {}, [[]], [0], -1, 0, 1, 2, 3, 0.5, 2**31, 2**32, 2**63, 1e300, 1e-300)
    for container, key in chance.sample(places, chance.randint(1, 3)):
        if isinstance(container, dict) and chance.random() < 0.2:
            del container[key]
        else:
            container[key] = chance.choice(odd)
    return document
