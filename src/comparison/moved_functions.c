#include "comparison/moved_functions.h"

#include "analysis/symbols/matching.h"

enum finding { RAN_AGAIN = 1, MET_ITSELF = 2, MET_OTHERS = 4 };

static const function_id any_function = {NO_INDEX};

struct new_line {
    struct code_line key;
    bool has_run;
};

static bool *has_run(struct tuple_table *lines, const char *file, uint32_t number, function_id function)
{
    const struct code_line key = {file, number, .function = function};
    return &((struct new_line *)tuple_table_at(lines, tuple_table_intern(lines, &key, NULL)))->has_run;
}

bool *moved_functions_find(const struct frame_symbols *symbols, const struct compared_module *modules,
                           const struct alignment *alignment)
{
    const uint32_t count = tuple_table_count(&symbols->functions);
    g_autofree uint8_t *findings = g_new0(uint8_t, (size_t)count + 1);
    struct tuple_table lines;
    tuple_table_init(&lines, sizeof(struct code_line), sizeof(struct new_line));
    for (site_id site = {0}; site.index < symbols->site_count; site.index++) {
        const struct source_position own = frame_symbols_own_position(symbols, site);
        const struct file_alignment *file = alignment_of_new(alignment, own.file);
        const function_id function = symbols->sites[site.index].function;
        if (!file || !(modules[own.module.index].sides & RAN_IN_NEW))
            continue;
        *has_run(&lines, own.file, own.line, function) = true;
        *has_run(&lines, own.file, own.line, any_function) = true;
        findings[function.index] |= RAN_AGAIN;
    }
    for (site_id site = {0}; site.index < symbols->site_count; site.index++) {
        const struct source_position own = frame_symbols_own_position(symbols, site);
        const struct file_alignment *file = alignment_of_base(alignment, own.module, own.file);
        const function_id function = symbols->sites[site.index].function;
        if (!file)
            continue;
        const uint32_t number = file_alignment_new_line(file, function, own.line);
        if (*has_run(&lines, file->now.file, number, function))
            findings[function.index] |= MET_ITSELF;
        else if (file->method == ALIGNED_BY_TEXT && *has_run(&lines, file->now.file, number, any_function))
            findings[function.index] |= MET_OTHERS;
    }
    tuple_table_deinit(&lines);
    bool *is_moved = g_new(bool, (size_t)count + 1);
    for (uint32_t i = 0; i < count; i++)
        is_moved[i] = findings[i] == (RAN_AGAIN | MET_OTHERS);
    return is_moved;
}
