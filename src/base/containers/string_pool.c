#include "base/containers/string_pool.h"

#include "base/hash.h"

#include <string.h>

struct pooled_string {
    const char *text;
    size_t length;
};

void string_pool_init(struct string_pool *pool)
{
    *pool = (struct string_pool){0};
    column_init(&pool->strings, sizeof(struct pooled_string));
}

void string_pool_deinit(struct string_pool *pool)
{
    column_deinit(&pool->strings);
    intern_index_deinit(&pool->index);
    arena_deinit(&pool->storage);
}

uint32_t string_pool_number(struct string_pool *pool, const char *text, size_t length)
{
    struct intern_probe probe = intern_index_probe(&pool->index, hash_bytes(text, length));
    uint32_t number;
    while (intern_probe_next(&probe, &number)) {
        const struct pooled_string *known = column_at(&pool->strings, number);
        if (known->length == length && memcmp(known->text, text, length) == 0)
            return number;
    }
    number = pool->strings.count;
    *(struct pooled_string *)column_push(&pool->strings) =
        (struct pooled_string){arena_text(&pool->storage, text, length), length};
    intern_probe_insert(&probe, number);
    return number;
}

const char *string_pool_at(const struct string_pool *pool, uint32_t number)
{
    return ((const struct pooled_string *)column_at(&pool->strings, number))->text;
}

const char *string_pool_add_text(struct string_pool *pool, const char *text, size_t length)
{
    return string_pool_at(pool, string_pool_number(pool, text, length));
}

const char *string_pool_add(struct string_pool *pool, const char *string)
{
    return string ? string_pool_add_text(pool, string, strlen(string)) : NULL;
}

const char *string_pool_printf(struct string_pool *pool, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return string_pool_add(pool, text);
}
