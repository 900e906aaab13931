/* A map from addresses to numbers, made from ranges that may overlap: the highest number wins.
 * Zero-initialize it. One thread adds and finishes; after that any thread may read. */
#pragma once

#include "binary/binary.h"

struct range_entry {
    uint64_t start;
    uint64_t end;
    uint32_t value;
};

struct range_map {
    struct range_entry *entries; /* once finished, sorted and disjoint */
    size_t count;
    size_t capacity;
    /* A large map's addresses are cut into equal stretches, so that a search starts near its end. */
    uint32_t *first_of_stretch;
    size_t stretch_count;
    unsigned stretch_bits;
};

void range_map_deinit(struct range_map *map);

/* Ignores an empty range. The map must be finished again before it is read. */
void range_map_add(struct range_map *map, uint64_t start, uint64_t end, uint32_t value);
void range_map_finish(struct range_map *map);

/* The index of the first entry that ends after `address`; `count` if there is none. */
size_t range_map_seek(const struct range_map *map, uint64_t address);
const struct range_entry *range_map_find(const struct range_map *map, uint64_t address);

static inline bool address_range_holds(struct address_range range, uint64_t address)
{
    return range.start <= address && address < range.end;
}
