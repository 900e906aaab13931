/* Goes in by the door of all text, so that telling the formats apart is tried too. */
#include "import/text/text_profile.h"
#include "tests/fuzz/fuzz.h"

static bool read_text(const struct importer *importer, struct byte_stream *stream, GError **error)
{
    return text_profile_import(importer->builder, stream, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    fuzz_reader(read_text, bytes, size);
    return 0;
}
