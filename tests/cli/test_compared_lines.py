"""A comparison follows source lines across edits, and programs across renaming."""
import json
import os
import shutil

from tests.support.edited_program import NEW_TEXT, OLD_TEXT, SIDES, record_edit, record_version
from tests.support.harness import CALLGROVE, ProgramTest
from tests.support.pprof_writer import Profile

# A line's remark, its old and its new number, and whether each side has samples on it.
AS_DIFF_WOULD = [("look up", 6, 8, True, True), ("check", 7, None, True, False), ("round", 8, 9, True, True),
                 ("tax", None, 10, False, True)]


def spins(rows):
    return [(row["text"].split("/* ")[1][:-3], row["base_line"], row["line"], row["base_total_weight"] > 0,
             row["total_weight"] > 0) for row in rows if "SPIN;" in (row["text"] or "")]


class ComparedLines(ProgramTest):
    def annotated(self, *sides, **options):
        return spins(self.ask("annotate", "price", *(sides or SIDES), **options)["lines"])

    def test_every_view_by_line_follows_the_edit(self):
        record_edit(self)
        self.assertEqual(self.annotated(), AS_DIFF_WOULD)
        self.assertCountEqual(spins(self.ask("report", "--view", "lines", *SIDES)["rows"]), AS_DIFF_WOULD)
        rows = self.ask("report", "--sort", "srcline", *SIDES)["rows"]
        sides = {row["srcline"]: (row["base_self_weight"] > 0, row["self_weight"] > 0) for row in rows}
        self.assertEqual([sides[f"till.c:{line}"] for line in (8, "7 (old)", 9, 10)], [row[3:] for row in AS_DIFF_WOULD])
        self.assertNotIn("unaligned-lines", self.notes(*SIDES))
        self.assertRegex(self.output("annotate", "price", "--changes", *SIDES),
                         r"gone - +7 │ +SPIN; /\* check \*/\n.*round.*\n.*new \+ +10 │ +SPIN; /\* tax")
        self.assertNotIn("check", self.output("annotate", "price", *SIDES))

    def test_the_summary_and_the_gate_name_the_lines(self):
        record_version(self, "old", OLD_TEXT)
        record_version(self, "new", NEW_TEXT.replace("SPIN; /* tax */", "SPIN; " * 8 + "/* tax */"))
        self.assertRegex(self.output("summary", *SIDES), r"(?s)^In all, cpu-clock:u went from .* slower:\n1\. +new till\.c:10 in "
                         r"price.* faster:.*gone till\.c:7 \(old\) in price\n +SPIN; /\* check")
        said = self.execute(CALLGROVE, "diff", "--fail-above", 10, "old.data", "new.data", status=3).stderr.decode()
        self.assertRegex(said, r"regression: price \+.*, most at till\.c:10\n")

    def test_a_program_that_was_renamed_and_built_elsewhere_matches(self):
        record_edit(self, source="elsewhere/register.c", program="register")
        self.assertEqual(self.annotated(), AS_DIFF_WOULD)
        [row] = [row for row in self.ask("report", *SIDES)["rows"] if row["symbol"] == "price"]
        self.assertEqual((row["dso"], row["base_self_weight"] > 0, row["self_weight"] > 0), ("register", True, True))
        self.assertIn("till is shown as register", self.notes(*SIDES)["renamed-module"])

    def test_two_copies_of_a_project_do_not_make_its_files_namesakes(self):
        record_edit(self, source="elsewhere/till.c")
        shown = self.output("report", "--view", "lines", "--short-names", *SIDES)
        self.assertIn(" till.c:7 (old)", shown)
        self.assertNotIn("/till.c", shown)

    def test_a_line_that_stayed_has_the_name_of_its_new_function(self):
        record_version(self, "old", OLD_TEXT.replace("12000000", "24000000"))
        record_version(self, "new", OLD_TEXT.replace("price", "charge"))
        rows = [row for row in self.ask("report", "--view", "lines", *SIDES)["rows"] if "SPIN;" in (row["text"] or "")]
        self.assertEqual([(row["symbol"], row["base_self_samples"] > 0) for row in rows], [("charge", True)] * 3)

    def test_builds_that_are_added_up_get_a_note(self):
        record_edit(self)
        self.assertIn("different builds of till", self.notes("old.data", "new.data")["mixed-builds"])
        self.assertNotIn("mixed-builds", self.notes("new.data", "new.data"))
        for second, is_mixed in (("new.data", True), ("old.data", False)):
            said = self.execute(CALLGROVE, "diff", "old.data", second, "--vs", "new.data", "new.data").stderr
            self.assertEqual(b"mixed-builds" in said, is_mixed)

    def test_pprof_builds_are_told_by_what_perf_keeps_of_their_ids(self):
        for first, second, is_mixed in (("ab" * 32, "ab" * 20, False), ("ab" * 16, "ab" * 16 + "00" * 4, False),
                                        ("ab" * 32, "cd" * 20, True)):
            for name, build_id in (("first", first), ("second", second)):
                profile = Profile()
                mapping = profile.mapping("/app", build_id=build_id)
                self.write(name, profile.sample([profile.location("main", mapping=mapping)], 1).encode())
            self.assertEqual("mixed-builds" in self.notes("first", "second"), is_mixed, (first, second))

    def test_two_programs_of_one_name_in_each_run_are_no_mixed_builds(self):
        record_edit(self, source="elsewhere/till.c", program="elsewhere/till")
        self.record("sh", "-c", "./till; elsewhere/till", options=("-N", "--buildid-all"))
        self.output("save", "-o", "both.grove")
        self.assertEqual(len({module["build_id"] for module in self.ask("info")["modules"] if module["dso"] == "till"}), 2)
        self.assertNotIn("mixed-builds", self.notes("perf.data", "both.grove"))

    def test_a_base_that_another_replaces_is_named(self):
        for name, weight in (("first", 1), ("second", 2), ("new", 3)):
            self.write(name, f"main {weight}\n")
        done = self.execute(CALLGROVE, "report", "--json", "--base", "first", "--base", "second", "new")
        self.assertEqual(json.loads(done.stdout)["base_weight"], 2)
        self.assertIn(b"first is not read", done.stderr)
        self.assertNotIn(b"not read", self.execute(CALLGROVE, "report", "--base", "second", "new").stderr)

    def test_kept_text_is_private_and_outlives_the_file(self):
        record_edit(self)
        (self.folder / "till.c").unlink()
        self.assertEqual(self.annotated(), AS_DIFF_WOULD)
        copies = list((self.folder / ".cache/callgrove/kept").glob("*.source"))
        self.assertLessEqual({OLD_TEXT, NEW_TEXT}, {copy.read_text() for copy in copies})
        self.assertEqual({copy.stat().st_mode & 0o077 for copy in copies}, {0})

    def test_without_the_old_text_lines_keep_their_position_and_a_note_says_so(self):
        record_edit(self)
        by_position = [("look up", 6, 8, True, True), ("round", 7, 9, True, True), ("tax", 8, 10, True, True)]
        self.assertEqual(self.annotated(env={**self.environment, "PATH": "/nonexistent"}), by_position)
        for copy in (self.folder / ".cache/callgrove/kept").glob("*.source"):
            copy.unlink()
        self.assertEqual(self.annotated(), by_position)
        self.assertRegex(self.notes(*SIDES)["unaligned-lines"], r"till\.c .* position")
        self.assertNotIn(b"unaligned", self.execute(CALLGROVE, "report", *SIDES).stderr)
        # A file that looks older than both builds passes for the text of both.
        os.utime(self.folder / "till.c", (1, 1))
        self.assertEqual(self.annotated(), by_position)
        self.assertIn("unaligned-lines", self.notes(*SIDES))

    def test_a_saved_baseline_has_its_own_text(self):
        record_version(self, "old", OLD_TEXT)
        self.execute(CALLGROVE, "save", "-o", "old.grove", "old.data")
        shutil.rmtree(self.folder / ".cache")
        record_version(self, "new", NEW_TEXT)
        self.assertEqual(self.annotated("--base", "old.grove", "new.data"), AS_DIFF_WOULD)

    def test_one_build_needs_no_text(self):
        record_version(self, "old", OLD_TEXT, options=("--keep-size", 0))
        (self.folder / "till.c").unlink()
        sides = ("--base", "old.data", "old.data")
        self.assertNotIn("unaligned-lines", self.notes(*sides))
        self.assertEqual({line["line"] - line["base_line"] for line in self.ask("annotate", "price", *sides)["lines"]}, {0})


class NamedByTheProfile(ProgramTest):
    def profile(self, name, module, *functions, file="shop.go"):
        profile = Profile()
        mapping = profile.mapping(module)
        for function in functions:
            profile.sample([profile.location((function, file, 7), mapping=mapping)], 100)
        return self.write(name, profile.encode())

    def test_lines_without_a_build_match_by_number_and_say_so(self):
        sides = ("--base", self.profile("old", "/bin/shop", "cook"), self.profile("new", "/bin/shop", "cook"))
        [row] = self.ask("report", "--sort", "srcline", *sides)["rows"]
        self.assertEqual((row["srcline"], row["change_percent"]), ("shop.go:7", 0))
        self.assertIn("by number", self.notes(*sides)["unaligned-lines"])

    def test_files_that_the_user_cannot_have_edited_need_no_note(self):
        for file in ("<autogenerated>", "/usr/include/stdio.h"):
            old, new = (self.profile(side, "/bin/shop", "cook", file=file) for side in ("old", "new"))
            self.assertNotIn("unaligned-lines", self.notes("--base", old, new))

    def test_only_programs_that_share_most_functions_are_one(self):
        old = self.profile("old", "/bin/shop", "main", "cook", "wash")
        for functions, modules in ((("main", "cook", "dry"), {"cafe"}), (("main", "add", "carry"), {"shop", "cafe"})):
            rows = self.ask("report", "--base", old, self.profile("new", "/bin/cafe", *functions))["rows"]
            self.assertEqual({row["dso"] for row in rows}, modules)
