/* What makes a function one row. Mostly its symbol's name is enough. It is not for static functions that
 * link-time optimization has renamed, for copies of one static function from a header, for functions that
 * were folded into one, and for Rust's closures; nor is the name of an inlined function that has no linkage
 * name. There DWARF decides. Any thread. Labels live as long as the binary. */
#pragma once

#include "base/containers/interned_key.h"
#include "binary/binary.h"

BEGIN_INTERNED_KEY
struct function_label {
    const char *linkage_name;  /* for function_name_parse; with a `brief`, the signature as it is shown */
    const char *brief;         /* or NULL */
    const char *discriminator; /* as in struct symbol */
    /* Where it is defined, as "util.c"; or NULL. It is to be the discriminator only if the name turns out to
     * belong to another function as well, so that a function matches its counterpart in a build where it does
     * not. */
    const char *origin;
};
END_INTERNED_KEY

/* Whether the symbol needs a label. These two never block once the symbols are loaded. */
bool binary_symbol_is_ambiguous(struct binary *binary, const struct symbol *symbol);
/* NULL until binary_label_symbol has returned it. */
const struct function_label *binary_known_label(struct binary *binary, const struct symbol *symbol);

/* For an ambiguous symbol. It reads the DWARF of one unit; without any, the label is what the symbol says. */
const struct function_label *binary_label_symbol(struct binary *binary, const struct symbol *symbol);
