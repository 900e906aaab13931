/* The function that the call before a return address enters. */
#include "binary/calls.h"
#include "binary/calls/destination.h"
#include "binary/machine_code.h"
#include "binary/state/private_fields.h"

uint64_t binary_find_callee(struct binary *binary, uint64_t address)
{
    struct branch call;
    if (!branch_find_call_before(binary, address + 1, &call))
        return 0;
    const struct destination destination = branch_destination(binary, &call);
    return destination.address == destination.function.range.start ? destination.address : 0;
}

void binary_release_code(struct binary *binary)
{
    const struct elf_file *file = binary_files(binary)->elf;
    for (size_t i = 0; file && file->mapping.bytes && i < file->segment_count; i++)
        if (file->segments[i].executable && file->segments[i].offset < file->size)
            mapped_file_release(&file->mapping, file->segments[i].offset,
                                MIN(file->segments[i].size, file->size));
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

/* The frame is at the code's start or, taken for a return address, one byte before it. Only a function that
 * is short enough is read. */
bool binary_is_signal_return(struct binary *binary, uint64_t address)
{
    enum { LONGEST_TRAMPOLINE = 32 };
    static const char X86_SIGRETURN[] = "\x48\xc7\xc0\x0f\0\0\0\x0f\x05"; /* mov $15,%rax; syscall */
    struct symbol symbol;
    if (binary_find_symbol(binary, address + 1, &symbol) &&
        symbol.range.end - symbol.range.start > LONGEST_TRAMPOLINE)
        return false;
    size_t size;
    const uint8_t *code = binary_code_at(binary, address, &size);
    return code && memmem(code, MIN(size, sizeof X86_SIGRETURN), X86_SIGRETURN, sizeof X86_SIGRETURN - 1);
}
