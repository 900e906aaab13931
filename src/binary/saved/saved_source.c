/* The source text in a saved profile. */
#include "base/containers/arena.h"
#include "binary/saved/saved_module.h"
#include "binary/source/lines.h"

static bool unpack_text(struct source_file *file, GBytes *packed, const char *path)
{
    const uint8_t *start = g_bytes_get_data(packed, NULL);
    if (section_header_read(start).size > MOST_TEXT_BYTES)
        return false;
    struct section_reader text;
    section_reader_init(&text, start);
    const size_t size = cursor_left(&text.cursor);
    const size_t line_count = source_count_lines(text.bytes, size);
    const bool is_sound = section_expect(&text, line_count <= MOST_TEXT_LINES);
    if (is_sound)
        source_split_lines(file, text.bytes, size, (uint32_t)line_count, language_of_path(path));
    section_reader_deinit(&text);
    return is_sound;
}

struct source_file *source_file_unpack(const struct saved_module *module, const char *path)
{
    struct source_file *file = g_new(struct source_file, 1);
    *file = (struct source_file){.is_saved = true, .storage = g_new0(struct arena, 1)};
    const struct saved_file *saved = saved_find_file(module, path);
    if (!saved_has_source(module)) {
        file->problem = g_strdup_printf("%s: left out, as the profile was saved with --no-source", path);
    } else if (!saved || !saved->text) {
        file->problem = g_strdup_printf("%s: not found when the profile was saved", path);
    } else if (!unpack_text(file, saved->text, path)) {
        file->problem = g_strdup_printf("%s: its saved text does not follow the format", path);
    } else {
        file->path = g_strdup(saved->read_from);
        file->problem = g_strdup(saved->problem);
    }
    return file;
}
