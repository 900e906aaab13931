/* The function that the call before a return address enters. */
#include "binary/calls.h"
#include "binary/calls/destination.h"
#include "binary/state/private_fields.h"

/* Code is read once, so its pages are given back whenever this much has been passed. */
enum { RELEASED_STRETCH = 1 << 20 };

struct site_walk {
    struct binary *binary;
    struct address_range function;
    struct branch_walk walk;
    struct branch branch; /* the last that the walk found */
    const uint8_t *unreleased;
};

static void release_code(struct site_walk *sites)
{
    const struct elf_file *file = binary_files(sites->binary)->elf;
    if (sites->unreleased && sites->walk.code > sites->unreleased && file->mapping.bytes)
        mapped_file_release(&file->mapping, (size_t)(sites->unreleased - file->bytes),
                            (size_t)(sites->walk.code - sites->unreleased));
    sites->unreleased = NULL;
}

static bool enter_function(struct site_walk *sites, uint64_t address)
{
    struct symbol symbol;
    if (!binary_find_symbol(sites->binary, address, &symbol))
        return false;
    if (sites->unreleased && sites->walk.code - sites->unreleased > RELEASED_STRETCH)
        release_code(sites);
    sites->function = symbol.range;
    sites->branch = (struct branch){0};
    branch_walk_init(&sites->walk, sites->binary, symbol.range);
    if (!sites->unreleased || !sites->walk.code)
        sites->unreleased = sites->walk.code;
    return true;
}

static uint64_t find_callee(struct site_walk *sites, uint64_t address)
{
    if (!address_range_holds(sites->function, address) && !enter_function(sites, address))
        return 0;
    while (sites->branch.last_byte < address)
        if (!branch_walk_next(&sites->walk, &sites->branch))
            return 0;
    if (sites->branch.last_byte != address || !sites->branch.is_call)
        return 0;
    const struct destination destination = branch_destination(sites->binary, &sites->branch);
    return destination.address == destination.function.range.start ? destination.address : 0;
}

void binary_find_callees(struct binary *binary, struct call_site *sites, size_t count)
{
    struct site_walk walk = {.binary = binary};
    for (size_t i = 0; i < count; i++)
        sites[i].callee = find_callee(&walk, sites[i].address);
    release_code(&walk);
}

bool binary_place_of_address(struct binary *binary, uint64_t address, uint64_t *place)
{
    const struct elf_file *file = binary_files(binary)->elf;
    for (size_t i = 0; file && i < file->segment_count; i++) {
        *place = address - file->segments[i].address + file->segments[i].offset;
        if (address - file->segments[i].address < file->segments[i].size)
            return binary_address_of_place(binary, *place) == address;
    }
    return false;
}

bool binary_is_same_function(struct binary *binary, uint64_t left, uint64_t right)
{
    struct symbol symbols[2];
    return binary_find_symbol(binary, left, &symbols[0]) && binary_find_symbol(binary, right, &symbols[1]) &&
           symbols_are_one_function(&symbols[0], &symbols[1]);
}

bool function_interrupts_its_caller(const char *name)
{
    static const char *const NAMES[] = {"runtime.asyncPreempt", "runtime.debugCallV2", "runtime.sigpanic",
                                        "runtime.sigpanic0", "__kernel_rt_sigreturn"};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        const char *rest = g_str_has_prefix(name, NAMES[i]) ? name + strlen(NAMES[i]) : NULL;
        if (rest && (!*rest || g_str_equal(rest, ".abi0")))
            return true;
    }
    return false;
}
