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

/* Replaces what is nested `depth` angle brackets deep. NULL if they do not pair up, as in `operator<`. */
static char *elide_arguments(const char *text, int depth, const char *ellipsis)
{
    GString *result = g_string_new(NULL);
    int open = 0;
    for (const char *at = text; *at && open >= 0; at++) {
        if (*at == '>' && (at == text || at[-1] != '-'))
            open--;
        if (open < depth)
            g_string_append_c(result, *at);
        if (*at == '<' && ++open == depth)
            g_string_append(result, ellipsis);
    }
    return g_string_free(result, open != 0);
}

/* Replaces the parameter list that ends a signature. NULL if there is none. */
static char *elide_parameters(const char *text, const char *ellipsis)
{
    const char *close = strrchr(text, ')');
    if (!close || (close[1] && close[1] != ' '))
        return NULL;
    int open = 0;
    for (const char *at = close; at > text; at--) {
        open += (*at == ')') - (*at == '(');
        if (open == 0)
            return at + 1 < close ? g_strdup_printf("%.*s%s%s", (int)(at + 1 - text), text, ellipsis, close)
                                  : NULL;
    }
    return NULL;
}

/* The function's own name, after its namespaces and types. */
static const char *last_part(const char *text)
{
    const char *part = text;
    int open = 0;
    for (const char *at = text; *at; at++) {
        open += (*at == '<' || *at == '(') - (*at == '>' || *at == ')');
        if (open == 0 && (*at == '.' || *at == ':' || *at == '/'))
            part = at + 1;
    }
    return part;
}

static char *elide_middle(const char *text, int width, const char *ellipsis)
{
    const int room = width - text_width(ellipsis);
    if (room <= 0)
        return g_strdup(room == 0 ? ellipsis : "");
    const char *head = text;
    int used = 0;
    const int head_room = MIN(room * 2 / 5, room - MIN(text_width(last_part(text)), room * 9 / 10));
    for (; used + text_character_width(g_utf8_get_char(head)) <= head_room; head = g_utf8_next_char(head))
        used += text_character_width(g_utf8_get_char(head));
    const char *tail = text + strlen(text);
    while (tail > head) {
        const char *before = g_utf8_prev_char(tail);
        used += text_character_width(g_utf8_get_char(before));
        if (used > room)
            break;
        tail = before;
    }
    return g_strdup_printf("%.*s%s%s", (int)(head - text), text, ellipsis, tail);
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

char *text_shorten(const char *text, int width, const char *ellipsis)
{
    char *shortest = g_strdup(text);
    /* Rust's `<Type as Trait>::method` keeps its outer brackets. */
    const int shallowest = text[0] == '<' ? 2 : 1;
    for (int depth = 3; depth >= shallowest && text_width(shortest) > width; depth--) {
        char *elided = elide_arguments(text, depth, ellipsis);
        if (!elided)
            break;
        g_free(shortest);
        shortest = elided;
    }
    char *bare = text_width(shortest) > width ? elide_parameters(shortest, ellipsis) : NULL;
    if (bare) {
        g_free(shortest);
        shortest = bare;
    }
    if (text_width(shortest) <= width)
        return shortest;
    g_autofree char *too_wide = shortest;
    return elide_middle(too_wide, width, ellipsis);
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
