"""Two functions never share a row, and one function never has two."""
import collections
import re

from tests.support.harness import PROGRAMS
from tests.support.recorded_case import RecordedTest, line_of

LEAST_PERCENT = 1


class FunctionRows(RecordedTest):
    def names(self, *words):
        """How many busy rows have each name."""
        rows = self.ask("report", *words)["rows"]
        return collections.Counter(row["symbol"] for row in rows
                                   if row["percent"] > LEAST_PERCENT and row["dso"] == "program")

    def assert_all_match(self, *words):
        rows = self.ask("report", "--base", "old.data", "perf.data", *words)["rows"]
        for row in rows:
            if max(row["self_samples"], row["base_self_samples"]) > 5:
                self.assertTrue(row["self_samples"] and row["base_self_samples"], row)


class StaticNamesakes(FunctionRows):
    def make(self, *flags, compiler="gcc", output="program"):
        self.need(compiler, *(["ld.lld"] if "-fuse-ld=lld" in flags else []))
        return self.build("names/left.c", "-O2", PROGRAMS / "names/right.c", *flags, compiler=compiler, output=output)

    def check(self, *flags, compiler="gcc"):
        self.record(self.make(*flags, compiler=compiler))
        self.assertEqual(self.names("--inline"), {"plain": 2, "constant": 2, "inlined": 2, "mixed": 2, "from_header": 1})

    def test_gcc(self):
        self.check()

    def test_gcc_with_link_time_optimization(self):
        self.check("-flto", "-fno-ipa-icf")  # a folded copy of from_header would have no DWARF

    def test_gcc_with_many_partitions(self):
        self.check("-flto", "-fno-ipa-icf", "-flto-partition=max")

    def test_clang_with_link_time_optimization(self):
        self.check("-flto", "-fuse-ld=lld", compiler="clang")

    def test_clang_with_thin_link_time_optimization(self):
        self.check("-flto=thin", "-fuse-ld=lld", compiler="clang")

    def test_renamed_symbols_stay_apart_without_dwarf(self):
        self.record(self.make("-flto", "-g0"))
        self.assertEqual(self.names()["plain"], 2)

    def test_they_match_when_the_link_order_changes(self):
        (self.folder / "old").mkdir()
        self.record(self.make("-flto", output="old/program"), output="old.data")
        self.record(self.build("names/right.c", "-O2", "-flto", PROGRAMS / "names/left.c"))
        self.assert_all_match("--inline")


class AnonymousFunctions(FunctionRows):
    def test_gcc_lambdas_are_named_by_their_place(self):
        self.need("g++")
        self.record(self.build("names/lambdas.cpp", "-O2", compiler="g++"))
        first, second = (line_of("names/lambdas.cpp", f"the {which} lambda") for which in ("first", "second"))
        self.assertEqual(self.names("--inline"), {
            f"main::{{lambda at lambdas.cpp:{first}}}::operator()": 1,
            f"main::{{lambda at lambdas.cpp:{second}}}::operator()": 1,
            "main()::{lambda#3}::operator()()": 1, "main()::{lambda#4}::operator()()": 1,
            "overloaded(int)": 1, "overloaded(char const*)": 1, "both_ways": 1})

    def test_clang_lambdas(self):
        self.need("clang++")
        self.record(self.build("names/lambdas.cpp", "-O2", compiler="clang++"))
        self.assertEqual(list(self.names("--inline").values()), [1] * 7)

    def test_lambdas_match_after_an_edit_above_them(self):
        self.need("g++")
        source = (PROGRAMS / "names/lambdas.cpp").read_text()
        for folder, data, opening in (("old", "old.data", ""), ("new", "perf.data", "\n" * 20)):
            self.write(f"{folder}/lambdas.cpp", opening + source)
            self.execute("g++", "-O2", "-g", f"-I{PROGRAMS}/names", f"{folder}/lambdas.cpp", "-o", f"{folder}/program")
            self.record(f"{folder}/program", output=data)
        self.assert_all_match("--inline")

    def rust_closures(self, *flags):
        self.need("rustc")
        self.execute("rustc", *flags, PROGRAMS / "names/closures.rs", "-o", "program")
        self.record("./program")

    def test_rust_closures(self):
        self.rust_closures("-O", "-g")
        for words in ((), ("--inline",)):
            rows = self.ask("report", *words)["rows"]
            names = {row["symbol"] for row in rows if re.match(r"closures::main::\{", row["symbol"])}
            self.assertEqual(len(names), 2, names)
            self.assertNotIn("closures::main::{{closure}}", names)

    def test_rust_closures_without_dwarf(self):
        self.rust_closures("-O")
        self.assertEqual(sum(count for name, count in self.names().items() if "closure" in name), 2)


class FoldedCode(FunctionRows):
    def check(self, storage, *flags, compiler="gcc"):
        self.need(compiler, *(f"ld.{flag.partition('=')[2]}" for flag in flags if flag.startswith("-fuse-ld")))
        self.record(self.build("names/twins.c", "-O2", f"-DSTORAGE={storage}", "-ffunction-sections", *flags, compiler=compiler))
        [name] = (name for name in self.names() if name.startswith("twin"))
        line = line_of("names/twins.c", f"void {name}")
        self.assert_share(rf"{name} twins\.c:{line}", "-g", "srcline", "--dsos", "program", least=0.9)
        address = self.execute("nm", "-P", "program").stdout.decode().split(f"{name} ")[1].split()[1]
        self.assertRegex(self.output("resolve", "program", f"0x{address}"), rf"{name} +twins\.c:{line}\n")

    def test_by_gcc(self):
        self.check("static")

    def test_by_gold(self):
        self.check("", "-fno-ipa-icf", "-fuse-ld=gold", "-Wl,--icf=all")

    def test_by_lld(self):
        self.check("", "-fno-ipa-icf", "-fuse-ld=lld", "-Wl,--icf=all")

    def test_by_lld_after_clang(self):
        self.check("static", "-fuse-ld=lld", "-Wl,--icf=all", compiler="clang")
