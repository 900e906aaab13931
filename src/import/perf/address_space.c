#include "import/perf/address_space.h"

#include <glib.h>
#include <string.h>

void address_space_clear(struct address_space *space)
{
    g_free(space->mappings);
    *space = (struct address_space){.version = space->version + 1};
}

void address_space_copy(struct address_space *to, const struct address_space *from)
{
    struct mapping *mappings = g_memdup2(from->mappings, from->count * sizeof *from->mappings);
    g_free(to->mappings);
    *to = (struct address_space){mappings, from->count, from->count, .version = to->version + 1};
}

static uint32_t first_ending_after(const struct address_space *space, uint64_t address)
{
    uint32_t low = 0;
    for (uint32_t high = space->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (space->mappings[middle].end > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

const struct mapping *address_space_search(struct address_space *space, uint64_t address)
{
    const uint32_t index = first_ending_after(space, address);
    if (index == space->count || space->mappings[index].start > address)
        return NULL;
    space->last_found = index;
    return &space->mappings[index];
}

static void splice(struct address_space *space, uint32_t first, uint32_t end, const struct mapping *pieces,
                   uint32_t count)
{
    const uint32_t new_count = space->count - (end - first) + count;
    if (new_count > space->capacity) {
        space->capacity = new_count * 2;
        space->mappings = g_renew(struct mapping, space->mappings, space->capacity);
    }
    memmove(&space->mappings[first + count], &space->mappings[end], (space->count - end) * sizeof *pieces);
    memcpy(&space->mappings[first], pieces, count * sizeof *pieces);
    space->count = new_count;
    space->version++;
}

void address_space_map(struct address_space *space, struct mapping mapping)
{
    const uint32_t first = first_ending_after(space, mapping.start);
    uint32_t end = first;
    while (end < space->count && space->mappings[end].start < mapping.end)
        end++;
    if (mapping.start >= mapping.end || (first == end && !mapping.object))
        return;

    struct mapping pieces[3];
    uint32_t count = 0;
    if (first < end && space->mappings[first].start < mapping.start) {
        pieces[count] = space->mappings[first];
        pieces[count++].end = mapping.start;
    }
    if (mapping.object)
        pieces[count++] = mapping;
    if (first < end && space->mappings[end - 1].end > mapping.end) {
        pieces[count] = space->mappings[end - 1];
        pieces[count++].start = mapping.end;
    }
    splice(space, first, end, pieces, count);
}
