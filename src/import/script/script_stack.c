#include "import/script/script_stack.h"

#include "profile/module_name.h"
#include "profile/name_location.h"

enum line_state { LINE_UNREADABLE, LINE_PLAIN, LINE_CHANGED };

struct frame_line {
    enum line_state state;
    uint64_t address;
    module_id module;
    struct input_level level;
    bool inlined;
    frame_id alone; /* its frame, when no other line belongs with it */
};

void script_stack_init(struct script_stack *stack, struct profile *profile)
{
    *stack = (struct script_stack){
        .profile = profile,
        .lines = g_array_new(FALSE, FALSE, sizeof(struct frame_line)),
        .frames = g_array_new(FALSE, FALSE, sizeof(frame_id)),
        .known_lines = g_array_new(FALSE, FALSE, sizeof(struct frame_line)),
    };
    string_pool_init(&stack->known_texts);
}

void script_stack_deinit(struct script_stack *stack)
{
    g_array_unref(stack->lines);
    g_array_unref(stack->frames);
    g_array_unref(stack->known_lines);
    string_pool_deinit(&stack->known_texts);
}

static const char *pooled(struct profile *profile, struct span span)
{
    return span.text ? string_pool_add_text(&profile->strings, span.text, span.length) : NULL;
}

/* Addresses in the text may be absolute or relative, so its modules are never looked for on disk. */
static module_id module_of(struct profile *profile, const struct script_frame *frame, bool *is_jit)
{
    const char *path = pooled(profile, frame->module);
    if (!path)
        return UNKNOWN_MODULE;
    const bool in_upper_half = frame->address >> 48 == 0xffff;
    const bool is_kernel = module_path_is_kernel(path) || (in_upper_half && !g_str_equal(path, "[unknown]"));
    enum code_kind kind;
    g_autofree char *name =
        is_kernel ? module_name_of_kernel_path(path, &kind) : module_name_of_user_path(path, &kind);
    *is_jit = kind == CODE_JIT;
    const struct code_source source = {.kind = is_kernel ? CODE_KERNEL_UNREADABLE : CODE_NONE, .name = name};
    return profile_add_module(profile, &source, 0);
}

static struct frame_line parse_line(struct profile *profile, const char *text)
{
    struct script_frame frame;
    if (!script_parse_frame(text, &frame))
        return (struct frame_line){.state = LINE_UNREADABLE};
    bool is_jit = false;
    struct frame_line line = {LINE_PLAIN, frame.address, module_of(profile, &frame, &is_jit),
                              .inlined = frame.inlined};
    line.level =
        (struct input_level){pooled(profile, frame.symbol), .style = is_jit ? NAME_VERBATIM : NAME_PRINTED};
    input_level_locate(&line.level, profile);
    line.alone = profile_add_symbolized_frame(profile, line.module, line.address, &line.level,
                                              line.level.name != NULL);
    return line;
}

bool script_stack_add(struct script_stack *stack, const char *text, size_t length)
{
    const uint32_t number = string_pool_number(&stack->known_texts, text, length);
    if (number == stack->known_lines->len) {
        const struct frame_line line =
            parse_line(stack->profile, string_pool_at(&stack->known_texts, number));
        g_array_append_val(stack->known_lines, line);
    }
    const struct frame_line *line = &g_array_index(stack->known_lines, struct frame_line, number);
    if (line->state == LINE_UNREADABLE)
        return false;
    g_array_append_vals(stack->lines, line, 1);
    return true;
}

void script_stack_set_source(struct script_stack *stack, const struct script_source *source)
{
    struct frame_line *line = &g_array_index(stack->lines, struct frame_line, stack->lines->len - 1);
    line->inlined |= source->inlined;
    if (source->file.text) {
        line->level.file = pooled(stack->profile, source->file);
        line->level.line = source->line;
    }
    line->state = LINE_CHANGED;
}

static frame_id join_lines(struct profile *profile, const struct frame_line *innermost, uint32_t count)
{
    if (count == 1 && innermost->state == LINE_PLAIN)
        return innermost->alone;
    g_autofree struct input_level *levels = g_new(struct input_level, count);
    for (uint32_t i = 0; i < count; i++)
        levels[i] = innermost[count - 1 - i].level;
    return profile_add_symbolized_frame(profile, innermost[count - 1].module, innermost->address, levels,
                                        count);
}

void script_stack_finish(struct script_stack *stack)
{
    const struct frame_line *lines = (const struct frame_line *)stack->lines->data;
    g_array_set_size(stack->frames, stack->lines->len);
    uint32_t depth = 0;
    for (uint32_t first = 0, last = 0; first < stack->lines->len; first = ++last) {
        /* perf marks even the outermost level as inlined when its name differs from the symbol's. */
        while (lines[last].inlined && last + 1 < stack->lines->len &&
               lines[last + 1].address == lines[first].address)
            last++;
        g_array_index(stack->frames, frame_id, depth++) =
            join_lines(stack->profile, &lines[first], last - first + 1);
    }
    g_array_set_size(stack->frames, depth);
    g_array_set_size(stack->lines, 0);
}
