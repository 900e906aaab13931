/* The Firefox Profiler's processed format, as samply writes it: for each thread, tables whose columns are
 * arrays. Loader thread. */
#pragma once

#include "import/json/json_document.h"

bool firefox_import(struct builder *builder, const struct json_node *root, GError **error);
