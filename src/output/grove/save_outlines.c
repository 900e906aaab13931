/* The lines and ranges of every function and inlined instance that a frame is in. */
#include "base/compare.h"
#include "binary/outline.h"
#include "output/grove/saver.h"

struct found_outline {
    uint64_t address;
    uint32_t level;
    struct outline outline;
};

struct outline_search {
    struct module_saver *module;
    GArray *found;      /* struct found_outline */
    GPtrArray *covered; /* for each level, a GTree of the ranges that have been found */
    GArray *code;       /* struct address_range */
};

static int compare_ranges(const void *left, const void *right)
{
    return COMPARE(((const struct address_range *)left)->start, ((const struct address_range *)right)->start);
}

static int seek_address(const void *key, const void *data)
{
    const struct address_range *range = key;
    const uint64_t address = *(const uint64_t *)data;
    return address < range->start ? -1 : address >= range->end;
}

static void clear_outline(void *found)
{
    outline_deinit(&((struct found_outline *)found)->outline);
}

static void find_outline(struct outline_search *search, uint64_t address, uint32_t level)
{
    if (level == search->covered->len)
        g_ptr_array_add(search->covered, g_tree_new(compare_ranges));
    GTree *covered = search->covered->pdata[level];
    if (g_tree_search(covered, seek_address, &address))
        return;
    struct found_outline found = {address, level, .outline.lines = NULL};
    binary_outline(search->module->binary, address, level, &found.outline);
    GArray *ranges = found.outline.ranges;
    for (guint i = 0; i < ranges->len; i++)
        g_tree_insert(covered, &g_array_index(ranges, struct address_range, i), ranges);
    if (!level)
        g_array_append_vals(search->code, ranges->data, ranges->len);
    g_array_append_val(search->found, found);
}

static void put_lines(struct section_writer *section, const GArray *lines)
{
    put_number(section, lines->len);
    for (guint i = 0; i < lines->len; i++) {
        const struct outline_line *line = &g_array_index(lines, struct outline_line, i);
        const bool follows = i && line->file == line[-1].file && line->line > line[-1].line;
        put_number(section, follows ? line->line - line[-1].line : 0);
        if (!follows) {
            put_string(section, line->file);
            put_number(section, line->line);
        }
    }
}

static void put_range(struct section_writer *section, struct address_range range, uint64_t from)
{
    put_signed(section, (int64_t)(range.start - from));
    put_number(section, range.end - range.start);
}

static void put_ranges(struct section_writer *section, const GArray *ranges, uint64_t from)
{
    put_number(section, ranges->len);
    for (guint i = 0; i < ranges->len; from = g_array_index(ranges, struct address_range, i++).end)
        put_range(section, g_array_index(ranges, struct address_range, i), from);
}

static void put_outline(struct module_saver *module, const struct found_outline *found, struct key_map *units)
{
    struct section_writer *section = module->section;
    const struct outline *outline = &found->outline;
    put_number(section, found->level);
    put_ranges(section, outline->ranges, found->address);
    put_string(section, outline->declaration.file);
    put_number(section, outline->declaration.line);
    put_number(section, outline->prologue.end != 0);
    if (outline->prologue.end)
        put_range(section, outline->prologue, found->address);
    put_lines(section, outline->lines);
    if (put_reference(section, units, found->level ? 0 : binary_unit_key(module->binary, found->address))) {
        g_autoptr(GArray) lines = binary_unit_lines(module->binary, found->address);
        put_lines(section, lines);
    }
    module_saver_note_file(module, outline->declaration.file, found->address);
    for (guint i = 0; i < outline->lines->len; i++)
        module_saver_note_file(module, g_array_index(outline->lines, struct outline_line, i).file,
                               found->address);
}

/* One that has only its symbol's range is left out, as a reader makes that itself. */
static void put_outlines(struct module_saver *module, const GArray *all)
{
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++) {
        struct found_outline *found = &g_array_index(all, struct found_outline, i);
        const struct outline *outline = &found->outline;
        if (outline->ranges->len && (outline->lines->len || outline->declaration.file || found->level))
            g_ptr_array_add(kept, found);
    }
    put_number(module->section, kept->len);
    struct key_map units = {0};
    uint64_t previous = 0;
    for (guint i = 0; i < kept->len; i++) {
        const struct found_outline *found = kept->pdata[i];
        put_number(module->section, found->address - previous);
        put_outline(module, found, &units);
        previous = found->address;
    }
    key_map_deinit(&units);
}

GArray *save_outlines(struct module_saver *module)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(struct found_outline));
    g_autoptr(GPtrArray) covered = g_ptr_array_new_with_free_func((GDestroyNotify)g_tree_unref);
    g_array_set_clear_func(found, clear_outline);
    struct outline_search search = {module, found, covered,
                                    g_array_new(FALSE, FALSE, sizeof(struct address_range))};
    for (guint i = 0; i < module->addresses->len && !is_cancelled(module->saver->job->cancel); i++) {
        const uint64_t address = g_array_index(module->addresses, uint64_t, i);
        const uint32_t level_count = MAX(binary_locate(module->binary, address).count, 1);
        for (uint32_t level = 0; level < level_count; level++)
            find_outline(&search, address, level);
    }
    put_outlines(module, found);
    g_array_sort(search.code, compare_ranges);
    return search.code;
}
