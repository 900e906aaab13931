"""Folded stacks, and text as people save it."""
import gzip
import os
import threading

from tests.support.harness import CALLGROVE
from tests.support.reader_case import ReaderTest

FOLDED = "main;cook;stir 12\nmain;serve 3\nmain;cook;stir 5\n"
SCRIPT = "".join(
    f"app 7 1.000001: {period} cycles:\n" + "".join(f"\t    1139 {name} (/app)\n" for name in names) + "\n"
    for period, *names in ((12, "stir", "cook", "main"), (3, "serve", "main"), (5, "stir", "cook", "main")))
STACKS = {"main;cook;stir": 17, "main;serve": 3}


class SavedText(ReaderTest):
    def test_every_way_of_saving_gives_the_same(self):
        for text in (FOLDED, SCRIPT):
            forms = {"crlf": text.replace("\n", "\r\n"), "mark": "\ufeff" + text, "unended": text.rstrip(),
                     "blank lines": "\n\n" + text.replace("\n", "\n\n"), "blanks": text.replace("\n", " \t\n"),
                     "comments": "# run 12\n#\n" + text + "#the end\n", "gzip": gzip.compress(text.encode()),
                     "spaces for tabs": text.replace("\t", "        ")}
            for name, form in forms.items():
                with self.subTest(form=name, text=text[:4]):
                    self.assert_reads_as(form, STACKS)

    def test_other_encodings_and_line_endings_are_named(self):
        for text in (FOLDED, SCRIPT):
            self.assert_refused(("\ufeff" + text).encode("utf-16-le"), "UTF-16", "iconv")
            self.assert_refused(("\ufeff" + text).encode("utf-16-be"), "UTF-16", "iconv")
            self.assert_refused(text.replace("\n", "\r"), "carriage return")

    def test_standard_input_and_a_fifo(self):
        self.assertEqual(self.stacks("-", input=SCRIPT.encode()), STACKS)
        os.mkfifo(self.folder / "fifo")
        threading.Thread(target=self.write, args=("fifo", FOLDED), daemon=True).start()
        self.assertEqual(self.stacks("fifo"), STACKS)


class Folded(ReaderTest):
    def test_names_may_look_like_anything(self):
        stacks = {"main;operator new(unsigned long) 2;f (a.py:3)": 4, "#1;run": 1, "add;face": 2, "größe;大小": 3}
        self.assert_reads_as("".join(f"{stack} {weight}\n" for stack, weight in stacks.items()), stacks)

    def test_weights_in_columns(self):
        self.assert_reads_as("main             1234\nmain;f\t5\n", {"main": 1234, "main;f": 5})

    def test_fractions_add_up_exactly(self):
        self.put("a 0.1\n" * 10 + "b 2.5e2\nc .125\nd 1e-9\ne 7.\n")
        self.assertEqual(self.stacks("input"), {"a": 1, "b": 250, "c": 0.125, "d": 1e-9, "e": 7})

    def test_rounding_is_noted(self):
        self.assertEqual(self.stacks(self.put("a 0.9999999996\nb 0.1234567894\n")), {"a": 1, "b": 0.123456789})
        self.assertEqual(list(self.faults("input")), ["rounded-weights"])

    def test_large_weights_keep_every_digit(self):
        self.assertEqual(self.events(self.put(f"a {2**62}\nb {2**62 - 1}\n")), [("samples", 2, 2**63 - 1)])

    def test_empty_names_and_stacks(self):
        self.assert_reads_as("a;;b 1\n 2\n", {"a;[unknown];b": 1, "[unknown]": 2})

    def test_two_columns_are_a_comparison(self):
        self.assertEqual(self.events(self.put("a;b 1 4\na;c 2 0\na;d 0 0.5\n")), [("base", 2, 3), ("new", 2, 4.5)])
        rows = self.ask("report", "input")["rows"]
        self.assertEqual({row["symbol"]: (row["base_total_weight"], row["total_weight"]) for row in rows},
                         {"a": (3, 4.5), "b": (1, 4), "c": (2, 0), "d": (0, 0.5)})

    def test_one_plain_line_in_the_first_hundred_makes_numbers_names(self):
        self.assert_reads_as("worker 1 4\n" * 99 + "main 2\n", {"worker 1": 396, "main": 2})

    def test_unreadable_lines_are_counted(self):
        self.assertEqual(self.stacks(self.put(FOLDED + "\nno weight\nmain -4\nmain 1,5\nma\0in 1\n")), STACKS)
        self.assertRegex(self.faults("input")["unreadable-lines"], r"4 of 8 lines .* the first is line 5\.")

    def test_a_root_that_looks_like_a_comment_survives_an_export(self):
        self.put("main;#private 1\nmain;# x;y 2\nmain;\\#z 4\nmain;#1;run 8\n")
        self.execute(CALLGROVE, "export", "--hide", "^main$", "-o", "out.folded", "input")
        self.assertEqual(self.self_weights("symbol", "out.folded"), {"#private": 1, "y": 2, "\\#z": 4, "run": 8})


class PlacesInNames(ReaderTest):
    def test_each_spelling(self):
        places = {"fib (w.py:2)": ("w.py", 2), "f (my (old) app/w.py:7)": ("my (old) app/w.py", 7),
                  "JS:*fib /my app/w.js:1:13": ("/my app/w.js", 1), "JS:~ file:///a%20b/w.mjs:3:1_[j]": ("/a b/w.mjs", 3),
                  "block in run - /app/w.rb:9": ("/app/w.rb", 9), "/app/w.py:fib:4": ("/app/w.py", 4),
                  "Fib.of(Fib.java:5)": ("Fib.java", 5), "connect example.com:80": None, "f(a.c)": None,
                  "JS:~run node:internal/main.js:1:1": None, "Queue::push(int)": None}
        self.put("".join(f"{name} 1\n" for name in places))
        self.assertEqual(self.stacks("input").keys(), places.keys())
        self.assertEqual(set(self.stacks("input", "-g", "srcline", "--full-source-path")),
                         {f"{name} {place[0]}:{place[1]}" if place else name for name, place in places.items()})

    def test_they_reach_the_source(self):
        self.write("w.py", "def fib(n):\n    return n\n")
        for content in ("fib (w.py:2) 3\n", "app 7 1.000001: 3 cycles:\n\t7f00 fib (w.py:2) (/tmp/perf-7.map)\n"):
            lines = self.ask("annotate", "fib (w.py:2)", self.put(content))["lines"]
            self.assertEqual([(line["text"].strip(), line["self_weight"]) for line in lines if line["self_weight"]],
                             [("return n", 3)])
