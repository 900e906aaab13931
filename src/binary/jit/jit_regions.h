/* The stretches of anonymous memory that a process ran code in, so that code without a name can be grouped by
 * them. Any thread. */
#pragma once

#include "binary/binary.h"

struct jit_regions;

struct jit_regions *jit_regions_new(void);
/* Takes NULL too. */
void jit_regions_free(struct jit_regions *regions);

/* Says that `address` was run in `mapping`. An address stays in the first region that it was given to, and a
 * mapping that overlaps a region is taken for that region, grown. */
void jit_regions_add(struct jit_regions *regions, uint64_t address, struct address_range mapping);

/* The range starts where the region did when it was first seen. */
bool jit_regions_find(struct jit_regions *regions, uint64_t address, struct address_range *range);
