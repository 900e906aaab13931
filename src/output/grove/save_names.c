/* The section that has the symbol and the lines of each of a module's frames. */
#include "base/compare.h"
#include "binary/build_checks.h"
#include "binary/jit/jit_code.h"
#include "output/grove/saver.h"

enum { ALL_FAULTS = CODE_FAULT_NO_DEBUG_INFO | CODE_FAULT_UNOPTIMIZED | CODE_FAULT_NO_FRAME_POINTER };

void module_saver_put_label(struct module_saver *module, const struct function_label *label)
{
    if (!put_reference(module->section, &module->labels, (uintptr_t)label) || !label)
        return;
    put_string(module->section, label->linkage_name);
    put_string(module->section, label->brief);
    put_string(module->section, label->discriminator);
    put_string(module->section, label->origin);
}

/* A binary gives equal locations the same levels. */
void module_saver_put_location(struct module_saver *module, struct source_location location, uint64_t address)
{
    struct section_writer *section = module->section;
    if (!put_reference(section, &module->locations, location.count ? (uintptr_t)location.levels : 0))
        return;
    put_number(section, location.count);
    for (const struct source_level *level = location.levels; level < location.levels + location.count;
         level++) {
        put_string(section, level->linkage_name);
        put_number(section, level->literal_name ? SAVED_NAME_LITERAL : 0);
        module_saver_put_label(module, level->label);
        put_string(section, level->file);
        put_number(section, level->line);
        module_saver_note_file(module, level->file, address);
    }
}

static void put_shifts(struct module_saver *module, const struct saved_frame *frames, uint32_t count)
{
    const struct frame_symbols *symbols = module->saver->job->symbols;
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, 2 * sizeof(uint64_t));
    uint64_t place = 0, shift = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t own_shift = symbols->address_of_frame[frames[i].id.index].address - frames[i].place;
        if (own_shift == shift || profile_frame(symbols->profile, frames[i].id)->input_levels)
            continue;
        g_array_append_vals(changes, (uint64_t[]){frames[i].place - place, own_shift}, 1);
        place = frames[i].place;
        shift = own_shift;
    }
    put_number(module->section, changes->len);
    for (size_t i = 0; i < changes->len; i++) {
        put_number(module->section, ((const uint64_t *)changes->data)[2 * i]);
        put_signed(module->section, ((const int64_t *)changes->data)[2 * i + 1]);
    }
}

struct point {
    uint64_t address;
    struct symbol symbol;
    bool has_symbol;
    uint32_t symbol_plus_one;
    unsigned faults;
};

static int compare_symbols(const void *left_point, const void *right_point)
{
    const struct symbol *left = &(*(struct point *const *)left_point)->symbol;
    const struct symbol *right = &(*(struct point *const *)right_point)->symbol;
    return COMPARE(left->range.start, right->range.start) ?: COMPARE(left->range.end, right->range.end)
                                                             ?: g_strcmp0(left->linkage_name, right->linkage_name);
}

/* Numbers the symbols, and returns one point for each. A function is checked once, as for the notes. */
static GPtrArray *number_symbols(struct module_saver *module, struct point *points, guint count)
{
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    for (guint i = 0; i < count; i++) {
        if (points[i].has_symbol)
            g_ptr_array_add(named, &points[i]);
        else
            points[i].faults = binary_check_build(module->binary, points[i].address, ALL_FAULTS);
    }
    g_ptr_array_sort(named, compare_symbols);
    GPtrArray *distinct = g_ptr_array_new();
    unsigned faults = 0;
    for (guint i = 0; i < named->len; i++) {
        struct point *point = named->pdata[i];
        if (!i || compare_symbols(&named->pdata[i - 1], &named->pdata[i]) != 0) {
            g_ptr_array_add(distinct, point);
            faults = binary_check_build(module->binary, point->address, ALL_FAULTS);
        }
        point->symbol_plus_one = distinct->len;
        point->faults = faults;
    }
    return distinct;
}

static void put_symbols(struct module_saver *module, const GPtrArray *points)
{
    struct section_writer *section = module->section;
    put_number(section, points->len);
    uint64_t previous = 0;
    for (guint i = 0; i < points->len; i++) {
        const struct symbol *symbol = &((const struct point *)points->pdata[i])->symbol;
        const bool has_label = !symbol->literal_name && binary_symbol_is_ambiguous(module->binary, symbol);
        put_number(section, symbol->range.start - previous);
        put_number(section, symbol->range.end - symbol->range.start);
        put_string(section, symbol->linkage_name);
        put_string(section, symbol->discriminator);
        put_number(section, symbol->literal_name ? SAVED_NAME_LITERAL : 0);
        module_saver_put_label(module, has_label ? binary_label_symbol(module->binary, symbol) : NULL);
        previous = symbol->range.start;
    }
}

static void put_points(struct module_saver *module, const struct point *points, guint count)
{
    const bool is_jit = profile_module(module->saver->snapshot->profile, module->id)->kind == CODE_JIT;
    put_number(module->section, count);
    struct point previous = {0};
    for (guint i = 0; i < count; previous = points[i++]) {
        const uint64_t address = points[i].address;
        const bool is_ambiguous = is_jit && binary_jit_name_is_ambiguous(module->binary, address);
        put_number(module->section, address - previous.address);
        put_signed(module->section, (int64_t)points[i].symbol_plus_one - previous.symbol_plus_one);
        put_number(module->section, points[i].faults | (is_ambiguous ? SAVED_AMBIGUOUS_JIT_NAME : 0));
        module_saver_put_location(module, binary_locate(module->binary, address), address);
    }
}

void save_names(struct module_saver *module, const struct saved_frame *frames, uint32_t count)
{
    put_shifts(module, frames, count);
    const guint point_count = module->addresses->len;
    g_autofree struct point *points = g_new0(struct point, point_count + 1);
    for (guint i = 0; i < point_count; i++) {
        points[i].address = g_array_index(module->addresses, uint64_t, i);
        points[i].has_symbol = binary_find_symbol(module->binary, points[i].address, &points[i].symbol);
    }
    g_autoptr(GPtrArray) symbols = number_symbols(module, points, point_count);
    put_symbols(module, symbols);
    put_points(module, points, point_count);
}
