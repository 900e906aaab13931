#include "binary/addr2line/back_end.h"
#include "binary/dwarf/labels.h"

struct libdw_back_end {
    struct back_end base;
    struct binary *binary;
};

/* The line table has only the innermost level's line. An outer level's line is that of the call that was
 * inlined into it. */
static void list_levels(const struct dwarf_place *place, uint64_t address, struct level_list *list)
{
    const struct line_table *lines = dwarf_unit_lines(place->reader, place->unit);
    const struct line_row *row = line_table_find(lines, address);
    struct source_level level = {0};
    if (row)
        level = (struct source_level){.file = line_table_path(lines, row->file), .line = row->line};
    if (!place->tree) {
        if (row)
            level_list_add(list, level);
        return;
    }
    for (uint32_t number = place->scope;;) {
        const struct inline_scope *scope = &place->tree->scopes[number];
        level.linkage_name = dwarf_place_name(place, number);
        level.label = scope->level ? dwarf_place_label(place, number) : NULL;
        level_list_add(list, level);
        if (!scope->level)
            return;
        level =
            (struct source_level){.file = line_table_path(lines, scope->call_file), .line = scope->call_line};
        number = scope->parent;
    }
}

static enum locate_result libdw_locate(struct back_end *base, uint64_t address, struct level_list *list)
{
    const struct libdw_back_end *self = (struct libdw_back_end *)base;
    struct dwarf_reader *reader = dwarf_reader_borrow(self->binary, DWARF_NEED_LINES);
    if (!reader)
        return LOCATE_FAILED;
    struct dwarf_place place;
    if (dwarf_place_find(&place, reader, address))
        list_levels(&place, address, list);
    dwarf_reader_return(reader);
    return place.root == ROOT_SKELETON_ONLY ? LOCATE_IN_PART : LOCATE_ANSWERED;
}

static void libdw_free(struct back_end *self)
{
    g_free(self);
}

struct back_end *libdw_back_end_new(struct binary *binary)
{
    if (!binary_dwarf_store(binary))
        return NULL;
    struct libdw_back_end *self = g_new(struct libdw_back_end, 1);
    *self = (struct libdw_back_end){{.locate = libdw_locate, .free = libdw_free, .is_fast = true}, binary};
    return &self->base;
}
