/* The compilation units of a binary, found by address. A unit's tables are built when they are first asked
 * for, with the reader of the thread that asks, and are then shared. */
#pragma once

#include "binary/dwarf/function_table.h"
#include "binary/dwarf/line_table.h"
#include "binary/outline.h"

enum unit_verdict { UNIT_NOT_JUDGED, UNIT_SOUND, UNIT_UNOPTIMIZED };

struct dwarf_unit {
    Dwarf_Off offset;
    bool has_ranges;
    _Atomic(enum unit_verdict) verdict;
    struct once lines_once;
    struct line_table lines;
    struct once functions_once[FUNCTION_SEARCH_COUNT];
    struct function_table functions[FUNCTION_SEARCH_COUNT];
};

struct unit_index *unit_index_new(void);
void unit_index_free(struct unit_index *index);

struct dwarf_unit *dwarf_unit_find(struct dwarf_reader *reader, uint64_t address);
/* All of them, as an array. */
struct dwarf_unit *dwarf_unit_list(struct dwarf_reader *reader, size_t *count);

enum unit_root { ROOT_UNREADABLE, ROOT_SKELETON_ONLY, ROOT_COMPLETE };

/* The entry that has the unit's functions below it: that of its .dwo file, if it has one that can be read. */
enum unit_root dwarf_unit_root(struct dwarf_reader *reader, const struct dwarf_unit *unit, Dwarf_Die *root);

/* Never NULL. */
const struct line_table *dwarf_unit_lines(struct dwarf_reader *reader, struct dwarf_unit *unit);

const struct function_table *dwarf_unit_functions(struct dwarf_reader *reader, struct dwarf_unit *unit,
                                                  Dwarf_Die *root, enum function_search search);
/* Of functions that a linker folded into one, it is the one that the lines are from. */
struct dwarf_function *dwarf_unit_function(struct dwarf_reader *reader, struct dwarf_unit *unit,
                                           Dwarf_Die *root, uint64_t address);

/* The path that a DW_AT_decl_file stands for. The attribute may be in another unit than `unit`. */
const char *dwarf_unit_file_path(struct dwarf_reader *reader, struct dwarf_unit *unit, Dwarf_Attribute *file);

/* Where the function of an entry in `unit` is declared. */
struct outline_line dwarf_declaration_line(struct dwarf_reader *reader, struct dwarf_unit *unit,
                                           Dwarf_Die *die);
