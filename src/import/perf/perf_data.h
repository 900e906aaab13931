/* perf.data in all its forms: a file, a pipe, a file through a pipe, or a directory. Loader thread. */
#pragma once

#include "import/byte_stream.h"

bool perf_data_recognize(const uint8_t *start, size_t size);
bool perf_data_import(const struct importer *importer, struct byte_stream *stream, GError **error);
bool perf_data_import_folder(const struct importer *importer, int folder, GError **error);
