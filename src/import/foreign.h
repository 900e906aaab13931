/* Well-known files that cannot be read: each is refused by its name, with what to do instead. Loader thread.
 */
#pragma once

#include "import/byte_stream.h"

bool foreign_format_recognize(const uint8_t *start, size_t size);
/* Always fails. */
bool foreign_format_refuse(const struct importer *importer, struct byte_stream *stream, GError **error);
