/* Gives frames their functions. Symbol tables are read on workers; until then a module's frames share a
 * placeholder. Analyst thread. */
#pragma once

#include "analysis/catalog.h"
#include "binary/binary_set.h"
#include "session/workers.h"

struct namer {
    struct catalog *catalog;
    struct binary_set *binaries;
    struct workers *workers;
    bool keep_mangled;
    struct column modules;    /* struct named_module, by module */
    struct tuple_table known; /* functions by the address of their linkage name */
    uint32_t tables_awaited;
};

void namer_init(struct namer *namer, struct catalog *catalog, struct binary_set *binaries,
                struct workers *workers, bool keep_mangled);
void namer_deinit(struct namer *namer);

void namer_name_up_to(struct namer *namer, uint32_t frame_count);
bool namer_has_named(struct namer *namer, frame_id frame);

/* For a name whose address identifies it: one from a binary or from the profile's pool. */
enum name_form { FORM_LITERAL, FORM_LINKAGE, FORM_PRINTED };
function_id namer_function(struct namer *namer, module_id module, const char *name, enum name_form form,
                           const char *discriminator);
