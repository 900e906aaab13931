/* `perf script` text: a header line for each sample, then its frames. Loader thread. */
#pragma once

#include "import/text/line_reader.h"

bool script_import(struct builder *builder, struct line_reader *lines, GError **error);
