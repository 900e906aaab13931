/* The sections of each module, and the text of its source files. */
#include "base/compare.h"
#include "binary/saved/saved_module.h"
#include "output/grove/saver.h"

void module_saver_note_file(struct module_saver *module, const char *path, uint64_t address)
{
    if (path && !g_hash_table_contains(module->files, path))
        g_hash_table_insert(module->files, (void *)path, g_memdup2(&address, sizeof address));
}

static int compare_addresses(const void *left, const void *right)
{
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

static void collect_addresses(struct module_saver *module, const struct saved_frame *frames, uint32_t count)
{
    const struct frame_symbols *symbols = module->saver->job->symbols;
    GArray *addresses = module->addresses;
    for (uint32_t i = 0; i < count; i++) {
        const struct frame *frame = profile_frame(symbols->profile, frames[i].id);
        for (uint32_t level = 0; level < profile_input_level_count(symbols->profile, frame); level++)
            module_saver_note_file(module, profile_input_level(symbols->profile, frame, level)->file,
                                   frame->place);
        if (!frame->input_levels)
            g_array_append_val(addresses, symbols->address_of_frame[frames[i].id.index].address);
    }
    g_array_sort(addresses, compare_addresses);
    uint64_t *all = (uint64_t *)addresses->data;
    guint kept = 0;
    for (guint i = 0; i < addresses->len; i++)
        if (!kept || all[i] != all[kept - 1])
            all[kept++] = all[i];
    g_array_set_size(addresses, kept);
}

static void end_section(struct module_saver *module, const char *tag)
{
    saver_flush(module->saver, tag, 0);
    key_map_deinit(&module->labels);
    key_map_deinit(&module->locations);
    module->labels = module->locations = (struct key_map){0};
}

static void save_code(struct module_saver *module, const struct saved_frame *frames, uint32_t count)
{
    save_names(module, frames, count);
    end_section(module, TAG_NAMES);
    g_autoptr(GArray) ranges = save_outlines(module);
    if (module->saver->job->omits_source)
        g_array_set_size(ranges, 0);
    save_instructions(module, ranges);
    end_section(module, TAG_CODE);
}

/* Returns one more than the text's number. Modules often share a file, which is then saved once. */
static uint32_t save_text(struct saver *saver, const struct source_file *file)
{
    GString *text = saver->section.bytes;
    for (uint32_t i = 0; i < file->line_count; i++)
        g_string_append_c(g_string_append(text, file->lines[i].text), '\n');
    char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, (gssize)text->len);
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(saver->texts, checksum));
    if (number) {
        g_string_truncate(text, 0);
    } else {
        number = g_hash_table_size(saver->texts) + 1;
        saver_flush(saver, TAG_TEXT, 0);
    }
    g_hash_table_insert(saver->texts, checksum, GUINT_TO_POINTER(number));
    return number;
}

struct listed_file {
    const char *path;
    const struct source_file *file;
    uint32_t text_plus_one;
};

static GArray *save_texts(struct module_saver *module)
{
    struct saver *saver = module->saver;
    GArray *listed = g_array_new(FALSE, FALSE, sizeof(struct listed_file));
    g_autoptr(GList) paths = g_list_sort(g_hash_table_get_keys(module->files), (GCompareFunc)strcmp);
    for (const GList *path = paths; path && !saver->job->omits_source && !saver_should_stop(saver);
         path = path->next) {
        const struct annotated_site site = {module->id,
                                            *(uint64_t *)g_hash_table_lookup(module->files, path->data),
                                            .has_binary = module->binary != NULL};
        const struct source_file *file = source_cache_get(saver->job->sources, path->data, &site);
        g_array_append_vals(
            listed, &(struct listed_file){path->data, file, file->path ? save_text(saver, file) : 0}, 1);
    }
    return listed;
}

static void put_status(struct section_writer *section, struct binary *binary)
{
    const struct binary_status status = binary ? binary_get_status(binary) : (struct binary_status){0};
    put_number(section, status.state);
    put_string(section, status.problem);
    put_string(section, status.symbols_from);
    put_string(section, status.dwarf_from);
    put_string(section, status.doubt);
}

static void put_module(struct module_saver *module, const struct code_source *source, const GArray *files)
{
    struct section_writer *section = module->section;
    put_number(section, source->kind);
    put_string(section, source->name);
    put_string(section, source->path);
    put_bytes(section, source->build_id.bytes, source->build_id.size);
    put_status(section, module->binary);
    put_number(section,
               !module->saver->job->omits_source && (!source->saved || saved_has_source(source->saved)));
    put_number(section, files->len);
    for (guint i = 0; i < files->len; i++) {
        const struct listed_file *listed = &g_array_index(files, struct listed_file, i);
        put_string(section, listed->path);
        put_string(section, listed->file->path);
        put_string(section, listed->file->path ? listed->file->problem : NULL);
        put_number(section, listed->text_plus_one);
    }
}

static void save_module(struct saver *saver, module_id id, const struct saved_frame *frames, uint32_t count)
{
    const struct code_source *source = profile_module(saver->snapshot->profile, id);
    g_autoptr(GArray) addresses = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    struct module_saver module = {saver, &saver->section, id, .addresses = addresses, .files = files};
    collect_addresses(&module, frames, count);
    /* The note on JIT code without names blames a jitdump, although no frame is in it. */
    if (addresses->len || source->kind == CODE_JIT_DUMP)
        module.binary = binary_set_get(saver->job->binaries, id);
    if (module.binary)
        save_code(&module, frames, count);
    g_autoptr(GArray) listed = save_texts(&module);
    put_module(&module, source, listed);
    end_section(&module, TAG_MODULE);
}

void save_modules(struct saver *saver)
{
    const struct saved_frame *frames = (const struct saved_frame *)saver->frames->data;
    const uint32_t twin = saver->snapshot->module_count;
    for (uint32_t number = 0, first = 0, end = 0; number <= twin && !saver_should_stop(saver);
         number++, first = end) {
        while (end < saver->frames->len && frames[end].module == number)
            end++;
        if (number == twin && end > first)
            save_module(saver, UNKNOWN_MODULE, frames + first, end - first);
        else if (number != twin && number != UNKNOWN_MODULE.index)
            save_module(saver, (module_id){number}, frames + first, end - first);
    }
}
