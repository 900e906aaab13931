"""One program through many compilers, linkers and kinds of debug information: its stacks and lines stay the same."""
import platform
import re
import subprocess

from tests.support.harness import PROGRAMS
from tests.support.recorded_case import RecordedTest, line_of

LOOM = "loom/loom.c"
CALLS = (("main", "work(&cloth);"), ("work", "    weave(cloth);"))


def loom_lines():
    """The hot stack as `--inline -g srcline` prints it."""
    lines = [(name, line_of(LOOM, text)) for name, text in CALLS]
    lines += [("weave", line_of(LOOM, "KEEP_FRAME") + 1), ("row", line_of(LOOM, "    pick(cloth);")),
              ("pick", line_of(LOOM, "KNOT"))]
    return ";".join(rf"{name} loom\.c:{number}" for name, number in lines)


class Builds(RecordedTest):
    def assert_loom(self, *words):
        self.assert_share(loom_lines(), "--inline", "-g", "srcline", *words)
        self.assert_share("main;work;weave$", *words)

    def check(self, *flags, compiler="gcc", unwind="dwarf"):
        self.need(compiler)
        self.record(self.build(LOOM, *flags, compiler=compiler), unwind=unwind)
        self.assert_loom()

    def test_gcc_with_frame_pointers(self):
        self.check(unwind="fp")

    def test_clang_with_frame_pointers_and_dwarf_4(self):
        self.check("-gdwarf-4", compiler="clang", unwind="fp")

    def test_clang_and_lld(self):
        self.need("ld.lld")
        self.check("-fuse-ld=lld", "-fomit-frame-pointer", compiler="clang")

    def test_gold_with_discarded_sections(self):
        self.need("ld.gold")
        self.check("-fuse-ld=gold", "-ffunction-sections", "-Wl,--gc-sections")

    def test_fixed_addresses(self):
        self.check("-fno-pie", "-no-pie")

    def test_static(self):
        self.check("-static")

    def test_link_time_optimization(self):
        self.check("-flto")

    def test_compressed_debug_sections(self):
        self.check("-gz")

    def test_debug_frame_in_place_of_eh_frame(self):
        self.check("-fno-asynchronous-unwind-tables", "-fno-unwind-tables", "-fomit-frame-pointer")

    def test_split_dwarf(self):
        self.check("-gsplit-dwarf")
        [part] = self.folder.glob("*.dwo")
        part.unlink()
        self.assert_share("main;work;weave$", "--inline")

    def test_debuglink(self):
        program = self.build(LOOM, "-Wl,--build-id=none")
        self.execute("objcopy", "--only-keep-debug", program, "program.debug")
        self.execute("objcopy", "--strip-all", "--add-gnu-debuglink=program.debug", program)
        self.record(program, unwind="dwarf")
        self.assert_loom()
        self.assertRegex(self.module("program")["dwarf"], r"/program\.debug$")

    def test_debug_dir(self):
        program = self.build(LOOM, "-Wl,--build-id=0x" + "ab" * 20)
        (self.folder / "debug/.build-id/ab").mkdir(parents=True)
        self.execute("objcopy", "--only-keep-debug", program, f"debug/.build-id/ab/{'ab' * 19}.debug")
        self.execute("strip", program)
        self.record(program)
        self.assertNotIn("weave", self.hotspots())
        self.assert_loom("--debug-dir", "debug")


class Stubs(RecordedTest):
    def check(self, linker):
        self.need(f"ld.{linker}")
        if platform.machine() != "x86_64":
            self.skipTest("the stubs are found in x86-64 disassembly")
        program = self.build("loom/stubs.c", "-fno-builtin", f"-fuse-ld={linker}")
        code = self.execute("objdump", "--disassemble=shuttle", program).stdout.decode()
        [stub] = re.findall(r"\bcallq? +([0-9a-f]+) ", code)
        self.assertEqual(self.ask("resolve", program, stub)["frames"][0]["symbol"], "labs@plt")
        # Some processors never stop on a lone jump, so the stub need not have samples; those it has are named.
        self.record(program, unwind="dwarf")
        self.assert_share("main;shuttle(;labs@plt)?$", "--dsos", "program", least=0.9)

    def test_gnu_ld(self):
        self.check("bfd")

    def test_gold(self):
        self.check("gold")

    def test_lld(self):
        self.check("lld")


class Languages(RecordedTest):
    def test_overloads_under_clang(self):
        self.need("clang++")
        self.record(self.build("loom/overloads.cpp", compiler="clang++"))
        for parameter in ("int", r"char const\*"):
            self.assert_share(rf"main;mill::finish;mill::dye\({parameter}\);spin", least=0.1)
        self.assert_share("_ZN4mill6finishEiPKc;_ZN4mill3dyeEi", "--no-demangle", least=0.1)

    def check_rust(self, linkage_name, *flags):
        self.need("rustc")
        self.execute("rustc", "-O", "-g", *flags, PROGRAMS / "loom/loom.rs", "-o", "program")
        self.record("./program", unwind="dwarf")
        weave = "<?loom::Cloth>?::weave"
        self.assert_share(f"loom::main;{weave}$")
        call = line_of("loom/loom.rs", "= pick(")
        self.assert_share(rf"{weave} loom\.rs:{call};loom::pick loom\.rs:\d+", "--inline", "-g", "srcline")
        self.assert_share(linkage_name, "--no-demangle")

    def test_rust_with_legacy_mangling(self):
        self.need("rustc")
        probe = subprocess.run(["rustc", "--emit=asm=-", PROGRAMS / "loom/loom.rs"], cwd=self.folder,
                               env=self.environment, capture_output=True)
        if b"_RNv" in probe.stdout and b"_ZN4loom" not in probe.stdout:
            self.skipTest("this rustc no longer uses legacy mangling")
        self.check_rust("_ZN4loom5Cloth5weave17h[0-9a-f]{16}E")

    def test_rust_with_v0_mangling(self):
        self.check_rust(r"_R\w+5Cloth5weave", "-Csymbol-mangling-version=v0")

    def test_go_without_optimization_gets_a_note(self):
        self.need("go")
        for flags, is_noted in (((), False), (("-gcflags=-l",), False), (("-gcflags=-N",), True)):
            self.execute("go", "build", *flags, "-o", "program", PROGRAMS / "loom/loom.go")
            self.record("./program")
            self.assertEqual("unoptimized" in self.notes(), is_noted, flags)

    def test_go(self):
        self.need("go")
        self.execute("go", "build", "-o", "program", PROGRAMS / "loom/loom.go")
        self.record("./program", unwind="dwarf")
        weave = r"main\.\(\*cloth\)\.weave"
        self.assert_share(rf"runtime\.main;main\.main;{weave}$")
        call, body = line_of("loom/loom.go", "= pick("), line_of("loom/loom.go", "return")
        self.assert_share(rf"{weave} loom\.go:{call};main\.pick loom\.go:{body}", "--inline", "-g", "srcline",
                          least=0.02)
