"""The source pane of a comparison, and the way to it from the summary."""
from tests.support.edited_program import record_edit
from tests.support.terminal import ScreenTest


class Review(ScreenTest):
    def test_the_pane_marks_removed_and_added_lines_beside_their_costs(self):
        record_edit(self, program="renamed")
        self.start("diff", "old.data", "new.data")
        self.see(r"\d% .*▸ price +.*renamed")
        self.press("s")
        self.see(r"Old +New +Change +Of old ── price")
        self.see(r"\d% +\d+\.\d% .* 8 ┃ +SPIN; /\* look up.*\n.* gone - +7 ┃ +SPIN; /\* check.*\n.*round.*\n.* new \+ +10 ┃ +SPIN")
        self.press("6")
        self.see(r"gone +▸ till\.c:7 \(old\) +SPIN; /\* check")
        self.press("0")
        self.see(r"What got slower:")
