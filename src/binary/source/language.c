#include "binary/source/language.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* clang-format off */
static const char *const c_keywords[] = {
    "_Alignas", "_Alignof", "_Atomic", "_Generic", "_Noreturn", "_Static_assert", "_Thread_local", "__asm__",
    "__attribute__", "__inline", "__inline__", "__restrict", "__typeof__", "__volatile__", "alignas",
    "alignof", "asm", "auto", "break", "case", "const", "constexpr", "continue", "default", "do", "else",
    "enum", "extern", "for", "goto", "if", "inline", "register", "restrict", "return", "sizeof", "static",
    "static_assert", "struct", "switch", "thread_local", "typedef", "typeof", "union", "volatile", "while",
};
static const char *const cpp_keywords[] = {
    "_Alignas", "_Alignof", "_Atomic", "_Generic", "_Noreturn", "_Static_assert", "_Thread_local", "__asm__",
    "__attribute__", "__inline", "__inline__", "__restrict", "__typeof__", "__volatile__", "alignas",
    "alignof", "and", "asm", "auto", "break", "case", "catch", "class", "co_await", "co_return", "co_yield",
    "concept", "const", "const_cast", "consteval", "constexpr", "constinit", "continue", "decltype",
    "default", "delete", "do", "dynamic_cast", "else", "enum", "explicit", "export", "extern", "final", "for",
    "friend", "goto", "if", "inline", "mutable", "namespace", "new", "noexcept", "not", "operator", "or",
    "override", "private", "protected", "public", "register", "reinterpret_cast", "requires", "restrict",
    "return", "sizeof", "static", "static_assert", "static_cast", "struct", "switch", "template", "this",
    "thread_local", "throw", "try", "typedef", "typeid", "typename", "typeof", "union", "using", "virtual",
    "volatile", "while",
};
static const char *const c_types[] = {
    "_Bool", "_Complex", "__int128", "bool", "char", "double", "float", "int", "long", "short", "signed",
    "unsigned", "void",
};
static const char *const c_literals[] = {
    "NULL", "false", "nullptr", "true",
};
static const char *const rust_keywords[] = {
    "as", "async", "await", "break", "const", "continue", "crate", "dyn", "else", "enum", "extern", "fn",
    "for", "if", "impl", "in", "let", "loop", "match", "mod", "move", "mut", "pub", "ref", "return", "self",
    "static", "struct", "super", "trait", "type", "unsafe", "use", "where", "while",
};
static const char *const rust_types[] = {
    "Self", "bool", "char", "f32", "f64", "i128", "i16", "i32", "i64", "i8", "isize", "str", "u128", "u16",
    "u32", "u64", "u8", "usize",
};
static const char *const rust_literals[] = {
    "false", "true",
};
static const char *const go_keywords[] = {
    "break", "case", "chan", "const", "continue", "default", "defer", "else", "fallthrough", "for", "func",
    "go", "goto", "if", "import", "interface", "map", "package", "range", "return", "select", "struct",
    "switch", "type", "var",
};
static const char *const go_types[] = {
    "any", "bool", "byte", "complex128", "complex64", "error", "float32", "float64", "int", "int16", "int32",
    "int64", "int8", "rune", "string", "uint", "uint16", "uint32", "uint64", "uint8", "uintptr",
};
static const char *const go_literals[] = {
    "false", "iota", "nil", "true",
};

#define WORDS(array) {array, G_N_ELEMENTS(array)}
/* clang-format on */

static const struct language c = {FAMILY_C, WORDS(c_keywords), WORDS(c_types), WORDS(c_literals)};
static const struct language cpp = {FAMILY_C, WORDS(cpp_keywords), WORDS(c_types), WORDS(c_literals)};
static const struct language rust = {FAMILY_RUST, WORDS(rust_keywords), WORDS(rust_types),
                                     WORDS(rust_literals)};
static const struct language go = {FAMILY_GO, WORDS(go_keywords), WORDS(go_types), WORDS(go_literals)};

static const struct {
    const char *extension;
    const struct language *language;
} extensions[] = {
    {".c", &c},     {".h", &cpp},   {".C", &cpp},   {".cc", &cpp},  {".cpp", &cpp},
    {".cxx", &cpp}, {".c++", &cpp}, {".hh", &cpp},  {".hpp", &cpp}, {".hxx", &cpp},
    {".inl", &cpp}, {".ipp", &cpp}, {".tcc", &cpp}, {".rs", &rust}, {".go", &go},
};

const struct language *language_of_path(const char *path)
{
    const char *extension = strrchr(text_base_name(path), '.');
    /* The headers of the C++ library have no extension. */
    if (!extension)
        return strstr(path, "/c++/") ? &cpp : NULL;
    for (size_t index = 0; index < G_N_ELEMENTS(extensions); index++)
        if (strcmp(extension, extensions[index].extension) == 0)
            return extensions[index].language;
    return NULL;
}

struct word {
    const char *text;
    size_t length;
};

static int compare_word(const void *key, const void *element)
{
    const struct word *word = key;
    const char *listed = *(const char *const *)element;
    if (*word->text != *listed)
        return (unsigned char)*word->text - (unsigned char)*listed;
    const int order = strncmp(word->text, listed, word->length);
    return order ? order : -(listed[word->length] != '\0');
}

static bool is_listed(struct word_list list, struct word word)
{
    return bsearch(&word, list.words, list.count, sizeof *list.words, compare_word) != NULL;
}

enum token_kind language_classify_word(const struct language *language, const char *word, size_t length)
{
    const struct word key = {word, length};
    if (is_listed(language->keywords, key))
        return TOKEN_KEYWORD;
    const bool is_typedef =
        language->family == FAMILY_C && length > 2 && memcmp(word + length - 2, "_t", 2) == 0;
    if (is_typedef || is_listed(language->types, key))
        return TOKEN_TYPE;
    return is_listed(language->literals, key) ? TOKEN_LITERAL : TOKEN_PLAIN;
}
