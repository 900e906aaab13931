/* Groups a comparison's functions into families, within which two builds may use the names differently:
 * numbered closures, static functions of one name, and overloads. Analysis thread. */
#pragma once

#include "analysis/names/numbered_name.h"
#include "comparison/module_sides.h"

struct family_member {
    uint32_t family;
    enum numbering numbering;
    uint8_t sides;    /* enum module_side */
    bool is_rebuilt;  /* the base ran it in a build that the new side did not run */
    bool is_settled;  /* both sides have its plain name, which is surer than `diff` is among overloads */
    bool is_in_doubt; /* its family has several members, which the two builds may name differently */
};

/* One for each function. The caller frees them. */
struct family_member *families_new(const struct frame_symbols *symbols,
                                   const struct compared_module *modules);
