"""The example, and the profile of it that comes with the project, stay true to each other."""
import gzip

from tests.support.harness import CALLGROVE, ROOT, ProgramTest, can_record

EXAMPLE = ROOT / "docs" / "example"
HOT_LINE = "crc = (crc >> 1) ^ (crc & 1) * crc_polynomial;"


class DemoTest(ProgramTest):
    def demo(self, program):
        return self.execute(EXAMPLE / "demo", CALLGROVE, self.folder / program, cwd=ROOT)

    def hottest_line(self, profile):
        lines = self.ask("annotate", "crc_byte", profile, cwd=ROOT)["lines"]
        return max(lines, key=lambda line: line["self_weight"])["text"].strip()

    def test_the_mended_example_computes_the_same(self):
        slow = self.build(EXAMPLE / "archive.c", output="slow")
        fast = self.build(EXAMPLE / "archive.c", "-DUSE_TABLE", output="fast")
        self.assertEqual(self.execute(slow).stdout, self.execute(fast).stdout)

    def test_the_demo_records_where_it_can(self):
        if not can_record():
            self.skipTest("perf cannot record here")
        done = self.demo(self.build(EXAMPLE / "archive.c"))
        self.assertIn(b"checksum\n", done.stdout)
        self.assertNotIn(b"archive.pb.gz", done.stderr)
        stacks = self.stacks("--inline")
        self.assertTrue(any(stack.endswith("verify_file;checksum;crc_bytes;crc_byte") for stack in stacks))

    def test_without_perf_the_demo_says_so_and_opens_the_stored_profile(self):
        (self.folder / "bin").mkdir()
        for tool in ("rm", "dirname"):
            (self.folder / "bin" / tool).symlink_to(f"/bin/{tool}")
        self.environment["PATH"] = str(self.folder / "bin")
        done = self.demo("archive")
        self.assertIn(b"perf is not installed", done.stderr)
        self.assertIn(b"checksum\n", done.stdout)

    def test_the_stored_profile_fits_the_source(self):
        self.assertEqual(self.hottest_line(EXAMPLE / "archive.pb.gz"), HOT_LINE, "run `make example-profile`")

    def test_the_stored_profile_names_no_absolute_path(self):
        self.assertNotRegex(gzip.decompress((EXAMPLE / "archive.pb.gz").read_bytes()), rb"/(usr|home|tmp|build)/")
