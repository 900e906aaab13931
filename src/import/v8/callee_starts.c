#include "import/v8/callee_starts.h"

/* V8 inlines only short functions. */
enum { MOST_INLINED_LINES = 30 };

static uint64_t key_of(uint32_t node, uint32_t line)
{
    return (uint64_t)node << 32 | line;
}

void callee_starts_deinit(struct callee_starts *starts)
{
    key_map_deinit(&starts->is_in_other_script);
    key_map_deinit(&starts->number_of_script);
    key_map_deinit(&starts->all);
}

void callee_starts_add(struct callee_starts *starts, uint32_t caller_node,
                       const struct script_function *caller, const struct script_function *callee)
{
    /* A script's own code, which has no name and starts at its first character, is never inlined. */
    if (!callee->line || (callee->line == 1 && callee->column == 1 && (!callee->name || !callee->name[0])))
        return;
    key_map_set(&starts->all,
                key_of(key_map_number(&starts->number_of_script, (uintptr_t)callee->url), callee->line),
                true);
    key_map_set(&starts->is_in_other_script, key_of(caller_node, callee->line), callee->url != caller->url);
}

/* The function that starts nearest above the line is taken to hold it. */
bool callee_starts_explain(const struct callee_starts *starts, uint32_t node,
                           const struct script_function *function, uint32_t line)
{
    for (uint32_t start = line; start && start != function->line && line - start < MOST_INLINED_LINES;
         start--) {
        const uint32_t is_other = key_map_get(&starts->is_in_other_script, key_of(node, start));
        if (is_other != KEY_MAP_ABSENT)
            return is_other;
    }
    const uint32_t script = key_map_get(&starts->number_of_script, (uintptr_t)function->url);
    for (uint32_t start = line; start && line - start < MOST_INLINED_LINES; start--)
        if (key_map_get(&starts->all, key_of(script, start)) != KEY_MAP_ABSENT)
            return false;
    return line && line < function->line && starts->number_of_script.count > 1;
}
