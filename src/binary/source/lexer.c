#include "binary/source/lexer.h"

#include <string.h>

enum { LONGEST_CPP_DELIMITER = 16, LONGEST_CHARACTER_LITERAL = 12 };

/* The scanning functions take the start of a token and return its end. */
struct token {
    const char *end;
    enum token_kind kind;
};

static bool is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || (byte & 0x80);
}

static const char *scan_word(const char *at)
{
    while (is_word_byte(*at))
        at++;
    return at;
}

static const char *scan_block_comment(struct lexer *lexer, const char *at)
{
    while (*at && lexer->comment_depth) {
        const bool closes = at[0] == '*' && at[1] == '/';
        const bool opens = at[0] == '/' && at[1] == '*' && lexer->language->family == FAMILY_RUST;
        lexer->comment_depth = lexer->comment_depth + opens - closes;
        at += opens || closes ? 2 : 1;
    }
    lexer->mode = lexer->comment_depth ? LEXER_BLOCK_COMMENT : LEXER_CODE;
    return at;
}

static const char *scan_string(struct lexer *lexer, const char *at)
{
    while (*at && *at != '"')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    lexer->mode = *at ? LEXER_CODE : LEXER_STRING;
    return *at ? at + 1 : at;
}

static const char *scan_raw_string(struct lexer *lexer, const char *at)
{
    const char *ending = strstr(at, lexer->raw_ending);
    lexer->mode = ending ? LEXER_CODE : LEXER_RAW_STRING;
    return ending ? ending + strlen(lexer->raw_ending) : at + strlen(at);
}

static bool is_word(const char *start, const char *end, const char *word)
{
    return strlen(word) == (size_t)(end - start) && memcmp(start, word, (size_t)(end - start)) == 0;
}

/* After the word from `start` to `end`: R"delimiter( in C++. NULL if it is anything else. */
static const char *open_cpp_raw_string(struct lexer *lexer, const char *start, const char *end)
{
    if (*end != '"' || !(is_word(start, end, "R") || is_word(start, end, "LR") || is_word(start, end, "uR") ||
                         is_word(start, end, "UR") || is_word(start, end, "u8R")))
        return NULL;
    const char *delimiter = end + 1;
    const char *parenthesis = memchr(delimiter, '(', strnlen(delimiter, LONGEST_CPP_DELIMITER + 1));
    if (!parenthesis)
        return NULL;
    g_snprintf(lexer->raw_ending, sizeof lexer->raw_ending, ")%.*s\"", (int)(parenthesis - delimiter),
               delimiter);
    return parenthesis + 1;
}

/* The same for Rust's r#". */
static const char *open_rust_raw_string(struct lexer *lexer, const char *start, const char *end)
{
    if (!is_word(start, end, "r") && !is_word(start, end, "br") && !is_word(start, end, "cr"))
        return NULL;
    const size_t hashes = strspn(end, "#");
    if (end[hashes] != '"' || hashes >= LONGEST_RAW_ENDING)
        return NULL;
    g_snprintf(lexer->raw_ending, sizeof lexer->raw_ending, "\"%.*s", (int)hashes, end);
    return end + hashes + 1;
}

static struct token scan_name(struct lexer *lexer, const char *start)
{
    const char *end = scan_word(start);
    const enum language_family family = lexer->language->family;
    const char *raw = family == FAMILY_C      ? open_cpp_raw_string(lexer, start, end)
                      : family == FAMILY_RUST ? open_rust_raw_string(lexer, start, end)
                                              : NULL;
    if (raw)
        return (struct token){scan_raw_string(lexer, raw), TOKEN_LITERAL};
    return (struct token){end, language_classify_word(lexer->language, start, (size_t)(end - start))};
}

/* A point counts only before a digit, because of `0..n` and `1.max(2)`. */
static const char *scan_number(const struct lexer *lexer, const char *at)
{
    const bool is_hex = at[0] == '0' && g_ascii_tolower(at[1]) == 'x';
    for (;; at++) {
        at = scan_word(at);
        const bool is_sign = (*at == '+' || *at == '-') && g_ascii_tolower(at[-1]) == (is_hex ? 'p' : 'e');
        const bool is_separator = *at == '\'' && lexer->language->family == FAMILY_C;
        if (!(is_sign || is_separator || *at == '.') ||
            !(is_hex ? g_ascii_isxdigit(at[1]) : g_ascii_isdigit(at[1])))
            return at;
    }
}

/* A character literal, a Rust lifetime, or a stray apostrophe. */
static struct token scan_apostrophe(const struct lexer *lexer, const char *start)
{
    const char *at = start + 1;
    if (lexer->language->family == FAMILY_RUST && is_word_byte(*at) && *g_utf8_next_char(at) != '\'')
        return (struct token){scan_word(at), TOKEN_TYPE};
    while (*at && *at != '\'' && at - start < LONGEST_CHARACTER_LITERAL)
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return *at == '\'' ? (struct token){at + 1, TOKEN_LITERAL} : (struct token){start + 1, TOKEN_PLAIN};
}

/* The name of a preprocessor directive with any <header>, or the path of a Rust attribute. */
static struct token scan_hash(const struct lexer *lexer, const char *start, bool starts_line)
{
    const enum language_family family = lexer->language->family;
    if (family == FAMILY_RUST && (start[1] == '[' || (start[1] == '!' && start[2] == '['))) {
        const char *end = start + strcspn(start, "]\"");
        return (struct token){*end == ']' ? end + 1 : end, TOKEN_DIRECTIVE};
    }
    if (family != FAMILY_C || !starts_line)
        return (struct token){start + 1, TOKEN_PLAIN};
    const char *end = scan_word(start + 1 + strspn(start + 1, " "));
    const char *argument = end + strspn(end, " ");
    const char *closing = *argument == '<' ? strchr(argument, '>') : NULL;
    return (struct token){closing ? closing + 1 : end, TOKEN_DIRECTIVE};
}

static struct token resume(struct lexer *lexer, const char *at)
{
    switch (lexer->mode) {
    case LEXER_BLOCK_COMMENT:
        return (struct token){scan_block_comment(lexer, at), TOKEN_COMMENT};
    case LEXER_STRING:
        return (struct token){scan_string(lexer, at), TOKEN_LITERAL};
    case LEXER_RAW_STRING:
        return (struct token){scan_raw_string(lexer, at), TOKEN_LITERAL};
    default:
        return (struct token){at + strlen(at), TOKEN_COMMENT};
    }
}

static struct token scan_code(struct lexer *lexer, const char *at, bool starts_line)
{
    if (is_word_byte(*at))
        return g_ascii_isdigit(*at) ? (struct token){scan_number(lexer, at), TOKEN_LITERAL}
                                    : scan_name(lexer, at);
    if (at[0] == '/' && (at[1] == '/' || at[1] == '*')) {
        lexer->mode = at[1] == '/' ? LEXER_LINE_COMMENT : LEXER_BLOCK_COMMENT;
        lexer->comment_depth = 1;
        return resume(lexer, at + 2);
    }
    if (*at == '"')
        return (struct token){scan_string(lexer, at + 1), TOKEN_LITERAL};
    if (*at == '`' && lexer->language->family == FAMILY_GO) {
        g_strlcpy(lexer->raw_ending, "`", sizeof lexer->raw_ending);
        return (struct token){scan_raw_string(lexer, at + 1), TOKEN_LITERAL};
    }
    if (*at == '\'')
        return scan_apostrophe(lexer, at);
    return *at == '#' ? scan_hash(lexer, at, starts_line) : (struct token){at + 1, TOKEN_PLAIN};
}

/* In C a backslash carries a comment or a string on. Rust's strings go on without one. */
static void end_line(struct lexer *lexer, const char *text, size_t length)
{
    const enum language_family family = lexer->language->family;
    if (family == FAMILY_C && length > 0 && text[length - 1] == '\\')
        return;
    if (lexer->mode == LEXER_LINE_COMMENT || (lexer->mode == LEXER_STRING && family != FAMILY_RUST))
        lexer->mode = LEXER_CODE;
}

void lexer_classify_line(struct lexer *lexer, const char *text, size_t length, uint8_t *tokens)
{
    const char *first = text + strspn(text, " ");
    for (const char *at = text; *at;) {
        const struct token token =
            lexer->mode == LEXER_CODE ? scan_code(lexer, at, at == first) : resume(lexer, at);
        while (at < token.end)
            tokens[at++ - text] = (uint8_t)token.kind;
    }
    end_line(lexer, text, length);
}
