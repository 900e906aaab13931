/* The roots of the hotspots view: one node for each distinct value of the sort keys. Analysis thread. */
#pragma once

#include "analysis/tree/tree.h"

/* False if it was cancelled. */
bool hotspots_build(struct tree *tree, const atomic_bool *cancel);
void hotspots_free(struct hotspots *hotspots);

/* A hotspot's cursors are at first the samples that end in it. This finds those that it opens into. */
void hotspots_prepare(struct tree *tree, struct node *hotspot);
bool hotspot_starts_from_total(const struct tree *tree, const struct node *hotspot);

/* By the values of their sort keys. */
int hotspots_compare_keys(const struct tree *tree, const struct node *left, const struct node *right);
