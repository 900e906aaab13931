#include "binary/symbols/range_map.h"

#include "base/compare.h"

#include <stdlib.h>

enum { FEWEST_INDEXED = 16 };

/* The ranges that are open at the sweep's position, with the highest value on top. */
struct open_ranges {
    const struct range_entry **heap;
    size_t count;
};

void range_map_deinit(struct range_map *map)
{
    g_free(map->entries);
    g_free(map->first_of_stretch);
    *map = (struct range_map){0};
}

void range_map_add(struct range_map *map, uint64_t start, uint64_t end, uint32_t value)
{
    if (start >= end)
        return;
    if (map->count == map->capacity) {
        map->capacity = MAX(2 * map->capacity, 8);
        map->entries = g_renew(struct range_entry, map->entries, map->capacity);
    }
    map->entries[map->count++] = (struct range_entry){start, end, value};
}

static void open_ranges_push(struct open_ranges *open, const struct range_entry *entry)
{
    size_t at = open->count++;
    for (; at && open->heap[(at - 1) / 2]->value < entry->value; at = (at - 1) / 2)
        open->heap[at] = open->heap[(at - 1) / 2];
    open->heap[at] = entry;
}

static void open_ranges_pop(struct open_ranges *open)
{
    const struct range_entry *last = open->heap[--open->count];
    size_t at = 0;
    for (size_t child = 1; child < open->count; at = child, child = 2 * at + 1) {
        if (child + 1 < open->count && open->heap[child + 1]->value > open->heap[child]->value)
            child++;
        if (open->heap[child]->value <= last->value)
            break;
        open->heap[at] = open->heap[child];
    }
    open->heap[at] = last;
}

static void append_piece(struct range_map *map, uint64_t start, uint64_t end, uint32_t value)
{
    const size_t count = map->count;
    if (count && map->entries[count - 1].end == start && map->entries[count - 1].value == value)
        map->entries[count - 1].end = end;
    else
        range_map_add(map, start, end, value);
}

static struct range_map flatten(const struct range_map *sorted)
{
    struct range_map flat = {0};
    struct open_ranges open = {g_new(const struct range_entry *, sorted->count), 0};
    uint64_t position = 0;
    for (size_t next = 0; next < sorted->count || open.count;) {
        if (!open.count)
            position = sorted->entries[next].start;
        while (next < sorted->count && sorted->entries[next].start <= position)
            open_ranges_push(&open, &sorted->entries[next++]);
        const uint64_t limit = next < sorted->count ? sorted->entries[next].start : UINT64_MAX;
        const uint64_t end = MIN(open.heap[0]->end, limit);
        append_piece(&flat, position, end, open.heap[0]->value);
        position = end;
        while (open.count && open.heap[0]->end <= position)
            open_ranges_pop(&open);
    }
    g_free(open.heap);
    return flat;
}

static bool is_flat(const struct range_map *map)
{
    for (size_t i = 1; i < map->count; i++)
        if (map->entries[i].start < map->entries[i - 1].end)
            return false;
    return true;
}

static int compare_starts(const void *left, const void *right)
{
    return COMPARE(((const struct range_entry *)left)->start, ((const struct range_entry *)right)->start);
}

static void index_stretches(struct range_map *map)
{
    const uint64_t width = map->entries[map->count - 1].start - map->entries->start;
    map->stretch_bits = g_bit_storage(width / map->count);
    map->stretch_count = (width >> map->stretch_bits) + 1;
    map->first_of_stretch = g_new(uint32_t, map->stretch_count + 1);
    uint32_t first = 0;
    for (uint64_t stretch = 0; stretch < map->stretch_count; stretch++) {
        while (map->entries[first].end <= map->entries->start + (stretch << map->stretch_bits))
            first++;
        map->first_of_stretch[stretch] = first;
    }
    map->first_of_stretch[map->stretch_count] = map->count;
}

void range_map_finish(struct range_map *map)
{
    g_clear_pointer(&map->first_of_stretch, g_free);
    if (!is_flat(map))
        qsort(map->entries, map->count, sizeof *map->entries, compare_starts);
    if (!is_flat(map)) {
        const struct range_map flat = flatten(map);
        range_map_deinit(map);
        *map = flat;
    }
    map->capacity = map->count;
    map->entries = g_renew(struct range_entry, map->entries, map->count);
    if (map->count >= FEWEST_INDEXED)
        index_stretches(map);
}

size_t range_map_seek(const struct range_map *map, uint64_t address)
{
    size_t low = 0;
    size_t high = map->count;
    if (map->first_of_stretch && address >= map->entries->start) {
        const uint64_t stretch =
            MIN((address - map->entries->start) >> map->stretch_bits, map->stretch_count - 1);
        low = map->first_of_stretch[stretch];
        high = map->first_of_stretch[stretch + 1];
    }
    /* Without a branch on the comparison, which cannot be predicted. */
    for (size_t count = high - low; count; count /= 2)
        low += (map->entries[low + count / 2].end <= address) * (count - count / 2);
    return low;
}

const struct range_entry *range_map_find(const struct range_map *map, uint64_t address)
{
    const size_t index = range_map_seek(map, address);
    return index < map->count && map->entries[index].start <= address ? &map->entries[index] : NULL;
}
