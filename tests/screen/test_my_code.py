"""The user's own code in the browser: J, colours, the lines view and the summary, on a recorded C++ program."""
from tests.support.terminal import ScreenTest

LEDGER = """#include <map>
#include <string>
__attribute__((noinline)) long post(int rounds)
{
    std::map<std::string, long> balances;
    std::string names[512];
    for (int i = 0; i < 512; i++)
        names[i] = "an account with a rather long name, number " + std::to_string(i);
    for (int i = 0; i < rounds; i++)
        balances[names[i * 37 % 512]] += i;
    return balances.size();
}
int main() { return post(2500000) == 0; }
"""
MINE = r"38;5;166m"


class MyCode(ScreenTest):
    def browse_ledger(self, *words, **options):
        self.execute("g++", "-O2", "-g", self.write("src/ledger.cpp", LEDGER), "-o", "ledger")
        self.record(self.folder / "ledger", unwind="dwarf")
        self.start(*words, size=(140, 40), **options)
        self.see(r"\d%.*memcmp")

    def test_a_library_row_names_the_users_line_and_j_hides_it_until_undone(self):
        self.browse_ledger()
        self.find("memcmp")
        self.see(r"from your ledger\.cpp:10 in post")
        self.see(rf"{MINE}post", "-e")
        self.press("J")
        self.see(r"Your code is .*/src/")
        self.see_selected(r"post +.*ledger\.cpp:10")
        self.assertNotRegex(self.screen(), r"%.*memcmp")
        self.press("BSpace")
        self.see(r"\d%.*memcmp")

    def test_the_lines_view_opens_into_callees_and_leads_to_the_source(self):
        self.browse_ledger()
        self.press("6")
        self.see(r"▸ ledger\.cpp:10 +balances\[names.* post +.*operator\[\] \d+%")
        self.press("Enter", "s")
        self.see(r"─▸ \S+% map<.*operator\[\]")
        self.see(r"\d% +10 ┃ +balances")

    def test_enter_on_a_finding_goes_to_its_line_and_escape_comes_back(self):
        self.browse_ledger()
        self.see("0 summary")
        self.press("0")
        self.see(r"(?s)By category.*1\. +\S+% ledger\.cpp:10 in post\n +balances\[names")
        self.press("Enter")
        self.see(r"(?s)\[6 Lines\].*\d% +10 ┃ +balances")
        self.press("BSpace")
        self.see(r"\[0 Summary\]")
        self.press("1")
        self.see(r"\[1 Hotspots\]")
        self.assertNotIn("┃", self.screen())

    def test_a_module_is_moved_across_the_line_and_back(self):
        self.browse_ledger()
        self.find("__memcmp")
        self.press("&")
        self.see(r"(?s)Your code is .*is not yours.*module +libc\.so")
        self.press("/", "module", "Enter")
        self.see(r"mine = libc\.so")
        self.assertNotIn("left:", self.screen())
        self.press("J")
        self.see(r"(?s)left: my-code.*%.*memcmp")
        self.press("BSpace", "BSpace", "J")
        self.see(r"(?s)\A(?!.*%[^\n]*memcmp).*left: my-code.*%[^\n]*post")

    def test_a_folder_that_is_given_serves_the_lines_view(self):
        self.browse_ledger()
        (self.folder / "src").rename(self.folder / "elsewhere")
        self.press("6")
        self.see(r"ledger\.cpp: not found; press \. to say where it is")
        self.press(".", "else", "Tab")
        self.see("the source is in: elsewhere/")
        self.press("Enter")
        self.see(r"ledger\.cpp:10 +balances\[names")

    def test_a_saved_profile_does_not_ask_for_a_folder_that_it_would_not_read(self):
        self.write("lost.folded", "main (/gone/app.py:3) 1\n")
        self.output("save", "lost.folded", "-o", "lost.grove")
        self.start("lost.grove")
        self.see(r"\d%")
        self.press("6")
        self.see(r"app\.py:3")
        self.press(".")
        self.see("shows only the source that was saved in it")

    def test_a_config_keeps_its_binding_of_a_new_key_and_the_help_still_runs_the_action(self):
        self.write(".config/callgrove/config", "[keys]\ndown = J\nflame = 6\n")
        self.browse()
        self.see(r"5 Timeline +Lines")
        self.press("J")
        self.see_selected("plate")
        self.press("6")
        self.see(r"\[4 Flame\]")
        self.press("?", "/", "lines view", "Enter")
        self.see(r"\[Lines\]")
