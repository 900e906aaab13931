#include "binary/jit/jit_map.h"

#include "base/containers/string_pool.h"
#include "base/mapped_file.h"
#include "base/threads/lock.h"
#include "binary/symbols/range_map.h"
#include "binary/symbols/text_line.h"

/* Sorting again for every few lines would take quadratic time while a program is compiling. */
enum { MAX_UNSORTED = 1024 };

struct jit_map {
    pthread_mutex_t lock;
    char *path;
    bool exists;
    size_t size_seen;
    size_t size_of_whole_lines;
    GArray *symbols;
    uint32_t sorted_count; /* how many of them are in `ranges` */
    struct range_map ranges;
    struct string_pool names;
};

static struct jit_map *jit_map_new(void)
{
    struct jit_map *map = g_new0(struct jit_map, 1);
    pthread_mutex_init(&map->lock, NULL);
    map->symbols = g_array_new(false, false, sizeof(struct symbol));
    string_pool_init(&map->names);
    return map;
}

void jit_map_free(struct jit_map *map)
{
    if (!map)
        return;
    string_pool_deinit(&map->names);
    range_map_deinit(&map->ranges);
    g_array_unref(map->symbols);
    g_free(map->path);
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
    if (map->symbols->len - map->sorted_count > MAX_UNSORTED)
        sort_new_symbols(map);
}

static bool read_growth(struct jit_map *map)
{
    struct stat status;
    struct mapped_file file;
    if (!map->path || stat(map->path, &status) != 0 ||
        (map->exists && (size_t)status.st_size <= map->size_seen) ||
        !mapped_file_open(&file, map->path, NULL))
        return false;
    map->exists = true;
    add_new_lines(map, file.bytes, file.size);
    mapped_file_close(&file);
    return true;
}

struct jit_map *jit_map_parse(const uint8_t *bytes, size_t size)
{
    struct jit_map *map = jit_map_new();
    map->exists = true;
    add_new_lines(map, bytes, size);
    sort_new_symbols(map);
    return map;
}

struct jit_map *jit_map_follow(const char *path)
{
    struct jit_map *map = jit_map_new();
    map->path = g_strdup(path);
    read_growth(map);
    sort_new_symbols(map);
    return map;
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
    if (!found && read_growth(map))
        found = find_known(map, address);
    if (found)
        *symbol = *found;
    return found;
}

bool jit_map_exists(struct jit_map *map)
{
    HOLD_LOCK(&map->lock);
    return map->exists;
}
