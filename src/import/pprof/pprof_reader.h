/* pprof's protocol buffer. Its strings come last, so it is read whole. Loader thread. */
#pragma once

#include "import/byte_stream.h"

/* The format has no magic number: this checks that the first bytes are its fields. */
bool pprof_recognize(const uint8_t *start, size_t size);
bool pprof_import(const struct importer *importer, struct byte_stream *stream, GError **error);
