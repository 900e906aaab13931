"""A comparison follows functions whose names an edit elsewhere has changed."""
import os

from tests.support.edited_program import SIDES, record_side
from tests.support.harness import CALLGROVE, CFLAGS
from tests.support.recorded_case import RecordedTest

SINK = "static volatile long sink;\n"


def loop(work, operator):
    """A unit of `work` takes two milliseconds or more, even at one cycle a turn."""
    return f"for (long i = 0; i < {work} * 8000000L; i++) sink = sink {operator} i;"


def function(name, body, head="__attribute__((noinline)) void"):
    return f"{head} {name}\n{{\n    {body}\n}}\n"


def lambdas(*named):
    """Each is a name and a body."""
    return SINK + "int main()\n{\n" + "".join(
        f"    auto {name} = []() __attribute__((noinline)) {{\n        {body}\n    }};\n    {name}();\n"
        for name, body in named) + "}\n"


class ComparedFunctions(RecordedTest):
    def build(self, side, files, compiler="g++", flags=CFLAGS):
        self.execute(compiler, *flags, *(os.path.abspath(self.folder / self.write(*file)) for file in files.items()), "-o", "app")
        record_side(self, side, "./app")

    def presence(self, word, *words):
        """For each function with that word in its name, whether the old and the new side have samples in it."""
        rows = self.ask("report", *SIDES, *words)["rows"]
        return sorted((row["symbol"], row["base_self_samples"] > 0, row["self_samples"] > 0) for row in rows
                      if word in row["symbol"] and row["base_self_samples"] + row["self_samples"])

    def test_lambdas_keep_their_costs_when_one_comes_in_above(self):
        self.build("old", {"app.cpp": lambdas(("sum", loop(4, "+")), ("mix", loop(4, "^")))})
        self.build("new", {"app.cpp": lambdas(("first", loop(4, "|")), ("sum", loop(4, "+")), ("mix", loop(4, "^")))})
        self.assertEqual(self.presence("lambda"),
                         [(f"main::{{lambda()#{number}}}::operator()", number > 1, True) for number in (1, 2, 3)])
        self.assertNotIn("ambiguous-functions", self.notes(*SIDES))
        for copy in (self.folder / ".cache/callgrove/kept").glob("*.source"):
            copy.unlink()
        os.utime(self.folder / "app.cpp", (2**32, 2**32))
        said = self.execute(CALLGROVE, "diff", "old.data", "new.data").stderr
        self.assertIn(b"ambiguous-functions", said)
        self.assertNotIn(b"unaligned-lines", said)

    def test_the_old_lines_of_a_function_that_changed_files_name_theirs(self):
        main = "void work();\n" + function("main()", "work(); " + loop(8, "^"), head="int")
        work = function("work()", loop(8, "+"))
        self.build("old", {"app.cpp": SINK + work + main})
        self.build("new", {"app.cpp": SINK + main, "work.cpp": SINK + work})
        self.assertRegex(self.output("annotate", "work", "--changes", *SIDES),
                         r"(?s)^# work in app, \S+/work\.cpp\n.* new .*\.\.\. \S+/app\.cpp\n[^\n]* gone - ")

    def test_a_removed_lambda_gives_up_its_name_though_the_other_was_rewritten(self):
        self.build("old", {"app.cpp": lambdas(("sum", loop(4, "+")), ("mix", loop(4, "^")))})
        self.build("new", {"app.cpp": lambdas(("mix", loop(8, "-")))})
        self.assertEqual(self.presence("lambda"), [("main::{lambda()#1}::operator()", True, True),
                                                   ("main::{lambda()#1}::operator() (old)", True, False)])

    def test_a_lambda_keeps_its_name_when_another_is_inlined_in_it(self):
        for side, attribute in (("old", "noinline"), ("new", "always_inline")):
            self.build(side, {"app.cpp": SINK + f"""int main() {{
                auto helper = []() __attribute__(({attribute})) {{
                    {loop(4, "+")}
                    {loop(4, "^")}
                    {loop(4, "-")}
                    {loop(4, "&")}
                }};
                auto task = [&]() __attribute__((noinline)) {{
                    helper();
                    {loop(4, "|")}
                }};
                task();\n}}\n"""})
        self.assertEqual(self.presence("lambda"), [("main::{lambda()#1}::operator()", True, False),
                                                   ("main::{lambda()#2}::operator()", True, True)])

    def test_a_template_is_told_by_its_lambda_and_not_by_its_own_lines(self):
        head = SINK + "template <class F> __attribute__((noinline)) void repeat(F f)\n{\n" + (
            "    for (long i = 0; i < 20000000; i++) f(i);\n}\nint main()\n{\n")
        for side, operators in (("old", "+^"), ("new", "|+^")):
            self.build(side, {"app.cpp": head + "".join(f"    repeat([](long i) {{ sink = sink {operator} i; }});\n"
                                                        for operator in operators) + "}\n"})
        self.assertEqual(self.presence("repeat"), [(f"repeat<main::{{lambda(long)#{number}}}>", number > 1, True) for number in (1, 2, 3)])
        self.assertNotIn("ambiguous-functions", self.notes(*SIDES))

    def test_instances_of_a_template_that_swap_branches_have_not_moved(self):
        template = SINK + function("work(bool first)", f"if (first)\n        {loop(4, '+')}\n    else\n        {loop(4, '^')}",
                                   "template <int> __attribute__((noipa)) void")
        for side, first in (("old", 1), ("new", 0)):
            self.build(side, {"app.cpp": template + f"int main() {{ work<1>({first}); work<2>(!{first}); }}\n"})
        rows = self.ask("report", "--view", "lines", *SIDES)["rows"]
        self.assertCountEqual([(row["line"], row["base_self_samples"] > 0, row["self_samples"] > 0) for row in rows
                               if "sink" in (row["text"] or "")], [(5, True, True), (7, True, True)])

    def test_go_closures(self):
        self.need("go")
        for side, operators in (("old", "+^"), ("new", "^")):
            calls = "".join(f"\trun(func() {{ // {operator}\n\t\tfor i := 0; i < {3 + len(operators)}e7; i++ {{ sink {operator}= i }}\n\t}})\n"
                            for operator in operators)
            self.write("app.go", f"package main\nvar sink int\n//go:noinline\nfunc run(f func()) {{ f() }}\nfunc main() {{\n{calls}}}\n")
            self.execute("go", "build", "-o", "app", "app.go")
            record_side(self, side, "./app")
        self.assertEqual(self.presence("main.main.func"), [("main.main.func1", True, True), ("main.main.func1 (old)", True, False)])

    def test_rust_closures_are_named_by_their_new_lines(self):
        self.need("rustc")
        for side, operators in (("old", "+^"), ("new", "|+^")):
            calls = "".join(f"    run(&|| {{\n        for i in 0..24000000u64 {{ std::hint::black_box(i {operator} 5); }}\n    }});\n"
                            for operator in operators)
            text = "// more\n" * len(operators) + f"#[inline(never)]\nfn run(f: &dyn Fn()) {{ std::hint::black_box(f)() }}\nfn main() {{\n{calls}}}\n"
            text = text.replace("std::hint::black_box", "keep") + "fn keep<T: Copy>(x: T) -> T { unsafe { std::ptr::read_volatile(&x) } }\n"
            self.execute("rustc", "-O", "-g", os.path.abspath(self.folder / self.write("app.rs", text)))
            record_side(self, side, "./app")
        self.assertEqual(self.presence("main::{closure"),
                         sorted((f"app::main::{{closure at app.rs:{line}}}", line > 7, True) for line in (7, 10, 13)))

    def test_a_static_function_stays_itself_when_it_gets_a_namesake(self):
        static = "static __attribute__((noinline)) void"
        first = SINK + function("work(void)", loop(4, "+"), static) + "void other(void);\nint main(void) { work(); other(); }\n"
        self.build("old", {"a.c": first, "b.c": "void other(void) {}\n"}, "gcc")
        self.build("new", {"a.c": first, "b.c": SINK + function("work(void)", loop(4, "^"), static) + "void other(void) { work(); }\n"}, "gcc")
        self.assertEqual(self.presence("work"), [("work", False, True), ("work", True, True)])

    def test_a_function_whose_parameters_changed_is_followed_but_overloads_keep_their_names(self):
        twins = [function(f"twin({kind})", loop(2 + 6 * index, "^")) for index, kind in enumerate(("int", "long"))]
        calls = "int main() { work(1); twin(1); twin(1L); }\n"
        self.build("old", {"app.cpp": SINK + function("work(int)", loop(4, "+")) + "".join(twins) + calls})
        self.build("new", {"app.cpp": SINK + function("work(const long &)", loop(4, "+")) + "".join(twins[::-1]) + calls})
        self.assertEqual(self.presence("work"), [("work(long const&)", True, True)])
        self.assertEqual(self.presence("twin"), [("twin(int)", True, True), ("twin(long)", True, True)])

    def test_functions_that_changed_places_do_not_take_each_others_lines(self):
        both = [function(f"{name}(long work)", loop("work", "+")) for name in ("first", "second")]
        calls = "int main(void) { first(2); second(4); }\n"
        self.build("old", {"app.c": SINK + "".join(both) + calls}, "gcc", (*CFLAGS, "-fno-ipa-icf"))
        self.build("new", {"app.c": SINK + "".join(both[::-1]) + calls}, "gcc", (*CFLAGS, "-fno-ipa-icf"))
        rows = self.ask("report", "--view", "lines", *SIDES)["rows"]
        self.assertCountEqual([(row["symbol"], row["line"], row["base_self_samples"] > 0) for row in rows
                               if "sink" in (row["text"] or "")],
                              [("first", None, True), ("second", None, True), ("second", 4, False), ("first", 8, False)])

    def test_scripts_are_kept_and_their_functions_followed(self):
        self.need("node")
        text = "function heavy() {\n  let sum = 0;\n  for (let i = 0; i < 1e8; i++) sum = (sum + i) | 0;\n  return sum;\n}\nheavy();\n"
        for side, lead in (("old", ""), ("new", "// one\n// two\n")):
            self.write("app.js", lead + text)
            record_side(self, side, "node", "--perf-prof", "app.js")
        [(name, *sides)] = self.presence("heavy")
        self.assertEqual((name[name.rindex("/"):], sides), ("/app.js:3:15", [True, True]))
        hottest = self.ask("report", "--view", "lines", "old.data")["rows"][0]
        self.assertEqual(hottest["text"].strip(), text.split("\n")[hottest["line"] - 1].strip())
        for copy in (self.folder / ".cache/callgrove/kept").glob("*.source"):
            copy.unlink()
        os.utime(self.folder / "app.js", (2**32, 2**32))
        self.assertIn("unaligned-lines", self.notes(*SIDES))
        self.assertIn("app.js is newer than the code that ran", self.ask("summary", "old.data")["source_problem"])

    def test_code_without_symbols_or_lines(self):
        for side, operator in (("old", "+"), ("new", "^")):
            self.build(side, {"app.c": SINK + function("work(void)", loop(4, operator)) + "int main(void) { work(); }\n"}, "gcc",
                       ("-O2", "-s"))
        self.assertIn("code without symbols", self.notes(*SIDES)["ambiguous-functions"])
        self.output("save", "new.data", "-o", "new.grove")
        self.assertNotIn("ambiguous-functions", self.notes("--base", "new.grove", "new.grove"))
        rows = self.ask("report", "--sort", "srcline", "--base", "new.grove", "new.grove")["rows"]
        self.assertEqual([row["base_self_weight"] for row in rows], [row["self_weight"] for row in rows])

    def test_call_chains_on_one_side_only(self):
        flat, deep = self.write("flat", "work 3\n"), self.write("deep", "main;work 3\n")
        self.assertIn("Only the new side", self.notes("--base", flat, deep)["unlike-stacks"])
        self.assertNotIn("unlike-stacks", self.notes("--base", deep, deep))
