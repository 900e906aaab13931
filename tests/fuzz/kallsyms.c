#include "binary/kernel/kallsyms.h"
#include "tests/fuzz/fuzz.h"

/* Returns where the function at the address ends, or 0. */
static uint64_t check_address(const struct kallsyms *kallsyms, uint64_t address)
{
    struct symbol symbol;
    if (!kallsyms_find(kallsyms, address, &symbol))
        return 0;
    g_assert(symbol.linkage_name && address_range_holds(symbol.range, address));
    return symbol.range.end;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    FILE *file = fmemopen((void *)bytes, size, "r");
    struct kallsyms *kallsyms = kallsyms_read(file);
    fclose(file);
    const struct address_range *extent = kallsyms_extent(kallsyms, NULL);
    g_assert(!extent || extent->start < extent->end);
    for (uint64_t next = extent ? extent->start : 0; next; next = check_address(kallsyms, next))
        check_address(kallsyms, next - 1);
    check_address(kallsyms, UINT64_MAX);
    uint64_t address;
    g_assert(!kallsyms_landmark(kallsyms, "_text", &address) || address != 0);
    kallsyms_free(kallsyms);
    return 0;
}
