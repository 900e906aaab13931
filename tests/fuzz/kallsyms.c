#include "binary/kernel/kallsyms.h"
#include "tests/fuzz/fuzz.h"

static void check_address(const struct symbol_table *table, uint64_t address)
{
    const struct symbol_entry *entry = symbol_table_find(table, address);
    g_assert(!entry || (entry->name && entry->range.start <= address && address < entry->range.end));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct kallsyms *kallsyms = kallsyms_parse(bytes, size);
    const struct symbol_table *table = &kallsyms->functions;
    for (uint32_t i = 0; i < table->count; i++) {
        check_address(table, table->entries[i].range.start - 1);
        check_address(table, table->entries[i].range.start);
        check_address(table, table->entries[i].range.end);
    }
    const struct address_range *extent = kallsyms_extent(kallsyms, NULL);
    g_assert(!extent || extent->start < extent->end);
    uint64_t address;
    g_assert(!kallsyms_landmark(kallsyms, "_text", &address) || address != 0);
    kallsyms_free(kallsyms);
    return 0;
}
