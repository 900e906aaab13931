"""A runner that missed failures would make every other test worthless."""
from pathlib import Path

from tests.runner.suites import run_suite
from tests.support.harness import ROOT, ProgramTest

CMOCKA_PROGRAM = """
#include "tests/support/unit.h"
#include <stdlib.h>
#include <unistd.h>
UNIT_TEST(passes) {}
UNIT_TEST(skips) { skip(); }
UNIT_TEST(tried) { %s; }
int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(passes), cmocka_unit_test(skips), cmocka_unit_test(tried)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
"""
PYTHON_MODULE = """
import os, subprocess, unittest
class Trial(unittest.TestCase):
    def test_passes(self): pass
    def test_skips(self): self.skipTest("as planned")
    def test_tried(self): %s
"""


class RunnerTest(ProgramTest):
    def counts(self, suite):
        outcome = run_suite(self.folder, self.folder, Path(suite))
        return outcome.passed, outcome.failed, len(outcome.skipped)

    def cmocka(self, statement):
        self.execute("gcc", "-I", ROOT, self.write("a_test.c", CMOCKA_PROGRAM % statement), "-o", "a_test", "-lcmocka")
        return self.counts("a_test.c")

    def python(self, statement):
        return self.counts(self.write(f"test_{abs(hash(statement))}.py", PYTHON_MODULE % statement))

    def test_cmocka_programs_are_counted(self):
        self.assertEqual(self.cmocka(""), (2, 0, 1))
        for statement in ("fail()", "abort()", "_exit(0)"):
            self.assertEqual(self.cmocka(statement), (1, 1, 1), statement)

    def test_python_modules_are_counted(self):
        self.assertEqual(self.python("pass"), (2, 0, 1))
        self.assertEqual(self.python("self.fail()"), (1, 1, 1))
        for statement in ("os._exit(0)", "not Python at all"):
            self.assertEqual(self.python(statement), (0, 1, 0), statement)

    def test_a_program_that_was_not_built_fails(self):
        self.assertEqual(self.counts("absent_test.c"), (0, 1, 0))

    def test_a_sanitizer_report_fails_a_test_that_ignores_it(self):
        for fault in ("count << 40", "((char *)__builtin_malloc(1))[count]"):
            self.write("faulty.c", f"int main(int count, char **words) {{ return {fault}; }}")
            self.execute("gcc", "-w", "-fsanitize=address,undefined", "-static-libasan", "-static-libubsan", "faulty.c")
            self.assertEqual(self.python("subprocess.run('./a.out')"), (2, 1, 1), fault)
