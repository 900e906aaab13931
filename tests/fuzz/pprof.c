#include "import/pprof/pprof_reader.h"
#include "tests/fuzz/fuzz.h"

static bool read_pprof(const struct importer *importer, struct byte_stream *stream, GError **error)
{
    return pprof_import(importer->builder, stream, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size && pprof_recognize(bytes, size))
        fuzz_reader(read_pprof, bytes, size);
    return 0;
}
