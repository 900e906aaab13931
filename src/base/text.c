#include "base/text.h"

#include <string.h>

enum { REPLACEMENT_CHARACTER = 0xfffd, LONGEST_COMPARED = 256 };

/* Format characters include those that reorder a line; the last two are not allowed in XML. */
static bool is_control(gunichar character)
{
    if (character < 0x7f)
        return character < ' ';
    const GUnicodeType type = g_unichar_type(character);
    return type == G_UNICODE_CONTROL || type == G_UNICODE_FORMAT || type == G_UNICODE_LINE_SEPARATOR ||
           type == G_UNICODE_PARAGRAPH_SEPARATOR || character == 0xfffe || character == 0xffff;
}

char *text_printable(const char *text)
{
    const char *unusual = text;
    while (g_ascii_isprint(*unusual))
        unusual++;
    if (!*unusual)
        return g_strdup(text);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *printable = g_string_sized_new(strlen(valid));
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        g_string_append_unichar(printable, is_control(character) ? REPLACEMENT_CHARACTER : character);
    }
    return g_string_free(printable, FALSE);
}

int text_character_width(gunichar character)
{
    if (character < 0x300)
        return 1;
    return g_unichar_iszerowidth(character) ? 0 : g_unichar_iswide(character) ? 2 : 1;
}

int text_width(const char *text)
{
    int width = 0;
    for (; *text; text = g_utf8_next_char(text))
        width += text_character_width(g_utf8_get_char(text));
    return width;
}

int text_printable_width(const char *text)
{
    g_autofree char *printable = text_printable(text);
    return text_width(printable);
}

char *text_elide(const char *text, int width, const char *ellipsis)
{
    if (text_width(text) <= width)
        return g_strdup(text);
    const int room = width - text_width(ellipsis);
    if (room <= 0)
        return g_strdup(room == 0 ? ellipsis : "");
    const char *head_end = text;
    int used = 0;
    for (; used + text_character_width(g_utf8_get_char(head_end)) <= room - room / 3;
         head_end = g_utf8_next_char(head_end))
        used += text_character_width(g_utf8_get_char(head_end));
    const char *tail = text + strlen(text);
    while ((used += text_character_width(g_utf8_get_char(g_utf8_prev_char(tail)))) <= room)
        tail = g_utf8_prev_char(tail);
    return g_strdup_printf("%.*s%s%s", (int)(head_end - text), text, ellipsis, tail);
}

const char *text_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash && slash[1] ? slash + 1 : path;
}

size_t text_edit_distance(const char *left, const char *right)
{
    const size_t columns = strnlen(right, LONGEST_COMPARED);
    size_t distances[LONGEST_COMPARED + 1];
    for (size_t column = 0; column <= columns; column++)
        distances[column] = column;
    for (size_t row = 0; left[row] && row < LONGEST_COMPARED; row++) {
        size_t diagonal = distances[0]++;
        for (size_t column = 1; column <= columns; column++) {
            const size_t replaced =
                diagonal + (g_ascii_tolower(left[row]) != g_ascii_tolower(right[column - 1]));
            diagonal = distances[column];
            distances[column] = MIN(replaced, MIN(diagonal, distances[column - 1]) + 1);
        }
    }
    return distances[columns];
}

const char *text_find_break(const char *text, int width)
{
    const char *blank = NULL;
    const char *at = text;
    for (int used = 0; *at && (used += text_character_width(g_utf8_get_char(at))) <= MAX(width, 2);
         at = g_utf8_next_char(at))
        blank = *at == ' ' ? at + 1 : blank;
    return !*at || !blank ? at : *at == ' ' ? at + 1 : blank;
}
