/* Chooses the lines that the summary of a comparison names. Analysis thread. */
#pragma once

#include "analysis/tree/tree.h"

/* Up to `most` of the nodes of a lines view whose selves changed most, and by more than noise. Those that
 * went the way of the whole come first. */
GPtrArray *changed_lines_new(const struct tree *tree, uint32_t most);
