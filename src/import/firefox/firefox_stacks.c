#include "import/firefox/firefox_stacks.h"

#include "profile/module_name.h"
#include "profile/name_location.h"

enum { MOST_INLINE_LEVELS = 256 };

struct library {
    const struct json_node *json;
    module_id modules[2]; /* for frames without and with a name; UNKNOWN_MODULE until asked for */
};

/* The columns that are used. Any may be absent. */
struct columns {
    const struct json_node *strings, *source_files;
    const struct json_node *stack_frames, *prefixes, *prefix_offsets;
    const struct json_node *frame_functions, *addresses, *inline_depths, *lines, *frame_libraries;
    const struct json_node *names, *resources, *files, *sources, *first_lines, *first_columns;
    const struct json_node *resource_libraries;
};

static const struct json_node *find_table(const struct firefox_stacks *stacks, const struct json_node *thread,
                                          const char *name)
{
    return json_node_member(thread, name) ?: json_node_member(stacks->shared, name);
}

static struct columns find_columns(const struct firefox_stacks *stacks, const struct json_node *thread)
{
    const struct json_node *stack = find_table(stacks, thread, "stackTable");
    const struct json_node *frame = find_table(stacks, thread, "frameTable");
    const struct json_node *function = find_table(stacks, thread, "funcTable");
    return (struct columns){
        .strings = find_table(stacks, thread, "stringArray"),
        .source_files = json_node_member(find_table(stacks, thread, "sources"), "filename"),
        .stack_frames = json_node_member(stack, "frame"),
        .prefixes = json_node_member(stack, "prefix"),
        .prefix_offsets = json_node_member(stack, "prefixOffset"),
        .frame_functions = json_node_member(frame, "func"),
        .addresses = json_node_member(frame, "address"),
        .inline_depths = json_node_member(frame, "inlineDepth"),
        .lines = json_node_member(frame, "line"),
        .frame_libraries = json_node_member(frame, "lib"),
        .names = json_node_member(function, "name"),
        .resources = json_node_member(function, "resource"),
        .files = json_node_member(function, "fileName"),
        .sources = json_node_member(function, "source"),
        .first_lines = json_node_member(function, "lineNumber"),
        .first_columns = json_node_member(function, "columnNumber"),
        .resource_libraries = json_node_member(find_table(stacks, thread, "resourceTable"), "lib"),
    };
}

/* NO_ELEMENT for null, for -1, and for a row that is not there. */
static uint32_t cell(const struct json_node *column, uint32_t row)
{
    return json_node_index(json_node_at(column, row), NO_ELEMENT);
}

static uint32_t cell_or_zero(const struct json_node *column, uint32_t row)
{
    return cell(column, row) <= INT32_MAX ? cell(column, row) : 0;
}

static const char *string_in(const struct columns *columns, const struct json_node *column, uint32_t row)
{
    return json_node_string(json_node_at(columns->strings, cell(column, row)));
}

static struct script_function function_at(const struct columns *columns, uint32_t row)
{
    return (struct script_function){
        string_in(columns, columns->names, row),
        string_in(columns, columns->files, row)
            ?: string_in(columns, columns->source_files, cell(columns->sources, row)),
        cell_or_zero(columns->first_lines, row), cell_or_zero(columns->first_columns, row)};
}

static uint32_t library_of_function(const struct columns *columns, uint32_t function)
{
    return cell(columns->resource_libraries, cell(columns->resources, function));
}

static void declare_scripts(struct firefox_stacks *stacks, const struct json_node *threads)
{
    const struct json_node *declared = NULL;
    FOR_EACH_ELEMENT (thread, threads) {
        const struct columns columns = find_columns(stacks, thread);
        for (uint32_t i = 0; columns.names != declared && i < json_node_length(columns.names); i++) {
            const struct script_function function = function_at(&columns, i);
            if (library_of_function(&columns, i) == NO_ELEMENT)
                script_functions_declare(&stacks->functions, &function);
        }
        declared = columns.names;
    }
}

void firefox_stacks_init(struct firefox_stacks *stacks, struct builder *builder, const struct json_node *root)
{
    *stacks = (struct firefox_stacks){
        .shared = json_node_member(root, "shared"),
        .libraries = g_array_new(FALSE, FALSE, sizeof(struct library)),
        .of_row = g_array_new(FALSE, FALSE, sizeof(prefix_id)),
    };
    stack_tree_init(&stacks->tree, builder);
    script_functions_init(&stacks->functions, &builder->profile);
    FOR_EACH_ELEMENT (json, json_node_member(root, "libs"))
        g_array_append_vals(stacks->libraries, &(struct library){.json = json}, 1);
    declare_scripts(stacks, json_node_member(root, "threads"));
}

void firefox_stacks_deinit(struct firefox_stacks *stacks)
{
    stack_tree_deinit(&stacks->tree);
    script_functions_deinit(&stacks->functions);
    g_array_unref(stacks->libraries);
    g_array_unref(stacks->of_row);
}

/* Only frames without a name need the file. The profile's addresses in JIT and kernel code fit no file. */
static module_id add_module(struct profile *profile, const struct json_node *library, bool is_named)
{
    const char *path = json_node_string(json_node_member(library, "path"));
    if (!path || !path[0])
        path = json_node_string(json_node_member(library, "name")) ?: "";
    struct code_source source = {
        .path = path,
        .build_id = build_id_from_text(json_node_string(json_node_member(library, "codeId")) ?: "")};
    const bool is_kernel = module_path_is_kernel(path);
    g_autofree char *name = is_kernel ? module_name_of_kernel_path(path, &source.kind)
                                      : module_name_of_user_path(path, &source.kind);
    source.name = name;
    if (is_kernel || is_named || source.kind == CODE_JIT)
        source.kind = is_kernel ? CODE_KERNEL_UNREADABLE : CODE_NONE;
    else
        source.places_are_relative = true;
    return profile_add_module(profile, &source, 0);
}

static module_id module_of(struct profile *profile, struct library *library, bool is_named)
{
    if (library->modules[is_named].index == UNKNOWN_MODULE.index)
        library->modules[is_named] = add_module(profile, library->json, is_named);
    return library->modules[is_named];
}

static struct input_level level_at(struct profile *profile, const struct columns *columns, uint32_t frame)
{
    const struct script_function function = function_at(columns, cell(columns->frame_functions, frame));
    struct input_level level = {function.name, function.url, cell_or_zero(columns->lines, frame),
                                NAME_PRINTED};
    input_level_locate(&level, profile);
    return level;
}

/* `rows` are those of a function and of the functions inlined into it, outermost first. */
static frame_id add_frame(struct firefox_stacks *stacks, const struct columns *columns, const uint32_t *rows,
                          uint32_t count)
{
    struct profile *profile = &stacks->tree.builder->profile;
    const uint32_t function_row = cell(columns->frame_functions, rows[0]);
    const struct script_function function = function_at(columns, function_row);
    const uint32_t index = columns->frame_libraries ? cell(columns->frame_libraries, rows[0])
                                                    : library_of_function(columns, function_row);
    if (index >= stacks->libraries->len)
        return script_functions_frame(&stacks->functions, &function, cell_or_zero(columns->lines, rows[0]));

    /* Until a profile is symbolicated, a function's name is its address. */
    const uint32_t address = cell(columns->addresses, rows[0]);
    const bool is_named = address == NO_ELEMENT || (function.name && !g_str_has_prefix(function.name, "0x"));
    const module_id module =
        module_of(profile, &g_array_index(stacks->libraries, struct library, index), is_named);
    if (!is_named)
        return profile_add_frame(profile, module, address);
    struct input_level levels[MOST_INLINE_LEVELS];
    for (uint32_t i = 0; i < count; i++)
        levels[i] = level_at(profile, columns, rows[i]);
    return profile_add_symbolized_frame(profile, module, address == NO_ELEMENT ? 0 : address, levels, count);
}

/* NO_ELEMENT for a root. A row that refers to itself stands for any damage. */
static uint32_t prefix_row(const struct columns *columns, uint32_t row)
{
    if (columns->prefixes)
        return json_node_is(json_node_at(columns->prefixes, row), KIND_NULL) ||
                       json_node_real(json_node_at(columns->prefixes, row)) == -1
                   ? NO_ELEMENT
                   : MIN(cell(columns->prefixes, row), row);
    const uint32_t offset = cell(columns->prefix_offsets, row);
    return offset == 0 ? NO_ELEMENT : offset <= row ? row - offset : row;
}

/* An inlined function has a row of its own, whose prefix is the function around it. Here they are one frame.
 */
static prefix_id read_row(struct firefox_stacks *stacks, const struct columns *columns, uint32_t row,
                          struct key_map *known_frames)
{
    uint32_t rows[MOST_INLINE_LEVELS];
    uint32_t first = MOST_INLINE_LEVELS;
    do {
        rows[--first] = cell(columns->stack_frames, row);
        row = prefix_row(columns, row);
    } while (first && row != NO_ELEMENT && cell_or_zero(columns->inline_depths, rows[first]));

    const uint32_t count = MOST_INLINE_LEVELS - first;
    frame_id frame = {count == 1 ? key_map_get(known_frames, rows[first]) : KEY_MAP_ABSENT};
    if (frame.index == KEY_MAP_ABSENT)
        frame = add_frame(stacks, columns, rows + first, count);
    if (count == 1)
        key_map_set(known_frames, rows[first], frame.index);
    return stack_tree_extend(&stacks->tree,
                             row == NO_ELEMENT ? EMPTY_PREFIX : g_array_index(stacks->of_row, prefix_id, row),
                             frame);
}

static bool is_sound_row(const struct columns *columns, uint32_t row)
{
    const uint32_t function = cell(columns->frame_functions, cell(columns->stack_frames, row));
    return prefix_row(columns, row) != row && string_in(columns, columns->names, function);
}

bool firefox_stacks_read(struct firefox_stacks *stacks, const struct json_node *thread, GError **error)
{
    const struct json_node *table = find_table(stacks, thread, "stackTable");
    if (table == stacks->table)
        return true;
    /* With flags, a cell that does not apply holds any number instead of null. */
    if (json_node_member(find_table(stacks, thread, "frameTable"), "flags"))
        return error_set(
            error, "is in a version of the Firefox Profiler's format that is too new: its frames have flags");
    stacks->table = table;
    g_array_set_size(stacks->of_row, 0);
    const struct columns columns = find_columns(stacks, thread);
    struct key_map known_frames = {0};
    uint32_t row = 0;
    for (; row < json_node_length(columns.stack_frames) && is_sound_row(&columns, row); row++) {
        const prefix_id stack = read_row(stacks, &columns, row, &known_frames);
        g_array_append_val(stacks->of_row, stack);
    }
    key_map_deinit(&known_frames);
    return row == json_node_length(columns.stack_frames) ||
           error_set(error,
                     DAMAGED_FIREFOX "stack %u refers to a prefix, frame, function or name that is missing",
                     row);
}
