"""Several events side by side, and grouping by labels and other keys."""
from tests.screen.test_filters import MAIN, TWO_THREADS, script
from tests.support.pprof_writer import Profile
from tests.support.terminal import ScreenTest


def samples(event, **counts):
    return [("t", 1, 0, event, [(name, "/bin/shop"), MAIN]) for name, count in counts.items() for _ in range(count)]


COUNTERS = script(*samples("cycles", stall=300, stream=100, rare=1), *samples("instructions", stall=60, stream=300, rare=2))


class Events(ScreenTest):
    def test_other_events_and_their_ratio_are_columns_that_can_order_the_rows(self):
        self.browse(COUNTERS)
        self.see(r"Self +Total +IPC +instructions +Function")
        self.see(r"0\.20 +16\.6% +▸ stall")
        self.see(r"38;5;244m +2\.00", "-e")
        self.press("^")
        self.see(r"(?s)▸ stream.*▸ stall")
        self.press("#")
        self.see(r"(?s)Self +Total +Function.*▸ stall.*▸ stream")
        self.press("#")
        self.see("IPC")

    def test_a_click_on_a_title_orders_by_that_column(self):
        self.browse(COUNTERS)
        self.click(len(self.see(r"^(.*)instructions +Function")[1]) + 3, 3)
        self.see_rows("stream", "stall", "rare", "main")

    def test_pprofs_count_of_samples_is_no_column_beside_their_time(self):
        self.browse(Profile(("samples", "count"), ("cpu", "nanoseconds")).sample(["cook"], 3, 30000000).encode())
        self.see(r"Self +Total +Function")

    def test_a_narrow_screen_keeps_the_names(self):
        self.browse(COUNTERS, size=(60, 12))
        self.see(r"Self +Total +IPC +Function")


class Grouping(ScreenTest):
    def test_a_key_is_picked_then_a_value_and_both_are_undone(self):
        self.browse(TWO_THREADS)
        self.press("@", "/", "comm", "Enter")
        self.see_rows("cook", "waiter")
        self.press("j", "f")
        self.see(r"(?s)28\.6% left: comms waiter.*▸ copy")
        self.press("BSpace")
        self.see_rows("cook", "waiter")
        self.press("BSpace")
        self.see("▸ boil")
