/* The back ends other than libdw, and children that misbehave. */
#include "binary/addr2line/back_end.h"
#include "binary/build_checks.h"
#include "tests/support/binary_fixture.h"

#include <errno.h>
#include <pthread.h>
#include <sys/wait.h>

enum { PATIENT_MS = 60000, IMPATIENT_MS = 20 };

static const char *write_child(struct binary_fixture *fixture, const char *commands)
{
    const char *path = toolchain_write(
        fixture->tools, "child", fixture_printf(fixture, "#!/bin/sh\necho >> \"$0.runs\"\n%s\n", commands));
    toolchain_run(fixture->tools, "chmod +x child; : > child.runs");
    return path;
}

static size_t count_runs(struct binary_fixture *fixture)
{
    return strlen(toolchain_run(fixture->tools, "cat child.runs"));
}

static void assert_no_child_is_left(void)
{
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
    assert_int_equal(errno, ECHILD);
}

static enum locate_result ask_child_once(struct binary_fixture *fixture, const char *commands,
                                         int patience_ms)
{
    struct name_pool names;
    name_pool_init(&names);
    struct back_end *child =
        child_back_end_new(write_child(fixture, commands), "program", &names, patience_ms);
    g_autofree struct level_list *list = g_new0(struct level_list, 1);
    const enum locate_result result = child->locate(child, 0x10, list);
    assert_int_equal(list->count, 0);
    assert_contains(child->problem, patience_ms == IMPATIENT_MS
                                        ? "child took too long over program"
                                        : "child gave no usable answer about program");
    assert_no_child_is_left();
    child->free(child);
    name_pool_deinit(&names);
    return result;
}

BINARY_TEST(all_back_ends_agree)
{
    static const char *const back_ends[] = {"libdw", "libbfd", "addr2line", "llvm-addr2line"};
    fixture_build_mill(fixture, "gcc -O2 -gdwarf-4");
    const uint64_t stone = fixture_stone(fixture, "program");
    for (size_t i = 0; i < G_N_ELEMENTS(back_ends); i++) {
        fixture->settings.addr2line = back_ends[i];
        struct binary *binary = fixture_open(fixture, "program");
        assert_string_equal(fixture_locate(fixture, binary, 1), "");
        assert_string_equal(fixture_locate(fixture, binary, fixture_address(fixture, "program", "_start")),
                            "");
        assert_string_equal(fixture_locate(fixture, binary, stone), fixture_stone_frames(fixture));
    }
}

BINARY_TEST(the_sentinel_is_recognized_in_32_bits)
{
    fixture_build_mill(fixture, "gcc -m32 -O2 -gdwarf-4 -nostdlib -Wl,-e,main");
    fixture->settings.addr2line = "addr2line";
    assert_string_equal(
        fixture_locate(fixture, fixture_open(fixture, "program"), fixture_stone(fixture, "program")),
        fixture_stone_frames(fixture));
}

BINARY_TEST(pe_files_go_through_libbfd)
{
    toolchain_run(fixture->tools,
                  "x86_64-w64-mingw32-gcc -O2 -gdwarf-4 $PROGRAMS/binary/mill.c -o labelled.exe;"
                  "x86_64-w64-mingw32-objcopy -w -N 'stone*' labelled.exe program.exe");
    const uint64_t stone = fixture_stone(fixture, "labelled.exe");
    struct binary *binary = fixture_open(fixture, "program.exe");
    assert_string_equal(symbol_name_at(binary, stone), "mill");
    assert_string_equal(fixture_locate(fixture, binary, stone), fixture_stone_frames(fixture));
    assert_int_equal(binary_get_status(binary).state, BINARY_USABLE);
}

BINARY_TEST(one_child_answers_every_question)
{
    fixture_build_mill(fixture, "gcc -O2 -g");
    fixture->settings.addr2line = write_child(fixture, "exec addr2line \"$@\"");
    struct binary *binary = fixture_open(fixture, "program");
    const uint64_t start = fixture_address(fixture, "program", "mill");
    for (uint64_t address = start; address < start + 20; address++)
        assert_contains(fixture_locate(fixture, binary, address), "mill mill.c:");
    assert_int_equal(count_runs(fixture), 1);
}

static void *locate_address_one(void *binary)
{
    binary_locate(binary, 1);
    return NULL;
}

BINARY_TEST(a_child_that_died_with_its_thread_is_replaced)
{
    fixture_build_mill(fixture, "gcc -O2 -g");
    fixture->settings.addr2line = "llvm-addr2line";
    struct binary *binary = fixture_open(fixture, "program");
    pthread_t thread;
    pthread_create(&thread, NULL, locate_address_one, binary);
    pthread_join(thread, NULL);
    assert_string_equal(fixture_locate(fixture, binary, fixture_stone(fixture, "program")),
                        fixture_stone_frames(fixture));
}

BINARY_TEST(the_child_that_waited_longest_makes_room)
{
    fixture_build_mill(fixture, "gcc -O2 -g");
    fixture->settings.addr2line = write_child(fixture, "exec addr2line \"$@\"");
    const uint64_t start = fixture_address(fixture, "program", "mill");
    struct binary *busy = fixture_open(fixture, "program"), *idle = fixture_open(fixture, "program");
    binary_locate(busy, start);
    binary_locate(idle, start);
    for (uint64_t i = 1; i < MAX_LIVE_CHILDREN; i++) {
        binary_locate(busy, start + i);
        binary_locate(fixture_open(fixture, "program"), start);
    }
    binary_locate(busy, start + MAX_LIVE_CHILDREN);
    assert_int_equal(count_runs(fixture), MAX_LIVE_CHILDREN + 1);
    assert_string_equal(fixture_locate(fixture, idle, fixture_stone(fixture, "program")),
                        fixture_stone_frames(fixture));
    assert_int_equal(count_runs(fixture), MAX_LIVE_CHILDREN + 2);
    assert_null(binary_get_status(idle).problem);
}

BINARY_TEST(a_build_check_finds_that_the_program_cannot_start)
{
    fixture_build_mill(fixture, "gcc -O2 -g");
    fixture->settings.addr2line = "/absent/addr2line";
    struct binary *binary = fixture_open(fixture, "program");
    binary_check_build(binary, fixture_stone(fixture, "program"), CODE_FAULT_NO_DEBUG_INFO);
    assert_contains(binary_get_status(binary).problem, "/absent/addr2line cannot be started to read /");
}

BINARY_TEST(a_child_that_hangs_is_timed_out_and_reaped)
{
    assert_int_equal(ask_child_once(fixture, "cat > /dev/null", IMPATIENT_MS), LOCATE_FAILED);
}

BINARY_TEST(a_child_that_dies_or_talks_rubbish_is_reaped)
{
    static const char *const children[] = {
        "exit 3",
        "read question; echo $question; echo name; echo file.c:1",
        "exec yes",
        "exec cat /dev/zero",
        "read question; echo $question; exec yes file.c:1",
        "read question; echo $question; echo name; echo no position; cat",
        "echo 0x11; echo name; echo file.c:1; echo 0xffffffff; echo '?''?'; echo '?''?:0'; cat",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(children); i++)
        assert_int_equal(ask_child_once(fixture, children[i], PATIENT_MS), LOCATE_FAILED);
}

BINARY_TEST(a_back_end_that_never_answers_is_dropped)
{
    fixture_build_mill(fixture, "gcc -O2 -g");
    fixture->settings.addr2line = write_child(fixture, "exit 1");
    struct binary *binary = fixture_open(fixture, "program");
    for (uint64_t address = 0; address < 200; address++)
        assert_int_equal(binary_locate(binary, address).count, 0);
    assert_int_equal(count_runs(fixture), 123);
    assert_string_equal(symbol_name_at(binary, fixture_stone(fixture, "program")), "mill");
}

BINARY_TEST(modules_without_a_file_are_not_handed_over)
{
    fixture->settings.addr2line = write_child(fixture, "exit 1");
    fixture->settings.kallsyms = toolchain_write(fixture->tools, "kallsyms", "1000 T start\n");
    const char *map = toolchain_write(fixture->tools, "perf-1.map", "1000 10 compiled\n");
    const struct code_source sources[] = {
        {.kind = CODE_JIT, .name = "[JIT] tid 1", .path = map},
        {.kind = CODE_KERNEL, .name = "[kernel.kallsyms]", .path = "[kernel.kallsyms]"},
        {.kind = CODE_VDSO, .name = "[vdso]", .path = "[vdso]"},
        {.kind = CODE_NONE, .name = "[unknown]"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        assert_int_equal(binary_locate(fixture_add(fixture, sources[i]), 0x1000).count, 0);
    assert_int_equal(count_runs(fixture), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        binary_test(all_back_ends_agree),
        binary_test(the_sentinel_is_recognized_in_32_bits),
        binary_test(pe_files_go_through_libbfd),
        binary_test(one_child_answers_every_question),
        binary_test(a_child_that_died_with_its_thread_is_replaced),
        binary_test(the_child_that_waited_longest_makes_room),
        binary_test(a_build_check_finds_that_the_program_cannot_start),
        binary_test(a_child_that_hangs_is_timed_out_and_reaped),
        binary_test(a_child_that_dies_or_talks_rubbish_is_reaped),
        binary_test(a_back_end_that_never_answers_is_dropped),
        binary_test(modules_without_a_file_are_not_handed_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
