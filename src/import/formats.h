/* The formats that can be read. To add one, write its reader and give it a row in formats.c. Loader thread.
 */
#pragma once

#include "import/byte_stream.h"

struct input_format {
    /* Sees the first kilobyte, or as little as eight bytes if a pipe has no more yet. NULL takes anything. */
    bool (*recognize)(const uint8_t *start, size_t size);
    bool (*import)(const struct importer *importer, struct byte_stream *stream, GError **error);
};

const struct input_format *input_format_of(const uint8_t *start, size_t size);
