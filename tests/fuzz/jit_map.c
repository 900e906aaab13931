#include "binary/jit/jit_map.h"
#include "tests/fuzz/fuzz.h"

static void check_address(struct jit_map *map, uint64_t address)
{
    struct symbol symbol;
    if (jit_map_find(map, address, &symbol))
        g_assert(symbol.linkage_name && symbol.range.start <= address && address < symbol.range.end);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct jit_map *map = jit_map_new();
    jit_map_update(map, bytes, size);
    /* The text's own numbers are the addresses where something happens. */
    g_autofree char *text = g_strndup((const char *)bytes, size);
    for (const char *line = text; line; line = strchr(line, '\n')) {
        char *rest;
        const uint64_t start = g_ascii_strtoull(line + (line[0] == '\n'), &rest, 16);
        const uint64_t end = start + g_ascii_strtoull(rest, NULL, 16);
        check_address(map, start - 1);
        check_address(map, start);
        check_address(map, end - 1);
        check_address(map, end);
        line += line[0] == '\n';
    }
    jit_map_free(map);
    return 0;
}
