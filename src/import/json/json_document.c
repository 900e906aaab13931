#include "import/json/json_document.h"

#include "import/text/line_reader.h"

#include <inttypes.h>
#include <yajl/yajl_parse.h>

#define MAX_JSON_SIZE (2ULL << 30)

/* yajl reads an unfinished token again with each piece of text, so the pieces are large and tokens limited.
 */
enum { MAX_NESTING = 128, MAX_TOKEN_SIZE = 16 << 20, PIECE_SIZE = 1 << 20, SMALL_INTEGER_DIGITS = 18 };

struct document_reader {
    struct json_document *document;
    size_t count;
    size_t capacity;
    struct open_container {
        size_t node;
        uint32_t length;
    } open[MAX_NESTING + 1]; /* the first holds the root */
    unsigned depth;
};

/* yajl's callbacks return whether it should go on. */
static int add_node(struct document_reader *reader, enum json_kind kind, uint64_t payload)
{
    struct json_document *document = reader->document;
    if (reader->count == reader->capacity) {
        reader->capacity += reader->capacity / 4 + 1024;
        document->nodes = g_renew(struct json_node, document->nodes, reader->capacity);
    }
    document->nodes[reader->count++] = (struct json_node){kind, payload};
    reader->open[reader->depth].length++;
    return true;
}

static int add_null(void *reader)
{
    return add_node(reader, KIND_NULL, 0);
}

static int add_boolean(void *reader, int value)
{
    return add_node(reader, KIND_BOOLEAN, value != 0);
}

static int add_number(void *data, const char *text, size_t length)
{
    struct document_reader *reader = data;
    uint64_t integer = 0;
    size_t digits = 0;
    for (; digits < MIN(length, SMALL_INTEGER_DIGITS) && g_ascii_isdigit(text[digits]); digits++)
        integer = integer * 10 + (uint64_t)(text[digits] - '0');
    return digits == length ? add_node(reader, KIND_INTEGER, integer)
                            : add_node(reader, KIND_NUMBER,
                                       (uintptr_t)arena_text(&reader->document->numbers, text, length));
}

static int add_string(void *data, const unsigned char *text, size_t length)
{
    struct document_reader *reader = data;
    return add_node(reader, KIND_STRING,
                    (uintptr_t)string_pool_add_text(&reader->document->strings, (const char *)text, length));
}

static int open_container(struct document_reader *reader, enum json_kind kind)
{
    if (reader->depth == MAX_NESTING)
        return false;
    add_node(reader, kind, 0);
    reader->open[++reader->depth] = (struct open_container){reader->count - 1, 0};
    return true;
}

static int open_object(void *reader)
{
    return open_container(reader, KIND_OBJECT);
}

static int open_array(void *reader)
{
    return open_container(reader, KIND_ARRAY);
}

static int close_container(void *data)
{
    struct document_reader *reader = data;
    const struct open_container open = reader->open[reader->depth--];
    reader->document->nodes[open.node].payload =
        (uint64_t)(reader->count - open.node - 1) << JSON_LENGTH_BITS | open.length;
    return true;
}

static bool refuse_text(yajl_handle parser, yajl_status status, uint64_t offset, GError **error)
{
    if (status == yajl_status_client_canceled)
        return error_set(error, "its JSON is nested past the limit of %d levels", MAX_NESTING);
    unsigned char *cause = yajl_get_error(parser, false, NULL, 0);
    error_set(error, "is damaged JSON near offset %" PRIu64 ": %s", offset + yajl_get_bytes_consumed(parser),
              g_strchomp((char *)cause));
    yajl_free_error(parser, cause);
    return false;
}

static bool parse_stream(struct document_reader *reader, yajl_handle parser, struct byte_stream *stream,
                         GError **error)
{
    const bool is_known_too_large = !stream->inflater && stream->file_size > MAX_JSON_SIZE;
    size_t unfinished = 0; /* bytes since the last piece in which a value ended */
    for (size_t size; (size = byte_stream_fill(stream, PIECE_SIZE)); byte_stream_consume(stream, size)) {
        if (is_known_too_large || stream->offset + size > MAX_JSON_SIZE)
            return error_set(error, "is past the limit of 2 GiB of unpacked JSON");
        const size_t count = reader->count;
        const yajl_status status = yajl_parse(parser, byte_stream_bytes(stream), size);
        if (status != yajl_status_ok)
            return refuse_text(parser, status, stream->offset, error);
        unfinished = reader->count == count ? unfinished + size : 0;
        if (unfinished > MAX_TOKEN_SIZE)
            return error_set(error, "a value in its JSON is past the limit of 16 MiB");
        if (!builder_checkpoint(stream->importer->builder, error))
            return false;
    }
    return yajl_complete_parse(parser) == yajl_status_ok ||
           error_set(error, "is cut off: its JSON ends unfinished after %" PRIu64 " bytes", stream->offset);
}

static void *allocate(void *context G_GNUC_UNUSED, size_t size)
{
    return g_malloc(size);
}

static void *reallocate(void *context G_GNUC_UNUSED, void *block, size_t size)
{
    return g_realloc(block, size);
}

static void release(void *context G_GNUC_UNUSED, void *block)
{
    g_free(block);
}

bool json_document_read(struct json_document *document, struct byte_stream *stream, GError **error)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = add_null,
        .yajl_boolean = add_boolean,
        .yajl_number = add_number,
        .yajl_string = add_string,
        .yajl_start_map = open_object,
        .yajl_map_key = add_string,
        .yajl_end_map = close_container,
        .yajl_start_array = open_array,
        .yajl_end_array = close_container,
    };
    *document = (struct json_document){0};
    string_pool_init(&document->strings);
    struct document_reader reader = {.document = document};
    /* yajl does not look whether malloc failed. */
    yajl_alloc_funcs memory = {allocate, reallocate, release, NULL};
    yajl_handle parser = yajl_alloc(&callbacks, &memory, &reader);
    /* Names are made printable when they are shown, as those of every other format are. */
    yajl_config(parser, yajl_dont_validate_strings, 1);
    const size_t buffered = byte_stream_fill(stream, PIECE_SIZE);
    byte_stream_consume(stream, text_lead_size(byte_stream_bytes(stream), buffered));
    const bool is_read = parse_stream(&reader, parser, stream, error);
    yajl_free(parser);
    return is_read;
}

void json_document_deinit(struct json_document *document)
{
    g_free(document->nodes);
    string_pool_deinit(&document->strings);
    arena_deinit(&document->numbers);
}
