#include "import/script/script.h"
#include "tests/fuzz/fuzz.h"

static bool read_script(const struct importer *importer, struct byte_stream *stream, GError **error)
{
    struct line_reader lines;
    line_reader_init(&lines, stream);
    const bool imported = script_import(importer->builder, &lines, error);
    line_reader_deinit(&lines);
    return imported;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    fuzz_reader(read_script, bytes, size);
    return 0;
}
