#include "binary/outline.h"

#include "base/compare.h"
#include "binary/dwarf/die.h"
#include "binary/dwarf/die_name.h"
#include "binary/dwarf/place.h"
#include "binary/state/private_fields.h"

#include <string.h>

struct line_walk {
    const struct line_table *table;
    struct outline *outline;
    /* Rows that last for no bytes: a statement whose work was merged into the next one's, or a marker of
     * another function that begins or ends there. */
    GArray *empty_rows;
};

static GArray *line_list_new(void)
{
    return g_array_new(false, false, sizeof(struct outline_line));
}

static void add_line(GArray *lines, const struct line_table *table, uint32_t file, uint32_t line)
{
    const struct outline_line entry = {line_table_path(table, file), line};
    if (entry.file && entry.line)
        g_array_append_val(lines, entry);
}

static int compare_lines(const void *left_pointer, const void *right_pointer)
{
    const struct outline_line *left = left_pointer, *right = right_pointer;
    return left->file == right->file ? COMPARE(left->line, right->line) : strcmp(left->file, right->file);
}

static void sort_distinct(GArray *lines)
{
    g_array_sort(lines, compare_lines);
    struct outline_line *entries = (void *)lines->data;
    unsigned kept = 0;
    for (unsigned i = 0; i < lines->len; i++)
        if (!kept || compare_lines(&entries[kept - 1], &entries[i]) != 0)
            entries[kept++] = entries[i];
    g_array_set_size(lines, kept);
}

/* The first of the rows that start where `row` does. */
static const struct line_row *rewind_row(const struct line_table *table, const struct line_row *row)
{
    while (row > table->rows && row[-1].address == row->address && !row[-1].ends_sequence)
        row--;
    return row;
}

static void add_rows(struct line_walk *walk, uint64_t start, uint64_t end)
{
    const struct range_map *covered = &walk->table->ranges;
    for (size_t i = range_map_seek(covered, start); i < covered->count && covered->entries[i].start < end;
         i++) {
        const struct line_row *row = line_table_find(walk->table, MAX(start, covered->entries[i].start));
        const uint64_t limit = MIN(end, covered->entries[i].end);
        for (row = rewind_row(walk->table, row); !row->ends_sequence && row->address < limit; row++)
            add_line(row[1].address > row->address ? walk->outline->lines : walk->empty_rows, walk->table,
                     row->file, row->line);
    }
}

/* Only the source can tell whose an empty row is: it counts when it lies within the function's text. */
static void adopt_empty_rows(struct line_walk *walk)
{
    const struct outline_line first = walk->outline->declaration;
    GArray *lines = walk->outline->lines;
    uint32_t last = 0;
    for (unsigned i = 0; i < lines->len; i++)
        if (g_array_index(lines, struct outline_line, i).file == first.file)
            last = MAX(last, g_array_index(lines, struct outline_line, i).line);
    for (unsigned i = 0; i < walk->empty_rows->len; i++) {
        const struct outline_line row = g_array_index(walk->empty_rows, struct outline_line, i);
        if (row.file == first.file && row.line >= first.line && row.line <= last)
            g_array_append_val(lines, row);
    }
}

static void add_range(GArray *ranges, const struct range_entry *entry)
{
    struct address_range *last =
        ranges->len ? &g_array_index(ranges, struct address_range, ranges->len - 1) : NULL;
    if (last && last->end == entry->start)
        last->end = entry->end;
    else
        g_array_append_vals(ranges, &(struct address_range){entry->start, entry->end}, 1);
}

static void walk_scope(struct line_walk *walk, const struct inline_tree *tree, uint32_t scope)
{
    uint32_t end = scope + 1;
    while (end < tree->count && tree->scopes[end].level > tree->scopes[scope].level)
        end++;
    for (size_t i = 0; i < tree->ranges.count; i++) {
        const struct range_entry *entry = &tree->ranges.entries[i];
        if (entry->value < scope || entry->value >= end)
            continue;
        add_range(walk->outline->ranges, entry);
        const struct inline_scope *callee = &tree->scopes[entry->value];
        if (entry->value == scope) {
            add_rows(walk, entry->start, entry->end);
            continue;
        }
        while (callee->parent != scope)
            callee = &tree->scopes[callee->parent];
        add_line(walk->outline->lines, walk->table, callee->call_file, callee->call_line);
    }
}

static struct address_range find_prologue(const struct line_table *table, struct address_range entry)
{
    const struct line_row *first = line_table_find(table, entry.start);
    if (!first)
        return (struct address_range){0};
    first = rewind_row(table, first);
    const struct line_row *changed = NULL;
    for (const struct line_row *row = first; !row->ends_sequence && row->address < entry.end; row++) {
        if (row->ends_prologue) {
            changed = row;
            break;
        }
        if (!changed && row->line && row->line != first->line)
            changed = row;
    }
    return (struct address_range){entry.start, changed ? MAX(changed->address, entry.start) : entry.start};
}

/* A declaration can lie in a unit that has no compilation directory, such as one that dwz made. */
static void complete_declaration_path(struct outline *outline)
{
    const char *partial = outline->declaration.file;
    for (guint i = 0; partial && partial[0] != '/' && i < outline->lines->len; i++) {
        const char *whole = g_array_index(outline->lines, struct outline_line, i).file;
        if (g_str_has_suffix(whole, partial) && strlen(whole) > strlen(partial) &&
            whole[strlen(whole) - strlen(partial) - 1] == '/')
            outline->declaration.file = whole;
    }
}

static void outline_scope(struct line_walk *walk, const struct dwarf_place *place)
{
    struct outline *outline = walk->outline;
    Dwarf_Die die;
    walk_scope(walk, place->tree, place->scope);
    if (!dwarf_place_entry(place, place->scope, &die))
        return;
    outline->declaration = die_defining_line(place->reader, place->unit, &die);
    complete_declaration_path(outline);
    adopt_empty_rows(walk);
    if (!place->scope)
        outline->prologue = find_prologue(walk->table, die_entry_range(&die));
}

static void outline_from_dwarf(struct dwarf_place *place, uint32_t level, const struct symbol *symbol,
                               struct outline *outline)
{
    g_autoptr(GArray) empty_rows = line_list_new();
    struct line_walk walk = {dwarf_unit_lines(place->reader, place->unit), outline, empty_rows};
    if (dwarf_place_climb(place, level))
        outline_scope(&walk, place);
    else if (!place->tree && place->root == ROOT_COMPLETE) /* assembly has lines but no functions */
        add_rows(&walk, symbol->range.start, symbol->range.end);
    sort_distinct(outline->lines);
}

void binary_outline(struct binary *binary, uint64_t address, uint32_t level, struct outline *outline)
{
    *outline = (struct outline){.lines = line_list_new(),
                                .ranges = g_array_new(false, false, sizeof(struct address_range))};
    struct symbol symbol = {0};
    const bool has_symbol = binary_find_symbol(binary, address, &symbol);
    struct dwarf_reader *reader = dwarf_reader_borrow(binary, DWARF_NEED_LINES);
    struct dwarf_place place;
    if (reader && dwarf_place_find(&place, reader, address))
        outline_from_dwarf(&place, level, &symbol, outline);
    dwarf_reader_return(reader);
    if (binary->source.saved)
        saved_fill_outline(binary->source.saved, address, level, outline);
    if (!outline->ranges->len && has_symbol)
        g_array_append_val(outline->ranges, symbol.range);
}

void outline_deinit(struct outline *outline)
{
    g_clear_pointer(&outline->lines, g_array_unref);
    g_clear_pointer(&outline->ranges, g_array_unref);
}

GArray *binary_unit_lines(struct binary *binary, uint64_t address)
{
    GArray *lines = line_list_new();
    struct dwarf_reader *reader = dwarf_reader_borrow(binary, DWARF_NEED_LINES);
    struct dwarf_unit *unit = reader ? dwarf_unit_find(reader, address) : NULL;
    const struct line_table *table = unit ? dwarf_unit_lines(reader, unit) : NULL;
    dwarf_reader_return(reader);
    for (uint32_t i = 0; table && i < table->row_count; i++)
        if (!table->rows[i].ends_sequence)
            add_line(lines, table, table->rows[i].file, table->rows[i].line);
    if (binary->source.saved)
        saved_add_unit_lines(binary->source.saved, address, lines);
    sort_distinct(lines);
    return lines;
}

uint64_t binary_unit_key(struct binary *binary, uint64_t address)
{
    if (binary->source.saved)
        return saved_unit_key(binary->source.saved, address);
    struct dwarf_reader *reader = dwarf_reader_borrow(binary, DWARF_NEED_LINES);
    const struct dwarf_unit *unit = reader ? dwarf_unit_find(reader, address) : NULL;
    dwarf_reader_return(reader);
    return (uintptr_t)unit;
}
