/* Starts where every file does, so that telling formats apart, and naming foreign ones, is tried too. */
#include "import/formats.h"
#include "tests/fuzz/fuzz.h"

static bool read_any(const struct importer *importer, struct byte_stream *stream, GError **error)
{
    const size_t size = MIN(byte_stream_fill(stream, 1), SNIFFED_SIZE);
    return input_format_of(byte_stream_bytes(stream), size)->import(importer, stream, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    fuzz_reader(read_any, bytes, size);
    return 0;
}
