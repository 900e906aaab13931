#include "binary/jit/jit_code.h"

#include "binary/state/private_fields.h"

void binary_add_jit_region(struct binary *binary, uint64_t address, struct address_range mapping)
{
    jit_regions_add(binary->jit_regions, address, mapping);
}

struct jit_dump *binary_jit_dump(struct binary *binary)
{
    return binary_files(binary)->jit->dump;
}

bool binary_refresh_jit(struct binary *binary)
{
    return once_is_done(&binary->files_once) && binary->files.jit && jit_file_refresh(binary->files.jit);
}

bool binary_jit_name_is_ambiguous(struct binary *binary, uint64_t address)
{
    if (binary->source.saved)
        return saved_faults(binary->source.saved, address) & SAVED_AMBIGUOUS_JIT_NAME;
    const struct jit_file *file = binary_files(binary)->jit;
    return file->map && jit_map_is_ambiguous(file->map, address);
}

bool binary_find_jit_symbol(struct binary *binary, uint64_t address, struct symbol *symbol)
{
    if (jit_file_find(binary_files(binary)->jit, address, symbol))
        return true;
    *symbol = (struct symbol){0};
    return jit_regions_find(binary->jit_regions, address, &symbol->range);
}
