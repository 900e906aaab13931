#include "import/perf/perf_data.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (perf_data_recognize(bytes, size))
        fuzz_reader(perf_data_import, bytes, size);
    return 0;
}
