#include "unwind/roots.h"

#include "binary/machine_code.h"

/* The dynamic linker's entry code has no symbol once it is stripped, and is shorter than this. */
enum { LONGEST_ENTRY_CODE = 96 };

/* Go's scheduler is entered through mcall, and never returns from it. */
static const char *const thread_starts[] = {
    "_start",       "_dl_start_user", "clone",          "__clone",       "clone3",         "__clone3",
    "thread_start", "make_fcontext",  "runtime.goexit", "runtime.mcall", "runtime.mstart", "runtime.rt0_go",
    NULL,
};

static const char *const near_roots[] = {
    "main",
    "__libc_start_main",
    "__libc_start_call_main",
    "__libc_start_main_impl",
    "start_thread",
    "ret_from_fork",
    "ret_from_fork_asm",
    "common_startup_64",
    "secondary_startup_64_no_verify",
    NULL,
};

static const char *name_at(struct binary *binary, uint64_t address)
{
    struct symbol symbol;
    return binary_find_symbol(binary, address, &symbol) ? symbol.linkage_name : NULL;
}

/* Go marks the functions that are written in assembler with a suffix. */
static bool is_among(const char *name, const char *const *names)
{
    const size_t length = strlen(name) - (g_str_has_suffix(name, ".abi0") ? strlen(".abi0") : 0);
    for (; *names; names++)
        if (strncmp(*names, name, length) == 0 && !(*names)[length])
            return true;
    return false;
}

bool code_starts_thread(struct binary *binary, uint64_t address)
{
    const char *name = name_at(binary, address);
    const uint64_t entry = binary_entry_point(binary);
    return name ? is_among(name, thread_starts) : entry && address - entry < LONGEST_ENTRY_CODE;
}

bool code_is_near_root(struct binary *binary, uint64_t address)
{
    const char *name = name_at(binary, address);
    return (name && is_among(name, near_roots)) || code_starts_thread(binary, address);
}
