#include "binary/jit/jit_lines.h"

#include "base/compare.h"
#include "profile/name_location.h"

/* V8 and LLVM add this to each address, as that is where `perf inject` puts the code in its files. */
enum { ADDRESS_BIAS = 0x40, ENTRY_HEADER_SIZE = 16 };

/* In place of a path, this stands for that of the entry before. */
#define SAME_FILE "\xff"

struct line_reader {
    struct jit_lines_input input;
    struct string_pool *names;
    const char *own_path;    /* as the function's name gives it, or NULL */
    const uint8_t *own_mark; /* the bytes that stand for that path, or NULL */
    const char *last_file;
};

static bool is_text(const char *name)
{
    for (const char *at = name; *at; at++)
        if (g_ascii_iscntrl(*at))
            return false;
    return name[0] && g_utf8_validate(name, -1, NULL);
}

static uint64_t offset_of(const struct line_reader *reader, uint64_t address)
{
    return address - reader->input.code.start - (reader->input.writer == JIT_OTHER ? 0 : ADDRESS_BIAS);
}

static bool is_in_code(const struct line_reader *reader, uint64_t offset)
{
    return offset <= reader->input.code.end - reader->input.code.start;
}

static bool is_at_entry_or_end(const struct line_reader *reader, struct cursor entries)
{
    return cursor_left(&entries) < ENTRY_HEADER_SIZE ||
           is_in_code(reader, offset_of(reader, cursor_u64(&entries)));
}

/* The V8 of Node.js 20 writes, in place of a script's path, as many bytes of unrelated memory, with NULs
 * among them. Those are the same for all the entries of one script. */
static const char *read_garbled_file(struct line_reader *reader, bool is_first)
{
    struct cursor *entries = &reader->input.entries;
    const size_t size = reader->own_path ? strlen(reader->own_path) + 1 : 0;
    const bool has_room = size && cursor_left(entries) >= size && !entries->at[size - 1];
    /* A function starts in its own script; later entries may be of inlined code. */
    if (is_first && has_room)
        reader->own_mark = entries->at;
    if (has_room && reader->own_mark && memcmp(entries->at, reader->own_mark, size) == 0) {
        cursor_take(entries, size);
        return reader->own_path;
    }
    do
        cursor_string(entries);
    while (!is_at_entry_or_end(reader, *entries));
    return NULL;
}

static const char *read_file(struct line_reader *reader, bool is_first)
{
    struct cursor after = reader->input.entries;
    const char *name = cursor_string(&after);
    if (reader->input.writer == JIT_V8 && !(is_text(name) && is_at_entry_or_end(reader, after)))
        return read_garbled_file(reader, is_first);
    reader->input.entries = after;
    if (g_str_equal(name, SAME_FILE))
        return reader->last_file;
    g_autofree char *path = path_of_script_url(name);
    return path[0] ? string_pool_add(reader->names, path) : NULL;
}

static int compare_lines(const void *left, const void *right, void *data G_GNUC_UNUSED)
{
    return COMPARE(((const struct jit_line *)left)->offset, ((const struct jit_line *)right)->offset);
}

void jit_lines_read(struct jit_lines_input input, struct string_pool *names, GArray *lines)
{
    uint32_t own_line = 0;
    g_autofree char *own_path =
        input.writer == JIT_V8 ? name_find_location(input.function_name, &own_line) : NULL;
    struct line_reader reader = {input, names, .own_path = string_pool_add(names, own_path)};
    struct cursor *entries = &reader.input.entries;
    const guint first = lines->len;
    const struct v8_code code =
        input.writer == JIT_V8 ? v8_positions_begin(input.positions, input.function_name, reader.own_path)
                               : (struct v8_code){0};
    const uint64_t count = cursor_u64(entries);
    for (uint64_t i = 0; i < count && cursor_left(entries) > ENTRY_HEADER_SIZE; i++) {
        const uint64_t offset = offset_of(&reader, cursor_u64(entries));
        struct jit_line line = {(uint32_t)offset, .line = cursor_u32(entries)};
        const uint32_t column = cursor_u32(entries);
        line.file = reader.last_file = read_file(&reader, i == 0);
        /* Optimized code starts with a position of its own, which baseline code lacks. */
        if (input.writer == JIT_V8 &&
            (!code.is_optimized || (line.file && line.file == code.path && i > 0))) {
            const char *script = v8_positions_take(input.positions, &code, line.line, column);
            line.file = code.is_optimized ? script : line.file;
        }
        if (is_in_code(&reader, offset))
            g_array_append_val(lines, line);
    }
    /* The sort is stable, so of two entries for one offset the later wins. */
    if (lines->len > first)
        g_qsort_with_data(&g_array_index(lines, struct jit_line, first), (int)(lines->len - first),
                          sizeof(struct jit_line), compare_lines, NULL);
}

const struct jit_line *jit_lines_find(const struct jit_line *lines, uint32_t count, uint32_t offset)
{
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (lines[middle].offset <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &lines[low - 1] : NULL;
}
