/* Tells comments, literals and keywords apart, a line at a time. Zero-initialize a lexer, give it a language,
 * and feed it the lines in order from one thread. */
#pragma once

#include "binary/source/language.h"

enum lexer_mode { LEXER_CODE, LEXER_LINE_COMMENT, LEXER_BLOCK_COMMENT, LEXER_STRING, LEXER_RAW_STRING };
enum { LONGEST_RAW_ENDING = 256 };

struct lexer {
    const struct language *language;
    enum lexer_mode mode;
    size_t comment_depth;
    char raw_ending[LONGEST_RAW_ENDING + 1];
};

/* `text` is printable and terminated. Writes an enum token_kind for each of its bytes. */
void lexer_classify_line(struct lexer *lexer, const char *text, size_t length, uint8_t *tokens);
