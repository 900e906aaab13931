#include "analysis/rows/describe.h"

#include "analysis/my_code/my_code.h"
#include "analysis/rows/branches.h"

static void describe_function(struct tree *tree, const struct node *node, struct row *row)
{
    const struct site *site = &tree->symbols->sites[node->site.index];
    const struct function *function = frame_symbols_function(tree->symbols, site->function);
    row->has_function = row->is_named_by_function = true;
    row->function = site->function;
    row->compiled_function = tree->symbols->function_of_frame[site->frame.index];
    row->name = row->function_name = function->name;
    row->module = row->function_module = function->identity.module;
    row->is_kernel = function->is_kernel;
    row->is_inlined = node->is_inlined;
    row->is_inferred = node->is_inferred;
}

static struct row_value describe_key(struct tree *tree, const struct node *node, const struct sort_key *key)
{
    if (key->descriptor->of_site)
        return (struct row_value){key->name, .text = key->descriptor->describe(tree->symbols, node->site)};
    const struct key_value *value = tuple_table_at(&tree->selection->groups, node->group);
    for (const struct sort_key *other = tree->selection->group_keys.keys; other->name != key->name; other++)
        value++;
    /* A label such as "4096 bytes" sorts as a number, but only its text says all. */
    const bool is_only_number = value->is_number && !strchr(value->text, ' ');
    return (struct row_value){key->name, value->text, is_only_number, value->number};
}

static void describe_hotspot(struct tree *tree, const struct node *node, struct arena *arena, struct row *row)
{
    const struct sort_keys *sort = &tree->selection->scope.sort;
    const uint32_t name_index = sort_keys_name_index(sort);
    struct row_value *values = ARENA_NEW(arena, struct row_value, sort->count);
    if (node->rule.kind == NODE_FRAME)
        describe_function(tree, node, row);
    row->kind = ROW_HOTSPOT;
    row->module = NULL;
    for (uint32_t i = 0; i < sort->count; i++) {
        values[i] = describe_key(tree, node, &sort->keys[i]);
        if (sort->keys[i].descriptor->placement == IN_MODULE_COLUMN)
            row->module = values[i].text;
        if (sort->keys[i].descriptor->placement == AFTER_NAME && i != name_index)
            row->place = values[i].text;
    }
    row->values = values;
    row->value_count = sort->count;
    row->name = values[name_index].text ? values[name_index].text : "[unknown]";
    row->is_named_by_function = sort->keys[name_index].descriptor == &symbol_key;
    if (tree->lines) {
        row->line = arena_copy(arena, &tree->lines[node->hotspot_number], sizeof *row->line);
        row->place =
            row->line->source.file
                ? frame_symbols_describe_line(tree->symbols, tree->symbols->sites[node->site.index].line)
                : NULL;
        row->module = row->function_module;
        row->is_named_by_function = true;
        row->is_inlined = row->is_inferred = false;
    }
}

static void append_frame(GString *joined, const char *frame)
{
    g_string_append(joined, joined->len ? ";" : "");
    for (; *frame; frame++)
        g_string_append_c(joined, *frame == ';' ? ':' : *frame);
}

static void describe_chain(struct tree *tree, const struct node *node, bool is_bare, struct arena *arena,
                           struct row *row)
{
    const struct stack_view *view = &tree->stack_view;
    const struct weighted_stack *stack = &tree->selection->stacks[node->cursors->stack];
    g_autoptr(GPtrArray) frames = g_ptr_array_new();
    g_autoptr(GString) joined = g_string_new(NULL);
    g_autoptr(GString) shortened = g_string_new(NULL);
    struct stack_position position = node->cursors->position;
    do {
        const site_id site = stack_view_site(view, stack, position);
        const char *frame = stack_view_describe(view, tree->symbols, site);
        g_ptr_array_add(frames, (void *)frame);
        append_frame(joined, frame);
        if (is_bare)
            continue;
        const char *place = stack_view_describe_place(view, tree->symbols, site);
        g_autofree char *short_frame =
            g_strjoin(" ", frame_symbols_short_name(tree->symbols, tree->symbols->sites[site.index].function),
                      place, NULL);
        append_frame(shortened, short_frame);
    } while (stack_view_next(view, stack, node->rule.direction, &position));
    row->kind = ROW_CHAIN;
    row->chain = (struct chain){frames->len, arena_copy(arena, frames->pdata, frames->len * sizeof(char *))};
    row->name = arena_string(arena, joined->str);
    row->short_name = is_bare ? NULL : arena_string(arena, shortened->str);
}

void describe_node(struct tree *tree, const struct node *node, bool is_bare, struct arena *arena,
                   struct row *row)
{

    row->direction = node->rule.direction;
    if (node->is_hotspot) {
        describe_hotspot(tree, node, arena, row);
    } else if (node->rule.kind == NODE_CHAIN) {
        describe_chain(tree, node, is_bare, arena, row);
    } else if (node->rule.kind == NODE_LINE) {
        describe_function(tree, node, row);
        row->kind = ROW_LINE;
        row->place = frame_symbols_describe_line(tree->symbols, tree->symbols->sites[node->site.index].line);
    } else {
        describe_function(tree, node, row);
        row->kind = ROW_FRAME;
        row->place = stack_view_describe_place(&tree->stack_view, tree->symbols, node->site);
        row->branches = tree->selection->is_history ? branches_summarize(tree, node, arena) : NULL;
    }
    row->is_mine = !is_bare && row->has_function && my_code_has(tree->selection->my_code, row->function);
    if (!is_bare && row->is_named_by_function)
        row->short_name = frame_symbols_short_name(tree->symbols, row->function);
    row->short_name = row->short_name ? row->short_name : row->name;
}
