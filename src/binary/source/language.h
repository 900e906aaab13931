/* The languages whose syntax is coloured. Constant, so any thread. */
#pragma once

#include "binary/source_file.h"

enum language_family { FAMILY_C, FAMILY_RUST, FAMILY_GO };

/* Sorted by strcmp. */
struct word_list {
    const char *const *words;
    size_t count;
};

struct language {
    enum language_family family;
    struct word_list keywords;
    struct word_list types;
    struct word_list literals;
};

/* NULL for any other kind of file. */
const struct language *language_of_path(const char *path);

enum token_kind language_classify_word(const struct language *language, const char *word, size_t length);
