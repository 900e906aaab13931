/* Reads a profile that `callgrove save` wrote. docs/saved.md specifies the format. Loader thread. */
#pragma once

#include "import/byte_stream.h"

bool grove_recognize(const uint8_t *start, size_t size);
bool grove_import(const struct importer *importer, struct byte_stream *stream, GError **error);
