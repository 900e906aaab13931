#include "binary/jit/v8_positions.h"

#include "base/hash.h"
#include "binary/jit/jit_name.h"

#include <string.h>

#define SEVERAL_SCRIPTS (KEY_MAP_ABSENT - 1)

void v8_positions_deinit(struct v8_positions *positions)
{
    key_map_deinit(&positions->compiled);
    key_map_deinit(&positions->of_scripts);
    key_map_deinit(&positions->owner);
    key_map_deinit(&positions->number_of_path);
    g_clear_pointer(&positions->paths, g_ptr_array_unref);
}

struct v8_code v8_positions_begin(struct v8_positions *positions, const char *function_name, const char *path)
{
    const char *colon = strchr(function_name, ':');
    const bool is_optimized = colon && (colon[1] == '*' || colon[1] == '+');
    g_autofree char *name = jit_name_without_tier(function_name);
    const uint64_t key = hash_bytes(name, strlen(name));
    if (!is_optimized)
        key_map_set(&positions->compiled, key, true);
    return (struct v8_code){path, is_optimized, key_map_get(&positions->compiled, key) != KEY_MAP_ABSENT};
}

static uint32_t number_of_script(struct v8_positions *positions, const char *path)
{
    if (!positions->paths)
        positions->paths = g_ptr_array_new();
    const uint32_t number = key_map_number(&positions->number_of_path, (uintptr_t)path);
    if (number == positions->paths->len)
        g_ptr_array_add(positions->paths, (void *)path);
    return number;
}

const char *v8_positions_take(struct v8_positions *positions, const struct v8_code *code, uint32_t line,
                              uint32_t column)
{
    const uint32_t script = number_of_script(positions, code->path);
    const uint32_t place[] = {script, line, column};
    const uint64_t position = (uint64_t)line << 32 | column;
    const uint32_t owner = key_map_get(&positions->owner, position);
    if (!code->is_optimized) {
        key_map_set(&positions->of_scripts, hash_bytes(place, sizeof place), true);
        key_map_set(&positions->owner, position,
                    owner == KEY_MAP_ABSENT || owner == script ? script : SEVERAL_SCRIPTS);
        return code->path;
    }
    if (key_map_get(&positions->of_scripts, hash_bytes(place, sizeof place)) != KEY_MAP_ABSENT)
        return code->path;
    /* Without the function's own positions, another script's may be the same by chance. */
    if (!code->has_baseline)
        return owner == KEY_MAP_ABSENT ? code->path : NULL;
    return owner < positions->paths->len ? g_ptr_array_index(positions->paths, owner) : NULL;
}
