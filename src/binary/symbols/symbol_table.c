#include "binary/symbols/symbol_table.h"

#include "base/compare.h"
#include "binary/symbols/clone_suffix.h"

#include <string.h>

void symbol_table_init(struct symbol_table *table)
{
    *table = (struct symbol_table){.candidates = g_array_new(false, false, sizeof(struct symbol_candidate))};
}

void symbol_table_deinit(struct symbol_table *table)
{
    g_clear_pointer(&table->candidates, g_array_unref);
    g_free(table->entries);
    range_map_deinit(&table->ranges);
    arena_deinit(&table->names);
}

int symbol_candidate_rank(const struct symbol_candidate *left, const struct symbol_candidate *right)
{
    if (!left->name || !right->name)
        return COMPARE(!left->name, !right->name);
    const int orders[] = {
        COMPARE(!left->has_size, !right->has_size),
        COMPARE(left->binding == BINDING_LOCAL, right->binding == BINDING_LOCAL),
        COMPARE(strspn(left->name, "_"), strspn(right->name, "_")),
        COMPARE(left->old_version, right->old_version),
        COMPARE(left->binding, right->binding),
        COMPARE(strcspn(left->name, "@"), strcspn(right->name, "@")),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++)
        if (orders[i])
            return orders[i];
    return strcmp(left->name, right->name);
}

static int compare_starts(const void *left, const void *right)
{
    return COMPARE(((const struct symbol_candidate *)left)->start,
                   ((const struct symbol_candidate *)right)->start);
}

static void add_entry(struct symbol_table *table, const struct symbol_candidate *candidate, uint64_t end)
{
    table->entries[table->count] = (struct symbol_entry){candidate->name,
                                                         candidate->file,
                                                         {candidate->start, end},
                                                         candidate->name && name_is_mangled(candidate->name)};
    range_map_add(&table->ranges, candidate->start, end, table->count++);
}

static bool is_sorted(const struct symbol_candidate *candidates, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (candidates[i].start < candidates[i - 1].start)
            return false;
    return true;
}

void symbol_table_sort(struct symbol_table *table)
{
    if (!is_sorted((const void *)table->candidates->data, table->candidates->len))
        g_array_sort(table->candidates, compare_starts);
}

void symbol_table_finish(struct symbol_table *table)
{
    symbol_table_sort(table);
    g_autoptr(GArray) all = g_steal_pointer(&table->candidates);
    const struct symbol_candidate *candidates = (const void *)all->data;
    table->entries = g_new(struct symbol_entry, all->len);
    uint64_t covered_until = 0;
    for (size_t i = 0, next = 0; i < all->len; i = next) {
        const struct symbol_candidate *best = &candidates[i];
        for (next = i + 1; next < all->len && candidates[next].start == best->start; next++)
            best = symbol_candidate_rank(&candidates[next], best) < 0 ? &candidates[next] : best;
        if (best->has_size) {
            add_entry(table, best, best->end);
            covered_until = MAX(covered_until, best->end);
        } else if (best->name && best->start >= covered_until) { /* else a label inside a function */
            add_entry(table, best, next < all->len ? MIN(best->end, candidates[next].start) : best->end);
        }
    }
    table->entries = g_renew(struct symbol_entry, table->entries, table->count);
    range_map_finish(&table->ranges);
}

const struct symbol_entry *symbol_table_find(const struct symbol_table *table, uint64_t address)
{
    const struct range_entry *range = range_map_find(&table->ranges, address);
    return range ? &table->entries[range->value] : NULL;
}
