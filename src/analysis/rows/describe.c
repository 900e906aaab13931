#include "analysis/rows/describe.h"

#include "analysis/rows/branches.h"
#include "analysis/tree/hotspots.h"

static void describe_function(struct tree *tree, const struct node *node, struct row *row)
{
    const struct site *site = &tree->symbols->sites[node->site.index];
    const struct function *function = frame_symbols_function(tree->symbols, site->function);
    row->has_function = true;
    row->function = site->function;
    row->compiled_function = tree->symbols->function_of_frame[site->frame.index];
    row->name = row->function_name = function->name;
    row->module = row->function_module = function->identity.module;
    row->is_kernel = function->is_kernel;
    row->is_inlined = node->is_inlined;
}

static const char *describe_number(struct arena *arena, int32_t number)
{
    return number == UNKNOWN_NUMBER ? NULL : arena_printf(arena, "%d", number);
}

static const char *describe_key(struct tree *tree, const struct node *node, enum sort_key key,
                                struct arena *arena)
{
    const struct group *group = tuple_table_at(&tree->selection->groups, node->group);
    const struct site *site = &tree->symbols->sites[node->site.index];
    const char *file = frame_symbols_line(tree->symbols, site->line)->file;
    switch (key) {
    case SORT_COMM:
        return group->comm;
    case SORT_PID:
        return describe_number(arena, group->pid);
    case SORT_TID:
        return describe_number(arena, group->tid);
    case SORT_CPU:
        return describe_number(arena, group->cpu);
    case SORT_DSO:
        return frame_symbols_function(tree->symbols, site->function)->identity.module;
    case SORT_SYMBOL:
        return frame_symbols_function(tree->symbols, site->function)->name;
    case SORT_SRCLINE: {
        const char *line = frame_symbols_describe_line(tree->symbols, site->line);
        return line[0] ? line : NULL;
    }
    default:
        return file ? frame_symbols_describe_file(tree->symbols, file) : NULL;
    }
}

/* Its name is the symbol, after whichever other keys have no column of their own. */
static void describe_hotspot(struct tree *tree, const struct node *node, struct arena *arena, struct row *row)
{
    const struct sort_keys *sort = &tree->selection->scope.sort;
    const struct group *group = tuple_table_at(&tree->selection->groups, node->group);
    struct hotspot_fields *fields = ARENA_NEW(arena, struct hotspot_fields, 1);
    fields->numbers[SORT_PID] = group->pid;
    fields->numbers[SORT_TID] = group->tid;
    fields->numbers[SORT_CPU] = group->cpu;
    for (uint32_t i = 0; i < sort->count; i++)
        fields->texts[sort->keys[i]] = describe_key(tree, node, sort->keys[i], arena);
    struct row_value *values = ARENA_NEW(arena, struct row_value, sort->count);
    for (uint32_t i = 0; i < sort->count; i++) {
        const enum sort_key key = sort->keys[i];
        const bool is_number = key != SORT_COMM && key < SORT_DSO && fields->texts[key];
        values[i] = (struct row_value){sort_key_names[key], fields->texts[key], is_number,
                                       is_number ? fields->numbers[key] : 0};
    }
    row->values = values;
    row->value_count = sort->count;
    if (node->rule.kind == NODE_FRAME)
        describe_function(tree, node, row);
    row->kind = ROW_HOTSPOT;
    row->fields = fields;
    row->module = fields->texts[SORT_DSO];
    const enum sort_key title = sort_keys_title(sort);
    row->name = fields->texts[title] ? fields->texts[title] : "[unknown]";
    if (title != SORT_SRCLINE)
        row->place = fields->texts[SORT_SRCLINE];
}

static void describe_chain(struct tree *tree, const struct node *node, struct arena *arena, struct row *row)
{
    const struct weighted_stack *stack = &tree->selection->stacks[node->cursors->stack];
    g_autoptr(GPtrArray) frames = g_ptr_array_new();
    g_autoptr(GString) joined = g_string_new(NULL);
    struct stack_position position = node->cursors->position;
    do {
        const char *frame = stack_view_describe(&tree->stack_view, tree->symbols,
                                                stack_view_site(&tree->stack_view, stack, position));
        g_ptr_array_add(frames, (void *)frame);
        g_string_append(joined, joined->len ? ";" : "");
        for (; *frame; frame++)
            g_string_append_c(joined, *frame == ';' ? ':' : *frame);
    } while (stack_view_next(&tree->stack_view, stack, node->rule.direction, &position));
    row->kind = ROW_CHAIN;
    row->chain = (struct chain){frames->len, arena_copy(arena, frames->pdata, frames->len * sizeof(char *))};
    row->name = arena_string(arena, joined->str);
}

void describe_node(struct tree *tree, const struct node *node, struct arena *arena, struct row *row)
{
    row->cost = node->cost;
    row->direction = node->rule.direction;
    if (node->is_hotspot) {
        describe_hotspot(tree, node, arena, row);
    } else if (node->rule.kind == NODE_CHAIN) {
        describe_chain(tree, node, arena, row);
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
}
