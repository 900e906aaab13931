/* What the small sections tell about the units. For a library that gcc built, as those of a distribution are,
 * that answers the survey without inflating .debug_info. Any thread. */
#pragma once

#include "binary/dwarf/store.h"

struct unit_summary *unit_summary_new(void);
void unit_summary_free(struct unit_summary *summary);

/* True is certain; false means that the units have to be read. */
bool unit_summary_covers(struct dwarf_store *store, uint64_t address);

enum producer_mix {
    PRODUCERS_UNKNOWN,
    PRODUCERS_MIXED, /* all are gcc, and some but not all of them optimized */
    PRODUCERS_OPTIMIZING,
};

enum producer_mix unit_summary_producers(struct dwarf_store *store);
