/* speedscope's own format: shared frames, and for each thread either samples or events that open and close
 * frames. Loader thread. */
#pragma once

#include "import/json/json_document.h"

bool speedscope_import(struct builder *builder, const struct json_node *root, GError **error);
