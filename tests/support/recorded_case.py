"""Questions that tests ask about a program that they built and recorded."""
import re
import shutil

from tests.support.harness import PROGRAMS, ProgramTest

# Without the second option, perf takes a second to stop the thread that watches for BPF programs.
QUICK = ("-N", "--no-bpf-event")


def line_of(source, text):
    """The number of the one line of a fixture that holds the text."""
    lines = (PROGRAMS / source).read_text().splitlines()
    [number] = [number for number, line in enumerate(lines, 1) if text in line]
    return number


class RecordedTest(ProgramTest):
    def need(self, *tools):
        for tool in tools:
            if not shutil.which(tool):
                self.skipTest(f"{tool} is not installed")

    def record(self, *command, options=QUICK, **how):
        return super().record(*command, options=options, **how)

    def share(self, chain, *words):
        """Of the weight whose stack has a run of frames that matches the regular expression."""
        stacks = self.stacks(*words)
        matched = sum(weight for stack, weight in stacks.items() if re.search(f"(^|;)(?:{chain})(;|$)", stack))
        return matched / sum(stacks.values())

    def assert_share(self, chain, *words, least=0.5):
        if self.share(chain, *words) <= least:
            heaviest = sorted(self.stacks(*words).items(), key=lambda item: -item[1])[:4]
            self.fail(f"no more than {least:.0%} passes through {chain}; the heaviest stacks are {heaviest}")

    def hotspots(self, *words):
        return {row["symbol"]: row for row in self.ask("report", *words)["rows"]}

    def module(self, name, *words):
        [module] = [module for module in self.ask("info", *words)["modules"] if module["dso"] == name]
        return module
