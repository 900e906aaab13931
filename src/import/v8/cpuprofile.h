/* V8's .cpuprofile, from Node, Deno and Chrome: a call tree, and the node of each sample. Loader thread. */
#pragma once

#include "import/json/json_document.h"

bool cpuprofile_import(struct builder *builder, const struct json_node *root, GError **error);
