/* The profiles that are JSON. They are told apart by their keys once the text is parsed. To add one, write
 * its reader and give it a row in json_profile.c. Loader thread. */
#pragma once

#include "import/byte_stream.h"

bool json_profile_recognize(const uint8_t *start, size_t size);
bool json_profile_import(const struct importer *importer, struct byte_stream *stream, GError **error);
