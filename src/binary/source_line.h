/* A line of source text with its syntax colours, as a value that any thread may read. */
#pragma once

#include <stdint.h>

enum token_kind { TOKEN_PLAIN, TOKEN_KEYWORD, TOKEN_TYPE, TOKEN_LITERAL, TOKEN_COMMENT, TOKEN_DIRECTIVE };

struct source_line {
    const char *text;      /* printable (see base/text.h), tabs expanded, without its line ending */
    const uint8_t *tokens; /* an enum token_kind for each byte of `text` */
};
