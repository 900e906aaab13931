#include "binary/symbols/clone_suffix.h"

#include <glib.h>
#include <string.h>

static const struct {
    const char *text;
    bool needs_number;
} SUFFIXES[] = {
    {".cold", false},    {".localalias", false}, {".isra", true},  {".constprop", true},   {".part", true},
    {".lto_priv", true}, {".llvm", true},        {".clone", true}, {".specialized", true}, {".__uniq", true},
};

static size_t without_number(const char *name, size_t length)
{
    size_t start = length;
    while (start && g_ascii_isdigit(name[start - 1]))
        start--;
    return start < length && start > 1 && name[start - 1] == '.' ? start - 1 : length;
}

static size_t without_last_suffix(const char *name, size_t length)
{
    const size_t end = without_number(name, length);
    for (size_t i = 0; i < G_N_ELEMENTS(SUFFIXES); i++) {
        const size_t size = strlen(SUFFIXES[i].text);
        if (end > size && memcmp(name + end - size, SUFFIXES[i].text, size) == 0 &&
            (end < length || !SUFFIXES[i].needs_number))
            return end - size;
    }
    /* A bare number only makes a local name unique, but that of "main._omp_fn.0" tells bodies apart. */
    return name_is_mangled(name) || !memchr(name, '.', end) ? end : length;
}

size_t name_stem_length(const char *name)
{
    size_t length = *name ? 1 + strcspn(name + 1, "@") : 0;
    if (!memchr(name, '.', length))
        return length;
    for (size_t shorter; (shorter = without_last_suffix(name, length)) < length;)
        length = shorter;
    return length;
}

static bool has_rust_hash(const char *name)
{
    const size_t length = name_stem_length(name);
    return length > RUST_HASH_LENGTH && strncmp(name + length - RUST_HASH_LENGTH, "17h", 3) == 0;
}

/* An "L" comes before the length of a static function's name. One that is part of a name errs on the safe
 * side. */
bool name_is_unique(const char *name)
{
    if (!name_is_mangled(name) || name[1] != 'Z')
        return name_is_mangled(name);
    for (const char *at = strchr(name, 'L'); at; at = strchr(at + 1, 'L'))
        if (g_ascii_isdigit(at[1]) || g_str_has_prefix(at, "L__N"))
            return has_rust_hash(name);
    return true;
}

bool name_is_rust_closure(const char *name)
{
    return name[0] == '_' && name[1] == 'Z' && strstr(name, "$u7b$closure$u7d$");
}
