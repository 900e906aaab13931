"""Usage: python_module.py MODULE FILE. Runs a unittest module and writes [passed, failed, skipped] to FILE."""
import json
import os
import sys
import unittest


class CountingResult(unittest.TextTestResult):
    """testsRun cannot give the passes: subtests and class fixtures fail and skip without being counted in it."""

    passed = 0

    def addSuccess(self, test):
        super().addSuccess(test)
        self.passed += 1


def main(module, counts):
    sys.path[0] = os.getcwd()
    result = unittest.TextTestRunner(resultclass=CountingResult).run(unittest.defaultTestLoader.loadTestsFromName(module))
    failed = {getattr(test, "test_case", test).id() for test, _ in result.failures + result.errors}
    failed |= {test.id() for test in result.unexpectedSuccesses}
    skipped = [f"{test.id().removeprefix(module + '.')} ({reason})" for test, reason in result.skipped]
    with open(counts, "w") as file:
        json.dump([result.passed, len(failed), skipped], file)


if __name__ == "__main__":
    main(*sys.argv[1:])
