/* Starts where all text does, so that telling the text formats apart is tried too. */
#include "import/text/text_profile.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    fuzz_reader(text_profile_import, bytes, size);
    return 0;
}
