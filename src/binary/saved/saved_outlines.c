/* The lines and ranges of a saved module's sampled functions and inlined instances. */
#include "base/text.h"
#include "binary/saved/private_fields.h"
#include "binary/symbols/clone_suffix.h"
#include "binary/symbols/range_map.h"

struct line_list {
    uint32_t count;
    struct outline_line lines[];
};

struct saved_outline {
    uint64_t address; /* of a frame in it */
    uint32_t level;
    uint32_t range_count;
    const struct address_range *ranges;
    struct outline_line declaration;
    struct address_range prologue;
    const struct line_list *lines;
    const struct line_list *unit_lines; /* or NULL */
};

static const struct line_list *get_lines(struct saved_part *part)
{
    struct section_reader *section = &part->section;
    const uint32_t count = get_count(section);
    struct line_list *list =
        arena_alloc(&part->storage, sizeof *list + count * sizeof *list->lines, _Alignof(struct line_list));
    struct outline_line line = {0};
    for (list->count = 0; list->count < count; list->lines[list->count++] = line) {
        const uint32_t step = get_u32(section);
        if (section_expect(section, !step || line.file) && step) {
            line.line += step;
        } else {
            line.file = get_text(section);
            line.line = get_u32(section);
        }
    }
    return list;
}

static struct address_range get_range(struct section_reader *section, uint64_t from)
{
    const uint64_t start = from + (uint64_t)get_signed(section);
    return (struct address_range){start, start + get_number(section)};
}

static void free_range_map(void *map)
{
    range_map_deinit(map);
    g_free(map);
}

static void read_ranges(struct saved_module *module, struct saved_outline *outline)
{
    struct section_reader *section = &module->code.section;
    while (module->outline_ranges->len <= outline->level)
        g_ptr_array_add(module->outline_ranges, g_new0(struct range_map, 1));
    outline->range_count = get_count(section);
    struct address_range *ranges =
        ARENA_NEW(&module->code.storage, struct address_range, outline->range_count);
    for (uint32_t i = 0; i < outline->range_count; i++) {
        ranges[i] = get_range(section, i ? ranges[i - 1].end : outline->address);
        if (section_expect(section, ranges[i].start < ranges[i].end))
            range_map_add(module->outline_ranges->pdata[outline->level], ranges[i].start, ranges[i].end,
                          module->outlines->len);
    }
    outline->ranges = ranges;
}

static void read_outline(struct saved_module *module, struct saved_outline *outline, GPtrArray *units)
{
    struct section_reader *section = &module->code.section;
    outline->address += get_number(section);
    outline->level = get_below(section, MAX_INLINE_LEVELS);
    read_ranges(module, outline);
    outline->declaration.file = get_string(section);
    outline->declaration.line = get_u32(section);
    outline->prologue =
        get_below(section, 2) ? get_range(section, outline->address) : (struct address_range){0};
    outline->lines = get_lines(&module->code);
    const void *unit;
    if (get_reference(section, units, &unit))
        g_ptr_array_add(units, (void *)(unit = get_lines(&module->code)));
    outline->unit_lines = unit;
}

void saved_read_outlines(struct saved_module *module, struct section_reader *section)
{
    module->outlines = g_array_new(FALSE, FALSE, sizeof(struct saved_outline));
    module->outline_ranges = g_ptr_array_new_with_free_func(free_range_map);
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    struct saved_outline outline = {0};
    for (uint32_t left = get_count(section); left && section_is_sound(section); left--) {
        read_outline(module, &outline, units);
        g_array_append_val(module->outlines, outline);
    }
    for (guint i = 0; i < module->outline_ranges->len; i++)
        range_map_finish(module->outline_ranges->pdata[i]);
}

void saved_free_outlines(struct saved_module *module)
{
    g_clear_pointer(&module->outlines, g_array_unref);
    g_clear_pointer(&module->outline_ranges, g_ptr_array_unref);
}

static const struct saved_outline *find_outline(struct saved_module *module, uint64_t address, uint32_t level)
{
    saved_load_code(module);
    if (!module->outlines || level >= module->outline_ranges->len)
        return NULL;
    const struct range_entry *range = range_map_find(module->outline_ranges->pdata[level], address);
    return range ? &g_array_index(module->outlines, struct saved_outline, range->value) : NULL;
}

void saved_fill_outline(struct saved_module *module, uint64_t address, uint32_t level,
                        struct outline *outline)
{
    const struct saved_outline *saved = find_outline(module, address, level);
    if (!saved)
        return;
    outline->declaration = saved->declaration;
    outline->prologue = saved->prologue;
    g_array_append_vals(outline->lines, saved->lines->lines, saved->lines->count);
    g_array_append_vals(outline->ranges, saved->ranges, saved->range_count);
}

void saved_add_unit_lines(struct saved_module *module, uint64_t address, GArray *lines)
{
    const struct saved_outline *saved = find_outline(module, address, 0);
    if (saved && saved->unit_lines)
        g_array_append_vals(lines, saved->unit_lines->lines, saved->unit_lines->count);
}

uint64_t saved_unit_key(struct saved_module *module, uint64_t address)
{
    const struct saved_outline *saved = find_outline(module, address, 0);
    return saved ? (uintptr_t)saved->unit_lines : 0;
}

/* The outline's own level; the one before it is its caller. */
static const struct source_level *level_of(struct saved_module *module, const struct saved_outline *outline)
{
    const struct source_location *location = saved_locate_sampled(module, outline->address);
    return location && outline->level < location->count ? &location->levels[outline->level] : NULL;
}

/* The name of a compiled copy may have a clone's suffix, which an inlined one lacks. */
static bool is_same_function(struct saved_module *module, const struct saved_outline *left,
                             const struct saved_outline *right)
{
    const struct source_level *one = level_of(module, left), *other = level_of(module, right);
    if (!one || !other || !one->linkage_name || !other->linkage_name)
        return false;
    if (left->declaration.file && right->declaration.file &&
        (left->declaration.line != right->declaration.line ||
         !g_str_equal(text_base_name(left->declaration.file), text_base_name(right->declaration.file))))
        return false;
    const size_t length = one->literal_name ? strlen(one->linkage_name) : name_stem_length(one->linkage_name);
    return length ==
               (other->literal_name ? strlen(other->linkage_name) : name_stem_length(other->linkage_name)) &&
           strncmp(one->linkage_name, other->linkage_name, length) == 0;
}

static struct instance describe_instance(struct saved_module *module, const struct saved_outline *outline)
{
    struct instance instance = {.place = outline->declaration,
                                .level = outline->level,
                                .entry = outline->address,
                                .ranges = g_array_new(FALSE, FALSE, sizeof(struct address_range))};
    g_array_append_vals(instance.ranges, outline->ranges, outline->range_count);
    if (outline->level) {
        const struct source_level *caller = level_of(module, outline) - 1;
        instance.caller = caller->linkage_name ? caller->linkage_name : "[unknown]";
        instance.literal_name = caller->literal_name;
        instance.place = (struct outline_line){caller->file, caller->line};
    }
    return instance;
}

void saved_add_instances(struct saved_module *module, uint64_t address, uint32_t level, GArray *instances)
{
    const struct saved_outline *wanted = find_outline(module, address, level);
    for (guint i = 0; wanted && i < module->outlines->len; i++) {
        const struct saved_outline *outline = &g_array_index(module->outlines, struct saved_outline, i);
        if (is_same_function(module, wanted, outline))
            g_array_append_vals(instances, (struct instance[]){describe_instance(module, outline)}, 1);
    }
}
