"""Questions that the tests of the readers ask about a profile."""
from tests.support.harness import ProgramTest
from tests.support.perf_writer import Recording

READING_FAULTS = ("truncated-file", "unreadable-lines", "unreadable-records", "lost-samples", "rounded-weights",
                  "negative-values", "unusable-drop-frames", "ambiguous-lines")


def app(*events, **form):
    """A recording of the thread "app", in which the address 0x1010 is the frame "app[0x10]"."""
    return Recording(*events, **form).comm("app").mmap("/absent/app", 0x1000)


class ReaderTest(ProgramTest):
    def put(self, content):
        return self.write("input", content)

    def events(self, *words, **options):
        events = self.ask("info", *words, **options)["events"]
        return [(event["name"], event["samples"], event["weight"]) for event in events]

    def self_weights(self, keys, *words):
        """By the value of one sort key, or by a tuple of several."""
        rows = self.ask("report", "--sort", keys, *words)["rows"]
        values = [tuple(row[key] for key in keys.split(",")) for row in rows]
        return {value if "," in keys else value[0]: row["self_weight"]
                for value, row in zip(values, rows) if row["self_weight"]}

    def faults(self, *words):
        """The notes about the input itself, and not about its binaries."""
        return {kind: message for kind, message in self.notes(*words).items() if kind in READING_FAULTS}

    def assert_reads_as(self, content, stacks, *words):
        self.assertEqual(self.stacks(self.put(content), *words), stacks)
        self.assertEqual(self.faults("input"), {})

    def assert_refused(self, content, *phrases):
        message = self.failure("report", self.put(content))
        self.assertEqual(message.count("\n"), 1, message)
        for phrase in ("input: ", *phrases):
            self.assertIn(phrase, message)
