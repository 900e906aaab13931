/* Small conveniences over libdw's debugging information entries. For the thread that holds the reader. */
#pragma once

#include "binary/binary.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

/* An attribute of the entry itself; 0 or NULL when it has none. */
uint64_t die_number(Dwarf_Die *die, unsigned name);
const char *die_string(Dwarf_Die *die, unsigned name);
bool die_follow(Dwarf_Die *die, unsigned name, Dwarf_Die *target);

/* The end of its chain of abstract origins and specifications. */
Dwarf_Die die_declaration(const Dwarf_Die *die);

/* These look along that chain too. */
Dwarf_Attribute *die_inherited_attribute(const Dwarf_Die *die, unsigned name, Dwarf_Attribute *attribute);
const char *die_inherited_string(Dwarf_Die *die, unsigned name);
uint32_t die_declared_line(Dwarf_Die *die);

/* Zero-initialize it. */
struct die_ranges {
    ptrdiff_t position; /* negative after damage */
    Dwarf_Addr base;
    struct address_range range;
};

/* Steps to the next range that is not empty. */
bool die_ranges_next(Dwarf_Die *die, struct die_ranges *ranges);

/* Where its code is entered: DW_AT_entry_pc if that is in one of its ranges, else the start of the first. The
 * range goes on to the end of that piece of code, and is empty if it has none. */
struct address_range die_entry_range(Dwarf_Die *die);

/* Visits the entries below a root in order, without recursion.
 *
 *     for (die_walk_init(&walk, root); die_walk_next(&walk);)
 *         walk.enter = is_interesting(&walk.die);
 *     die_walk_deinit(&walk);
 */
struct die_walk {
    Dwarf_Die die;
    bool enter;    /* set it to visit the children of `die` next */
    uint32_t mark; /* the caller's; each entry starts with the one that its parent was left with */
    bool failed;
    GArray *parents;
};

void die_walk_init(struct die_walk *walk, const Dwarf_Die *root);
void die_walk_deinit(struct die_walk *walk);
bool die_walk_next(struct die_walk *walk);
