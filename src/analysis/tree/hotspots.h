/* The roots of the hotspots view: one node for each distinct value of the sort keys. Analysis thread. */
#pragma once

#include "analysis/tree/tree.h"

void hotspots_add_roots(struct tree *tree);
void hotspots_free(struct hotspots *hotspots);

/* At first a hotspot has cursors only for the stacks that end in it. If it opens into all that pass through
 * it, this finds those. It does nothing if it is cancelled. */
void hotspots_prepare(struct tree *tree, struct node *hotspot);
bool hotspot_starts_from_total(const struct tree *tree, const struct node *hotspot);
