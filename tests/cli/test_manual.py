"""The manual and the released keys are in step with the program's own tables."""
import re

from tests.support.harness import CALLGROVE, ROOT, ProgramTest

MANUAL = (ROOT / "man" / "callgrove.1").read_text()
COMMANDS = ("summary", "report", "annotate", "info", "export", "save", "diff", "resolve", "record", "top")

# A release may add to these, and never change them.
RELEASED_KEYS = """help=? F1|quit=q|open=Enter +|undo=Esc Backspace|search=/|next-match=n|previous-match=N|notes=!
details==|hotspots=1|top-down=2|bottom-up=3|flame=4|timeline=5|around=c|previous-event=[|next-event=]|inlines=i
all-inlines=I|lines=L|hottest-path=H|open-subtree=e|open-all=E|close-all=C|source=s|instructions=a|variables=v
instances=w|edit=o|next-pane=Tab|next-hot-line=}|previous-hot-line={|pane-samples=P|whole-file=*|syntax=A
full-screen=z|grow-pane=)|shrink-pane=(|focus=f|ignore=F|hide=x|hide-module=X|only-module=d|kernel=K|user-only=U
recursion=r|threads=t|first-half=<|second-half=>|mark=Space|range=V|filter=:|mode=m|units=u|threshold=%|order=O
children=T|sort=S|match-by=M|branches=B|by-change=D|normalize=~|copy-name=y|copy-path=Y|export=W|pause=p|zero=Z
decay=R|up=Up k|down=Down j|left=Left h|right=Right l|page-up=PgUp Ctrl-B|page-down=PgDn Ctrl-F|first=g Home
last=G End|repaint=Ctrl-L|summary=0|lines-view=6|wakers=b|more-events=#|pane-shares=$|source-folder=.|my-code=J
my-code-rule=&|group=@|order-column=^|zoom-out=-"""


class Manual(ProgramTest):
    def keys(self):
        return re.findall(r"^# (.*)\n(\S+) = (.*)$", self.output("--list-keys"), re.MULTILINE)

    def test_it_has_the_options_of_every_command_and_no_others(self):
        offered = {(letter, name) for command in COMMANDS
                   for letter, name in re.findall(r"^  (?:-(\w),|   ) --([\w-]+)", self.output(command, "--help"), re.M)}
        described = {option for line in re.findall(r"^\.It Fl .*", MANUAL, re.MULTILINE)
                     for option in re.findall(r"(?:Fl (\w) ,)? -([\w-]+)", line)}
        self.assertGreater(len(offered), 50)
        self.assertEqual(described, offered | {("f", "force")})  # it does nothing, so no help lists it

    def test_it_has_every_key_with_its_help_and_its_action(self):
        described = [(text, action, keys.replace("\\&", ""))
                     for keys, text, action in re.findall(r"^\.It Ic (.*)\n(.*) \((\S+)\)$", MANUAL, re.MULTILINE)]
        self.assertEqual(described, self.keys())

    def test_it_names_everything_that_can_be_coloured(self):
        styles = re.findall(r'\[STYLE_\w+\] = \{"([\w-]+)"', (ROOT / "ui" / "terminal" / "theme.c").read_text())
        described = re.split(r",\s|\sand\s", re.search(r"The things to colour are ([^.]*)", MANUAL)[1])
        self.assertEqual(described, styles)

    def test_released_keys_still_do_their_actions(self):
        bound = {(action, key) for _, action, keys in self.keys() for key in keys.split()}
        released = {(action, key) for entry in re.split(r"[|\n]", RELEASED_KEYS)
                    for action, _, keys in [entry.partition("=")] for key in keys.split()}
        self.assertEqual(released - bound, set())

    def test_the_list_of_keys_is_a_config_file_that_changes_nothing(self):
        listed = self.output("--list-keys")
        self.write(".config/callgrove/config", listed)
        self.assertEqual(self.output("--list-keys"), listed)
        self.assertEqual(self.execute(CALLGROVE, "report", self.write("one", "main 1\n")).stderr, b"")
