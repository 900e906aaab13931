#include "annotate/instructions.h"

#include "annotate/jump_arrows.h"
#include "binary/disassembly.h"

#include "base/containers/key_map.h"
#include "binary/addr2line.h"
#include "symbolize/brief_name.h"

struct code_lister {
    struct code_builder *builder;
    GHashTable *names; /* for the user, by linkage name */
    struct source_level last;
    struct key_map line_of_byte;
};

static const char *name_of(struct code_lister *lister, const struct source_level *level)
{
    if (!level->linkage_name)
        return "[unknown]";
    const char *name = g_hash_table_lookup(lister->names, level->linkage_name);
    if (!name) {
        g_autofree char *brief =
            brief_name_new(level->linkage_name, level->literal_name, lister->builder->keep_mangled);
        name = arena_string(&lister->builder->code->storage, brief);
        g_hash_table_insert(lister->names, (void *)level->linkage_name, (void *)name);
    }
    return name;
}

/* Above an instruction stands its innermost line, which says most about what it does. */
static void add_context(struct code_lister *lister, const struct source_level *innermost, const char *inlined)
{
    if (!innermost->file || !innermost->line ||
        (innermost->line == lister->last.line && g_strcmp0(innermost->file, lister->last.file) == 0))
        return;
    lister->last = *innermost;
    struct annotated_line line = {LINE_CONTEXT, innermost->file, innermost->line, .site = NO_INDEX,
                                  .inlined = inlined};
    annotated_code_fetch_text(lister->builder, &line);
    g_array_append_val(lister->builder->code->lines, line);
}

static void add_instruction(struct code_lister *lister, const struct code_copy *copy,
                            const struct instruction *instruction)
{
    struct annotated_code *code = lister->builder->code;
    struct annotated_line line = {LINE_INSTRUCTION, .source.text = instruction->text, .has_code = true,
                                  .site = NO_INDEX, .instruction = *instruction};
    const struct source_location location = binary_locate(copy->binary, instruction->address);
    if (location.count > copy->site->level) {
        const struct source_level *innermost = &location.levels[location.count - 1];
        line.file = location.levels[copy->site->level].file;
        line.number = location.levels[copy->site->level].line;
        line.local_path = line.file
                              ? source_file_local_path(source_cache_get(lister->builder->sources, line.file,
                                                                        lister->builder->heaviest_site))
                              : NULL;
        line.inlined = location.count - 1 > copy->site->level ? name_of(lister, innermost) : NULL;
        add_context(lister, innermost, line.inlined);
    }
    /* A caller's address is somewhere inside its call instruction. */
    for (uint32_t byte = 0; byte < instruction->size; byte++)
        key_map_set(&lister->line_of_byte, instruction->address + byte, code->lines->len);
    g_array_append_val(code->lines, line);
}

static bool add_copy(struct code_lister *lister, const struct code_copy *copy, GError **error)
{
    struct annotated_code *code = lister->builder->code;
    for (guint i = 0; i < copy->outline.ranges->len; i++) {
        const struct address_range range = g_array_index(copy->outline.ranges, struct address_range, i);
        g_autoptr(GArray) instructions = g_array_new(FALSE, FALSE, sizeof(struct instruction));
        if (key_map_get(&lister->line_of_byte, range.start) != KEY_MAP_ABSENT)
            continue;
        if (!binary_disassemble(copy->binary, range, code->options.syntax, &code->storage, instructions,
                                error))
            return false;
        if (code->lines->len)
            annotated_code_add_heading(
                code, i == 0 && copy->site->host.name
                          ? arena_printf(&code->storage, "inlined into %s", copy->site->host.name)
                          : "");
        lister->last = (struct source_level){0};
        for (guint j = 0; j < instructions->len; j++)
            add_instruction(lister, copy, &g_array_index(instructions, struct instruction, j));
    }
    return true;
}

static void place_sites(const struct code_lister *lister)
{
    struct annotated_code *code = lister->builder->code;
    const uint32_t elsewhere = code->lines->len;
    for (guint i = 0; i < code->annotation->sites->len; i++) {
        const struct annotated_site *site = annotation_site(code->annotation, i);
        const bool is_same_build = site->module.index == lister->builder->heaviest_site->module.index;
        const uint32_t index = is_same_build && !site->is_unplaced
                                   ? key_map_get(&lister->line_of_byte, site->address)
                                   : KEY_MAP_ABSENT;
        code->line_of_site[i] = index == KEY_MAP_ABSENT ? elsewhere : index;
        if (index == KEY_MAP_ABSENT && code->lines->len == elsewhere)
            g_array_append_vals(code->lines,
                                &(struct annotated_line){LINE_UNKNOWN,
                                                         .source.text = site->is_unplaced
                                                                            ? "(at a call that is not known)"
                                                                            : "(in another copy or build)",
                                                         .has_code = true, .site = NO_INDEX},
                                1);
    }
}

bool annotated_code_add_instructions(struct code_builder *builder)
{
    struct annotated_code *code = builder->code;
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    g_autoptr(GError) error = NULL;
    struct code_lister lister = {builder, .names = names};
    for (guint i = 0; i < builder->copies->len && !error; i++) {
        const struct code_copy *copy = &g_array_index(builder->copies, struct code_copy, i);
        if (copy->site->module.index == builder->heaviest_site->module.index)
            add_copy(&lister, copy, &error);
    }
    const bool has_code = code->lines->len > 0;
    if (has_code) {
        place_sites(&lister);
        annotated_code_draw_jumps(code);
    } else {
        code->message = arena_printf(&code->storage, "no instructions: %s",
                                     error ? error->message : "its code is not on this machine");
    }
    key_map_deinit(&lister.line_of_byte);
    return has_code;
}
