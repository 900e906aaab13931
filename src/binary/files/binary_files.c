/* Chooses the files that describe a binary, and maps the recording's places into them. */
#include "binary/elf/elf_symbol.h"
#include "binary/state/private_fields.h"

static bool starts_like_elf(const char *path)
{
    struct mapped_file file;
    if (!mapped_file_open(&file, path, NULL))
        return false;
    const bool is_elf = elf_has_magic(file.bytes, file.size);
    mapped_file_close(&file);
    return is_elf;
}

static void find_program(struct binary *binary, struct binary_files *files)
{
    const struct binary_settings *settings = &binary->settings;
    const struct code_source *source = &binary->source;
    g_autofree char *path = search_recorded_path(settings, source->path);
    files->elf = search_code_file(settings, source, &files->miss, &files->doubt);
    if (!files->elf && files->miss.state == BINARY_DAMAGED && !source->build_id.size &&
        !starts_like_elf(path))
        files->foreign = foreign_file_open(path);
    if (!files->elf)
        files->elf = search_download(settings, source, false, &files->miss);
    /* A debug file alone cannot unwind or be disassembled, but it has the names. */
    if (!files->elf && source->build_id.size)
        files->elf = search_debug_file(settings, source, NULL, &files->miss);
    if (!files->elf)
        search_miss_record(&files->miss, BINARY_MISSING, "%s has no code", path);
}

static void find_kernel_code(struct binary *binary, struct binary_files *files)
{
    const struct code_source *source = &binary->source;
    const bool is_module = source->kind == CODE_KERNEL_MODULE;
    /* kallsyms knows where each section of a module went; of its file only .text can be placed. */
    if (is_module && kernel_symbols_init(&files->kernel, binary->library, source, &files->miss))
        return;
    if (!is_module || source->load_address)
        files->elf = search_code_file(&binary->settings, source, &files->miss, &files->doubt);
    if (!files->elf && !is_module &&
        !kernel_symbols_init(&files->kernel, binary->library, source, &files->miss))
        files->elf = search_download(&binary->settings, source, true, &files->miss);
    uint64_t linked_at;
    if (is_module)
        files->kernel_shift = -source->load_address;
    else if (source->reference_symbol && source->reference_address &&
             elf_file_symbol_value(files->elf, source->reference_symbol, &linked_at))
        files->kernel_shift = linked_at - source->reference_address;
}

static void find_by_kind(struct binary *binary, struct binary_files *files)
{
    const struct code_source *source = &binary->source;
    switch (source->kind) {
    case CODE_FILE:
        find_program(binary, files);
        break;
    case CODE_VDSO:
        files->elf = search_code_file(&binary->settings, source, &files->miss, &files->doubt);
        search_miss_record(&files->miss, BINARY_MISSING,
                           "the vdso of the recorded kernel is not on this machine");
        break;
    case CODE_KERNEL:
    case CODE_KERNEL_MODULE:
        find_kernel_code(binary, files);
        break;
    case CODE_JIT:
    case CODE_JIT_DUMP:
        files->jit = jit_file_new(&binary->settings, source, &binary->names);
        break;
    default:
        break;
    }
}

/* Without a build id, nothing would stop the search from returning to the file that was overwritten. */
static void shun_overwritten_file(struct binary *binary, struct binary_files *files)
{
    if (files->elf && !binary->source.build_id.size &&
        g_str_equal(files->elf->path, binary->overwritten_path))
        g_clear_pointer(&files->elf, elf_file_free);
    if (!files->elf || files->elf->damaged)
        binary_report_damage(binary, "%s was overwritten after it was opened", binary->overwritten_path);
}

static void find_files(struct binary *binary, struct binary_files *files)
{
    if (!files->elf)
        find_by_kind(binary, files);
    if (binary->overwritten_path)
        shun_overwritten_file(binary, files);
    const struct elf_file *elf = files->elf;
    const bool lacks_code = elf && elf->debug_only && binary->source.kind == CODE_FILE;
    if ((elf && !lacks_code) || files->foreign || files->kernel.kallsyms) {
        g_free(files->miss.problem);
        files->miss = (struct search_miss){0};
    }
    if (elf && elf->damaged)
        binary_report_damage(binary, "%s is cut short or has damaged headers", elf->path);
    files->is_go = elf_file_section(elf, ".note.go.buildid") || elf_file_section(elf, ".go.buildinfo") ||
                   elf_file_section(elf, ".gopclntab");
}

const struct binary_files *binary_files(struct binary *binary)
{
    if (once_begin(&binary->files_once)) {
        /* No file of this machine can be trusted to be the build that a saved profile is about. */
        if (!binary->source.saved)
            find_files(binary, &binary->files);
        once_end(&binary->files_once);
    }
    return &binary->files;
}

void binary_files_deinit(struct binary_files *files)
{
    elf_file_free(files->elf);
    foreign_file_free(files->foreign);
    jit_file_free(files->jit);
    kernel_symbols_deinit(&files->kernel);
    g_free(files->miss.problem);
    g_free(files->doubt);
}

static struct elf_file *find_debug_file(struct binary *binary, const struct elf_file *code)
{
    struct search_miss miss = {0};
    struct elf_file *debug = search_debug_file(&binary->settings, &binary->source, code, &miss);
    if (miss.state == BINARY_DAMAGED && (!debug || debug->damaged))
        binary_report_damage(binary, "%s", miss.problem);
    g_free(miss.problem);
    return debug;
}

const struct elf_file *binary_debug_file(struct binary *binary)
{
    const struct elf_file *code = binary_files(binary)->elf;
    if (once_begin(&binary->debug_file_once)) {
        if (code && !elf_file_debug_section(code, "info") && !binary_is_jitted(binary))
            binary->debug_file = find_debug_file(binary, code);
        once_end(&binary->debug_file_once);
    }
    return binary->debug_file ? binary->debug_file : code;
}

const struct elf_file *binary_overwritten_file(struct binary *binary)
{
    const struct elf_file *code = once_is_done(&binary->files_once) ? binary->files.elf : NULL;
    const struct elf_file *debug = once_is_done(&binary->debug_file_once) ? binary->debug_file : NULL;
    if (code && mapped_file_changed(&code->mapping))
        return code;
    return debug && mapped_file_changed(&debug->mapping) ? debug : NULL;
}

/* Segments can share bytes of the file, and then the code is meant. */
static uint64_t address_of_offset(const struct segment *segments, size_t count, uint64_t offset)
{
    uint64_t address = offset;
    for (size_t i = 0; i < count; i++) {
        if (offset - segments[i].offset >= segments[i].size)
            continue;
        address = segments[i].address + (offset - segments[i].offset);
        if (segments[i].executable)
            break;
    }
    return address;
}

uint64_t binary_address_of_place(struct binary *binary, uint64_t place)
{
    if (binary->source.saved)
        return saved_address_of_place(binary->source.saved, place);
    const struct binary_files *files = binary_files(binary);
    const enum code_kind kind = binary->source.kind;
    if (files->foreign)
        return address_of_offset((const void *)files->foreign->segments->data, files->foreign->segments->len,
                                 place);
    if (!files->elf)
        return place;
    if (kind == CODE_KERNEL || kind == CODE_KERNEL_MODULE)
        return place + files->kernel_shift;
    if (binary->source.places_are_relative)
        return place + (files->elf->segment_count ? files->elf->segments[0].address : 0);
    return address_of_offset(files->elf->segments, files->elf->segment_count, place);
}
