"""Types into real shells. The completions parse --help, so these notice when its layout changes."""
import os
import pty
import subprocess

from tests.support.harness import CALLGROVE, HANG_SECONDS, ROOT, ProgramTest

COMPLETIONS = ROOT / ".packaging" / "completions"
# What is typed after `callgrove`, and what Tab makes of its last word.
CASES = {
    "anno": "annotate",
    "only.d": "only.data",
    "--fold-r": "--fold-recursion",
    "report --percent": "--percent-limit",
    "report --view top": "top-down",
    "report --view=bot": "--view=bottom-up",
    "report --sort srcl": "srcline",
    "annotate -M in": "intel",
    "summ": "summary",
    "report --view li": "lines",
    "report --sort cat": "category",
    "summary --my-pa": "--my-paths",
    "report --base onl": "only.data",
    "report --inline onl": "only.data",
    "report --whole": "--whole",
    "annotate --whole": "--whole-file",
    "export --format spee": "speedscope",
    "diff --fail": "--fail-above",
    "record --all": "--all-cpus",
}


class CompletionTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("only.data", "")
        (self.folder / "bin").mkdir()
        (self.folder / "bin" / "callgrove").symlink_to(CALLGROVE)
        self.environment.update(PATH=f"{self.folder}/bin:{os.environ['PATH']}", TERM="xterm")

    def type_cases(self, shell, prelude):
        """After Tab, Ctrl-A goes back to turn each line into an echo of itself."""
        lines = [prelude, *(f"callgrove {typed}\t\x01echo >>.lines " for typed in CASES), "exit\n"]
        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        with subprocess.Popen(["timeout", "--foreground", "-sKILL", str(HANG_SECONDS), "setsid", "-c", *shell],
                              stdin=terminal, stdout=terminal, stderr=terminal, cwd=self.folder, env=self.environment):
            os.close(terminal)
            os.write(keyboard, "\n".join(lines).encode())
            with self.assertRaises(OSError):  # as the shell ends
                while os.read(keyboard, 4096):
                    pass
        completed = (self.folder / ".lines").read_text().splitlines()
        return {typed: line.split()[-1].rstrip("=,") for typed, line in zip(CASES, completed)}

    def test_bash(self):
        self.assertEqual(self.type_cases(["bash", "--norc"], f"source '{COMPLETIONS}/callgrove.bash'"), CASES)

    def test_zsh(self):
        self.write("functions/_callgrove", (COMPLETIONS / "callgrove.zsh").read_text())
        prelude = "bindkey -e; fpath=(~/functions $fpath); autoload compinit; compinit -u -D"
        self.assertEqual(self.type_cases(["zsh", "-f"], prelude), CASES)

    def test_fish(self):
        script = "source $argv[1]; for typed in $argv[2..]; echo (complete -C \"callgrove $typed\")[1]; end"
        offers = self.execute("fish", "--no-config", "-c", script, "--", COMPLETIONS / "callgrove.fish", *CASES)
        completed = [line.split("\t")[0] for line in offers.stdout.decode().splitlines()]
        self.assertEqual({typed: word or typed.split()[-1] for typed, word in zip(CASES, completed)}, CASES)
