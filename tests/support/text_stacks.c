#include "tests/support/text_stacks.h"

#include "analysis/rows/guides.h"
#include "base/text.h"
#include "tests/support/unit.h"

#include <inttypes.h>
#include <stdlib.h>

struct text_stacks *text_stacks_new(const char *text)
{
    struct text_stacks *stacks = g_new0(struct text_stacks, 1);
    builder_init(&stacks->builder);
    frame_symbols_init(&stacks->symbols, &stacks->builder.profile);
    stacks->query = query_default();
    stacks->query.shape.view = VIEW_TOP_DOWN;
    stacks->query.threshold = 0;
    stacks->filters = g_ptr_array_new_with_free_func((GDestroyNotify)filter_free);
    stacks->rows = g_array_new(FALSE, FALSE, sizeof(struct row));
    folds_set(&stacks->folds, ROOT_PATH, FOLD_OPEN_ALL);
    if (text)
        text_stacks_add_input(stacks, text, SIDE_NEW);
    return stacks;
}

void text_stacks_free(struct text_stacks *stacks)
{
    g_clear_pointer(&stacks->tree, tree_free);
    g_clear_pointer(&stacks->selection, selection_free);
    arena_deinit(&stacks->storage);
    g_array_unref(stacks->rows);
    folds_deinit(&stacks->folds);
    g_ptr_array_unref(stacks->filters);
    frame_symbols_deinit(&stacks->symbols);
    builder_deinit(&stacks->builder);
    g_free(stacks);
}

static frame_id add_frame(struct profile *profile, char *text)
{
    const char *path = strchr(text, '!') ? strsep(&text, "!") : "app";
    const struct code_source source = {.kind = g_str_equal(path, "kernel")  ? CODE_KERNEL
                                               : g_str_equal(path, "[JIT]") ? CODE_JIT
                                                                            : CODE_NONE,
                                       .name = text_base_name(path),
                                       .path = path};
    g_auto(GStrv) words = g_strsplit(text, ">", -1);
    g_autofree struct input_level *levels = g_new0(struct input_level, g_strv_length(words));
    uint32_t count = 0;
    for (; words[count]; count++) {
        char *file = words[count];
        char *line = strsep(&file, "@");
        levels[count].name = string_pool_add(&profile->strings, strsep(&line, ":"));
        levels[count].file = line ? string_pool_add(&profile->strings, file ? file : "t.c") : NULL;
        levels[count].line = line ? (uint32_t)strtoul(line, NULL, 10) : 0;
    }
    return profile_add_symbolized_frame(profile, profile_add_module(profile, &source, 0), 0, levels, count);
}

static void add_sample(struct builder *builder, struct new_sample sample, char *line)
{
    g_auto(GStrv) words = g_strsplit(strsep(&line, " "), ";", -1);
    const uint32_t depth = g_strv_length(words);
    g_autofree frame_id *frames = g_new(frame_id, depth);
    for (uint32_t i = 0; i < depth; i++)
        frames[depth - 1 - i] = add_frame(&builder->profile, words[i]);
    sample.weight = g_ascii_strtoull(line, NULL, 10);
    sample.frames = frames;
    sample.depth = depth;
    assert_true(builder_add_sample(builder, &sample, NULL));
}

static struct inline_level level_of(struct frame_symbols *symbols, frame_id id, uint32_t level)
{
    const struct frame *frame = profile_frame(symbols->profile, id);
    const struct input_level *given = profile_input_level(symbols->profile, frame, level);
    return (struct inline_level){
        frame_symbols_add_function(symbols, frame->module, given->name, given->name, NULL), given->file,
        given->line};
}

void text_stacks_add_input(struct text_stacks *stacks, const char *text, enum side side)
{
    builder_begin_input(&stacks->builder, "text", side);
    text_stacks_add_samples(stacks, "cycles", text, (struct new_sample){.context = ANONYMOUS_CONTEXT});
}

static event_id event_named(struct builder *builder, const char *name)
{
    for (event_id id = {0}; id.index < builder->summary.events->len; id.index++)
        if (g_str_equal(summary_event(&builder->summary, id)->name, name))
            return id;
    return builder_declare_event(builder, name, "count");
}

void text_stacks_add_samples(struct text_stacks *stacks, const char *event_name, const char *text,
                             struct new_sample sample)
{
    sample.context.event = event_named(&stacks->builder, event_name);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        if (**line)
            add_sample(&stacks->builder, sample, *line);
    struct frame_symbols *symbols = &stacks->symbols;
    for (frame_id id = {symbols->frame_count}; id.index < tuple_table_count(&symbols->profile->frames);
         id.index++)
        frame_symbols_name_frame(symbols, id, level_of(symbols, id, 0).function, (struct frame_address){0});
}

void text_stacks_filter(struct text_stacks *stacks, const char *name, const char *value)
{
    struct filter *filter = filter_parse(name, value, NULL);
    assert_non_null(filter);
    g_ptr_array_add(stacks->filters, filter);
    assert_true(scope_add_filter(&stacks->query.scope, filter));
}

static void answer_wanted(struct frame_symbols *symbols)
{
    for (guint i = 0; i < symbols->wanted->len; i++) {
        const frame_id id = g_array_index(symbols->wanted, frame_id, i);
        const uint32_t count =
            profile_input_level_count(symbols->profile, profile_frame(symbols->profile, id));
        g_autofree struct inline_level *levels = g_new(struct inline_level, count);
        for (uint32_t level = 0; level < count; level++)
            levels[level] = level_of(symbols, id, level);
        frame_symbols_set_levels(symbols, id, levels, count);
    }
    g_array_set_size(symbols->wanted, 0);
}

static bool keep_row(void *rows, const struct row *row, struct node *node G_GNUC_UNUSED)
{
    g_array_append_vals(rows, row, 1);
    return true;
}

void text_stacks_walk_again(struct text_stacks *stacks)
{
    const struct walk walk = {
        &stacks->folds,   stacks->query.threshold, stacks->query.percent_limit, .arena = &stacks->storage,
        .emit = keep_row, .data = stacks->rows};
    do {
        answer_wanted(&stacks->symbols);
        selection_follow_symbols(stacks->selection);
        g_array_set_size(stacks->rows, 0);
        arena_deinit(&stacks->storage);
    } while (walk_tree(stacks->tree, &walk).is_pending);
}

void text_stacks_walk(struct text_stacks *stacks)
{
    g_clear_pointer(&stacks->tree, tree_free);
    g_clear_pointer(&stacks->selection, selection_free);
    if (query_needs_details(&stacks->query))
        frame_symbols_want_all(&stacks->symbols);
    answer_wanted(&stacks->symbols);
    struct snapshot *snapshot = builder_snapshot(&stacks->builder);
    const struct scope scope = query_scope(&stacks->query);
    stacks->selection =
        selection_new(snapshot, &stacks->symbols, &scope, (event_id){0},
                      (struct parallelism){MAX(stacks->thread_count, 1), .shortest_span = 1}, NULL);
    snapshot_release(snapshot);
    stacks->tree = tree_new(stacks->selection, &stacks->query.shape, NULL);
    text_stacks_walk_again(stacks);
}

static void append_title(GString *text, const struct row *row)
{
    g_autofree char *title = row_title(row, guide_style(false));
    g_string_append(text, title);
}

const char *text_stacks_tree(struct text_stacks *stacks)
{
    text_stacks_walk(stacks);
    g_autoptr(GString) text = g_string_new(NULL);
    for (uint32_t i = 0; i < stacks->rows->len; i++) {
        const struct row *row = text_stacks_row(stacks, i);
        g_string_append_printf(text, "%*s", 2 * (int)row->depth, "");
        append_title(text, row);
        g_string_append_printf(text, " %" PRIu64 "/%" PRIu64, row->cost.self[SIDE_NEW].weight,
                               row->cost.total[SIDE_NEW].weight);
        if (stacks->tree->scale.compares)
            g_string_append_printf(text, " was %" PRIu64 "/%" PRIu64, row->cost.self[SIDE_BASE].weight,
                                   row->cost.total[SIDE_BASE].weight);
        g_string_append(text, row->is_inlined && row->kind != ROW_LINE ? " inlined\n" : "\n");
    }
    return arena_string(&stacks->storage, text->str);
}

const char *text_stacks_drawing(struct text_stacks *stacks)
{
    text_stacks_walk(stacks);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree bool *goes_on = g_new0(bool, stacks->rows->len + 1);
    for (uint32_t i = 0; i < stacks->rows->len; i++) {
        const struct row *row = text_stacks_row(stacks, i);
        goes_on[row->indent] = !row->is_last;
        guides_append(text, guide_style(false), row, goes_on, 0);
        append_title(text, row);
        g_string_append_c(text, '\n');
    }
    return arena_string(&stacks->storage, text->str);
}

const char *text_stacks_route(struct text_stacks *stacks, uint32_t index)
{
    g_autoptr(GString) route = g_string_new(NULL);
    for (; index != NO_INDEX; index = text_stacks_row(stacks, index)->parent) {
        g_autofree char *title = row_title(text_stacks_row(stacks, index), guide_style(false));
        g_string_prepend(g_string_prepend(route, route->len ? ";" : ""), title);
    }
    return arena_string(&stacks->storage, route->str);
}

const struct row *text_stacks_find(struct text_stacks *stacks, const char *route)
{
    for (uint32_t i = 0; i < stacks->rows->len; i++)
        if (g_str_equal(text_stacks_route(stacks, i), route))
            return text_stacks_row(stacks, i);
    fail_msg("there is no row %s", route);
    abort();
}

static void append_random_frame(GString *line, GRand *random)
{
    static const struct {
        const char *prefix;
        const char *functions;
    } modules[] = {{"", "abcde"}, {"", "ab"}, {"", "abc"}, {"lib!", "fg"}, {"kernel!", "h"}};
    const int module = g_rand_int_range(random, 0, G_N_ELEMENTS(modules));
    const char *functions = modules[module].functions;
    g_string_append(line, modules[module].prefix);
    for (int levels = g_rand_boolean(random) ? 1 : g_rand_int_range(random, 1, 4); levels--;)
        g_string_append_printf(line, "%c:%d%s",
                               functions[g_rand_int_range(random, 0, (int)strlen(functions))],
                               g_rand_int_range(random, 1, 4), levels ? ">" : "");
}

char **random_stacks(GRand *random)
{
    const int count = g_rand_int_range(random, 1, 40);
    char **lines = g_new0(char *, count + 1);
    for (int i = 0; i < count; i++) {
        GString *line = g_string_new(NULL);
        for (int depth = g_rand_int_range(random, 1, 7); depth--;) {
            append_random_frame(line, random);
            g_string_append_c(line, depth ? ';' : ' ');
        }
        /* Few weights, so that ties are common. */
        g_string_append_printf(line, "%d", g_rand_int_range(random, 1, 4));
        lines[i] = g_string_free(line, FALSE);
    }
    return lines;
}
