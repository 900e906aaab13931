/* Tells `perf script` text from folded stacks by their first lines, and reads it. Loader thread. */
#pragma once

#include "import/byte_stream.h"

bool text_profile_import(const struct importer *importer, struct byte_stream *stream, GError **error);
