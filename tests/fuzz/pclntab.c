/* The input is a Go program's table. Its inline trees, which a program keeps elsewhere, count from its start.
 */
#include "binary/go/pclntab.h"
#include "tests/fuzz/fuzz.h"

static void check_address(const struct pclntab *table, uint64_t address)
{
    struct go_function function;
    if (!pclntab_find_function(table, address, &function))
        return;
    g_assert(strlen(function.name) && function.range.start <= address && address < function.range.end);
    struct cursor tree = table->whole;
    cursor_take(&tree, function.inline_tree);
    pclntab_fits_inline_tree(table, &function, tree);
    struct source_level levels[MAX_INLINE_LEVELS];
    const uint32_t count = pclntab_locate(table, &function, tree, address, levels);
    for (uint32_t i = 0; i < count; i++)
        g_assert(strlen(levels[i].linkage_name) && strlen(levels[i].file) && levels[i].line);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct pclntab table;
    if (!size || !pclntab_init(&table, cursor_over(bytes, size, false)))
        return 0;
    for (uint32_t i = 0; i < table.function_count; i++) {
        struct go_function function;
        pclntab_function_at(&table, i, &function);
        check_address(&table, function.range.start);
        check_address(&table, function.range.start / 2 + function.range.end / 2);
        check_address(&table, function.range.end - 1);
    }
    return 0;
}
