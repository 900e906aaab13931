"""Following processes, mappings and call chains through perf.data."""
from tests.support import perf_writer as perf
from tests.support.perf_writer import DEFERRED, IN_KERNEL, IN_USER, KERNEL, Branch, Event, Recording
from tests.support.reader_case import ReaderTest, app

TEXT = 0xFFFFFFFF81000000
MODULE = 0xFFFFFFFFC0000000


def with_module(*events):
    return app(*events).mmap("/absent/net.ko", MODULE, mode=KERNEL, pid=-1)


def in_module(offset):
    return f"[net][{MODULE + offset:#x}]"


class Processes(ReaderTest):
    def weights(self, keys, recording):
        weights = self.self_weights(keys, self.put(recording.file()))
        self.assertEqual(self.self_weights(keys, self.put(recording.pipe())), weights)
        return weights

    def test_a_record_can_be_older_than_one_of_the_round_before(self):
        recording = Recording().mmap("/absent/old", 0x1000, time=10).finished_round()
        recording.sample(0x1010, time=20).sample(0x1010, time=40, period=2).finished_round()
        recording.mmap("/absent/new", 0x1000, time=30).sample(0x1010, time=25, period=4).finished_round()
        self.assertEqual(self.weights("dso", recording), {"old": 5, "new": 2})

    def test_without_rounds_the_whole_file_is_put_in_order(self):
        recording = Recording()
        for step in (7, 2, 9, 0, 4, 8, 1, 6, 3, 5):
            recording.sample(0x1010, time=105 + 10 * step, period=step + 1).comm(f"step {step}", time=100 + 10 * step)
        self.assertEqual(self.weights("comm", recording), {f"step {step}": step + 1 for step in range(10)})

    def test_records_of_one_time_keep_their_order(self):
        recording = Recording().comm("late", time=90).comm("one", time=50).sample(1, time=50).comm("two", time=50)
        self.assertEqual(self.weights("comm", recording.sample(1, time=50, period=2)), {"one": 1, "two": 2})

    def test_a_child_has_a_copy_of_the_mappings_and_a_thread_shares_them(self):
        recording = app().fork(200).fork(100, tid=101).mmap("/absent/later", 0x1000)
        recording.sample(0x1010, pid=200).sample(0x1010, tid=101, period=2)
        self.assertEqual(self.weights("tid,comm,dso", recording), {(200, "app", "app"): 1, (101, "app", "later"): 2})

    def test_exec_drops_the_mappings_and_a_new_name_does_not(self):
        recording = app().comm("renamed").sample(0x1010).comm("other", is_exec=True).sample(0x1010, period=2)
        self.assertEqual(self.weights("comm,dso", recording), {("renamed", "app"): 1, ("other", "[unknown]"): 2})

    def test_samples_after_exit_and_after_the_pid_is_used_again(self):
        recording = app().fork(200).comm("first", 200, is_exec=True).mmap("/absent/first", 0x5000, pid=200)
        recording.exit(200).sample(0x5010, pid=200).fork(200)
        recording.sample(0x5010, pid=200, period=2).sample(0x1010, pid=200, period=4)
        self.assertEqual(self.weights("comm,dso", recording),
                         {("first", "first"): 1, ("app", "[unknown]"): 2, ("app", "app"): 4})

    def test_a_process_outlives_its_first_thread_and_thousands_of_others(self):
        recording = app().fork(100, tid=101).exit(100)
        for pid in range(1000, 4000):
            recording.fork(pid, parent=1).exit(pid)
        self.assertEqual(self.weights("comm,dso", recording.sample(0x1010, tid=101)), {("app", "app"): 1})

    def test_a_mapping_replaces_only_what_it_overlaps(self):
        recording = Recording().mmap("/absent/wide", 0x1000, 0x5000, offset=0x10000).mmap("/absent/inner", 0x2000)
        recording.mmap("/absent/data", 0x4000, data=True).mmap("/absent/edge", 0x5800)
        for address in (0x1FFF, 0x2000, 0x3000, 0x4000, 0x57FF, 0x5800, 0x6800):
            recording.sample(address)
        self.assertEqual(self.weights("dso", recording), {"wide": 3, "inner": 1, "edge": 1, "[unknown]": 2})
        self.assertLessEqual({"wide[0x10fff]", "wide[0x12000]", "wide[0x147ff]"}, set(self.stacks("input")))

    def test_the_same_callers_are_other_code_after_a_new_mapping_or_an_exec(self):
        chain = (0x1010, 0x1021, 0x1031)
        recording = app().sample(*chain).mmap("/absent/new", 0x1000).sample(*chain, period=2)
        recording.comm("app", is_exec=True).mmap("/absent/next", 0x1000).sample(*chain, period=4)
        self.assert_reads_as(recording.file(), {f"{name}[0x30];{name}[0x20];{name}[0x10]": weight
                                                for name, weight in (("app", 1), ("new", 2), ("next", 4))})

    def test_names_of_modules(self):
        recording = with_module().mmap("[kernel.kallsyms]_text", TEXT, offset=TEXT, mode=KERNEL, pid=-1)
        recording.mmap("/absent/snd-hda.ko.xz", MODULE + 0x1000, mode=KERNEL, pid=-1)
        recording.mmap("//anon", 0x5000).mmap("[vdso]", 0x7FFF00006000).mmap("/absent/gone.so (deleted)", 0x7000)
        recording.kernel_symbol("bpf_prog_1_run", MODULE + 0x2000, 64)
        for address in (TEXT, MODULE, MODULE + 0x1000, MODULE + 0x2000):
            recording.sample(address, mode=KERNEL)
        recording.kernel_symbol("bpf_prog_1_run", MODULE + 0x2000, 64, gone=True).sample(MODULE + 0x2000, mode=KERNEL)
        self.assertEqual(self.weights("dso", recording.sample(0x5000).sample(0x7FFF00006000).sample(0x7000)),
                         {"[kernel.kallsyms]": 2, "[net]": 1, "[snd_hda]": 1, "bpf_prog_1_run": 1,
                          "[JIT] tid 100": 1, "[vdso]": 1, "gone.so": 1})

    def test_a_parent_and_its_child_change_their_own_mappings(self):
        recording = app().fork(200).fork(300).mmap("/absent/second", 0x1000, pid=200).mmap("/absent/first", 0x1000)
        for pid in (100, 200, 300):
            recording.sample(0x1010, 0x1021, pid=pid, period=pid)
        self.assert_reads_as(recording.file(), {f"{name}[0x20];{name}[0x10]": pid
                                                for name, pid in (("first", 100), ("second", 200), ("app", 300))})

    def test_off_cpu_sums_do_not_stretch_the_time_of_the_run(self):
        recording = app().sample(0x1010, time=1000).sample(0x1020, time=2000).sample(0x1030, time=0xFFFFFFFF << 32)
        self.assertEqual(self.stacks(self.put(recording.file()), "--time", "60%-100%"), {"app[0x20]": 1})

    def test_a_32_bit_process_has_a_vdso_of_its_own(self):
        for architecture, name in (("x86_64", "[vdso32]"), ("i686", "[vdso]")):
            recording = Recording().mmap("[vdso]", 0xF7F4D000).sample(0xF7F4D500)
            recording.features[perf.ARCHITECTURE] = recording.text(architecture)
            recording.features[perf.BUILD_IDS] = recording.build_id(name, b"\xab" * 20)
            modules = self.ask("info", self.put(recording.file()))["modules"]
            self.assertEqual([(module["dso"], module["build_id"]) for module in modules], [(name, "ab" * 20)])

    def test_the_idle_thread_is_named(self):
        self.assertEqual(self.weights("comm", Recording().sample(TEXT, pid=0, mode=KERNEL)), {"swapper": 1})


class Chains(ReaderTest):
    def test_only_return_addresses_move_to_their_call(self):
        chain = [IN_KERNEL, MODULE + 0x10, MODULE + 0x20, IN_USER, 0x1010, 0x1020]
        recording = with_module().sample(MODULE + 0x10, mode=KERNEL, chain=chain)
        self.assert_reads_as(recording.file(), {f"app[0x1f];app[0x10];{in_module(0x1F)};{in_module(0x10)}": 1})

    def test_the_precise_address_is_the_leaf(self):
        recording = app().sample(0x1008, chain=[IN_USER, 0x1010, 0x1020]).sample(0x1030, chain=[])
        self.assert_reads_as(recording.file(), {"app[0x1f];app[0x8]": 1, "app[0x30]": 1})

    def test_a_user_sample_that_was_delivered_in_the_kernel_has_no_kernel_frames(self):
        recording = with_module().sample(0x1008, chain=[IN_KERNEL, MODULE, MODULE + 8, IN_USER, 0x1010, 0x1020])
        self.assert_reads_as(recording.file(), {"app[0x1f];app[0x8]": 1})

    def test_a_chain_as_long_as_allowed_is_cut(self):
        for max_stack, limit in ((0, 127), (3, 3)):
            recording = app(Event(max_stack=max_stack)).sample(*[0x1010] * limit).sample(*[0x1010] * (limit - 1))
            roots = [(stack.split(";")[0], stack.count("app")) for stack in self.stacks(self.put(recording.file()))]
            self.assertEqual(sorted(roots), [("[truncated]", limit), ("app[0xf]", limit - 1)])

    def test_deferred_chains_complete_the_samples_with_their_cookie(self):
        recording = with_module()
        for period, cookie in ((1, 71), (2, 72), (4, 71), (8, 73)):
            recording.sample(MODULE, mode=KERNEL, period=period, chain=[IN_KERNEL, MODULE, IN_USER, DEFERRED, cookie])
        recording.sample(0x1050, period=16, chain=[IN_USER, DEFERRED, 74]).finished_round().finished_round()
        recording.deferred_chain(72, 0x1030).deferred_chain(71, 0x1010, 0x1020).deferred_chain(74, 0x1050, 0x1060)
        self.assert_reads_as(recording.deferred_chain(71, 0x1010, 0x1020).pipe(), {
            f"app[0x1f];app[0x10];{in_module(0)}": 5, f"app[0x30];{in_module(0)}": 2,
            f"[truncated];{in_module(0)}": 8, "app[0x5f];app[0x50]": 16})

    def test_call_stacks_from_branch_records(self):
        recording = with_module(Event(fields=perf.USUAL | perf.BRANCH_STACK, branch_options=perf.CALL_STACK))
        calls = [Branch(0x1040, 0x1008), Branch(0x1080, 0x1038)]
        recording.sample(0x1010, 0x1999, branches=calls)
        recording.sample(MODULE, mode=KERNEL, chain=[IN_KERNEL, MODULE, IN_USER, 0x1010], branches=calls, period=2)
        self.assert_reads_as(recording.file(), {"app[0x80];app[0x40];app[0x10]": 1,
                                                f"app[0x80];app[0x40];app[0x10];{in_module(0)}": 2})
