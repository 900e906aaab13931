#include "analysis/keys/categories.h"

#include "analysis/selection/selection.h"

#include <string.h>

enum { CATEGORY_WIDTH = 18 };

const char *category_name(enum category category)
{
    static const char *const names[CATEGORY_COUNT] = {
        "compute",     "copying",    "system-calls", "locking",
        "allocation",  "loading",    "exceptions",   "garbage-collection",
        "page-faults", "interrupts", "waiting"};
    return names[category];
}

static enum category remembered_category(struct frame_symbols *symbols, function_id id)
{
    struct function *function = tuple_table_at(&symbols->functions, id.index);
    if (function->category_plus_one)
        return function->category_plus_one - 1;
    /* A C function has no parameters in its signature, so "free(Node*)" is the program's own. */
    const bool is_overload = !strpbrk(function->brief, ": (") && strchr(function->identity.signature, '(') &&
                             function->brief[0] != '_';
    function->category_plus_one =
        category_of_function(is_overload ? "" : function->brief, function->identity.module) + 1;
    return function->category_plus_one - 1;
}

uint8_t *categories_of_frames(struct frame_symbols *symbols)
{
    uint8_t *of_frame = g_new0(uint8_t, (size_t)symbols->frame_count + 1);
    for (const struct site *site = symbols->sites; site < symbols->sites + symbols->site_count; site++) {
        const enum category category = remembered_category(symbols, site->function);
        of_frame[site->frame.index] = MAX(of_frame[site->frame.index], category);
    }
    return of_frame;
}

enum category category_of_stack(const uint8_t *of_frame, const struct weighted_stack *stack)
{
    uint8_t category = CATEGORY_COMPUTE;
    for (uint32_t i = 0; i < stack->depth; i++)
        category = MAX(category, of_frame[stack->frames[i].index]);
    return category;
}

static void categorize_stacks(const struct selection *selection, struct key_value *values)
{
    g_autofree uint8_t *of_frame = categories_of_frames(selection->symbols);
    for (uint32_t i = 0; i < selection->stack_count; i++)
        values[i] =
            (struct key_value){.text = category_name(category_of_stack(of_frame, &selection->stacks[i]))};
}

const struct key_descriptor category_key = {"category", "Category", CATEGORY_WIDTH, .needs_details = true,
                                            .of_stacks = categorize_stacks};
