/* Reads the lines of symbol lists in text form. The bytes need not be terminated. */
#pragma once

#include "base/cursor.h"

#include <glib.h>

/* The next line, without its ending. */
static inline struct cursor text_line_next(struct cursor *text)
{
    const uint8_t *newline = memchr(text->at, '\n', cursor_left(text));
    struct cursor line = cursor_slice(text, newline ? (size_t)(newline - text->at) + 1 : cursor_left(text));
    while (cursor_left(&line) && g_ascii_isspace(line.end[-1]))
        line.end--;
    return line;
}

/* The next word; steps over the blanks after it too. */
static inline struct cursor text_line_word(struct cursor *line)
{
    struct cursor word = *line;
    while (line->at < line->end && *line->at != ' ' && *line->at != '\t')
        line->at++;
    word.end = line->at;
    while (line->at < line->end && (*line->at == ' ' || *line->at == '\t'))
        line->at++;
    return word;
}

/* The next word as a hexadecimal number, with or without "0x". */
static inline bool text_line_hex(struct cursor *line, uint64_t *value)
{
    struct cursor word = text_line_word(line);
    if (cursor_left(&word) > 2 && word.at[0] == '0' && g_ascii_tolower((char)word.at[1]) == 'x')
        word.at += 2;
    *value = 0;
    for (const uint8_t *digit = word.at; digit < word.end; digit++) {
        if (!g_ascii_isxdigit(*digit) || *value >> 60)
            return false;
        *value = *value << 4 | (uint64_t)(*digit <= '9' ? *digit - '0' : (*digit | 0x20) - 'a' + 10);
    }
    return cursor_left(&word) > 0;
}
