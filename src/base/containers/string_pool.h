/* Interned strings: equal text gives the same pointer, valid as long as the pool. One thread adds; any
 * thread may read a string that it was given. */
#pragma once

#include "base/containers/arena.h"
#include "base/containers/column.h"
#include "base/containers/intern_index.h"

struct string_pool {
    struct column strings;
    struct intern_index index;
    struct arena storage;
};

void string_pool_init(struct string_pool *pool);
void string_pool_deinit(struct string_pool *pool);

/* Numbers distinct texts from 0. The text need not be terminated. */
uint32_t string_pool_number(struct string_pool *pool, const char *text, size_t length);
const char *string_pool_at(const struct string_pool *pool, uint32_t number);

const char *string_pool_add_text(struct string_pool *pool, const char *text, size_t length);
/* NULL stays NULL. */
const char *string_pool_add(struct string_pool *pool, const char *string);
const char *string_pool_printf(struct string_pool *pool, const char *format, ...) G_GNUC_PRINTF(2, 3);
