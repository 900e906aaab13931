#include "tests/support/binary_fixture.h"

#include "base/text.h"
#include "binary/addr2line.h"
#include "binary/function_name.h"

#include <fcntl.h>
#include <unistd.h>

static void free_binary(void *binary)
{
    binary_free(binary);
}

int binary_fixture_set_up(void **state)
{
    struct binary_fixture *fixture = g_new0(struct binary_fixture, 1);
    fixture->tools = toolchain_new();
    fixture->library = binary_library_new(&fixture->settings);
    fixture->binaries = g_ptr_array_new_with_free_func(free_binary);
    g_setenv("PERF_BUILDID_DIR", toolchain_path(fixture->tools, "cache"), true);
    g_unsetenv("DEBUGINFOD_URLS");
    *state = fixture;
    return 0;
}

int binary_fixture_tear_down(void **state)
{
    struct binary_fixture *fixture = *state;
    g_ptr_array_unref(fixture->binaries);
    binary_library_free(fixture->library);
    toolchain_free(fixture->tools);
    g_free(fixture);
    return 0;
}

void fixture_build_mill(struct binary_fixture *fixture, const char *compiler)
{
    toolchain_run(fixture->tools, "%s $PROGRAMS/binary/mill.c -o program", compiler);
}

struct binary *fixture_open(struct binary_fixture *fixture, const char *name)
{
    GError *error = NULL;
    struct binary *binary = binary_open(fixture->library, toolchain_path(fixture->tools, name), &error);
    if (!binary)
        fail_msg("%s", error->message);
    g_ptr_array_add(fixture->binaries, binary);
    return binary;
}

struct binary *fixture_add(struct binary_fixture *fixture, struct code_source source)
{
    struct binary *binary = binary_new(fixture->library, &source);
    g_ptr_array_add(fixture->binaries, binary);
    return binary;
}

static const char *build_id_of(struct binary_fixture *fixture, const char *file)
{
    return toolchain_run(fixture->tools, "readelf -n %s | awk '/Build ID/ { printf \"%%s\", $3 }'", file);
}

struct code_source fixture_record(struct binary_fixture *fixture, const char *name)
{
    return (struct code_source){.kind = CODE_FILE,
                                .name = text_base_name(name),
                                .path = toolchain_path(fixture->tools, name),
                                .build_id = build_id_from_text(build_id_of(fixture, name))};
}

uint64_t fixture_address(struct binary_fixture *fixture, const char *file, const char *pattern)
{
    return g_ascii_strtoull(toolchain_run(fixture->tools, "nm -n %s | grep -E ' . %s$'", file, pattern), NULL,
                            16);
}

uint64_t fixture_stone(struct binary_fixture *fixture, const char *file)
{
    return fixture_address(fixture, file, "stone[0-9]+");
}

const char *fixture_build_id_path(struct binary_fixture *fixture, const char *root, const char *file)
{
    const char *id = build_id_of(fixture, file);
    assert_true(strlen(id) > 2);
    toolchain_run(fixture->tools, "mkdir -p %s/.build-id/%.2s", root, id);
    return fixture_printf(fixture, "%s/.build-id/%.2s/%s", root, id, id + 2);
}

struct address_range fixture_section(struct binary_fixture *fixture, const char *file, const char *section)
{
    const char *text = toolchain_run(
        fixture->tools, "readelf -SW %s | grep -o ' %s .*' | awk '{ print $4, $5 }'", file, section);
    char *rest;
    const uint64_t offset = g_ascii_strtoull(text, &rest, 16);
    assert_int_not_equal(offset, 0);
    return (struct address_range){offset, offset + g_ascii_strtoull(rest, NULL, 16)};
}

void fixture_overwrite(struct binary_fixture *fixture, const char *file, uint64_t offset, const void *bytes,
                       size_t size)
{
    const int descriptor = open(toolchain_path(fixture->tools, file), O_WRONLY | O_CREAT, 0644);
    assert_int_equal(pwrite(descriptor, bytes, size, (off_t)offset), size);
    close(descriptor);
}

const char *fixture_printf(struct binary_fixture *fixture, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(fixture->tools->kept, text);
    return text;
}

unsigned fixture_line(struct binary_fixture *fixture, const char *source, const char *marker)
{
    return toolchain_marked_line(fixture->tools, fixture_printf(fixture, "binary/%s", source), marker);
}

const char *fixture_locate(struct binary_fixture *fixture, struct binary *binary, uint64_t address)
{
    const struct source_location location = binary_locate(binary, address);
    g_autoptr(GString) text = g_string_new(NULL);
    for (uint32_t i = 0; i < location.count; i++) {
        const struct source_level *level = &location.levels[i];
        const char *linkage_name = level->linkage_name ? level->linkage_name : "?";
        struct function_name name = function_name_parse(linkage_name, false);
        g_string_append_printf(text, "%s%s %s:%u", i ? ";" : "",
                               level->literal_name ? linkage_name : name.brief,
                               level->file ? text_base_name(level->file) : "?", level->line);
        function_name_deinit(&name);
    }
    return fixture_printf(fixture, "%s", text->str);
}

const char *fixture_stone_frames(struct binary_fixture *fixture)
{
    return fixture_printf(fixture, "mill mill.c:%u;grind mill.h:%u;crush mill.h:%u",
                          fixture_line(fixture, "mill.c", "grind_call"),
                          fixture_line(fixture, "mill.h", "crush_call"),
                          fixture_line(fixture, "mill.h", "stone"));
}

const char *symbol_name_at(struct binary *binary, uint64_t address)
{
    struct symbol symbol;
    if (!binary_find_symbol(binary, address, &symbol))
        return "(none)";
    return symbol.linkage_name ? symbol.linkage_name : "(unnamed)";
}
