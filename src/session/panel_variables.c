#include "session/panel.h"

#include "binary/variables.h"
#include "session/source_cache.h"

#include <inttypes.h>

static void add_item(struct panel *panel, uint32_t depth, const char *name, const char *type,
                     const char *place, bool is_faint)
{
    const struct panel_item item = {depth, {name, type, place}, .is_faint = is_faint};
    g_array_append_val(panel->items, item);
}

static void add_member(struct panel *panel, const struct type_member *member)
{
    const char *layout = member->bit_size
                             ? arena_printf(&panel->storage, "offset %" PRIu64 ", bit %u, %u bits",
                                            member->offset, member->bit_offset, member->bit_size)
                             : arena_printf(&panel->storage, "offset %" PRIu64 ", size %" PRIu64,
                                            member->offset, member->size);
    add_item(panel, 2 + member->depth,
             member->name ? arena_printf(&panel->storage, ".%s", member->name) : "(anonymous)", member->type,
             layout, false);
}

static void add_variable(struct panel *panel, const struct variable *variable)
{
    add_item(panel, 1, variable->name, variable->type, variable->location, !variable->is_available);
    if (variable->real_type)
        add_item(panel, 2, variable->is_parameter ? "parameter" : "local", variable->real_type, "", true);
    for (uint32_t i = 0; i < variable->member_count; i++)
        add_member(panel, &variable->members[i]);
    for (uint32_t i = 0; i < variable->live_range_count; i++) {
        const struct live_range *live = &variable->live_ranges[i];
        add_item(panel, 2, "lives",
                 arena_printf(&panel->storage, "%" PRIx64 "-%" PRIx64, live->range.start, live->range.end),
                 live->location, true);
    }
}

/* Only samples tie a source line to an address, so a line without any borrows the nearest that has. */
static const struct page_line *nearest_with_address(const struct page *page, uint32_t index)
{
    for (uint32_t distance = 0; distance < page->lines->len; distance++) {
        const uint32_t candidates[] = {index + distance, index - distance};
        for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++) {
            const struct page_line *line =
                candidates[i] < page->lines->len ? page_line_at(page, candidates[i]) : NULL;
            if (line && (line->kind == PAGE_INSTRUCTION || line->site != NO_INDEX))
                return line;
        }
    }
    return NULL;
}

static const struct annotated_site *any_site(const struct page *page)
{
    for (guint i = 0; i < page->lines->len; i++)
        if (page_line_at(page, i)->site != NO_INDEX)
            return annotation_site(page->annotation, page_line_at(page, i)->site);
    return NULL;
}

struct panel *panel_of_variables(const struct page *page, uint32_t index, struct source_cache *sources)
{
    struct panel *panel = panel_new(PANEL_VARIABLES);
    panel->title = "variables";
    const struct page_line *line = nearest_with_address(page, index);
    const struct annotated_site *site =
        line && line->site != NO_INDEX ? annotation_site(page->annotation, line->site) : any_site(page);
    struct binary *binary = line && site ? source_cache_binary(sources, site) : NULL;
    if (!binary) {
        panel->message =
            "variables come from the program's debug information, which this profile does not lead to";
        return panel;
    }
    const uint64_t address = line->kind == PAGE_INSTRUCTION ? line->instruction.address : site->address;
    panel->title = line->number ? arena_printf(&panel->storage, "variables at line %u, address %" PRIx64,
                                               line->number, address)
                                : arena_printf(&panel->storage, "variables at address %" PRIx64, address);
    const struct variable_scopes found = binary_variables(binary, address, &panel->storage);
    for (const struct variable_scope *scope = found.scopes; found.count && scope < found.scopes + found.count;
         scope++) {
        add_item(panel, 0,
                 arena_printf(&panel->storage, "%s%s%s", scope->is_block ? BLOCK_PREFIX : "",
                              scope->function ? scope->function : "[unknown]",
                              scope->inlined ? " (inlined)" : ""),
                 "", "", false);
        for (uint32_t i = 0; i < scope->variable_count; i++)
            add_variable(panel, &scope->variables[i]);
    }
    panel->message = found.count ? NULL : "the debug information names no variables here";
    return panel;
}
