/* On a CPU with several kinds of core, perf records an event once for each kind. Loader thread. */
#pragma once

#include "import/perf/attributes.h"

/* Declares a derived event for each such set among the attributes from `first` on, which must have been
 * declared. It becomes the default in place of one of its parts. */
void hybrid_declare_sums(const struct attribute_table *table, uint32_t first, struct builder *builder);
