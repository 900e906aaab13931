#include "binary/source/lines.h"

#include "base/containers/arena.h"
#include "base/text.h"
#include "binary/source/lexer.h"

#include <string.h>

enum { TAB_WIDTH = 8 };

static const char byte_order_mark[] = "\xef\xbb\xbf";

static const uint8_t *find_byte(const uint8_t *start, const uint8_t *end, uint8_t byte)
{
    const uint8_t *found = memchr(start, byte, (size_t)(end - start));
    return found ? found : end;
}

size_t source_count_lines(const uint8_t *bytes, size_t size)
{
    size_t count = 0;
    for (size_t offset = 0; offset < size; count++)
        offset = (size_t)(find_byte(bytes + offset, bytes + size, '\n') - bytes) + 1;
    return count;
}

/* A NUL would end the line early, so it becomes another control character. A page break is blank. */
static void append_printable(GString *line, const uint8_t *start, const uint8_t *end)
{
    const size_t first = line->len;
    g_string_append_len(line, (const char *)start, end - start);
    for (char *at = line->str + first; at < line->str + line->len; at++)
        if (*at == '\0' || *at == '\f')
            *at = *at == '\f' ? ' ' : '\1';
    g_autofree char *printable = text_printable(line->str + first);
    g_string_append(g_string_truncate(line, first), printable);
}

static void format_line(GString *line, const uint8_t *start, const uint8_t *end)
{
    g_string_truncate(line, 0);
    if (end > start && end[-1] == '\r')
        end--;
    while (start < end) {
        const uint8_t *tab = find_byte(start, end, '\t');
        const size_t last_stop = line->len;
        if (tab > start)
            append_printable(line, start, tab);
        if (tab == end)
            break;
        g_string_append_len(line, "        ", TAB_WIDTH - text_width(line->str + last_stop) % TAB_WIDTH);
        start = tab + 1;
    }
}

static struct source_line keep_line(struct arena *storage, const GString *line, struct lexer *lexer)
{
    uint8_t *tokens = ARENA_NEW(storage, uint8_t, line->len + 1);
    if (lexer->language)
        lexer_classify_line(lexer, line->str, line->len, tokens);
    return (struct source_line){arena_text(storage, line->str, line->len), tokens};
}

void source_split_lines(struct source_file *file, const uint8_t *bytes, size_t size, uint32_t line_count,
                        const struct language *language)
{
    const size_t mark_size = sizeof byte_order_mark - 1;
    size_t offset = size >= mark_size && memcmp(bytes, byte_order_mark, mark_size) == 0 ? mark_size : 0;
    g_autoptr(GString) line = g_string_new(NULL);
    struct lexer lexer = {.language = language};
    file->lines = ARENA_NEW(file->storage, struct source_line, line_count);
    /* The count is checked as well, because the file may be rewritten while it is mapped. */
    while (offset < size && file->line_count < line_count) {
        const uint8_t *end = find_byte(bytes + offset, bytes + size, '\n');
        format_line(line, bytes + offset, end);
        file->lines[file->line_count++] = keep_line(file->storage, line, &lexer);
        offset = (size_t)(end - bytes) + 1;
    }
}
