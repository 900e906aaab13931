#include "binary/dwarf/unit.h"

#include "binary/dwarf/die.h"
#include "binary/dwarf/split_unit.h"
#include "binary/state/private_fields.h"

/* .debug_aranges is not used: clang and Go do not write it. Of two units that claim an address, the linker
 * kept the code of the first, so the maps count units from the end. */
struct unit_index {
    struct once once;
    struct dwarf_unit *units;
    uint32_t count;
    struct range_map ranges;
    struct once unranged_once;
    struct range_map unranged; /* the units that do not say where their code is, by their line tables */
};

struct unit_index *unit_index_new(void)
{
    struct unit_index *index = g_new0(struct unit_index, 1);
    once_init(&index->once);
    once_init(&index->unranged_once);
    return index;
}

static void unit_init(struct dwarf_unit *unit, Dwarf_Die *die)
{
    unit->offset = dwarf_dieoffset(die);
    once_init(&unit->lines_once);
    for (int i = 0; i < FUNCTION_SEARCH_COUNT; i++)
        once_init(&unit->functions_once[i]);
}

static void unit_deinit(struct dwarf_unit *unit)
{
    once_deinit(&unit->lines_once);
    line_table_deinit(&unit->lines);
    for (int i = 0; i < FUNCTION_SEARCH_COUNT; i++) {
        once_deinit(&unit->functions_once[i]);
        function_table_deinit(&unit->functions[i]);
    }
}

void unit_index_free(struct unit_index *index)
{
    for (uint32_t i = 0; i < index->count; i++)
        unit_deinit(&index->units[i]);
    g_free(index->units);
    range_map_deinit(&index->ranges);
    range_map_deinit(&index->unranged);
    once_deinit(&index->once);
    once_deinit(&index->unranged_once);
    g_free(index);
}

static GArray *read_unit_entries(struct dwarf_reader *reader)
{
    GArray *entries = g_array_new(false, false, sizeof(Dwarf_Die));
    Dwarf_CU *unit = NULL;
    Dwarf_Die die;
    uint8_t type;
    int result;
    while ((result = dwarf_get_units(reader->handle.dwarf, unit, &unit, NULL, &type, &die, NULL)) == 0) {
        if (type == DW_UT_compile || type == DW_UT_skeleton)
            g_array_append_val(entries, die);
        else if (type != DW_UT_partial && type != DW_UT_type)
            dwarf_store_report_damage(reader->store, "compilation units");
    }
    if (result < 0 || !entries->len)
        dwarf_store_report_damage(reader->store, "compilation units");
    return entries;
}

static void index_unit(struct dwarf_store *store, uint32_t number, Dwarf_Die *die)
{
    struct unit_index *index = store->units;
    unit_init(&index->units[number], die);
    struct die_ranges ranges = {0};
    while (die_ranges_next(die, &ranges)) {
        index->units[number].has_ranges = true;
        if (dwarf_store_is_live(store, ranges.range.start))
            range_map_add(&index->ranges, ranges.range.start, ranges.range.end, index->count - number);
    }
    if (ranges.position < 0 || dwarf_tag(die) == DW_TAG_invalid)
        dwarf_store_report_damage(store, "compilation units");
}

struct dwarf_unit *dwarf_unit_list(struct dwarf_reader *reader, size_t *count)
{
    struct unit_index *index = reader->store->units;
    if (once_begin(&index->once)) {
        g_autoptr(GArray) entries = read_unit_entries(reader);
        index->count = entries->len;
        index->units = g_new0(struct dwarf_unit, index->count);
        for (uint32_t i = 0; i < index->count; i++)
            index_unit(reader->store, i, &g_array_index(entries, Dwarf_Die, i));
        range_map_finish(&index->ranges);
        once_end(&index->once);
    }
    *count = index->count;
    return index->units;
}

static const struct range_map *unranged_units(struct dwarf_reader *reader)
{
    struct unit_index *index = reader->store->units;
    if (!once_begin(&index->unranged_once))
        return &index->unranged;
    for (uint32_t i = 0; i < index->count; i++) {
        if (index->units[i].has_ranges)
            continue;
        const struct range_map *code = &dwarf_unit_lines(reader, &index->units[i])->ranges;
        for (size_t j = 0; j < code->count; j++)
            range_map_add(&index->unranged, code->entries[j].start, code->entries[j].end, index->count - i);
    }
    range_map_finish(&index->unranged);
    once_end(&index->unranged_once);
    return &index->unranged;
}

struct dwarf_unit *dwarf_unit_find(struct dwarf_reader *reader, uint64_t address)
{
    size_t count;
    struct dwarf_unit *units = dwarf_unit_list(reader, &count);
    const struct range_entry *range = range_map_find(&reader->store->units->ranges, address);
    if (!range && dwarf_store_is_live(reader->store, address))
        range = range_map_find(unranged_units(reader), address);
    return range ? &units[count - range->value] : NULL;
}

static uint8_t unit_type(Dwarf_CU *unit)
{
    uint8_t type = 0;
    dwarf_cu_info(unit, NULL, &type, NULL, NULL, NULL, NULL, NULL);
    return type;
}

static enum unit_root read_root(struct dwarf_reader *reader, const struct dwarf_unit *unit, Dwarf_Die *root)
{
    if (!dwarf_offdie(reader->handle.dwarf, unit->offset, root))
        return ROOT_UNREADABLE;
    if (unit_type(root->cu) != DW_UT_skeleton)
        return ROOT_COMPLETE;
    Dwarf_Die split;
    if (!split_unit_find(reader, root, &split))
        return ROOT_SKELETON_ONLY;
    *root = split;
    return ROOT_COMPLETE;
}

/* Addresses come in order, and libdw takes a lock and searches a tree for each offset. */
enum unit_root dwarf_unit_root(struct dwarf_reader *reader, const struct dwarf_unit *unit, Dwarf_Die *root)
{
    if (reader->last_unit == unit) {
        *root = reader->last_root;
        return ROOT_COMPLETE;
    }
    const enum unit_root kind = read_root(reader, unit, root);
    if (kind == ROOT_COMPLETE) {
        reader->last_unit = unit;
        reader->last_root = *root;
    }
    return kind;
}

static bool find_line_source(struct dwarf_reader *reader, Dwarf_Die *unit, struct line_source *source)
{
    struct dwarf_store *store = reader->store;
    if (!dwarf_hasattr(unit, DW_AT_stmt_list) || !dwarf_store_fill(store, SECTIONS_FOR_LINES))
        return false;
    const bool is_shared = dwarf_cu_getdwarf(unit->cu) == reader->shared_handle.dwarf;
    const struct dwarf_image *image = is_shared ? store->shared_image : store->image;
    *source = (struct line_source){
        .program = dwarf_image_section(image, SECTION_LINE),
        .strings = dwarf_image_section(image, SECTION_STR),
        .line_strings = dwarf_image_section(image, SECTION_LINE_STR),
        .compilation_directory = die_string(unit, DW_AT_comp_dir),
        .names = &store->binary->names,
    };
    if (store->shared_image)
        source->shared_strings = dwarf_image_section(store->shared_image, SECTION_STR);
    cursor_take(&source->program, die_number(unit, DW_AT_stmt_list));
    return true;
}

const struct line_table *dwarf_unit_lines(struct dwarf_reader *reader, struct dwarf_unit *unit)
{
    if (once_begin(&unit->lines_once)) {
        Dwarf_Die die;
        struct line_source source;
        if (dwarf_offdie(reader->handle.dwarf, unit->offset, &die) &&
            find_line_source(reader, &die, &source) &&
            !line_table_init(&unit->lines, &source, &reader->store->code))
            dwarf_store_report_damage(reader->store, "line tables");
        once_end(&unit->lines_once);
    }
    return &unit->lines;
}

const char *dwarf_unit_file_path(struct dwarf_reader *reader, struct dwarf_unit *unit, Dwarf_Attribute *file)
{
    Dwarf_Word number;
    Dwarf_Die owner;
    if (dwarf_formudata(file, &number) != 0 ||
        !dwarf_cu_die(file->cu, &owner, NULL, NULL, NULL, NULL, NULL, NULL))
        return NULL;
    const bool is_in_main_file = dwarf_cu_getdwarf(file->cu) == reader->handle.dwarf;
    if (unit_type(file->cu) == DW_UT_split_compile ||
        (is_in_main_file && dwarf_dieoffset(&owner) == unit->offset))
        return line_table_path(dwarf_unit_lines(reader, unit), number);
    struct line_source source;
    return find_line_source(reader, &owner, &source) ? line_header_find_path(&source, number) : NULL;
}

struct outline_line dwarf_declaration_line(struct dwarf_reader *reader, struct dwarf_unit *unit,
                                           Dwarf_Die *die)
{
    Dwarf_Attribute file;
    const uint32_t line = die_declared_line(die);
    if (!line || !die_inherited_attribute(die, DW_AT_decl_file, &file))
        return (struct outline_line){0};
    return (struct outline_line){dwarf_unit_file_path(reader, unit, &file), line};
}

const struct function_table *dwarf_unit_functions(struct dwarf_reader *reader, struct dwarf_unit *unit,
                                                  Dwarf_Die *root, enum function_search search)
{
    if (once_begin(&unit->functions_once[search])) {
        function_table_init(&unit->functions[search], reader->store, root, search);
        once_end(&unit->functions_once[search]);
    }
    return &unit->functions[search];
}

/* The code's first line belongs to the twin that is declared last before it. */
static struct dwarf_function *choose_twin(const struct function_table *table, struct dwarf_function *function,
                                          Dwarf *dwarf, const struct line_table *lines)
{
    const struct line_row *row = line_table_find(lines, function->start);
    while (row && row > lines->rows && row[-1].address == row->address && !row[-1].ends_sequence)
        row--;
    struct dwarf_function *best = function;
    uint32_t best_line = 0;
    for (struct dwarf_function *twin = function; row && twin; twin = function_table_twin(table, twin)) {
        Dwarf_Die die;
        const uint32_t line = dwarf_offdie(dwarf, twin->offset, &die) ? die_declared_line(&die) : 0;
        if (line > best_line && line <= row->line) {
            best = twin;
            best_line = line;
        }
    }
    return best;
}

struct dwarf_function *dwarf_unit_function(struct dwarf_reader *reader, struct dwarf_unit *unit,
                                           Dwarf_Die *root, uint64_t address)
{
    for (enum function_search search = 0; search < FUNCTION_SEARCH_COUNT; search++) {
        const struct function_table *table = dwarf_unit_functions(reader, unit, root, search);
        struct dwarf_function *function = function_table_find(table, address);
        if (function && function_table_twin(table, function))
            return choose_twin(table, function, dwarf_cu_getdwarf(root->cu), dwarf_unit_lines(reader, unit));
        struct symbol symbol;
        /* Without a symbol or an unwind entry it is padding, which is not worth a wider search. */
        if (function || !binary_find_symbol(reader->store->binary, address, &symbol))
            return function;
    }
    return NULL;
}
