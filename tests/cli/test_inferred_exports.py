"""How the exports for other tools mark an inferred frame."""
import gzip
import json

from tests.support.perf_writer import Recording
from tests.support.recorded_case import RecordedTest


class InferredExports(RecordedTest):
    def setUp(self):
        super().setUp()
        self.build("inferred/gaps.S", "-nostdlib", "-static", "-Wl,-Ttext-segment=0x400000")
        table = self.execute("nm", "-P", "program").stdout.decode()
        at = {words[0]: int(words[2], 16) for words in map(str.split, table.splitlines())}
        recording = Recording().mmap(str(self.folder / "program"), 0x400000, 0x10000)
        recording.sample(at["leaf"], at["after_once"]).sample(at["leaf"], at["after_forwards"]).sample(at["once"])
        self.write("perf.data", recording.file())

    def export(self, name, *words):
        self.output("export", "-o", name, *words)
        self.assertEqual(self.stacks(name), self.stacks(*words))
        return (self.folder / name).read_bytes()

    def test_speedscope(self):
        frames = json.loads(self.export("out.json"))["shared"]["frames"]
        self.assertEqual({frame["name"]: frame["file"] for frame in frames if frame.get("inferred")},
                         {"forwards": "(inferred)", "once": "(inferred in some stacks)"})
        self.assertNotIn(b"inferred", self.export("out.json", "--no-infer"))

    def test_pprof(self):
        content = gzip.decompress(self.export("out.pb.gz"))
        self.assertEqual([name for name in (b"once", b"forwards", b"leaf") if name + b" (inferred)" in content],
                         [b"once", b"forwards"])
        self.assertNotIn(b"(inferred)", gzip.decompress(self.export("out.pb.gz", "--no-infer")))
