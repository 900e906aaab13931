#include "binary/jit/jit_dump.h"
#include "tests/fuzz/fuzz.h"

static void check_place(struct jit_dump *dump, uint64_t place)
{
    struct symbol symbol;
    size_t size;
    const char *file;
    uint32_t line;
    g_assert(jit_dump_find(dump, place, &symbol) && symbol.range.start <= place && place < symbol.range.end);
    g_assert(jit_dump_code(dump, place, &size) && size == symbol.range.end - place);
    if (jit_dump_line(dump, place, &file, &line))
        g_assert(!file || file[0]);
}

/* The file is read in two steps, as when it is still being written. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct jit_dump *dump = jit_dump_new("/jit-1.dump");
    jit_dump_update(dump, bytes, size / 2);
    jit_dump_update(dump, bytes, size);
    struct jit_load load;
    for (uint32_t i = 0; jit_dump_load(dump, i, &load); i++) {
        check_place(dump, load.place);
        check_place(dump, load.place + (load.addresses.end - load.addresses.start - 1));
    }
    jit_dump_free(dump);
    return 0;
}
