#include "annotate/side_list.h"

#include "annotate/source_cache.h"
#include "binary/variables.h"

#include <inttypes.h>

static void add_item(struct side_list *side_list, uint32_t depth, const char *name, const char *type,
                     const char *place, bool is_faint)
{
    const struct side_list_item item = {
        depth, {name, type, place}, .is_faint = is_faint, .cost = cost_none()};
    g_array_append_val(side_list->items, item);
}

static void add_member(struct side_list *side_list, const struct type_member *member)
{
    const char *layout = member->bit_size
                             ? arena_printf(&side_list->storage, "offset %" PRIu64 ", bit %u, %u bits",
                                            member->offset, member->bit_offset, member->bit_size)
                             : arena_printf(&side_list->storage, "offset %" PRIu64 ", size %" PRIu64,
                                            member->offset, member->size);
    add_item(side_list, 2 + member->depth,
             member->name ? arena_printf(&side_list->storage, ".%s", member->name) : "(anonymous)",
             member->type, layout, false);
}

static void add_variable(struct side_list *side_list, const struct variable *variable)
{
    add_item(side_list, 1, variable->name, variable->type, variable->location, !variable->is_available);
    if (variable->real_type)
        add_item(side_list, 2, variable->is_parameter ? "parameter" : "local", variable->real_type, "", true);
    for (uint32_t i = 0; i < variable->member_count; i++)
        add_member(side_list, &variable->members[i]);
    for (uint32_t i = 0; i < variable->live_range_count; i++) {
        const struct live_range *live = &variable->live_ranges[i];
        add_item(
            side_list, 2, "lives",
            arena_printf(&side_list->storage, "%" PRIx64 "-%" PRIx64, live->range.start, live->range.end),
            live->location, true);
    }
}

/* Only samples tie a source line to an address, so a line without any borrows the nearest that has. */
static const struct annotated_line *nearest_with_address(const struct annotated_code *code, uint32_t index)
{
    for (uint32_t distance = 0; distance < code->lines->len; distance++) {
        const uint32_t candidates[] = {index + distance, index - distance};
        for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++) {
            const struct annotated_line *line =
                candidates[i] < code->lines->len ? annotated_code_line(code, candidates[i]) : NULL;
            if (line && (line->kind == LINE_INSTRUCTION || line->site != NO_INDEX))
                return line;
        }
    }
    return NULL;
}

static const struct annotated_site *any_site(const struct annotated_code *code)
{
    for (guint i = 0; i < code->lines->len; i++)
        if (annotated_code_line(code, i)->site != NO_INDEX)
            return annotation_site(code->annotation, annotated_code_line(code, i)->site);
    return NULL;
}

struct side_list *side_list_of_variables(const struct annotated_code *code, uint32_t index,
                                         struct source_cache *sources)
{
    struct side_list *side_list = side_list_new(SIDE_LIST_VARIABLES);
    side_list->title = "variables";
    const struct annotated_line *line = nearest_with_address(code, index);
    const struct annotated_site *site =
        line && line->site != NO_INDEX ? annotation_site(code->annotation, line->site) : any_site(code);
    struct binary *binary = line && site ? source_cache_binary(sources, site) : NULL;
    if (!binary) {
        side_list->message =
            "variables come from the program's debug information, which this profile does not lead to";
        return side_list;
    }
    if (binary_is_saved(binary)) {
        side_list->message = "a saved profile has no variables; open the recording where its binaries are";
        return side_list;
    }
    const uint64_t address = line->kind == LINE_INSTRUCTION ? line->instruction.address : site->address;
    side_list->title = line->number
                           ? arena_printf(&side_list->storage, "variables at line %u, address %" PRIx64,
                                          line->number, address)
                           : arena_printf(&side_list->storage, "variables at address %" PRIx64, address);
    const struct variable_scopes found = binary_variables(binary, address, &side_list->storage);
    for (const struct variable_scope *scope = found.scopes; found.count && scope < found.scopes + found.count;
         scope++) {
        add_item(side_list, 0,
                 arena_printf(&side_list->storage, "%s%s%s", scope->is_block ? BLOCK_PREFIX : "",
                              scope->function ? scope->function : "[unknown]",
                              scope->inlined ? " (inlined)" : ""),
                 "", "", false);
        for (uint32_t i = 0; i < scope->variable_count; i++)
            add_variable(side_list, &scope->variables[i]);
    }
    side_list->message = found.count ? NULL : "the debug information names no variables here";
    return side_list;
}
