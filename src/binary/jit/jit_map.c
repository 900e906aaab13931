#include "binary/jit/jit_map.h"

#include "base/containers/string_pool.h"
#include "base/hash.h"
#include "base/threads/lock.h"
#include "binary/jit/jit_name.h"
#include "binary/symbols/range_map.h"
#include "binary/symbols/text_line.h"

/* Sorting again for every few lines would take quadratic time while a program is compiling. */
enum { MAX_UNSORTED = 1024 };
/* So much of each end of the lines that were read has to be the same, for a file to have only grown. */
enum { FINGERPRINT_SIZE = 4096 };

struct jit_map {
    pthread_mutex_t lock;
    size_t size_seen;
    uint64_t fingerprint; /* of that much */
    size_t size_of_whole_lines;
    GArray *symbols;
    uint32_t sorted_count; /* how many of them are in `ranges` */
    struct range_map ranges;
    uint32_t reversed_count;   /* likewise */
    struct range_map reversed; /* in which the earlier line wins */
    struct string_pool names;
};

struct jit_map *jit_map_new(void)
{
    struct jit_map *map = g_new0(struct jit_map, 1);
    pthread_mutex_init(&map->lock, NULL);
    map->symbols = g_array_new(false, false, sizeof(struct symbol));
    string_pool_init(&map->names);
    return map;
}

/* The names stay, as they have been handed out. */
static void forget_symbols(struct jit_map *map)
{
    range_map_deinit(&map->ranges);
    range_map_deinit(&map->reversed);
    map->ranges = map->reversed = (struct range_map){0};
    map->sorted_count = map->reversed_count = 0;
    map->size_seen = map->size_of_whole_lines = 0;
    g_array_set_size(map->symbols, 0);
}

void jit_map_free(struct jit_map *map)
{
    if (!map)
        return;
    forget_symbols(map);
    string_pool_deinit(&map->names);
    g_array_unref(map->symbols);
    pthread_mutex_destroy(&map->lock);
    g_free(map);
}

static void add_line(struct jit_map *map, struct cursor line)
{
    uint64_t start, size;
    if (!text_line_hex(&line, &start) || !text_line_hex(&line, &size) || !cursor_left(&line))
        return;
    const struct symbol symbol = {
        .linkage_name = string_pool_add_text(&map->names, (const char *)line.at, cursor_left(&line)),
        .range = {start, start + size},
        .literal_name = true,
    };
    g_array_append_val(map->symbols, symbol);
}

static void sort_new_symbols(struct jit_map *map)
{
    for (; map->sorted_count < map->symbols->len; map->sorted_count++) {
        const struct address_range range =
            g_array_index(map->symbols, struct symbol, map->sorted_count).range;
        range_map_add(&map->ranges, range.start, range.end, map->sorted_count);
    }
    range_map_finish(&map->ranges);
}

/* A last line without an ending counts, but is read again with what follows it, and then loses to that. */
static void add_new_lines(struct jit_map *map, const uint8_t *bytes, size_t size)
{
    struct cursor text = cursor_over(bytes, size, false);
    cursor_take(&text, map->size_of_whole_lines);
    while (cursor_left(&text)) {
        add_line(map, text_line_next(&text));
        if (text.at[-1] == '\n')
            map->size_of_whole_lines = (size_t)(text.at - bytes);
    }
    map->size_seen = size;
}

static uint64_t fingerprint_of(const uint8_t *bytes, size_t size)
{
    const size_t part = MIN(size, FINGERPRINT_SIZE);
    return size ? hash_bytes(bytes, part) * 31 + hash_bytes(bytes + size - part, part) : 0;
}

bool jit_map_update(struct jit_map *map, const uint8_t *bytes, size_t size)
{
    HOLD_LOCK(&map->lock);
    if (size < map->size_seen || fingerprint_of(bytes, map->size_seen) != map->fingerprint)
        forget_symbols(map);
    else if (size == map->size_seen)
        return false;
    const bool is_first = !map->size_seen;
    add_new_lines(map, bytes, size);
    map->fingerprint = fingerprint_of(bytes, size);
    if (is_first || map->symbols->len - map->sorted_count > MAX_UNSORTED)
        sort_new_symbols(map);
    return true;
}

static const struct symbol *find_known(const struct jit_map *map, uint64_t address)
{
    const struct symbol *symbols = (const void *)map->symbols->data;
    for (uint32_t i = map->symbols->len; i-- > map->sorted_count;)
        if (address_range_holds(symbols[i].range, address))
            return &symbols[i];
    const struct range_entry *range = range_map_find(&map->ranges, address);
    return range ? &symbols[range->value] : NULL;
}

bool jit_map_find(struct jit_map *map, uint64_t address, struct symbol *symbol)
{
    HOLD_LOCK(&map->lock);
    const struct symbol *found = find_known(map, address);
    if (found)
        *symbol = *found;
    return found;
}

static const struct symbol *find_earliest(struct jit_map *map, uint64_t address)
{
    const struct symbol *symbols = (const void *)map->symbols->data;
    if (map->reversed_count < map->symbols->len) {
        for (uint32_t i = map->reversed_count; i < map->symbols->len; i++)
            range_map_add(&map->reversed, symbols[i].range.start, symbols[i].range.end, UINT32_MAX - i);
        map->reversed_count = map->symbols->len;
        range_map_finish(&map->reversed);
    }
    const struct range_entry *range = range_map_find(&map->reversed, address);
    return range ? &symbols[UINT32_MAX - range->value] : NULL;
}

bool jit_map_is_ambiguous(struct jit_map *map, uint64_t address)
{
    HOLD_LOCK(&map->lock);
    const struct symbol *last = find_known(map, address);
    const struct symbol *first = last ? find_earliest(map, address) : NULL;
    if (!first || first->linkage_name == last->linkage_name)
        return false;
    g_autofree char *first_name = jit_name_without_tier(first->linkage_name);
    g_autofree char *last_name = jit_name_without_tier(last->linkage_name);
    return !g_str_equal(first_name, last_name);
}
