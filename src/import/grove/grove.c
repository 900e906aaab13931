#include "import/grove/grove.h"

#include "import/grove/grove_reader.h"

#include <libdeflate.h>

#define DAMAGED "is damaged: %s. Copy or save it again"

static const struct {
    const char *tag;
    section_parser *parse;
} parsers[] = {
    {TAG_INPUT, grove_read_input},         {TAG_MODULE, grove_read_module},
    {TAG_FRAMES, grove_read_frames},       {TAG_STACKS, grove_read_stacks},
    {TAG_HISTORIES, grove_read_histories}, {TAG_LABELS, grove_read_labels},
    {TAG_CONTEXTS, grove_read_contexts},   {TAG_SAMPLES, grove_read_samples},
};

/* A file with one damaged byte in its magic is still ours, and gets the right message. */
bool grove_recognize(const uint8_t *start, size_t size)
{
    size_t right = 0;
    for (size_t i = 0; i < MIN(size, GROVE_MAGIC_SIZE); i++)
        right += start[i] == (uint8_t)GROVE_MAGIC[i];
    return right >= GROVE_MAGIC_SIZE - 1 || (size >= 4 && memcmp(start, GROVE_MAGIC, 4) == 0);
}

static bool read_header(struct byte_stream *stream, uint32_t *checksum, char writer[GROVE_WRITER_SIZE + 1],
                        GError **error)
{
    if (byte_stream_fill(stream, GROVE_HEADER_SIZE) < GROVE_HEADER_SIZE)
        return error_set(error, DAMAGED, "it is cut off");
    const uint8_t *header = byte_stream_bytes(stream);
    const size_t summed = GROVE_HEADER_SIZE - sizeof *checksum;
    *checksum = libdeflate_crc32(0, header, summed);
    if (*checksum != load_u32(header + summed, G_BYTE_ORDER == G_BIG_ENDIAN) ||
        memcmp(header, GROVE_MAGIC, GROVE_MAGIC_SIZE) != 0)
        return error_set(error, DAMAGED, "its header has a wrong checksum");
    const uint32_t version = load_u32(header + GROVE_MAGIC_SIZE, G_BYTE_ORDER == G_BIG_ENDIAN);
    memcpy(writer, header + GROVE_MAGIC_SIZE + sizeof version, GROVE_WRITER_SIZE);
    byte_stream_consume(stream, GROVE_HEADER_SIZE);
    return version <= GROVE_VERSION ||
           error_set(error,
                     "was saved by %s in version %u of the format, and callgrove " CALLGROVE_VERSION
                     " reads up to version %d. Open it with a newer callgrove",
                     writer, version, GROVE_VERSION);
}

/* Leaves the whole section at the start of the stream's buffer. */
static bool fetch_section(struct byte_stream *stream, uint32_t *checksum, struct section_header *header,
                          GError **error)
{
    if (byte_stream_fill(stream, SECTION_HEADER_SIZE) < SECTION_HEADER_SIZE)
        return error_set(error, DAMAGED, "it is cut off");
    *header = section_header_read(byte_stream_bytes(stream));
    if (!section_is_within_limits(header))
        return error_set(error, DAMAGED, "a section is larger than the format allows");
    const size_t size = SECTION_HEADER_SIZE + header->packed_size;
    if (byte_stream_fill(stream, size) < size)
        return error_set(error, DAMAGED, "it is cut off");
    const uint8_t *start = byte_stream_bytes(stream);
    *checksum = libdeflate_crc32(*checksum, start, SECTION_HEADER_SIZE - sizeof *checksum);
    *checksum = libdeflate_crc32(*checksum, start + SECTION_HEADER_SIZE, header->packed_size);
    return *checksum == header->checksum || error_set(error, DAMAGED, "a section has a wrong checksum");
}

static bool parse_section(struct grove_reader *reader, section_parser *parse, const uint8_t *start,
                          GError **error)
{
    struct section_reader section;
    section_reader_init(&section, start);
    const bool has_parsed = !section_is_sound(&section) || parse(reader, &section, error);
    const bool is_sound = section_is_sound(&section);
    section_reader_deinit(&section);
    return has_parsed && (is_sound || error_set(error, "its section %.4s does not follow the format", start));
}

/* Where a section waits that is read later, or NULL. */
static GBytes **place_to_keep(struct grove_reader *reader, const char *tag)
{
    GPtrArray *texts = reader->pending.texts;
    if (g_str_equal(tag, TAG_TEXT)) {
        g_ptr_array_add(texts, NULL);
        return (GBytes **)&texts->pdata[texts->len - 1];
    }
    return g_str_equal(tag, TAG_NAMES)                              ? &reader->pending.names
           : g_str_equal(tag, TAG_CODE)                             ? &reader->pending.code
           : g_str_equal(tag, TAG_EVENTS) && !reader->event_section ? &reader->event_section
                                                                    : NULL;
}

static bool take_section(struct grove_reader *reader, const struct section_header *header,
                         const uint8_t *start, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(parsers); i++)
        if (g_str_equal(header->tag, parsers[i].tag))
            return parse_section(reader, parsers[i].parse, start, error);
    GBytes **kept = place_to_keep(reader, header->tag);
    if (kept) {
        g_clear_pointer(kept, g_bytes_unref);
        *kept = g_bytes_new(start, SECTION_HEADER_SIZE + header->packed_size);
    }
    /* A later release may add sections that a reader can do without. Their tags start in lower case. */
    return kept || g_ascii_islower(header->tag[0]) || g_str_equal(header->tag, TAG_END) ||
           error_set(error, "has a section %s, which this version of the format lacks", header->tag);
}

/* The frames come early, so that they are named while the rest is read. */
static bool is_worth_a_snapshot(const char *tag)
{
    return g_str_equal(tag, TAG_FRAMES) || g_str_equal(tag, TAG_SAMPLES);
}

static bool read_sections(struct grove_reader *reader, struct byte_stream *stream, GError **error)
{
    uint32_t checksum = 0;
    char writer[GROVE_WRITER_SIZE + 1] = "";
    if (!read_header(stream, &checksum, writer, error))
        return false;
    builder_add_fact(reader->builder, SAVED_BY_FACT, writer);
    for (struct section_header header = {0}; !g_str_equal(header.tag, TAG_END);) {
        if (!fetch_section(stream, &checksum, &header, error) ||
            !take_section(reader, &header, byte_stream_bytes(stream), error))
            return false;
        byte_stream_consume(stream, SECTION_HEADER_SIZE + header.packed_size);
        if (stream->is_regular && stream->file_size)
            reader->builder->summary.progress =
                MIN((double)stream->bytes_read / (double)stream->file_size, 1);
        if (is_worth_a_snapshot(header.tag) && !builder_checkpoint(reader->builder, error))
            return false;
    }
    if (!reader->input_count)
        return error_set(error, "holds no recording");
    return !byte_stream_fill(stream, 1) || error_set(error, DAMAGED, "more follows its end");
}

static void reader_deinit(struct grove_reader *reader)
{
    GArray *tables[] = {reader->events,    reader->modules,    reader->frames,
                        reader->histories, reader->label_sets, reader->contexts};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_array_unref(tables[i]);
    g_clear_pointer(&reader->event_section, g_bytes_unref);
    g_clear_pointer(&reader->pending.names, g_bytes_unref);
    g_clear_pointer(&reader->pending.code, g_bytes_unref);
    g_ptr_array_unref(reader->pending.texts);
}

bool grove_import(const struct importer *importer, struct byte_stream *stream, GError **error)
{
    struct builder *builder = importer->builder;
    const struct input *input = builder_input(builder);
    struct grove_reader reader = {
        importer,
        builder,
        input->name,
        input->side,
        .pending.texts = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
        .events = g_array_new(FALSE, FALSE, sizeof(event_id)),
        .modules = g_array_new(FALSE, FALSE, sizeof(module_id)),
        .frames = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
        .histories = g_array_new(FALSE, FALSE, sizeof(stack_id)),
        .label_sets = g_array_new(FALSE, FALSE, sizeof(label_set_id)),
        .contexts = g_array_new(FALSE, FALSE, sizeof(struct context)),
    };
    g_array_append_val(reader.modules, UNKNOWN_MODULE);
    g_array_append_val(reader.label_sets, NO_LABELS);
    builder_set_format(builder, "grove");
    const bool is_read = read_sections(&reader, stream, error);
    reader_deinit(&reader);
    return is_read;
}
