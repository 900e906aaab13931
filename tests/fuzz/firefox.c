#include "import/firefox/firefox.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    fuzz_json_reader(firefox_import, bytes, size);
    return 0;
}
