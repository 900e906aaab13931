"""The flame graph as a file."""
import re
from xml.dom import minidom

from tests.support.harness import ProgramTest


class Box:
    def __init__(self, group):
        title, rectangle, label = group.childNodes
        self.name, self.module, self.cost = title.firstChild.data.split("\n")
        self.label = label.firstChild.data if label.firstChild else ""
        self.start, self.width = (float(group.getAttribute(name)) for name in ("data-x", "data-w"))
        self.y, self.colour = int(rectangle.getAttribute("y")), rectangle.getAttribute("fill")


class FlameGraph(ProgramTest):
    def draw(self, *words):
        self.text = self.output("export", "--format", "svg", *words)
        root = minidom.parseString(self.text).documentElement
        boxes, header = (child for child in root.childNodes if child.nodeName == "g")
        self.header = [text.firstChild.data for text in header.getElementsByTagName("text")[:-1]]
        return [Box(group) for group in boxes.getElementsByTagName("g")]

    def test_a_small_profile_keeps_its_smallest_frame(self):
        boxes = self.draw(self.write("input", "main;big 1000000\nmain;tiny 1\n"))
        self.assertEqual([box.name for box in boxes], ["main", "big", "tiny"])

    def test_frames_under_a_threshold_are_merged_and_keep_their_weight(self):
        boxes = self.draw("-g", "5", self.write("input", "main 10\nmain;big 80\nmain;a;x 4\nmain;b 3\nrare 3\n"))
        self.assertEqual([(box.name, box.cost, box.start, box.width) for box in boxes], [
            ("main", "97.0% (97)", 0, 0.97), ("big", "80.0% (80)", 0, 0.8), ("… 2 more", "7.0% (7)", 0.8, 0.07),
            ("… 1 more", "3.0% (3)", 0.97, 0.03)])
        self.assertEqual([box.y > boxes[0].y for box in boxes], [False, True, True, False])

    def test_a_large_profile_stays_small_and_whole_unless_all_is_asked_for(self):
        long = "ns::vector<" + "pair<a, b>, " * 100 + "c>::"
        self.write("input", "".join(f"main;{long}a{i % 50};{long}b{i} {1 + i % 7}\n" for i in range(3000)))
        boxes = self.draw("input")
        self.assertTrue(3e6 < len(self.text.encode()) < 5e6, len(self.text))
        leaves = [box for box in boxes if box.y == boxes[-1].y]
        weights = [int(re.search(r"\((\d+)\)", box.cost)[1]) for box in leaves]
        self.assertEqual(sum(weights), sum(1 + i % 7 for i in range(3000)))
        self.assertAlmostEqual(sum(box.width for box in leaves), 1, 6)
        self.assertEqual(sum(int(box.name.split()[1]) if box.name[0] == "…" else 1 for box in leaves), 3000)
        self.assertEqual(len(self.draw("-g", "0", "input")), 3051)

    def test_the_deepest_stack_stays_small(self):
        boxes = self.draw(self.write("input", ";".join(f"f{i}" for i in range(60000)) + " 1\n"))
        self.assertLess(len(self.text.encode()), 5e6)
        self.assertEqual((boxes[0].name, boxes[-1].name, boxes[-1].width), ("f0", "… 1 more", 1))

    def test_a_label_is_short_and_its_tooltip_whole(self):
        name = "<alloc::string::String as core::clone::Clone>::clone"
        [box] = self.draw(self.write("input", f"{name} 1\n"))
        self.assertEqual((box.label, box.name), ("String::clone", name))

    def test_a_comparison_names_both_sides_and_explains_its_colours(self):
        boxes = self.draw("--base", self.write("before", "up 100\ndown 900\nsame 500\n"),
                          self.write("after", "up 900\ndown 100\nsame 510\n"))
        self.assertEqual([line.split(",")[0] for line in self.header[:2]], ["old: before", "new: after"])
        self.assertLessEqual({"grew", "shrank", "within the noise"}, set(self.header))
        red_less_blue = {box.name: int(box.colour[1:3], 16) - int(box.colour[5:], 16) for box in boxes}
        self.assertTrue(red_less_blue["up"] > red_less_blue["same"] == 0 > red_less_blue["down"], red_less_blue)
