#include "import/pprof/pprof_reader.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size && pprof_recognize(bytes, size))
        fuzz_reader(pprof_import, bytes, size);
    return 0;
}
