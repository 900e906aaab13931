#include "analysis/keys/categories.h"
#include "analysis/my_code/my_code.h"
#include "analysis/my_code/origins.h"
#include "analysis/summary/findings_text.h"
#include "analysis/tree/my_lines.h"
#include "tests/support/text_stacks.h"
#include "tests/support/unit.h"

#define VECTOR "@/usr/include/c++/12/vector"
#define LIBC "/lib/x86_64-linux-gnu/libc.so.6!"

/* The user's `less` is inlined into the library's `sort`, and the library's `push` into the user's `fill`. */
static const char program[] =
    LIBC "start;main:3;fill:10>push:900" VECTOR ";" LIBC "malloc:5@malloc.c 50\n" LIBC
         "start;main:3;fill:10>push:901" VECTOR " 10\n" LIBC "start;main:4;sort:70" VECTOR
         ">less:20 25\n" LIBC "start;main:4;sort:71" VECTOR " 5\n" LIBC
         "start;main:3;fill:11;kernel!asm_exc_page_fault 4\n" LIBC "start;" LIBC "_dl_fixup 6\n";

UNIT_TEST(others_code_is_charged_to_the_users_and_the_rest_is_gathered)
{
    TEXT_STACKS(stacks, program);
    text_stacks_filter(stacks, "my-code", NULL);
    assert_string_equal(text_stacks_tree(stacks), "main 5/94\n"
                                                  "  fill 64/64\n"
                                                  "  less 25/25 inlined\n"
                                                  "[not my code] 6/6\n");
}

UNIT_TEST(my_paths_replace_the_rule)
{
    TEXT_STACKS(stacks, program);
    text_stacks_filter(stacks, "my-code", NULL);
    text_stacks_filter(stacks, "my-paths", "/usr/include");
    assert_string_equal(text_stacks_tree(stacks), "push 60/60 inlined\nsort 30/30\n[not my code] 10/10\n");
}

UNIT_TEST(the_last_folder_or_module_moved_across_the_line_wins)
{
    TEXT_STACKS(stacks, "main:1@/p/m.c;parse:2@/p/json/j.c;" LIBC "strtod:3@strtod.c 7\n");
    text_stacks_filter(stacks, "my-code", NULL);
    text_stacks_filter(stacks, "not-mine", "/p/js");
    assert_string_equal(text_stacks_tree(stacks), "main 0/7\n  parse 7/7\n");
    text_stacks_filter(stacks, "not-mine", "json");
    assert_string_equal(text_stacks_tree(stacks), "main 7/7\n");
    text_stacks_filter(stacks, "mine", "libc.so.6");
    assert_string_equal(text_stacks_tree(stacks), "main 0/7\n  strtod 7/7\n");
    text_stacks_filter(stacks, "mine", "/p/json/");
    assert_string_equal(text_stacks_tree(stacks), "main 0/7\n  parse 0/7\n    strtod 7/7\n");
}

UNIT_TEST(a_line_from_a_macro_does_not_take_a_function_from_the_user)
{
    TEXT_STACKS(stacks,
                "main:1;work:2 1\nmain:1;work:9@/rustc/0a/library/core/src/macros.rs 5\nmain:1;work 3\n");
    text_stacks_filter(stacks, "my-code", NULL);
    assert_string_equal(text_stacks_tree(stacks), "main 0/9\n  work 9/9\n");
}

UNIT_TEST(without_source_it_is_the_executable)
{
    TEXT_STACKS(stacks, "/usr/bin/redis!_start;/usr/bin/redis!serve;/usr/bin/redis!je_malloc 3\n"
                        "/usr/bin/redis!serve;/opt/libplugin.so!hook;" LIBC "write 2\n");
    text_stacks_filter(stacks, "my-code", NULL);
    assert_string_equal(text_stacks_tree(stacks), "serve 5/5\n");
    assert_non_null(strstr(my_code_describe(stacks->selection->my_code), "taken to be redis"));
    assert_non_null(strstr(my_code_describe(stacks->selection->my_code), "build with -g"));
}

UNIT_TEST(under_a_jit_the_runtime_is_not_the_users)
{
    TEXT_STACKS(stacks, "/opt/jdk/bin/java!run:1@/build/"
                        "j.c;[JIT]!Interpreter;[JIT]!com.acme.Shop.sell;[JIT]!java.util.HashMap.get 4\n");
    text_stacks_filter(stacks, "my-code", NULL);
    assert_string_equal(text_stacks_tree(stacks), "com.acme.Shop.sell 4/4\n");
}

UNIT_TEST(a_runtimes_stubs_and_modules_are_not_the_users_but_a_class_may_be_called_interpreter)
{
    TEXT_STACKS(stacks, "/opt/jdk/bin/java!run:1@/build/j.c;[JIT]!Interpreter.eval 4\n");
    text_stacks_filter(stacks, "my-code", NULL);
    assert_string_equal(text_stacks_tree(stacks), "Interpreter.eval 4/4\n");
    assert_true(name_is_of_runtime("new_multi_array Runtime1 stub"));
    assert_true(name_is_of_runtime("JS:*formatRaw node:internal/util/inspect:871:19"));
}

UNIT_TEST(a_go_module_may_be_named_like_a_standard_package)
{
    TEXT_STACKS(stacks, "main.main:2@/work/a/main.go;archive/store.Scan:3@/work/a/store/s.go;"
                        "archive/tar.Next:4@/opt/sdk/src/archive/tar/reader.go 4\n");
    text_stacks_filter(stacks, "my-code", NULL);
    assert_non_null(strstr(text_stacks_tree(stacks), "archive/store.Scan 4/4\n"));
}

UNIT_TEST(common_names_have_a_category_only_where_they_belong)
{
    assert_int_equal(category_of_function("page_fault", "[kernel.kallsyms]"), CATEGORY_PAGE_FAULTS);
    assert_int_equal(category_of_function("page_fault", "emulator"), CATEGORY_COMPUTE);
    assert_int_equal(category_of_function("load_library", "ld-musl-x86_64.so.1"), CATEGORY_LOADING);
    assert_int_equal(category_of_function("load_library", "player"), CATEGORY_COMPUTE);
    assert_int_equal(category_of_function("je_malloc", "redis"), CATEGORY_ALLOCATION);
    assert_int_equal(category_of_function("je_parse", "redis"), CATEGORY_COMPUTE);
    assert_int_equal(category_of_function("free", "pool.js"), CATEGORY_COMPUTE);
}

UNIT_TEST(go_is_told_by_its_packages_wherever_it_is_installed)
{
    TEXT_STACKS(stacks, "runtime.main:1@/home/me/go/src/runtime/proc.go;main.main:2@shop/main.go;"
                        "go.acme.dev/shop/db.Get:3@go.acme.dev/shop/db/db.go;sort.Slice:4@sort/"
                        "slice.go;cmpbody:5@internal/bytealg/compare_amd64.s 4\n");
    text_stacks_filter(stacks, "my-code", NULL);
    assert_string_equal(text_stacks_tree(stacks), "main.main 0/4\n  go.acme.dev/shop/db.Get 4/4\n");
}

UNIT_TEST(paths_tell_where_code_came_from)
{
    static const char *const libraries[] = {
        "/usr/bin/../lib/gcc/x86_64-linux-gnu/12/../../../../include/c++/12/map",
        "/opt/gcc/include/c++/14/map",
        "/rustc/59807616e/library/alloc/src/vec/mod.rs",
        "library/core/src/ptr/mod.rs",
        "/home/a/.cargo/registry/src/index-1/serde-1.0/src/de.rs",
        "/usr/local/cargo/registry/src/x/a.rs",
        "/home/a/go/pkg/mod/github.com/x/y@v1.2.3/y.go",
        "github.com/x/y@v1.2.3/y.go",
        "/home/a/.conan2/p/fmt/include/f.h",
        "../build/vcpkg_installed/x64-linux/include/z.h",
        "node_modules/lodash/index.js",
        "file:///app/node_modules/a/b.mjs",
        "node:internal/timers",
        "/opt/venv/lib/python3.12/site-packages/a.py",
        "../sysdeps/x86_64/memcpy.S"};
    static const char *const users[] = {"main.c",
                                        "./src/main.rs",
                                        "../src/a.cpp",
                                        "/usr/src/app/main.go",
                                        "/proc/self/cwd/a.cc",
                                        "/home/a/library/books.c",
                                        "/home/a/project/include/a.h",
                                        "lib/parse.js",
                                        "/home/a@v2/x.c"};
    for (size_t i = 0; i < G_N_ELEMENTS(libraries); i++)
        if (file_origin(libraries[i]) != FILE_OF_LIBRARY)
            fail_msg("%s is taken for the user's", libraries[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(users); i++)
        if (file_origin(users[i]) != FILE_OF_USER)
            fail_msg("%s is not taken for the user's", users[i]);
}

UNIT_TEST(a_line_is_charged_for_the_libraries_that_it_calls)
{
    TEXT_STACKS(stacks, program);
    stacks->query.shape.view = VIEW_LINES;
    text_stacks_walk(stacks);
    const struct row *first = text_stacks_row(stacks, 0);
    assert_string_equal(first->place, "t.c:10");
    assert_int_equal(first->cost.self->weight, 60);
    assert_string_equal(first->line->callee, "push");
    assert_int_equal(first->line->category, CATEGORY_ALLOCATION);
    assert_int_equal((int)first->line->category_percent, 83);
    assert_int_equal(text_stacks_find(stacks, "fill;push;malloc")->cost.self->weight, 50);
    for (uint32_t i = 0; i < stacks->rows->len; i++) {
        const struct row *row = text_stacks_row(stacks, i);
        if (row->line && row->line->source.line == 11) {
            assert_null(row->line->callee); /* a page fault is no call */
            assert_int_equal(row->line->category, CATEGORY_PAGE_FAULTS);
            return;
        }
    }
    fail_msg("line 11 has no row");
}

UNIT_TEST(a_library_row_knows_the_users_nearest_line)
{
    TEXT_STACKS(stacks, "main:1;a:7>push:900" VECTOR ";" LIBC "malloc 3\nmain:2;" LIBC "malloc 1\n");
    stacks->query.shape.view = VIEW_BOTTOM_UP;
    stacks->query.scope.inline_frames = true;
    text_stacks_walk(stacks);
    struct nearest_line nearest;
    assert_true(tree_find_nearest_line(stacks->tree, stacks->tree->root.children, &nearest));
    assert_string_equal(
        frame_symbols_describe_line(&stacks->symbols, stacks->symbols.sites[nearest.site.index].line),
        "t.c:7");
    assert_int_equal((int)nearest.percent, 75);
}

UNIT_TEST(each_sample_is_in_the_category_that_ranks_highest)
{
    TEXT_STACKS(stacks, "main;realloc;__memcpy_avx_unaligned 1\n"
                        "main;malloc;" LIBC "mmap;kernel!do_syscall_64 2\n"
                        "main;memset;kernel!asm_exc_page_fault 4\n"
                        "main;" LIBC "__GI___libc_write;kernel!do_syscall_64;kernel!memcpy 8\n"
                        "main;___pthread_mutex_lock;kernel!do_syscall_64 16\n"
                        "main;runtime.mallocgc;runtime.gcAssistAlloc1 32\n"
                        "main;write;freedom 64\n"
                        "main:1>strlen:2 128\n");
    stacks->query.shape.view = VIEW_HOTSPOTS;
    folds_reset(&stacks->folds, FOLD_CLOSED);
    assert_true(sort_keys_parse("category", &stacks->query.scope.sort, NULL));
    assert_string_equal(text_stacks_tree(stacks),
                        "copying 128/128\ncompute 64/64\ngarbage-collection 32/32\nlocking 16/16\n"
                        "system-calls 8/8\npage-faults 4/4\nallocation 3/3\n");
    text_stacks_filter(stacks, "category", "allocation,locking");
    text_stacks_filter(stacks, "my-code", NULL);
    assert_string_equal(text_stacks_tree(stacks), "locking 16/16\nallocation 3/3\n");
    assert_null(filter_parse("category", "malloc", NULL));
}

static char *summarize(struct text_stacks *stacks, const struct summary_layout *layout, guint *line_count)
{
    stacks->query = findings_query(&stacks->query, &stacks->builder.summary);
    text_stacks_walk(stacks);
    struct findings *findings = findings_new(stacks->selection, &stacks->query, NULL);
    g_autoptr(GArray) lines = findings_to_text(findings, layout);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < lines->len; i++) {
        assert_in_range(strlen(g_array_index(lines, struct summary_line, i).text), 0, layout->width);
        g_string_append_printf(text, "%s\n", g_array_index(lines, struct summary_line, i).text);
    }
    *line_count = lines->len;
    findings_release(findings);
    return g_string_free(text, FALSE);
}

UNIT_TEST(the_summary_names_lines_with_their_callers)
{
    TEXT_STACKS(stacks, program);
    guint count;
    g_autofree char *text =
        summarize(stacks, &(struct summary_layout){100, .source_lines = {"v.push(x);"}}, &count);
    assert_non_null(
        strstr(text, "By category: allocation 50.0%, compute 40.0%, loading 6.0%, page-faults 4.0%.\n"));
    assert_non_null(strstr(text, "1.  60.0% t.c:10 in fill\n"
                                 "          v.push(x);\n"
                                 "          spent in push 100%, allocation 83%\n"
                                 "          called from main\n"
                                 "2.  25.0% t.c:20 in less\n"));
    assert_non_null(strstr(text, "6.0% has none of it"));
    assert_null(strstr(text, "flat"));
}

UNIT_TEST(a_flat_profile_is_called_flat_and_notes_are_cut_to_fit)
{
    g_autoptr(GString) even = g_string_new(NULL);
    const char *notes[41] = {NULL};
    for (int i = 0; i < 40; i++) {
        g_string_append_printf(even, "main:1;work:%d 1\n", i + 2);
        notes[i] = "something is missing";
    }
    TEXT_STACKS(stacks, even->str);
    guint count;
    g_autofree char *text = summarize(stacks, &(struct summary_layout){200, 40, .notes = notes}, &count);
    assert_non_null(
        strstr(text, "The profile is flat: no line of yours has more than 2.5%, and it takes 20 to"));
    assert_int_equal(count, 40);
    assert_non_null(strstr(text, "`callgrove info`"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(others_code_is_charged_to_the_users_and_the_rest_is_gathered),
        cmocka_unit_test(my_paths_replace_the_rule),
        cmocka_unit_test(the_last_folder_or_module_moved_across_the_line_wins),
        cmocka_unit_test(a_line_from_a_macro_does_not_take_a_function_from_the_user),
        cmocka_unit_test(without_source_it_is_the_executable),
        cmocka_unit_test(under_a_jit_the_runtime_is_not_the_users),
        cmocka_unit_test(
            a_runtimes_stubs_and_modules_are_not_the_users_but_a_class_may_be_called_interpreter),
        cmocka_unit_test(a_go_module_may_be_named_like_a_standard_package),
        cmocka_unit_test(common_names_have_a_category_only_where_they_belong),
        cmocka_unit_test(go_is_told_by_its_packages_wherever_it_is_installed),
        cmocka_unit_test(paths_tell_where_code_came_from),
        cmocka_unit_test(a_line_is_charged_for_the_libraries_that_it_calls),
        cmocka_unit_test(a_library_row_knows_the_users_nearest_line),
        cmocka_unit_test(each_sample_is_in_the_category_that_ranks_highest),
        cmocka_unit_test(the_summary_names_lines_with_their_callers),
        cmocka_unit_test(a_flat_profile_is_called_flat_and_notes_are_cut_to_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
