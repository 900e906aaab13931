/* A libdw handle on one binary, lent to one thread at a time: libdw is not thread-safe. Entries are valid
 * until the reader is returned. */
#pragma once

#include "binary/binary.h"

#include <elfutils/libdw.h>

struct dwarf_reader;

enum dwarf_need {
    DWARF_NEED_LINES,
    DWARF_NEED_LOCATIONS, /* location lists too, which are costly to inflate */
};

/* NULL when the binary has no DWARF that libdw reads. */
struct dwarf_reader *dwarf_reader_borrow(struct binary *binary, enum dwarf_need need);
void dwarf_reader_return(struct dwarf_reader *reader);

/* The DW_TAG_subprogram whose code holds `address`, from the split unit where there is one. */
bool dwarf_reader_find_function(struct dwarf_reader *reader, uint64_t address, Dwarf_Die *function);
