#include "tests/support/specimen.h"

#include "tests/support/unit.h"

#include <string.h>

struct specimen *specimen_new(const char *command)
{
    struct specimen *specimen = g_new0(struct specimen, 1);
    specimen->toolchain = toolchain_new();
    specimen->symbols = toolchain_run(specimen->toolchain, "%s && echo && nm -P program", command);
    specimen->library = binary_library_new(&specimen->settings);
    specimen->binary = binary_open(specimen->library, toolchain_path(specimen->toolchain, "program"), NULL);
    assert_non_null(specimen->binary);
    return specimen;
}

void specimen_free(struct specimen *specimen)
{
    binary_free(specimen->binary);
    binary_library_free(specimen->library);
    toolchain_free(specimen->toolchain);
    arena_deinit(&specimen->arena);
    g_free(specimen);
}

struct address_range specimen_find(const struct specimen *specimen, const char *symbol)
{
    g_autofree char *start = g_strdup_printf("\n%s ", symbol);
    const char *line = strstr(specimen->symbols, start);
    if (!line) {
        fail_msg("no symbol %s", symbol);
        return (struct address_range){0};
    }
    char *end = NULL;
    const uint64_t address = g_ascii_strtoull(line + strlen(start) + strlen("T "), &end, 16);
    const bool has_size = end[0] == ' ' && g_ascii_isxdigit(end[1]);
    return (struct address_range){address, address + (has_size ? g_ascii_strtoull(end, NULL, 16) : 0)};
}

GArray *specimen_disassemble(struct specimen *specimen, const char *function, enum assembly_syntax syntax)
{
    GArray *instructions = g_array_new(FALSE, FALSE, sizeof(struct instruction));
    assert_true(binary_disassemble(specimen->binary, specimen_find(specimen, function), syntax,
                                   &specimen->arena, instructions, NULL));
    return instructions;
}

void specimen_require_x86_64(void)
{
#ifndef __x86_64__
    skip();
#endif
}
