"""Files of other tools, and text that only starts like a profile."""
import gzip
import marshal

from tests.support.perf_writer import zstd
from tests.support.reader_case import ReaderTest

HEAPTRACK = b"v 10400 3\nX ls\nI 1000 5e26b9\ns b /usr/bin/ls\n"
FOREIGN = (
    (b"# callgrind format\nversion: 1\nevents: Ir\nfn=(1) main\n+1 3\n* 6\n", "callgrind"),
    (b"version: 1\ncreator: xdebug 3\npart: 1\nevents: Time\n", "callgrind"),
    (b"\xef\xbb\xbf\r\nevents: Ir\r\nfl=a.c\r\nfn=main\r\n16 20\r\n", "callgrind"),
    (b"desc: I1 cache: 32768 B\ncmd: ls\nevents: Ir Dr\nfn=main\n1 2 3\n", "cachegrind"),
    (b"desc: (none)\ncmd: ls\ntime_unit: i\n", "massif"),
    (b"goroutine 1 [running]:\nmain.main()\n\t/app/main.go:3 +0x70\n", "goroutine dump"),
    (b"panic: no\n\ngoroutine 1 [running]:\nmain.main()\n", "goroutine dump"),
    (b"go 1.19 trace\0\0\0", "go tool trace"),
    (b"FLR\0\0\2\0\1", "JFR"),
    (HEAPTRACK, "heaptrack_print"), (gzip.compress(HEAPTRACK), "heaptrack_print"), (zstd(HEAPTRACK), "heaptrack_print"),
    (b"Attaching 1 probe...\n\n\n@[\n    cook+12\n    main+4\n]: 7\n", "bpftrace"),
    (b"@reads[bash]: 12\n@reads[sshd]: 40\n", "bpftrace"),
    (marshal.dumps({("w.py", 2, "fib"): (1, 1, 0.5, 0.5, {})}), "cProfile"),
    (b"   9 function calls\n\n   ncalls  tottime  percall  cumtime\n", "cProfile"),
    (b'{"traceEvents":[{"pid":1,"ph":"X"}]}', "Chrome trace"), (b'[{"name":"f","ph":"B","ts":1}', "Chrome trace"),
    (b'{"head":{"callFrame":{},"selfSize":0}}', "heap profile"),
    (b"v8-version,11,3,244,8,-node.38,0\n", "--cpu-prof"),
    (b'<?xml version="1.0"?><svg/>', "picture"),
    (b"# To display the header\n#\n# Total Lost Samples: 0\n", "perf report"),
)


class Foreign(ReaderTest):
    def test_known_formats_are_named(self):
        for content, name in FOREIGN:
            with self.subTest(content=content[:20]):
                self.assert_refused(content, name)

    def test_stacks_may_start_as_those_formats_do(self):
        for root in ("goroutine 7", "v 2", "@main", "{main}", "[unknown]", "Attach", "events: x", "go 1.2"):
            self.assert_reads_as(f"{root};run 3\n", {f"{root};run": 3})

    def test_a_table_of_numbers_is_no_profile(self):
        self.assert_refused("+1 3\n* 6\n16 20 1\n" * 40, "not a profile")

    def test_text_that_is_mostly_nonsense(self):
        prose = "and so the story goes on and on.\n"
        self.assert_refused("Chapter 1\nPage 2\n" + prose * 6, "not a profile", "6 of 8 lines", "line 3")
        self.assert_refused("app 1 1.000000: cycles:\n" + prose * 6, "perf script text", "6 of 7 lines")

    def test_much_nonsense_is_not_read_to_its_end(self):
        self.assert_refused("a 1\nb 2\n" + "x\n" * 300000, "100001 of 100003 lines")

    def test_half_nonsense_gets_a_note(self):
        self.assertEqual(self.stacks(self.put("a 1\n" * 9 + "junk\n" * 9)), {"a": 9})
        self.assertEqual(list(self.faults("input")), ["unreadable-lines"])
