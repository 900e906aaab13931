/* A cmocka fixture for the binary layer: programs built in a temporary folder, opened as a recording or a
 * user would name them. It has an empty build-id cache, "cache", and no debuginfod. Addresses come from
 * binutils, so that they do not depend on the code under test. Everything handed out lives as long as the
 * fixture. */
#pragma once

#include "binary/binary.h"
#include "tests/support/toolchain.h"
#include "tests/support/unit.h"

#include <string.h>

struct binary_fixture {
    struct toolchain *tools;
    struct binary_settings settings; /* may be changed between binaries */
    struct binary_library *library;
    GPtrArray *binaries;
};

int binary_fixture_set_up(void **state);
int binary_fixture_tear_down(void **state);

#define BINARY_TEST(name)                                                                                    \
    static void name##_body(struct binary_fixture *fixture);                                                 \
    static void name(void **state)                                                                           \
    {                                                                                                        \
        name##_body(*state);                                                                                 \
    }                                                                                                        \
    static void name##_body(struct binary_fixture *fixture)

#define binary_test(name)                                                                                    \
    cmocka_unit_test_setup_teardown(name, binary_fixture_set_up, binary_fixture_tear_down)

/* Builds tests/programs/binary/mill.c as "program". `compiler` includes flags and further sources. */
void fixture_build_mill(struct binary_fixture *fixture, const char *compiler);

struct binary *fixture_open(struct binary_fixture *fixture, const char *name);
struct binary *fixture_add(struct binary_fixture *fixture, struct code_source source);
/* What a recording made now would say about the file. */
struct code_source fixture_record(struct binary_fixture *fixture, const char *name);

/* Of the first symbol whose whole name matches an extended regular expression. */
uint64_t fixture_address(struct binary_fixture *fixture, const char *file, const char *pattern);
/* Of the label in the innermost inlined function. */
uint64_t fixture_stone(struct binary_fixture *fixture, const char *file);
/* "ROOT/.build-id/xx/yyyy" for a file's build id, after making the folder that it is in. */
const char *fixture_build_id_path(struct binary_fixture *fixture, const char *root, const char *file);
/* Where a section is in its file. */
struct address_range fixture_section(struct binary_fixture *fixture, const char *file, const char *section);
void fixture_overwrite(struct binary_fixture *fixture, const char *file, uint64_t offset, const void *bytes,
                       size_t size);

const char *fixture_printf(struct binary_fixture *fixture, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Of a marker in a file of tests/programs/binary. */
unsigned fixture_line(struct binary_fixture *fixture, const char *source, const char *marker);

/* "outer a.c:1;inner b.h:2" with brief names, or "". */
const char *fixture_locate(struct binary_fixture *fixture, struct binary *binary, uint64_t address);
/* What that is for the stone in mill.c. */
const char *fixture_stone_frames(struct binary_fixture *fixture);

/* The linkage name; "(unnamed)" for an unwind entry, "(none)" without even that. */
const char *symbol_name_at(struct binary *binary, uint64_t address);

#define assert_contains(text, part)                                                                          \
    do {                                                                                                     \
        const char *whole = (text);                                                                          \
        if (!whole || !strstr(whole, part))                                                                  \
            fail_msg("\"%s\" lacks \"%s\"", whole ? whole : "(null)", part);                                 \
    } while (0)
