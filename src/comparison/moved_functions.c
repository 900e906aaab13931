#include "comparison/moved_functions.h"

#include "analysis/symbols/matching.h"
#include "comparison/aligner.h"

struct finding {
    struct function_place now; /* its file is NULL unless the function ran again */
    bool has_met_itself;
    uint32_t others_line; /* one that an old line became, where only others have run; or 0 */
};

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

/* The instances of a template meet each other too, but within their own text. */
static bool has_moved(const struct finding *finding, struct source_cache *sources)
{
    if (finding->has_met_itself || !finding->others_line)
        return false;
    uint32_t end;
    const uint32_t start = function_place_find_start(sources, &finding->now, &end);
    return start && (finding->others_line < start || finding->others_line > end);
}

bool *moved_functions_find(const struct frame_symbols *symbols, const struct compared_module *modules,
                           const struct alignment *alignment, struct source_cache *sources)
{
    const uint32_t count = tuple_table_count(&symbols->functions);
    g_autofree struct finding *findings = g_new0(struct finding, (size_t)count + 1);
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
        struct function_place *now = &findings[function.index].now;
        if (!now->position.file || symbols->sites[site.index].level < now->level)
            *now = (struct function_place){function, symbols->sites[site.index].level, own};
    }
    for (site_id site = {0}; site.index < symbols->site_count; site.index++) {
        const struct source_position own = frame_symbols_own_position(symbols, site);
        const struct file_alignment *file = alignment_of_base(alignment, own.module, own.file);
        const function_id function = symbols->sites[site.index].function;
        if (!file || file->now.file != findings[function.index].now.position.file)
            continue;
        const uint32_t number = file_alignment_new_line(file, function, own.line);
        if (*has_run(&lines, file->now.file, number, function))
            findings[function.index].has_met_itself = true;
        else if (file->method == ALIGNED_BY_TEXT && *has_run(&lines, file->now.file, number, any_function))
            findings[function.index].others_line = number;
    }
    tuple_table_deinit(&lines);
    bool *is_moved = g_new(bool, (size_t)count + 1);
    for (uint32_t i = 0; i < count; i++)
        is_moved[i] = has_moved(&findings[i], sources);
    return is_moved;
}
