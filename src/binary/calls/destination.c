#include "binary/calls/destination.h"

#include "base/hash.h"
#include "binary/calls/linkage.h"
#include "binary/state/private_fields.h"
#include "binary/symbols/clone_suffix.h"

/* Code that only passes a call on: retpolines, the veneers and trampolines of linkers for far targets and for
 * errata, and the common pieces that LLVM's outliner cuts out of functions. */
static bool is_thunk(const char *name)
{
    static const char *const PREFIXES[] = {
        "__x86_indirect_thunk", "__x86_return_thunk", "__llvm_retpoline", "__AArch64",
        "__CortexA53",          "OUTLINED_FUNCTION_", "e843419@",         "e835769@"};
    for (size_t i = 0; i < G_N_ELEMENTS(PREFIXES); i++)
        if (*name == *PREFIXES[i] && g_str_has_prefix(name, PREFIXES[i]))
            return true;
    return (g_str_has_prefix(name, "__") && g_str_has_suffix(name, "_veneer")) || strstr(name, "-tramp");
}

struct destination branch_destination(struct binary *binary, const struct branch *branch)
{
    struct got_slot target = {branch->operand == OPERAND_COMPUTED ? 0 : branch->target, NULL};
    if (branch->operand == OPERAND_SLOT)
        target = binary_got_slot(binary, branch->target);
    struct symbol symbol;
    if (!target.function || !binary_find_symbol(binary, target.function, &symbol))
        return (struct destination){.import = target.import};
    if (binary_is_stub(binary, target.function))
        return (struct destination){.function = symbol, .import = symbol.linkage_name};
    if (symbol.linkage_name && is_thunk(symbol.linkage_name))
        return (struct destination){0};
    return (struct destination){.address = target.function, .function = symbol};
}

static size_t function_name_length(const struct symbol *symbol)
{
    static const char GO_WRAPPER[] = ".abi0";
    const char *name = symbol->linkage_name;
    if (!symbol->literal_name && !g_str_has_suffix(name, "@plt"))
        return name_stem_length(name);
    return strlen(name) - (g_str_has_suffix(name, GO_WRAPPER) ? strlen(GO_WRAPPER) : 0);
}

uint64_t symbol_function_hash(const struct symbol *symbol)
{
    return symbol->linkage_name ? hash_bytes(symbol->linkage_name, function_name_length(symbol)) : 0;
}

bool symbols_are_one_function(const struct symbol *left, const struct symbol *right)
{
    if (left->range.start == right->range.start)
        return true;
    if (!left->linkage_name || !right->linkage_name)
        return false;
    const size_t length = function_name_length(left);
    return strncmp(left->linkage_name, right->linkage_name, length) == 0 &&
           length == function_name_length(right) && g_strcmp0(left->discriminator, right->discriminator) == 0;
}
