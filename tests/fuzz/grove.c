/* No mutation would get past checksums and zstd, so an input is the sections unpacked: each is a tag, a
 * 16-bit size and its bytes. They are packed here. An input with the format's magic goes to the reader as it
 * is. */
#include "import/grove/grove.h"

#include "base/grove/section_writer.h"
#include "binary/binary_set.h"
#include "binary/outline.h"
#include "binary/saved/saved_module.h"
#include "binary/source_file.h"
#include "import/import.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

enum { MOST_ASKED_FRAMES = 64 };

static void ask_about_level(struct binary *binary, uint64_t address, uint32_t level)
{
    struct outline outline;
    binary_outline(binary, address, level, &outline);
    outline_deinit(&outline);
    g_array_unref(binary_find_instances(binary, address, level));
}

static void ask_about_place(struct binary *binary, struct saved_module *saved, uint64_t place)
{
    const uint64_t address = binary_address_of_place(binary, place);
    struct symbol symbol;
    if (binary_find_symbol(binary, address, &symbol))
        saved_label(saved, &symbol);
    const struct source_location location = binary_locate(binary, address);
    for (uint32_t level = 0; level < location.count; level++) {
        ask_about_level(binary, address, level);
        if (location.levels[level].file)
            source_file_free(source_file_unpack(saved, location.levels[level].file));
    }
    g_array_unref(binary_unit_lines(binary, address));
    size_t size;
    const uint8_t *code = saved_code_at(saved, address + 1, &size);
    g_free(code ? g_memdup2(code, size) : NULL);
    saved_locate(saved, address + 1);
}

/* A module's sections are only read once something is asked of it. */
static bool import_and_ask(const struct importer *importer, struct byte_stream *stream, GError **error)
{
    const bool imported = grove_import(importer, stream, error);
    const struct profile *profile = &importer->builder->profile;
    for (frame_id id = {0}; id.index < MIN(profile_frame_count(profile), MOST_ASKED_FRAMES); id.index++) {
        const struct frame *frame = profile_frame(profile, id);
        struct saved_module *saved = binary_set_saved(importer->binaries, frame->module);
        struct binary *binary = saved ? binary_set_get(importer->binaries, frame->module) : NULL;
        if (binary)
            ask_about_place(binary, saved, frame->place);
    }
    return imported;
}

static void pack_sections(struct cursor input, FILE *out)
{
    struct grove_file file;
    struct section_writer section;
    grove_file_begin(&file, out);
    section_writer_init(&section);
    while (cursor_left(&input) >= GROVE_TAG_SIZE + sizeof(uint16_t)) {
        const char *tag = (const char *)cursor_take(&input, GROVE_TAG_SIZE);
        const size_t wanted = cursor_u16(&input);
        const size_t size = MIN(wanted, cursor_left(&input));
        g_string_append_len(section.bytes, (const char *)cursor_take(&input, size), (gssize)size);
        section_writer_flush(&section, &file, tag);
    }
    section_writer_deinit(&section);
    grove_file_end(&file, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (grove_recognize(bytes, size)) {
        fuzz_reader(import_and_ask, bytes, size);
        return 0;
    }
    char *packed = NULL;
    size_t packed_size = 0;
    FILE *out = open_memstream(&packed, &packed_size);
    pack_sections(cursor_over(bytes, size, false), out);
    fclose(out);
    fuzz_reader(import_and_ask, (const uint8_t *)packed, packed_size);
    free(packed);
    return 0;
}
