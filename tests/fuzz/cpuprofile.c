#include "import/v8/cpuprofile.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    fuzz_json_reader(cpuprofile_import, bytes, size);
    return 0;
}
