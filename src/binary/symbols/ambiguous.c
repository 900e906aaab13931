#include "binary/symbols/ambiguous.h"

#include "base/hash.h"
#include "base/threads/lock.h"
#include "binary/symbols/clone_suffix.h"

#include <string.h>

/* A C++ constructor or destructor has several symbols, such as C1 and C2, which differ in that digit alone.
 */
static bool are_variants(const char *left, const char *right)
{
    size_t at = 0;
    while (left[at] && left[at] == right[at])
        at++;
    return at && left[at] && right[at] && strchr("CD", left[at - 1]) &&
           strcmp(left + at + 1, right + at + 1) == 0;
}

/* Libraries give one function several names, such as "malloc" and "__libc_malloc". */
static bool may_be_twins(const struct symbol_candidate *left, const struct symbol_candidate *right,
                         bool linker_folds_code)
{
    if (!left->has_size || !right->has_size || g_str_equal(left->name, right->name))
        return false;
    const bool are_mangled = name_is_mangled(left->name) && name_is_mangled(right->name);
    if (are_mangled ? are_variants(left->name, right->name) : *left->name == '_' || *right->name == '_')
        return false;
    /* gcc folds static functions by itself. */
    return linker_folds_code || left->binding == BINDING_LOCAL || right->binding == BINDING_LOCAL;
}

static void judge_aliases(struct ambiguous_symbols *ambiguous, const struct symbol_candidate *aliases,
                          uint32_t count, bool linker_folds_code)
{
    bool has_twins = false, is_renamed_static = false, needs_label = false;
    for (uint32_t i = 0; i < count; i++) {
        has_twins |= i && may_be_twins(&aliases[i - 1], &aliases[i], linker_folds_code);
        is_renamed_static |= aliases[i].is_renamed_static;
        needs_label |= aliases[i].file || name_is_rust_closure(aliases[i].name);
    }
    if (!has_twins && !is_renamed_static && !needs_label)
        return;
    struct ambiguous_symbol *symbol = ARENA_NEW(&ambiguous->storage, struct ambiguous_symbol, 1);
    symbol->is_renamed_static = is_renamed_static;
    symbol->twin_count = has_twins ? count : 0;
    symbol->twins = has_twins ? arena_copy(&ambiguous->storage, aliases, count * sizeof *aliases) : NULL;
    key_map_set(&ambiguous->by_start, aliases->start, ambiguous->symbols->len);
    g_ptr_array_add(ambiguous->symbols, symbol);
}

struct ambiguous_symbols *ambiguous_symbols_new(struct symbol_table *table, bool linker_folds_code)
{
    struct ambiguous_symbols *ambiguous = g_new(struct ambiguous_symbols, 1);
    *ambiguous =
        (struct ambiguous_symbols){.symbols = g_ptr_array_new(),
                                   .lock = PTHREAD_MUTEX_INITIALIZER,
                                   .origins = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    tuple_table_init(&ambiguous->labels, sizeof(struct function_label), sizeof(struct function_label));
    symbol_table_sort(table);
    const struct symbol_candidate *candidates = (const void *)table->candidates->data;
    for (uint32_t first = 0, end = 0; first < table->candidates->len; first = end) {
        while (end < table->candidates->len && candidates[end].start == candidates[first].start)
            end++;
        judge_aliases(ambiguous, candidates + first, end - first, linker_folds_code);
    }
    return ambiguous;
}

void ambiguous_symbols_free(struct ambiguous_symbols *ambiguous)
{
    if (!ambiguous)
        return;
    key_map_deinit(&ambiguous->by_start);
    g_ptr_array_unref(ambiguous->symbols);
    arena_deinit(&ambiguous->storage);
    tuple_table_deinit(&ambiguous->labels);
    g_hash_table_unref(ambiguous->origins);
    g_clear_pointer(&ambiguous->by_stem, g_hash_table_unref);
    g_free(ambiguous);
}

struct ambiguous_symbol *ambiguous_symbols_find(const struct ambiguous_symbols *ambiguous, uint64_t start)
{
    const uint32_t index = ambiguous ? key_map_get(&ambiguous->by_start, start) : KEY_MAP_ABSENT;
    return index == KEY_MAP_ABSENT ? NULL : ambiguous->symbols->pdata[index];
}

const struct function_label *ambiguous_symbols_intern(struct ambiguous_symbols *ambiguous,
                                                      struct function_label label)
{
    HOLD_LOCK(&ambiguous->lock);
    return tuple_table_at(&ambiguous->labels, tuple_table_intern(&ambiguous->labels, &label, NULL));
}

static guint hash_stem(const void *name)
{
    return (guint)hash_bytes(name, name_stem_length(name));
}

static gboolean stems_equal(const void *left, const void *right)
{
    const size_t length = name_stem_length(left);
    return length == name_stem_length(right) && memcmp(left, right, length) == 0;
}

static GHashTable *index_stems(const struct symbol_table *table)
{
    GHashTable *by_stem =
        g_hash_table_new_full(hash_stem, stems_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (struct symbol_entry *entry = table->entries; entry && entry < table->entries + table->count;
         entry++) {
        if (name_is_unique(entry->name))
            continue;
        GPtrArray *entries = g_hash_table_lookup(by_stem, entry->name);
        if (!entries)
            g_hash_table_insert(by_stem, (char *)entry->name, entries = g_ptr_array_sized_new(1));
        g_ptr_array_add(entries, entry);
    }
    return by_stem;
}

const GPtrArray *ambiguous_symbols_named(struct ambiguous_symbols *ambiguous,
                                         const struct symbol_table *table, const char *name)
{
    HOLD_LOCK(&ambiguous->lock);
    if (!ambiguous->by_stem)
        ambiguous->by_stem = index_stems(table);
    return g_hash_table_lookup(ambiguous->by_stem, name);
}
