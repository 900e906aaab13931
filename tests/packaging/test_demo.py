"""The example, and the profile of it that comes with the project, stay true to each other."""
import gzip
import shutil

from tests.support.harness import CALLGROVE, ROOT, ProgramTest, can_record

EXAMPLE = ROOT / "docs" / "example"
HOT_LINE = "crc = (crc >> 1) ^ (crc & 1) * crc_polynomial;"


class DemoTest(ProgramTest):
    def demo(self):
        return self.execute(EXAMPLE / "demo", CALLGROVE, self.folder / "example", cwd=ROOT)

    def hottest_line(self, profile):
        lines = self.ask("annotate", "crc_byte", profile, cwd=ROOT)["lines"]
        return max(lines, key=lambda line: line["self_weight"])["text"].strip()

    def test_the_mended_example_computes_the_same(self):
        slow = self.build(EXAMPLE / "archive.c", output="slow")
        self.execute("patch", "-o", "mended.c", EXAMPLE / "archive.c", EXAMPLE / "table.patch")
        fast = self.build(self.folder / "mended.c", output="fast")
        self.assertEqual(self.execute(slow).stdout, self.execute(fast).stdout)

    def test_the_demo_goes_from_the_slow_line_to_the_proof_that_mending_it_helped(self):
        if not can_record():
            self.skipTest("perf cannot record here")
        done = self.demo()
        self.assertNotIn(b"archive.pb.gz", done.stderr)
        _, _, found, _, compared, rows = done.stdout.decode().split("$ callgrove ")
        self.assertRegex(found, r"\n1\. .* archive\.c:2[34] in crc_byte\n")
        self.assertIn(HOT_LINE, compared.split("What got faster")[1])
        self.assertRegex(rows, r"-[\d.]+%  archive\.c:24 \(old\) +crc_byte")

    def test_without_perf_the_demo_says_so_and_opens_the_stored_profile(self):
        (self.folder / "bin").mkdir()
        for tool in ("dirname", "mkdir", "cp", "gcc", "as", "ld"):
            (self.folder / "bin" / tool).symlink_to(shutil.which(tool, path="/usr/bin:/bin"))
        self.environment["PATH"] = str(self.folder / "bin")
        done = self.demo()
        self.assertIn(b"perf is not installed", done.stderr)
        self.assertIn(HOT_LINE.encode(), done.stdout)

    def test_the_stored_profile_fits_the_source(self):
        self.assertEqual(self.hottest_line(EXAMPLE / "archive.pb.gz"), HOT_LINE, "run `make example-profile`")

    def test_the_stored_profile_names_no_absolute_path(self):
        self.assertNotRegex(gzip.decompress((EXAMPLE / "archive.pb.gz").read_bytes()), rb"/(usr|home|tmp|build)/")
