#include "base/text.h"
#include "binary/addr2line/locator.h"
#include "binary/dwarf/store.h"
#include "binary/state/private_fields.h"

static void copy_source(struct binary *binary, const struct code_source *source)
{
    struct code_source *copy = &binary->source;
    *copy = *source;
    copy->path = name_pool_add(&binary->names, source->path ? source->path : "");
    copy->name = name_pool_add(&binary->names, source->name ? source->name : text_base_name(copy->path));
    copy->kernel_release = name_pool_add(&binary->names, source->kernel_release);
    copy->reference_symbol = name_pool_add(&binary->names, source->reference_symbol);
    copy->recording.id = name_pool_add(&binary->names, source->recording.id);
    copy->recording.host = name_pool_add(&binary->names, source->recording.host);
    copy->recording.kallsyms = name_pool_add(&binary->names, source->recording.kallsyms);
    if (copy->kind == CODE_KERNEL && copy->build_id.size)
        copy->kernel_build_id = copy->build_id;
    else if (copy->kind == CODE_KERNEL)
        copy->build_id = copy->kernel_build_id;
}

static void for_each_once(struct binary *binary, void (*apply)(struct once *once))
{
    apply(&binary->files_once);
    apply(&binary->debug_file_once);
    apply(&binary->symbols_once);
    apply(&binary->frame_index_once);
    apply(&binary->dwarf_once);
    apply(&binary->data_names_once);
}

struct binary *binary_new(struct binary_library *library, const struct code_source *source)
{
    struct binary *binary = g_new0(struct binary, 1);
    binary->library = library;
    binary->settings = *binary_library_settings(library);
    name_pool_init(&binary->names);
    copy_source(binary, source);
    for_each_once(binary, once_init);
    binary->frame_tables = frame_tables_new();
    binary->locator = locator_new();
    if (source->kind == CODE_JIT || source->kind == CODE_JIT_DUMP)
        binary->jit_regions = jit_regions_new();
    return binary;
}

struct binary *binary_open(struct binary_library *library, const char *path, GError **error)
{
    g_autofree char *full_path = realpath(path, NULL);
    const struct code_source source = {.kind = CODE_FILE, .path = full_path ? full_path : path};
    struct binary *binary = binary_new(library, &source);
    /* The user names a file of this machine, and may name a debug file. */
    binary->settings.symfs = NULL;
    binary->settings.trust_binaries = true;
    binary->files.elf = elf_file_open(source.path);
    const struct binary_files *files = binary_files(binary);
    if (files->elf || files->foreign)
        return binary;
    if (files->miss.state == BINARY_MISSING)
        error_set(error, "%s", files->miss.problem);
    else
        error_set(error, "%s: not a program or a library", path);
    binary_free(binary);
    return NULL;
}

void binary_free(struct binary *binary)
{
    if (!binary)
        return;
    locator_free(binary->locator);
    jit_regions_free(binary->jit_regions);
    frame_tables_free(binary->frame_tables);
    g_clear_pointer(&binary->data_names, g_array_unref);
    dwarf_store_free(binary->dwarf);
    range_map_deinit(&binary->frame_index);
    binary_symbols_deinit(&binary->symbols);
    elf_file_free(binary->debug_file);
    binary_files_deinit(&binary->files);
    for_each_once(binary, once_deinit);
    name_pool_deinit(&binary->names);
    g_free(binary);
}

bool binary_is_saved(const struct binary *binary)
{
    return binary->source.saved;
}

static const char *dwarf_origin(const struct binary_files *files, const struct elf_file *debug)
{
    if (files->foreign)
        return files->foreign->has_dwarf ? files->foreign->path : NULL;
    return elf_file_debug_section(debug, "info") ? debug->path : NULL;
}

struct binary_status binary_get_code_status(struct binary *binary)
{
    if (binary->source.saved)
        return saved_status(binary->source.saved);
    const struct binary_files *files = binary_files(binary);
    if (files->jit)
        return jit_file_status(files->jit);
    const struct elf_file *overwritten = binary_overwritten_file(binary);
    if (overwritten)
        binary_report_damage(binary, "%s changed while it was being read", overwritten->path);
    const char *damage = atomic_load(&binary->damage);
    return (struct binary_status){damage ? BINARY_DAMAGED : files->miss.state,
                                  damage ? damage : files->miss.problem, .doubt = files->doubt};
}

struct binary_status binary_get_status(struct binary *binary)
{
    binary_load_symbols(binary);
    const struct elf_file *debug = binary_debug_file(binary);
    struct binary_status status = binary_get_code_status(binary);
    if (!binary->files.jit && !binary->source.saved) {
        status.symbols_from = binary->symbols.origin;
        status.dwarf_from = dwarf_origin(&binary->files, debug);
    }
    return status;
}
