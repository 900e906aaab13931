#include "binary/saved/private_fields.h"

static void part_init(struct saved_part *part, GBytes *packed)
{
    *part = (struct saved_part){packed ? g_bytes_ref(packed) : NULL, .labels = g_ptr_array_new(),
                                .locations = g_ptr_array_new()};
    once_init(&part->once);
}

static void part_deinit(struct saved_part *part)
{
    g_clear_pointer(&part->packed, g_bytes_unref);
    once_deinit(&part->once);
    section_reader_deinit(&part->section);
    arena_deinit(&part->storage);
    g_ptr_array_unref(part->labels);
    g_ptr_array_unref(part->locations);
}

static const char *keep_string(struct saved_module *module, GHashTable *kept, struct section_reader *section)
{
    const char *text = get_string(section);
    const char *copy = g_hash_table_lookup(kept, text);
    if (text && !copy)
        g_hash_table_insert(kept, (void *)text, (void *)(copy = arena_string(&module->storage, text)));
    return copy;
}

static void release_file(void *pointer)
{
    struct saved_file *file = pointer;
    g_clear_pointer(&file->text, g_bytes_unref);
}

static void read_file(struct saved_module *module, GHashTable *kept, struct section_reader *section,
                      const GPtrArray *texts)
{
    struct saved_file *file = ARENA_NEW(&module->storage, struct saved_file, 1);
    const char *path = keep_string(module, kept, section);
    file->read_from = keep_string(module, kept, section);
    file->problem = keep_string(module, kept, section);
    const uint32_t text = get_below(section, texts->len + 1ULL);
    if (!section_expect(section, path && (!text || file->read_from)))
        return;
    file->text = text ? g_bytes_ref(texts->pdata[text - 1]) : NULL;
    g_hash_table_insert(module->files, (void *)path, file);
}

struct saved_module *saved_module_new(struct section_reader *section, const struct saved_sections *sections)
{
    struct saved_module *module = g_new0(struct saved_module, 1);
    part_init(&module->names, sections->names);
    part_init(&module->code, sections->code);
    module->files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, release_file);
    g_autoptr(GHashTable) kept = g_hash_table_new(NULL, NULL);
    module->status.state = get_below(section, BINARY_DAMAGED + 1);
    module->status.problem = keep_string(module, kept, section);
    module->status.symbols_from = keep_string(module, kept, section);
    module->status.dwarf_from = keep_string(module, kept, section);
    module->status.doubt = keep_string(module, kept, section);
    module->has_source = get_below(section, 2);
    for (uint32_t left = get_count(section); left && section_is_sound(section); left--)
        read_file(module, kept, section, sections->texts);
    return module;
}

void saved_module_free(struct saved_module *module)
{
    saved_free_outlines(module);
    part_deinit(&module->names);
    part_deinit(&module->code);
    g_hash_table_unref(module->files);
    arena_deinit(&module->storage);
    g_free(module);
}

struct binary_status saved_status(struct saved_module *module)
{
    saved_load_names(module);
    struct binary_status status = module->status;
    if (atomic_load(&module->is_damaged)) {
        status.state = BINARY_DAMAGED;
        status.problem = "a module in the saved profile does not follow the format";
    }
    return status;
}

bool saved_has_source(const struct saved_module *module)
{
    return module->has_source;
}

const struct saved_file *saved_find_file(const struct saved_module *module, const char *path)
{
    return g_hash_table_lookup(module->files, path);
}
